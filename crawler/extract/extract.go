// Package extract turns the bytes of one page or file into a corpus.Document.
//
// Every format is first cut into blocks (paragraphs, headings, list items,
// tables), and each block then goes to exactly one of the document's prose,
// lists, tables and fields. So words never fuse across blocks, and no text
// counts twice.
package extract

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"nell/corpus"
	"nell/internal/bounded"
)

// ErrNoText says that a well-formed input gave no document.
var ErrNoText = errors.New("no text")

var errEmpty = fmt.Errorf("%w: it has no sentence, list or table", ErrNoText)

// MaxBytes bounds one file, page or record, after decompression.
const MaxBytes = 64 << 20

// MaxNesting is the depth at which the HTML parser gives up, and so do the others.
const MaxNesting = 512

// ErrTooDeep is the error of an input that nests further.
var ErrTooDeep = fmt.Errorf("%w: it nests more than %d deep", bounded.ErrTooLarge, MaxNesting)

// MaxParts bounds the lines of a text, and the tags of a page. Each costs a
// hundred bytes or more in memory, however short it is.
const MaxParts = 2_000_000

func checkParts(count int, parts string) error {
	if count > MaxParts {
		return fmt.Errorf("%w: it has over %d %s; split it", bounded.ErrTooLarge, MaxParts, parts)
	}
	return nil
}

func checkLines(text string) error {
	return checkParts(max(strings.Count(text, "\n"), strings.Count(text, "\r")), "lines")
}

// Input is one page or file.
type Input struct {
	URL string
	// ContentType is the HTTP header, if there was one. Only its charset is used.
	ContentType string
	Body        []byte
}

// Decoded returns the body as UTF-8.
func (in Input) Decoded() ([]byte, error) {
	body := in.Body
	if !utf8.Valid(body) {
		encoding, _, _ := charset.DetermineEncoding(body, in.ContentType)
		var err error
		if body, err = encoding.NewDecoder().Bytes(body); err != nil {
			return nil, fmt.Errorf("decode text: %w", err)
		}
		body = bytes.ToValidUTF8(body, []byte("\uFFFD")) // the decoder of what begins as UTF-8 changes nothing
	}
	if bytes.Count(body[:min(len(body), 512)], []byte{0}) > 1 {
		return nil, errors.New("this is binary data, or UTF-16 with no byte-order mark; save it as UTF-8")
	}
	return bytes.TrimPrefix(body, []byte("\uFEFF")), nil
}

// checked refuses a document that the learners could make nothing of. lang is
// the language that the document declares, if any.
func checked(d corpus.Document, lang string) (corpus.Document, error) {
	if d.Text == "" && len(d.Lists)+len(d.Tables)+len(d.Fields) == 0 {
		return d, errEmpty
	}
	if isForeign(&d, lang) {
		return d, fmt.Errorf("%w: it is not in English", ErrNoText)
	}
	return d, nil
}
