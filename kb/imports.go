package kb

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

// importsBucket holds a bucket for each import, with its summary and the
// buckets of its facts (fact key) and of its candidates (fact key, view: whole belief).
var importsBucket = newBucket("imports")

var (
	summaryKey  = []byte("summary")
	factsKey    = []byte("facts")
	proposedKey = []byte("proposed")
)

// Import is knowledge from outside. Its facts are believed at once, and the next
// iteration learns from all of it.
type Import struct {
	// Name says where it came from, such as the file's name.
	Name string
	// Facts are trusted. Proposed are another extractor's candidates.
	Facts    []Fact
	Proposed []Belief
	// Ontology, if set, is stored in the same transaction.
	Ontology *OntologyFile
}

// ImportSummary describes all that was imported under one name.
type ImportSummary struct {
	Name     string    `json:"name"`
	When     time.Time `json:"when"`
	Facts    int       `json:"facts"`
	Proposed int       `json:"proposed"`
}

// Import stores all of it or none, adding to any earlier import of its name.
func (s *Store) Import(in Import) error {
	var facts, proposed batch
	for _, fact := range in.Facts {
		if err := fact.Validate(); err != nil {
			return err
		}
		facts.put(fact.key(), present)
	}
	for i := range in.Proposed {
		b := &in.Proposed[i]
		if err := b.Validate(); err != nil {
			return err
		}
		key := b.key()
		if len(b.Evidence) > 0 {
			key = append(key, b.Evidence[0].View...)
		}
		proposed.put(key, encodeWhole(b))
	}
	in.Facts, in.Proposed = nil, nil // their memory is needed for the transaction
	return s.update(func(tx *bolt.Tx) error {
		if err := dropSample(tx); err != nil {
			return err
		}
		home, err := importsBucket.in(tx).CreateBucketIfNotExists(fieldsKey(in.Name))
		if err != nil {
			return err
		}
		summary := ImportSummary{Name: in.Name, When: time.Now().UTC()}
		if summary.Facts, err = addTo(home, factsKey, facts); err != nil {
			return err
		}
		if summary.Proposed, err = addTo(home, proposedKey, proposed); err != nil {
			return err
		}
		if in.Ontology != nil {
			err = putJSON(metaBucket.in(tx), ontologyKey, in.Ontology)
		}
		return errors.Join(err, putJSON(home, summaryKey, summary), showImported(tx, facts), touch(tx))
	})
}

// addTo applies the writes to a nested bucket, and returns its size.
func addTo(parent *bolt.Bucket, name []byte, writes batch) (size int, err error) {
	b, err := parent.CreateBucketIfNotExists(name)
	if err != nil {
		return 0, err
	}
	err = writes.apply(b)
	for range scan(b, nil, nil) {
		size++
	}
	return size, err
}

// RemoveImport withdraws all that was imported under a name.
func (s *Store) RemoveImport(name string) error {
	return s.update(func(tx *bolt.Tx) error {
		if importsBucket.in(tx).Bucket(fieldsKey(name)) == nil {
			return fmt.Errorf("import %s: %w", name, ErrNotFound)
		}
		return errors.Join(hideImported(tx, fieldsKey(name)), importsBucket.in(tx).DeleteBucket(fieldsKey(name)), touch(tx))
	})
}

// Imports lists the imports by name.
func (r Reader) Imports() ([]ImportSummary, error) {
	return read(r, func(tx *bolt.Tx) ([]ImportSummary, error) {
		return listSummaries[ImportSummary](importsBucket.in(tx))
	})
}

// listSummaries decodes the summary of each bucket in parent.
func listSummaries[T any](parent *bolt.Bucket) (summaries []T, err error) {
	for name := range scan(parent, nil, nil) {
		var summary T
		if err := getJSON(parent.Bucket(name), summaryKey, &summary); err != nil {
			return nil, err
		}
		summaries = append(summaries, summary)
	}
	return summaries, nil
}

// importedKeys returns the key of each trusted fact once, in order, however many
// imports state it.
func importedKeys(tx *bolt.Tx) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var heads []*follower
		for name := range scan(importsBucket.in(tx), nil, nil) {
			heads = append(heads, follow(importsBucket.in(tx).Bucket(name).Bucket(factsKey)))
		}
		byKey := func(x, y *follower) int { return bytes.Compare(x.key, y.key) }
		heads = slices.DeleteFunc(heads, func(f *follower) bool { return f.key == nil })
		slices.SortFunc(heads, byKey)
		for last := []byte(nil); len(heads) > 0; {
			first := heads[0]
			if !bytes.Equal(first.key, last) && !yield(first.key) {
				return
			}
			last = first.key
			if first.key, _ = first.cursor.Next(); first.key == nil {
				heads = heads[1:]
				continue
			}
			place, _ := slices.BinarySearchFunc(heads[1:], first, byKey)
			copy(heads, heads[1:place+1])
			heads[place] = first
		}
	}
}

// importedCandidates yields their keys and whole beliefs.
func importedCandidates(tx *bolt.Tx) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, data []byte) bool) {
		for name := range scan(importsBucket.in(tx), nil, nil) {
			for key, data := range scan(importsBucket.in(tx).Bucket(name).Bucket(proposedKey), nil, nil) {
				if !yield(key, data) {
					return
				}
			}
		}
	}
}

func readImports(tx *bolt.Tx) (facts []Fact, proposed []Belief, err error) {
	for key := range importedKeys(tx) {
		fact, err := decodeFact(key)
		if err != nil {
			return nil, nil, err
		}
		facts = append(facts, fact)
	}
	for key, data := range importedCandidates(tx) {
		b, err := decodeWhole(key, data)
		if err != nil {
			return nil, nil, err
		}
		proposed = append(proposed, b)
	}
	return facts, proposed, nil
}

// ImportedFacts yields each trusted fact, under the names that its things have now.
func (r Reader) ImportedFacts() iter.Seq2[Fact, error] {
	return stream(r, func(tx *bolt.Tx, yield func(Fact) bool) error {
		for key := range importedKeys(tx) {
			fact, err := decodeFact(key)
			if err == nil {
				fact, err = rename(tx, fact)
			}
			if err != nil || !yield(fact) {
				return err
			}
		}
		return nil
	})
}
