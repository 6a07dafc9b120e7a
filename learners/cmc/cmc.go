// Package cmc is the Coupled Morphological Classifier (Carlson et al., 2010): a
// logistic regression over a name's words, affixes and capitals. For a relation
// it learns what one argument's spelling says of the other.
package cmc

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"nell/corpus"
	"nell/internal/linear"
	"nell/kb"
	"nell/learners"
	"nell/text"
)

const view = "cmc"

// Learner classifies names by their spelling.
type Learner struct {
	background []corpus.Name
}

// New prepares the learner for one corpus.
func New(snapshot *corpus.Snapshot) *Learner {
	l := &Learner{}
	for name := range corpus.Name(snapshot.Len()) {
		if snapshot.Kind(name) <= text.Common && (snapshot.Count(name) > 1 || snapshot.Titled(name)) {
			l.background = append(l.background, name)
		}
	}
	return l
}

// View names the learner.
func (*Learner) View() learners.View { return learners.View{Name: view, Family: learners.Spelling} }

// maxExamples bounds each kind of example, and so the time of a fit.
const maxExamples = 2000

// Learn fits the classifier of a category, or a relation's shapes.
func (l *Learner) Learn(ctx context.Context, task *learners.Task) (learners.Model, error) {
	if task.Pairs != nil {
		return learners.LearnPairs(task, l.View(), func(p *corpus.Pairs) *corpus.Matrix { return p.Shapes }), nil
	}
	positives := task.Examples(learners.Spelling, maxExamples)
	if len(positives) < 2 {
		return nil, nil
	}
	m := &model{corpus: task.Corpus, judged: task.Judged(view)}
	if task.Kind() == text.Common {
		m.kinds = kindsOf(task)
	}
	negatives := slices.Concat(corpus.Spread(task.Negative.Items(), maxExamples/2), corpus.Spread(task.Rivals, maxExamples/2), task.Background(l.background, maxExamples))
	m.Classifier = task.Fit(learners.Training{
		Positives: positives, Negatives: negatives, Vector: m.vector, Dimensions: dimensions, Strength: 12, NegativeShare: 1,
	})
	// To be in lower case, as the members are, is nothing yet.
	var alike []float64
	for _, name := range negatives {
		if task.Corpus.Kind(name) == task.Corpus.Kind(positives[len(positives)/2]) {
			alike = append(alike, m.HeldOut[name])
		}
	}
	if slices.Sort(alike); len(alike) > 0 {
		m.ordinary = max(0, alike[len(alike)*3/4])
	}
	heads, err := task.Corpus.Heads(ctx)
	if err != nil {
		return nil, err
	}
	m.heads = learners.NewRules(task, view, heads, positives)
	for _, c := range learners.CountFeatures(heads, task.Positives(learners.Spelling), task.Negative.With(task.Rivals), 2, m.judged) {
		precision := float64(c.Positive) / (float64(c.Positive+c.Negative+1) + 0.02*float64(c.Unlabelled))
		if accepted, ok := m.judged[heads.Key(c.Feature)]; accepted || !ok && precision >= 0.5 {
			m.heads.ByFeature[c.Feature] = learners.Rule{Count: c, Precision: precision, HeldOut: precision}
		}
	}
	return m, nil
}

// kindsOf returns the nouns whose compounds are members: a turkey vulture is a vulture.
func kindsOf(task *learners.Task) learners.Set {
	kinds := learners.NewSet(task.Corpus.Len())
	for _, noun := range task.Corpus.FindAll(task.Nouns) {
		if noun != corpus.NoName {
			kinds.Add(noun)
		}
	}
	for _, member := range task.Members {
		if member.Sure() {
			kinds.Add(member.Item)
		}
	}
	return kinds
}

type model struct {
	learners.Classifier
	corpus *corpus.Snapshot
	// heads are the telling head words, which find candidates and can be read.
	heads  *learners.Rules
	judged map[uint64]bool
	// ordinary is a margin that many non-members reach.
	ordinary float64
	// kinds is nil for a category of proper names.
	kinds learners.Set
}

func (m *model) vector(name corpus.Name) linear.Vector {
	v := linear.Vector{Index: make([]int32, 0, 16), Value: make([]float32, 0, 16)}
	features(m.corpus.Text(name), func(f feature) { v.Index, v.Value = append(v.Index, f.index()), append(v.Value, f.value) })
	return v
}

func (m *model) isCompound(name corpus.Name) bool {
	if m.kinds == nil || strings.Contains(m.corpus.Text(name), " of ") {
		return false
	}
	head := m.corpus.Head(name)
	return head != name && m.kinds.Has(head)
}

func (m *model) Propose(yield func(int32)) { m.heads.Propose(0, yield) }

func (m *model) Weigh(name int32) float64 {
	for _, e := range m.heads.Matrix.Row(name) {
		if accepted, ok := m.judged[m.heads.Matrix.Key(e.Feature)]; accepted {
			return maxEvidence
		} else if ok {
			return 0
		}
	}
	if m.isCompound(name) {
		return headEvidence
	}
	// To look like a member is little; to look unlike any says more.
	margin := m.Margin(name, m.vector)
	if margin > 0 {
		return learners.Clamp(0.6*(margin-m.ordinary), 0, maxEvidence)
	}
	return math.Max(0.7*margin, -4)
}

const maxEvidence, headEvidence = 3, 2.5

func (m *model) Explain(name int32) []kb.Witness {
	if witnesses := m.heads.Explain(name); len(witnesses) > 0 {
		return witnesses[:1]
	}
	if m.isCompound(name) {
		return []kb.Witness{{Pattern: feature{kind: lastWord, text: m.corpus.Text(m.corpus.Head(name))}.String()}}
	}
	var all []feature
	features(m.corpus.Text(name), func(f feature) { all = append(all, f) })
	best := slices.MaxFunc(all, func(a, b feature) int {
		return cmp.Compare(a.value*m.Mean.Weights[a.index()], b.value*m.Mean.Weights[b.index()])
	})
	return []kb.Witness{{Pattern: best.String()}}
}

func (m *model) Patterns() []kb.Pattern { return m.heads.Patterns() }

func (m *model) Transfer(ctx context.Context, fresh *learners.Task) (learners.Model, error) {
	heads, err := fresh.Corpus.Heads(ctx)
	if err != nil {
		return nil, err
	}
	moved := &model{learners.Classifier{Mean: m.Mean}, fresh.Corpus, m.heads.Transfer(heads), m.judged, m.ordinary, nil}
	if m.kinds != nil {
		moved.kinds = kindsOf(fresh)
	}
	return moved, nil
}
