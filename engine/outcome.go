package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"nell/corpus"
	"nell/integrator"
	"nell/internal/linear"
	"nell/internal/parallel"
	"nell/kb"
	"nell/learners"
	"nell/text"
)

// A predicate stores this many candidates, or half as many as it has beliefs.
const minCandidates = 300

// Outcome returns the beliefs and the best candidates, with their evidence.
func (p *Pass) Outcome(ctx context.Context) (outcome kb.Outcome, err error) {
	if outcome.Beliefs, err = p.beliefs(ctx); err != nil {
		return kb.Outcome{}, err
	}
	all := p.predicates()
	patterns := make([][]kb.Pattern, len(all))
	outcome.Predicates = make([]kb.PredicateState, len(all))
	err = parallel.For(ctx, len(all), func(i int) {
		for _, m := range all[i].models {
			if m != nil {
				patterns[i] = append(patterns[i], m.Patterns()...)
			}
		}
		outcome.Predicates[i] = p.reflect(all[i])
	})
	outcome.Patterns = slices.Concat(patterns...)
	if err != nil {
		return kb.Outcome{}, err
	}
	p.addDeduced(&outcome)
	p.addFurther(&outcome)
	outcome.Aliases = p.aliases(outcome.Beliefs)
	return outcome, nil
}

func (p *Pass) beliefs(ctx context.Context) ([]kb.Belief, error) {
	if err := p.conclude(ctx); err != nil {
		return nil, err
	}
	type entry struct {
		*predicate
		*integrator.Candidate
	}
	s := p.senses
	var entries []entry
	for _, pr := range p.predicates() {
		for _, c := range p.worthStoring(pr, s) {
			entries = append(entries, entry{pr, c})
		}
	}
	beliefs := make([]kb.Belief, len(entries))
	err := parallel.Chunks(ctx, len(entries), 256, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			beliefs[i] = p.belief(entries[i].predicate, entries[i].Candidate, s)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("gather the evidence: %w", err)
	}
	return beliefs, nil
}

// worthStoring returns a predicate's beliefs and best candidates, but for those
// that follow from a belief in a narrower category.
func (p *Pass) worthStoring(pr *predicate, s senses) []*integrator.Candidate {
	var kept, candidates []*integrator.Candidate
	for i := range pr.candidates {
		c := &pr.candidates[i]
		g := pr.given[c.Claim]
		narrower := c.Object == corpus.NoName && slices.ContainsFunc(s[c.Subject], func(one sense) bool {
			return slices.ContainsFunc(one.categories, func(own int) bool {
				return own != int(c.Predicate) && p.in.Ontology.IsA(own, int(c.Predicate))
			})
		})
		switch {
		case narrower && (g.origin == "" || g.implied), p.settledFrom != nil && g.origin != "":
		case c.Believed(), c.Status == integrator.Rejected && c.Odds > minOdds && c.Votes != nil, pr.offered[c.Claim] != nil:
			kept = append(kept, c)
		case c.Status != integrator.Rejected:
			candidates = append(candidates, c)
		}
	}
	slices.SortStableFunc(candidates, func(a, b *integrator.Candidate) int { return cmp.Compare(b.Odds, a.Odds) })
	return append(kept, candidates[:min(len(candidates), max(minCandidates, len(kept)/2))]...)
}

func (p *Pass) belief(pr *predicate, c *integrator.Candidate, s senses) kb.Belief {
	b := kb.Belief{Fact: s.fact(p, c.Claim), Promoted: c.Believed(), Confidence: linear.Round(c.Reported(pr.prior.kind == text.Proper)), Origin: kb.OriginRead, Blocked: c.Blocked()}
	g, isGiven := pr.given[c.Claim]
	if isGiven && g.true {
		b.Origin, b.Confidence = g.origin, 1
	}
	b.Evidence = p.evidence(pr, c)
	b.Reason = p.reason(c, g, b.Evidence, s)
	pr.addTime(&b, c.Claim)
	return b
}

