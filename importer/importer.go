// Package importer turns files from elsewhere into trusted facts, candidates and
// edits of the ontology.
//
// Read parses any supported format into a Batch of statements and of claims
// about predicates. Batch.Plan checks those against an ontology and says what
// would change. Nothing here stores anything, so an import that fails has done
// nothing. A fault in a user's table is an error; one in NELL's published files
// or in RDF, which the user can hardly mend, is left out with a note.
package importer

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"nell/kb"
)

// The limits of one file. Storing a million facts takes about 1.4 GB of memory.
const (
	MaxBytes      = 1 << 30 // once unpacked
	MaxStatements = 3_000_000
)

// Role is what the statements of a file become.
type Role string

// The roles that a user can choose.
const (
	Facts      Role = "facts"
	Seeds      Role = "seeds"
	Candidates Role = "candidates"

	negatives Role = "negatives"
)

// Options say how to read a file.
type Options struct {
	// Name is the file's name, for messages and as a hint of its format.
	Name string
	// As overrides the role that the format suggests.
	As Role
}

// Batch is the content of one file.
type Batch struct {
	options    Options
	statements []statement
	claims     []claim
	report
}

// Len is the number of its statements.
func (b *Batch) Len() int { return len(b.statements) }

// statement is a subject, predicate and object as the file spells them.
type statement struct {
	origin
	role                       Role
	subject, predicate, object string
	// kind is the object's, if the file says.
	kind kb.Kind
	// value is how the object reads as a number or a date, if that takes the rest
	// of the table to tell. doubt means that not even the rest tells.
	value    string
	doubt    bool
	evidence *kb.Evidence
}

// origin is where a statement or claim stands in the file.
type origin struct {
	sheet string
	line  int
	// lenient makes a fault a note, and leaves out only what is at fault.
	lenient bool
}

func (b *Batch) add(s statement) {
	if s.role != negatives {
		s.role = cmp.Or(b.options.As, s.role)
	}
	if len(b.statements) == MaxStatements {
		b.giveUp(s.origin, "the file has more than %d statements: split it", MaxStatements)
		return
	}
	b.statements = append(b.statements, s)
}

// extractor names the learner whose candidates these are, unless a row does.
func (b *Batch) extractor() string {
	stem, _, _ := strings.Cut(filepath.Base(b.options.Name), ".")
	return stem
}

func (o Options) check() error {
	if !slices.Contains([]Role{"", Facts, Seeds, Candidates}, o.As) {
		return fmt.Errorf("a file cannot be imported as %q: choose %s, %s or %s", o.As, Facts, Seeds, Candidates)
	}
	return nil
}
