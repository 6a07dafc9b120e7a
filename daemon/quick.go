package daemon

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"nell/corpus"
	"nell/kb"
)

// quickState is what a pass has made of the documents that came after it began.
type quickState struct {
	// revision is that of the inputs when they were last scored.
	revision uint64
	// rested keeps quick passes to half the time during a long crawl.
	rested time.Time
	// scored holds the segments that have had their turn, and waiting says that others have not.
	scored  map[string]bool
	waiting bool
}

// quickPass adds the beliefs that new documents give under the pass's models as
// they are. It does nothing if it has scored them, or is resting.
func (d *Daemon) quickPass(ctx context.Context, p *pass) error {
	revision, err := d.KB.Revision()
	if err != nil || revision == max(p.quick.revision, p.inputs.Revision) && !p.quick.waiting {
		return err
	}
	start := time.Now()
	if start.Before(p.quick.rested) {
		return nil
	}
	beliefs, err := d.scoreNewDocuments(ctx, p)
	if err != nil {
		return err
	}
	iteration, err := d.KB.Amend(beliefs, p.basis)
	if err != nil {
		return err
	}
	p.quick.revision, p.quick.rested = revision, time.Now().Add(time.Since(start))
	if iteration.Promoted > 0 {
		d.logIteration(iteration)
	}
	return nil
}

// mentionText is about how many bytes of text hold one mention.
const mentionText = 20

// choose returns the segments that fit in so many bytes, those not yet scored first.
func (q *quickState) choose(segments []kb.Segment, room int) (chosen []kb.Segment) {
	if q.scored == nil {
		q.scored = map[string]bool{}
	}
	for _, again := range []bool{false, true} {
		for _, s := range segments {
			if q.scored[s.ID] != again {
				continue
			}
			if s.Bytes <= room || len(chosen) == 0 {
				chosen, room = append(chosen, s), room-s.Bytes
			} else if !again {
				q.waiting = true
			}
		}
	}
	for _, s := range chosen {
		q.scored[s.ID] = true
	}
	return chosen
}

// scoreNewDocuments takes what came since the pass began together, as far as
// memory allows, so that the documents can corroborate each other.
func (d *Daemon) scoreNewDocuments(ctx context.Context, p *pass) (beliefs []kb.Belief, err error) {
	if p.quick.waiting = false; !bytes.Equal(p.inputs.Ontology.Text, d.OntologyFile().Text) {
		return nil, nil // the models are for other predicates
	}
	var fresh *corpus.Snapshot
	err = d.withIndexes(ctx, func(now *kb.Contents) (err error) {
		added := kb.Contents{Documents: slices.DeleteFunc(slices.Clone(now.Documents), p.inputs.Live)}
		if len(added.Documents) == 0 {
			return nil
		}
		added.Segments = slices.DeleteFunc(slices.Clone(now.Segments), func(s kb.Segment) bool { return !slices.ContainsFunc(s.Documents, added.Live) })
		_, room := d.Settings.capacity(d.Ontology())
		added.Segments = p.quick.choose(added.Segments, room*mentionText)
		fresh, err = d.segments.NamedSnapshot(ctx, segmentIDs(added.Segments), liveIn(&added), corpus.Naming{Settled: p.corpus.Snapshot})
		return err
	})
	if err == nil && fresh != nil {
		beliefs, err = p.Quick(ctx, fresh)
		err = errors.Join(err, fresh.Close())
	}
	if err != nil {
		return nil, fmt.Errorf("score the new documents: %w", err)
	}
	return beliefs, nil
}
