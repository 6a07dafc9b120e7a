package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sort"
	"strings"

	"github.com/edsrzf/mmap-go"
)

// Division says how to part a corpus.
type Division struct {
	// These bound volumes by their mentions and cells, which the memory of a snapshot
	// follows. A corpus within Whole is one volume. A larger has a First and Further ones.
	Whole, First, Further int
	// Documents about the Subjects, which are in lower case, come first.
	Subjects map[string]bool
}

// place orders a document among the others: the subjects' first, then by digest.
func (d Division) place(g *segment, doc uint32) uint64 {
	title, _ := splitTitle(g.labels.at(g.docs[doc].title))
	if d.Subjects[strings.ToLower(title)] {
		return g.docs[doc].digest >> 1
	}
	return g.docs[doc].digest>>1 | 1<<63
}

// Volumes is a corpus in parts that each fit in memory. Documents are dealt out
// in the order of their digests, so each volume is nearly a random sample, holds all
// copies of its documents, and does not depend on how they were batched.
type Volumes struct {
	store    *Store
	division Division
	// A corpus of one volume is read from its own segments.
	ids  []SegmentID
	live func(DocID) bool
	// A larger one is copied once, so that a snapshot maps only its own documents.
	files []volumeFile
	// firstShare is the first volume's share of the weight, if there are several.
	firstShare float64
}

// volumeFile holds, one after the other, a volume's part of each segment.
type volumeFile struct {
	*os.File
	sizes []int
}

// Divide deals out the live documents of the segments ids.
func (s *Store) Divide(ctx context.Context, ids []SegmentID, live func(DocID) bool, division Division) (*Volumes, error) {
	v := &Volumes{store: s, division: division, ids: ids, live: live}
	var docs []weighed
	err := v.eachSegment(ctx, func(g *segment, chosen []uint32) error {
		for _, i := range chosen {
			docs = append(docs, weighed{division.place(g, i), g.weight(i)})
		}
		return nil
	})
	if starts := volumeStarts(docs, division); err == nil && len(starts) > 0 {
		v.firstShare, err = computeShareBefore(docs, starts[0]), v.copyOut(ctx, starts)
	}
	if err != nil {
		return nil, errors.Join(err, v.Close())
	}
	return v, nil
}

// eachSegment visits the segments one at a time, with their live documents.
func (v *Volumes) eachSegment(ctx context.Context, visit func(g *segment, docs []uint32) error) error {
	for _, id := range v.ids {
		g, err := openSegment(v.store.index(id))
		if err != nil {
			return err
		}
		var docs []uint32
		for i, d := range g.docs[:len(g.docs)-1] {
			if v.live == nil || v.live(d.id) {
				docs = append(docs, uint32(i))
			}
		}
		if err := errors.Join(visit(g, docs), g.close(), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

type weighed struct {
	place  uint64
	weight int
}

func (g *segment) weight(doc uint32) int {
	d, next := &g.docs[doc], &g.docs[doc+1]
	return len(g.mentionsOf(d.sentence, next.sentence)) + len(g.cellsOf(g.grids[d.grid].column, g.grids[next.grid].column))
}

// volumeStarts returns the first place of each volume after the first. Those are
// of about one size, so that none is left with a handful of documents.
func volumeStarts(docs []weighed, division Division) (starts []uint64) {
	slices.SortFunc(docs, func(a, b weighed) int {
		return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(b.weight, a.weight))
	})
	docs = slices.CompactFunc(docs, func(a, b weighed) bool { return a.place == b.place })
	left := 0
	for _, d := range docs {
		left += d.weight
	}
	if left <= division.Whole {
		return nil
	}
	room := division.First
	for i, d := range docs {
		if d.weight > room && i > 0 {
			volumes := max(1, (left+division.Further-1)/division.Further)
			starts, room = append(starts, d.place), (left+volumes-1)/volumes
		}
		room, left = room-d.weight, left-d.weight
	}
	return starts
}

// computeShareBefore returns the share of the weight of docs that is ordered before end. It is never 0.
func computeShareBefore(docs []weighed, end uint64) float64 {
	before, total := 1, 1
	for _, d := range docs {
		if total += d.weight; d.place < end {
			before += d.weight
		}
	}
	return float64(before) / float64(total)
}

// FirstShare returns the first volume's share of the mentions and cells.
func (v *Volumes) FirstShare() float64 { return cmp.Or(v.firstShare, 1) }

func (v *Volumes) copyOut(ctx context.Context, starts []uint64) error {
	for range len(starts) + 1 {
		f, err := os.CreateTemp(v.store.dir, "*"+volumeSuffix)
		if err != nil {
			return fmt.Errorf("divide the corpus: %w", err)
		}
		v.files = append(v.files, volumeFile{File: f})
	}
	var c copier
	var buffer []byte
	return v.eachSegment(ctx, func(g *segment, docs []uint32) error {
		parts := make([][]uint32, len(v.files))
		for _, i := range docs {
			place := v.division.place(g, i)
			volume := sort.Search(len(starts), func(k int) bool { return starts[k] > place })
			parts[volume] = append(parts[volume], i)
		}
		c.open(g)
		for volume, part := range parts {
			if len(part) == 0 {
				continue
			}
			f := &v.files[volume]
			buffer = buffer[:0]
			for _, b := range c.copy(part).encode() {
				buffer = append(buffer, b...)
			}
			size, err := f.Write(buffer)
			if err != nil {
				return fmt.Errorf("divide the corpus: %w", err)
			}
			f.sizes = append(f.sizes, size)
		}
		return nil
	})
}

// Follows reports whether another division of the same documents would give these volumes.
func (v *Volumes) Follows(other Division) bool {
	return v.division.Whole == other.Whole && (v.Len() == 1 || v.division.First == other.First && v.division.Further == other.Further &&
		maps.Equal(v.division.Subjects, other.Subjects))
}

// Len returns how many volumes there are: at least one.
func (v *Volumes) Len() int { return max(1, len(v.files)) }

// Snapshot opens one volume. If it is the only one, its segments must still be there.
func (v *Volumes) Snapshot(ctx context.Context, volume int, naming Naming) (*Snapshot, error) {
	if v.files == nil {
		return v.store.NamedSnapshot(ctx, v.ids, v.live, naming)
	}
	f := v.files[volume]
	mapped, err := mmap.Map(f.File, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("open volume %d of the corpus: %w", volume+1, err)
	}
	snap := &Snapshot{mapped: mapped}
	for _, size := range f.sizes {
		g := &segment{}
		if err = g.decode(mapped[:size]); err != nil {
			break
		}
		snap.segments, mapped = append(snap.segments, newSource(g)), mapped[size:]
	}
	return snap.finish(ctx, nil, naming, err)
}

// Close removes the copies. Their snapshots must be closed first.
func (v *Volumes) Close() (err error) {
	for _, f := range v.files {
		err = errors.Join(err, f.Close(), os.Remove(f.Name()))
	}
	v.files = nil
	return err
}
