package extractor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"nell/internal/linear"
	"nell/internal/parallel"
	"nell/text/parse"
)

// DefaultCore is the core that Options names when it is empty.
const DefaultCore = "linear"

// Options choose how to train.
type Options struct {
	Core string
	// Language is English when it is nil.
	Language *parse.Model
}

// One document in heldOutShare chooses the threshold, if those state minHeldOutFacts.
const (
	heldOutShare    = 5
	minHeldOutFacts = 30
)

// Train learns from documents in which every fact between the entities is labelled.
func Train(ctx context.Context, documents []Document, options Options) (*Model, error) {
	m := &Model{language: cmp.Or(options.Language, parse.English()), schema: schema{Core: cmp.Or(options.Core, DefaultCore)}}
	if _, err := newCore(m.Core); err != nil {
		return nil, err
	}
	for i := range documents {
		if err := documents[i].Check(); err != nil {
			return nil, fmt.Errorf("document %s: %w", documents[i].ID, err)
		}
	}
	if err := parallel.For(ctx, len(documents), func(i int) { documents[i].parseWith(m.language) }); err != nil {
		return nil, err
	}
	m.Labels = findLabels(documents)
	if err := m.Typer.train(ctx, documents); err != nil {
		return nil, err
	}
	var most, heldOut []Document
	facts := 0
	for i, d := range documents {
		if i%heldOutShare == heldOutShare-1 {
			heldOut, facts = append(heldOut, d), facts+len(d.Facts)
		} else {
			most = append(most, d)
		}
	}
	if facts >= minHeldOutFacts {
		if err := m.fit(ctx, most); err == nil {
			m.Threshold = m.bestThreshold(heldOut, facts)
		} else if !errors.Is(err, errNoExamples) {
			return nil, err
		}
	}
	return m, m.fit(ctx, documents)
}

// findLabels gives each relation its two directions, and the types that it was seen with.
func findLabels(documents []Document) (labels []label) {
	types := map[string][][2]string{}
	for _, d := range documents {
		for _, f := range d.Facts {
			if t := [2]string{d.Entities[f.Subject].Type, d.Entities[f.Object].Type}; !slices.Contains(types[f.Relation], t) {
				types[f.Relation] = append(types[f.Relation], t)
			}
		}
	}
	for relation, seen := range types {
		labels = append(labels, label{relation, false, seen}, label{relation, true, seen})
	}
	slices.SortStableFunc(labels, func(a, b label) int { return cmp.Compare(a.Relation, b.Relation) })
	return labels
}

var errNoExamples = errors.New("no labelled fact has both its arguments in one sentence, so there is nothing to learn from")

func (m *Model) fit(ctx context.Context, documents []Document) (err error) {
	var examples []Example
	for i := range documents {
		d := &documents[i]
		known := slices.SortedFunc(slices.Values(d.Facts), compareFacts)
		eachCandidate(d, d.types(), func(_ int, c *Candidate) {
			e := Example{Candidate: c}
			c.Allowed = m.allowed(c)
			for _, i := range e.Allowed {
				subject, object := m.Labels[i].roles(c)
				if _, ok := slices.BinarySearchFunc(known, Fact{Subject: subject.Entity, Object: object.Entity, Relation: m.Labels[i].Relation}, compareFacts); ok {
					e.Labels = append(e.Labels, i)
				}
			}
			if len(e.Allowed) > 0 {
				examples, m.Several = append(examples, e), m.Several || len(e.Labels) > 1
			}
		})
	}
	if !slices.ContainsFunc(examples, func(e Example) bool { return len(e.Labels) > 0 }) {
		return errNoExamples
	}
	if m.core, err = newCore(m.Core); err != nil {
		return err
	}
	return m.core.Train(ctx, examples, len(m.Labels))
}

// bestThreshold returns the score that gives the best F1 on documents with so many facts.
func (m *Model) bestThreshold(documents []Document, facts int) (threshold float64) {
	type guess struct {
		score float64
		right bool
	}
	var guesses []guess
	for i := range documents {
		for _, f := range m.weigh(&documents[i]) {
			guesses = append(guesses, guess{linear.Logit(f.Confidence), documents[i].states(f)})
		}
	}
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(b.score, a.score) })
	tally, best := Tally{Labelled: facts}, 0.0
	for i, g := range guesses {
		if tally.Predicted++; g.right {
			tally.Right++
		}
		next := g.score - 1
		if i+1 < len(guesses) {
			next = guesses[i+1].score
		}
		if next < g.score && tally.F1() > best {
			best, threshold = tally.F1(), (g.score+next)/2
		}
	}
	return threshold
}
