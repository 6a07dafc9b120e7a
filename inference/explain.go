package inference

import (
	"cmp"
	"math"
	"slices"

	"nell/inference/graph"
	"nell/inference/horn"
	"nell/inference/pra"
	"nell/kb"
)

// Reason is a rule that leads to an answer, with the facts that make it fire.
type Reason struct {
	Rule horn.Clause
	// Precision is about how often the rule's conclusions are known facts.
	Precision float32
	Premises  []kb.Fact
}

// Explain gives the best reasons, up to limit, for each of some answers. An
// answer has none if it was ranked only for being a common one.
func (m *Model) Explain(q Question, answers []Answer, limit int) [][]Reason {
	reasons := make([][]Reason, len(answers))
	if limit <= 0 {
		return reasons
	}
	r := m.gather(q)
	if r == nil {
		return reasons
	}
	defer m.readers.Put(r)
	for i, a := range answers {
		all := append(r.chainReasons(a.Node, limit), r.constantReasons(a.Node)...)
		slices.SortStableFunc(all, func(a, b Reason) int {
			return cmp.Compare(merit(b.Precision, len(b.Premises)), merit(a.Precision, len(a.Premises)))
		})
		reasons[i] = all[:min(limit, len(all))]
	}
	return reasons
}

// merit orders reasons: a short one is worth showing before a slightly surer long one.
func merit(precision float32, premises int) float64 {
	return float64(precision) * math.Pow(0.8, float64(premises))
}

func (r *reader) chainReasons(n graph.Node, limit int) []Reason {
	g, features := r.m.g, r.m.tasks[r.query.Label].features
	precision := func(a arrival) float32 {
		return features[a.path].Record(r.links.Get(n).Other).Precision(a.probability, false)
	}
	var own []arrival
	for _, a := range r.arrivals {
		if a.node == n {
			own = append(own, a)
		}
	}
	worth := func(a arrival) float64 { return merit(precision(a), len(features[a.path].Path)) }
	slices.SortStableFunc(own, func(a, b arrival) int { return cmp.Compare(worth(b), worth(a)) })
	var reasons []Reason
	for _, a := range own[:min(limit, len(own))] {
		var best pra.Arrival
		for _, walk := range r.walker.Walks(int(a.path)) {
			if walk.Node == n && walk.Probability > best.Probability {
				best = walk
			}
		}
		rule := horn.Chain(r.query.Label, features[a.path].Path)
		reasons = append(reasons, Reason{rule.Clause(g), precision(a), rule.Premises(g, r.walker.Trail(nil, best))})
	}
	return reasons
}

// constantReasons gives the best rule about the source, and the best about the answer.
func (r *reader) constantReasons(n graph.Node) (reasons []Reason) {
	g, q := r.m.g, r.query
	add := func(s horn.Support, head graph.Label, member, answer graph.Node) {
		if s.Rules > 0 {
			rule := horn.Constant{Head: head, Answer: answer, Group: graph.Fan(s.Best)}.Rule(g)
			reasons = append(reasons, Reason{rule.Clause(g), s.Top[0], rule.Premises(g, []graph.Node{member, rule.Via})})
		}
	}
	add(r.matcher.BySource.Get(n), q.Label, q.Source, n)
	add(r.matcher.ByAnswer.Get(n), g.Inverse(q.Label), n, q.Source)
	return reasons
}
