package annotate

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"nell/internal/atomicfile"
)

const stateFileName = "state.json"

// state summarizes the last Plan, so that a status request and a `nell learn` with
// nothing to do need neither a corpus snapshot nor a model.
type state struct {
	ModelID string `json:"model_id"`
	// Repository is empty for the compact encoder.
	Repository string `json:"repository,omitempty"`
	// ModelDirectory is where the pretrained encoder was last found.
	ModelDirectory string `json:"model_directory,omitempty"`
	FallbackReason string `json:"fallback_reason,omitempty"`
	WordBudget     int64  `json:"word_budget"`

	TotalWords int64 `json:"total_words"`
	ReadWords  int64 `json:"read_words"`
	// QueuedWords are the unread words of the first volume, and DueWords those of them within the budget.
	QueuedWords int64 `json:"queued_words"`
	DueWords    int64 `json:"due_words"`
	// StopReason names the limit that stopped the encoding, and RequiredBytes the size of the batch that did not fit.
	StopReason    string `json:"stop_reason,omitempty"`
	RequiredBytes int64  `json:"required_bytes,omitempty"`
}

// readState returns the zero state for a missing or invalid file, which leads to a new Plan.
func readState(directory string) (stored state) {
	data, err := os.ReadFile(filepath.Join(directory, stateFileName))
	if err != nil || json.Unmarshal(data, &stored) != nil {
		return state{}
	}
	return stored
}

func (s *Service) getState() state {
	s.stateMu.Lock()
	defer s.stateMu.Unlock()
	return s.state
}

func (s *Service) updateState(update func(*state)) error {
	s.stateMu.Lock()
	defer s.stateMu.Unlock()
	next := s.state
	if update(&next); next == s.state {
		return nil
	}
	if err := s.writeFile(stateFileName, func(w io.Writer) error { return json.NewEncoder(w).Encode(next) }); err != nil {
		return err
	}
	s.state = next
	return nil
}

// writeFile needs stateMu.
func (s *Service) writeFile(name string, write func(io.Writer) error) error {
	if err := os.MkdirAll(s.directory, 0o700); err != nil {
		return fmt.Errorf("store annotations: %w", err)
	}
	s.removePartialFiles()
	return atomicfile.Write(filepath.Join(s.directory, name), write)
}

// CompactModelName is the Status.Model of the compact encoder.
const CompactModelName = "compact"

// Status says how much of the corpus has been annotated, and by which model.
type Status struct {
	// Model is the repository of the pretrained encoder, or "compact". It is empty before the first pass.
	Model string `json:"model"`
	// FallbackReason says why the compact encoder replaces the pretrained one, and FallbackRemedy what to do.
	FallbackReason string `json:"fallback_reason,omitempty"`
	FallbackRemedy string `json:"fallback_remedy,omitempty"`
	// TotalWords is an estimate in a corpus of several volumes.
	TotalWords int64 `json:"total_words"`
	ReadWords  int64 `json:"read_words"`
	// QueuedWords are the words that `nell run` has yet to read, and DueWords those that `nell learn` has.
	QueuedWords int64 `json:"queued_words"`
	DueWords    int64 `json:"due_words"`
	// StopReason names the size limit at which encoding stopped, with the remedy.
	StopReason string `json:"stop_reason,omitempty"`
	DiskBytes  int64  `json:"disk_bytes"`
}

// GetStatus reads no annotation.
func (s *Service) GetStatus() Status {
	last := s.getState()
	status := Status{
		Model: last.Repository, FallbackReason: last.FallbackReason, TotalWords: last.TotalWords, ReadWords: last.ReadWords,
		QueuedWords: last.QueuedWords, DueWords: last.DueWords, StopReason: last.StopReason, DiskBytes: s.GetSize(),
	}
	if last.ModelID != "" && last.Repository == "" {
		status.Model = CompactModelName
	}
	if last.FallbackReason != "" {
		status.FallbackRemedy = "run `nell learn` with network access and without --offline or HF_HUB_OFFLINE, or name a local copy with --model DIR"
	}
	return status
}

// HasDueWork reports whether `nell learn` would encode more.
func (s Status) HasDueWork() bool { return s.DueWords > 0 && s.StopReason == "" }

// FormatShare returns the share of the words read, such as "1.2%". Only all of them are "100%".
func (s Status) FormatShare() string {
	if s.ReadWords >= s.TotalWords {
		return "100%"
	}
	return fmt.Sprintf("%g%%", math.Floor(1000*float64(s.ReadWords)/float64(s.TotalWords))/10)
}

// ComputeVersion identifies the current model and its stored annotations, for a pass's
// fingerprint. It costs one directory listing.
func (s *Service) ComputeVersion() uint64 { return s.store.ComputeVersion(s.getState().ModelID) }

// IsCurrent reports whether a new Plan for the corpus of the last one would have the
// same model and nothing due. It verifies no model files if the last model is the preferred one.
func (s *Service) IsCurrent(ctx context.Context, hasUserDocuments bool) (bool, error) {
	last := s.getState()
	if last.Repository == "" || !s.prefersPretrained(hasUserDocuments) || last.ModelID != s.catalog().PretrainedID {
		selected, fallbackReason, err := s.selectModel(ctx, hasUserDocuments)
		if err != nil || selected.id != last.ModelID {
			return false, err
		}
		if (fallbackReason == "") != (last.FallbackReason == "") {
			if err := s.updateState(func(next *state) { next.FallbackReason = fallbackReason }); err != nil {
				return false, err
			}
		}
	}
	return last.WordBudget == s.getWordBudget() && (last.DueWords == 0 || s.isFull(last)), nil
}

// HasBacklog reports whether there are unread sentences that fit within the size
// limits, or a download has provided a better model than that of the last Plan.
func (s *Service) HasBacklog() bool {
	last := s.getState()
	s.selectionMu.Lock()
	hasNewModel := s.pretrained != nil && last.FallbackReason != ""
	s.selectionMu.Unlock()
	return hasNewModel || last.QueuedWords > 0 && !s.isFull(last)
}

func (s *Service) getWordBudget() int64 { return cmp.Or(s.config.WordBudget, DefaultWordBudget) }

// isFull reports whether the batch that stopped the encoding still does not fit.
func (s *Service) isFull(last state) bool {
	if last.StopReason == "" {
		return false
	}
	room, _ := s.computeRoom()
	return room < last.RequiredBytes
}
