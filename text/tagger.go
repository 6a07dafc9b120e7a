package text

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A model file is, in order:
//
//	"nell tagger 1\n"
//	1<<rowBits rows of 16 bytes: a weight for each tag, plus 128
//	the lexicon, sorted: for each word its usage (tags as 2 bytes, low first;
//	usual; capitals; sure), then the word in lower case and "\n"
const (
	modelHeader = "nell tagger 1\n"
	scoredTags  = int(X)
	weightBytes = scoredTags << rowBits
	usageBytes  = 5
)

//go:embed model/tagger.bin
var builtinModel string

// Tagger is a greedy left-to-right averaged perceptron (Collins 2002) over
// hashed features. It is safe for concurrent use.
type Tagger struct {
	weights *[1 << rowBits][2]uint64
	lexicon lexicon
	edge    *Word // stands beyond both ends of a sentence
}

// lexicon is keyed by the lower-case word.
type lexicon map[string]usage

// usage is how the treebanks use a word; it is zero for an unknown one.
type usage struct {
	tags     tagSet
	usual    Tag
	capitals frequency // of a capital in mid-sentence
	sure     bool      // without a capital, it always has its usual tag
}

type frequency uint8

const (
	seldom frequency = iota
	sometimes
	mostly
)

// BuiltinTagger returns the embedded model, which [NewAnalyzer] uses.
func BuiltinTagger() *Tagger { return builtinTagger() }

var builtinTagger = sync.OnceValue(func() *Tagger { return must(LoadTagger(builtinModel)) })

// must is for embedded data, which can only be wrong in a broken build.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// LoadTagger reads a model that [TrainTagger] made.
func LoadTagger(model string) (*Tagger, error) {
	body, ok := strings.CutPrefix(model, modelHeader)
	if !ok || len(body) < weightBytes {
		return nil, errors.New("load tagger: not a whole model of this version; rebuild it with `nell-lab train tagger`")
	}
	t := &Tagger{weights: new([1 << rowBits][2]uint64), lexicon: lexicon{}}
	for i := range t.weights {
		r := []byte(body[i*scoredTags:][:scoredTags])
		t.weights[i] = [2]uint64{binary.LittleEndian.Uint64(r), binary.LittleEndian.Uint64(r[8:])}
	}
	for rest := body[weightBytes:]; rest != ""; {
		word, after, ok := strings.Cut(rest[min(usageBytes, len(rest)):], "\n")
		if !ok {
			return nil, fmt.Errorf("load tagger: the lexicon is cut off after %d words; rebuild it with `nell-lab train tagger`", len(t.lexicon))
		}
		if Tag(rest[2]) > X || frequency(rest[3]) > mostly {
			return nil, fmt.Errorf("load tagger: the lexicon is damaged at %q", word)
		}
		t.lexicon[word] = usage{tagSet(rest[0]) | tagSet(rest[1])<<8, Tag(rest[2]), frequency(rest[3]), rest[4] == 1}
		rest = after
	}
	t.edge = &Word{}
	t.prepare(t.edge)
	return t, nil
}

func encodeModel(weights []byte, lex lexicon) string {
	model := append([]byte(modelHeader), weights...)
	for _, word := range slices.Sorted(maps.Keys(lex)) {
		u, sure := lex[word], byte(0)
		if u.sure {
			sure = 1
		}
		model = append(model, byte(u.tags), byte(u.tags>>8), byte(u.usual), byte(u.capitals), sure)
		model = append(append(model, word...), '\n')
	}
	return string(model)
}

// scores packs a 16-bit sum for each tag into four machine words, so that a row
// is added in four steps. Weights are unsigned bytes, so 257 rows can be added
// before a sum spills into the next; a token has about 45.
type scores struct{ lowEven, lowOdd, highEven, highOdd uint64 }

func (s scores) plus(o scores) scores {
	return scores{s.lowEven + o.lowEven, s.lowOdd + o.lowOdd, s.highEven + o.highEven, s.highOdd + o.highOdd}
}

func (s scores) best() Tag {
	// Each candidate is its score followed by its tag, so one max finds both.
	top := func(sums, first uint64) uint64 {
		return max(sums&0xffff<<8|first, sums>>16&0xffff<<8|(first+2), sums>>32&0xffff<<8|(first+4), sums>>48<<8|(first+6))
	}
	return Tag(max(top(s.lowEven, 0), top(s.lowOdd, 1), top(s.highEven, 8), top(s.highOdd, 9)))
}

func (t *Tagger) sum(rows []uint32) scores {
	const evenBytes = 0x00ff00ff00ff00ff
	var s scores
	for _, r := range rows {
		w := &t.weights[r%(1<<rowBits)]
		s = s.plus(scores{w[0] & evenBytes, w[0] >> 8 & evenBytes, w[1] & evenBytes, w[1] >> 8 & evenBytes})
	}
	return s
}

// prepare completes a word of which only the Text is set.
func (t *Tagger) prepare(w *Word) {
	w.describe(t.lexicon)
	var buf [24]uint32
	for i := range w.votes {
		w.votes[i] = t.sum(wordRows(buf[:0], w, i-reach, t.lexicon))
	}
}

func (w *Word) hasSureTag() bool { return w.usage.sure && !w.is(hasCapital) }

func (t *Tagger) tag(tokens []Token) {
	for i := range tokens {
		if w := tokens[i].Word; w.hasSureTag() {
			tokens[i].Tag = w.usage.usual
			continue
		}
		c := contextAt(tokens, i, t.edge)
		rows := c.rows()
		s := t.sum(rows[:])
		for j, w := range &c.words {
			s = s.plus(w.votes[j])
		}
		tokens[i].Tag = s.best()
	}
}

// Tokens tags one sentence that is already split into words. The offsets are
// those of the words joined by single spaces, and the words have no ID.
func (t *Tagger) Tokens(words []string) []Token {
	tokens, made := make([]Token, len(words)), make([]Word, len(words))
	var at int32
	for i, word := range words {
		made[i].Text = normalise(word)
		t.prepare(&made[i])
		tokens[i] = Token{Word: &made[i], Start: at, End: at + int32(len(word))}
		at = tokens[i].End + 1
	}
	t.tag(tokens)
	return tokens
}

// Tag returns only the tags that [Tagger.Tokens] gives.
func (t *Tagger) Tag(words []string) []Tag {
	tags := make([]Tag, len(words))
	for i, token := range t.Tokens(words) {
		tags[i] = token.Tag
	}
	return tags
}
