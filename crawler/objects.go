package crawler

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"nell/crawler/extract"
	"nell/internal/bounded"
)

const (
	lineEnds   = "\r\n"
	whiteSpace = " \t" + lineEnds
	// betweenObjects has the marks of a list, and the bytes of the byte order mark of a file that was appended.
	betweenObjects = whiteSpace + ",[]\uFEFF"
)

// maxBroken is how many broken objects and other lines in a row show that a file holds something else.
const maxBroken = 10_000

// objectReader cuts a stream into JSON objects, in a list or not, and on any lines.
// A json.Decoder could not go on after a broken one, and would parse each on the one
// goroutine that reads the file.
type objectReader struct {
	r *bufio.Reader
	// lines counts those that have ended, and indent is that of the present one.
	lines, indent int
	// broken counts what has come since the last object that was closed.
	broken int

	object []byte
	size   int
}

// next returns an object, or a line that begins none, and the line on which that
// starts. It can be called again after bounded.ErrTooLarge. The end is io.EOF.
func (o *objectReader) next() (object []byte, line int, err error) {
	first, err := o.skip(betweenObjects)
	if line = o.lines + 1; err != nil {
		return nil, line, err
	}
	if o.object, o.size = nil, 0; first == '{' {
		err = o.takeObject()
	} else {
		_, err = o.takeUpTo(lineEnds)
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, line, err
	case o.size > extract.MaxBytes:
		return nil, line, bounded.TooLarge(extract.MaxBytes)
	case err != nil && first == '{':
		return nil, line, io.ErrUnexpectedEOF
	}
	if o.broken++; bytes.HasSuffix(o.object, []byte("}")) {
		o.broken = 0
	} else if o.broken > maxBroken {
		return nil, line, fmt.Errorf("over %d lines in a row hold no JSON object", maxBroken)
	}
	return o.object, line, nil
}

// takeObject reads to the closing brace. A broken object ends at a line end in a
// string, or at a brace that begins a line and is indented no further than its own.
func (o *objectReader) takeObject() error {
	for depth, indent, onFirstLine := 0, o.indent, true; ; {
		mark, err := o.takeUpTo(`{}"` + lineEnds)
		if err != nil {
			return err
		}
		switch mark {
		case '{':
			depth++
			o.take(1)
		case '}':
			if o.take(1); depth == 1 {
				return nil
			}
			depth--
		case '"':
			if closed, err := o.takeString(); !closed {
				return err
			}
		default:
			next, err := o.skip(whiteSpace)
			if errors.Is(err, io.EOF) && onFirstLine {
				return nil // the last line is whole, so nothing was cut off
			}
			if onFirstLine = false; err != nil || next == '{' && o.indent <= indent {
				return err
			}
			o.keep([]byte{' '})
		}
	}
}

// takeString reads from a quotation mark to the one that closes it, or to the line's end.
func (o *objectReader) takeString() (closed bool, err error) {
	for o.take(1); ; {
		mark, err := o.takeUpTo(`"\` + lineEnds)
		if err != nil || mark == '\r' || mark == '\n' {
			return false, err
		}
		if o.take(1); mark == '"' {
			return true, nil
		}
		if escaped, err := o.r.Peek(1); err != nil {
			return false, err
		} else if escaped[0] == '"' || escaped[0] == '\\' {
			o.take(1)
		}
	}
}

// takeUpTo reads to the first of some marks, which it returns and leaves unread.
func (o *objectReader) takeUpTo(marks string) (byte, error) {
	for {
		ahead, err := o.r.Peek(max(1, o.r.Buffered()))
		if err != nil {
			return 0, err
		}
		if at := bytes.IndexAny(ahead, marks); at >= 0 {
			o.take(at)
			return ahead[at], nil
		}
		o.take(len(ahead))
	}
}

// take moves bytes that are buffered to the object.
func (o *objectReader) take(count int) {
	part, _ := o.r.Peek(count)
	o.keep(part)
	_, _ = o.r.Discard(count)
}

func (o *objectReader) keep(part []byte) {
	if o.size += len(part); o.size <= extract.MaxBytes {
		o.object = append(o.object, part...)
	}
}

// skip passes over the bytes of a set, and returns the next, unread. Nothing else reads a line end.
func (o *objectReader) skip(set string) (byte, error) {
	for last, inMargin := byte(0), false; ; {
		b, err := o.r.ReadByte()
		switch {
		case err != nil:
			return 0, err
		case strings.IndexByte(set, b) < 0:
			return b, o.r.UnreadByte()
		case b == '\r' || b == '\n' && last != '\r':
			o.lines, o.indent, inMargin = o.lines+1, 0, true
		case inMargin && (b == ' ' || b == '\t'):
			o.indent++
		}
		last = b
	}
}
