package daemon

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"nell/corpus"
	"nell/engine"
	"nell/kb"
	"nell/ontology"
)

// lease is a corpus, with the snapshot of its first volume, that stays open until
// its last user releases it.
type lease struct {
	*corpus.Snapshot
	volumes   *corpus.Volumes
	documents []uint64
	naming    corpus.Naming
	users     atomic.Int32
}

func (l *lease) release() {
	if l != nil && l.users.Add(-1) == 0 {
		_ = errors.Join(l.Close(), l.volumes.Close()) // nothing of theirs is worth keeping
	}
}

// leases keeps the latest snapshot, which a pass after a verdict or an edit of
// the ontology can use again.
type leases struct {
	// turn lets one be made at a time, since each may take most of the memory.
	turn   *semaphore.Weighted
	mu     sync.Mutex
	latest *lease
}

// take returns the latest snapshot, or nil.
func (ls *leases) take() *lease {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.latest != nil {
		ls.latest.users.Add(1)
	}
	return ls.latest
}

// keep makes l, which may be nil, the latest.
func (ls *leases) keep(l *lease) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if l != nil {
		l.users.Add(1)
	}
	ls.latest.release()
	ls.latest = l
}

// leaseCorpus returns a snapshot of exactly these contents, with the names merged
// and split as the verdicts say. It needs inUse.
func (d *Daemon) leaseCorpus(ctx context.Context, contents *kb.Contents, verdicts []kb.Verdict, o *ontology.Ontology) (*lease, error) {
	if err := d.leases.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer d.leases.turn.Release(1)
	return d.exactLease(ctx, contents, verdicts, o)
}

// exactLease is leaseCorpus for one who has the turn.
func (d *Daemon) exactLease(ctx context.Context, contents *kb.Contents, verdicts []kb.Verdict, o *ontology.Ontology) (*lease, error) {
	l, naming, division := d.leases.take(), engine.Naming(verdicts), d.Settings.division(o)
	if l != nil && slices.Equal(l.documents, contents.Documents) && l.naming.Equal(naming) && l.volumes.Follows(division) {
		return l, nil
	}
	l.release()
	d.leases.keep(nil) // so that two need not be in memory
	volumes, err := d.segments.Divide(ctx, segmentIDs(contents.Segments), liveIn(contents), division)
	if err != nil {
		return nil, err
	}
	snapshot, err := volumes.Snapshot(ctx, 0, naming)
	if err != nil {
		return nil, errors.Join(err, volumes.Close())
	}
	l = &lease{Snapshot: snapshot, volumes: volumes, documents: contents.Documents, naming: naming}
	l.users.Add(1)
	d.leases.keep(l)
	return l, nil
}

// WithCorpus lends use the corpus as the last pass saw it, or else as it is now.
// Of several volumes, that is the first.
func (d *Daemon) WithCorpus(ctx context.Context, use func(*corpus.Snapshot) error) error {
	l := d.leases.take()
	if l == nil {
		return d.lendCorpus(ctx, func(*lease, *kb.Contents) bool { return true }, use)
	}
	defer l.release()
	return use(l.Snapshot)
}

// withCurrentCorpus lends use the corpus as it is now, which may take a new snapshot.
func (d *Daemon) withCurrentCorpus(ctx context.Context, use func(*corpus.Snapshot) error) error {
	// New documents hardly change a sample, and there is no room for a second one.
	return d.lendCorpus(ctx, func(l *lease, now *kb.Contents) bool { return l.volumes.Len() > 1 && !withdrawn(l.documents, now) }, use)
}

// lendCorpus lends use the latest snapshot if that will do, and else one of the corpus as it is now.
func (d *Daemon) lendCorpus(ctx context.Context, willDo func(*lease, *kb.Contents) bool, use func(*corpus.Snapshot) error) error {
	var l *lease
	err := d.withIndexes(ctx, func(contents *kb.Contents) error {
		if err := d.leases.turn.Acquire(ctx, 1); err != nil {
			return err
		}
		defer d.leases.turn.Release(1)
		if l = d.leases.take(); l != nil && willDo(l, contents) {
			return nil
		}
		l.release()
		defer d.begin("preparing the corpus", "", 0).end()
		verdicts, err := d.KB.Verdicts()
		if err == nil {
			l, err = d.exactLease(ctx, contents, verdicts, d.Ontology())
		}
		return err
	})
	if err != nil {
		return err
	}
	defer l.release()
	return use(l.Snapshot)
}
