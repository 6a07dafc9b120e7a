package kb

import (
	"encoding/binary"
	"maps"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

// History is bounded so that the file levels off. The iterations cover weeks of
// a changing site, and the changes several times what the largest benchmark
// corpus yields, in about 40 MB.
const (
	MaxIterations = 500
	MaxChanges    = 250_000
)

var (
	iterationsBucket = newBucket("iterations") // number: Iteration as JSON
	growthBucket     = newBucket("growth")     // number: (group, beliefs)...
	changesBucket    = newBucket("changes")    // id: see encodeChange
)

// Iteration summarises one commit.
type Iteration struct {
	Number  int       `json:"number"`
	When    time.Time `json:"when"`
	Rounds  int       `json:"rounds"`
	Settled bool      `json:"settled"`
	// Counts is the size of the knowledge base afterwards.
	Counts
	// Promoted leaves out seeds.
	Promoted int `json:"promoted"`
	Demoted  int `json:"demoted"`
	// Its changes have ids above ChangesAfter, up to LastChange.
	ChangesAfter uint64 `json:"changes_after"`
	LastChange   uint64 `json:"last_change"`
}

// dropThrough deletes the entries numbered up to last.
func dropThrough(b *bolt.Bucket, last uint64) error {
	var writes batch
	for key := range scan(b, nil, nil) {
		if binary.BigEndian.Uint64(key) > last {
			break
		}
		writes.delete(key)
	}
	return writes.apply(b)
}

// recordIteration completes the summary, stores it and trims the history.
func recordIteration(tx *bolt.Tx, it *Iteration) error {
	counts, err := readCounts(tx)
	if err != nil {
		return err
	}
	it.Counts, it.LastChange = Total(counts), changesBucket.in(tx).Sequence()
	growth := encoder{}
	for _, group := range slices.Sorted(maps.Keys(counts)) {
		growth.string(group)
		growth.int(counts[group].Beliefs)
	}
	key := numberKey(uint64(it.Number))
	if err := growthBucket.in(tx).Put(key, growth); err != nil {
		return err
	}
	if err := putJSON(iterationsBucket.in(tx), key, it); err != nil || it.Number <= MaxIterations {
		return err
	}
	var expired Iteration
	c := iterationsBucket.in(tx).Cursor()
	c.Seek(numberKey(uint64(it.Number - MaxIterations + 1)))
	if _, data := c.Prev(); data == nil {
		return nil
	} else if err := decodeJSON(data, &expired); err != nil {
		return err
	}
	for b, last := range map[bucket]uint64{
		iterationsBucket: uint64(expired.Number), growthBucket: uint64(expired.Number), changesBucket: expired.LastChange,
	} {
		if err := dropThrough(b.in(tx), last); err != nil {
			return err
		}
	}
	return nil
}

// Iterations returns the history that is kept, oldest first.
func (r Reader) Iterations() ([]Iteration, error) {
	return read(r, func(tx *bolt.Tx) ([]Iteration, error) {
		return listJSON[Iteration](iterationsBucket.in(tx), nil)
	})
}

// Size is how many beliefs a predicate had after an iteration.
type Size struct {
	Iteration int `json:"iteration"`
	Beliefs   int `json:"beliefs"`
}

// Growth returns the history of a category or relation, oldest first.
func (r Reader) Growth(group string) ([]Size, error) {
	return read(r, func(tx *bolt.Tx) (sizes []Size, err error) {
		for key, data := range scan(growthBucket.in(tx), nil, nil) {
			size := Size{Iteration: int(binary.BigEndian.Uint64(key))}
			d := decoder{rest: data}
			for len(d.rest) > 0 {
				if name, beliefs := d.bytes(), d.int(); string(name) == group {
					size.Beliefs = beliefs
					break
				}
			}
			if err := d.err(); err != nil {
				return nil, err
			}
			sizes = append(sizes, size)
		}
		return sizes, nil
	})
}
