package cmc

import (
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
)

// dimensions is the size of the hashed feature space.
const dimensions = 1 << 16

type feature struct {
	kind  kind
	text  string
	value float32
}

type kind uint8

const (
	firstWord kind = iota
	lastWord
	anyWord
	prefix
	suffix
	shape
)

func (f feature) index() int32 {
	return int32((xxhash.Sum64String(f.text) + uint64(f.kind)*0x9e3779b97f4a7c15) % dimensions)
}

func (f feature) String() string {
	return [...]string{"first word", "last word", "has the word", "begins with", "ends with", "has the shape"}[f.kind] + " “" + f.text + "”"
}

// features emits what can be seen in a name's spelling.
func features(name string, emit func(feature)) {
	emit(feature{shape, shapeOf(name), 1})
	words := strings.Fields(strings.ToLower(name))
	if len(words) == 0 {
		return
	}
	last := words[len(words)-1]
	emit(feature{shape, shapeOf(name[strings.LastIndexByte(name, ' ')+1:]) + " last", 1})
	if len(words) > 1 {
		emit(feature{firstWord, words[0], 1})
		emit(feature{lastWord, last, 1})
	}
	for _, w := range words {
		emit(feature{anyWord, w, 0.7})
	}
	runes := []rune(last)
	for n := 2; n <= 5 && n < len(runes); n++ {
		emit(feature{suffix, string(runes[len(runes)-n:]), 0.5})
	}
	if runes = []rune(words[0]); len(runes) > 4 {
		emit(feature{prefix, string(runes[:4]), 0.5})
	}
}

// shapeOf writes "St. Louis" as "Aa. Aa".
func shapeOf(name string) string {
	var shape []rune
	for _, r := range name {
		switch {
		case unicode.IsUpper(r):
			r = 'A'
		case unicode.IsLetter(r):
			r = 'a'
		case unicode.IsDigit(r):
			r = '9'
		}
		if len(shape) == 0 || shape[len(shape)-1] != r {
			shape = append(shape, r)
		}
	}
	return string(shape)
}
