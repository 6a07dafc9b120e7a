package kb

import (
	"errors"
	"fmt"
	"time"

	bolt "go.etcd.io/bbolt"
)

// sourcesBucket holds a bucket for each source, by id, with its summary and the
// buckets of its items (URL: Item as JSON) and their documents (URL: ids).
var sourcesBucket = newBucket("sources")

// SourceKind says how a source is read. The crawler defines further kinds.
type SourceKind string

// The kinds of source that are not fetched.
const (
	// SourceFiles is a file or a folder, watched for changes.
	SourceFiles SourceKind = "files"
	// SourceSample is the embedded sample. It leaves, with all that was learned
	// from it, when a source or an import of the user's arrives.
	SourceSample SourceKind = "sample"
)

// Source is somewhere documents come from.
type Source struct {
	// ID and Added are set by the store. An id is never used twice.
	ID    uint64    `json:"id"`
	Added time.Time `json:"added"`
	// Location is an absolute path or a URL. No two sources share one.
	Location string     `json:"location"`
	Kind     SourceKind `json:"kind"`
	SourceOptions
	// A Paused source is not read, and keeps its documents.
	Paused bool `json:"paused,omitempty"`
	// Problem says why the source as a whole could not be read the last time.
	Problem string `json:"problem,omitempty"`
	// Fates counts its items, Documents what they hold, and Skipped their bad
	// records. The store keeps all three.
	Fates     map[Fate]int `json:"fates,omitempty"`
	Documents int          `json:"documents"`
	Skipped   int          `json:"skipped"`
}

// SourceOptions narrow a source. A zero value stands for the default.
type SourceOptions struct {
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
	Depth   int      `json:"depth,omitempty"`
	Pages   int      `json:"pages,omitempty"`
	// Searches is a search service's budget for any 24 hours.
	Searches int `json:"searches,omitempty"`
}

// IsZero reports whether no option is set.
func (o SourceOptions) IsZero() bool {
	return len(o.Include)+len(o.Exclude) == 0 && o.Depth == 0 && o.Pages == 0 && o.Searches == 0
}

// Sources lists the sources in the order in which they were added.
func (r Reader) Sources() ([]Source, error) { return read(r, readSources) }

func readSources(tx *bolt.Tx) ([]Source, error) {
	return listSummaries[Source](sourcesBucket.in(tx))
}

// Source returns one source, or ErrNotFound.
func (r Reader) Source(id uint64) (Source, error) {
	return read(r, func(tx *bolt.Tx) (Source, error) { return readSource(tx, id) })
}

func readSource(tx *bolt.Tx, id uint64) (source Source, err error) {
	if err := getJSON(sourceHome(tx, id), summaryKey, &source); err != nil {
		return source, fmt.Errorf("source %d: %w", id, err)
	}
	return source, nil
}

// sourceHome returns nil if there is no such source.
func sourceHome(tx *bolt.Tx, id uint64) *bolt.Bucket {
	return sourcesBucket.in(tx).Bucket(numberKey(id))
}

// AddSource stores a source's Location, Kind and options. If the location is
// known already it returns that source as it is, and false.
func (s *Store) AddSource(source Source) (stored Source, added bool, err error) {
	err = s.update(func(tx *bolt.Tx) error {
		known, err := readSources(tx)
		if err != nil {
			return err
		}
		for _, stored = range known {
			if stored.Location == source.Location {
				return nil
			}
		}
		if err := dropSample(tx); err != nil {
			return err
		}
		stored = Source{Added: time.Now().UTC(), Location: source.Location, Kind: source.Kind, SourceOptions: source.SourceOptions}
		if stored.ID, err = sourcesBucket.in(tx).NextSequence(); err != nil {
			return err
		}
		home, err := sourcesBucket.in(tx).CreateBucket(numberKey(stored.ID))
		if err != nil {
			return err
		}
		_, noItems := home.CreateBucket(itemsKey)
		_, noDocuments := home.CreateBucket(documentsKey)
		added = true
		return errors.Join(noItems, noDocuments, putJSON(home, summaryKey, stored))
	})
	return stored, added && err == nil, err
}

// UpdateSource lets change set a source's options, Paused and Problem.
func (s *Store) UpdateSource(id uint64, change func(*Source)) (source Source, err error) {
	err = s.update(func(tx *bolt.Tx) error {
		if source, err = readSource(tx, id); err != nil {
			return err
		}
		change(&source)
		return putJSON(sourceHome(tx, id), summaryKey, source)
	})
	return source, err
}

// RemoveSource forgets a source, with everything in its bucket, and withdraws
// the documents that no other source holds.
func (s *Store) RemoveSource(id uint64) error {
	return s.update(func(tx *bolt.Tx) error {
		if _, err := readSource(tx, id); err != nil {
			return err
		}
		return errors.Join(sourcesBucket.in(tx).DeleteBucket(numberKey(id)), touch(tx))
	})
}

func hasSample(tx *bolt.Tx) (bool, error) {
	sources, err := readSources(tx)
	return len(sources) > 0 && sources[0].Kind == SourceSample, err
}

// dropSample removes the sample, if it is a source, and all it taught.
func dropSample(tx *bolt.Tx) error {
	if has, err := hasSample(tx); !has {
		return err
	}
	only, _ := sourcesBucket.in(tx).Cursor().First()
	if err := sourcesBucket.in(tx).DeleteBucket(only); err != nil {
		return err
	}
	return errors.Join(forgetLearning(tx), touch(tx))
}
