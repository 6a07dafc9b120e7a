// Package kb is the knowledge base: one bbolt file that holds the ontology,
// sources, verdicts, imports, beliefs with their evidence, and history.
//
// A Store is safe for concurrent use, and each of its methods is one
// transaction. A Snapshot has the same reading methods and sees one moment;
// keep it short, because the file cannot reuse pages while it is open. bbolt
// admits one process. docs/formats.md lists the buckets.
package kb

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"nell/internal/atomicfile"
)

// Version is the format of the file that this package reads and writes.
const Version = 1

// The errors that callers branch on.
var (
	ErrDamaged     = errors.New("the knowledge base is damaged")
	ErrNewerFormat = errors.New("the knowledge base was written by a newer nell")
	ErrLocked      = errors.New("the knowledge base is in use by another process")
	ErrNotFound    = errors.New("not found")
)

// bucket names a top-level bucket.
type bucket string

var allBuckets []bucket

// newBucket declares a bucket, which Open creates if the file lacks it.
func newBucket(name string) bucket {
	allBuckets = append(allBuckets, bucket(name))
	return bucket(name)
}

func (b bucket) in(tx *bolt.Tx) *bolt.Bucket { return tx.Bucket([]byte(b)) }

var (
	metaBucket = newBucket("meta")
	versionKey = []byte("version")
)

// Store is an open knowledge base.
type Store struct {
	Reader
	db   *bolt.DB
	path string
}

// Open opens the knowledge base at path, or creates it. It writes nothing to a
// file that it refuses, and does not wait for one that is locked.
func Open(path string) (*Store, error) {
	s := &Store{path: path}
	s.view = func(read func(*bolt.Tx) error) error {
		return guard(func() error { return s.db.View(read) })
	}
	if err := guard(func() error { return s.open(path) }); err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return s, nil
}

func (s *Store) open(path string) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := create(path); err != nil {
			return err
		}
	}
	complete, err := inspect(path)
	if err != nil {
		return err
	}
	if s.db, err = openBolt(path, false); err != nil || complete {
		return err
	}
	if err := s.db.Update(createBuckets); err != nil {
		return errors.Join(err, s.db.Close())
	}
	return nil
}

// create lets the file appear whole or not at all, so that an empty or
// unstamped file is always a damaged one.
func create(path string) error {
	return atomicfile.Create(path, func(temporary string) error {
		db, err := openBolt(temporary, false)
		if err != nil {
			return err
		}
		return errors.Join(db.Update(createBuckets), db.Close())
	})
}

func createBuckets(tx *bolt.Tx) error {
	for _, b := range allBuckets {
		if _, err := tx.CreateBucketIfNotExists([]byte(b)); err != nil {
			return err
		}
	}
	return putJSON(metaBucket.in(tx), versionKey, Version)
}

// inspect opens the file read-only, which touches only its header, and checks
// its length and version. It reports whether all buckets exist.
func inspect(path string) (complete bool, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return false, err
	}
	if info.Size() == 0 {
		return false, fmt.Errorf("%w: the file is empty", ErrDamaged)
	}
	db, err := openBolt(path, true)
	var system syscall.Errno
	if err != nil && !errors.Is(err, ErrLocked) && !errors.As(err, &system) {
		err = fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if err != nil {
		return false, err
	}
	defer db.Close()
	err = db.View(func(tx *bolt.Tx) error {
		// Measured again under the lock: its last holder may have grown the file.
		if info, err := os.Stat(path); err == nil && info.Size() < tx.Size() {
			return fmt.Errorf("%w: it is cut short at %d of %d bytes", ErrDamaged, info.Size(), tx.Size())
		}
		var version int
		if getJSON(metaBucket.in(tx), versionKey, &version) != nil {
			return fmt.Errorf("%w: it has no format version", ErrDamaged)
		}
		if version > Version {
			return fmt.Errorf("%w (format %d; this one reads %d): upgrade nell", ErrNewerFormat, version, Version)
		}
		complete = true
		for _, b := range allBuckets {
			complete = complete && b.in(tx) != nil
		}
		return nil
	})
	return complete, err
}

func openBolt(path string, readOnly bool) (db *bolt.DB, err error) {
	options := &bolt.Options{Timeout: time.Nanosecond, ReadOnly: readOnly, FreelistType: bolt.FreelistMapType}
	var file *os.File
	options.OpenFile = func(name string, flag int, mode os.FileMode) (opened *os.File, err error) {
		if opened, err = os.OpenFile(name, flag&^os.O_CREATE, mode); db == nil {
			file = opened
		}
		return opened, err
	}
	// Growing the map waits for every reader, and new readers wait behind it,
	// so reserve the address space at once. Windows would grow the file to match.
	if !readOnly && runtime.GOOS != "windows" {
		options.InitialMmapSize = min(64<<30, math.MaxInt/4)
	}
	db, err = bolt.Open(path, 0o600, options)
	if errors.Is(err, syscall.ENOMEM) { // address space is rationed, as by ulimit -v
		options.InitialMmapSize = 0
		db, err = bolt.Open(path, 0o600, options)
	}
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, ErrLocked
	}
	if err != nil {
		return nil, err
	}
	// The lock is worth nothing if its last holder has put another file in place.
	locked, _ := file.Stat()
	if current, _ := os.Stat(path); !os.SameFile(locked, current) {
		return nil, errors.Join(ErrLocked, db.Close())
	}
	allowReadAhead(db, options.InitialMmapSize)
	db.AllocSize = 1 << 20 // the default makes the smallest file 16 MB
	return db, nil
}

// guard turns the panics and memory faults with which bbolt meets a damaged
// page into ErrDamaged.
func guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", ErrDamaged, cause)
		}
	}()
	return work()
}

func (s *Store) update(write func(*bolt.Tx) error) error {
	return guard(func() error { return s.db.Update(write) })
}

// Close waits for open snapshots and releases the file.
func (s *Store) Close() error { return s.db.Close() }
