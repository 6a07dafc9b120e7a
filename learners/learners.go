// Package learners defines what every learner is given and what it returns.
// Each package below it is one view of the corpus.
//
// A learner only proposes and weighs; the integrator decides. Evidence is in
// log odds: 0 is no opinion, and about 3 makes a candidate as likely as not.
// A model never weighs an example by its own label: it leaves the example out
// of its counts, or uses a fold that did not train on it.
package learners

import (
	"context"

	"nell/corpus"
	"nell/kb"
)

// View names a learner. Views of one Family err together, so the integrator
// discounts their agreement.
type View struct {
	Name   string
	Family Family
}

// Family is a source of evidence that is independent of the others.
type Family uint8

// The families.
const (
	Statement Family = iota // what the text says a thing is
	Usage                   // the words around it
	Spelling
	Grouping    // what it is listed with
	Association // how often two names meet
	Reading     // what one sentence states, by the encoder
	Outside     // inference, and other extractors
	Families    // how many there are
)

// Learner learns one predicate at a time. It is safe for concurrent use.
type Learner interface {
	View() View
	// Learn returns nil if this view has nothing to say of the predicate.
	Learn(ctx context.Context, task *Task) (Model, error)
}

// Model is what one view has learned of one predicate. An item is a corpus.Name
// for a category, and a place in Task.Pairs for a relation.
type Model interface {
	// Propose yields the items worth weighing, in any order, perhaps repeated.
	Propose(yield func(item int32))
	Weigh(item int32) float64
	// Explain returns the best reasons for an item's positive weight.
	Explain(item int32) []kb.Witness
	Patterns() []kb.Pattern
	// Transfer applies the model, as it is, to other documents.
	Transfer(ctx context.Context, fresh *Task) (Model, error)
}

// RivalFinder is a Model that knows of things much like a category's members
// which are something else.
type RivalFinder interface {
	Rivals() []int32
}

// Measurer is a Model that can tell how much any name is used like a member.
type Measurer interface {
	// Likeness returns a height that is near 0 for a stranger and near clarity
	// for a member. Clarity grows from 0 to 1 with what is known of the name.
	Likeness(name corpus.Name) (height, clarity float64)
}

// A Measurer's height means something only within these bounds.
const MinHeight, MaxHeight = -0.1, 1.2

// Witness pairs a quote with the pattern that found it.
func Witness(pattern string, q corpus.Quote) kb.Witness {
	return kb.Witness{Pattern: pattern, Quote: q.Text, Spans: q.Spans, Document: uint64(q.Document), URL: q.URL, Title: q.Title, Date: q.Date}
}

// Clamp keeps evidence within bounds.
func Clamp(evidence, low, high float64) float64 { return min(max(evidence, low), high) }
