package extractor

import (
	"cmp"
	"strconv"

	"nell/text"
)

func init() {
	Register("path", func() Core { return NewSVM(pathKernel{}, 4) })
	Register("subsequence", func() Core { return NewSVM(subsequenceKernel{}, 2) })
}

// symbol is one place in a sequence, as hashes from the most particular to the
// most general. Zero is none.
type symbol [4]uint32

func newSymbol(traits ...string) (s symbol) {
	for i, trait := range traits {
		if trait != "" {
			s[i] = uint32(Key(trait)>>32) | 1
		}
	}
	return s
}

// shared counts the traits that two symbols have in common.
func (s *symbol) shared(other *symbol) (n float32) {
	for i, trait := range s {
		if trait == other[i] && trait != 0 {
			n++
		}
	}
	return n
}

// pathKernel is the shortest path kernel of Bunescu and Mooney (2005): paths of
// one length are as alike as the product of what they share at each place. Their
// arrows also carry the dependency and its preposition here.
type pathKernel struct{}

func (pathKernel) Describe(c *Candidate) []symbol {
	word := func(i int) symbol {
		class := c.Tag(i)
		if tag := c.Tokens[i].Tag; tag == text.PROPN || tag == text.PRON {
			class = text.NOUN.String()
		}
		return newSymbol(Stem(c.Word(i)), c.TypeAt(i), c.Tag(i), class)
	}
	path, from := []symbol{word(c.First.Head)}, c.First.Head
	for _, s := range c.Steps() {
		marker := c.markerOf(from, s)
		path, from = append(path, newSymbol(marker, marker, arc(s), strconv.FormatBool(s.Up)), word(s.To)), s.To
	}
	// Any longer path would overflow the product, and has no match anyway.
	return path[:min(len(path), 41)]
}

func (pathKernel) Compare(a, b *[]symbol) float32 {
	if len(*a) != len(*b) {
		return 0
	}
	product := float32(1)
	for i := 0; i < len(*a) && product > 0; i++ {
		product *= (*a)[i].shared(&(*b)[i])
	}
	return product
}

// subsequenceKernel counts the sparse subsequences of up to three words, tags and
// types that two candidates share, each less for every word that it spans (Bunescu
// and Mooney, 2006). It reads from the word before the first argument to the one
// after the second, where the paper sums three such windows.
type subsequenceKernel struct{}

const (
	maxSubsequence = 3
	// maxSequence is how many words are compared: those nearest to the arguments.
	maxSequence = 16
	// decay is the worth of a subsequence with one more word in its gaps.
	decay = 0.5
	// traitWorth is that of one shared trait, so that a whole word's make 1.
	traitWorth = 1.0 / 3
)

func (subsequenceKernel) Describe(c *Candidate) []symbol {
	word := func(i int) symbol { return newSymbol(cmp.Or(c.TypeAt(i), c.Word(i)), c.Stem(i), c.Tag(i)) }
	outside := func(i int) symbol { return newSymbol("", c.Stem(i)) }
	argument := func(a Argument, side string) symbol {
		head := c.Word(a.Head)
		return newSymbol(side+head, Stem(head), side, side+a.Type)
	}
	between := c.between()
	if half := (maxSequence - 4) / 2; len(between) > 2*half {
		between = append(between[:half], between[len(between)-half:]...)
	}
	sequence := []symbol{outside(c.First.Start - 1), argument(c.First, "1")}
	for _, i := range between {
		sequence = append(sequence, word(i))
	}
	return append(sequence, argument(c.Second, "2"), outside(c.Second.End))
}

func (subsequenceKernel) Compare(a, b *[]symbol) (sum float32) {
	// ended[j][n] is the worth of the common subsequences of n+1 symbols that end
	// before the present symbol of a and at or before symbol j of b.
	var ended [maxSequence][maxSubsequence - 1]float32
	for i := range *a {
		var row1, row2, before1, before2 float32
		for j := range min(len(*b), maxSequence) {
			one := traitWorth * (*a)[i].shared(&(*b)[j])
			two := one * before1
			sum += one + two + one*before2
			before1, before2 = ended[j][0], ended[j][1]
			row1, row2 = decay*row1+one, decay*row2+two
			ended[j][0], ended[j][1] = decay*before1+row1, decay*before2+row2
		}
	}
	return sum
}
