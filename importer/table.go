package importer

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"nell/internal/sheet"
	"nell/text"
)

// layout is a kind of table, known by its header.
type layout struct {
	// required and optional list columns, each with its other names after bars.
	required, optional string
	read               func(*table)
}

const (
	labelColumn = " label|true|correct"
	factColumns = "confidence|probability|score quote|sentence|evidence url objectkind promoted past" + labelColumn
)

// layouts are tried in order, the most particular first.
var layouts = []layout{
	{"categoryname generalizations", nellSheetColumns + nellCategoryColumns, (*table).readCategorySheet},
	{"relationname domain range", nellSheetColumns + nellRelationColumns, (*table).readRelationSheet},
	{"entity relation value probability|candidateprobability", nellExportColumns, (*table).readNELLExport},
	{"subject|head|entity|source|from|s predicate|relation|relationship|property|attribute|type|p object|tail|value|target|to|o", factColumns, (*table).readFacts},
	{"relation|predicate arg1 arg2", labelColumn, (*table).readRelationSeeds},
	{"predicate|category|relation pattern", "", (*table).readPatterns},
	{"category|class|type seed|phrase|name|instance|example|entity|seeds|examples", labelColumn, (*table).readCategorySeeds},
}

// maxTitleRows is how far down a header may stand.
const maxTitleRows = 30

// table is the rows under a header.
type table struct {
	*Batch
	sheet  string
	header []string // as columnKey spells it
	// columns finds a column by its first name in the layout.
	columns map[string]int
	rows    []sheet.Row
	habits  sheet.Habits
	// verbatim tells the TSV export from the CSV one, which guards formulas.
	verbatim bool
}

