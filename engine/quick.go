package engine

import (
	"context"
	"fmt"
	"slices"

	"nell/corpus"
	"nell/integrator"
	"nell/kb"
)

// Quick reads new documents with the models as they are, and returns the beliefs
// that they add. Its cost follows the new documents, not the corpus. The next
// full pass judges these beliefs again, with everything else.
func (p *Pass) Quick(ctx context.Context, fresh *corpus.Snapshot) ([]kb.Belief, error) {
	_, beliefs, err := p.apply(ctx, fresh, true, 0)
	return slices.DeleteFunc(beliefs, func(b kb.Belief) bool { return !b.Promoted }), err
}

// Extract returns what the models find in other documents, with no help from the
// pass's beliefs.
func (p *Pass) Extract(ctx context.Context, other *corpus.Snapshot) ([]kb.Belief, error) {
	_, beliefs, err := p.apply(ctx, other, false, 0)
	return beliefs, err
}

// apply runs a pass with this one's models over other documents. Its beliefs and
// candidates leave out what was given, which includes this pass's beliefs if they
// are known.
func (p *Pass) apply(ctx context.Context, other *corpus.Snapshot, known bool, volumes int) (*Pass, []kb.Belief, error) {
	err := p.conclude(ctx)
	if err == nil && known && p.ledger == nil {
		_, err = p.Outcome(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	in := p.in
	in.Corpus, in.Imported, in.Proposed = other, nil, nil
	q := newPass(in, p.learners)
	q.settledFrom, q.volumes, q.judge.Quota, q.judge.Strict = p, volumes, integrator.Unlimited, true
	q.addSeeds()
	q.addVerdicts()
	if known {
		q.inherit(p.ledger)
	}
	own := q.predicates()
	for i, pr := range p.predicates() {
		own[i].settled, own[i].panel, own[i].caution = pr, pr.panel, pr.caution
	}
	q.start()
	// In the second round, what the first found vouches for the names beside it.
	for range 2 {
		if _, err := q.Step(ctx); err != nil {
			return nil, nil, fmt.Errorf("apply the models: %w", err)
		}
	}
	beliefs, err := q.beliefs(ctx)
	return q, beliefs, err
}

// settledObjection is, in a quick pass, what the whole corpus has against a name.
func (p *Pass) settledObjection(pr *predicate, name corpus.Name) float64 {
	if p.settledFrom == nil {
		return 0
	}
	old := p.settledFrom.in.Corpus.Exact(p.in.Corpus.Text(name))
	if old == corpus.NoName {
		return 0
	}
	votes := make([]float32, len(p.views))
	pr.settled.vote(votes, old, false)
	return min(0, float64(sum(votes)))
}
