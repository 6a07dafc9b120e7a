// Package encoder compares the throughput of package transformer with that of
// ONNX Runtime, on the same model and sentences, each on one thread.
package encoder

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"nell/internal/bench/peer"
)

// Config configures Run.
type Config struct {
	Python peer.Python
	// Model is a hub repository or a directory, with an uncased BERT model.
	Model string
	// SentenceCount sentences are drawn, with a fixed seed, from the documents in SourcePaths.
	SourcePaths   []string
	SentenceCount int
	// RepeatCount is how many times the runtimes take turns.
	RepeatCount int
}

// Result has each runtime's best throughput, in tokens per CPU second. It
// covers the embedding lookup and the forward pass, but not tokenization.
type Result struct {
	RuntimeVersion           string
	TokenCount               int
	Ours, PeerFP32, PeerInt8 float64
}

type peerOutput struct {
	ModelDirectory string  `json:"model_directory"`
	Version        string  `json:"version"`
	TokenCount     int     `json:"token_count"`
	FP32           float64 `json:"fp32_tokens_per_cpu_second"`
	Int8           float64 `json:"int8_tokens_per_cpu_second"`
}

// Run alternates between the runtimes, so that a change in the machine's load affects both.
func Run(ctx context.Context, config Config) (Result, error) {
	var result Result
	if config.SentenceCount < 1 || config.RepeatCount < 1 {
		return result, errors.New("the sentence count and the repeat count must be positive")
	}
	sentences, err := peer.ReadSentences(ctx, config.SourcePaths)
	if err != nil {
		return result, err
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(sentences), func(i, j int) { sentences[i], sentences[j] = sentences[j], sentences[i] })
	sentences = sentences[:min(len(sentences), config.SentenceCount)]
	for range config.RepeatCount {
		var output peerOutput
		if err := config.Python.RunModule(ctx, "encoder", []string{config.Model}, sentences, &output); err != nil {
			return result, err
		}
		model, err := loadModel(output.ModelDirectory)
		if err != nil {
			return result, fmt.Errorf("load the model in %s: %w", output.ModelDirectory, err)
		}
		tokenIDs, lengths := model.tokenizeSentences(sentences)
		if len(tokenIDs) != output.TokenCount {
			return result, fmt.Errorf("the tokenizers disagree: ours gives %d tokens, the peer's %d", len(tokenIDs), output.TokenCount)
		}
		result.RuntimeVersion, result.TokenCount = output.Version, output.TokenCount
		result.PeerFP32, result.PeerInt8 = max(result.PeerFP32, output.FP32), max(result.PeerInt8, output.Int8)
		result.Ours = max(result.Ours, float64(len(tokenIDs))/model.timeEncoding(tokenIDs, lengths))
	}
	return result, nil
}
