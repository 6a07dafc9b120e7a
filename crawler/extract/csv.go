package extract

import (
	"slices"
	"strings"

	"nell/corpus"
	"nell/internal/sheet"
	"nell/text"
)

// CSV reads a table of separated values. Its first full row names the columns,
// unless one of its first two cells is a number.
func CSV(in Input) (corpus.Document, error) {
	body, err := in.Decoded()
	if err != nil {
		return corpus.Document{}, err
	}
	if err := checkLines(string(body)); err != nil {
		return corpus.Document{}, err
	}
	rows, err := sheet.Read(body)
	if err != nil {
		return corpus.Document{}, err
	}
	t, width := &corpus.Table{Heading: titleFromURL(in.URL), Path: "csv"}, 0
	for _, row := range rows[sheet.HeaderRow(rows):] {
		for i, cell := range row.Cells {
			row.Cells[i] = cleanLines(cell)
		}
		if len(t.Rows) == 0 || !slices.Equal(row.Cells, t.Rows[0]) {
			t.Rows, width = append(t.Rows, row.Cells), max(width, len(row.Cells))
		}
	}
	if width*len(t.Rows) > MaxCells {
		return corpus.Document{}, errTooManyCells
	}
	// A row with gaps, above a full one of words, groups the columns.
	if len(t.Rows) > 2 && len(t.Rows[0]) > 2 && slices.Contains(t.Rows[0][1:], "") && len(t.Rows[1]) == width &&
		!slices.ContainsFunc(t.Rows[1], func(cell string) bool { return !hasLetter(cell) }) {
		t.Rows = t.Rows[1:]
	}
	if len(t.Rows) > 1 && !slices.ContainsFunc(t.Rows[0][:min(2, len(t.Rows[0]))], func(cell string) bool { return len(cell) > 1 && !hasLetter(cell) }) {
		t.Header, t.Rows = t.Rows[0], t.Rows[1:]
		for i, name := range t.Header {
			t.Header[i] = oneLine(strings.ReplaceAll(name, "_", " "))
		}
	}
	settleValues(t.Rows, sheet.HabitsOf(body))
	d := compose([]block{{table: t}})
	d.URL, d.Title = in.URL, t.Heading
	return checked(d, "")
}

// settleValues respells the numbers and dates that could mean two things, as the
// rest of the table shows. A number that stays in doubt is left out, not guessed.
func settleValues(rows [][]string, habits sheet.Habits) {
	for _, row := range rows {
		for _, cell := range row {
			habits.Observe(cell)
		}
	}
	for _, row := range rows {
		for i, cell := range row {
			if respelt, doubt := habits.Settle(cell); respelt != "" || doubt {
				if _, isNumber := text.ParseNumber(cell); isNumber || !hasLetter(cell) {
					row[i] = respelt
				}
			}
		}
	}
}

func cleanLines(cell string) string {
	var t textBuffer
	for line := range strings.Lines(cell) {
		t.write(line)
		t.gap = '\n'
	}
	return string(t.bytes)
}
