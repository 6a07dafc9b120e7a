// Package encoder is the general reader: a transformer that gives each word of a
// sentence a vector, and Heads that turn those into mentions and into vectors of
// types and relations. Nothing in it depends on an ontology.
//
// There are two encoders. The pretrained one is a downloaded BERT with our adapters.
// The compact one is embedded whole, and was trained to imitate its word vectors, so
// both use the same Heads. tools/reader trains all three; keep the two in step.
package encoder

import (
	"context"
	"math"
	"strings"
	"unicode"

	"nell/internal/extract"
	"nell/internal/ml/kernel"
	"nell/internal/ml/transformer"
)

const (
	// maxWindowWords and maxWindowTokens bound the part of a sentence that is encoded
	// at once. Training saw no longer sequence.
	maxWindowWords  = 128
	maxWindowTokens = 158
	// batchTokens is the number of tokens after which a batch is encoded.
	batchTokens = 512
	// vectorScale is the number of quantization steps in one standard deviation.
	vectorScale = 32
	// attentionHeadSize is the same in both encoders.
	attentionHeadSize = 32
)

// embedder is the input layer of one encoder.
type embedder interface {
	// appendWindow appends the input vectors of the first words that fit in a window.
	// It appends to ranges the tokens of each of those words, counted in hidden.
	appendWindow(hidden []float32, ranges []tokenRange, words []string) ([]float32, []tokenRange)
}

type tokenRange struct{ start, end int }

// extractor is an extract.Extractor.
type extractor struct {
	id         string
	embedder   embedder
	layers     *transformer.Encoder
	projection *kernel.Linear
}

func (e *extractor) ID() string { return e.id }

func (e *extractor) Annotate(ctx context.Context, sentences []string) ([]extract.Annotation, error) {
	annotations := make([]extract.Annotation, len(sentences))
	size := e.layers.HiddenSize()
	var hidden []float32
	var ranges []tokenRange
	for next := 0; next < len(sentences); {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var lengths, wordCounts []int
		first := next
		for hidden, ranges = hidden[:0], ranges[:0]; next < len(sentences) && len(hidden) < batchTokens*size; next++ {
			words := listWords(sentences[next])
			wordCounts = append(wordCounts, len(words))
			for len(words) > 0 {
				valueCount, wordCount := len(hidden), len(ranges)
				hidden, ranges = e.embedder.appendWindow(hidden, ranges, words)
				lengths, words = append(lengths, (len(hidden)-valueCount)/size), words[len(ranges)-wordCount:]
			}
		}
		e.layers.Forward(hidden, lengths)
		vectors := e.poolWords(hidden, ranges)
		for i, count := range wordCounts {
			end := count * extract.VectorSize
			own := vectors[:end:end]
			annotations[first+i], vectors = extract.Annotation{Spans: GetHeads().proposeSpans(Dequantize(nil, own)), Vectors: own}, vectors[end:]
		}
	}
	return annotations, nil
}

// typography maps the punctuation of published text to that of the training data.
var typography = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'")

func listWords(sentence string) []string {
	bounds := extract.SplitWords(sentence)
	words := make([]string, len(bounds))
	for i, w := range bounds {
		words[i] = typography.Replace(sentence[w.Start:w.End])
	}
	return words
}

// poolWords returns the quantized vector of each word, from the mean of its tokens.
func (e *extractor) poolWords(hidden []float32, ranges []tokenRange) []int8 {
	size := e.layers.HiddenSize()
	means := make([]float32, len(ranges)*size)
	for word, tokens := range ranges {
		for token := tokens.start; token < tokens.end; token++ {
			kernel.AddScaled(getRow(means, word, size), 1/float32(tokens.end-tokens.start), getRow(hidden, token, size))
		}
	}
	projected := make([]float32, len(ranges)*extract.VectorSize)
	e.projection.Apply(projected, means, len(ranges))
	var gain, bias [extract.VectorSize]float32
	for i := range gain {
		gain[i] = vectorScale
	}
	for word := range ranges {
		kernel.LayerNorm(getRow(projected, word, extract.VectorSize), gain[:], bias[:], 1e-5)
	}
	quantized := make([]int8, len(projected))
	for i, value := range projected {
		quantized[i] = int8(math.RoundToEven(float64(min(max(value, -127), 127))))
	}
	return quantized
}

// Dequantize returns an annotation's word vectors as the Heads take them, reusing buffer.
func Dequantize(buffer []float32, vectors []int8) []float32 {
	buffer = resize(buffer, len(vectors))
	for i, value := range vectors {
		buffer[i] = float32(value) * (1.0 / vectorScale)
	}
	return buffer
}

// The letter-case classes of a word, as in tools/reader/features.py.
const (
	shapeLower = iota
	shapeTitle
	shapeUpper
	shapeMixed
	shapeDigits
	shapeAlphanumeric
	shapeOther
	shapeSpecial
)

func classifyShape(word string) int {
	upperCount, letterCount, hasDigit, startsUpper := 0, 0, false, false
	for offset, r := range word {
		if unicode.IsUpper(r) {
			upperCount, startsUpper = upperCount+1, startsUpper || offset == 0
		}
		if unicode.IsLetter(r) {
			letterCount++
		}
		hasDigit = hasDigit || unicode.IsDigit(r)
	}
	switch {
	case hasDigit && letterCount > 0:
		return shapeAlphanumeric
	case hasDigit:
		return shapeDigits
	case letterCount == 0:
		return shapeOther
	case upperCount == 0:
		return shapeLower
	case upperCount == 1 && startsUpper:
		return shapeTitle
	case upperCount == letterCount:
		return shapeUpper
	}
	return shapeMixed
}
