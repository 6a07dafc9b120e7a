package crawler

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// File is a file that may hold documents.
type File struct {
	// Path names the file to people: on disk, it is the absolute path.
	Path string
	// URL is the address of the file's document, if it is not an archive.
	URL     string
	Size    int64
	ModTime time.Time

	fsys fs.FS
	name string // within fsys
}

// List returns the file at path, or the files in the folder at path and below
// it, in order of name. It fails if any folder cannot be listed, so that a file
// which is missing from the answer is really gone.
func List(path string) ([]File, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	dir, root := path, "."
	if !info.IsDir() {
		if dir, root = filepath.Split(path); !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a file or a folder; save it to a file first", path)
		}
	}
	return list(os.DirFS(dir), root, func(name string) (string, string) {
		full := filepath.Join(dir, filepath.FromSlash(name))
		return full, (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(full), "/")}).String()
	})
}

// ListFS is List for a whole file system. Each file's Path and URL are its name after prefix.
func ListFS(fsys fs.FS, prefix string) ([]File, error) {
	return list(fsys, ".", func(name string) (string, string) { return prefix + name, prefix + name })
}

func list(fsys fs.FS, root string, locate func(name string) (path, url string)) (files []File, err error) {
	err = fs.WalkDir(fsys, root, func(name string, entry fs.DirEntry, err error) error {
		path, address := locate(name)
		switch {
		case err != nil:
			return fmt.Errorf("list %s: %w", path, err)
		case name != root && isHidden(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case name != root && isHidden(entry.Name()) || entry.IsDir():
			return nil
		}
		file := File{Path: path, URL: address, fsys: fsys, name: name}
		// Stat follows a link. One that leads nowhere is listed, and fails when read.
		if info, err := fs.Stat(fsys, name); err == nil {
			if !info.Mode().IsRegular() {
				return nil
			}
			file.Size, file.ModTime = info.Size(), info.ModTime()
		}
		files = append(files, file)
		return nil
	})
	return files, err
}

// isHidden recognises what a user does not think of as their documents: dot
// files, and the leavings of editors, archivers and file systems.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "~") ||
		name == "__MACOSX" || name == "lost+found" || name == "node_modules"
}
