package main

import (
	"bufio"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"nell/crawler"
	"nell/kb"
)

// data returns the path of a file or folder below data/.
func (shared sharedDir) data(name string) string { return filepath.Join(string(shared), "data", name) }

// files returns the files of data/ that match the patterns.
func (shared sharedDir) files(patterns ...string) (files []string, err error) {
	for _, pattern := range patterns {
		matches, err := filepath.Glob(shared.data(pattern))
		if err != nil || len(matches) == 0 {
			return nil, fmt.Errorf("no file of %s/data matches %s: is --shared right?", shared, pattern)
		}
		files = append(files, matches...)
	}
	return files, nil
}

// readPacked gives read the contents of a gzipped file.
func readPacked(path string, read func(io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err == nil {
		err = read(unpacked)
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	return nil
}

// eachRow gives row the cells of each line of a gzipped TSV file.
func eachRow(path string, row func(cells []string) error) error {
	return readPacked(path, func(r io.Reader) error {
		lines := bufio.NewScanner(r)
		for lines.Scan() {
			if err := row(strings.Split(lines.Text(), "\t")); err != nil {
				return err
			}
		}
		return lines.Err()
	})
}

// textsOf yields the text of each document in a file.
func textsOf(path string) (iter.Seq[string], error) {
	listed, err := crawler.List(path)
	return func(yield func(string) bool) {
		for result := range crawler.Read(context.Background(), listed) {
			if result.Fate == kb.FateRead && !yield(result.Doc.Text) {
				return
			}
		}
	}, err
}
