package ontology

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxProblems bounds the work spent on a file that is not an ontology at all.
const maxProblems = 200

// Problem is one fault in an ontology file. Line is 0 if it has no one place.
type Problem struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
	Cause   Cause  `json:"-"`
}

// Cause is the part of a declaration to blame for a Problem, so that a program
// which wrote the file can trace the fault to its own input. It is empty for a
// fault of syntax, and has only a Predicate for a bad name.
type Cause struct {
	Predicate, Key string
	// Value is the name, pattern or pair at fault, if the key has several.
	Value [2]string
	// Other is the predicate with which it conflicts, if there is one.
	Other string
	// Missing means that the key must be added rather than removed.
	Missing bool
}

// Error lists the faults of a file, in the order of their lines.
type Error struct {
	File     string
	Problems []Problem
}

func (e *Error) Error() string {
	lines := make([]string, len(e.Problems))
	for i, p := range e.Problems {
		if p.Line == 0 {
			lines[i] = fmt.Sprintf("%s: %s", e.File, p.Message)
		} else {
			lines[i] = fmt.Sprintf("%s:%d: %s", e.File, p.Line, p.Message)
		}
	}
	if e.full() {
		lines = append(lines, fmt.Sprintf("%s: stopped after %d problems", e.File, maxProblems))
	}
	return strings.Join(lines, "\n")
}

func (e *Error) full() bool { return len(e.Problems) >= maxProblems }

func (e *Error) add(line int, format string, args ...any) { blame{Error: e}.add(line, format, args...) }

// blame adds problems that have one cause.
type blame struct {
	*Error
	cause Cause
}

func (e *Error) blame(d *declaration, key, value string) blame {
	return blame{e, Cause{Predicate: d.name.text, Key: key, Value: [2]string{value}}}
}

// blameSeed blames an example of d's, and the same among the seeds of other.
func (e *Error) blameSeed(d *declaration, key string, value [2]string, other string) blame {
	return blame{e, Cause{Predicate: d.name.text, Key: key, Value: value, Other: other}}
}

func (e blame) against(other string) blame {
	e.cause.Other = other
	return e
}

func (e *Error) blameLack(d *declaration, key string) blame {
	return blame{e, Cause{Predicate: d.name.text, Key: key, Missing: true}}
}

func (e blame) add(line int, format string, args ...any) {
	if e.full() {
		return
	}
	if p := (Problem{line, fmt.Sprintf(format, args...), e.cause}); !slices.Contains(e.Problems, p) {
		e.Problems = append(e.Problems, p)
	}
}

// unknown reports a name that is not among the known ones.
func (e blame) unknown(name word, what string, known func() []string, remedy string) {
	if e.full() {
		return
	}
	if guess := closest(name.text, known()); guess != "" {
		remedy = fmt.Sprintf("did you mean %q?", guess)
	}
	e.add(name.line, "unknown %s %q: %s", what, name.text, remedy)
}

func (e *Error) orNil() error {
	if len(e.Problems) == 0 {
		return nil
	}
	slices.SortStableFunc(e.Problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	return e
}

// closest returns the known name nearest to name, if at most two letters, or a
// third of them, differ. Two is what a swapped pair costs.
func closest(name string, known []string) string {
	if len(name) > MaxNameBytes {
		return ""
	}
	name = Key(name)
	best, limit := "", min(max(2, len(name)/3), len(name)-1)
	for _, candidate := range known {
		if len(candidate) > len(name)+limit || len(candidate) < len(name)-limit {
			continue
		}
		if distance := levenshtein.ComputeDistance(name, Key(candidate)); distance <= limit {
			best, limit = candidate, distance-1
		}
	}
	return best
}
