package kb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"
	bolt "go.etcd.io/bbolt"
)

// Check verifies the file's pages, that every record can be read, that the
// indexes and counts agree with the beliefs, and that every live document is in
// a segment. It returns the size of the knowledge base, or ErrDamaged.
func (s *Store) Check() (total Counts, err error) {
	if err := s.CheckPages(); err != nil {
		return total, err
	}
	err = s.view(func(tx *bolt.Tx) error {
		counts, err := checkBeliefs(tx)
		total = Total(counts)
		return errors.Join(err, checkRecords(tx), checkAliases(tx), checkDocuments(tx))
	})
	if err != nil {
		return total, fmt.Errorf("check %s: %w", s.path, err)
	}
	return total, nil
}

// walkPages reads every page that is in use.
func walkPages(tx *bolt.Tx) error {
	return tx.ForEach(func(_ []byte, b *bolt.Bucket) error { return checkOrder(b) })
}

// CheckPages is the quick part of Check: that the pages form sound trees, and
// that none is both used and free, so that writing will destroy nothing.
func (s *Store) CheckPages() error {
	// bbolt's check runs where a memory fault cannot be caught, so we walk first.
	// It reads the list of free pages unlocked, so it needs the writer's turn.
	err := guard(func() (first error) {
		tx, err := s.db.Begin(true)
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }()
		if err := walkPages(tx); err != nil {
			return err
		}
		for err := range tx.Check() {
			if first == nil {
				first = fmt.Errorf("%w: %w", ErrDamaged, err)
			}
		}
		return first
	})
	if err != nil {
		return fmt.Errorf("check %s: %w", s.path, err)
	}
	return nil
}

func checkOrder(b *bolt.Bucket) error {
	var last []byte
	c := b.Cursor()
	for key, value := c.First(); key != nil; key, value = c.Next() {
		if bytes.Compare(last, key) >= 0 {
			return fmt.Errorf("%w: its keys are out of order at %.80q", ErrDamaged, key)
		}
		if last = key; value == nil && b.Bucket(key) != nil {
			if err := checkOrder(b.Bucket(key)); err != nil {
				return err
			}
		}
	}
	return nil
}

// keySet identifies a set of keys, in whatever order they are added.
type keySet struct {
	size int
	sum  uint64
}

func (s *keySet) add(key []byte) {
	if key != nil {
		s.size, s.sum = s.size+1, s.sum+xxhash.Sum64(key)
	}
}

// checkBeliefs compares each index with the keys that it should hold as a whole,
// because a search for each key would jump all over the file.
func checkBeliefs(tx *bolt.Tx) (map[string]Counts, error) {
	var objects, ranks, recent, supported keySet
	counts, skimmer, evidence := map[string]Counts{}, newSkimmer(), follow(evidenceBucket.in(tx))
	for key, record := range scan(beliefsBucket.in(tx), nil, nil) {
		b, err := skimmer.belief(key, record)
		if data := evidence.get(key); data != nil && err == nil {
			supported.add(key)
			_, err = skimmer.evidence(data)
		}
		if err != nil {
			return nil, err
		}
		objects.add(b.reversed().key())
		ranks.add(rankKey(key, &b))
		recent.add(recentKey(key, &b))
		counts[b.Group()] = counts[b.Group()].Add(countOf(&b, 1))
	}
	for index, wanted := range map[bucket]keySet{objectsBucket: objects, ranksBucket: ranks, recentBucket: recent, evidenceBucket: supported} {
		var stored keySet
		for key := range scan(index.in(tx), nil, nil) {
			stored.add(key)
		}
		if stored != wanted {
			return nil, fmt.Errorf("%w: the %d entries of %s are not those of its %d beliefs", ErrDamaged, stored.size, index, wanted.size)
		}
	}
	stored, err := readCounts(tx)
	if err == nil && !maps.Equal(stored, counts) {
		err = fmt.Errorf("%w: its counts disagree with its beliefs", ErrDamaged)
	}
	return counts, err
}

func checkRecords(tx *bolt.Tx) error {
	records := []*bolt.Bucket{metaBucket.in(tx), patternsBucket.in(tx), predicatesBucket.in(tx), iterationsBucket.in(tx), verdictsBucket.in(tx)}
	records = append(records, proposalsBucket.in(tx), decisionsBucket.in(tx))
	sources, err := readSources(tx)
	if err != nil {
		return err
	}
	for _, source := range sources {
		records = append(records, sourcePart(tx, source.ID, itemsKey))
	}
	for _, b := range records {
		for key, data := range scan(b, nil, nil) {
			if !json.Valid(data) {
				return fmt.Errorf("%w: unreadable record %.80q", ErrDamaged, key)
			}
		}
	}
	for id, data := range scan(changesBucket.in(tx), nil, nil) {
		if _, err := decodeChange(id, data); err != nil {
			return err
		}
	}
	_, _, err = readImports(tx)
	return err
}

func checkDocuments(tx *bolt.Tx) error {
	contents := readContents(tx)
	stored := storedDocuments(contents.Segments)
	for _, id := range contents.Documents {
		if _, found := slices.BinarySearch(stored, id); !found {
			return fmt.Errorf("%w: document %d is in no segment", ErrDamaged, id)
		}
	}
	return nil
}
