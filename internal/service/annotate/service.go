// Package annotate connects the sentence encoder to learning. It chooses and downloads
// the model, decides which sentences the work budget covers, encodes them on all
// cores or through workers, and gives a pass the stored results.
//
// A Service belongs to one data directory. Its methods are safe for concurrent use,
// except that only one Plan may be made or used at a time. A Plan is the work that one
// corpus snapshot needs, and an Annotated is what a pass reads.
package annotate

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"nell/internal/atomicfile"
	"nell/internal/extract"
	"nell/internal/extract/store"
)

// The defaults of Config.
const (
	DefaultWordBudget = 500_000
	DefaultSizeLimit  = 2_000_000_000
)

// Config configures a Service. The zero value downloads nothing.
type Config struct {
	Model ModelChoice
	// Offline forbids the download.
	Offline bool
	// WordBudget and SizeLimit are in words and bytes. 0 means the default.
	WordBudget, SizeLimit int64
	// GetDiskRoom, if set, returns how many more bytes the data directory may hold.
	GetDiskRoom func() int64
	// Catalog replaces the built-in models. Of those, a test binary has only the compact one.
	Catalog *Catalog
	// Remote, if set, encodes on other machines.
	Remote Remote
	// StartProgress, if set, displays long work. The notice, if not empty, is shown once.
	StartProgress func(stage, unit string, total int64, notice string) Progress
	Log           zerolog.Logger
}

// Progress is the display of one piece of work.
type Progress struct {
	Update func(done, total int64)
	End    func()
}

// Remote encodes sentences on other machines.
type Remote interface {
	// CountEncoderCores returns how many batches can be encoded at once with modelID.
	CountEncoderCores(modelID string) int
	// Annotate returns a validated annotation for each sentence.
	Annotate(ctx context.Context, modelID string, sentences []string) ([]extract.Annotation, error)
}

// Service manages the annotations of one data directory.
type Service struct {
	config    Config
	directory string
	store     *store.Store
	catalog   func() *Catalog

	// selectionMu guards the model selection. It is not held during a download.
	selectionMu sync.Mutex
	compact     *model
	pretrained  *model // nil until its files have been verified
	// fallbackReason says why pretrained is nil. It is empty until the local copies have been tried.
	fallbackReason string
	// downloadFailed is the time of the last failed download.
	downloadFailed time.Time

	stateMu sync.Mutex
	state   state
}

// Open returns the service of the annotations in directory. It writes nothing and loads no model.
func Open(directory string, config Config) *Service {
	s := newService(config)
	s.directory, s.store, s.state = directory, store.New(directory), readState(directory)
	return s
}

// newService returns a Service that can only select and download models.
func newService(config Config) *Service {
	s := &Service{config: config}
	s.catalog = sync.OnceValue(func() *Catalog {
		if config.Catalog != nil {
			return config.Catalog
		}
		catalog := NewBuiltInCatalog()
		if testing.Testing() { // no test may reach the hub, or depend on the contents of the user's cache
			catalog.Pretrained = nil
		}
		return catalog
	})
	return s
}

func (s *Service) startProgress(stage, unit string, total int64, notice string) Progress {
	if s.config.StartProgress == nil {
		return Progress{Update: func(int64, int64) {}, End: func() {}}
	}
	return s.config.StartProgress(stage, unit, total, notice)
}

// GetSize returns the bytes of all stored annotations.
func (s *Service) GetSize() int64 { return s.store.GetTotalSize() }

// removePartialFiles deletes the temporary files of a process that was killed.
func (s *Service) removePartialFiles() {
	entries, _ := os.ReadDir(s.directory)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), atomicfile.Suffix) {
			_ = os.Remove(filepath.Join(s.directory, entry.Name())) // it only wastes space
		}
	}
}
