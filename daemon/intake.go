package daemon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"nell/corpus"
	"nell/kb"
)

// ErrDiskBudget means that reading has stopped at Settings.DiskBudget.
var ErrDiskBudget = errors.New("the disk budget is used up")

// maxPendingReadings bounds a transaction, and what a crash makes us try again,
// when items bring no new text.
const maxPendingReadings = 20_000

// Input is one attempt at an item, with the documents that it gave.
type Input struct {
	// Its IDs are filled in from Docs.
	kb.Reading
	Docs []corpus.Document
}

// Ingest stores the inputs' documents and then records their fates, which
// replaces what each item held before. When it returns nil, all of it is on
// disk. Calls may overlap; each writes at least one segment, so batch them.
func (d *Daemon) Ingest(ctx context.Context, inputs ...Input) error {
	size := 0
	for _, input := range inputs {
		for i := range input.Docs {
			size += input.Docs[i].Size()
		}
	}
	// Parts any smaller would be merged, and so analysed again.
	parts := min(max(size/(corpus.BatchBytes/mergeFanIn), 1), d.batchesAtOnce())
	return d.takeIn(ctx, min(size/parts+1, corpus.BatchBytes), func(in *intake) error {
		for _, input := range inputs {
			for _, doc := range input.Docs {
				input.IDs = append(input.IDs, in.add(doc))
			}
			in.finish(input.Reading)
		}
		return nil
	})
}

// intake turns a stream of documents into segments, on all cores or by the workers. Batches are
// listed in order, and an item is recorded only with or after its last document.
type intake struct {
	d          *Daemon
	ctx        context.Context
	group      *errgroup.Group
	batchBytes int

	queued   map[uint64]struct{}
	docs     []corpus.Document
	size     int
	readings []kb.Reading
	// listed closes when the batch before has been recorded.
	listed chan struct{}
	// open has that channel of each batch that may still be under way.
	open []chan struct{}
}

// takeIn calls feed, which should stop when in.ctx ends, and stores what it adds.
func (d *Daemon) takeIn(ctx context.Context, batchBytes int, feed func(in *intake) error) error {
	d.segments.inUse.RLock()
	defer d.segments.inUse.RUnlock()
	if err := d.segments.load(d.KB); err != nil {
		return err
	}
	in := &intake{d: d, batchBytes: batchBytes, queued: map[uint64]struct{}{}, listed: make(chan struct{})}
	close(in.listed)
	in.group, in.ctx = errgroup.WithContext(ctx)
	err := feed(in)
	in.flush()
	defer d.Wake()
	if failed := in.group.Wait(); failed != nil {
		return failed
	}
	return err
}

// add queues a document, unless it is stored already, and returns its id.
func (in *intake) add(doc corpus.Document) uint64 {
	id := uint64(doc.ID())
	if _, queued := in.queued[id]; queued || in.d.segments.has(id) {
		return id
	}
	if in.size >= in.batchBytes {
		in.flush()
	}
	in.queued[id] = struct{}{}
	in.docs, in.size = append(in.docs, doc), in.size+doc.Size()
	return id
}

// finish queues the record of an item whose documents have all been added.
func (in *intake) finish(reading kb.Reading) {
	if in.readings = append(in.readings, reading); len(in.readings) >= maxPendingReadings {
		in.flush()
	}
}

func (in *intake) flush() {
	if len(in.docs) == 0 && len(in.readings) == 0 {
		return
	}
	docs, record, before, listed := in.docs, kb.Intake{Readings: in.readings}, in.listed, make(chan struct{})
	in.docs, in.size, in.readings, in.listed = nil, 0, nil, listed
	for ; len(in.open) >= in.d.batchesAtOnce(); in.open = in.open[1:] {
		select {
		case <-in.open[0]:
		case <-in.ctx.Done():
		}
	}
	in.open = append(in.open, listed)
	in.group.Go(func() error {
		if len(docs) > 0 {
			if err := in.d.withinBudget(); err != nil {
				return err
			}
			segment, err := in.d.segments.write(in.ctx, docs)
			if err != nil {
				return err
			}
			record.Segments = []kb.Segment{segment}
		}
		select {
		case <-before:
		case <-in.ctx.Done():
			return in.ctx.Err()
		}
		if err := in.d.KB.Record(record); err != nil {
			return err
		}
		in.d.segments.mu.Lock()
		defer in.d.segments.mu.Unlock()
		in.d.segments.note(record.Segments...)
		close(listed)
		return nil
	})
}

func (d *Daemon) withinBudget() error {
	if budget := d.Settings.DiskBudget; budget > 0 {
		if used := d.diskUse(); used >= budget {
			return fmt.Errorf("%w (%s): raise --disk-budget, or remove a source", ErrDiskBudget, budget)
		}
	}
	return nil
}

// diskUse is the size of the store, the corpus and the annotations. Files that vanish count as empty.
func (d *Daemon) diskUse() (used Bytes) {
	count := func(info fs.FileInfo, err error) {
		if err == nil {
			used += Bytes(info.Size())
		}
	}
	count(os.Stat(filepath.Join(d.Dir, storeName)))
	entries, _ := os.ReadDir(filepath.Join(d.Dir, corpusName))
	for _, entry := range entries {
		count(entry.Info())
	}
	return used + Bytes(d.annotator.GetSize())
}
