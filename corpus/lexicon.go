package corpus

import (
	"context"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// word numbers a lower-case word. The numbers depend on the segments, so
// nothing may be ordered by them.
type word int32

// The stand-ins that patterns use, and the words that the inner loops test for.
const (
	wEdge word = iota
	wSlot
	wArg1
	wArg2
	wName
	wNumber
	wGap
	wComma
	wAnd
	wOr
	wSemicolon
	wOpen
	wClose
	wQuote
	wQuestion
	wPossessive
	wOther
	wThe
	wA
	wAn
	wDoubt // the first of doubtWords
)

var (
	// doubtWords deny or suppose what follows them.
	doubtWords = strings.Fields(`not n't never no nor neither if unless whether would might could should
		mistakenly wrongly falsely incorrectly allegedly supposedly rumoured rumored unlike`)
	reservedWords = append(strings.Fields(`| _ arg1 arg2 NAME NUMBER … , and or ; ( ) " ? 's other the a an`), doubtWords...)
)

func (w word) isArticle() bool { return w >= wThe && w <= wAn }
func (w word) isDoubt() bool   { return w >= wDoubt && int(w) < len(reservedWords) }

type lexicon struct {
	texts  []string
	hashes []uint64
	byText map[string]word
}

func (l *lexicon) read(ctx context.Context, segments []*source) {
	l.byText = map[string]word{}
	for _, w := range reservedWords {
		l.intern(w)
	}
	for _, g := range segments {
		if ctx.Err() != nil {
			return
		}
		g.word = make([]word, g.words.len())
		for i := range g.word {
			g.word[i] = l.intern(strings.ToLower(g.words.at(uint32(i))))
		}
	}
}

func (l *lexicon) intern(s string) word {
	w, ok := l.byText[s]
	if !ok {
		s, w = strings.Clone(s), word(len(l.texts))
		l.byText[s] = w
		l.texts, l.hashes = append(l.texts, s), append(l.hashes, xxhash.Sum64String(s))
	}
	return w
}

// key returns the Key of the pattern that the words spell.
func (l *lexicon) key(words []word) (key uint64) {
	for _, w := range words {
		key = extendKey(key, l.hashes[w])
	}
	return key
}

func (l *lexicon) spell(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = l.texts[w]
	}
	return strings.Join(texts, " ")
}

// Key identifies a feature by its text, the same in every snapshot.
func Key(feature string) (key uint64) {
	for w := range strings.FieldsSeq(feature) {
		key = extendKey(key, xxhash.Sum64String(w))
	}
	return key
}

func extendKey(key, hash uint64) uint64 { return (key<<23|key>>41)*0x9e3779b97f4a7c15 + hash }

func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(list) {
		set[w] = true
	}
	return set
}

// IsDoubtWord reports whether a lower-case word keeps what follows it from being asserted.
func IsDoubtWord(lower string) bool { return slices.Contains(doubtWords, lower) }
