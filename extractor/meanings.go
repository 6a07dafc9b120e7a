package extractor

import (
	"slices"

	"nell/extractor/wordvec"
	"nell/internal/linear"
	"nell/text"
)

// meanings describe the arguments, and the words that link them, by their vectors.
var meanings = []Generator{
	meaning("first", func(c *Candidate) []int { return []int{c.First.Head} }),
	meaning("second", func(c *Candidate) []int { return []int{c.Second.Head} }),
	meaning("between", func(c *Candidate) []int {
		return slices.DeleteFunc(c.between(), func(i int) bool { return c.Tokens[i].Tag == text.DET || c.TypeAt(i) != "" })
	}),
	meaning("path", func(c *Candidate) (words []int) {
		for _, s := range c.Steps() {
			if s.To != c.Second.Head && c.TypeAt(s.To) == "" {
				words = append(words, s.To)
			}
		}
		return words
	}),
}

// meaning generates the sum of some English words' vectors, as a feature for each dimension.
func meaning(name string, words func(*Candidate) []int) Generator {
	key := Key("meaning", name)
	return func(c *Candidate, f *Features) {
		var sum []float32
		for _, i := range words(c) {
			if v := wordvec.Of(c.Word(i)); sum == nil {
				sum = v
			} else {
				linear.AddScaled(sum, 1, v)
			}
		}
		for k, x := range sum {
			f.List = append(f.List, Feature{key + uint64(k), x})
		}
	}
}
