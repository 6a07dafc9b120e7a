package graph

import "math/rand/v2"

// Examples lists the edges of a label as training queries, each with its own
// edge hidden, in a random order that is the same on every call.
func (g *Graph) Examples(l Label) []Query {
	var examples []Query
	for _, f := range g.byLabel[l] {
		for _, to := range g.Targets(f) {
			examples = append(examples, Query{Source: g.fanSource[f], Label: l, Hidden: to})
		}
	}
	random := rand.New(rand.NewPCG(uint64(l), 1))
	random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	return examples
}

// Heads lists the labels that inference may conclude: both directions of each
// relation that has facts and is not just a premise.
func (g *Graph) Heads() []Label {
	var heads []Label
	for l, fans := range g.byLabel {
		if len(fans) > 0 && !g.Relation(Label(l)).PremiseOnly {
			heads = append(heads, Label(l))
		}
	}
	return heads
}
