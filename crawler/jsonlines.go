package crawler

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nell/corpus"
	"nell/crawler/extract"
	"nell/internal/bounded"
	"nell/kb"
	"nell/text"
)

// splitJSONLines emits a job for each record: one a line, or in any other layout that programs save.
func splitJSONLines(f File, r *bufio.Reader, emit func(job) bool) error {
	objects := objectReader{r: bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), 64<<10)}
	for more := true; more; {
		record, line, err := objects.next()
		switch name := f.Path + ":" + strconv.Itoa(line); {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, bounded.ErrTooLarge):
			more = emit(settled(failure(name, err)))
		case err != nil:
			return fmt.Errorf("it is damaged or cut short at line %d: %w", line, err)
		case record[0] == '#' || record[0] == '/' || record[0] == '`': // a comment, or Markdown's fence
		default:
			more = emit(job{size: len(record), run: func(context.Context) Result { return readRecord(f, name, record) }})
		}
	}
	return nil
}

func readRecord(f File, name string, line []byte) Result {
	unclear := ""
	result := resultOf(name, func() (corpus.Document, error) {
		var record struct {
			URL  string
			Text *string
			// A spreadsheet saves the title 1984 as a number.
			Title, Date           any
			Lists, Tables, Fields json.RawMessage
		}
		line, err := extract.Input{Body: line}.Decoded()
		if err == nil {
			err = json.Unmarshal(line, &record)
		}
		if err != nil {
			return corpus.Document{}, fmt.Errorf(`each line must be a JSON object such as {"url": "…", "title": "…", "text": "…"}: %w`, err)
		}
		// The corpus's own packs are JSON Lines too. Keys of these names in another shape are the user's own.
		var stored corpus.Document
		if len(record.Lists)+len(record.Tables)+len(record.Fields) > 0 && json.Unmarshal(line, &stored) == nil && stored.URL != "" && isStored(&stored) {
			return stored, nil
		}
		if record.Text == nil {
			return corpus.Document{}, errors.New(`the record has no "text" key`)
		}
		title, date := spell(record.Title), spell(record.Date)
		// A hash, unlike a line number, survives edits to other lines.
		if record.URL == "" {
			record.URL = f.URL + "#" + strconv.FormatUint(xxhash.Sum64String(cmp.Or(title, *record.Text)), 36)
		}
		d, err := extract.Record(record.URL, title, *record.Text)
		// A year or a month is no day, but it is clear.
		if d.Date = extract.ParseDate(date); d.Date.IsZero() && strings.ContainsAny(date, "0123456789") {
			if _, ok := text.ParseDate(date); !ok {
				unclear = date
			}
		}
		return d, err
	})
	if result.Fate == kb.FateRead && unclear != "" {
		result.Reason = fmt.Sprintf("it is kept without its date, since %.40q is not a clear one; write dates like 2020-03-24", unclear)
	}
	return result
}

// spell returns a JSON value as text.
func spell(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// isStored reports whether a record has lists, tables or fields as the corpus writes them.
func isStored(d *corpus.Document) bool {
	return len(d.Lists) > 0 && d.Lists[0].Items != nil || len(d.Tables) > 0 && d.Tables[0].Rows != nil || len(d.Fields) > 0 && d.Fields[0].Label != ""
}
