package engine

import (
	"cmp"
	"context"
	"math"
	"slices"

	"nell/corpus"
	"nell/integrator"
	"nell/kb"
)

// further is what the volumes after the first have added to a predicate.
type further struct {
	// learned counts the beliefs, and confidence is the sum of theirs.
	learned    int
	confidence float64
	// candidates are the best so far.
	candidates []kb.Belief
	// found holds the seeds that these volumes mention.
	found map[string]bool
}

// Extend reads one of so many further volumes of a corpus that is too large for
// one snapshot, with the models of the first, and returns the beliefs that it adds.
// They bind the volumes that follow, until the next Step. An Outcome vouches for
// them, and does not repeat them.
func (p *Pass) Extend(ctx context.Context, volume *corpus.Snapshot, of int) ([]kb.Belief, error) {
	q, beliefs, err := p.apply(ctx, volume, true, of)
	if err != nil {
		return nil, err
	}
	p.ledger.record(beliefs)
	for i := range beliefs {
		if b, f := &beliefs[i], &p.predicate(beliefs[i].Group()).further; b.Promoted {
			f.learned, f.confidence = f.learned+1, f.confidence+b.Confidence
		} else {
			f.candidates = append(f.candidates, *b)
		}
	}
	own := q.predicates()
	for i, pr := range p.predicates() {
		pr.further.keepBest(p.ledger)
		pr.further.noteSeeds(p.missingSeeds(pr), q.missingSeeds(own[i]))
	}
	return slices.DeleteFunc(beliefs, func(b kb.Belief) bool { return !b.Promoted }), nil
}

// firstCount returns how often the first volume mentions a name of a further one.
func (p *Pass) firstCount(name corpus.Name) int {
	if p.volumes == 0 || !p.names.read(name) {
		return 0
	}
	first := p.settledFrom.in.Corpus
	if same := first.Exact(p.in.Corpus.Text(name)); same != corpus.NoName {
		return first.Count(same)
	}
	return 0
}

// A claim loses this much for each factor of e in the volumes that judge it.
const memberRepetition, pairRepetition = 1.5, 0.5

// repetitionCost is the doubt about a claim that is judged in many volumes, and
// may look good in one by chance. A document about its subject is in one only.
func (p *Pass) repetitionCost(claim integrator.Claim) float32 {
	if p.volumes == 0 || !p.names.read(claim.Subject) || p.in.Corpus.Titled(claim.Subject) {
		return 0
	}
	count, k := p.firstCount(claim.Subject), memberRepetition
	if claim.Object != corpus.NoName {
		count, k = min(count, p.firstCount(claim.Object)), pairRepetition
	}
	share := float64(p.in.Corpus.Documents()) / float64(p.settledFrom.in.Corpus.Documents())
	return float32(k * math.Log1p(float64(p.volumes)*min(1, share*float64(count))))
}

func (f *further) keepBest(l *ledger) {
	slices.SortStableFunc(f.candidates, func(a, b kb.Belief) int { return cmp.Compare(b.Confidence, a.Confidence) })
	seen := map[kb.Fact]bool{}
	f.candidates = slices.Clone(slices.DeleteFunc(f.candidates, func(b kb.Belief) bool {
		if len(seen) == minCandidates || seen[b.Fact] || l.hasInAnySense(b.Fact) {
			return true
		}
		seen[b.Fact] = true
		return false
	}))
}

func (f *further) noteSeeds(missingSoFar, missingHere []string) {
	for _, seed := range missingSoFar {
		if !slices.Contains(missingHere, seed) {
			if f.found == nil {
				f.found = map[string]bool{}
			}
			f.found[seed] = true
		}
	}
}

// addFurther adds the further volumes to the outcome of the first.
func (p *Pass) addFurther(outcome *kb.Outcome) {
	if p.ledger == nil {
		p.ledger = newLedger(p.in.Ontology)
		p.ledger.record(outcome.Beliefs)
	}
	if !slices.ContainsFunc(p.predicates(), func(pr *predicate) bool { return pr.further.learned+len(pr.further.candidates) > 0 }) {
		return
	}
	outcome.Beliefs = slices.DeleteFunc(outcome.Beliefs, func(b kb.Belief) bool { return !b.Promoted && p.ledger.hasInAnySense(b.Fact) })
	for _, pr := range p.predicates() {
		outcome.Beliefs = append(outcome.Beliefs, pr.further.candidates...)
	}
	outcome.Keep = p.ledger.has
}
