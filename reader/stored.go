package reader

import (
	"cmp"

	"nell/kb"
	"nell/ontology"
)

const (
	isA = kb.IsA
	// maxHolding and maxOutgoing bound the work for one word and for one name.
	maxHolding  = 30
	maxOutgoing = 200
)

// Stored is the Graph of a knowledge base's beliefs. Check Err after reading.
type Stored struct {
	KB  kb.Reader
	Err error
}

// Named implements Graph.
func (s *Stored) Named(name string) []string { return s.names(s.KB.Resolve(name)) }

// Holding knows the keys of words, but not those of values and initials.
func (s *Stored) Holding(key string) []string {
	if !isWordKey(key) {
		return nil
	}
	return s.names(s.KB.Search(key, maxHolding))
}

func (s *Stored) names(found []kb.Name, err error) (names []string) {
	s.Err = cmp.Or(s.Err, err)
	for _, n := range found {
		names = append(names, n.Name)
	}
	return names
}

// Facts implements Graph.
func (s *Stored) Facts(name string) (facts []Fact) {
	for _, q := range []kb.Query{{Subject: name, Limit: maxOutgoing}, {Object: name, Limit: maxIncoming}} {
		page, err := s.KB.Find(q)
		s.Err = cmp.Or(s.Err, err)
		for _, b := range page.Beliefs {
			if b.Predicate != isA || q.Subject != "" {
				facts = append(facts, Fact{b.Subject.Name, b.Predicate, b.Object.Name})
			}
		}
	}
	return facts
}

// Copy returns the beliefs of a knowledge base as a graph in memory.
func Copy(from kb.Reader) (*Memory, error) {
	m := &Memory{}
	for b, err := range from.All(kb.Query{}) {
		if err != nil {
			return nil, err
		}
		m.Add(Fact{b.Subject.Name, b.Predicate, b.Object.Name})
	}
	return m, nil
}

// Seeds returns the graph of an ontology's seeds, which a knowledge base holds
// only once it has learned. It leaves out those that are rejected.
func Seeds(o *ontology.Ontology, rejected func(Fact) bool) *Memory {
	m := &Memory{}
	add := func(f Fact) bool {
		if rejected(f) {
			return false
		}
		m.Add(f)
		return true
	}
	for _, c := range o.Categories {
		for _, seed := range c.Seeds {
			add(Fact{seed, isA, c.Name})
		}
	}
	for _, r := range o.Relations {
		for _, seed := range r.Seeds {
			if add(Fact{seed[0], r.Name, seed[1]}) && add(Fact{seed[0], isA, r.Domain}) && !r.Literal() {
				add(Fact{seed[1], isA, r.Range})
			}
		}
	}
	return m
}
