package daemon

import (
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/cespare/xxhash/v2"

	"nell/text"
)

// Version names this build: the release that Go stamped it with, which for a
// clone is made from the commit.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// build tells apart any two programs that may learn differently. It is read at
// the start, before an upgrade can replace the file.
var build = func() string {
	program, _ := os.Executable() // without it, the version must do
	return identifyBuild(Version(), program)
}()

// identifyBuild adds to a version that names no one commit, as after `go run` or
// an edit, a hash of the program's start. Go's build ID, a hash of all of it, is there.
func identifyBuild(version, program string) string {
	if version != "(devel)" && !strings.HasSuffix(version, "+dirty") {
		return version
	}
	file, err := os.Open(program)
	if err != nil {
		return version
	}
	defer file.Close()
	hash := xxhash.New()
	_, _ = io.CopyN(hash, file, 256<<10) // a shorter one is hashed whole
	return fmt.Sprintf("%s %x", version, hash.Sum64())
}

// computeFingerprint identifies what a pass would conclude from kb.Inputs and stored
// annotations. The build is part of it, so that an upgrade learns again with the better learners.
func computeFingerprint(inputsFingerprint, annotationsVersion uint64) uint64 {
	return xxhash.Sum64(fmt.Append(nil, inputsFingerprint, annotationsVersion, build, text.Version))
}
