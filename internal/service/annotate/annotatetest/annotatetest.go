// Package annotatetest provides cheap encoders and a loopback model hub for tests.
package annotatetest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"nell/internal/extract"
	"nell/internal/extract/modelhub"
	"nell/internal/service/annotate"
)

// Extractor derives an annotation from a hash of its ID and the sentence, and counts its calls.
type Extractor struct {
	ModelID string
	// BeforeBatch, if set, can delay or fail a call of Annotate. Set it before the first one.
	BeforeBatch func(ctx context.Context, sentences []string) error

	mu     sync.Mutex
	counts map[string]int
}

// ID returns ModelID.
func (e *Extractor) ID() string { return e.ModelID }

// Annotate implements extract.Extractor.
func (e *Extractor) Annotate(ctx context.Context, sentences []string) ([]extract.Annotation, error) {
	if e.BeforeBatch != nil {
		if err := e.BeforeBatch(ctx, sentences); err != nil {
			return nil, err
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.counts == nil {
		e.counts = map[string]int{}
	}
	annotations := make([]extract.Annotation, len(sentences))
	for i, sentence := range sentences {
		annotations[i] = ComputeAnnotation(e.ModelID, sentence)
		e.counts[sentence]++
	}
	return annotations, nil
}

// TakeCounts returns how often each sentence was annotated since the last call.
func (e *Extractor) TakeCounts() map[string]int {
	e.mu.Lock()
	defer e.mu.Unlock()
	counts := e.counts
	e.counts = nil
	return counts
}

// ComputeAnnotation returns what the Extractor of modelID gives for sentence.
func ComputeAnnotation(modelID, sentence string) extract.Annotation {
	hash, wordCount := sha256.Sum256([]byte(modelID+sentence)), len(extract.SplitWords(sentence))
	annotation := extract.Annotation{Spans: []extract.Span{}, Vectors: make([]int8, wordCount*extract.VectorSize)}
	for i := range annotation.Vectors {
		annotation.Vectors[i] = int8(hash[i%len(hash)])
	}
	for start := 0; start < wordCount; start += 3 {
		annotation.Spans = append(annotation.Spans, extract.Span{Start: uint16(start), End: uint16(start + 1), Scores: [3]uint8(hash[:3])})
	}
	return annotation
}

const (
	// Repository is the name of the Hub's model.
	Repository = "owner/encoder"
	fileName   = "weights"
	weights    = "the weights of the test model"
)

// Hub serves a pretrained model on loopback. The HF_ variables point to it and to an empty cache.
type Hub struct {
	Catalog             *annotate.Catalog
	Pretrained, Compact *Extractor
	CacheDirectory      string
	// IsDown makes every request fail.
	IsDown atomic.Bool
	// RequestCount counts the HTTP requests, and LoadCount the calls of Catalog.LoadPretrained.
	RequestCount, LoadCount atomic.Int32
}

// StartHub serves until the test ends.
func StartHub(t *testing.T) *Hub {
	hub := &Hub{Pretrained: &Extractor{ModelID: "pretrained-1"}, Compact: &Extractor{ModelID: "compact-1"}, CacheDirectory: t.TempDir()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if hub.RequestCount.Add(1); hub.IsDown.Load() {
			http.NotFound(w, r)
			return
		}
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(weights))
	}))
	t.Cleanup(server.Close)
	for name, value := range map[string]string{
		"HF_ENDPOINT": server.URL, "HF_HUB_CACHE": hub.CacheDirectory, "HF_HOME": t.TempDir(),
		"HF_HUB_OFFLINE": "", "TRANSFORMERS_OFFLINE": "", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
	} {
		t.Setenv(name, value)
	}
	file := modelhub.File{Name: fileName, Size: int64(len(weights)), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(weights)))}
	hub.Catalog = &annotate.Catalog{
		Pretrained:   &modelhub.Model{Repository: Repository, Revision: strings.Repeat("a", 40), Files: []modelhub.File{file}},
		PretrainedID: hub.Pretrained.ModelID, Compact: hub.Compact, PretrainedSpeed: 2_500, CompactSpeed: 25_000,
		LoadPretrained: func(string) (extract.Extractor, error) {
			hub.LoadCount.Add(1)
			return hub.Pretrained, nil
		},
	}
	return hub
}

// WriteLocalCopy returns a new directory that holds the Hub's model.
func WriteLocalCopy(t *testing.T) string {
	directory := t.TempDir()
	if err := os.WriteFile(filepath.Join(directory, fileName), []byte(weights), 0o600); err != nil {
		t.Fatal(err)
	}
	return directory
}
