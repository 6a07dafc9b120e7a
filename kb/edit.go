package kb

import (
	"bytes"
	"encoding/binary"
	"slices"

	bolt "go.etcd.io/bbolt"
)

var (
	beliefsBucket  = newBucket("beliefs")   // fact key: record
	evidenceBucket = newBucket("evidence")  // fact key: evidence
	objectsBucket  = newBucket("by_object") // key of the reversed fact
	ranksBucket    = newBucket("by_rank")   // see rankKey
	recentBucket   = newBucket("by_recency")
	countsBucket   = newBucket("counts") // group: Counts as JSON
)

// rankPrefix starts the rank keys of a group's beliefs, or of its candidates.
func rankPrefix(group string, promoted bool) []byte {
	if promoted {
		return append(fieldsKey(group), 'b')
	}
	return append(fieldsKey(group), 'c')
}

// rankKey is rankPrefix, one byte of doubt in percent, and the fact's key.
func rankKey(key []byte, b *Belief) []byte {
	if b == nil {
		return nil
	}
	return slices.Concat(rankPrefix(b.Group(), b.Promoted), []byte{doubt(b)}, key)
}

// recentHeader is the length of a recentKey before the fact's key.
const recentHeader = 5

// recentKey sorts learned beliefs newest first, then surest first.
func recentKey(key []byte, b *Belief) []byte {
	if b == nil || !b.Promoted || b.Origin == OriginSeed {
		return nil
	}
	header := binary.BigEndian.AppendUint32(make([]byte, 0, recentHeader+len(key)), ^uint32(b.Iteration))
	return append(append(header, doubt(b)), key...)
}

func doubt(b *Belief) byte { return byte(100 - percent(b.Confidence)) }

// edit changes beliefs and keeps every index, count and the feed in step. All
// writes to the beliefs go through it. They take effect at finish.
type edit struct {
	tx        *bolt.Tx
	iteration int

	records, evidence, objects, ranks, recent batch
	storedEvidence                            *bolt.Bucket
	encoded                                   encoder // the last belief's evidence

	counts map[string]Counts
	names  map[string]int
	feed   [][]byte
	// promoted leaves out seeds.
	promoted, demoted int
}

func newEdit(tx *bolt.Tx, iteration int) *edit {
	return &edit{
		tx: tx, iteration: iteration, storedEvidence: evidenceBucket.in(tx),
		counts: map[string]Counts{}, names: map[string]int{},
	}
}

// editBetween starts an edit between two iterations, which counts with the last.
func editBetween(tx *bolt.Tx) (*edit, error) {
	state, err := readState(tx)
	return newEdit(tx, max(state.Iteration, 1)), err
}

// set replaces old, which is nil if the fact is new, with b. It stamps b with
// its iteration, unless the caller is restoring an earlier stamp.
func (e *edit) set(key []byte, old *Belief, b Belief) {
	switch {
	case !b.Promoted || b.Origin == OriginSeed:
		b.Iteration = 0
	case old != nil && old.Promoted && old.Origin != OriginSeed:
		b.Iteration = old.Iteration
	case b.Iteration == 0:
		b.Iteration = e.iteration
	}
	e.encoded = e.encoded[:0]
	if e.encoded.evidence(b.Evidence); !bytes.Equal(e.encoded, e.storedEvidence.Get(key)) {
		e.evidence.put(key, append([]byte(nil), e.encoded...)) // nil, for none, deletes
	}
	record := encodeRecord(&b)
	if old == nil || !bytes.Equal(record, encodeRecord(old)) {
		e.records.put(key, record)
		e.reindex(key, old, &b)
	}
	// The feed follows what holds now, so a belief that has ended leaves it.
	if b.Promoted = b.Current(); b.Promoted != (old != nil && old.Current()) {
		e.announce(key, &b)
	}
}

// remove forgets a stored belief or candidate.
func (e *edit) remove(old Belief, reason string) {
	key := old.key()
	e.records.delete(key)
	e.evidence.delete(key)
	e.reindex(key, &old, nil)
	if old.Current() {
		old.Promoted, old.Confidence, old.Reason = false, 0, reason
		e.announce(key, &old)
	}
}

func (e *edit) reindex(key []byte, old, b *Belief) {
	e.ranks.move(rankKey(key, old), rankKey(key, b))
	e.recent.move(recentKey(key, old), recentKey(key, b))
	if old != nil {
		e.tally(old, -1)
	} else {
		e.objects.put(b.reversed().key(), present)
	}
	if b != nil {
		e.tally(b, 1)
	} else {
		e.objects.delete(old.reversed().key())
	}
}

func (e *edit) tally(b *Belief, n int) {
	e.counts[b.Group()] = e.counts[b.Group()].Add(countOf(b, n))
	e.names[b.Subject.Name] += n
	if b.Object.Kind == KindEntity {
		e.names[b.Object.Name] += n
	}
}

func (e *edit) announce(key []byte, b *Belief) {
	if !b.Promoted {
		e.demoted++
	} else if b.Origin != OriginSeed {
		e.promoted++
	}
	if e.feed = append(e.feed, encodeChange(e.iteration, key, b)); len(e.feed) > MaxChanges {
		e.feed[len(e.feed)-1-MaxChanges] = nil // it takes its id, but will not be stored
	}
}

func (e *edit) finish() error {
	for _, w := range []struct {
		*batch
		bucket
	}{
		{&e.records, beliefsBucket}, {&e.evidence, evidenceBucket}, {&e.objects, objectsBucket},
		{&e.ranks, ranksBucket}, {&e.recent, recentBucket},
	} {
		if err := w.apply(w.in(e.tx)); err != nil {
			return err
		}
		*w.batch = nil // bbolt has copied the keys
	}
	if err := addCounts(countsBucket.in(e.tx), e.counts); err != nil {
		return err
	}
	if err := countNames(e.tx, e.names); err != nil {
		return err
	}
	return appendChanges(e.tx, e.feed)
}
