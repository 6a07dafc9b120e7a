package export

import (
	"bufio"
	"encoding/csv"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"nell/kb"
)

var columns = []string{"subject", "predicate", "object", "confidence", "iteration",
	"origin", "object_kind", "subject_sense", "object_sense", "held_from", "held_until", "id", "promoted", "past", "other_names"}

func (s *Source) row(b *kb.Belief) ([]string, error) {
	names, err := s.otherNames(b.Subject.Name)
	return []string{b.Subject.Name, b.Predicate, b.Object.Name, fraction(b.Confidence), strconv.Itoa(b.Iteration),
		string(b.Origin), string(b.Object.Kind), b.Subject.Sense, b.Object.Sense, b.Held.From, b.Held.Until,
		beliefID(&b.Fact), strconv.FormatBool(b.Promoted), strconv.FormatBool(b.Held.Past), joinNames(names)}, err
}

func fraction(x float64) string { return strconv.FormatFloat(x, 'f', 2, 64) }

func writeTSV(out *bufio.Writer, source Source) error {
	writeTabbed(out, columns)
	return each(out, source.Beliefs, func(b *kb.Belief) error {
		cells, err := source.row(b)
		writeTabbed(out, cells)
		return err
	})
}

// writeTabbed needs no quoting, since no cell keeps a tab or a line break.
func writeTabbed(out *bufio.Writer, cells []string) {
	for i, cell := range cells {
		if i > 0 {
			put(out, "\t")
		}
		put(out, oneLine(cell))
	}
	put(out, "\n")
}

// oneLine makes single spaces of the white space in text that has any control
// character or line break.
func oneLine(text string) string {
	breaks := func(r rune) bool { return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' }
	if !strings.ContainsFunc(text, breaks) {
		return text
	}
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || breaks(r) }), " ")
}

func writeCSV(out *bufio.Writer, source Source) error {
	table := NewCSV(out)
	table.Row(columns...)
	return each(out, source.Beliefs, func(b *kb.Belief) error {
		cells, err := source.row(b)
		table.Row(cells...)
		return err
	})
}

// CSV writes a table that is safe to open in a spreadsheet. Its errors are those
// of the buffer's next Flush.
type CSV struct{ table *csv.Writer }

// NewCSV starts with a byte order mark, without which Excel misreads UTF-8.
func NewCSV(out *bufio.Writer) CSV {
	put(out, "\uFEFF")
	table := csv.NewWriter(out) // it adds no buffer of its own to a bufio.Writer
	table.UseCRLF = true
	return CSV{table}
}

// Row writes one row.
func (c CSV) Row(cells ...string) {
	guarded := make([]string, len(cells))
	for i, cell := range cells {
		guarded[i] = guardFormula(cell)
	}
	_ = c.table.Write(guarded) // the buffer keeps the error
}

// formulaStarts begin a formula in a spreadsheet, in ASCII and in full width.
const formulaStarts = "=+-@＝＋－＠"

// A cell may also start after a semicolon or a line break, since some locales
// split there whatever the quotes say.
var (
	formula        = regexp.MustCompile(`(^|[;\t\r\n])(['" ]*[=+\-@＝＋－＠])`)
	guardedFormula = regexp.MustCompile(`(^|[;\t\r\n])'(['" ]*[=+\-@＝＋－＠])`)
	negativeNumber = regexp.MustCompile(`^-\d+(\.\d+)?$`)
)

// guardFormula puts an apostrophe before whatever a spreadsheet would compute.
func guardFormula(cell string) string {
	if !strings.ContainsAny(cell, formulaStarts) || negativeNumber.MatchString(cell) {
		return cell
	}
	return formula.ReplaceAllString(cell, "$1'$2")
}

// Unguard returns the name that a cell of the CSV export stands for.
func Unguard(cell string) string {
	if !strings.Contains(cell, "'") {
		return cell
	}
	return guardedFormula.ReplaceAllString(cell, "$1$2")
}
