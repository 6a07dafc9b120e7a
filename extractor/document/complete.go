package document

import (
	"slices"

	"nell/internal/linear"
)

// ruleIndex finds the rules that have a body.
type ruleIndex map[body][]*rule

func indexRules(rules []rule) ruleIndex {
	index := ruleIndex{}
	for i := range rules {
		index[rules[i].Body] = append(index[rules[i].Body], &rules[i])
	}
	return index
}

const (
	// ruleRounds lets a conclusion be a premise once.
	ruleRounds = 2
	// leastPremise is the chance that a guess needs to be a premise.
	leastPremise = 0.15
	// No rule is trusted further than mostTrust, and a weaker reason than leastReason is ignored.
	mostTrust, leastReason = 0.95, 0.02
)

// complete gives each guess its chance, and adds those that follow from them.
// A fact is as likely as its best reason, so rules that go in a circle add nothing.
func (m *Model) complete(read []guess, kinds []string, tunings []tuning) []guess {
	guesses := slices.Clone(read)
	index := make(map[triple]int, len(guesses))
	for i := range guesses {
		g := &guesses[i]
		g.chance = linear.Sigmoid(g.margin + tunings[g.relation].Shift)
		index[g.triple] = i
	}
	for range ruleRounds {
		var premises []guess
		var facts []triple
		for _, g := range guesses {
			if g.chance >= leastPremise {
				premises, facts = append(premises, g), append(facts, g.triple)
			}
		}
		eachChain(facts, func(x, y int, b body, first, second int) {
			a, z := &premises[first], &premises[second]
			strength := a.chance
			if second != first {
				strength *= z.chance
			}
			for _, r := range m.rules[b] {
				conclusion, chance := triple{x, y, r.Head}, strength*min(mostTrust, r.Confidence*tunings[r.Head].Trust)
				if chance < leastReason || !slices.Contains(m.columns[[2]string{kinds[x], kinds[y]}], 2*r.Head) {
					continue
				}
				i, ok := index[conclusion]
				if !ok {
					i, index[conclusion] = len(guesses), len(guesses)
					guesses = append(guesses, guess{triple: conclusion})
				}
				if g := &guesses[i]; chance > g.chance {
					g.chance, g.rule, g.evidence = chance, r, union(a.evidence, z.evidence)
				}
			}
		})
	}
	slices.SortFunc(guesses, func(a, b guess) int { return compareTriples(a.triple, b.triple) })
	return guesses
}

func union(a, b []int) []int {
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}
