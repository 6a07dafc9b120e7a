// Package contexts classifies a common noun by the very contexts that it is
// found in. An embedding blurs them into broad kinds, which suits proper names.
// This view keeps the fine ones that tell a spice from a vegetable.
package contexts

import (
	"context"
	"slices"

	"nell/corpus"
	"nell/kb"
	"nell/learners"
	"nell/text"
)

// Learner holds the profiles of one corpus.
type Learner struct {
	profiles *profiles
	// familiar are the nouns with enough contexts to be typical.
	familiar []corpus.Name
}

// New prepares the learner for one corpus.
func New(ctx context.Context, snapshot *corpus.Snapshot) (*Learner, error) {
	p, err := newProfiles(ctx, snapshot, snapshot)
	if err != nil {
		return nil, err
	}
	return &Learner{profiles: p, familiar: slices.DeleteFunc(slices.Clone(p.nouns), p.fewerThan(2*halfClear))}, nil
}

// View names the learner.
func (*Learner) View() learners.View { return learners.View{Name: "contexts", Family: learners.Usage} }

// maxExamples bounds each kind of example, and so the time of a fit.
const maxExamples = 500

// A category that learns from its own beliefs slides towards a larger one nearby,
// as drinks do towards food. So a classifier of the seeds alone, if there are
// minAnchor of them, chooses the examples and keeps a share of the say.
const (
	minAnchor    = 4
	anchorHeight = 0.4
	anchorShare  = 0.3
)

// Learn fits one category's classifier, and measures every noun by it.
func (l *Learner) Learn(_ context.Context, task *learners.Task) (learners.Model, error) {
	if task.Pairs != nil || task.Kind() != text.Common {
		return nil, nil
	}
	p := l.profiles
	positives, seeds := slices.DeleteFunc(task.Examples(learners.Usage, maxExamples), p.fewerThan(1)), slices.DeleteFunc(task.Seeds(), p.fewerThan(1))
	if len(positives) < 2 {
		return nil, nil
	}
	negatives := slices.Concat(
		task.Background(l.familiar, maxExamples),
		corpus.Spread(slices.DeleteFunc(task.Negative.Items(), p.fewerThan(halfClear)), maxExamples),
		corpus.Spread(slices.DeleteFunc(slices.Clone(task.Rivals), p.fewerThan(halfClear)), maxExamples/2))
	if len(seeds) < minAnchor || len(seeds) >= len(positives) {
		return l.measure(p, p.fit(task, positives, negatives)), nil
	}
	anchor := p.fit(task, corpus.Spread(seeds, maxExamples), negatives)
	positives = slices.DeleteFunc(positives, func(name corpus.Name) bool {
		_, seed := slices.BinarySearch(seeds, name)
		return !seed && anchor.height(name, p.of(name)) < anchorHeight*p.clarity(name)
	})
	return l.measure(p, p.fit(task, positives, negatives).blend(anchor, anchorShare, p)), nil
}

type model struct {
	learner  *Learner
	weights  []float32
	profiles *profiles
	// heights are in steps, by the place of a profile.
	heights []int8
	// settled is the model that this one was transferred from, if any.
	settled *model
}

const steps = 50

func (l *Learner) measure(p *profiles, g gauge) *model {
	m := &model{learner: l, weights: g.Weights, profiles: p, heights: make([]int8, len(p.nouns)+1)}
	set := func(name corpus.Name, height float64) {
		m.heights[p.place[name]] = int8(steps * learners.Clamp(height, -2, 2))
	}
	for _, name := range p.nouns {
		set(name, g.Margin(p.of(name)))
	}
	for name, height := range g.heldOut {
		set(name, height)
	}
	return m
}

// Likeness goes by the whole corpus where that knows a name better than new documents do.
func (m *model) Likeness(name corpus.Name) (height, clarity float64) {
	if m.settled != nil && m.profiles.better[name] != corpus.NoName {
		return m.settled.own(m.profiles.better[name])
	}
	return m.own(name)
}

func (m *model) own(name corpus.Name) (height, clarity float64) {
	return float64(m.heights[m.profiles.place[name]]) / steps, m.profiles.clarity(name)
}

func (m *model) Propose(yield func(int32)) {
	for i, name := range m.profiles.nouns {
		if m.heights[i+1] > steps/2 {
			yield(name)
		}
	}
}

// Near misses reach evenHeight of the way from a stranger to a member. That whole
// way is worth fullEvidence.
const (
	evenHeight   = 0.35
	fullEvidence = 3
)

func (m *model) Weigh(name int32) float64 {
	height, clarity := m.own(name)
	return fullEvidence * (learners.Clamp(height, learners.MinHeight, learners.MaxHeight) - evenHeight*clarity)
}

// Explain quotes the noun's most telling context.
func (m *model) Explain(name int32) []kb.Witness {
	var best corpus.Entry
	var most float32
	contexts := m.profiles.contexts
	for _, e := range contexts.Row(name) {
		if index, sign := slot(contexts.Key(e.Feature)); sign*m.weights[index] > most {
			best, most = e, sign*m.weights[index]
		}
	}
	if most == 0 {
		return nil
	}
	return []kb.Witness{learners.Witness("shares contexts with the members", contexts.Quote(best))}
}

func (*model) Patterns() []kb.Pattern { return nil }

func (m *model) Transfer(ctx context.Context, fresh *learners.Task) (learners.Model, error) {
	p, err := corpus.Derive(fresh.Corpus, m.learner, func() (*profiles, error) {
		return m.learner.profiles.transfer(ctx, fresh.Corpus)
	})
	if err != nil {
		return nil, err
	}
	var g gauge
	g.Weights = m.weights
	moved := m.learner.measure(p, g)
	moved.settled = m
	return moved, nil
}
