package integrator

import (
	"math"
	"slices"

	"nell/corpus"
	"nell/ontology"
)

// Integrator judges candidates under one ontology.
type Integrator struct {
	Ontology *ontology.Ontology
	Quota    Quota
	// Uncoupled turns every constraint between predicates off, to measure them.
	Uncoupled bool
	// Strict gives no category's first beliefs a lower bar.
	Strict bool
	// Smallness is 1 for a small corpus, and 0 for a large one.
	Smallness float64
	// Alike reports whether two names may be one thing.
	Alike func(a, b corpus.Name) bool
}

// Categories judges the weighed candidates of every category, by its index.
func (in *Integrator) Categories(candidates [][]Candidate) {
	var all []*Candidate
	for _, some := range candidates {
		if !in.Strict {
			easeFirst(some)
		}
		for i := range some {
			some[i].smallness = in.Smallness
			all = append(all, &some[i])
		}
	}
	eachRun(all, func(c *Candidate) corpus.Name { return c.Subject }, in.judgeName)
	for _, some := range candidates {
		ration(some, in.Quota)
	}
}

// The bar of a category's best candidate is maxEase lower, and that of the next
// ones less and less so.
const maxEase, easedRanks = 1.4, 90

const firmObjection = -1.5

// easeFirst lowers the bar for a category's best candidates, unless a view
// firmly objects. Its first beliefs are worth most, since the rest is learned from them.
func easeFirst(candidates []Candidate) {
	var best []*Candidate
	for i := range candidates {
		if c := &candidates[i]; c.undecided() && c.Odds >= demoteAt-maxEase {
			best = append(best, c)
		}
	}
	slices.SortFunc(best, byMerit)
	for rank, c := range best[:min(len(best), easedRanks)] {
		if c.agreeing() >= 2 && slices.Min(c.Votes) > firmObjection {
			c.ease = maxEase * (1 - float64(rank)/easedRanks)
		}
	}
}

// eachRun calls judge with the candidates that share each key, best first.
func eachRun(all []*Candidate, key func(*Candidate) corpus.Name, judge func([]*Candidate)) {
	slices.SortFunc(all, func(a, b *Candidate) int {
		if x, y := key(a), key(b); x != y {
			return int(x - y)
		}
		return byMerit(a, b)
	})
	for from, to := 0, 0; from < len(all); from = to {
		for to < len(all) && key(all[to]) == key(all[from]) {
			to++
		}
		judge(all[from:to])
	}
}

// trustedOdds is what a person's word weighs against a rival category.
const trustedOdds = 12

// judgeName lets the categories that claim one name compete. Exclusive ones
// share its probability, unless the text states each plainly: then the name has
// two senses.
func (in *Integrator) judgeName(claims []*Candidate) {
	in.excuseSenses(claims)
	for i, c := range claims {
		rivals := 0.0
		var strongest *Candidate
		for j, other := range claims {
			if in.Uncoupled || i == j || other.Status == Rejected || !in.Ontology.Exclusive(int(c.Predicate), int(other.Predicate)) ||
				c.OwnSense && (j > i || other.OwnSense || other.Status == Trusted) || c.IsStated && j > i && !other.IsStated {
				continue
			}
			odds := other.Odds
			if other.Status == Trusted {
				odds = max(odds, c.Odds) + trustedOdds
			}
			if rivals += math.Exp(odds); strongest == nil {
				strongest = other
			}
		}
		qualified, shared := c.qualifies(c.Odds), c.Odds-math.Log1p(rivals)
		settleContested(c, shared)
		if !c.undecided() {
			continue
		}
		switch rejected := in.rejectedAncestor(c, claims); {
		case rejected != nil:
			c.Status, c.Obstacle, c.Confidence = Rejected, rejected.Claim, 0
		case qualified && !c.qualifies(shared):
			c.Status, c.Obstacle = Excluded, strongest.Claim
		case qualified && c.agreeing() < 2 && !c.OwnSense && !c.IsStated:
			c.Status = Lonely
		case qualified:
			c.Status = Promoted
		}
	}
}

// excuseSenses takes back the objections to a sense that several views support,
// if the name has another: the uses of each look wrong for the other.
func (in *Integrator) excuseSenses(claims []*Candidate) {
	for _, c := range claims {
		twin := func(other *Candidate) bool {
			return other.OwnSense && in.Ontology.Exclusive(int(c.Predicate), int(other.Predicate))
		}
		if c.OwnSense && !in.Uncoupled && c.agreeing() >= 3 && slices.ContainsFunc(claims, twin) {
			for _, vote := range c.Votes {
				c.Odds -= 0.6 * float64(min(0, vote))
			}
		}
	}
}

// rejectedAncestor finds a person's word that a name is not of a wider category.
func (in *Integrator) rejectedAncestor(c *Candidate, claims []*Candidate) *Candidate {
	for _, other := range claims {
		if other.Status == Rejected && in.Ontology.IsA(int(c.Predicate), int(other.Predicate)) {
			return other
		}
	}
	return nil
}
