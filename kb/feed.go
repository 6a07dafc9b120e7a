package kb

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"
	bolt "go.etcd.io/bbolt"
)

// Change is a promotion or a demotion, by an iteration or by a verdict.
type Change struct {
	// ID counts up from 1 without gaps, so a reader of the feed can tell that
	// it has fallen behind the bounded history.
	ID uint64 `json:"id"`
	// Iteration made the change, or was the last before the verdict that did.
	Iteration int `json:"iteration"`
	Fact
	Promoted   bool    `json:"promoted"`
	Confidence float64 `json:"confidence"`
	Origin     Origin  `json:"origin"`
	Reason     string  `json:"reason"`
}

func encodeChange(iteration int, key []byte, b *Belief) []byte {
	e := make(encoder, 0, 10+len(key)+len(b.Origin)+len(b.Reason))
	e.int(iteration)
	e.string(string(key))
	e.flag(b.Promoted)
	e.int(percent(b.Confidence))
	e.string(string(b.Origin))
	e.string(b.Reason)
	return e
}

func decodeChange(id, data []byte) (Change, error) {
	return (&decoder{rest: data}).change(id)
}

func (d *decoder) change(id []byte) (Change, error) {
	c := Change{
		ID: binary.BigEndian.Uint64(id), Iteration: d.int(), Fact: d.fact(), Promoted: d.flag(),
		Confidence: d.fraction(), Origin: Origin(d.string()), Reason: d.string(),
	}
	return c, d.err()
}

func appendChanges(tx *bolt.Tx, changes [][]byte) error {
	if len(changes) == 0 {
		return nil
	}
	b := changesBucket.in(tx)
	b.FillPercent = 1 // keys only ever go at the end
	first, last := b.Sequence()+1, b.Sequence()+uint64(len(changes))
	for i := max(0, len(changes)-MaxChanges); i < len(changes); i++ {
		if err := b.Put(numberKey(first+uint64(i)), changes[i]); err != nil {
			return err
		}
	}
	if err := dropThrough(b, last-min(last, MaxChanges)); err != nil {
		return err
	}
	return b.SetSequence(last)
}

// Changes returns up to limit changes with ids above after, oldest first.
func (r Reader) Changes(after uint64, limit int) ([]Change, error) {
	return read(r, func(tx *bolt.Tx) (changes []Change, err error) {
		for id, data := range scan(changesBucket.in(tx), nil, numberKey(after)) {
			if len(changes) >= limit {
				break
			}
			change, err := decodeChange(id, data)
			if err != nil {
				return nil, err
			}
			changes = append(changes, change)
		}
		return changes, nil
	})
}

// NetChanges returns what is left of the changes with ids above after, up to
// through, once those that cancel each other are dropped; the oldest first. partial
// means that the first of them have left the history.
func (r Reader) NetChanges(after, through uint64) (changes []Change, partial bool, err error) {
	err = r.view(func(tx *bolt.Tx) error {
		var entries []entry
		standing := map[uint64]int{} // by a hash of the fact's key
		for id, data := range scan(changesBucket.in(tx), nil, numberKey(after)) {
			number, d := binary.BigEndian.Uint64(id), decoder{rest: data}
			if partial = partial || len(entries) == 0 && number > after+1; number > through {
				break
			}
			d.int()
			// A fact's changes alternate, so each second one cancels the one before.
			fact := xxhash.Sum64(d.bytes())
			if i, changed := standing[fact]; changed {
				delete(standing, fact)
				entries[i] = entry{}
			} else {
				standing[fact], entries = len(entries), append(entries, entry{id, data})
			}
		}
		changes = make([]Change, 0, len(standing))
		known := map[string]string{}
		for _, e := range slices.DeleteFunc(entries, func(e entry) bool { return e.key == nil }) {
			c, err := (&decoder{rest: e.value, known: known}).change(e.key)
			if err != nil {
				return err
			}
			changes = append(changes, c)
		}
		return nil
	})
	return changes, partial, err
}
