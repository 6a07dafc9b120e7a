package extract

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"nell/corpus"
	"nell/internal/bounded"
)

const (
	// MaxCells bounds the table cells of one document, spanning cells counted
	// each time.
	MaxCells = 2_000_000
	// maxColumns is where a row is cut off.
	maxColumns = 200
	// maxSpanBytes bounds the text that a spanning cell repeats.
	maxSpanBytes = 300
)

var errTooManyCells = fmt.Errorf("%w: its tables have over %d cells; split it", bounded.ErrTooLarge, MaxCells)

// tableRow is a <tr> and its cells.
type tableRow struct {
	node  *html.Node
	cells []*html.Node
}

// table reads a table as fields, as a grid, or as the mere layout of other blocks.
func (w *walker) table(n *html.Node, isInfobox bool) {
	rows, caption := tableRows(n)
	switch {
	case isInfobox || w.labelsRows(rows):
		w.fieldRows(rows)
	case isLayout(n, rows):
		w.children(n)
	default:
		t := w.grid(rows)
		t.Path = selector(n)
		if caption != nil {
			t.Heading = oneLine(w.cellText(caption))
		}
		w.blocks = append(w.blocks, block{node: n, frame: w.open.frame, table: t})
	}
}

func tableRows(table *html.Node) (rows []tableRow, caption *html.Node) {
	for part := range table.ChildNodes() {
		if part.DataAtom == atom.Caption {
			caption = part
		}
		for tr := range part.ChildNodes() {
			if tr.DataAtom != atom.Tr {
				continue
			}
			row := tableRow{node: tr}
			for c := range tr.ChildNodes() {
				if c.DataAtom == atom.Td || c.DataAtom == atom.Th {
					row.cells = append(row.cells, c)
				}
			}
			if len(row.cells) > 0 {
				rows = append(rows, row)
			}
		}
	}
	return rows, caption
}

// isHeader reports whether a row names columns: by its tags, or by being all bold.
func (r tableRow) isHeader() bool {
	if r.node.Parent.DataAtom == atom.Thead {
		return true
	}
	marked := 0
	for _, c := range r.cells {
		if c.DataAtom == atom.Th {
			marked++
			continue
		}
		for d := range c.Descendants() {
			if d.Type == html.TextNode && strings.TrimSpace(d.Data) != "" {
				if !isBold(d, c) {
					return false
				}
				marked++
			}
		}
	}
	return marked > 0
}

func isBold(n, within *html.Node) bool {
	for ; n != within; n = n.Parent {
		if n.DataAtom == atom.B || n.DataAtom == atom.Strong {
			return true
		}
	}
	return false
}

// isLayout reports whether a table only places other things on the page.
func isLayout(table *html.Node, rows []tableRow) bool {
	wide := 0
	for _, r := range rows {
		if len(r.cells) > 1 {
			wide++
		}
	}
	if wide < 2 || attribute(table, "role") == "presentation" {
		return true
	}
	headed := slices.ContainsFunc(rows[:2], func(r tableRow) bool { return len(r.cells) > 1 && r.isHeader() })
	if headed && wide > 2 {
		return false
	}
	items := 0
	for d := range table.Descendants() {
		if d.DataAtom == atom.Table || d.DataAtom == atom.Select || d.DataAtom == atom.Form || headingLevel(d) > 0 && wide < 5 {
			return true
		}
		if d.DataAtom == atom.Li || d.DataAtom == atom.Br || d.DataAtom == atom.P && d.PrevSibling != nil {
			items++
		}
	}
	return items > 8*wide
}

// labelsRows reports whether most rows are a label and its value.
func (w *walker) labelsRows(rows []tableRow) bool {
	pairs, labelled := 0, 0
	for _, r := range rows {
		if len(r.cells) < 2 {
			continue
		}
		if pairs++; pairs == 1 && r.isHeader() || pairs > 2*labelled+3 {
			return false
		}
		if len(r.cells) == 2 && r.cells[1].DataAtom == atom.Td && !holds(r.cells[0], atom.Table) {
			if label := w.cellText(r.cells[0]); isLabel(label) && (r.cells[0].DataAtom == atom.Th || strings.HasSuffix(label, ":")) {
				labelled++
			}
		}
	}
	return labelled*3 >= pairs*2 && labelled > 0
}

func holds(n *html.Node, tags ...atom.Atom) bool {
	for d := range n.Descendants() {
		if slices.Contains(tags, d.DataAtom) {
			return true
		}
	}
	return false
}

// fieldRows reads each row of two cells as a field, and any other as layout.
func (w *walker) fieldRows(rows []tableRow) {
	group := ""
	for _, r := range rows {
		label := ""
		if len(r.cells) <= 2 && !holds(r.cells[0], atom.Table) && !holds(r.node, atom.Select, atom.Input) {
			label = strings.TrimRight(oneLine(w.cellText(r.cells[0])), ": ")
		}
		inner := strings.TrimLeft(label, "•-–· ")
		if inner == label {
			group = label
		} else {
			label = subLabel(group, inner)
		}
		if len(r.cells) != 2 || !isLabel(inner) {
			w.block(r.node, plain)
		} else if value := w.cellText(r.cells[1]); value != "" {
			w.blocks = append(w.blocks, block{node: r.node, frame: w.open.frame, fields: []corpus.Field{{Label: label, Value: value}}})
		}
	}
}

// grid lays rows out as a rectangle, with spanning cells repeated.
func (w *walker) grid(rows []tableRow) *corpus.Table {
	type hanging struct {
		text string
		rows int
	}
	var above []hanging
	t := &corpus.Table{}
	for _, r := range rows {
		var line []string
		fill := func() {
			for len(line) < len(above) && above[len(line)].rows > 0 {
				above[len(line)].rows--
				line = append(line, above[len(line)].text)
			}
		}
		for _, c := range r.cells {
			fill()
			text, down, across := w.cellText(c), spanOf(c, "rowspan"), spanOf(c, "colspan")
			for range min(across, maxColumns-len(line)) {
				if len(line) == len(above) {
					above = append(above, hanging{})
				}
				line = append(line, text)
				if len(text) > maxSpanBytes {
					text = ""
				}
				above[len(line)-1] = hanging{text, down - 1}
			}
		}
		for fill(); len(line) < len(above); fill() {
			line = append(line, "")
		}
		if w.cells+len(rows)*len(above) > MaxCells {
			break
		}
		switch banner := len(r.cells) == 1 && spanOf(r.cells[0], "colspan") > 1; {
		case banner && len(t.Rows) == 0 && t.Heading == "" && wordCount(line[0]) <= maxItemWords:
			t.Heading = oneLine(line[0])
		case banner:
		case len(t.Rows) == 0 && r.isHeader() && (t.Header == nil || r.cells[len(r.cells)-1].DataAtom == atom.Th):
			t.Header = append(t.Header, make([]string, max(0, len(line)-len(t.Header)))...)
			for i, name := range line {
				if name = oneLine(name); t.Header[i] != "" {
					name = subLabel(t.Header[i], name)
				}
				t.Header[i] = name
			}
		case len(t.Header) > 0 && r.cells[len(r.cells)-1].DataAtom == atom.Th && r.isHeader():
		default:
			t.Rows = append(t.Rows, line)
		}
	}
	w.cells += len(rows) * len(above)
	return t
}

func spanOf(cell *html.Node, key string) int {
	value := attribute(cell, key)
	if value == "" {
		return 1
	}
	n, _ := strconv.Atoi(strings.Trim(value, ` ;"`))
	return max(1, n)
}
