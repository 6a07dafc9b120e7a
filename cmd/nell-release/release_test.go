package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestArchivesKeepContentAndMode(t *testing.T) {
	files, want := []file{{"nell", "main.go", 0o755}}, must(os.ReadFile("main.go"))
	zipped := must(packZip("v1", files))
	if got := must(fs.ReadFile(must(zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))), "v1/nell")); !bytes.Equal(got, want) {
		t.Error("the zip holds other content")
	}
	header := must(tar.NewReader(must(gzip.NewReader(bytes.NewReader(must(packTar("v1", files)))))).Next())
	if header.Name != "v1/nell" || header.Mode != 0o755 || header.Size != int64(len(want)) {
		t.Errorf("the tar holds %+v", header)
	}
}

// The licences also show what the program links.
func TestThePapersCoverTheProgramWhichHasNoServer(t *testing.T) {
	t.Chdir("../..")
	files := must(target{"linux", "amd64"}.papers())
	for part, want := range map[string]bool{
		"docs/tutorial.md": true, "licences/go.etcd.io/bbolt/": true, "licences/github.com/nats-io/nats.go/": true,
		"nats-server": false, "chromedp": false,
	} {
		if slices.ContainsFunc(files, func(f file) bool { return strings.Contains(f.name, part) }) != want {
			t.Errorf("%s should be there: %v", part, want)
		}
	}
}

func TestWithNoArgumentThereIsATargetForEachSystem(t *testing.T) {
	var r release
	if _, err := kong.Must(&r).Parse(nil); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"linux/amd64", "darwin/arm64", "windows/amd64"} {
		if !slices.Contains(r.targets(), want) {
			t.Errorf("no %s among %q", want, r.targets())
		}
	}
}
