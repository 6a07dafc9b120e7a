package parse

import (
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"nell/text"
)

// The features of a token, whose vectors add up to its input.
const (
	wordFeature = iota
	tagFeature
	shapeFeature
	prefixFeature
	suffixFeature // the first of four: one to four letters
	featureCount  = suffixFeature + 4
)

// featuresOf returns a hash of each feature. A word too short for an affix has
// the empty one.
func featuresOf(token text.Token) (features [featureCount]uint64) {
	lower := token.Word.Lower
	features[wordFeature] = xxhash.Sum64String(lower)
	features[tagFeature] = uint64(token.Tag)
	features[shapeFeature] = shapeOf(token.Word.Text)
	for front, back, letters := 0, len(lower), 1; letters <= 4; letters++ {
		_, first := utf8.DecodeRuneInString(lower[front:])
		_, last := utf8.DecodeLastRuneInString(lower[:back])
		if front, back = front+first, back-last; back == 0 {
			break
		}
		features[suffixFeature+letters-1] = xxhash.Sum64String(lower[back:])
		if letters == 3 {
			features[prefixFeature] = xxhash.Sum64String(lower[:front])
		}
	}
	for kind := range features {
		features[kind] = features[kind]*featureCount + uint64(kind)
	}
	return features
}

// shapeOf has a bit for each kind of character that a word starts with, and for
// each that follows.
func shapeOf(word string) (shape uint64) {
	for i, r := range word {
		kind := 0
		switch {
		case unicode.IsLower(r):
			kind = 1
		case unicode.IsUpper(r):
			kind = 2
		case unicode.IsDigit(r):
			kind = 3
		case r == '-':
			kind = 4
		}
		shape |= 1 << (kind + 5*min(i, 1))
	}
	return shape
}

// bags collects the features of each token in reused memory.
type bags struct {
	all  [][]int32
	ids  []int32
	open int // where the current bag starts in ids
}

func (b *bags) reset()       { b.all, b.ids, b.open = b.all[:0], b.ids[:0], 0 }
func (b *bags) add(id int32) { b.ids = append(b.ids, id) }
func (b *bags) close()       { b.all, b.open = append(b.all, b.ids[b.open:]), len(b.ids) }
