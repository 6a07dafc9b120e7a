package daemon

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"nell/internal/atomicfile"
)

// Token returns the trainer's bearer token, and makes one the first time.
func (d *Daemon) Token() (string, error) {
	path := filepath.Join(d.Dir, tokenName)
	stored, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("read the trainer's token: %w", err)
	}
	if token := bytes.TrimSpace(bytes.TrimPrefix(stored, []byte("\ufeff"))); len(token) > 0 {
		return string(token), nil
	}
	token := rand.Text()
	return token, atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, token)
		return err
	})
}

// readyToWrite makes sure that the store is sound before anything is written to
// it, and clears up after a process that was killed.
func (d *Daemon) readyToWrite() error {
	if err := d.KB.CheckPages(); err != nil {
		return err
	}
	for _, dir := range []string{d.Dir, filepath.Join(d.Dir, backupsName), filepath.Join(d.Dir, snapshotsName)} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			// A user's export into the folder may be under way, so only our own go.
			name := entry.Name()
			ours := dir != d.Dir || strings.HasPrefix(name, "."+storeName) || strings.HasPrefix(name, restorePrefix)
			if ours && strings.HasSuffix(name, atomicfile.Suffix) {
				_ = os.RemoveAll(filepath.Join(dir, name)) // it only wastes space
			}
		}
	}
	if err := d.KB.Compact(); err != nil {
		d.Log.Warn().Err(err).Msg("the store keeps its size")
	}
	return nil
}
