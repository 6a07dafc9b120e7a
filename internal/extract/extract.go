// Package extract defines the Extractor, which reads single sentences, and the
// Annotation that it produces.
//
// An Annotation depends on the sentence and the model alone, never on the ontology,
// so it is computed once and stored. It has a vector for every word and not only for
// the proposed spans: a seed added later may be any span.
package extract

import (
	"context"
	"unicode"
	"unicode/utf8"
)

// Extractor annotates sentences. It is safe for concurrent use.
type Extractor interface {
	// ID identifies the model. Annotations of different IDs are never mixed.
	ID() string
	// Annotate returns one Annotation for each sentence, on the calling goroutine.
	// A sentence's result does not depend on the other sentences.
	Annotate(ctx context.Context, sentences []string) ([]Annotation, error)
}

// VectorSize is the number of values in a word's vector.
const VectorSize = 192

// Annotation is what an Extractor finds in one sentence.
type Annotation struct {
	// Spans are the proposed mentions, by Start and End. They may overlap.
	Spans []Span
	// Vectors has VectorSize quantized values for each word of SplitWords.
	Vectors []int8
}

// Span is the words [Start, End) of a sentence.
type Span struct {
	Start, End uint16
	// Scores are probabilities in 255ths, indexed by AnyMention, ProperName and Term.
	Scores [3]uint8
}

// The indexes of Span.Scores.
const (
	AnyMention = iota
	ProperName
	Term
)

// Sentence is a sentence of a corpus snapshot, with its annotation.
type Sentence struct {
	// Index is the sentence's index in the snapshot.
	Index int32
	Text  string
	Annotation
}

// Word is the bytes [Start, End) of a sentence.
type Word struct{ Start, End int32 }

// MaxWords is the number of words after which the rest of a sentence is ignored.
const MaxWords = 1024

// SplitWords splits a sentence into runs of letters and digits, and single other
// characters. tools/reader splits its training data in the same way.
func SplitWords(sentence string) []Word {
	words := make([]Word, 0, len(sentence)/4+1)
	inRun := false
	for offset := 0; offset < len(sentence); {
		r, size := utf8.DecodeRuneInString(sentence[offset:])
		isAlphanumeric := unicode.IsLetter(r) || unicode.IsNumber(r) || inRun && unicode.IsMark(r)
		switch {
		case isAlphanumeric && inRun:
			words[len(words)-1].End += int32(size)
		case unicode.IsSpace(r):
		case len(words) == MaxWords:
			return words
		default:
			words = append(words, Word{int32(offset), int32(offset + size)})
		}
		inRun, offset = isAlphanumeric, offset+size
	}
	return words
}
