package integrator

import (
	"math"
	"slices"

	"nell/corpus"
	"nell/learners"
	"nell/ontology"
)

// A functional relation takes a further value if that is this sure, and nearly
// as well supported as the first: South Africa has three capitals.
const (
	furtherValueAt  = 0.97
	furtherValueGap = 0.7
)

// Relation judges the weighed candidates of one relation. Those with an
// argument of the wrong type come marked Mistyped. A symmetric relation has one
// candidate for both directions. The constraints hold among the current ones.
func (in *Integrator) Relation(r *ontology.Relation, candidates []Candidate) {
	all := make([]*Candidate, len(candidates))
	for i := range candidates {
		all[i] = &candidates[i]
	}
	current := slices.DeleteFunc(slices.Clone(all), func(c *Candidate) bool { return c.Past })
	if !r.Symmetric && !r.Functional && !in.Uncoupled {
		in.doubtFurtherValues(current)
	}
	for _, c := range all {
		if settle(c, c.Odds); c.Status == Weak && c.qualifies(c.Odds) && (r.Reflexive || c.Subject != c.Object) {
			c.Status = Promoted
		}
	}
	if !in.Uncoupled {
		if r.Functional && r.Symmetric || r.InverseFunctional && r.Symmetric {
			keepOnePartner(current)
		} else {
			if r.Functional {
				in.keepOne(current, func(c *Candidate) corpus.Name { return c.Subject }, func(c *Candidate) corpus.Name { return c.Object })
			}
			if r.InverseFunctional {
				in.keepOne(current, func(c *Candidate) corpus.Name { return c.Object }, func(c *Candidate) corpus.Name { return c.Subject })
			}
		}
		if r.Antisymmetric {
			keepOneDirection(current)
		}
	}
	ration(candidates, in.Quota)
}

// The more of a relation's subjects have one value, beyond manyValued, the more a
// further value loses, up to furtherValueCost at nearlyFunctional. It is often a
// namesake's.
const (
	manyValued       = 0.5
	nearlyFunctional = 0.8
	furtherValueCost = 3.5
)

func (in *Integrator) doubtFurtherValues(all []*Candidate) {
	subjects, single := 0, 0
	var further []*Candidate
	eachRun(all, func(c *Candidate) corpus.Name { return c.Subject }, func(run []*Candidate) {
		run = slices.DeleteFunc(slices.Clone(run), func(c *Candidate) bool { return c.Blocked() || c.Status == Weak && c.Odds < 1 })
		if len(run) == 0 {
			return
		}
		others := slices.DeleteFunc(run[1:], func(c *Candidate) bool { return in.Alike(c.Object, run[0].Object) })
		if subjects++; len(others) == 0 {
			single++
		}
		further = append(further, others...)
	})
	// With few subjects, most values are still to be found.
	share := float64(single) / float64(subjects+20)
	for _, c := range further {
		if !c.IsStated {
			c.Odds -= furtherValueCost * learners.Clamp((share-manyValued)/(nearlyFunctional-manyValued), 0, 1)
		}
	}
}

func (c *Candidate) block(status Status, by *Candidate) {
	c.Status, c.Obstacle = status, by.Claim
	settleContested(c, c.Odds-math.Log1p(math.Exp(max(by.Odds, c.Odds))))
}

// keepOne leaves each key its best value.
func (in *Integrator) keepOne(all []*Candidate, key, value func(*Candidate) corpus.Name) {
	eachRun(all, key, func(run []*Candidate) {
		var best *Candidate
		for _, c := range run {
			switch {
			case best == nil && c.Believed():
				best = c
			case best == nil || c.Status != Promoted && c.Status != Weak:
			case c.Status == Weak:
				c.block(Weak, best)
			case best.Status == Trusted || c.Confidence < furtherValueAt || c.Odds < best.Odds-furtherValueGap || in.Alike(value(best), value(c)):
				c.block(Outvoted, best)
			}
		}
	})
}

// keepOnePartner leaves each name in its best pair, on either side.
func keepOnePartner(all []*Candidate) {
	slices.SortFunc(all, byMerit)
	taken := map[corpus.Name]*Candidate{}
	for _, c := range all {
		for _, name := range []corpus.Name{c.Subject, c.Object} {
			if by := taken[name]; by != nil && c.Status == Promoted {
				c.block(Outvoted, by)
			}
		}
		if c.Believed() {
			taken[c.Subject], taken[c.Object] = c, c
		}
	}
}

func keepOneDirection(all []*Candidate) {
	slices.SortFunc(all, byMerit)
	held := map[corpus.Pair]*Candidate{}
	for _, c := range all {
		if by := held[corpus.Pair{Subject: c.Object, Object: c.Subject}]; by != nil && c.Status == Promoted {
			c.block(Reversed, by)
		} else if c.Believed() {
			held[corpus.Pair{Subject: c.Subject, Object: c.Object}] = c
		}
	}
}
