// Package daemon is the loop, its schedule, and every user operation, written
// once for the command line, HTTP and MCP.
//
// A Daemon owns one data folder and is safe for concurrent use. Learn reads and
// learns once; Run does so for ever. Every other operation works with or
// without Run, and what it stores is noticed by the loop within a second.
package daemon

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/rs/zerolog"
	"golang.org/x/sync/semaphore"

	"nell/corpus"
	"nell/internal/service/annotate"
	"nell/internal/service/reading"
	"nell/kb"
	"nell/workers"
)

// The names of what a data folder holds.
const (
	storeName       = "kb.db"
	corpusName      = "corpus"
	packPattern     = corpusName + "/????????????????.jsonl.zst"
	annotationsName = "annotations"
	backupsName     = "backups"
	snapshotsName   = "snapshots"
	taxonomyName    = "taxonomy.json"
	tokenName       = "token"
	// ConfigName is the config file that is read unless another is named.
	ConfigName    = "config.yaml"
	restorePrefix = ".restore."
	// replacedPrefix starts the folders to which restore moves what it replaces.
	replacedPrefix = "replaced-"
)

// ErrNoData means that the data folder holds no knowledge base yet.
var ErrNoData = errors.New("there is no knowledge base")

// Options say how to open a data folder.
type Options struct {
	Dir string
	// Create is for work that adds to the folder. It makes a knowledge base if
	// there is none, and otherwise checks its pages and compacts it first.
	Create bool
	// Log discards everything if it is the zero value.
	Log      zerolog.Logger
	Settings Settings
	// Catalog, if set, replaces the built-in sentence encoders.
	Catalog *annotate.Catalog
}

// Daemon is an open data folder.
type Daemon struct {
	// Dir is absolute.
	Dir      string
	KB       *kb.Store
	Log      zerolog.Logger
	Settings Settings

	realDir     string // Dir without symbolic links
	digest      atomic.Pointer[digest]
	segments    *segments
	annotator   *annotate.Service
	ontology    ontologyCache
	outlooks    outlookCache
	board       board
	watcher     watcher
	learner     learner
	leases      leases
	crawling    crawling
	pool        *workers.Pool // nil without a NATS server
	readers     readers
	readerStore *reading.Store
	memos       memos
	taxonomies  taxonomies
	surveys     surveyCache
	deciding    sync.Mutex // held while a proposal is decided
	running     atomic.Bool
	passDue     atomic.Bool
	scanDue     chan struct{}
	wake        chan struct{}
}

// Open opens a data folder. It fails with kb.ErrLocked, at once, if another
// process has it open.
func Open(options Options) (*Daemon, error) {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	if err := prepareFolder(dir, options.Create); err != nil {
		return nil, err
	}
	d := &Daemon{Dir: dir, Log: options.Log, Settings: options.Settings, wake: make(chan struct{}, 1), scanDue: make(chan struct{}, 1)}
	d.watcher = watcher{turn: semaphore.NewWeighted(1), seen: map[uint64]listing{}}
	d.learner.turn, d.leases.turn = semaphore.NewWeighted(1), semaphore.NewWeighted(1)
	if d.KB, err = kb.Open(filepath.Join(dir, storeName)); err != nil {
		return nil, err
	}
	if err := d.load(options.Create); err != nil {
		return nil, errors.Join(err, d.KB.Close())
	}
	d.openAnnotator(options.Catalog)
	d.readerStore = reading.NewStore(filepath.Join(dir, readerFolder), d.Log)
	return d, nil
}

func (d *Daemon) load(writing bool) error {
	if writing {
		if err := d.readyToWrite(); err != nil {
			return err
		}
	}
	store, err := corpus.Open(filepath.Join(d.Dir, corpusName))
	if err != nil {
		return err
	}
	if d.realDir, err = realPath(d.Dir); err != nil {
		return err
	}
	d.segments = &segments{Store: store}
	if err := d.loadOntology(); err != nil {
		return err
	}
	return d.hireWorkers()
}

// prepareFolder refuses to start afresh beside documents that a lost store
// once listed, because they would be collected as orphans.
func prepareFolder(dir string, create bool) error {
	if _, err := os.Stat(filepath.Join(dir, storeName)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if packs, _ := fs.Glob(os.DirFS(dir), packPattern); len(packs) > 0 {
		return fmt.Errorf("%w: %s holds documents, but its %s is missing", kb.ErrDamaged, dir, storeName)
	}
	if !create {
		return fmt.Errorf("%w in %s: make one with `nell learn SOURCE...`, or name its folder with --data", ErrNoData, dir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("create the data folder: %w", err)
	}
	return nil
}

// Close releases the folder. Run and every operation must have returned.
func (d *Daemon) Close() error {
	d.taxonomies.stop()
	d.dropPass()
	d.leases.keep(nil)
	if d.pool != nil {
		d.pool.Close()
	}
	return d.KB.Close()
}

// Running reports whether Run is.
func (d *Daemon) Running() bool { return d.running.Load() }

// Wake makes the loop look for work now rather than within a second.
func (d *Daemon) Wake() { signal(d.wake) }

// signal leaves one wake-up call in a channel that has room for one.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
