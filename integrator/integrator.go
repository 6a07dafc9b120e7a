// Package integrator turns the views' evidence into beliefs. It combines the
// votes on each candidate into one confidence, enforces the ontology's
// constraints, and promotes and demotes.
//
// Every candidate is judged afresh in every round. All that carries over is
// whether it was held, which lowers its bar a little so that beliefs near the
// bar do not flicker.
package integrator

import (
	"cmp"
	"slices"

	"nell/corpus"
	"nell/learners"
)

// Claim is a fact by numbers. For a category, Predicate is its index and Object
// is corpus.NoName; for a relation, Predicate is the relation's index.
type Claim struct {
	Predicate       int32
	Subject, Object corpus.Name
}

// Candidate is a claim with its evidence and, once judged, its fate.
type Candidate struct {
	Claim
	// Item is the claim as the learners number it, or -1 if they do not.
	Item int32
	// Votes has each view's evidence, in log odds.
	Votes []float32
	// Prior is evidence that belongs to no view, such as a doubtful name.
	Prior float32
	// Penalty is evidence against it that holds whichever view supports it, such as another sense of an argument.
	Penalty float32
	// Familiarity is near 0 for a name that is mentioned once, and near 1 for one
	// that is mentioned as often as seeds are.
	Familiarity float32
	// Held says that the previous round promoted it.
	Held bool
	// OwnSense says that the text plainly states it, so that it may stand beside
	// an exclusive category as another sense of the name.
	OwnSense bool
	// Past says that it held once and holds no longer, so that it is no other value's rival.
	Past bool

	// IsStated says that a sentence alone gives it enough odds, so that it needs no second view.
	IsStated bool

	// RedundancyOdds is the log odds by all views but the one that reads statements.
	RedundancyOdds float64
	// Odds is the log odds by the evidence alone. Confidence allows for rivals.
	Odds, Confidence float64
	// Status is Trusted or Rejected on entry, if a person has said so.
	Status Status
	// Obstacle is the claim that blocks it.
	Obstacle Claim
	// ease lowers the bar, and smallness is the Integrator's.
	ease, smallness float64
}

// Status is the fate of a candidate.
type Status uint8

// The fates.
const (
	Weak     Status = iota // too little evidence
	Lonely                 // only one view is for it
	Waiting                // good enough, but the round's quota went to better ones
	Promoted               // believed on its evidence
	Trusted                // a seed, an import or a verdict
	Rejected               // a negative seed or a verdict
	Excluded               // an exclusive category has the name
	Outvoted               // a functional relation has a better value
	Reversed               // an antisymmetric relation holds the other way round
	Mistyped               // an argument is not of the relation's type
)

// Believed reports whether the candidate is a belief.
func (c *Candidate) Believed() bool { return c.Status == Promoted || c.Status == Trusted }

// Blocked reports whether a constraint or a person holds the candidate back.
func (c *Candidate) Blocked() bool { return c.Status >= Rejected }

// The log odds that promote a candidate, and those below which it is demoted.
const (
	promoteAt = 1.39
	demoteAt  = 1.1
)

// qualifies reports whether some odds are enough for the candidate.
func (c *Candidate) qualifies(odds float64) bool {
	return odds+c.ease >= promoteAt || c.Held && odds+c.ease >= demoteAt
}

// ComputeStatedOdds returns the log odds of a claim whose sentences are margin above the threshold of belief.
func ComputeStatedOdds(margin float32) float64 { return promoteAt + float64(margin) }

// AddStatement adds to a weighed candidate the vote of the view at index view, which has judged its
// sentences to be margin above the threshold of belief. That view has already counted the others'
// support, and their silence about a fact stated once is no objection, so the higher odds stand.
func (c *Candidate) AddStatement(view int, margin float32) {
	odds := ComputeStatedOdds(margin - c.Penalty)
	c.Votes[view] = max(0, promoteAt+margin+learners.EvenOdds)
	c.Odds, c.IsStated = max(c.Odds, odds), odds >= demoteAt
}

// undecided reports whether the candidate's fate is still up to its evidence.
func (c *Candidate) undecided() bool { return c.Status == Weak }

func byMerit(a, b *Candidate) int {
	return cmp.Or(compareTrust(a, b), cmp.Compare(b.Odds, a.Odds),
		cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Object, b.Object), cmp.Compare(a.Predicate, b.Predicate))
}

func compareTrust(a, b *Candidate) int {
	switch x, y := a.Status == Trusted, b.Status == Trusted; {
	case x == y:
		return 0
	case x:
		return -1
	}
	return 1
}

// Quota says how many beliefs a predicate may hold after a round, given how
// many it held before. Growing by steps lets each round's models learn from the
// surest beliefs before they judge the doubtful.
type Quota func(held int) int

// Gradual is the quota of a full pass.
func Gradual(held int) int { return 4*held + 10 }

// Unlimited is the quota of models that no longer change.
func Unlimited(int) int { return 1 << 30 }

// ration sends the promotions beyond one predicate's quota back to wait.
func ration(candidates []Candidate, quota Quota) {
	held := 0
	var fresh []*Candidate
	for i := range candidates {
		if c := &candidates[i]; c.Believed() && (c.Held || c.Status == Trusted) {
			held++
		} else if c.Status == Promoted {
			fresh = append(fresh, c)
		}
	}
	slices.SortFunc(fresh, byMerit)
	for _, c := range fresh[min(len(fresh), quota(held)-held):] {
		c.Status = Waiting
	}
}

// settle sets the confidence: that of a person's word, or of the odds.
func settle(c *Candidate, odds float64) {
	switch c.Status {
	case Trusted:
		c.Confidence = 1
	case Rejected:
		c.Confidence = 0
	default:
		c.Confidence = c.probability(odds)
	}
}

// bothTrue is how often a claim and its rival both hold: a name has two senses,
// or two values are one thing.
const bothTrue = 0.2

// settleContested sets the confidence of a claim whose rivals leave it these odds.
func settleContested(c *Candidate, left float64) {
	if settle(c, left); c.Status != Trusted && c.Status != Rejected {
		c.Confidence += bothTrue * (c.probability(c.Odds) - c.Confidence)
	}
}
