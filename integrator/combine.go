package integrator

import (
	"slices"

	"nell/learners"
)

// Panel is the views that vote on one predicate, in the order of Votes.
type Panel struct {
	Views []learners.View
	// misses is the share of the known members that each view votes against.
	misses []float32
	// usual is the vote that four in five of them reach.
	usual []float32
	// Weights scale each view's votes for and against. Nil means that all count in full.
	Weights []Weight
	// Absolute says that a vote is by itself an estimate of the truth, as for a
	// relation, so that only its part above even odds adds to a stronger one.
	Absolute bool
}

// Weight is the worth of one view's votes.
type Weight struct{ Pro, Con float32 }

func (w Weight) of(vote float32) float32 { return w.Pro*max(0, vote) + w.Con*min(0, vote) }

// Weighed returns a candidate's votes, each at its view's worth.
func (p *Panel) Weighed(c *Candidate) []float32 {
	votes := slices.Clone(c.Votes)
	for v := range min(len(votes), len(p.Weights)) {
		votes[v] = p.Weights[v].of(votes[v])
	}
	return votes
}

const (
	// echo is the worth of a vote that agrees with a stronger one of its family.
	echo = 0.5
	// maxFamily is the most that echoes add up to: not enough to promote alone.
	maxFamily = 3.8
)

// LearnTrust tests the views on known members, given the votes that each got
// from models that had not seen it. A view that objects to most members says
// little by objecting: hardly any profession is called "a profession". And one
// that supports nearly all says much by its silence: every country is called one.
func (p *Panel) LearnTrust(heldOut [][]float32) {
	p.misses, p.usual = make([]float32, len(p.Views)), make([]float32, len(p.Views))
	for v := range p.Views {
		var votes []float32
		for _, all := range heldOut {
			if votes = append(votes, all[v]); all[v] < -minVote {
				p.misses[v] += min(1, -all[v]) / float32(len(heldOut)+1)
			}
		}
		if slices.Sort(votes); len(votes) >= minHeldOut && p.Views[v].Family == learners.Statement {
			p.usual[v] = max(0, votes[len(votes)/5])
		}
	}
}

const (
	// minHeldOut is how many members show what is usual.
	minHeldOut = 5
	// shortfall is the worth of each unit by which a vote is below the usual.
	shortfall = 0.5
)

// Support returns each family's evidence for a candidate, before the Weights.
func (p *Panel) Support(c *Candidate) [learners.Families]float32 { return p.support(c, nil) }

func (p *Panel) support(c *Candidate, weights []Weight) (support [learners.Families]float32) {
	var pro, con [learners.Families]struct{ strongest, sum float32 }
	for v, vote := range c.Votes {
		if vote < 0 && p.misses != nil {
			vote *= 1 - c.Familiarity*min(0.9, p.misses[v]*1.3)
		}
		if p.usual != nil && p.usual[v] > 0 {
			vote -= c.Familiarity * shortfall * max(0, p.usual[v]-1-max(0, vote))
		}
		if weights != nil {
			vote = weights[v].of(vote)
		}
		side := &pro[p.Views[v].Family]
		if vote < 0 {
			side, vote = &con[p.Views[v].Family], -vote
		}
		side.strongest, side.sum = max(side.strongest, vote), side.sum+vote
	}
	for f := range support {
		support[f] = (1-echo)*(pro[f].strongest-con[f].strongest) + echo*(pro[f].sum-con[f].sum)
		support[f] = min(support[f], max(pro[f].strongest, maxFamily))
	}
	return support
}

// Weigh sets a candidate's Odds.
func (p *Panel) Weigh(c *Candidate) {
	c.Odds = float64(c.Prior-c.Penalty) - learners.EvenOdds
	support := p.support(c, p.Weights)
	strongest := slices.Index(support[:], slices.Max(support[:]))
	for f, s := range support {
		if p.Absolute && f != strongest && s > 0 && learners.Family(f) != learners.Association {
			s = max(0, s-learners.EvenOdds+0.5)
		}
		c.Odds += float64(s)
	}
	c.RedundancyOdds = c.Odds
}

// minVote is the least evidence that counts as a view's agreement.
const minVote = 0.2

// agreeing returns how many views are for a candidate.
func (c *Candidate) agreeing() (n int) {
	for _, vote := range c.Votes {
		if vote >= minVote {
			n++
		}
	}
	return n
}