func columnKey(title string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

// ownExport starts the TSV export, in which a quotation mark is always data.
var ownExport = []byte("subject\tpredicate\tobject\tconfidence\titeration\t")

func (b *Batch) readText(data []byte) {
	t := &table{Batch: b}
	read := sheet.Read
	if t.verbatim = bytes.HasPrefix(data, ownExport); t.verbatim {
		read = sheet.Tabbed
	}
	var err error
	if t.rows, err = read(data); err != nil {
		b.giveUp(origin{}, "%v", err)
		return
	}
	t.habits = sheet.HabitsOf(data)
	if !t.readTitled() {
		t.readBare()
	}
}

// readTitled reads the table if it has a header, and reports whether it has.
func (t *table) readTitled() bool {
	for at, row := range t.rows[:min(len(t.rows), maxTitleRows)] {
		t.header = make([]string, len(row.Cells))
		for i, title := range row.Cells {
			t.header[i] = columnKey(title)
		}
		for _, l := range layouts {
			if t.columns = map[string]int{}; !t.find(l.required) {
				continue
			}
			// Rows as wide as the header above it are data, and so it is too.
			if at > 0 && slices.ContainsFunc(t.rows[:at], func(r sheet.Row) bool { return filled(r) >= max(3, filled(row)) }) &&
				!slices.Contains(t.header, "subject") {
				continue
			}
			t.find(l.optional)
			t.noteUnusedColumns(row)
			t.rows = slices.DeleteFunc(t.rows[at+1:], t.repeatsHeader)
			l.read(t)
			return true
		}
	}
	return false
}

// repeatsHeader knows the header of a file that was appended, with any byte order mark.
func (t *table) repeatsHeader(row sheet.Row) bool {
	return slices.EqualFunc(row.Cells, t.header, func(cell, key string) bool { return columnKey(cell) == key })
}

func filled(row sheet.Row) (n int) {
	for _, cell := range row.Cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// find records the columns that the header has, and reports whether it has all.
func (t *table) find(columns string) bool {
	all := true
	for column := range strings.FieldsSeq(columns) {
		names := strings.Split(column, "|")
		if i := slices.IndexFunc(names, func(name string) bool { return slices.Contains(t.header, name) }); i >= 0 {
			t.columns[names[0]] = slices.Index(t.header, names[i])
		} else {
			all = false
		}
	}
	return all
}

func (t *table) noteUnusedColumns(header sheet.Row) {
	titles := slices.Clone(header.Cells)
	for _, at := range t.columns {
		titles[at] = ""
	}
	if titles = slices.DeleteFunc(titles, func(title string) bool { return title == "" }); len(titles) > 0 {
		t.note(t.at(header), "columns not used: %s", strings.Join(titles, ", "))
	}
}

// readBare reads three columns without a header, as triples usually come.
func (t *table) readBare() {
	if len(t.rows) == 0 {
		return
	}
	start := max(0, slices.IndexFunc(t.rows, func(r sheet.Row) bool { return filled(r) > 1 && !strings.HasPrefix(r.Cells[0], "# ") }))
	first := t.rows[start]
	margin := slices.IndexFunc(first.Cells, func(cell string) bool { return cell != "" })
	titles := 0
	for _, cell := range first.Cells {
		if headerWords.MatchString(columnKey(cell)) {
			titles++
		}
	}
	if len(first.Cells) != margin+3 || titles > 1 {
		t.giveUp(t.at(first), "found %q where a header should be: name the columns subject, predicate and object, or, for seeds, category and seed",
			first.Cells[:min(len(first.Cells), 8)])
		return
	}
	if predicates, objects := distinct(t.rows, margin+1), distinct(t.rows, margin+2); predicates > 20 && predicates > 3*objects {
		t.giveUp(t.at(first), "the second column has %d different values and the third only %d, so the third may be the predicate: "+
			"add a header that names the columns subject, predicate and object", predicates, objects)
		return
	}
	t.note(t.at(first), "there is no header, so this row and those below are read as subject, predicate and object")
	t.rows, t.header = t.rows[start:], make([]string, margin+3)
	t.columns = map[string]int{"subject": margin, "predicate": margin + 1, "object": margin + 2}
	t.readFacts()
}

func distinct(rows []sheet.Row, column int) int {
	values := map[string]bool{}
	for _, row := range rows[:min(len(rows), 10_000)] {
		if column < len(row.Cells) {
			values[row.Cells[column]] = true
		}
	}
	return len(values)
}

var headerWords = regexp.MustCompile(`^(subj|subject|pred|predicate|obj|object|head|tail|rel(ation(ship)?)?|entity|source|target|node|arg|col(umn)?)s?(id|name|\d)?$`)

func (t *table) at(row sheet.Row) origin { return origin{sheet: t.sheet, line: row.Line} }

func (t *table) has(column string) bool {
	_, ok := t.columns[column]
	return ok
}

func (t *table) cell(row sheet.Row, column string) string {
	if at, ok := t.columns[column]; ok && at < len(row.Cells) {
		return row.Cells[at]
	}
	return ""
}

// complete reports whether a row fills these columns and no cell past the header's end.
func (t *table) complete(row sheet.Row, columns ...string) bool {
	if len(row.Cells) > len(t.header) {
		t.fault(t.at(row), "the row has %d cells and the table %d columns: put quotes round a name that holds the separator", len(row.Cells), len(t.header))
		return false
	}
	for _, column := range columns {
		if cell := t.cell(row, column); cell == "" {
			t.fault(t.at(row), "the %s is empty: fill it in, or remove the row", column)
			return false
		} else if cell[0] == '#' && spreadsheetError.MatchString(cell) {
			t.fault(t.at(row), "the %s is %s, a spreadsheet's error: mend the formula, or remove the row", column, cell)
			return false
		}
	}
	return true
}

var spreadsheetError = regexp.MustCompile(`^#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL)!)$`)

// labelled returns the role of a row, which a false label makes a negative.
func (t *table) labelled(row sheet.Row, role Role) Role {
	label := t.cell(row, "label")
	if number, ok := text.ParseNumber(label); ok {
		label = number
	}
	switch strings.ToLower(label) {
	case "0", "-1", "false", "no", "n", "negative", "-":
		return negatives
	case "", "1", "true", "yes", "y", "positive", "+":
	default:
		t.fault(t.at(row), "the label is %q: write 1 for a true row and 0 for a false one, or rename the column", label)
	}
	return role
}
