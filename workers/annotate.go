package workers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"nell/crawler"
	"nell/internal/extract"
	"nell/internal/extract/store"
)

// sentenceQueuePrefix starts the queues that take a sentenceJob in, and give a batch of annotations out.
// Each model has its own, so a job reaches only the workers that have its model.
const sentenceQueuePrefix = "sentences-"

func makeSentenceQueue(modelID string) queue {
	return queue(fmt.Sprintf("%s%016x", sentenceQueuePrefix, xxhash.Sum64String(modelID)))
}

func (q queue) isForSentences() bool { return strings.HasPrefix(string(q), sentenceQueuePrefix) }

// sentenceJob holds bytes, because JSON would replace invalid UTF-8 in a string and so change its hash.
type sentenceJob struct {
	Sentences [][]byte `json:"sentences"`
}

// AddExtractor makes the worker encode sentences for the daemons that use extractor's model. Call it before Run.
func (w *Worker) AddExtractor(extractor extract.Extractor) {
	w.member.Models = append(w.member.Models, extractor.ID())
	w.handlers[makeSentenceQueue(extractor.ID())] = func(ctx context.Context, input []byte) ([]byte, error) {
		var job sentenceJob
		if err := json.Unmarshal(input, &job); err != nil {
			return nil, fmt.Errorf("decode the sentences: %w", err)
		}
		sentences := make([]string, len(job.Sentences))
		for i, sentence := range job.Sentences {
			sentences[i] = string(sentence)
		}
		annotations, err := extractor.Annotate(ctx, sentences)
		if err != nil {
			return nil, err
		}
		return store.EncodeBatch(sentences, annotations)
	}
}

// CountEncoderCores returns the cores of the reachable workers that have modelID.
func (p *Pool) CountEncoderCores(modelID string) int {
	return p.countQueueCores(makeSentenceQueue(modelID))
}

func (p *Pool) countQueueCores(q queue) (coreCount int) {
	if !p.link.IsConnected() {
		return 0
	}
	p.each(func(m Member) {
		if slices.ContainsFunc(m.Models, func(id string) bool { return makeSentenceQueue(id) == q }) {
			coreCount += m.Cores
		}
	})
	return coreCount
}

// Annotate has a worker with modelID encode sentences. It does not wait for one to appear.
func (p *Pool) Annotate(ctx context.Context, modelID string, sentences []string) (annotations []extract.Annotation, err error) {
	job := sentenceJob{Sentences: make([][]byte, len(sentences))}
	for i, sentence := range sentences {
		job.Sentences[i] = []byte(sentence)
	}
	input, err := json.Marshal(job)
	if err != nil {
		return nil, err
	}
	decodeOutput := func(output []byte) (err error) {
		annotations, err = store.DecodeBatch(output, sentences)
		return err
	}
	for attempt := range maxAttempts {
		if p.CountEncoderCores(modelID) == 0 {
			return nil, errors.Join(fmt.Errorf("%w that has the model %s", ErrNoWorker, modelID), err)
		}
		if _, err = p.do(ctx, makeSentenceQueue(modelID), input, attempt, decodeOutput); !errors.Is(err, crawler.ErrLost) {
			return annotations, err
		}
	}
	return nil, fmt.Errorf("%d times on one batch of sentences, %w; see the workers' logs", maxAttempts, err)
}