// evidence reports every view that has an opinion, strongest first.
func (p *Pass) evidence(pr *predicate, c *integrator.Candidate) (evidence []kb.Evidence) {
	total, votes := 0.0, pr.panel.Weighed(c)
	for _, vote := range votes {
		total += max(0, float64(vote))
	}
	for v, vote := range votes {
		if math.Abs(float64(vote)) < 0.1 {
			continue
		}
		e := kb.Evidence{View: p.views[v].Name, Score: linear.Round(linear.Sigmoid(float64(vote)))}
		if vote > 0 {
			e.Share, e.Witnesses = linear.Round(float64(vote)/total), p.witnesses(pr, c, v)
		}
		evidence = append(evidence, e)
	}
	slices.SortStableFunc(evidence, func(a, b kb.Evidence) int { return cmp.Compare(b.Score, a.Score) })
	// Vectors and spellings quote nothing, so show the name in use.
	quotes := func(e kb.Evidence) bool {
		return slices.ContainsFunc(e.Witnesses, func(w kb.Witness) bool { return w.Quote != "" })
	}
	if len(evidence) > 0 && c.Object == corpus.NoName && c.Item >= 0 && p.in.Corpus.Count(c.Item) > 0 && !slices.ContainsFunc(evidence, quotes) {
		evidence[0].Witnesses = append(evidence[0].Witnesses, learners.Witness("", p.in.Corpus.Example(c.Item)))
	}
	return evidence
}

func (p *Pass) witnesses(pr *predicate, c *integrator.Candidate, view int) (witnesses []kb.Witness) {
	if view < len(pr.models) {
		return pr.models[view].Explain(c.Item)
	}
	if view == len(p.learners)+microView {
		return p.closeWitnesses(c.Claim)
	}
	if view == len(p.learners)+statementView {
		return p.citeStatements(c.Claim)
	}
	if view == len(p.learners)+timeView {
		return pr.timeWitnesses(c.Claim)
	}
	for _, e := range pr.offered[c.Claim].Evidence {
		witnesses = append(witnesses, e.Witnesses...)
	}
	return witnesses
}

func (p *Pass) reason(c *integrator.Candidate, g given, evidence []kb.Evidence, s senses) string {
	var pro, con []string
	for _, e := range evidence {
		if e.Score > 0.5 {
			pro = append(pro, e.View)
		} else if e.Score < 0.3 {
			con = append(con, e.View)
		}
	}
	obstacle := func() string {
		f := s.fact(p, c.Obstacle)
		return "“" + f.Subject.Name + " " + f.Predicate + " " + f.Object.Name + "”"
	}
	switch c.Status {
	case integrator.Trusted:
		source := map[kb.Origin]string{kb.OriginSeed: "a seed", kb.OriginImported: "an imported fact", kb.OriginVerdict: "a fact that a trainer confirmed"}[g.origin]
		if g.implied {
			return "it is an argument of " + source
		}
		return "it is " + source
	case integrator.Rejected:
		switch g.origin {
		case kb.OriginSeed:
			return "the ontology lists it under negatives"
		case "":
			return obstacle() + " was rejected"
		}
		return "a trainer rejected it"
	case integrator.Promoted:
		return "supported by " + strings.Join(pro, ", ")
	case integrator.Waiting:
		return "stronger candidates came first in this round"
	case integrator.Lonely:
		return "only one view supports it: " + strings.Join(pro, ", ")
	case integrator.Excluded:
		return "it conflicts with " + obstacle() + ", and the two categories exclude each other"
	case integrator.Outvoted:
		return "the relation allows one value, and " + obstacle() + " has better evidence"
	case integrator.Reversed:
		return "the relation is antisymmetric, and " + obstacle() + " has better evidence"
	case integrator.Mistyped:
		r := p.in.Ontology.Relations[c.Predicate]
		return fmt.Sprintf("its arguments are not believed to be a %s and a %s", r.Domain, r.Range)
	}
	if len(con) > 0 {
		return "too little evidence, and some against it from " + strings.Join(con, ", ")
	}
	return "too little evidence"
}
