package learners

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"nell/corpus"
	"nell/kb"
)

// Count says how the rows that have one feature are labelled.
type Count struct {
	Feature                        int32
	Positive, Negative, Unlabelled int
}

// CountFeatures returns the counts of every feature that a positive has, and of
// those with the keys in also, in order.
func CountFeatures(m *corpus.Matrix, positives []int32, negative Set, least int, also map[uint64]bool) []Count {
	hits := make([]int32, m.Features())
	for _, row := range positives {
		for _, e := range m.Row(row) {
			hits[e.Feature]++
		}
	}
	wanted := NewSet(m.Features())
	for key := range also {
		if feature, ok := m.Feature(key); ok {
			wanted.Add(feature)
		}
	}
	var counts []Count
	for feature, n := range hits {
		if int(n) < least && !wanted.Has(int32(feature)) {
			continue
		}
		c := Count{Feature: int32(feature), Positive: int(n)}
		column := m.Column(c.Feature)
		for _, row := range column {
			if negative.Has(row) {
				c.Negative++
			}
		}
		c.Unlabelled = len(column) - c.Positive - c.Negative
		counts = append(counts, c)
	}
	return counts
}

// Rule is a feature that a model has learned.
type Rule struct {
	Count
	// Precision is among all the rows that have it.
	Precision float64
	// HeldOut is the same without one positive, to weigh that positive by.
	HeldOut float64
}

// Rules are the learned features of one matrix.
type Rules struct {
	Predicate, View string
	Matrix          *corpus.Matrix
	// ByFeature is keyed by the features of Matrix.
	ByFeature map[int32]Rule

	// trained holds the rows that were counted as positive, in order.
	trained []int32
	texts   sync.Map
}

// NewRules returns an empty set of rules. The positives are in order.
func NewRules(task *Task, view string, m *corpus.Matrix, positives []int32) *Rules {
	return &Rules{Predicate: task.Predicate, View: view, Matrix: m, ByFeature: map[int32]Rule{}, trained: positives}
}

// Hit is an entry of a row that a rule matches.
type Hit struct {
	corpus.Entry
	Precision float64
}

// Hits appends the row's matches, best first.
func (r *Rules) Hits(hits []Hit, row int32) []Hit {
	for _, e := range r.Matrix.Row(row) {
		if rule, ok := r.ByFeature[e.Feature]; ok {
			if _, trained := slices.BinarySearch(r.trained, row); trained {
				rule.Precision = rule.HeldOut
			}
			if rule.Precision > 0 {
				hits = append(hits, Hit{e, rule.Precision})
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Precision, a.Precision) })
	return hits
}

// Propose yields the rows that have a rule of at least this precision.
func (r *Rules) Propose(precision float64, yield func(int32)) {
	for feature, rule := range r.ByFeature {
		if rule.Precision >= precision {
			for _, row := range r.Matrix.Column(feature) {
				yield(row)
			}
		}
	}
}

// maxWitnesses is how many quotes a view keeps for one belief.
const maxWitnesses = 2

// Explain quotes the row's best matches, each from a place of its own.
func (r *Rules) Explain(row int32) (witnesses []kb.Witness) {
	var quoted []corpus.Entry
	for _, hit := range r.Hits(nil, row) {
		if len(quoted) == maxWitnesses {
			break
		}
		if !slices.ContainsFunc(quoted, hit.SamePlace) {
			quoted = append(quoted, hit.Entry)
			witnesses = append(witnesses, Witness(r.text(hit.Feature), r.Matrix.Quote(hit.Entry)))
		}
	}
	return witnesses
}

func (r *Rules) text(feature int32) string {
	text, ok := r.texts.Load(feature)
	if !ok {
		text = r.Matrix.Text(feature)
		r.texts.Store(feature, text)
	}
	return text.(string)
}

// MaxPatterns is how many patterns a view reports for one predicate.
const MaxPatterns = 100

// Patterns reports the most useful rules.
func (r *Rules) Patterns() []kb.Pattern {
	rules := make([]Rule, 0, len(r.ByFeature))
	for _, rule := range r.ByFeature {
		rules = append(rules, rule)
	}
	SortRules(rules)
	patterns := make([]kb.Pattern, min(len(rules), MaxPatterns))
	for i := range patterns {
		rule := rules[i]
		patterns[i] = kb.Pattern{
			Predicate: r.Predicate, View: r.View, Key: r.text(rule.Feature), Precision: math.Round(100*rule.Precision) / 100,
			Positive: rule.Positive, Negative: rule.Negative, Unlabelled: rule.Unlabelled,
		}
	}
	return patterns
}

// SortRules puts first the rules that are both precise and productive.
func SortRules(rules []Rule) {
	worth := func(r Rule) float64 { return r.Precision * r.Precision * math.Sqrt(float64(r.Positive)+1) }
	slices.SortFunc(rules, func(a, b Rule) int { return cmp.Or(cmp.Compare(worth(b), worth(a)), cmp.Compare(a.Feature, b.Feature)) })
}

// Transfer returns the same rules over another matrix.
func (r *Rules) Transfer(m *corpus.Matrix) *Rules {
	moved := &Rules{Predicate: r.Predicate, View: r.View, Matrix: m, ByFeature: map[int32]Rule{}}
	for feature, rule := range r.ByFeature {
		var ok bool
		if rule.Feature, ok = m.Feature(r.Matrix.Key(feature)); ok {
			moved.ByFeature[rule.Feature] = rule
		}
	}
	return moved
}

// nearMiss is how often a thing of a neighbouring kind shows a sign of
// membership, relative to a member.
const nearMiss = 0.25

// RateEvidence weighs hits signs of membership in n chances, where a typical
// member shows them at the given rate. Chances are not independent, so the
// evidence grows more slowly than their number.
func RateEvidence(hits, n, typical float64) float64 {
	if n <= 0 {
		return 0
	}
	typical = min(typical, 0.8)
	ratio := hits*math.Log(1/nearMiss) + (n-hits)*math.Log((1-typical)/(1-nearMiss*typical))
	return ratio / math.Pow(max(1, n*typical), 0.4)
}
