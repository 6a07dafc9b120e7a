package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"time"
)

// stamp is every entry's time, so that one commit always gives the same archives.
var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func packTar(folder string, files []file) ([]byte, error) {
	var archive bytes.Buffer
	compressor := gzip.NewWriter(&archive)
	w := tar.NewWriter(compressor)
	err := copyAll(files, func(f file, size int) (io.Writer, error) {
		return w, w.WriteHeader(&tar.Header{Name: folder + "/" + f.name, Mode: int64(f.mode), Size: int64(size), ModTime: stamp})
	})
	err = errors.Join(err, w.Close(), compressor.Close())
	return archive.Bytes(), err
}

func packZip(folder string, files []file) ([]byte, error) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	err := copyAll(files, func(f file, _ int) (io.Writer, error) {
		header := &zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: stamp}
		header.SetMode(f.mode)
		return w.CreateHeader(header)
	})
	err = errors.Join(err, w.Close())
	return archive.Bytes(), err
}

func copyAll(files []file, create func(f file, size int) (io.Writer, error)) error {
	for _, f := range files {
		content, err := os.ReadFile(f.source)
		if err != nil {
			return err
		}
		w, err := create(f, len(content))
		if err == nil {
			_, err = w.Write(content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
