// Package crawler turns sources into documents: files, folders and archives
// through List and Read, and sites, sitemaps, feeds and searches through Crawler.
//
// Every input ends in a Result that states its fate. A bad input costs only itself.
package crawler

import (
	"errors"
	"fmt"
	"strings"

	"nell/corpus"
	"nell/crawler/extract"
	"nell/internal/bounded"
	"nell/kb"
)

// Result is what became of one page, file or record.
type Result struct {
	// Name is the input's URL, or else its file and line.
	Name string
	Fate kb.Fate
	// Reason explains the fate, or what was left out of an input that was read.
	Reason string
	// Doc is set when Fate is kb.FateRead.
	Doc corpus.Document

	// File is the index of the file that held the input, and Offset about how
	// many of that file's bytes have been read.
	File   int
	Offset int64
	// Partial says that the input could not be read to its end, so what it gave
	// before may still be there.
	Partial bool
}

var errUnsupported = errors.New("unsupported")

// resultOf runs one extraction, and turns its error or panic into a fate.
func resultOf(name string, read func() (corpus.Document, error)) (r Result) {
	defer func() {
		if p := recover(); p != nil {
			r = failure(name, fmt.Errorf("its parser crashed: %v", p))
		}
	}()
	doc, err := read()
	if err != nil {
		return failure(name, err)
	}
	return Result{Name: name, Fate: kb.FateRead, Doc: doc}
}

func failure(name string, err error) Result {
	fate := kb.FateFailed
	switch {
	case errors.Is(err, extract.ErrNoText):
		fate = kb.FateNoText
	case errors.Is(err, bounded.ErrTooLarge):
		fate = kb.FateTooLarge
	case errors.Is(err, errUnsupported):
		fate = kb.FateUnsupported
	}
	return Result{Name: name, Fate: fate, Reason: strings.TrimPrefix(err.Error(), string(fate)+": ")}
}
