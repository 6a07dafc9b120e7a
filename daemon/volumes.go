package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nell/corpus"
	"nell/kb"
	"nell/ontology"
)

const (
	defaultMemory = 4_000_000_000
	// mentionBytes is the memory of a pass for each mention that it holds.
	mentionBytes = 250
	// Of that memory, a first volume takes firstShare and a further one furtherShare.
	// The rest is for the beliefs that they add.
	firstShare, furtherShare = 0.7, 0.2
)

// capacity returns how many mentions fit in Settings.Memory, and in a further volume.
// Each hundred predicates beyond the first 50 need a quarter more.
func (s *Settings) capacity(o *ontology.Ontology) (whole, further int) {
	quarters := Bytes(4 + max(0, len(o.Categories)+len(o.Relations)-50)/100)
	whole = int(cmp.Or(s.Memory, defaultMemory) / mentionBytes * 4 / quarters)
	return whole, int(furtherShare*float64(whole)) + 1
}

// division returns the volumes that fit. The documents about the seeds teach
// most, so they go into the first.
func (s *Settings) division(o *ontology.Ontology) corpus.Division {
	subjects := map[string]bool{}
	for _, c := range o.Categories {
		for _, seed := range c.Seeds {
			subjects[strings.ToLower(seed)] = true
		}
	}
	for _, r := range o.Relations {
		for _, pair := range r.Seeds {
			subjects[strings.ToLower(pair[0])], subjects[strings.ToLower(pair[1])] = true, true
		}
	}
	whole, further := s.capacity(o)
	return corpus.Division{Whole: whole, First: int(firstShare * float64(whole)), Further: further, Subjects: subjects}
}

// finish commits the last round of a pass.
func (d *Daemon) finish(ctx context.Context, p *pass) error {
	if p.corpus.volumes.Len() > 1 {
		if err := d.readVolumes(ctx, p); err != nil {
			return err
		}
	}
	if err := d.commit(ctx, p); err != nil {
		return err
	}
	if err := d.readerStore.SavePass(p.inputs.Ontology.Text, p.annotated.Extractor.ID(), p.StatementModel(), p.BuildMentionIndex()); err != nil {
		d.Log.Warn().Err(err).Msg("the statement reader's heads and mention index were not stored")
	}
	return nil
}

// readVolumes applies a pass's models to the rest of a corpus of several volumes,
// and stores the beliefs of each as it goes.
func (d *Daemon) readVolumes(ctx context.Context, p *pass) error {
	volumes := p.corpus.volumes
	progress := d.begin("reading the corpus with what was learned", "volumes", int64(volumes.Len()))
	defer progress.end()
	for i := range volumes.Len() {
		progress.set(int64(i), int64(volumes.Len()))
		beliefs, err := p.beliefsOf(ctx, i)
		if err != nil {
			return fmt.Errorf("volume %d of %d: %w", i+1, volumes.Len(), err)
		}
		iteration, err := d.KB.CommitPart(beliefs, p.basis)
		if err != nil {
			return err
		}
		if iteration.Number > 0 {
			p.basis.Advance = 0
			d.logIteration(iteration)
		}
		if err := d.quickPass(ctx, p); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) beliefsOf(ctx context.Context, volume int) ([]kb.Belief, error) {
	if volume == 0 {
		outcome, err := p.Outcome(ctx)
		return slices.DeleteFunc(outcome.Beliefs, func(b kb.Belief) bool { return !b.Promoted }), err
	}
	snapshot, err := p.corpus.volumes.Snapshot(ctx, volume, corpus.Naming{Settled: p.corpus.Snapshot})
	if err != nil {
		return nil, err
	}
	beliefs, err := p.Extend(ctx, snapshot, p.corpus.volumes.Len()-1)
	return beliefs, errors.Join(err, snapshot.Close())
}
