package engine

import (
	"slices"

	"nell/corpus"
	"nell/kb"
	"nell/ontology"
)

// ledger holds a pass's beliefs by their spelling, which is the same in every
// snapshot. Other documents are read as if a person had given them.
type ledger struct {
	ontology *ontology.Ontology
	// byName has each belief under its subject, and under its object too if that
	// may have only one subject.
	byName map[string][]*entry
}

type entry struct {
	kb.Fact
	held *kb.Interval
}

// timeless is shared by the many beliefs without a time.
var timeless = &kb.Interval{}

func newLedger(o *ontology.Ontology) *ledger { return &ledger{o, map[string][]*entry{}} }

// record enters the beliefs that are promoted.
func (l *ledger) record(beliefs []kb.Belief) {
	for i := range beliefs {
		b := &beliefs[i]
		if !b.Promoted {
			continue
		}
		e := &entry{b.Fact, timeless}
		if b.Held != *timeless {
			e.held = new(b.Held)
		}
		l.byName[b.Subject.Name] = append(l.byName[b.Subject.Name], e)
		if r := l.ontology.Relation(b.Predicate); r != nil && (r.InverseFunctional || r.Functional && r.Symmetric) {
			l.byName[b.Object.Name] = append(l.byName[b.Object.Name], e)
		}
	}
}

func (l *ledger) has(f kb.Fact) bool {
	return slices.ContainsFunc(l.byName[f.Subject.Name], func(e *entry) bool { return e.Fact == f })
}

// hasInAnySense is for a candidate, whose names have no senses yet.
func (l *ledger) hasInAnySense(f kb.Fact) bool {
	return slices.ContainsFunc(l.byName[f.Subject.Name], func(e *entry) bool {
		return e.Subject.Name == f.Subject.Name && e.Predicate == f.Predicate && e.Object.Name == f.Object.Name
	})
}

// inherit trusts a ledger's beliefs about the names of the pass's documents, and
// keeps the ids of their senses.
func (p *Pass) inherit(l *ledger) {
	var senses []kb.Fact
	for name := range corpus.Name(p.in.Corpus.Len()) {
		for _, e := range l.byName[p.names.text(name)] {
			pr, r, claim := p.claimOf(&e.Fact)
			if g, ok := pr.given[claim]; ok && !g.implied {
				continue
			}
			if g := (given{origin: kb.OriginImported, true: true, held: e.held}); r != nil {
				p.give(r, claim, g)
			} else {
				pr.given[claim], senses = g, append(senses, e.Fact)
			}
		}
	}
	p.in.Senses = append(senses, p.in.Senses...)
}
