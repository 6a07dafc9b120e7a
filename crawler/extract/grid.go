package extract

import (
	"cmp"
	"slices"
	"strings"

	"nell/corpus"
)

// maxSubColumns bounds the columns that one column's labelled lines become.
const maxSubColumns = 8

// addTable adds a table to d, as a list if it has one column.
func addTable(d *corpus.Document, t *corpus.Table) {
	if tidy(t); len(t.Rows) > 0 && len(t.Rows[0]) > 1 {
		d.Tables = append(d.Tables, *t)
		return
	}
	list := corpus.List{Heading: cmp.Or(strings.Join(t.Header, ""), t.Heading), Path: t.Path}
	for _, row := range t.Rows {
		list.Items = append(list.Items, strings.Split(strings.Join(row, ""), "\n")...)
	}
	addList(d, list)
}

// tidy makes a table rectangular, without totals and empty rows and columns, and gives
// labelled lines columns of their own.
func tidy(t *corpus.Table) {
	t.Rows = slices.DeleteFunc(t.Rows, func(row []string) bool {
		return !slices.ContainsFunc(row, func(cell string) bool { return hasLetter(cell) || strings.ContainsAny(cell, "0123456789") }) ||
			strings.EqualFold(row[0], "total")
	})
	width := 0
	for _, row := range t.Rows {
		width = max(width, len(row))
	}
	var header []string
	var columns [][]string
	for i := range width {
		name, column, empty := "", make([]string, len(t.Rows)), true
		if i < len(t.Header) {
			name = t.Header[i]
		}
		for j, row := range t.Rows {
			if i < len(row) && row[i] != "" {
				column[j], empty = row[i], false
			}
		}
		if empty || len(columns) > 0 && slices.Equal(column, columns[len(columns)-1]) && name == header[len(header)-1] {
			continue
		}
		names, parts := splitColumn(name, column)
		header, columns = append(header, names...), append(columns, parts...)
	}
	for j := range t.Rows {
		t.Rows[j] = t.Rows[j][:0]
		for _, column := range columns {
			t.Rows[j] = append(t.Rows[j], column[j])
		}
	}
	if t.Header = header; strings.Join(header, "") == "" {
		t.Header = nil
	}
}

// splitColumn gives a column of its own to each label that a fifth of the cells
// use for a line, as in "name: Lima\ntime zone: UTC-5".
func splitColumn(name string, column []string) (names []string, parts [][]string) {
	uses := map[string]int{}
	var labels []string
	for _, cell := range column {
		if !strings.Contains(cell, ":") {
			continue
		}
		for _, f := range labelledLines(name, cell) {
			if uses[f.Label]++; uses[f.Label] == max(3, len(column)/5) && len(labels) < maxSubColumns {
				labels = append(labels, f.Label)
			}
		}
	}
	if len(labels) == 0 {
		return []string{name}, [][]string{column}
	}
	names = append([]string{name}, slices.DeleteFunc(labels, func(l string) bool { return l == name })...)
	parts = make([][]string, len(names))
	for i := range parts {
		parts[i] = make([]string, len(column))
	}
	for row, cell := range column {
		for _, f := range labelledLines(name, cell) {
			// A line with a rare label belongs in none of the columns.
			if i := slices.Index(names, f.Label); i >= 0 && parts[i][row] == "" {
				parts[i][row] = f.Value
			}
		}
	}
	if strings.Join(parts[0], "") == "" {
		return names[1:], parts[1:]
	}
	return names, parts
}

// labelledLines parts a value into fields at each line that has its own label.
func labelledLines(label, value string) (fields []corpus.Field) {
	start, current := 0, label
	add := func(end int) {
		if v := strings.TrimSpace(value[start:end]); v != "" {
			fields = append(fields, corpus.Field{Label: current, Value: v})
		}
	}
	at := 0
	for line := range strings.Lines(value) {
		if inner, _, ok := cutLabel(line); ok {
			add(at)
			start, current = at+strings.IndexByte(line, ':')+1, subLabel(label, inner)
		}
		at += len(line)
	}
	add(len(value))
	return fields
}
