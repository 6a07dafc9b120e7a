package modelhub

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
)

// File is one pinned file of a model.
type File struct {
	// Name is the slash-separated path within the repository.
	Name string
	// SHA256 is the digest of the content, in lower-case hexadecimal.
	SHA256 string
	Size   int64
}

// Model is a set of files at one commit of a repository on the hub.
type Model struct {
	// Repository has the form "owner/name".
	Repository string
	// Revision is a full commit hash. A branch or tag would not identify a cache snapshot.
	Revision string
	Files    []File
}

var (
	repositoryPattern = regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*$`)
	revisionPattern   = regexp.MustCompile(`^[0-9a-f]{40}$`)
	sha256Pattern     = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

// validate checks every field that becomes part of a path or URL.
func (m Model) validate() error {
	switch {
	case !repositoryPattern.MatchString(m.Repository):
		return fmt.Errorf("model repository %q does not have the form owner/name", m.Repository)
	case !revisionPattern.MatchString(m.Revision):
		return fmt.Errorf("model %s: revision %q is not a 40-digit commit hash", m.Repository, m.Revision)
	case len(m.Files) == 0:
		return fmt.Errorf("model %s lists no files", m.Repository)
	}
	for _, file := range m.Files {
		if !filepath.IsLocal(file.Name) || !sha256Pattern.MatchString(file.SHA256) || file.Size <= 0 {
			return fmt.Errorf("model %s: file %+v needs a relative name, a lower-case SHA-256 and a positive size", m.Repository, file)
		}
	}
	return nil
}

// verify returns an error unless path has the pinned size and SHA-256.
func (f File) verify(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Size() != f.Size {
		return fmt.Errorf("%s has %d bytes, expected %d", f.Name, info.Size(), f.Size)
	}
	input, err := os.Open(path)
	if err != nil {
		return err
	}
	defer input.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, input); err != nil {
		return err
	}
	if digest := hex.EncodeToString(hash.Sum(nil)); digest != f.SHA256 {
		return fmt.Errorf("%s has SHA-256 %s, expected %s", f.Name, digest, f.SHA256)
	}
	return nil
}
