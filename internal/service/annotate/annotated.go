package annotate

import (
	"context"
	"slices"
	"sync"

	"nell/internal/extract"
	"nell/internal/extract/store"
)

// maxNamesSize is the size, in bytes, beyond which the stored annotations of predicate
// names are deleted. They have no list of live keys to be collected by.
const maxNamesSize = 16 << 20

// makeNamesID keeps the annotations of predicate names apart from those of sentences,
// so that they do not change ComputeVersion.
func makeNamesID(modelID string) string { return modelID + " (predicate names)" }

// Annotated is what a pass reads. Its vectors are invalid after Close.
type Annotated struct {
	// Sentences are the snapshot's annotated sentences, in index order.
	Sentences []extract.Sentence
	// Extractor stores its results, and loads the model only for a text that is not stored.
	Extractor extract.Extractor
	// Version is the result of Service.ComputeVersion for these annotations.
	Version uint64

	view *store.View
}

// OpenAnnotated returns what is stored now. While the pretrained encoder has sentences
// due and has stored less than the compact one, it returns the compact one's, so that
// beliefs do not disappear during the change of model.
func (p *Plan) OpenAnnotated() (*Annotated, error) {
	s, selected := p.service, p.model
	if compact := s.getCompact(); p.dueWords > 0 && s.store.GetModelSize(compact.id) > s.store.GetModelSize(selected.id) {
		selected = compact
	}
	view, err := s.store.OpenView(selected.id)
	if err != nil {
		return nil, err
	}
	annotated := &Annotated{Extractor: &storedExtractor{model: selected, service: s}, Version: s.store.ComputeVersion(selected.id), view: view}
	for index, key := range p.keys {
		if annotation, found := view.FindAnnotation(key); found {
			sentence := extract.Sentence{Index: int32(index), Text: p.corpus.Snapshot.SentenceText(int32(index)), Annotation: annotation}
			annotated.Sentences = append(annotated.Sentences, sentence)
		}
	}
	return annotated, nil
}

// Close releases the mapped files.
func (a *Annotated) Close() error { return a.view.Close() }

// storedExtractor is a model behind the store. It is meant for a few short texts.
type storedExtractor struct {
	*model
	service *Service
	// mu keeps concurrent calls from storing a text twice.
	mu sync.Mutex
}

func (e *storedExtractor) Annotate(ctx context.Context, texts []string) ([]extract.Annotation, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	view, err := e.service.store.OpenView(makeNamesID(e.id))
	if err != nil {
		return nil, err
	}
	defer view.Close()
	annotations := make([]extract.Annotation, len(texts))
	var missingIndexes []int
	var missingTexts []string
	for i, text := range texts {
		if annotation, found := view.FindAnnotation(store.HashSentence(text)); found {
			annotations[i] = extract.Annotation{Spans: annotation.Spans, Vectors: slices.Clone(annotation.Vectors)}
		} else {
			missingIndexes, missingTexts = append(missingIndexes, i), append(missingTexts, text)
		}
	}
	if len(missingTexts) == 0 {
		return annotations, nil
	}
	computed, err := e.model.Annotate(ctx, missingTexts)
	if err != nil {
		return nil, err
	}
	encoded, err := store.EncodeBatch(missingTexts, computed)
	if err != nil {
		return nil, err
	}
	for k, i := range missingIndexes {
		annotations[i] = computed[k]
	}
	if room, _ := e.service.computeRoom(); room < int64(len(encoded)) {
		return annotations, nil
	}
	return annotations, e.service.store.Append(makeNamesID(e.id), encoded)
}
