package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func wantOnly(t *testing.T, path, text string) {
	t.Helper()
	got, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(filepath.Dir(path)); string(got) != text || len(entries) != 1 {
		t.Errorf("the file holds %q, want %q; its folder has %d files", got, text, len(entries))
	}
}

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	for _, failure := range []error{nil, io.ErrShortWrite} {
		err := Write(path, func(w io.Writer) error {
			_, _ = fmt.Fprint(w, failure)
			return failure
		})
		if !errors.Is(err, failure) {
			t.Errorf("Write: %v, want %v", err, failure)
		}
		wantOnly(t, path, "<nil>")
	}
}

func TestSharedFileKeepsItsPermissions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chmod(path, 0o666), WriteShared(path, func(io.Writer) error { return nil })); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o666 {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestCreateYieldsToAFileThatCameFirst(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	err := Create(path, func(slow string) error {
		first := Create(path, func(quick string) error { return os.WriteFile(quick, []byte("first"), 0o600) })
		return errors.Join(first, os.WriteFile(slow, []byte("second"), 0o600))
	})
	if err != nil {
		t.Error(err)
	}
	wantOnly(t, path, "first")
}
