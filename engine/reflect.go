package engine

import (
	"cmp"
	"fmt"
	"slices"

	"nell/corpus"
	"nell/integrator"
	"nell/internal/linear"
	"nell/kb"
	"nell/learners"
)

// reflect gives the pass's own account of a predicate.
func (p *Pass) reflect(pr *predicate) kb.PredicateState {
	state := kb.PredicateState{Predicate: pr.name, MissingSeeds: p.missingSeeds(pr)}
	learned, near, confidence := pr.further.learned, 0, pr.further.confidence
	for i := range pr.candidates {
		c := &pr.candidates[i]
		if c.Status == integrator.Promoted {
			learned, confidence = learned+1, confidence+c.Confidence
		} else if !c.Believed() && !c.Blocked() && c.Odds >= 0 {
			near++
		}
		if g := pr.given[c.Claim]; g.isSeed() && c.Object == corpus.NoName {
			p.checkSeed(pr, c, &state)
		}
	}
	if learned > 0 {
		state.Precision = linear.Round(confidence / float64(learned))
	}
	state.State, state.Reason = pr.state(learned, near, len(state.MissingSeeds))
	return state
}

// missingSeeds returns the seeds that no volume mentions.
func (p *Pass) missingSeeds(pr *predicate) []string {
	isRead := p.statements != nil
	missing := slices.DeleteFunc(slices.Clone(pr.missing), func(seed string) bool { return isRead && p.statements.IsMentioned(p.names.byText[seed]) })
	for i := range pr.candidates {
		if c := &pr.candidates[i]; c.Object != corpus.NoName && c.Item < 0 && pr.given[c.Claim].isSeed() &&
			(!isRead || !p.statements.IsPairMentioned(int(pr.index), toStatementClaim(c.Claim))) {
			missing = append(missing, p.names.text(c.Subject)+", "+p.names.text(c.Object))
		}
	}
	return slices.DeleteFunc(missing, func(seed string) bool { return pr.further.found[seed] })
}

// A category is complete if its tail is this thin, among enough defined members.
const (
	completeTail    = 0.25
	completeDefined = 30
)

func (pr *predicate) state(learned, near, missing int) (state, reason string) {
	switch {
	case learned == 0 && near > 0:
		return "starved", fmt.Sprintf("no candidate has enough evidence; verdicts on the %d closest would start it", near)
	case learned == 0 && missing > 0:
		return "starved", fmt.Sprintf("the documents lack %d of its seeds; add seeds that they mention, or documents about it", missing)
	case learned == 0:
		return "starved", "the documents say too little about it; add documents, or the names and patterns that they use for it"
	case pr.drifted:
		return "drifting", "its models came to fit the seeds worse, so it went back to earlier ones, with a higher bar; review its newest beliefs"
	case pr.prior.defined >= completeDefined && pr.prior.tail < completeTail:
		return "complete", fmt.Sprintf("only %.0f%% of the members that documents define are rare, so few are left to find, and a rare name needs more evidence", 100*pr.prior.tail)
	}
	return "growing", fmt.Sprintf("%d learned, and %d close to promotion", learned, near)
}

// A category has drifted when the median seed's odds, by models that did not
// train on it, fall driftGap below their best. Its bar then rises by driftPenalty.
const (
	driftGap     = 2
	driftPenalty = 0.5
)

// seedFit is how well some models know the seeds.
type seedFit struct {
	odds   float64
	models []learners.Model
}

// watchSeeds notices when a category's models turn away from its seeds. It then
// goes back to those that knew them best, keeps to them, and reports true.
func (pr *predicate) watchSeeds(weighed []integrator.Candidate) bool {
	var odds []float64
	for i := range weighed {
		if c := &weighed[i]; c.Status == integrator.Trusted && c.Item >= 0 && !pr.suspect(c) {
			odds = append(odds, c.RedundancyOdds-float64(c.Prior))
		}
	}
	if len(odds) < 5 || pr.drifted {
		return false
	}
	slices.Sort(odds)
	// Seeds that stay far above the bar are no sign of drift.
	median := min(odds[len(odds)/2], learners.EvenOdds)
	if pr.bestFit.models == nil || median >= pr.bestFit.odds {
		pr.bestFit = seedFit{median, pr.models}
	} else if median < pr.bestFit.odds-driftGap {
		pr.drifted, pr.models = true, pr.bestFit.models
	}
	return pr.drifted
}

func (p *Pass) checkSeed(pr *predicate, c *integrator.Candidate, state *kb.PredicateState) {
	name := p.names.text(c.Subject)
	other := slices.IndexFunc(p.categories, func(other *predicate) bool {
		rival := other.find(other.member(c.Subject))
		return p.in.Ontology.Exclusive(int(pr.index), int(other.index)) && rival != nil && (rival.Believed() || rival.Status == integrator.Excluded)
	})
	if other >= 0 {
		state.AmbiguousSeeds = append(state.AmbiguousSeeds, name+" (also "+p.categories[other].name+")")
	} else if pr.suspect(c) {
		state.AmbiguousSeeds = append(state.AmbiguousSeeds, name+" (used unlike the other seeds)")
	}
}

// Seeds are screened once, in suspectRound: by then the rival categories have
// grown, but no model has strayed from the seeds. At most one in
// seedsPerSuspect is set aside. It stays a belief, but is no example.
const (
	suspectRound    = 2
	seedsPerSuspect = 5
	// suspectGap is how far a suspect's odds are below those of the median seed.
	suspectGap = 6
)

// screenSeeds finds the seeds that the views, trained without them, reject.
func (pr *predicate) screenSeeds() {
	var seeds []*integrator.Candidate
	for i := range pr.candidates {
		if c := &pr.candidates[i]; c.Status == integrator.Trusted && c.Item >= 0 && pr.given[c.Claim].origin != kb.OriginVerdict {
			seeds = append(seeds, c)
		}
	}
	slices.SortStableFunc(seeds, func(a, b *integrator.Candidate) int { return cmp.Compare(a.Odds, b.Odds) })
	for _, c := range seeds[:len(seeds)/seedsPerSuspect] {
		if c.Odds < min(-learners.EvenOdds-2, seeds[len(seeds)/2].Odds-suspectGap) {
			pr.suspects = append(pr.suspects, c.Subject)
		}
	}
	slices.Sort(pr.suspects)
}

func (pr *predicate) suspect(c *integrator.Candidate) bool {
	_, found := slices.BinarySearch(pr.suspects, c.Subject)
	return found
}
