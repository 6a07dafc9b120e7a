package kb

import (
	"errors"
	"fmt"
	"io"

	bolt "go.etcd.io/bbolt"

	"nell/internal/atomicfile"
)

// Size is how many bytes WriteTo writes.
func (s *Snapshot) Size() int64 { return s.tx.Size() }

// WriteTo writes a file that Open accepts.
func (s *Snapshot) WriteTo(w io.Writer) (int64, error) { return s.tx.WriteTo(w) }

// Restore replaces everything with the contents of another knowledge base, in
// one transaction. The revision and the ids of sources go on counting.
func (s *Store) Restore(path string) error {
	from, err := Open(path)
	if err != nil {
		return err
	}
	defer from.Close()
	return from.view(func(source *bolt.Tx) error {
		return s.update(func(tx *bolt.Tx) error {
			for _, name := range allBuckets {
				before := name.in(tx).Sequence()
				if err := tx.DeleteBucket([]byte(name)); err != nil {
					return err
				}
				b, err := tx.CreateBucket([]byte(name))
				if err == nil {
					err = copyBucket(b, name.in(source))
				}
				if err == nil && (name == metaBucket || name == sourcesBucket) {
					err = b.SetSequence(max(before, b.Sequence()))
				}
				if err != nil {
					return err
				}
			}
			return touch(tx)
		})
	})
}

func copyBucket(to, from *bolt.Bucket) error {
	to.FillPercent = 0.9
	for key, value := range scan(from, nil, nil) {
		var err error
		if value == nil && from.Bucket(key) != nil {
			var nested *bolt.Bucket
			if nested, err = to.CreateBucket(key); err == nil {
				err = copyBucket(nested, from.Bucket(key))
			}
		} else {
			err = to.Put(key, value) // the source outlasts the transaction
		}
		if err != nil {
			return err
		}
	}
	return to.SetSequence(from.Sequence())
}

// minWasted is the free space under which compacting is not worth its time.
const minWasted = 16 << 20

// Compact rewrites the file if most of it is free pages, which bbolt reuses but
// never gives back. Nothing else may use the store meanwhile.
func (s *Store) Compact() error {
	var size int64
	if err := s.view(func(tx *bolt.Tx) error { size = tx.Size(); return nil }); err != nil {
		return err
	}
	wasted := int64(s.db.Stats().FreePageN) * int64(s.db.Info().PageSize)
	// Closing the file to replace it would let another process write to the old one.
	if wasted < minWasted || wasted < size/2 || atomicfile.OpenFilesStay {
		return nil
	}
	// The copy is locked before it takes the file's place, so no process slips in.
	var compact *bolt.DB
	err := atomicfile.Build(s.path, func(temporary string) (err error) {
		if compact, err = openBolt(temporary, false); err != nil {
			return err
		}
		return guard(func() error { return bolt.Compact(compact, s.db, 64<<20) })
	})
	if err == nil {
		s.db, compact = compact, s.db
	}
	if compact != nil {
		err = errors.Join(err, compact.Close())
	}
	if err != nil {
		return fmt.Errorf("compact %s: %w", s.path, err)
	}
	return nil
}
