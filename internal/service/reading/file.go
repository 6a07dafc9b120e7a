package reading

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"nell/internal/atomicfile"
)

// A file is its header line, which ends with the format version, then the SHA-256 of the
// rest, and then one gob value.
type fileFormat struct{ name, header string }

var (
	headsFormat    = fileFormat{"statement.model", "nell statement heads 1\n"}
	mentionsFormat = fileFormat{"mentions.index", "nell mention index 1\n"}
)

// writeValue replaces the file in directory atomically.
func (f fileFormat) writeValue(directory string, value any) error {
	var payload bytes.Buffer
	if err := gob.NewEncoder(&payload).Encode(value); err != nil {
		return fmt.Errorf("encode %s: %w", f.name, err)
	}
	if err := os.MkdirAll(directory, 0o700); err != nil {
		return err
	}
	checksum := sha256.Sum256(payload.Bytes())
	return atomicfile.Write(filepath.Join(directory, f.name), func(w io.Writer) error {
		_, err := io.Copy(w, io.MultiReader(bytes.NewReader(append([]byte(f.header), checksum[:]...)), &payload))
		return err
	})
}

// readValue decodes the file in directory into value. A missing file is fs.ErrNotExist.
func (f fileFormat) readValue(directory string, value any) error {
	path := filepath.Join(directory, f.name)
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	data, hasHeader := bytes.CutPrefix(data, []byte(f.header))
	if !hasHeader {
		return fmt.Errorf("%s does not start with %q", path, f.header)
	}
	if len(data) < sha256.Size || sha256.Sum256(data[sha256.Size:]) != [sha256.Size]byte(data) {
		return fmt.Errorf("%s has an invalid checksum", path)
	}
	if err := gob.NewDecoder(bytes.NewReader(data[sha256.Size:])).Decode(value); err != nil {
		return fmt.Errorf("decode %s: %w", path, err)
	}
	return nil
}

// removeFile succeeds if the file does not exist.
func (f fileFormat) removeFile(directory string) error {
	if err := os.Remove(filepath.Join(directory, f.name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
