// Package company weighs a pair by how its object ranks among all that are
// named with its subject: a town is named with its own country more than with
// any other, whatever the words between them.
package company

import (
	"context"

	"nell/corpus"
	"nell/internal/linear"
	"nell/kb"
	"nell/learners"
)

// Learner learns what each rank is worth for a relation.
type Learner struct{}

// View names the learner.
func (Learner) View() learners.View {
	return learners.View{Name: "company", Family: learners.Association}
}

// Learn has nothing to say of categories.
func (l Learner) Learn(_ context.Context, task *learners.Task) (learners.Model, error) {
	if task.Pairs == nil {
		return nil, nil
	}
	matrix := task.Pairs.Company
	m := &model{matrix: matrix, evidence: map[uint64]float64{}}
	rivals := task.RivalValues(task.Believed.Items())
	positive, negative := make([]float64, matrix.Features()), make([]float64, matrix.Features())
	for feature := range int32(matrix.Features()) {
		for _, row := range matrix.Column(feature) {
			if task.Believed.Has(row) {
				positive[feature]++
			} else if rivals.Has(row) {
				negative[feature]++
			}
		}
	}
	for feature := range int32(matrix.Features()) {
		// A subject that is named with one object has no rival value to count, so
		// the counts are smoothed heavily, and the result is a small vote.
		precision := (positive[feature] + 2*fairPrecision) / (positive[feature] + negative[feature] + 2)
		m.evidence[matrix.Key(feature)] = learners.Clamp(0.5*(linear.Logit(precision)-linear.Logit(fairPrecision)), -2, 0.8)
	}
	return m, nil
}

// fairPrecision is the precision of a rank that says nothing either way.
const fairPrecision = 0.3

type model struct {
	matrix   *corpus.Matrix
	evidence map[uint64]float64
}

func (*model) Propose(func(int32))    {}
func (*model) Patterns() []kb.Pattern { return nil }

func (m *model) Weigh(row int32) float64 {
	return m.evidence[m.matrix.Key(m.matrix.Row(row)[0].Feature)]
}

func (m *model) Explain(row int32) []kb.Witness {
	return []kb.Witness{{Pattern: m.matrix.Text(m.matrix.Row(row)[0].Feature)}}
}

func (m *model) Transfer(_ context.Context, fresh *learners.Task) (learners.Model, error) {
	return &model{fresh.Pairs.Company, m.evidence}, nil
}
