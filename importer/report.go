package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// The most problems and notes that are kept. A file with more is seldom worth reading on.
const (
	maxProblems = 200
	maxNotes    = 1000
)

// Remark is a problem or a note. Line is 0 if it is about the whole file, and
// Sheet is a workbook's.
type Remark struct {
	Sheet   string `json:"sheet,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// In gives the remark its file: "facts.csv:7: the object is empty".
func (r Remark) In(file string) string {
	if r.Sheet != "" {
		file += "[" + r.Sheet + "]"
	}
	if r.Line > 0 {
		file += fmt.Sprint(":", r.Line)
	}
	return file + ": " + r.Message
}

// Error lists the faults of a file, none of which was imported.
type Error struct {
	File     string
	Problems []Remark
}

func (e *Error) Error() string {
	lines := []string{"nothing was imported"}
	for _, p := range e.Problems {
		lines = append(lines, p.In(e.File))
	}
	if len(e.Problems) == maxProblems {
		lines = append(lines, fmt.Sprintf("%s: stopped after %d problems", e.File, maxProblems))
	}
	return strings.Join(lines, "\n")
}

// report collects what is wrong with a file, and what was left out of it.
type report struct {
	problems, notes []Remark
	moreNotes       int
	gaveUp          bool
}

// maxRemarkRunes keeps a cell that swallowed half the file out of its message.
const maxRemarkRunes = 600

func (at origin) remark(format string, args ...any) Remark {
	return Remark{at.sheet, at.line, fmt.Sprintf("%.*s", maxRemarkRunes, fmt.Sprintf(format, args...))}
}

func (r *report) fault(at origin, format string, args ...any) {
	switch {
	case at.lenient:
		r.note(at, "left out: "+format, args...)
	case !r.gaveUp:
		r.problems = append(r.problems, at.remark(format, args...))
		r.gaveUp = len(r.problems) == maxProblems
	}
}

// giveUp reports a fault past which there is no reading on.
func (r *report) giveUp(at origin, format string, args ...any) {
	at.lenient = false
	r.fault(at, format, args...)
	r.gaveUp = true
}

func (r *report) note(at origin, format string, args ...any) {
	if len(r.notes) == maxNotes {
		r.moreNotes++
		return
	}
	r.notes = append(r.notes, at.remark(format, args...))
}

func (r *report) err(file string) error {
	if len(r.problems) == 0 {
		return nil
	}
	return &Error{file, inOrder(r.problems)}
}

func inOrder(remarks []Remark) []Remark {
	slices.SortStableFunc(remarks, func(a, b Remark) int { return cmp.Or(cmp.Compare(a.Sheet, b.Sheet), cmp.Compare(a.Line, b.Line)) })
	return slices.Compact(remarks)
}
