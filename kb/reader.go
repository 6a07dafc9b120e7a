package kb

import (
	"iter"

	bolt "go.etcd.io/bbolt"
)

// Reader has the methods that read, for both Store and Snapshot.
type Reader struct {
	view func(func(*bolt.Tx) error) error
}

// readerIn reads within a transaction that is open already.
func readerIn(tx *bolt.Tx) Reader {
	return Reader{view: func(read func(*bolt.Tx) error) error { return guard(func() error { return read(tx) }) }}
}

// Snapshot is the knowledge base at one moment, for one goroutine.
type Snapshot struct {
	Reader
	tx *bolt.Tx
}

// Snapshot returns a consistent view, which the caller must close. Until then it
// must not use the Store itself: on Windows, a write that grows the file waits for
// the snapshot, and the caller would wait for that write.
func (s *Store) Snapshot() (*Snapshot, error) {
	tx, err := s.db.Begin(false)
	if err != nil {
		return nil, err
	}
	return &Snapshot{Reader: readerIn(tx), tx: tx}, nil
}

// Close ends the view.
func (s *Snapshot) Close() error { return s.tx.Rollback() }

// read runs get in a transaction and returns its result.
func read[T any](r Reader, get func(*bolt.Tx) (T, error)) (result T, err error) {
	err = r.view(func(tx *bolt.Tx) error {
		result, err = get(tx)
		return err
	})
	return result, err
}

// stream runs walk in a transaction, and yields its error last.
func stream[T any](r Reader, walk func(tx *bolt.Tx, yield func(T) bool) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		if err := r.view(func(tx *bolt.Tx) error { return walk(tx, func(value T) bool { return yield(value, nil) }) }); err != nil {
			yield(*new(T), err)
		}
	}
}
