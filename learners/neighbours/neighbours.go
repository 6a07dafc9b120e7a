// Package neighbours weighs a name by those that prose lists it with: in
// "wolves, foxes and jackals", a jackal is what wolves and foxes are.
package neighbours

import (
	"context"
	"math"

	"nell/corpus"
	"nell/kb"
	"nell/learners"
)

// Learner counts the members among a name's neighbours.
type Learner struct{}

// View names the learner.
func (Learner) View() learners.View {
	return learners.View{Name: "neighbours", Family: learners.Grouping}
}

// Learn measures how many of a member's neighbours are members.
func (Learner) Learn(ctx context.Context, task *learners.Task) (learners.Model, error) {
	if task.Pairs != nil {
		return nil, nil
	}
	m, err := newModel(ctx, task)
	if err != nil {
		return nil, err
	}
	// Learned members are listed together more than the category is, so the seeds have a say.
	all := m.rate(corpus.Spread(task.Believed.Items(), 2000))
	m.typical = math.Sqrt(all * min(all, m.rate(corpus.Spread(task.Seeds(), 200))))
	return m, nil
}

type model struct {
	corpus *corpus.Snapshot
	matrix *corpus.Matrix
	// members and others are the known members and non-members.
	members, others learners.Set
	plausible       learners.Set
	typical         float64
}

func newModel(ctx context.Context, task *learners.Task) (*model, error) {
	matrix, err := task.Corpus.Neighbours(ctx)
	if err != nil {
		return nil, err
	}
	return &model{
		corpus: task.Corpus, matrix: matrix,
		members: learners.NewSet(matrix.Features(), task.Positives(learners.Grouping)...), plausible: task.Plausible, others: task.Negative.With(task.Rivals),
	}, nil
}

// unknownWeight is how much a neighbour of unknown kind counts, relative to a
// known non-member: a whole list may be members that are yet to be learned.
const unknownWeight = 0.3

func (m *model) count(name int32) (hits, chances float64) {
	for _, e := range m.matrix.Row(name) {
		switch weight := math.Sqrt(float64(e.Count)); {
		case m.members.Has(e.Feature):
			hits, chances = hits+weight, chances+weight
		case m.others.Has(e.Feature):
			chances += weight
		case !m.plausible.Has(e.Feature):
			chances += unknownWeight * weight
		}
	}
	return hits, chances
}

func (m *model) rate(names []corpus.Name) float64 {
	var hits, chances float64
	for _, name := range names {
		h, n := m.count(name)
		hits, chances = hits+h/math.Sqrt(n+1), chances+n/math.Sqrt(n+1)
	}
	return (hits + 0.1) / (chances + 1)
}

func (m *model) Propose(yield func(int32)) {
	for _, member := range m.members.Items() {
		for _, name := range m.matrix.Column(member) {
			yield(name)
		}
	}
}

func (m *model) Weigh(name int32) float64 {
	hits, chances := m.count(name)
	return learners.Clamp(learners.RateEvidence(hits, chances, m.typical), -2, 3)
}

func (m *model) Explain(name int32) []kb.Witness {
	var best corpus.Entry
	for _, e := range m.matrix.Row(name) {
		if m.members.Has(e.Feature) && e.Count > best.Count {
			best = e
		}
	}
	if best.Count == 0 {
		return nil
	}
	return []kb.Witness{learners.Witness("_ and "+m.corpus.Text(best.Feature), m.matrix.Quote(best))}
}

func (*model) Patterns() []kb.Pattern { return nil }

func (m *model) Transfer(ctx context.Context, fresh *learners.Task) (learners.Model, error) {
	moved, err := newModel(ctx, fresh)
	if err != nil {
		return nil, err
	}
	moved.typical = m.typical
	return moved, nil
}
