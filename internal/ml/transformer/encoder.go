// Package transformer runs BERT encoders (Devlin et al. 2019) on the CPU.
//
// [ReadTensors] parses the weights, [WordPiece] maps words to token IDs, and
// [Encoder] maps input embeddings to the last hidden state. The caller looks up
// and sums the word, position and token type embeddings.
//
// A sequence's output is bit-identical in every batch on one machine, but differs
// slightly between CPU architectures; see package kernel.
package transformer

import (
	"fmt"
	"slices"
	"sync"

	"nell/internal/ml/kernel"
)

const (
	layerNormEpsilon = 1e-12
	// batchTokenLimit bounds the tokens that pass through the layers together, and
	// so the temporary storage, unless a single sequence is longer.
	batchTokenLimit = 768
	// rowBlockSize is the number of tokens that pass through a feed-forward network
	// together, so that its intermediate activations stay in the cache.
	rowBlockSize = 96
)

// Encoder is a stack of BERT layers. It is immutable, and safe for concurrent use.
type Encoder struct {
	hiddenSize, intermediateSize, headCount int

	embeddingNorm layerNorm
	layers        []encoderLayer
}

type encoderLayer struct {
	// projection computes the query, key and value in one product.
	projection, attentionOutput, intermediate, output *kernel.Linear
	attentionNorm, outputNorm                         layerNorm
}

type layerNorm struct{ gain, bias []float32 }

// activationBuffers is the temporary storage of one call of [Encoder.Forward].
type activationBuffers struct{ projections, context, intermediate, update []float32 }

var activationBufferPool = sync.Pool{New: func() any { return new(activationBuffers) }}

// HiddenSize returns the number of elements per token.
func (e *Encoder) HiddenSize() int { return e.hiddenSize }

// Forward overwrites hidden with the last hidden state, on the calling goroutine.
// On entry hidden holds the summed input embeddings, before embeddings.LayerNorm,
// of sequences packed without padding; lengths holds their token counts. It
// panics if a length is negative or len(hidden) does not match the total.
func (e *Encoder) Forward(hidden []float32, lengths []int) {
	totalLength := 0
	for index, length := range lengths {
		if length < 0 {
			panic(fmt.Sprintf("transformer: lengths[%d] is negative: %d", index, length))
		}
		totalLength += length
	}
	if len(hidden) != totalLength*e.hiddenSize {
		panic(fmt.Sprintf("transformer: hidden has length %d, expected %d tokens of size %d", len(hidden), totalLength, e.hiddenSize))
	}
	buffers := activationBufferPool.Get().(*activationBuffers)
	defer activationBufferPool.Put(buffers)
	for len(lengths) > 0 {
		sequenceCount, tokenCount := 1, lengths[0]
		for sequenceCount < len(lengths) && tokenCount+lengths[sequenceCount] <= batchTokenLimit {
			tokenCount += lengths[sequenceCount]
			sequenceCount++
		}
		e.forwardBatch(hidden[:tokenCount*e.hiddenSize], lengths[:sequenceCount], buffers)
		hidden, lengths = hidden[tokenCount*e.hiddenSize:], lengths[sequenceCount:]
	}
}

func (e *Encoder) forwardBatch(hidden []float32, lengths []int, buffers *activationBuffers) {
	size := e.hiddenSize
	projections := resizeBuffer(&buffers.projections, 3*len(hidden))
	context := resizeBuffer(&buffers.context, len(hidden))
	for row := range slices.Chunk(hidden, size) {
		kernel.LayerNorm(row, e.embeddingNorm.gain, e.embeddingNorm.bias, layerNormEpsilon)
	}
	for _, layer := range e.layers {
		layer.projection.Apply(projections, hidden, len(hidden)/size)
		offset := 0
		for _, length := range lengths {
			kernel.SelfAttention(context[offset:], projections[3*offset:], length, e.headCount, size/e.headCount)
			offset += length * size
		}
		for offset := 0; offset < len(hidden); offset += rowBlockSize * size {
			rowCount := min(rowBlockSize, (len(hidden)-offset)/size)
			rows := hidden[offset:][:rowCount*size]
			update := resizeBuffer(&buffers.update, len(rows))
			intermediate := resizeBuffer(&buffers.intermediate, rowCount*e.intermediateSize)

			layer.attentionOutput.Apply(update, context[offset:], rowCount)
			layer.attentionNorm.addAndNormalize(rows, update)
			layer.intermediate.Apply(intermediate, rows, rowCount)
			kernel.GELU(intermediate)
			layer.output.Apply(update, intermediate, rowCount)
			layer.outputNorm.addAndNormalize(rows, update)
		}
	}
}

// addAndNormalize adds update to rows (the residual connection) and normalizes each row.
func (n layerNorm) addAndNormalize(rows, update []float32) {
	size := len(n.gain)
	for offset := 0; offset < len(rows); offset += size {
		row := rows[offset:][:size]
		kernel.AddScaled(row, 1, update[offset:])
		kernel.LayerNorm(row, n.gain, n.bias, layerNormEpsilon)
	}
}

// resizeBuffer returns length elements of buffer, with arbitrary contents, and grows it if necessary.
func resizeBuffer(buffer *[]float32, length int) []float32 {
	*buffer = slices.Grow((*buffer)[:0], length)
	return (*buffer)[:length]
}
