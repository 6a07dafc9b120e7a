package reading

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/rs/zerolog"

	"nell/internal/extract"
	"nell/learners/statement"
	"nell/ontology"
)

// Store keeps the heads and the mention index of the last full pass. Both are derived
// data: an unusable file is logged and ignored. It is safe for concurrent use.
type Store struct {
	directory string
	log       zerolog.Logger

	// mu guards the heads file and the cached reader.
	mu        sync.Mutex
	reader    *Reader
	readerKey headsKey
}

// headsKey identifies what a statement.Model is valid for.
type headsKey struct {
	OntologyHash [sha256.Size]byte
	ExtractorID  string
}

type storedHeads struct {
	Key   headsKey
	Model *statement.Model
}

// NewStore returns the store in directory, which the first SavePass creates.
func NewStore(directory string, log zerolog.Logger) *Store {
	return &Store{directory: directory, log: log}
}

// SavePass replaces both files. If model or index is nil, or a write fails, it removes them,
// so that nothing of a withdrawn document remains in use.
func (s *Store) SavePass(ontologyText []byte, extractorID string, model *statement.Model, index *statement.MentionIndex) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reader = nil
	if model != nil && index != nil {
		heads := storedHeads{headsKey{sha256.Sum256(ontologyText), extractorID}, model}
		if err = errors.Join(headsFormat.writeValue(s.directory, heads), mentionsFormat.writeValue(s.directory, index)); err == nil {
			return nil
		}
	}
	return errors.Join(err, headsFormat.removeFile(s.directory), mentionsFormat.removeFile(s.directory))
}

// LoadMentionIndex returns nil if no valid index is stored.
func (s *Store) LoadMentionIndex() *statement.MentionIndex {
	index := new(statement.MentionIndex)
	if !s.loadFile(mentionsFormat, index) {
		return nil
	}
	return index
}

func (s *Store) loadFile(format fileFormat, value any) (isLoaded bool) {
	err := format.readValue(s.directory, value)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.log.Warn().Err(err).Msg("ignoring a file that the next full pass replaces")
	}
	return err == nil
}

// GetReader returns a Reader with the stored heads if they are for ontologyText and
// extractor, and otherwise with those that the names and seeds of o give. It writes nothing.
func (s *Store) GetReader(ctx context.Context, ontologyText []byte, o *ontology.Ontology, extractor extract.Extractor) (*Reader, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := headsKey{sha256.Sum256(ontologyText), extractor.ID()}
	if s.reader != nil && s.readerKey == key {
		return s.reader, nil
	}
	var heads storedHeads
	if !s.loadFile(headsFormat, &heads) || heads.Key != key || len(heads.Model.Categories) != len(o.Categories) || len(heads.Model.Relations) != len(o.Relations) {
		// The text is empty, so that a sentence with a seed pair is not its own training example.
		round, err := statement.Start(ctx, statement.Input{
			Ontology: o, Extractor: extractor,
			CategorySeeds: make([][]statement.Claim, len(o.Categories)), RelationSeeds: make([][]statement.Claim, len(o.Relations)),
		}, newNameTable(o, nil))
		if err != nil {
			return nil, fmt.Errorf("initialize the statement heads: %w", err)
		}
		heads.Model = round.GetModel()
	}
	applier, err := statement.NewApplier(ctx, heads.Model, o, extractor)
	if err != nil {
		return nil, fmt.Errorf("initialize the statement reader: %w", err)
	}
	s.reader, s.readerKey = &Reader{model: heads.Model, applier: applier, ontology: o, extractor: extractor}, key
	return s.reader, nil
}
