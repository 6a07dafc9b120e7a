package encoder

import (
	"math"
	"slices"

	"nell/internal/extract"
	"nell/internal/linear"
	"nell/internal/ml/kernel"
)

// Range is the words [Start, End) of a sentence.
type Range struct{ Start, End uint16 }

// Overlaps reports whether the two ranges share a word.
func (r Range) Overlaps(other Range) bool { return r.Start < other.End && other.Start < r.End }

// Mood has the probabilities that a sentence does not assert a statement, and that it denies it.
type Mood struct{ Unasserted, Denied float32 }

// Embedding is the unit vector of a mention or of a pair, with its Mood.
type Embedding struct {
	Vector []float32
	Mood
}

// SentenceEmbedder applies the Heads to one sentence at a time. The zero value is
// ready. It reuses its buffers, so a result is valid until the next call.
type SentenceEmbedder struct {
	mentions                     []Range
	words, states, roles         []float32
	attention                    []float32
	input, hidden, output, logit []float32
	embeddings                   []Embedding
}

// SetMentions selects a sentence, and the mentions of it that the other methods embed.
func (e *SentenceEmbedder) SetMentions(annotation extract.Annotation, mentions []Range) {
	const size = extract.VectorSize
	e.mentions, e.words = mentions, Dequantize(e.words, annotation.Vectors)
	e.input = resize(e.input, len(mentions)*3*size)
	clear(e.input)
	for i, m := range mentions {
		copy(getRow(e.input, 3*i, size), getRow(e.words, int(m.Start), size))
		copy(getRow(e.input, 3*i+1, size), getRow(e.words, int(m.End)-1, size))
		addMean(getRow(e.input, 3*i+2, size), e.words, int(m.Start), int(m.End))
	}
	e.states = resize(e.states, len(mentions)*mentionSize)
	GetHeads().mentionInput.Apply(e.states, e.input, len(mentions))
	kernel.GELU(e.states)
}

// EmbedMentions returns each mention's type vector.
func (e *SentenceEmbedder) EmbedMentions() []Embedding {
	return e.applyOutput(GetHeads().mentionOutput, e.states, len(e.mentions), TypeSize)
}

// distanceBounds divide the word counts between two mentions into buckets.
var distanceBounds = []int{1, 2, 3, 4, 6, 9, 14, 22}

// EmbedPairs returns the relation vector of each subject and object, which index
// mentions that do not overlap.
func (e *SentenceEmbedder) EmbedPairs(pairs [][2]int) []Embedding {
	const size, inputSize = extract.VectorSize, 3*roleSize + extract.VectorSize
	h, wordCount := GetHeads(), len(e.words)/size
	// Row 2*i describes mention i as a subject, and row 2*i+1 as an object.
	e.roles = resize(e.roles, 2*len(e.mentions)*(roleSize+size))
	h.roles.Apply(e.roles, e.states, len(e.mentions))
	e.attention = resize(e.attention, 2*len(e.mentions)*wordCount)
	for role := range 2 * len(e.mentions) {
		query := getRow(e.roles, role, roleSize+size)[roleSize:]
		for word := range wordCount {
			e.attention[role*wordCount+word] = kernel.Dot(query, getRow(e.words, word, size)) / float32(math.Sqrt(size))
		}
	}
	e.input, e.logit = resize(e.input, len(pairs)*inputSize), resize(e.logit, wordCount)
	for i, pair := range pairs {
		e.fillPairInput(getRow(e.input, i, inputSize), pair)
	}
	e.hidden = resize(e.hidden, len(pairs)*pairSize)
	h.pairInput.Apply(e.hidden, e.input, len(pairs))
	for i, pair := range pairs {
		gapStart, gapEnd := e.findGap(pair)
		bucket, _ := slices.BinarySearch(distanceBounds, gapEnd-gapStart+1)
		if bucket *= 2; e.mentions[pair[0]].Start > e.mentions[pair[1]].Start {
			bucket++
		}
		kernel.AddScaled(getRow(e.hidden, i, pairSize), 1, getRow(h.pairDistances, bucket, pairSize))
	}
	kernel.GELU(e.hidden)
	return e.applyOutput(h.pairOutput, e.hidden, len(pairs), RelationSize)
}

// findGap returns the words between the two mentions of a pair.
func (e *SentenceEmbedder) findGap(pair [2]int) (start, end int) {
	subject, object := e.mentions[pair[0]], e.mentions[pair[1]]
	return int(min(subject.End, object.End)), int(max(subject.Start, object.Start))
}

// fillPairInput writes both role vectors, their product, and the words pooled by attention.
func (e *SentenceEmbedder) fillPairInput(row []float32, pair [2]int) {
	const size = extract.VectorSize
	subjectRole, objectRole := 2*pair[0], 2*pair[1]+1
	subject, object := getRow(e.roles, subjectRole, roleSize+size), getRow(e.roles, objectRole, roleSize+size)
	for i := range roleSize {
		row[i], row[roleSize+i], row[2*roleSize+i] = subject[i], object[i], subject[i]*object[i]
	}
	copy(e.logit, getRow(e.attention, subjectRole, len(e.logit)))
	kernel.AddScaled(e.logit, 1, getRow(e.attention, objectRole, len(e.logit)))
	gapStart, gapEnd := e.findGap(pair)
	for word := gapStart; word < gapEnd; word++ {
		e.logit[word] += GetHeads().betweenBias
	}
	kernel.Softmax(e.logit)
	context := row[3*roleSize:]
	clear(context)
	for word, weight := range e.logit {
		kernel.AddScaled(context, weight, getRow(e.words, word, size))
	}
}

func (e *SentenceEmbedder) applyOutput(layer *kernel.Linear, hidden []float32, rowCount, vectorSize int) []Embedding {
	e.output, e.embeddings = resize(e.output, rowCount*(vectorSize+moodSize)), e.embeddings[:0]
	layer.Apply(e.output, hidden, rowCount)
	for i := range rowCount {
		row := getRow(e.output, i, vectorSize+moodSize)
		linear.Normalize(row[:vectorSize])
		mood := Mood{float32(linear.Sigmoid(float64(row[vectorSize]))), float32(linear.Sigmoid(float64(row[vectorSize+1])))}
		e.embeddings = append(e.embeddings, Embedding{row[:vectorSize], mood})
	}
	return e.embeddings
}
