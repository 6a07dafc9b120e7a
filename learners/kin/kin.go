// Package kin weighs a common noun by how those around it are used. One mention of
// "tropicbird" says little, but those that it is listed with, that share its
// class noun, or that fill its documents, may all be used like birds. None of
// them need be a belief yet, so a whole group can be learned together.
package kin

import (
	"cmp"
	"context"
	"math"
	"slices"

	"nell/corpus"
	"nell/kb"
	"nell/learners"
	"nell/text"
)

// Learner measures the kin of every name.
type Learner struct{}

// View names the learner.
func (Learner) View() learners.View { return learners.View{Name: "kin", Family: learners.Association} }

// bond is a way for names to belong together: the features of a matrix are its groups.
type bond struct {
	groups func(*corpus.Snapshot, context.Context) (*corpus.Matrix, error)
	// worth is the evidence of a group whose other names are all used like members.
	worth   float64
	pattern string
}

var bonds = []bond{
	{(*corpus.Snapshot).Classes, 1, "shares a class noun with names used like members"},
	{(*corpus.Snapshot).Appearances, 1.5, "is in a document full of names used like members"},
	{(*corpus.Snapshot).Wrappers, 1.6, "is in a list of names used like members"},
}

const (
	// listWorth is the evidence of being listed in prose with such names alone.
	listWorth   = 3.6
	listPattern = "is listed with names used like members"
	// ordinary is the evidence that many strangers reach.
	ordinary    = 1
	maxEvidence = 5
	// steps is how finely evidence is stored.
	steps = 25
)

type model struct {
	usage    learners.Measurer
	lists    *corpus.Matrix
	matrices []*corpus.Matrix // by bond
	// supported are the names with any evidence, in order.
	supported []corpus.Name
	evidence  []uint8
}

// tally estimates how member-like some names are. Each counts by its clarity.
type tally struct{ sum, weight float32 }

func (t *tally) add(other tally, times float32) {
	t.sum, t.weight = t.sum+times*other.sum, t.weight+times*other.weight
}

// without returns the mean of the others, which a small group cannot raise far.
func (t tally) without(own tally) float64 {
	return float64((t.sum - own.sum) / (t.weight - own.weight + 1))
}

func (m *model) tally(name corpus.Name) tally {
	height, clarity := m.usage.Likeness(name)
	return tally{float32(clarity * learners.Clamp(height, learners.MinHeight, learners.MaxHeight)), float32(clarity * clarity)}
}

// Learn sums up the kin of every common noun.
func (Learner) Learn(ctx context.Context, task *learners.Task) (_ learners.Model, err error) {
	if task.Usage == nil {
		return nil, nil
	}
	s := task.Corpus
	m := &model{usage: task.Usage, matrices: make([]*corpus.Matrix, len(bonds))}
	if m.lists, err = s.Neighbours(ctx); err != nil {
		return nil, err
	}
	var names []corpus.Name
	var own []tally
	for name := range corpus.Name(s.Len()) {
		if s.Kind(name) != text.Common {
			continue
		}
		if t := m.tally(name); t.weight > 0 || !s.InProse(name) {
			names, own = append(names, name), append(own, t)
		}
	}
	sums := make([]float32, len(names))
	for b, bond := range bonds {
		if m.matrices[b], err = bond.groups(s, ctx); err != nil {
			return nil, err
		}
		matrix := m.matrices[b]
		groups := make([]tally, matrix.Features())
		for i, name := range names {
			for _, e := range matrix.Row(name) {
				groups[e.Feature].add(own[i], 1)
			}
		}
		for i, name := range names {
			best := 0.0
			for _, e := range matrix.Row(name) {
				best = max(best, groups[e.Feature].without(own[i]))
			}
			sums[i] += float32(bond.worth * best)
		}
	}
	for i, name := range names {
		if evidence := uint8(steps * learners.Clamp(float64(sums[i])+m.listed(name)-ordinary, 0, maxEvidence)); evidence > 0 {
			m.supported, m.evidence = append(m.supported, name), append(m.evidence, evidence)
		}
	}
	return m, nil
}

// listed returns the evidence of a name's neighbours in prose.
func (m *model) listed(name corpus.Name) float64 {
	t := tally{weight: 0.5}
	for _, e := range m.lists.Row(name) {
		t.add(m.tally(e.Feature), float32(math.Sqrt(float64(e.Count))))
	}
	return listWorth * t.without(tally{})
}

func (m *model) Propose(yield func(int32)) {
	for i, evidence := range m.evidence {
		if evidence > 2*steps {
			yield(m.supported[i])
		}
	}
}

func (m *model) Weigh(name int32) float64 {
	if i, ok := slices.BinarySearch(m.supported, name); ok {
		return float64(m.evidence[i]) / steps
	}
	return 0
}

// maxShown is how many of a group's names are enough to choose a witness by.
const maxShown = 40

// Explain quotes the place where the name has its most member-like kin.
func (m *model) Explain(name int32) []kb.Witness {
	if neighbours := m.lists.Row(name); m.listed(name) > ordinary {
		best := slices.MaxFunc(neighbours, func(a, b corpus.Entry) int { return cmp.Compare(m.tally(a.Feature).sum, m.tally(b.Feature).sum) })
		return []kb.Witness{learners.Witness(listPattern, m.lists.Quote(best))}
	}
	var witness func() kb.Witness
	best := 0.0
	for b, matrix := range m.matrices {
		for _, e := range matrix.Row(name) {
			var t tally
			for _, other := range corpus.Spread(matrix.Column(e.Feature), maxShown) {
				if other != name {
					t.add(m.tally(other), 1)
				}
			}
			if worth := bonds[b].worth * t.without(tally{}); worth > best {
				best, witness = worth, func() kb.Witness { return learners.Witness(bonds[b].pattern, matrix.Quote(e)) }
			}
		}
	}
	if witness == nil {
		return nil
	}
	return []kb.Witness{witness()}
}

func (*model) Patterns() []kb.Pattern { return nil }

// Transfer measures kin again, since they belong to their documents.
func (*model) Transfer(ctx context.Context, fresh *learners.Task) (learners.Model, error) {
	return Learner{}.Learn(ctx, fresh)
}
