package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"nell/corpus"
	"nell/internal/parallel"
	"nell/kb"
)

// CheckSummary is what Check found sound.
type CheckSummary struct {
	kb.Counts
	Documents, Segments int
	// Rebuilt counts the indexes that were damaged or outdated.
	Rebuilt int
}

// Check verifies the store and every segment, and rebuilds a damaged index. It
// changes nothing else.
func (d *Daemon) Check(ctx context.Context) (summary CheckSummary, err error) {
	if summary.Counts, err = d.KB.Check(); err != nil {
		return summary, err
	}
	d.segments.inUse.RLock()
	defer d.segments.inUse.RUnlock()
	contents, err := d.KB.Contents()
	if err != nil {
		return summary, err
	}
	summary.Documents, summary.Segments = len(contents.Documents), len(contents.Segments)
	summary.Rebuilt, err = d.checkSegments(ctx, contents.Segments)
	return summary, err
}

// checkSegments needs inUse.
func (d *Daemon) checkSegments(ctx context.Context, listed []kb.Segment) (rebuilt int, err error) {
	progress := d.begin("checking", "segments", int64(len(listed)))
	defer progress.end()
	var done, mended atomic.Int64
	failures := make([]error, len(listed))
	err = parallel.For(ctx, len(listed), func(i int) {
		id := corpus.SegmentID(listed[i].ID)
		if failures[i] = d.segments.Check(id); errors.Is(failures[i], corpus.ErrIndexDamaged) {
			d.Log.Warn().Err(failures[i]).Msg("rebuilding an index from its documents")
			failures[i] = d.segments.Rebuild(ctx, id)
			mended.Add(1)
		}
		progress.set(done.Add(1), int64(len(listed)))
	})
	if err != nil {
		return 0, err
	}
	return int(mended.Load()), errors.Join(failures...)
}

// Repair gives up the packs that are damaged, and has their documents read from
// their sources again. It returns how many documents that is.
func (d *Daemon) Repair(ctx context.Context) (lost int, err error) {
	defer d.crawling.halt()()
	if err := d.watcher.turn.Acquire(ctx, 1); err != nil {
		return 0, err
	}
	defer d.watcher.turn.Release(1)
	d.segments.inUse.Lock()
	defer d.segments.inUse.Unlock()
	contents, err := d.KB.Contents()
	if err != nil {
		return 0, err
	}
	damaged := slices.DeleteFunc(contents.Segments, func(s kb.Segment) bool {
		return !errors.Is(d.segments.Check(corpus.SegmentID(s.ID)), corpus.ErrPackDamaged)
	})
	if len(damaged) == 0 {
		return 0, nil
	}
	var packs []string
	for _, id := range segmentIDs(damaged) {
		packs = append(packs, d.segments.Pack(id))
	}
	if _, err := setAside(d.Dir, packs...); err != nil {
		return 0, err
	}
	d.segments.forget()
	clear(d.watcher.seen)
	if lost, err = d.KB.LoseSegments(damaged); err != nil {
		return 0, fmt.Errorf("give up the damaged packs: %w", err)
	}
	return lost, nil
}
