// Package arguments couples categories to relations. Two columns that hold a
// relation's known pairs hold its arguments, so the rest of each column is of
// the argument's type: what stands beside Peru as Paris does beside France is
// a city.
package arguments

import (
	"context"

	"nell/internal/linear"
	"nell/learners"
)

const view = "arguments"

// Learner types the columns that relations pick out.
type Learner struct{}

// View names the learner.
func (Learner) View() learners.View { return learners.View{Name: view, Family: learners.Association} }

// minPairs is how many known pairs make two columns a relation's.
const minPairs = 4

// Learn keeps the aligned columns that hold few names of other kinds.
func (Learner) Learn(ctx context.Context, task *learners.Task) (learners.Model, error) {
	if task.Pairs != nil {
		return nil, nil
	}
	wrappers, err := task.Corpus.Wrappers(ctx)
	if err != nil {
		return nil, err
	}
	wanted, judged := map[uint64]bool{}, task.Judged(view)
	for key, pairs := range task.Aligned {
		if accepted, ok := judged[key]; pairs >= minPairs && (accepted || !ok) {
			wanted[key] = true
		}
	}
	rules, others := learners.NewRules(task, view, wrappers, nil), task.Negative.With(task.Rivals)
	for _, c := range learners.CountFeatures(wrappers, nil, others, 1, wanted) {
		c.Positive = task.Aligned[wrappers.Key(c.Feature)]
		c.Unlabelled -= c.Positive
		// Names of other kinds show what share of the unknown ones to doubt.
		clean := max(0, 1-2*float64(c.Negative)/float64(c.Positive+c.Negative+c.Unlabelled))
		rules.ByFeature[c.Feature] = learners.Rule{Count: c, Precision: clean * float64(c.Positive) / float64(c.Positive+1)}
	}
	return model{rules}, nil
}

type model struct{ *learners.Rules }

func (m model) Propose(yield func(int32)) { m.Rules.Propose(0.5, yield) }

func (m model) Weigh(name int32) float64 {
	var buffer [8]learners.Hit
	if hits := m.Hits(buffer[:0], name); len(hits) > 0 {
		return max(0, linear.Logit(hits[0].Precision)+2)
	}
	return 0
}

// Transfer looks for columns again, since they belong to their pages.
func (model) Transfer(ctx context.Context, fresh *learners.Task) (learners.Model, error) {
	return Learner{}.Learn(ctx, fresh)
}
