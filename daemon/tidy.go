package daemon

import (
	"context"
	"errors"
	"math/bits"
	"slices"

	"nell/corpus"
	"nell/kb"
)

// mergeFanIn segments of one size class become one of the next. Merging analyses
// the text again, so a high fan-in keeps each page to two or three merges.
const mergeFanIn = 8

// tidy drops withdrawn documents from disk, merges small segments and removes
// orphaned files. It gives way to a reader that is at work, and is then not done.
func (d *Daemon) tidy(ctx context.Context) (done bool, err error) {
	for more := true; more && ctx.Err() == nil; {
		if !d.segments.inUse.TryLock() {
			return false, nil
		}
		more, err = d.tidyOnce(ctx)
		d.segments.inUse.Unlock()
		if err != nil {
			return false, err
		}
	}
	return ctx.Err() == nil, ctx.Err()
}

func (d *Daemon) tidyOnce(ctx context.Context) (merged bool, err error) {
	contents, err := d.KB.Contents()
	if err != nil {
		return false, err
	}
	old, result := chooseMerge(&contents)
	if len(old) == 0 {
		return false, d.segments.Collect(segmentIDs(contents.Segments))
	}
	defer d.begin("merging", "", 0).end()
	defer d.segments.forget()
	if len(result.Documents) == 0 {
		return true, d.KB.ReplaceSegments(old)
	}
	id, err := d.segments.Merge(ctx, segmentIDs(old), liveIn(&contents))
	if err != nil {
		return false, err
	}
	result.ID = string(id)
	return true, d.KB.ReplaceSegments(old, result)
}

// chooseMerge returns the next segments to replace, if any, and what they will
// hold. Those with nothing live go first, since that needs no disk space.
func chooseMerge(contents *kb.Contents) (old []kb.Segment, result kb.Segment) {
	var empty, stale []kb.Segment
	var classes [bits.UintSize][]kb.Segment
	for _, segment := range contents.Segments {
		live := livePart(contents, segment)
		switch {
		case len(live.Documents) == 0:
			empty = append(empty, segment)
		case 3*len(live.Documents) <= 2*len(segment.Documents):
			stale = append(stale, segment)
		case live.Bytes < corpus.BatchBytes/mergeFanIn:
			class := bits.Len(uint(live.Bytes)>>14) / 3 // 64 KiB, 512 KiB, and above
			classes[class] = append(classes[class], segment)
		}
	}
	if len(empty) > 0 {
		return empty, result
	}
	if i := slices.IndexFunc(classes[:], func(class []kb.Segment) bool { return len(class) >= mergeFanIn }); i >= 0 {
		stale = classes[i]
	}
	for _, segment := range stale {
		live := livePart(contents, segment)
		if len(old) > 0 && result.Bytes+live.Bytes > corpus.BatchBytes {
			break
		}
		old, result.Bytes = append(old, segment), result.Bytes+live.Bytes
		result.Documents = append(result.Documents, live.Documents...)
	}
	slices.Sort(result.Documents)
	result.Documents = slices.Compact(result.Documents)
	return old, result
}

// livePart takes all of a segment's documents to be of one size.
func livePart(contents *kb.Contents, segment kb.Segment) kb.Segment {
	live := slices.DeleteFunc(slices.Clone(segment.Documents), func(id uint64) bool { return !contents.Live(id) })
	return kb.Segment{Documents: live, Bytes: segment.Bytes * len(live) / max(1, len(segment.Documents))}
}

// withIndexes calls use with the live segments, which stay on disk meanwhile. If
// an index is damaged or outdated it is rebuilt from its pack, and use is called again.
func (d *Daemon) withIndexes(ctx context.Context, use func(*kb.Contents) error) error {
	d.segments.inUse.RLock()
	defer d.segments.inUse.RUnlock()
	contents, err := d.KB.Contents()
	if err != nil {
		return err
	}
	if err := use(&contents); !errors.Is(err, corpus.ErrIndexDamaged) {
		return err
	}
	if _, err := d.checkSegments(ctx, contents.Segments); err != nil {
		return err
	}
	return use(&contents)
}
