package text

import (
	"strings"

	"github.com/cespare/xxhash/v2"
)

// The tagger's features, shared by training and tagging. A feature is a hash
// that picks one row of weights.

const (
	// rowBits gives 2 MB of weights.
	rowBits = 17
	// A word has features for five positions: the tagged token's and two on either side.
	reach  = 2
	window = 2*reach + 1
)

// wordKeys are hashes of the views of a word that features combine.
type wordKeys struct {
	lower, suffix, shape, usage uint64
}

func keysOf(w *Word) wordKeys {
	var buf [32]byte
	return wordKeys{
		lower:  xxhash.Sum64String(w.Lower),
		suffix: xxhash.Sum64String(suffix(w.Lower, 3)),
		shape:  xxhash.Sum64(shape(buf[:0], w.Text)),
		usage:  mix(uint64(w.usage.tags), uint64(w.traits&(capitalised|hasDigit))),
	}
}

func suffix(s string, n int) string { return s[max(0, len(s)-n):] }

func mix(a, b uint64) uint64 {
	h := (a*0x9e3779b97f4a7c15 ^ b) * 0xff51afd7ed558ccd
	return h ^ h>>32
}

// row hashes a feature: the number of its template and two values.
func row(template, a, b uint64) uint32 {
	return uint32(mix(a+template*0xc4ceb9fe1a85ec53, b) >> (64 - rowBits))
}

// wordRows appends the features that w gives to the token offset places before
// it. They depend on the word alone, so their sum is cached in Word.votes.
func wordRows(rows []uint32, w *Word, offset int, lex lexicon) []uint32 {
	k, at := &w.keys, uint64(offset+reach)
	rows = append(rows, row(1, at, k.usage))
	if w.usage.tags != 0 {
		rows = append(rows, row(2, at, k.lower))
	}
	if offset < -1 || offset > 1 {
		return rows
	}
	rows = append(rows, row(3, at, k.shape), row(4, at, k.suffix))
	if offset != 0 {
		return rows
	}

	capital := uint64(w.traits & capitalised)
	rows = append(rows,
		row(5, uint64(w.usage.capitals), k.shape),
		row(6, uint64(w.usage.usual), k.usage),
		row(7, capital, k.suffix))
	for _, n := range [...]int{1, 2, 4, 5} {
		if n < len(w.Lower) {
			rows = append(rows, row(8, 0, xxhash.Sum64String(suffix(w.Lower, n))))
		}
	}
	for n := 1; n <= 4 && n < len(w.Lower); n++ {
		rows = append(rows, row(9, 0, xxhash.Sum64String(w.Lower[:n])))
	}
	if w.usage.tags != 0 {
		rows = append(rows, row(10, capital, k.lower))
	}
	// A rare word is often a known one with an ending, or after a hyphen.
	if i := strings.LastIndexByte(w.Lower, '-'); i > 0 {
		rows = append(rows, row(11, capital, uint64(lex[w.Lower[i+1:]].tags)))
	}
	for i, ending := range [...]string{"s", "ed", "ing", "ly", "er"} {
		if stem, ok := strings.CutSuffix(w.Lower, ending); ok {
			tags := lex[stem].tags
			if tags == 0 {
				tags = lex[stem+"e"].tags
			}
			rows = append(rows, row(12, uint64(i), uint64(tags)))
		}
	}
	return rows
}

// context is the words around a token, and the tags chosen for the two before it.
type context struct {
	words            [window]*Word
	before, previous Tag
}

// contextAt pads the sentence with edge.
func contextAt(tokens []Token, i int, edge *Word) context {
	c := context{before: X, previous: X}
	for j := range c.words {
		c.words[j] = edge
		if at := i + j - reach; at >= 0 && at < len(tokens) {
			c.words[j] = tokens[at].Word
		}
	}
	if i > 0 {
		c.previous = tokens[i-1].Tag
	}
	if i > 1 {
		c.before = tokens[i-2].Tag
	}
	return c
}

// rows returns the features that involve more than one token.
func (c *context) rows() [11]uint32 {
	left, own, right, far := &c.words[reach-1].keys, &c.words[reach].keys, &c.words[reach+1].keys, &c.words[reach+2].keys
	previous := uint64(c.previous)
	rightUsual, farUsual := c.words[reach+1].likelyTag(), c.words[reach+2].likelyTag()
	return [...]uint32{
		row(20, previous, uint64(c.before)),
		row(21, previous, own.lower),
		row(22, previous, own.usage),
		row(23, previous<<8|rightUsual, uint64(c.words[reach].usage.usual)),
		row(24, left.lower, own.lower),
		row(25, own.lower, right.lower),
		row(26, own.lower, rightUsual),
		row(27, mix(left.shape, own.shape), right.shape),
		row(28, rightUsual<<8|farUsual, c.words[reach].likelyTag()),
		row(29, previous, own.suffix),
		row(30, right.usage, far.usage),
	}
}

// likelyTag is a coarse guess at a word that has not been tagged yet.
func (w *Word) likelyTag() uint64 {
	guess := uint64(X)
	if w.usage.tags != 0 {
		guess = uint64(w.usage.usual)
	}
	return guess<<1 | uint64(w.traits&capitalised/capitalised)
}
