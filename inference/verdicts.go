package inference

import (
	"maps"
	"slices"

	"nell/inference/graph"
	"nell/inference/horn"
	"nell/inference/pra"
	"nell/kb"
)

// IsRule reports whether a pattern is one of inference's.
func IsRule(p kb.Pattern) bool { return p.View == ViewHorn || p.View == ViewPRA }

// rulings are a person's verdicts on rules, over one graph. A verdict holds for
// a rule under both views, and a rejected chain takes with it the same chain
// under any category condition.
type rulings struct {
	g *graph.Graph
	// verdicts holds, by key, whether the rule was accepted.
	verdicts map[string]bool
	accepted map[graph.Label][]horn.Rule
	// rejected holds the rejected rules with constants.
	rejected map[horn.Constant]bool
}

func newRulings(g *graph.Graph, verdicts []kb.Verdict) rulings {
	r := rulings{g, map[string]bool{}, map[graph.Label][]horn.Rule{}, map[horn.Constant]bool{}}
	for _, v := range verdicts {
		if v.Pattern != nil && IsRule(*v.Pattern) {
			r.verdicts[v.Pattern.Key] = v.True
		}
	}
	for _, key := range slices.Sorted(maps.Keys(r.verdicts)) {
		clause, err := horn.Parse(key)
		if err != nil {
			continue // no rule has this key
		}
		for _, rule := range clause.Rules(g) {
			if r.verdicts[key] {
				r.accepted[rule.Head] = append(r.accepted[rule.Head], rule)
			} else if c, ok := rule.Constant(g); ok {
				r.rejected[c] = true
			}
		}
	}
	return r
}

func (r rulings) rejects(rule horn.Rule) bool {
	if len(r.verdicts) == 0 {
		return false
	}
	accepted, judged := r.verdicts[rule.Clause(r.g).String()]
	return judged && !accepted
}

// bars reports whether a path may not predict a head: it was rejected, or it is
// just a parent of the head, which every known fact entails.
func (r rulings) bars(head graph.Label, path pra.Path) bool {
	return len(path) == 1 && slices.Contains(r.g.Relation(head).Parents, r.g.Relation(path[0]).Name) ||
		r.rejects(horn.Chain(head, path))
}
