// Package sheet reads CSV and its kin as people and spreadsheets save them.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"nell/internal/records"
)

// sampleRows is how many rows choose the separator and the header.
const sampleRows = 200

const separators = "\t;,|"

// The limits of a table. In memory, a row or cell takes many times the bytes that it does in a file.
const (
	maxLines      = 6_000_000
	maxLineBytes  = 8 << 20
	maxSeparators = 60_000_000
)

// checkSize refuses text that is too large to parse as a table.
func checkSize(text []byte) error {
	lines := 0
	for line := range bytes.Lines(text) {
		if lines++; lines > maxLines {
			return fmt.Errorf("the table has more than %d lines: split it", maxLines)
		}
		if len(line) > maxLineBytes {
			return fmt.Errorf("line %d is over %d MiB, so this is no table", lines, maxLineBytes>>20)
		}
	}
	for _, separator := range separators {
		if bytes.Count(text, []byte{byte(separator)}) > maxSeparators {
			return fmt.Errorf("the table has more than %d cells: split it, or delete the unused columns", maxSeparators)
		}
	}
	return nil
}

// Row is a row that is not empty. Its cells are trimmed, and the last is not empty.
type Row struct {
	Line  int
	Cells []string
}

// Read parses UTF-8 text whose separator is a comma, tab, semicolon or bar:
// the one that a first line "sep=;" names, or else the one that parts most rows evenly.
func Read(text []byte) ([]Row, error) {
	text = records.UnixLines(text)
	if err := checkSize(text); err != nil {
		return nil, err
	}
	first, _, _ := bytes.Cut(text, []byte("\n"))
	if named, ok := strings.CutPrefix(strings.ToLower(strings.Trim(string(first), `"`)), "sep="); ok && len(named) == 1 {
		return parse(text[len(first):], rune(named[0]), -1)
	}
	if quotesAreData(text) {
		return Tabbed(text)
	}
	separator, best := ',', 0
	for _, candidate := range separators {
		rows, _ := parse(text, candidate, sampleRows) // a wrong separator may well give an error
		if width, count := commonWidth(rows); width > 1 && count > best && len(rows[HeaderRow(rows)].Cells) > 1 {
			separator, best = candidate, count
		}
	}
	return parse(text, separator, -1)
}

func parse(text []byte, separator rune, limit int) (rows []Row, err error) {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
	for len(rows) != limit {
		start := r.InputOffset()
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return rows, fmt.Errorf("read the table: %w", err)
		}
		line, _ := r.FieldPos(0)
		if raw := bytes.TrimSpace(text[start:r.InputOffset()]); bytes.Contains(raw, []byte("\n")) && bytes.Count(raw, []byte(`"`))%2 == 1 {
			return rows, fmt.Errorf("line %d opens a quotation mark that is never closed", line)
		}
		rows = Append(rows, line, cells)
	}
	return rows, nil
}

// commonWidth returns the commonest number of cells, and how many rows have it.
func commonWidth(rows []Row) (width, count int) {
	counts := map[int]int{}
	for _, row := range rows[:min(len(rows), sampleRows)] {
		n := len(row.Cells)
		if counts[n]++; counts[n] > count || counts[n] == count && n > width {
			width, count = n, counts[n]
		}
	}
	return width, count
}

// HeaderRow returns the index of the table's first row, past any title and notes
// above it, which fill fewer cells.
func HeaderRow(rows []Row) int {
	width, _ := commonWidth(rows)
	return max(0, slices.IndexFunc(rows, func(row Row) bool {
		return len(row.Cells) >= width && !strings.HasPrefix(row.Cells[0], "# ")
	}))
}
