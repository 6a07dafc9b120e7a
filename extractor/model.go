package extractor

import (
	"cmp"
	"slices"

	"nell/internal/linear"
	"nell/text/parse"
)

// Model is an Extractor that finds relations within single sentences.
type Model struct {
	language *parse.Model
	core     Core
	schema
}

// schema is what a model knows besides its core.
type schema struct {
	Core   string
	Labels []label
	Typer  typer
	// Threshold is the score from which a label holds.
	Threshold float64
	// Several says that a pair of the training documents had several labels.
	Several bool
}

// label is a relation in one direction.
type label struct {
	Relation string
	// Reversed says that the subject is the second argument.
	Reversed bool
	// Types holds the types of subject and object that the relation was seen with.
	Types [][2]string
}

// allowed returns the labels that fit a candidate's types. An empty type fits all.
func (s *schema) allowed(c *Candidate) (labels []int) {
	fits := func(a, b string) bool { return a == b || a == "" || b == "" }
	for i, l := range s.Labels {
		subject, object := l.roles(c)
		if slices.ContainsFunc(l.Types, func(t [2]string) bool { return fits(t[0], subject.Type) && fits(t[1], object.Type) }) {
			labels = append(labels, i)
		}
	}
	return labels
}

func (l label) roles(c *Candidate) (subject, object Argument) {
	if l.Reversed {
		return c.Second, c.First
	}
	return c.First, c.Second
}

// Relations returns the names of the relations, in order.
func (m *Model) Relations() (names []string) {
	for _, l := range m.Labels {
		names = append(names, l.Relation)
	}
	return slices.Compact(names)
}

// Language returns the tagger and parser that the model was trained with.
func (m *Model) Language() *parse.Model { return m.language }

// Apply returns the facts that a document states, by subject, object and relation.
func (m *Model) Apply(d *Document) []Fact {
	return slices.DeleteFunc(m.weigh(d), func(f Fact) bool { return f.Confidence < 0.5 })
}

// weigh returns each candidate's best label, however unlikely, and any that are likely.
func (m *Model) weigh(d *Document) (facts []Fact) {
	d.parseWith(m.language)
	scores := make([]float64, len(m.Labels))
	eachCandidate(d, m.Typer.typesOf(d), func(sentence int, c *Candidate) {
		if c.Allowed = m.allowed(c); len(c.Allowed) == 0 {
			return
		}
		m.core.Score(c, scores)
		best := slices.MaxFunc(c.Allowed, func(a, b int) int { return cmp.Compare(scores[a], scores[b]) })
		for _, i := range c.Allowed {
			if i == best || m.Several && scores[i] > max(0, m.Threshold) {
				subject, object := m.Labels[i].roles(c)
				facts = append(facts, Fact{
					Subject: subject.Entity, Object: object.Entity, Relation: m.Labels[i].Relation,
					Confidence: linear.Sigmoid(scores[i] - m.Threshold), Evidence: []int{sentence},
				})
			}
		}
	})
	slices.SortStableFunc(facts, func(a, b Fact) int { return cmp.Or(compareFacts(a, b), cmp.Compare(b.Confidence, a.Confidence)) })
	return slices.CompactFunc(facts, func(a, b Fact) bool { return compareFacts(a, b) == 0 })
}

func compareFacts(a, b Fact) int {
	return cmp.Or(a.Subject-b.Subject, a.Object-b.Object, cmp.Compare(a.Relation, b.Relation))
}

// states reports whether a fact is among a document's labels.
func (d *Document) states(f Fact) bool {
	return slices.ContainsFunc(d.Facts, func(known Fact) bool { return compareFacts(known, f) == 0 })
}
