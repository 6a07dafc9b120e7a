package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"nell/corpus"
	"nell/integrator"
	"nell/internal/linear"
	"nell/internal/parallel"
	"nell/kb"
	"nell/learners"
)

// minOdds is the log odds below which a candidate is forgotten.
const minOdds = -2.5

func compareClaims(a, b integrator.Claim) int {
	return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Object, b.Object))
}

func sortCandidates(candidates []integrator.Candidate) {
	slices.SortFunc(candidates, func(a, b integrator.Candidate) int { return compareClaims(a.Claim, b.Claim) })
}

// find returns the candidate of a claim, or nil.
func (pr *predicate) find(claim integrator.Claim) *integrator.Candidate {
	return findClaim(pr.candidates, claim)
}

func findClaim(sorted []integrator.Candidate, claim integrator.Claim) *integrator.Candidate {
	i, ok := slices.BinarySearchFunc(sorted, claim, func(c integrator.Candidate, claim integrator.Claim) int {
		return compareClaims(c.Claim, claim)
	})
	if !ok {
		return nil
	}
	return &sorted[i]
}

func (pr *predicate) believes(claim integrator.Claim) bool {
	c := pr.find(claim)
	return c != nil && c.Believed()
}

// example shows a belief to the learners.
func (pr *predicate) example(c *integrator.Candidate, item int32) learners.Member {
	trusted := c.Status == integrator.Trusted
	return learners.Member{Item: item, Trusted: trusted, Confirmed: trusted && pr.given[c.Claim].origin == kb.OriginVerdict, Odds: c.Odds, Support: pr.panel.Support(c)}
}

// eachPredicate runs a job for each predicate, on all cores.
func eachPredicate(ctx context.Context, all []*predicate, job func(*predicate) error) error {
	errs := make([]error, len(all))
	err := parallel.For(ctx, len(all), func(i int) { errs[i] = job(all[i]) })
	return cmp.Or(err, errors.Join(errs...))
}

// train gives a predicate a model of each view.
func (p *Pass) train(ctx context.Context, pr *predicate, task *learners.Task) (err error) {
	pr.models = make([]learners.Model, len(p.learners))
	for v, l := range p.learners {
		if settled := pr.settled; settled == nil {
			pr.models[v], err = l.Learn(ctx, task)
		} else if v < len(settled.models) && settled.models[v] != nil {
			pr.models[v], err = settled.models[v].Transfer(ctx, task)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if measurer, ok := pr.models[v].(learners.Measurer); ok {
			task.Usage = measurer
		}
		if finder, ok := pr.models[v].(learners.RivalFinder); ok && !p.in.Uncoupled {
			task.Rivals = slices.DeleteFunc(finder.Rivals(), func(name int32) bool { return task.Believed.Has(name) || task.Plausible.Has(name) })
			task.Rivals = append(task.Rivals, slices.DeleteFunc(task.Otherwise.Items(), task.Believed.Has)...)
		}
	}
	return nil
}

// proposals returns, in order, the items of [0, size) that any model proposes.
func (pr *predicate) proposals(size int, held []learners.Member) []int32 {
	items := learners.NewSet(size)
	for _, m := range pr.models {
		if m != nil {
			m.Propose(items.Add)
		}
	}
	for _, m := range held {
		items.Add(m.Item)
	}
	return items.Items()
}

// hopeless is the evidence at which the remaining views are not worth asking.
const hopeless = -3.5

// vote fills the votes of the learners on an item.
func (pr *predicate) vote(votes []float32, item int32, askAll bool) {
	clear(votes)
	total := float32(0)
	for v, m := range pr.models {
		if m != nil && item >= 0 && (askAll || v < 2 || total > hopeless) {
			votes[v] = float32(m.Weigh(item))
			total += votes[v]
		}
	}
}

// maxOffered is the most that another extractor's word is worth: a second view
// must agree, as with any learner.
const maxOffered = learners.EvenOdds + 1

// admit weighs a voted candidate, and appends it if it is worth keeping.
func (p *Pass) admit(to []integrator.Candidate, pr *predicate, c integrator.Candidate) []integrator.Candidate {
	offer := pr.offered[c.Claim]
	if offer != nil {
		c.Votes[len(p.learners)+importedView] = float32(learners.Clamp(linear.Logit(offer.Confidence)+learners.EvenOdds-1, 0, maxOffered))
	}
	g, isGiven := pr.given[c.Claim]
	if isGiven {
		c.Status = g.status()
	}
	c.Prior -= p.repetitionCost(c.Claim)
	pr.panel.Weigh(&c)
	if c.Object != corpus.NoName && offer == nil {
		c.Odds = min(c.Odds, p.computeOddsLimit(pr, &c))
	}
	if margin, ok := pr.stated[c.Claim]; ok {
		c.AddStatement(len(p.learners)+statementView, margin-p.computeUnreadCost(&c))
	}
	if (c.Odds < minOdds || p.shortForms[c.Subject] || p.shortForms[c.Object]) && !isGiven && offer == nil {
		return to
	}
	c.Votes, c.Held = slices.Clone(c.Votes), pr.believes(c.Claim)
	return append(to, c)
}

// admitUnproposed adds the claims that came from outside and that no learner
// proposed, sorts them all, and applies what the verdicts teach.
func (p *Pass) admitUnproposed(to []integrator.Candidate, pr *predicate, weigh func(integrator.Claim) integrator.Candidate) []integrator.Candidate {
	sortCandidates(to)
	proposed := to
	for claim := range pr.given {
		if findClaim(proposed, claim) == nil {
			to = p.admit(to, pr, weigh(claim))
		}
	}
	for claim := range pr.offered {
		if _, isGiven := pr.given[claim]; !isGiven && findClaim(proposed, claim) == nil {
			to = p.admit(to, pr, weigh(claim))
		}
	}
	for claim := range pr.stated {
		if _, isGiven := pr.given[claim]; !isGiven && pr.offered[claim] == nil && findClaim(proposed, claim) == nil {
			to = p.admit(to, pr, weigh(claim))
		}
	}
	sortCandidates(to)
	if p.settledFrom == nil {
		pr.caution = integrator.Caution(to, func(c *integrator.Candidate) bool {
			g := pr.given[c.Claim]
			return g.origin == kb.OriginVerdict && !g.implied
		})
	}
	for i := range to {
		to[i].Odds -= pr.caution
	}
	return to
}

// replace makes the judged candidates the predicate's own.
func (pr *predicate) replace(judged []integrator.Candidate) {
	before := 0
	for i := range pr.candidates {
		if pr.candidates[i].Believed() {
			before++
		}
	}
	pr.candidates, pr.change = judged, change{}
	for i := range judged {
		switch c := &judged[i]; {
		case c.Believed() && c.Held:
			pr.change.held++
		case c.Believed():
			pr.change.added++
		case c.Status == integrator.Waiting:
			pr.change.waiting++
		}
	}
	pr.change.dropped = before - pr.change.held
}
