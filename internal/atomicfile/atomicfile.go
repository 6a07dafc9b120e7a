// Package atomicfile replaces a file whole or not at all, even across a crash.
// The new file is private to its owner, except from WriteShared.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// Suffix ends the name of an unfinished file.
const Suffix = ".partial"

// OpenFilesStay means that a file which is open or mapped cannot be renamed,
// replaced or removed.
const OpenFilesStay = runtime.GOOS == "windows"

const private = 0o600

// Build has build fill an empty file beside path, then puts it in path's place.
func Build(path string, build func(temporary string) error) error {
	return finish(path, private, build, Rename)
}

// Create is Build for a file that several processes may make at once. If path
// exists by then it stays as it is, which is no error.
func Create(path string, build func(temporary string) error) error {
	exists := func() bool {
		_, err := os.Lstat(path)
		return err == nil
	}
	err := finish(path, private, build, func(from, path string) error {
		if os.Link(from, path) != nil && !exists() {
			return Rename(from, path) // the file system has no hard links
		}
		syncFolder(path)
		return nil
	})
	if err != nil && exists() {
		return nil
	}
	return err
}

func finish(path string, mode os.FileMode, build func(temporary string) error, place func(from, path string) error) error {
	file, err := os.OpenFile(temporaryName(path), os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	if err = build(file.Name()); err == nil {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return place(file.Name(), path)
}

func temporaryName(path string) string {
	return filepath.Join(filepath.Dir(path), fmt.Sprintf(".%.100s.%.10s%s", filepath.Base(path), rand.Text(), Suffix))
}

// Rename moves a synced file to path, so that it stays there after a crash.
func Rename(from, path string) error {
	if err := os.Rename(from, path); err != nil {
		return err
	}
	syncFolder(path)
	return nil
}

// syncFolder ignores failure: not every system can, and the file stands either way.
func syncFolder(path string) {
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

// Write replaces path with what write produces.
func Write(path string, write func(io.Writer) error) error { return Build(path, buffered(write)) }

// WriteShared is Write for a file of the user's. One that exists keeps its
// permissions, and a new one gets those that the umask allows.
func WriteShared(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err != nil {
		return finish(path, 0o666, buffered(write), Rename)
	}
	return Build(path, func(temporary string) error {
		return errors.Join(buffered(write)(temporary), os.Chmod(temporary, old.Mode().Perm()))
	})
}

func buffered(write func(io.Writer) error) func(temporary string) error {
	return func(temporary string) error {
		file, err := os.OpenFile(temporary, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		buffer := bufio.NewWriterSize(file, 64<<10)
		if err = write(buffer); err == nil {
			err = buffer.Flush()
		}
		return errors.Join(err, file.Close())
	}
}
