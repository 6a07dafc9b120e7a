package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strings"
)

// Tabbed parses tab-separated values that have no quoting.
func Tabbed(text []byte) ([]Row, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	var rows []Row
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		rows = Append(rows, number, strings.Split(line, "\t"))
	}
	return rows, nil
}

// quotesAreData reports whether text has tabs, and quotation marks that no
// spreadsheet would have written, as in "Weird Al" Yankovic.
func quotesAreData(text []byte) bool {
	first, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	if !bytes.Contains(first, []byte("\t")) || !bytes.Contains(text, []byte(`"`)) {
		return false
	}
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = '\t', -1, true
	for {
		if _, err := r.Read(); err != nil {
			return !errors.Is(err, io.EOF)
		}
	}
}

// Append trims cells, and adds them as a row unless all are empty.
func Append(rows []Row, line int, cells []string) []Row {
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) == 0 {
		return rows
	}
	return append(rows, Row{line, cells})
}
