package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/klauspost/compress/zstd"

	"nell/corpus"
	"nell/crawler"
	"nell/kb"
)

// commonName is how many uses make a name one that any large corpus would repeat.
const commonName = 1000

var (
	longWord    = regexp.MustCompile(`[A-Za-z]{4,}`)
	sentenceEnd = regexp.MustCompile(`[.!?] |\n`)
)

// respeller makes new text from old. It puts a syllable into every name but the
// common ones and the seeds, and into the rarest word of a sentence that has no such name.
type respeller struct{ uses map[string]int }

func (r respeller) count(text string) {
	for _, word := range longWord.FindAllString(text, -1) {
		if r.uses[word] == 0 {
			word = strings.Clone(word)
		}
		r.uses[word]++
	}
}

func (r respeller) isRareName(word string) bool {
	return word[0] < 'a' && r.uses[word] < commonName && r.uses[strings.ToLower(word)] <= r.uses[word]
}

// cut splits a text where the syllables go: after a word's first letter.
func (r respeller) cut(text string, everySentence bool) (parts []string) {
	start, last := 0, 0
	for _, end := range append(sentenceEnd.FindAllStringIndex(text, -1), []int{0, len(text)}) {
		sentence, before, rarest := text[start:end[1]], len(parts), []int(nil)
		for _, at := range longWord.FindAllStringIndex(sentence, -1) {
			if word := sentence[at[0]:at[1]]; r.isRareName(word) {
				parts, last = append(parts, text[last:start+at[0]+1]), start+at[0]+1
			} else if rarest == nil || r.uses[word] < r.uses[sentence[rarest[0]:rarest[1]]] {
				rarest = at
			}
		}
		if everySentence && len(parts) == before && rarest != nil {
			parts, last = append(parts, text[last:start+rarest[0]+1]), start+rarest[0]+1
		}
		start = end[1]
	}
	return append(parts, text[last:])
}

// syllable is empty for the first copy, and another for each of the rest.
func syllable(copyNumber int) (s string) {
	const vowels, consonants = "aeiou", "lmnrstv"
	for n := copyNumber; n > 0; n /= len(vowels) * len(consonants) {
		s += string([]byte{vowels[n%len(vowels)], consonants[n%len(consonants)]})
	}
	return s
}

func documentsOf(path string) iter.Seq[corpus.Document] {
	return func(yield func(corpus.Document) bool) {
		files, _ := crawler.List(path) // a file that cannot be read has no documents
		for r := range crawler.Read(context.Background(), files) {
			if r.Fate == kb.FateRead && !yield(r.Doc) {
				return
			}
		}
	}
}

// writeScaled fills dir with copies of one in every so many of the files' documents,
// and returns the bytes of their text.
func writeScaled(dir string, files []string, ontology []byte, copies, every int) (size int, err error) {
	r := respeller{map[string]int{}}
	for _, word := range longWord.FindAllString(string(ontology), -1) {
		r.uses[word] = commonName
	}
	for i := 0; i < len(files) && copies > 1; i++ {
		for d := range documentsOf(files[i]) {
			r.count(d.Text)
		}
	}
	for _, file := range files {
		written, err := r.writeCopies(dir, file, copies, every)
		if size += written; err != nil {
			return 0, fmt.Errorf("copy %s: %w", file, err)
		}
	}
	return size, nil
}

func (r respeller) writeCopies(dir, file string, copies, every int) (size int, err error) {
	outputs := make([]*json.Encoder, copies)
	for i := range outputs {
		f, failure := os.Create(filepath.Join(dir, fmt.Sprint(i, "-", filepath.Base(file))))
		if failure != nil {
			return 0, failure
		}
		packer, _ := zstd.NewWriter(f, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1)) // the options are valid
		defer func() { err = errors.Join(err, packer.Close(), f.Close()) }()
		outputs[i] = json.NewEncoder(packer)
	}
	seen := 0
	for d := range documentsOf(file) {
		if seen++; seen%every != 0 {
			continue
		}
		title, text := []string{d.Title}, []string{d.Text}
		if copies > 1 {
			title, text = r.cut(d.Title, false), r.cut(d.Text, true)
		}
		for i, out := range outputs {
			s := syllable(i)
			made := corpus.Document{URL: d.URL + s, Title: strings.Join(title, s), Text: strings.Join(text, s)}
			if size += len(made.Text); err == nil {
				err = out.Encode(made)
			}
		}
	}
	return size, err
}
