package corpus

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"nell/text"
)

// Bounds on what counts as a cell that names things, rather than one of prose.
const (
	maxCellWords = 7
	maxCellNames = 20
)

// addGrids indexes a document's lists, tables and fields.
func (x *indexer) addGrids(d *Document, title string) {
	for _, l := range d.Lists {
		x.addGrid(l.Heading, l.Path, nil, 1, len(l.Items), func(row, _ int) string { return l.Items[row] })
	}
	for _, t := range d.Tables {
		width := 0
		for _, row := range t.Rows {
			width = max(width, len(row))
		}
		x.addGrid(t.Heading, t.Path, t.Header, width, len(t.Rows), func(row, column int) string {
			if column < len(t.Rows[row]) {
				return t.Rows[row][column]
			}
			return ""
		})
	}
	if len(d.Fields) > 0 && title != "" {
		header, values := []string{""}, []string{title}
		for _, f := range d.Fields {
			header, values = append(header, f.Label), append(values, f.Value)
		}
		x.addGrid(title, fieldsPath, header, len(header), 1, func(_, column int) string { return values[column] })
	}
}

// fieldsPath is the path of the grid whose first column is the document's
// subject, and whose other columns are its fields.
const fieldsPath = "fields"

func (x *indexer) addGrid(heading, path string, header []string, width, height int, cell func(row, column int) string) {
	first, h := len(x.columns), xxhash.New()
	for column := range width {
		label, start := "", len(x.cells)
		if column < len(header) {
			label = strings.TrimRight(strings.Join(strings.Fields(header[column]), " "), ": ")
		}
		for row := range height {
			content := cell(row, column)
			_, _ = h.WriteString(content)
			for _, phrase := range x.cellPhrases(content, width > 1) {
				x.cells = append(x.cells, cellRecord{uint32(row), phrase})
			}
		}
		if len(x.cells) == start {
			continue
		}
		noun := label
		if width == 1 && label == "" {
			noun = heading
		}
		x.columns = append(x.columns, columnRecord{x.labels.add(label), x.classNoun(noun), uint32(start)})
	}
	if len(x.columns) > first {
		x.grids = append(x.grids, gridRecord{hash: h.Sum64(), heading: x.labels.add(heading), path: x.labels.add(path), column: uint32(first)})
	}
}

var (
	aside = regexp.MustCompile(`\s*(\([^)]*\)|\[[^\]]*\])`)
	// inverted is a name as an index sorts it: "Korea, South", "Congo, Republic of the".
	inverted  = regexp.MustCompile(`^([^,]+), (The|North|South|East|West|[^,]+ of(?: the)?)$`)
	listOf    = regexp.MustCompile(`^(lists? of|select( an?| your)?|choose( an?| your)?|name of) `)
	qualified = regexp.MustCompile(` (of|in|by|with|for|from|that|which|and|or|names?)\b.*|[/:,].*`)
)

// classNoun returns the noun that a header or heading gives its items:
// "rivers" for "List of rivers of Peru".
func (x *indexer) classNoun(label string) uint32 {
	if label == "" || len(label) > maxPhraseBytes {
		return none
	}
	label = listOf.ReplaceAllString(strings.ToLower(aside.ReplaceAllString(label, "")), "")
	words := strings.Fields(qualified.ReplaceAllString(label, ""))
	if len(words) == 0 || len(words) > 3 {
		return none
	}
	return x.intern([]byte(words[len(words)-1]))
}

// cellPhrases returns what a cell names: each of its lines, and in a table each
// part between commas, without asides, a leading label ("name: Lima") or a
// trailing figure ("Chile 168 km").
func (x *indexer) cellPhrases(cell string, inTable bool) (phrases []uint32) {
	if strings.ContainsAny(cell, "([") {
		cell = aside.ReplaceAllString(cell, "")
	}
	for line := range strings.Lines(Straight(cell)) {
		if _, value, ok := strings.Cut(line, ": "); ok && inTable && unicode.IsLower([]rune(line)[0]) {
			line = value
		}
		if line = strings.TrimSpace(line); inTable && len(line) <= maxPhraseBytes && strings.ContainsAny(line, "0123456789") {
			phrase := x.literal(line, text.Date)
			if phrase == none {
				phrase = x.literal(line, text.Number)
			}
			if phrase != none {
				phrases = append(phrases, phrase)
				continue
			}
		}
		if strings.Count(line, ",") == 1 {
			line = inverted.ReplaceAllString(line, "$2 $1")
		}
		parts := strings.Split(strings.ReplaceAll(line, "; ", ", "), ", ")
		if !inTable {
			parts = parts[:1]
		}
		for _, part := range parts {
			name, ok := cellName(part, len(parts) > 1)
			if !ok {
				break
			}
			if phrase := x.intern([]byte(name)); phrase != none && !slices.Contains(phrases, phrase) {
				phrases = append(phrases, phrase)
			}
		}
		if len(phrases) > maxCellNames {
			return nil
		}
	}
	return phrases
}

func cellName(part string, listed bool) (string, bool) {
	words := strings.Fields(strings.Trim(part, " *†‡•·\"“”:;,|"))
	if listed || slices.ContainsFunc(words, isFigure) {
		if len(words) > 1 && words[0] == "and" {
			words = words[1:]
		}
		if i := slices.IndexFunc(words, func(w string) bool { return unicode.IsDigit(rune(w[0])) }); i > 0 {
			words = words[:i]
		}
	}
	if len(words) > 1 && strings.EqualFold(words[0], "the") {
		words = words[1:]
	}
	name := strings.Join(words, " ")
	letters := 0
	for _, r := range name {
		if unicode.IsLetter(r) {
			letters++
		} else if unicode.IsControl(r) {
			return "", false
		}
	}
	return name, len(words) <= maxCellWords && letters >= 2 && !strings.EqualFold(name, "the") && letters*2 >= len([]rune(name)) && !strings.ContainsAny(name, "?!=<>{}@:/()[]*+")
}

// isFigure tells the "145,000" of "Willemstad 145,000" from the "04" of "Schalke 04".
func isFigure(word string) bool {
	return unicode.IsDigit(rune(word[0])) && strings.ContainsAny(strings.TrimRight(word, "."), ",.%")
}
