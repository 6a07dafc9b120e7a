// Package seal induces wrappers, after Coupled SEAL (Wang and Cohen, 2007;
// Carlson et al., 2010). A wrapper is a list, a table's column or a site's
// field that holds known instances, or two columns that hold known pairs. It is
// dropped when it also holds members of an exclusive category.
//
// The paper's wrappers are character strings around an instance. Ours are
// places in the parsed page, which the reader has already grouped by markup.
package seal

import (
	"context"

	"nell/corpus"
	"nell/internal/linear"
	"nell/learners"
)

const view = "seal"

// Learner induces wrappers for categories and relations.
type Learner struct{}

// View names the learner.
func (Learner) View() learners.View { return learners.View{Name: view, Family: learners.Grouping} }

const (
	// minInstances is how many known instances make a wrapper.
	minInstances = 2
	// maxIntruders is the share of a wrapper's known names that may belong to
	// exclusive categories: even a clean list has its Georgia.
	maxIntruders = 0.2
)

// Learn induces the wrappers of one predicate.
func (l Learner) Learn(ctx context.Context, task *learners.Task) (learners.Model, error) {
	if task.Pairs != nil {
		return learners.LearnPairs(task, l.View(), func(p *corpus.Pairs) *corpus.Matrix { return p.Wrappers }), nil
	}
	wrappers, err := task.Corpus.Wrappers(ctx)
	if err != nil {
		return nil, err
	}
	positives, judged := task.Positives(learners.Grouping), task.Judged(view)
	rules := learners.NewRules(task, view, wrappers, positives)
	for _, c := range learners.CountFeatures(wrappers, positives, task.Negative.With(task.Rivals), minInstances, judged) {
		rule := learners.Rule{Count: c, Precision: precision(c.Positive, len(positives), c), HeldOut: precision(c.Positive-1, len(positives), c)}
		if accepted, ok := judged[wrappers.Key(c.Feature)]; accepted {
			rule.Precision, rule.HeldOut = learners.AcceptedPrecision, learners.AcceptedPrecision
		} else if ok || rule.Precision < 0.3 {
			continue
		}
		rules.ByFeature[c.Feature] = rule
	}
	return model{rules}, nil
}

// precision forgives a list its unknown names as far as it holds the known
// members: a list with most of those is likely the whole category.
func precision(positive, members int, c learners.Count) float64 {
	if positive < minInstances || float64(c.Negative) > maxIntruders*float64(positive+c.Negative) {
		return 0
	}
	missed := 1 - float64(positive)/float64(members+1)
	return float64(positive) / (float64(positive+2*c.Negative) + 0.35*missed*missed*float64(c.Unlabelled) + 1)
}

type model struct{ *learners.Rules }

func (m model) Propose(yield func(int32)) { m.Rules.Propose(0, yield) }

// Weigh trusts a name's best wrapper, less so if most of its lists are about
// something else.
func (m model) Weigh(name int32) float64 {
	var buffer [32]learners.Hit
	hits := m.Hits(buffer[:0], name)
	if len(hits) == 0 {
		return 0
	}
	evidence := min(linear.Logit(hits[0].Precision)+1.5, 3)
	if len(hits) > 1 {
		evidence += hits[1].Precision
	}
	return max(0, evidence) * min(1, 4*float64(len(hits))/float64(len(m.Matrix.Row(name))))
}

// Transfer induces wrappers again, since they belong to their pages.
func (model) Transfer(ctx context.Context, fresh *learners.Task) (learners.Model, error) {
	return Learner{}.Learn(ctx, fresh)
}
