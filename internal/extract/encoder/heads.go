package encoder

import (
	"math"
	"sync"

	"nell/internal/extract"
	"nell/internal/linear"
	"nell/internal/ml/kernel"
)

// The sizes of the vectors that the Heads return.
const (
	TypeSize     = 128
	RelationSize = 160
)

// The sizes of their hidden layers.
const (
	spanSize    = 96
	mentionSize = 384
	roleSize    = 128
	pairSize    = 384
	moodSize    = 2
)

// Heads are the layers after the word vectors. They are safe for concurrent use.
type Heads struct {
	// Types and Relations describe the two vector spaces.
	Types, Relations Space

	spanInput, spanOutput       *kernel.Linear
	mentionInput, mentionOutput *kernel.Linear
	roles                       *kernel.Linear
	pairInput, pairOutput       *kernel.Linear
	labelInput, labelOutput     *kernel.Linear
	spanWidths, pairDistances   []float32
	betweenBias                 float32
}

// Space is a vector space in which members of one class are close by cosine.
type Space struct {
	Size int
	// ByLabel scores a cosine with the vector of a class's name, and ByPrototype
	// one with the normalized mean of a few members.
	ByLabel, ByPrototype Calibration
	// Background has the unit prototypes of the training classes, row by row. They stand
	// for what a mention or pair may be besides the classes of an ontology.
	Background []float32
}

// Calibration turns a cosine into log odds.
type Calibration struct{ Scale, Bias float32 }

// ComputeLogOdds returns the log odds of membership for a cosine.
func (c Calibration) ComputeLogOdds(cosine float32) float32 { return c.Scale*cosine + c.Bias }

// GetHeads returns the embedded Heads.
var GetHeads = sync.OnceValue(func() *Heads {
	w := readWeights(headFile)
	getCalibration := func(index int) Calibration {
		row := getRow(w["calibration"].Data, index, 2)
		return Calibration{float32(math.Exp(float64(row[0]))), 10 * row[1]}
	}
	return &Heads{
		Types:     Space{TypeSize, getCalibration(0), getCalibration(1), w["background.type"].Data},
		Relations: Space{RelationSize, getCalibration(2), getCalibration(3), w["background.relation"].Data},
		spanInput: w.newLinear("span_input"), spanOutput: w.newLinear("span_output"), spanWidths: w["span_widths"].Data,
		mentionInput: w.newLinear("mention_input"), mentionOutput: w.newLinear("mention_output"), roles: w.newLinear("roles"),
		pairInput: w.newLinear("pair_input"), pairOutput: w.newLinear("pair_output"), pairDistances: w["pair_distances"].Data,
		labelInput: w.newLinear("label_input"), labelOutput: w.newLinear("label_output"), betweenBias: w["between_bias"].Data[0],
	}
})

// MaxSpanWords is the length of the longest span that is proposed.
const MaxSpanWords = 16

// minSpanLogOdds keeps spans from a probability of 0.05, since a name's other
// mentions may settle its boundaries.
const minSpanLogOdds = -2.95

// proposeSpans scores every span of a sentence's words, and returns the plausible ones.
func (h *Heads) proposeSpans(words []float32) (spans []extract.Span) {
	wordCount := len(words) / extract.VectorSize
	parts := make([]float32, wordCount*3*spanSize) // as first word, as last word, as inner word
	h.spanInput.Apply(parts, words, wordCount)
	hidden, logits := make([]float32, MaxSpanWords*spanSize), make([]float32, MaxSpanWords*3)
	innerSum := make([]float32, spanSize)
	for start := range wordCount {
		clear(innerSum)
		widthCount := min(MaxSpanWords, wordCount-start)
		copy(hidden, h.spanWidths)
		for k := range widthCount {
			row := getRow(hidden, k, spanSize)
			kernel.AddScaled(innerSum, 1, getRow(parts, 3*(start+k)+2, spanSize))
			kernel.AddScaled(row, 1, getRow(parts, 3*start, spanSize))
			kernel.AddScaled(row, 1, getRow(parts, 3*(start+k)+1, spanSize))
			kernel.AddScaled(row, 1/float32(k+1), innerSum)
		}
		for i, value := range hidden[:widthCount*spanSize] {
			// ReLU without a branch: a set sign bit clears every bit.
			bits := math.Float32bits(value)
			hidden[i] = math.Float32frombits(bits &^ uint32(int32(bits)>>31))
		}
		h.spanOutput.Apply(logits, hidden, widthCount)
		for k := range widthCount {
			if row := getRow(logits, k, 3); max(row[0], row[1], row[2]) >= minSpanLogOdds {
				span := extract.Span{Start: uint16(start), End: uint16(start + k + 1)}
				for output, logit := range row {
					span.Scores[output] = uint8(255*linear.Sigmoid(float64(logit)) + 0.5)
				}
				spans = append(spans, span)
			}
		}
	}
	return spans
}

// EmbedLabel returns the unit vectors of a short text as the name of a type and as the
// name of a relation.
func (h *Heads) EmbedLabel(label extract.Annotation) (asType, asRelation []float32) {
	words := Dequantize(nil, label.Vectors)
	mean, hidden := make([]float32, extract.VectorSize), make([]float32, mentionSize)
	addMean(mean, words, 0, len(words)/extract.VectorSize)
	h.labelInput.Apply(hidden, mean, 1)
	kernel.GELU(hidden)
	output := make([]float32, TypeSize+RelationSize)
	h.labelOutput.Apply(output, hidden, 1)
	asType, asRelation = output[:TypeSize:TypeSize], output[TypeSize:]
	linear.Normalize(asType)
	linear.Normalize(asRelation)
	return asType, asRelation
}

// addMean adds the mean vector of the words [start, end) to sum.
func addMean(sum, words []float32, start, end int) {
	for word := start; word < end; word++ {
		kernel.AddScaled(sum, 1/float32(end-start), getRow(words, word, extract.VectorSize))
	}
}
