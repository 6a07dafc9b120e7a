package daemon

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"nell/kb"
	"nell/ontology"
	"nell/text"
)

// ErrBadFact means that the ontology cannot state what was typed.
var ErrBadFact = errors.New("not a fact of this ontology")

// Fact turns a statement as a person types it into the form in which it is, or
// would be, stored: the relation's canonical direction, values respelled, and
// names with the case and accents that the KB has for them. It has no senses.
func (d *Daemon) Fact(subject, predicate, object string) (kb.Fact, error) {
	fact, symmetric, err := kb.Statement(d.Ontology(), ontology.CleanName(subject), predicate, ontology.CleanName(object))
	if err != nil {
		return fact, fmt.Errorf("%w: %w", ErrBadFact, d.pointToProposal(err))
	}
	subjects, err := d.spellings(fact.Subject.Name)
	if err != nil {
		return fact, err
	}
	objects := []string{fact.Object.Name}
	if fact.Object.Kind == kb.KindEntity {
		if objects, err = d.spellings(fact.Object.Name); err != nil {
			return fact, err
		}
	}
	var readings []kb.Fact
	for _, s := range subjects {
		for _, o := range objects {
			readings = append(readings, renamed(fact, s, o))
			if symmetric {
				readings = append(readings, renamed(fact, o, s))
			}
		}
	}
	for _, reading := range readings {
		if stored, err := d.KB.Senses(reading); err != nil || len(stored) > 0 {
			return reading, err
		}
	}
	if fact.Predicate == kb.IsA {
		return d.KB.Renamed(fact) // a new member may well differ from a known name by its case: turkey
	}
	if symmetric && objects[0] < subjects[0] {
		return readings[1], nil
	}
	return readings[0], nil
}

// UnknownName returns an argument of a fact that no belief or candidate mentions, or "".
func (d *Daemon) UnknownName(fact kb.Fact) (string, error) {
	names := []string{fact.Subject.Name}
	if fact.Object.Kind == kb.KindEntity {
		names = append(names, fact.Object.Name)
	}
	for _, name := range names {
		if stored, err := d.KB.Resolve(name); err != nil || len(stored) == 0 {
			return name, err
		}
	}
	return "", nil
}

func renamed(fact kb.Fact, subject, object string) kb.Fact {
	fact.Subject.Name, fact.Object.Name = subject, object
	return fact
}

// spellings lists the stored names that differ from name in case and accents
// alone, or that have such an alias, the likeliest first, or else name itself.
func (d *Daemon) spellings(name string) ([]string, error) {
	stored, err := d.KB.Resolve(name)
	var names []string
	for _, n := range stored {
		if text.Fold(n.Spelling()) == text.Fold(name) {
			names = append(names, n.Name)
		}
	}
	if len(names) == 0 {
		names = []string{name}
	}
	return names, err
}

// say puts a fact into words.
func say(o *ontology.Ontology, f kb.Fact) string {
	if f.Predicate == kb.IsA {
		return f.Subject.Name + " is " + ontology.Article(f.Object.Name) + " " + strings.ReplaceAll(f.Object.Name, "_", " ")
	}
	return f.Subject.Name + " " + o.Verb(f.Predicate) + " " + f.Object.Name
}

// hashFields hashes them with spaces between.
func hashFields(first string, rest ...string) uint64 {
	joined := append(make([]byte, 0, 256), first...)
	for _, field := range rest {
		joined = append(append(joined, ' '), field...)
	}
	return xxhash.Sum64(joined)
}
