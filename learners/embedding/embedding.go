// Package embedding classifies names by all their contexts at once. A name is
// a vector: its mutual information with each context, reduced by a singular
// value decomposition. Each category has a logistic regression over the vectors.
package embedding

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"nell/corpus"
	"nell/internal/linear"
	"nell/internal/lowrank"
	"nell/kb"
	"nell/learners"
	"nell/text"
)

// Learner holds the vectors of one corpus.
type Learner struct {
	basis *basis
	space *Space
}

// New embeds the names of a corpus.
func New(ctx context.Context, snapshot *corpus.Snapshot) (*Learner, error) {
	contexts, err := snapshot.Contexts(ctx)
	if err != nil {
		return nil, err
	}
	l := &Learner{}
	if l.basis, err = newBasis(ctx, contexts); err != nil {
		return nil, err
	}
	if l.space, err = l.basis.embed(ctx, contexts); err != nil {
		return nil, err
	}
	return l, nil
}

// View names the learner.
func (*Learner) View() learners.View { return learners.View{Name: "embedding", Family: learners.Usage} }

// maxExamples bounds each kind of example, and so the time of a fit.
const maxExamples = 1500

// Learn fits one category's classifier.
func (l *Learner) Learn(_ context.Context, task *learners.Task) (learners.Model, error) {
	if task.Pairs != nil || task.Kind() == text.Common {
		return nil, nil
	}
	positives := l.space.placed(task.Examples(learners.Usage, 2*maxExamples))
	if len(positives) < 2 {
		return nil, nil
	}
	centre := l.space.centre(positives)
	known := l.space.placed(task.Negative.With(task.Rivals).Items())
	background := slices.Concat(task.Background(l.space.familiar, maxExamples/2), task.Background(l.space.Names, maxExamples/2))
	// The negatives nearest the members teach the most.
	negatives := slices.Concat(l.space.nearest(corpus.Spread(known, 20*maxExamples), centre, min(maxExamples, 50+2*len(positives))),
		corpus.Spread(known, maxExamples/2), background)
	m := &model{learner: l, space: l.space, corpus: task.Corpus}
	m.Classifier = task.Fit(learners.Training{
		Positives: positives, Negatives: negatives, Vector: m.vector, Dimensions: Dimensions, Strength: 40, NegativeShare: 1.5,
	})
	m.measure(positives, task.Seeds(), background)
	for _, name := range corpus.Spread(l.space.nearest(positives, centre, 300), 60) {
		m.examples = append(m.examples, example{task.Corpus.Text(name), l.space.Vector(name)})
	}
	return m, nil
}

// placed keeps the names that have vectors.
func (s *Space) placed(names []corpus.Name) []corpus.Name {
	return slices.DeleteFunc(names, func(name corpus.Name) bool { return !s.has(name) })
}

func (s *Space) centre(names []corpus.Name) []float32 {
	centre := make([]float32, Dimensions)
	for _, name := range names {
		linear.AddScaled(centre, 1, s.Vector(name))
	}
	return centre
}

// nearest returns the n names closest to a direction, closest first.
func (s *Space) nearest(names []corpus.Name, direction []float32, n int) []corpus.Name {
	type scored struct {
		name  corpus.Name
		score float32
	}
	all := make([]scored, len(names))
	for i, name := range names {
		all[i] = scored{name, linear.Dot(s.lasting(name), direction)}
	}
	slices.SortFunc(all, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.name, b.name)) })
	best := make([]corpus.Name, min(n, len(all)))
	for i := range best {
		best[i] = all[i].name
	}
	return best
}

type model struct {
	learners.Classifier
	scale
	learner  *Learner
	space    *Space
	corpus   *corpus.Snapshot
	examples []example
}

// example is a typical member, to compare a name with in an explanation.
type example struct {
	text   string
	vector []float32
}

func (m *model) vector(name corpus.Name) linear.Vector {
	return linear.Vector{Value: m.space.Vector(name)}
}

// scale places a margin between that of any name and that of a member.
type scale struct {
	base float64
	// height is how far above base a much mentioned member lies.
	height float64
}

func (s *Space) clarity(name corpus.Name) float64 {
	return lowrank.Clarity(float64(max(1, s.support[name])))
}

// measure fits the scale to margins that were held out.
func (m *model) measure(positives, trusted, background []corpus.Name) {
	for _, name := range background {
		m.base += m.HeldOut[name] / float64(len(background))
	}
	m.height = max(m.Typical(positives, trusted, m.base, m.space.clarity), minHeight)
}

const (
	// minHeight keeps a classifier that has learned nothing from voting loudly.
	minHeight = 3
	// A name is as likely a member as a near miss at evenHeight of the way from
	// any name to a typical member. That whole way is worth fullEvidence.
	evenHeight   = 0.66
	fullEvidence = 8
)

func (m *model) Propose(yield func(int32)) {
	for _, name := range m.space.familiar {
		if m.evidence(m.Mean.Margin(m.vector(name)), name) > 1.5 {
			yield(name)
		}
	}
}

func (m *model) Weigh(name int32) float64 {
	if !m.space.has(name) {
		return 0
	}
	return m.evidence(m.Margin(name, m.vector), name)
}

// evidence tells rare from different: a name with few contexts is compared with
// what a member would reach with as few, and counts for little either way.
func (m *model) evidence(margin float64, name corpus.Name) float64 {
	clarity := m.space.clarity(name)
	height := (margin - m.base) / m.height / clarity
	if height < evenHeight {
		// Members vary, and rare ones most: only a clear miss counts against.
		return max(-5, fullEvidence*min(0, height-evenHeight+0.1)) * clarity * clarity
	}
	return min(fullEvidence*(height-evenHeight), 3.5) * clarity * math.Sqrt(clarity)
}

func (m *model) Explain(name int32) []kb.Witness {
	own, vector := m.corpus.Text(name), m.space.Vector(name)
	var best [3]struct {
		text  string
		score float32
	}
	for _, e := range m.examples {
		score := linear.Dot(e.vector, vector)
		for i := range best {
			if score > best[i].score && e.text != own {
				copy(best[i+1:], best[i:])
				best[i].text, best[i].score = e.text, score
				break
			}
		}
	}
	var like []string
	for _, b := range best {
		if b.text != "" {
			like = append(like, b.text)
		}
	}
	if len(like) == 0 {
		return nil
	}
	return []kb.Witness{{Pattern: "used like " + strings.Join(like, "; ")}}
}

func (*model) Patterns() []kb.Pattern { return nil }

func (m *model) Transfer(ctx context.Context, fresh *learners.Task) (learners.Model, error) {
	space, err := m.learner.spaceOf(ctx, fresh.Corpus)
	if err != nil {
		return nil, err
	}
	return &model{learners.Classifier{Mean: m.Mean}, m.scale, m.learner, space, fresh.Corpus, m.examples}, nil
}

// spaceOf places the names of other documents by the same basis.
func (l *Learner) spaceOf(ctx context.Context, fresh *corpus.Snapshot) (*Space, error) {
	return corpus.Derive(fresh, l, func() (*Space, error) {
		contexts, err := fresh.Contexts(ctx)
		if err != nil {
			return nil, err
		}
		return l.basis.embed(ctx, contexts)
	})
}

// Space returns the vectors of the corpus that the learner was made for.
func (l *Learner) Space() *Space { return l.space }
