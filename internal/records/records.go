// Package records reads text files of lines or JSON values as programs and people save them.
package records

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
)

// UnixLines returns text with each line end, CRLF or CR, made LF.
func UnixLines(text []byte) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}

// LineCounter gives the lines of offsets that never fall.
type LineCounter struct {
	Text          []byte
	offset, lines int
}

// At returns the line of an offset, counted from 1.
func (c *LineCounter) At(offset int) int {
	if offset > c.offset {
		c.lines, c.offset = c.lines+bytes.Count(c.Text[c.offset:offset], []byte("\n")), offset
	}
	return c.lines + 1
}

// Record is a value, and the line on which it starts.
type Record[T any] struct {
	Line  int
	Value T
}

// JSON yields the values of a list, or those that follow one another, on any lines.
// An error ends it, and comes with the line from which the text cannot be read.
func JSON[T any](text []byte) iter.Seq2[Record[T], error] {
	return func(yield func(Record[T], error) bool) {
		text := UnixLines(text)
		decoder, lines := json.NewDecoder(bytes.NewReader(text)), LineCounter{Text: text}
		rest := func() []byte { return bytes.TrimLeft(text[decoder.InputOffset():], ", \t\n") }
		next := func() Record[T] { return Record[T]{Line: lines.At(len(text) - len(rest()))} }
		inList := bytes.HasPrefix(bytes.TrimLeft(text, " \t\n"), []byte("["))
		if inList {
			_, _ = decoder.Token() // it is the bracket
		}
		// More also returns true when the input ends inside a list, so that case is tested first.
		isListTruncated := func() bool { return inList && len(rest()) == 0 }
		for !isListTruncated() && decoder.More() {
			r := next()
			if err := decoder.Decode(&r.Value); !yield(r, explain(err)) || err != nil {
				return
			}
		}
		if inList {
			if _, err := decoder.Token(); err != nil {
				yield(next(), errors.New("the list is cut short"))
				return
			}
		}
		if len(rest()) > 0 {
			yield(next(), errors.New("something else follows the JSON"))
		}
	}
}

// explain words an error in the file's terms, not in Go's.
func explain(err error) error {
	if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("a JSON %s cannot stand for %s", misfit.Value, cmp.Or(misfit.Field, "a record"))
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it is cut short")
	}
	return err
}
