package annotate

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"nell/internal/extract"
	"nell/internal/extract/modelhub"
)

// MinDownloadInterval is the least time between a failed download and the next attempt.
const MinDownloadInterval = time.Minute

// model is an extract.Extractor that loads its weights at the first Annotate.
type model struct {
	id string
	// repository and directory are empty for the compact encoder.
	repository, directory string
	wordsPerSecond        int64
	load                  func() (extract.Extractor, error)

	mu     sync.Mutex
	loaded extract.Extractor
}

func (m *model) ID() string { return m.id }

func (m *model) Annotate(ctx context.Context, sentences []string) ([]extract.Annotation, error) {
	extractor, err := m.getExtractor()
	if err != nil {
		return nil, err
	}
	return extractor.Annotate(ctx, sentences)
}

// getExtractor does not remember a failure, so a later call can succeed.
func (m *model) getExtractor() (extract.Extractor, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.loaded == nil {
		loaded, err := m.load()
		if err != nil {
			return nil, fmt.Errorf("load the model in %s: %w", m.directory, err)
		}
		m.loaded = loaded
	}
	return m.loaded, nil
}

func (m *model) isPretrained() bool { return m.repository != "" }

// GetExtractor returns the best model that needs no download. It stores nothing.
// Without hasUserDocuments, as for the built-in sample, that is the compact encoder.
func (s *Service) GetExtractor(ctx context.Context, hasUserDocuments bool) (extract.Extractor, error) {
	selected, _, err := s.selectModel(ctx, hasUserDocuments)
	if err != nil {
		return nil, err
	}
	return selected, nil
}

// ListExtractors returns every model that config allows and that can be had, for a
// worker, which has no data directory. It downloads the pretrained encoder if necessary.
func ListExtractors(ctx context.Context, config Config) ([]extract.Extractor, error) {
	s := newService(config)
	if _, _, err := s.selectModel(ctx, true); err != nil {
		return nil, err
	}
	if err := s.Download(ctx); err != nil {
		return nil, err
	}
	if s.pretrained == nil {
		return []extract.Extractor{s.getCompact()}, nil
	}
	return []extract.Extractor{s.getCompact(), s.pretrained}, nil
}

// prefersPretrained reports whether the pretrained encoder is to be used if it can be had.
func (s *Service) prefersPretrained(hasUserDocuments bool) bool {
	if !hasUserDocuments || s.config.Model == ModelNone || s.catalog().Pretrained == nil {
		return false
	}
	last := s.getState()
	return s.config.Model != "" || last.ModelID == "" || last.Repository != "" || last.FallbackReason != ""
}

// selectModel never uses the network. fallbackReason is set if the compact encoder
// replaces the pretrained one. Only an unusable ModelChoice directory is an error.
func (s *Service) selectModel(ctx context.Context, hasUserDocuments bool) (selected *model, fallbackReason string, err error) {
	if !s.prefersPretrained(hasUserDocuments) {
		return s.getCompact(), "", nil
	}
	compact := s.getCompact()
	s.selectionMu.Lock()
	defer s.selectionMu.Unlock()
	if s.pretrained == nil && s.fallbackReason == "" {
		if err := s.findLocalCopy(ctx); err != nil {
			return nil, "", err
		}
	}
	if s.pretrained != nil {
		return s.pretrained, "", nil
	}
	return compact, s.fallbackReason, nil
}

func (s *Service) getCompact() *model {
	s.selectionMu.Lock()
	defer s.selectionMu.Unlock()
	if s.compact == nil {
		catalog := s.catalog()
		s.compact = &model{id: catalog.Compact.ID(), wordsPerSecond: catalog.CompactSpeed, loaded: catalog.Compact}
	}
	return s.compact
}

// findLocalCopy tries the chosen directory, or else the one last used and then the cache.
// It sets pretrained or fallbackReason, and needs selectionMu.
func (s *Service) findLocalCopy(ctx context.Context) error {
	directories := []string{s.getState().ModelDirectory, ""}
	if s.config.Model.IsDirectory() {
		directories = []string{string(s.config.Model)}
	}
	for _, candidate := range directories {
		directory, err := modelhub.Resolve(ctx, *s.catalog().Pretrained, modelhub.Options{Directory: candidate, Offline: true})
		if err == nil {
			s.setPretrained(directory)
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if s.config.Model.IsDirectory() {
			return fmt.Errorf("--model: %w", err)
		}
	}
	s.fallbackReason = s.catalog().Pretrained.Repository + " has not been downloaded yet"
	return nil
}

// setPretrained needs selectionMu.
func (s *Service) setPretrained(directory string) {
	catalog := s.catalog()
	s.fallbackReason, s.pretrained = "", &model{
		id: catalog.PretrainedID, repository: catalog.Pretrained.Repository, directory: directory, wordsPerSecond: catalog.PretrainedSpeed,
		load: func() (extract.Extractor, error) { return catalog.LoadPretrained(directory) },
	}
}

// NeedsDownload reports whether a model selection has missed the pretrained encoder,
// and Download would try to get it now.
func (s *Service) NeedsDownload() bool {
	s.selectionMu.Lock()
	defer s.selectionMu.Unlock()
	return s.config.Model == ModelAuto && s.fallbackReason != "" && time.Since(s.downloadFailed) >= MinDownloadInterval
}

// Download gets the pretrained encoder if NeedsDownload. A failure is not returned,
// but becomes the FallbackReason of the Status. The only error is that of ctx.
func (s *Service) Download(ctx context.Context) error {
	if !s.NeedsDownload() {
		return nil
	}
	var progress Progress
	directory, err := modelhub.Resolve(ctx, *s.catalog().Pretrained, modelhub.Options{
		Offline: s.config.Offline,
		OnStart: func(pretrained modelhub.Model, bytes int64) {
			size := humanize.Bytes(uint64(bytes))
			s.config.Log.Info().Str("model", pretrained.Repository).Str("size", size).Msg("downloading the sentence encoder")
			notice := fmt.Sprintf("Downloading the sentence encoder %s (%s) into the Hugging Face cache. --offline forbids this.", pretrained.Repository, size)
			progress = s.startProgress("downloading "+pretrained.Repository, "bytes", bytes, notice)
		},
		OnProgress: func(done, total int64) { progress.Update(done, total) },
	})
	if progress.End != nil {
		progress.End()
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	s.recordDownload(directory, err)
	return nil
}

func (s *Service) recordDownload(directory string, failure error) {
	s.selectionMu.Lock()
	defer s.selectionMu.Unlock()
	if failure == nil {
		s.setPretrained(directory)
		return
	}
	if s.pretrained != nil { // a concurrent download succeeded
		return
	}
	if failure.Error() != s.fallbackReason {
		s.config.Log.Warn().Err(failure).Msg("using the compact encoder")
	}
	s.fallbackReason, s.downloadFailed = failure.Error(), time.Now()
	if last := s.getState(); last.FallbackReason != "" {
		if err := s.updateState(func(next *state) { next.FallbackReason = failure.Error() }); err != nil {
			s.config.Log.Warn().Err(err).Msg("the reason for using the compact encoder was not stored")
		}
	}
}
