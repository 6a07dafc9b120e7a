package kb

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	bolt "go.etcd.io/bbolt"
)

var (
	itemsKey     = []byte("items")
	documentsKey = []byte("documents")
)

// Fate is what became of an item when it was last tried.
type Fate string

// The fates of an item.
const (
	FateRead        Fate = "read"
	FateUnchanged   Fate = "unchanged"
	FateDuplicate   Fate = "duplicate"
	FateBlocked     Fate = "blocked"
	FateTooLarge    Fate = "too large"
	FateNoText      Fate = "no text"
	FateUnsupported Fate = "unsupported"
	FateFailed      Fate = "failed"
)

// Fates lists every fate, in the order in which to show them.
var Fates = []Fate{FateRead, FateUnchanged, FateDuplicate, FateBlocked, FateTooLarge, FateNoText, FateUnsupported, FateFailed}

// Item is one input of a source: a file or a fetched page. An archive is one
// item that holds many documents.
type Item struct {
	URL    string    `json:"url"`
	Fate   Fate      `json:"fate"`
	Reason string    `json:"reason,omitempty"`
	When   time.Time `json:"when"`
	// Version tells its reader whether it has changed: a file's size and time.
	Version string `json:"version,omitempty"`
	// Digest hashes a file's content, and Place says where it lay.
	Digest uint64 `json:"digest,omitempty,string"`
	Place  Place  `json:"place,omitzero"`
	// Documents is how many it holds. The store sets it.
	Documents int `json:"documents"`
	// Skipped counts its bad records, and Problems names the first of them.
	Skipped  int      `json:"skipped,omitempty"`
	Problems []string `json:"problems,omitempty"`
}

// Place tells a deleted file from an unmounted one: the device of its folder,
// and the inode of its source.
type Place struct {
	Device uint64 `json:"device,string"`
	Root   uint64 `json:"root,string"`
}

// Reading is the result of one attempt at an item.
type Reading struct {
	Source uint64
	Item
	// IDs are the documents that it holds now. Each must be in a segment. Those
	// that it held before are withdrawn, unless Keep is set.
	IDs []uint64
	// Keep is for an attempt that says nothing against the earlier documents,
	// such as an outage.
	Keep bool
	// Gone forgets the item and withdraws its documents.
	Gone bool
}

// Intake is one atomic step of reading.
type Intake struct {
	// Segments are synced already, and join the live list.
	Segments []Segment
	// Readings of a source that has been removed are dropped.
	Readings []Reading
}

// Record stores an intake.
func (s *Store) Record(in Intake) error {
	err := s.update(func(tx *bolt.Tx) error {
		if err := addSegments(tx, in.Segments); err != nil {
			return err
		}
		bySource := map[uint64][]Reading{}
		for _, r := range in.Readings {
			bySource[r.Source] = append(bySource[r.Source], r)
		}
		for id, readings := range bySource {
			if err := recordReadings(tx, id, readings); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("record what was read: %w", err)
	}
	return nil
}

// itemKey is the URL, cut to fit bbolt and then told apart by its hash.
func itemKey(url string) []byte {
	if url != "" && len(url) <= MaxFactBytes {
		return []byte(url)
	}
	return fmt.Appendf(nil, "%.1000s %x", url, xxhash.Sum64String(url))
}

func recordReadings(tx *bolt.Tx, id uint64, readings []Reading) error {
	source, err := readSource(tx, id)
	if err != nil {
		return orZero(err)
	}
	if source.Fates == nil {
		source.Fates = map[Fate]int{}
	}
	slices.SortStableFunc(readings, func(x, y Reading) int { return bytes.Compare(itemKey(x.URL), itemKey(y.URL)) })
	for _, r := range readings {
		if err := recordReading(tx, &source, r); err != nil {
			return err
		}
	}
	return putJSON(sourceHome(tx, id), summaryKey, source)
}

func recordReading(tx *bolt.Tx, source *Source, r Reading) error {
	home, key := sourceHome(tx, source.ID), itemKey(r.URL)
	items, documents := home.Bucket(itemsKey), home.Bucket(documentsKey)
	var old Item
	if err := getJSON(items, key, &old); err == nil {
		source.tally(old, -1)
	} else if !errors.Is(err, ErrNotFound) {
		return err
	}
	before, ids := documents.Get(key), slices.Clone(r.IDs)
	if r.Gone {
		if len(before) > 0 {
			return errors.Join(items.Delete(key), documents.Delete(key), touch(tx))
		}
		return errors.Join(items.Delete(key), documents.Delete(key))
	}
	if r.Keep {
		ids = appendIDs(ids, before)
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	if after := encodeIDs(ids); !bytes.Equal(before, after) {
		if err := errors.Join(documents.Put(key, after), touch(tx)); err != nil {
			return err
		}
	}
	if r.Documents = len(ids); r.When.IsZero() {
		r.When = time.Now().UTC()
	}
	source.tally(r.Item, 1)
	return putJSON(items, key, r.Item)
}

func (s *Source) tally(item Item, n int) {
	s.Documents += n * item.Documents
	s.Skipped += n * item.Skipped
	if s.Fates[item.Fate] += n; s.Fates[item.Fate] == 0 {
		delete(s.Fates, item.Fate)
	}
}

// sourcePart returns a bucket of a source, or nil if there is no such source.
func sourcePart(tx *bolt.Tx, source uint64, name []byte) *bolt.Bucket {
	if home := sourceHome(tx, source); home != nil {
		return home.Bucket(name)
	}
	return nil
}

// ItemQuery selects items of one source, in the order of their URLs.
type ItemQuery struct {
	Source uint64
	// Fate, if set, is the only one wanted.
	Fate Fate
	// Troubled leaves out the items that were read whole, or are unchanged.
	Troubled bool
	// After is the last URL of the page before. A Limit of 0 means all.
	After string
	Limit int
}

// Items returns the items that match.
func (r Reader) Items(q ItemQuery) ([]Item, error) {
	var after []byte
	if q.After != "" {
		after = itemKey(q.After)
	}
	return read(r, func(tx *bolt.Tx) (items []Item, err error) {
		for _, data := range scan(sourcePart(tx, q.Source, itemsKey), nil, after) {
			var item Item
			if err := decodeJSON(data, &item); err != nil {
				return nil, err
			}
			whole := item.Skipped+len(item.Problems) == 0 && (item.Fate == FateRead || item.Fate == FateUnchanged)
			if q.Fate != "" && q.Fate != item.Fate || q.Troubled && whole {
				continue
			}
			if items = append(items, item); len(items) == q.Limit {
				break
			}
		}
		return items, nil
	})
}

// readLiveDocuments returns the sorted ids of the documents that some item holds.
func readLiveDocuments(tx *bolt.Tx) (ids []uint64) {
	sources := sourcesBucket.in(tx)
	for id := range scan(sources, nil, nil) {
		for _, data := range scan(sources.Bucket(id).Bucket(documentsKey), nil, nil) {
			ids = appendIDs(ids, data)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
