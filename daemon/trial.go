package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"nell/internal/parallel"
	"nell/kb"
	"nell/ontology/extend"
)

// DefaultTrials is the default of Settings.Trials on the command line.
const DefaultTrials = 10

// proposalBasis identifies what the proposals and trials were made from.
// Decisions are no part of it: they take effect as the proposals are read, and
// the place that one frees is filled by the next pass.
func (d *Daemon) proposalBasis(fingerprint uint64) uint64 {
	return xxhash.Sum64(fmt.Append(nil, fingerprint, d.Settings.Trials))
}

// replay brings a new pass to where the stored beliefs stand, and changes
// none. It is for a process that stopped between them and the proposals.
func (d *Daemon) replay(ctx context.Context, p *pass, stored kb.State) error {
	progress := d.begin("learning", "rounds", int64(stored.Rounds))
	defer progress.end()
	for ; p.basis.Rounds < stored.Rounds; p.basis.Rounds++ {
		progress.set(int64(p.basis.Rounds), int64(stored.Rounds))
		if _, err := p.Step(ctx); err != nil {
			return err
		}
	}
	p.basis.Settled = true
	if p.corpus.volumes.Len() == 1 {
		return nil
	}
	return d.finish(ctx, p) // quick passes must know what the further volumes hold
}

// propose ends a pass that has settled: it proposes new predicates, and tries
// the soundest. It gives way to a correction that is waiting for the next pass.
func (d *Daemon) propose(ctx context.Context, p *pass) error {
	now, err := d.KB.BriefInputs()
	if err != nil || !p.basis.Settled || now.Guidance != p.inputs.Guidance {
		return err
	}
	progress := d.begin("looking for new predicates", "", 0)
	defer progress.end()
	known, err := p.Known(ctx)
	if err != nil {
		return err
	}
	found, err := extend.All(ctx, known)
	if err != nil {
		return fmt.Errorf("propose new predicates: %w", err)
	}
	d.Log.Debug().Int("proposals", len(found)).Msg("proposed")
	proposals := make([]kb.Proposed, len(found))
	for i := range found {
		proposals[i].Proposal = found[i]
	}
	if err := d.tryProposals(ctx, p, proposals); err != nil {
		return err
	}
	return d.KB.SetProposals(proposals, p.basis, d.proposalBasis(p.basis.Fingerprint))
}

// tryProposals gives beliefs to the first few sound proposals of each kind that
// no person has rejected or accepted. Each is tried alone, so taking one back
// leaves nothing of it in another.
func (d *Daemon) tryProposals(ctx context.Context, p *pass, proposals []kb.Proposed) error {
	decided, err := readDecisions(d.KB.Reader, d.Ontology())
	if err != nil {
		return err
	}
	var trials []func() error
	places := map[bool]uint8{}
	for i := range proposals {
		proposal := &proposals[i]
		if !proposal.Sound || places[proposal.IsRelation()] == d.Settings.Trials || decided.closes(&proposal.Proposal) {
			continue
		}
		_, wider, err := d.withProposal(p.inputs.Ontology.Text, &proposal.Proposal)
		if err != nil {
			d.Log.Debug().Err(err).Str("proposal", proposal.Name).Msg("not tried")
			continue
		}
		places[proposal.IsRelation()]++
		trials = append(trials, func() (err error) {
			proposal.Beliefs, err = p.Try(ctx, wider, proposal.Name)
			markSelfAdded(proposal.Beliefs)
			return err
		})
	}
	errs := make([]error, len(trials))
	err = parallel.For(ctx, len(trials), func(i int) { errs[i] = trials[i]() })
	return cmp.Or(err, errors.Join(errs...))
}

func markSelfAdded(beliefs []kb.Belief) {
	// NELL chose the seeds itself, so they are not certain as a person's are.
	const seedConfidence = 0.9
	for i := range beliefs {
		b := &beliefs[i]
		if b.Origin != kb.OriginRead {
			b.Confidence, b.Reason = seedConfidence, "it is a seed that NELL chose"
		}
		b.Origin = kb.OriginSelfAdded
	}
}
