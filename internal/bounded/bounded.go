// Package bounded reads an input into memory, but only up to a limit. A file that
// is too large is refused by its size, and a packed one before it fills memory.
package bounded

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
)

// ErrTooLarge is wrapped by the error of any input that is past a limit.
var ErrTooLarge = errors.New("too large")

// TooLarge returns the error for an input of more than limit bytes.
func TooLarge(limit int64) error {
	return fmt.Errorf("%w: it is over the limit of %s", ErrTooLarge, strings.Replace(humanize.IBytes(uint64(limit)), ".0 ", " ", 1))
}

// sizeOf returns the length of a regular file, and 0 for any other input.
func sizeOf(r io.Reader) int64 {
	switch r := r.(type) {
	case *Stream:
		return r.size
	case interface{ Stat() (fs.FileInfo, error) }:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}

// Check refuses a regular file of more than limit bytes, and reads nothing.
func Check(r io.Reader, limit int64) error {
	if sizeOf(r) > limit {
		return TooLarge(limit)
	}
	return nil
}

// Read returns all of r, unless that is more than limit bytes.
func Read(r io.Reader, limit int64) ([]byte, error) {
	if err := Check(r, limit); err != nil {
		return nil, err
	}
	// Unlike a buffer that grows, pieces take no more than the limit until they are known to fit.
	var pieces [][]byte
	piece, total := make([]byte, 0, sizeOf(r)+bytes.MinRead), int64(0)
	for {
		n, err := r.Read(piece[len(piece):cap(piece)])
		piece, total = piece[:len(piece)+n], total+int64(n)
		switch stream, _ := r.(*Stream); {
		case total > limit && stream != nil && stream.packed:
			return nil, tooLargeUnpacked(limit)
		case total > limit:
			return nil, TooLarge(limit)
		case err == io.EOF && pieces == nil:
			return piece, nil
		case err == io.EOF:
			return bytes.Join(append(pieces, piece), nil), nil
		case err != nil:
			return nil, err
		case len(piece) == cap(piece):
			pieces, piece = append(pieces, piece), make([]byte, 0, min(total, limit-total+1))
		}
	}
}

// ReadPacked is Read for an input that may be packed with gzip or Zstandard.
func ReadPacked(r io.Reader, limit int64) ([]byte, error) {
	data, err := Read(r, limit)
	if err != nil {
		return nil, err
	}
	return Unpacked(data, limit)
}

// ReadFile is ReadPacked for the file at path.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadPacked(file, limit)
}
