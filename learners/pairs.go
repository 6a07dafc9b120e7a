package learners

import (
	"cmp"
	"context"
	"math"
	"slices"

	"nell/corpus"
	"nell/internal/linear"
	"nell/kb"
)

// EvenOdds is the evidence that makes a candidate as likely as not.
const EvenOdds = 3.0

// What a person's word is worth, in examples: a seed pattern starts with this
// many, and an accepted one has the precision beside it.
const (
	seedPatternExamples = 8
	AcceptedPrecision   = 0.97
)

// PairModel judges pairs by the precision of their features. Precision is
// measured among the pairs whose subject has a known value, where any other
// value counts against (Galárraga et al., 2013).
type PairModel struct {
	*Rules
	matrix func(*corpus.Pairs) *corpus.Matrix
}

// LearnPairs learns which features of one matrix of Task.Pairs show a relation.
func LearnPairs(task *Task, view View, matrix func(*corpus.Pairs) *corpus.Matrix) *PairModel {
	m, judged := matrix(task.Pairs), task.Judged(view.Name)
	seeds := map[uint64]bool{}
	for _, pattern := range task.SeedPatterns {
		seeds[corpus.Key(pattern)] = true
	}
	wanted := map[uint64]bool{}
	for _, keys := range []map[uint64]bool{seeds, judged} {
		for key := range keys {
			wanted[key] = true
		}
	}
	positives := task.corroborated(view)
	rivals := task.RivalValues(positives)
	counts := CountFeatures(m, positives, rivals, 2, wanted)
	known := completeness(counts, task.Functional)
	// The more features there are to choose from, and the rarer the relation among
	// the pairs, the more examples a feature needs to be more than luck.
	doubt := (0.4 + 0.15*math.Log1p(float64(len(counts))/10)) * (1 + 0.4*math.Log1p(float64(len(rivals.Items()))/float64(len(positives)+1)))
	rules := NewRules(task, view.Name, m, positives)
	for _, c := range counts {
		key, prior := m.Key(c.Feature), 0.0
		if seeds[key] {
			prior = seedPatternExamples
		}
		precision := func(positive float64) float64 {
			return min((positive+prior)/(known*(positive+float64(c.Negative))+prior+doubt), (positive+prior)/(positive+prior+doubt), 0.99)
		}
		rule := Rule{c, precision(float64(c.Positive)), precision(max(0, float64(c.Positive-1)))}
		if accepted, ok := judged[key]; accepted {
			rule.Precision, rule.HeldOut = AcceptedPrecision, AcceptedPrecision
		} else if ok {
			continue
		}
		rules.ByFeature[c.Feature] = rule
	}
	return &PairModel{rules, matrix}
}

// A pair is corroborated by this much evidence from other families, or by two
// features of this precision in different places.
const (
	corroboratingEvidence  = EvenOdds + 1.5
	corroboratingPrecision = 0.7
)

// corroborated returns the believed pairs that do not rest on one feature of
// this view. Any other is believed because of its feature, and cannot vouch for it.
func (t *Task) corroborated(view View) (rows []int32) {
	earlier, _ := t.Earlier[view.Name].(*PairModel)
	var hits []Hit
	for i := range t.Members {
		m := &t.Members[i]
		if earlier != nil {
			hits = earlier.Hits(hits[:0], m.Item)
		}
		second := slices.IndexFunc(hits, func(h Hit) bool { return !h.SamePlace(hits[0].Entry) })
		if m.Trusted || m.Besides(view.Family) >= corroboratingEvidence ||
			view.Family == Usage && second >= 0 && hits[second].Precision >= corroboratingPrecision {
			rows = append(rows, m.Item)
		}
	}
	return rows
}

// RivalValues returns the pairs that give a subject of the known pairs another
// value, with those that a person has rejected. known is in order.
func (t *Task) RivalValues(known []int32) Set {
	rivals, all := slices.Clone(t.Negative), t.Pairs.All
	for from, to := 0, 0; from < len(known); from = to {
		subject := all[known[from]].Subject
		for to < len(known) && all[known[to]].Subject == subject {
			to++
		}
		for row, end := t.Pairs.WithSubject(subject); row < end; row++ {
			if !slices.ContainsFunc(known[from:to], func(k int32) bool { return t.Corpus.Alike(all[k].Object, all[row].Object) }) {
				rivals.Add(row)
			}
		}
	}
	return rivals
}

// completeness estimates what share of a known subject's values is known. Most
// of a country's neighbours are missing from a dozen seeds, and they count
// against even the best patterns; so those set the scale.
func completeness(counts []Count, functional bool) float64 {
	const best, floor, functionalFloor = 4, 0.2, 0.85
	worth := func(c Count) float64 {
		precision := float64(c.Positive) / float64(c.Positive+c.Negative+2)
		return float64(c.Positive) * precision * precision
	}
	counts = slices.Clone(counts)
	slices.SortStableFunc(counts, func(a, b Count) int { return cmp.Compare(worth(b), worth(a)) })
	positive, labelled := 1, 1
	for _, c := range counts[:min(best, len(counts))] {
		positive, labelled = positive+c.Positive, labelled+c.Positive+c.Negative
	}
	if functional {
		return max(functionalFloor, float64(positive)/float64(labelled))
	}
	return max(floor, float64(positive)/float64(labelled))
}

// Propose yields the pairs that have a fair feature.
func (m *PairModel) Propose(yield func(int32)) { m.Rules.Propose(0.3, yield) }

// Weigh trusts a pair's best feature: a little more if other places agree, and
// less if it is one among many, since a frequent pair meets any by chance.
func (m *PairModel) Weigh(row int32) float64 {
	var buffer [32]Hit
	hits := m.Hits(buffer[:0], row)
	if len(hits) == 0 {
		return 0
	}
	agreeing, fair := 0.0, 0.0
	for _, hit := range hits {
		places := float64(hit.Count)
		if fair += places * hit.Precision; hit.SamePlace(hits[0].Entry) {
			places--
		}
		agreeing += places * max(0, 2*hit.Precision-1)
	}
	chance := math.Log(max(1, float64(len(m.Matrix.Row(row)))/(4*fair+4)))
	return max(0, linear.Logit(hits[0].Precision)+EvenOdds+min(1.5, 0.5*math.Log1p(agreeing))-0.6*chance)
}

// Patterns reports the features that are right more often than not.
func (m *PairModel) Patterns() []kb.Pattern {
	return slices.DeleteFunc(m.Rules.Patterns(), func(p kb.Pattern) bool { return p.Precision < 0.5 })
}

// Transfer applies the features to other pairs.
func (m *PairModel) Transfer(_ context.Context, fresh *Task) (Model, error) {
	return &PairModel{m.Rules.Transfer(m.matrix(fresh.Pairs)), m.matrix}, nil
}
