package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"

	"nell/corpus"
	"nell/extractor/wordvec"
	"nell/internal/linear"
	"nell/internal/lowrank"
	"nell/text"
)

type trainVectors struct {
	Output string `short:"o" help:"Where to write the vectors." default:"extractor/wordvec/vectors.bin" placeholder:"FILE"`
}

const (
	// A word has a vector if it stands in lower case this often.
	minWordUses = 8
	// The commonest words are contexts: as the word before, the word after, and
	// anywhere within the window.
	contextWords, contextWindow = 12_000, 4
	// maxWordUses is how many of a word's uses are sampled.
	maxWordUses = 6000
)

// wordStream is a text by word numbers, with a 0 between paragraphs.
type wordStream struct {
	tokens []int32
	words  []string
	number map[string]int32
	// uses counts each word, and small its uses without a capital.
	uses, small []int
}

func (s *wordStream) add(word string) {
	lower := strings.ToLower(word)
	n, ok := s.number[lower]
	if !ok {
		n, lower = int32(len(s.words)), strings.Clone(lower)
		s.number[lower], s.words, s.uses, s.small = n, append(s.words, lower), append(s.uses, 0), append(s.small, 0)
	}
	if s.uses[n]++; lower == word {
		s.small[n]++
	}
	s.tokens = append(s.tokens, n)
}

// Run reads Wikipedia alone, for the licences of the other texts forbid shipping.
func (c trainVectors) Run(shared sharedDir) error {
	ctx := context.Background()
	paths, err := shared.files("text/*wiki-*.zst")
	if err != nil {
		return err
	}
	s := &wordStream{number: map[string]int32{}}
	s.add("")
	for _, path := range paths {
		articles, err := textsOf(path)
		if err != nil {
			return err
		}
		for article := range articles {
			for paragraph := range strings.Lines(article) {
				for word := range strings.FieldsFuncSeq(paragraph, func(r rune) bool { return !unicode.IsLetter(r) }) {
					s.add(word)
				}
				s.tokens = append(s.tokens, 0)
			}
		}
	}
	s.mergePlurals()
	words, rows := s.information()
	basis, err := lowrank.SingularVectors(ctx, lowrank.Transpose(rows, 3*contextWords), rows, wordvec.Dimensions, 3, 0.25)
	if err != nil {
		return err
	}
	file := wordvec.Encode(words, func(i int) []float32 { return basis.Row(int32(i)) })
	if err := os.WriteFile(c.Output, file, 0o644); err != nil {
		return fmt.Errorf("write the vectors (run from the repository's root, or give --output): %w", err)
	}
	return printFigures(map[string]int{"tokens": len(s.tokens), "words": len(words), "bytes": len(file)})
}

// mergePlurals counts a plural as its singular, where that is a word of its own.
func (s *wordStream) mergePlurals() {
	into := make([]int32, len(s.words))
	for n, word := range s.words {
		into[n] = int32(n)
		for _, singular := range text.Singulars(word) {
			if m, ok := s.number[singular]; ok && len(singular) > 2 && 8*s.small[m] > s.small[n] {
				into[n] = m
				break
			}
		}
	}
	for n, m := range into {
		if int(m) != n {
			s.uses[m], s.small[m], s.uses[n], s.small[n] = s.uses[m]+s.uses[n], s.small[m]+s.small[n], 0, 0
		}
	}
	for i, n := range s.tokens {
		s.tokens[i] = into[n]
	}
}

// information returns the sorted words, and their mutual information with each context.
func (s *wordStream) information() (words []string, rows []linear.Vector) {
	commonest := slices.Sorted(maps.Values(s.number))[1:]
	slices.SortStableFunc(commonest, func(a, b int32) int { return s.uses[b] - s.uses[a] })
	rank, places := make([]int32, len(s.words)), make([][]int32, len(s.words))
	for i, n := range commonest[:min(len(commonest), contextWords)] {
		rank[n] = int32(i) + 1
	}
	for i, n := range s.tokens {
		if n != 0 && s.small[n] >= minWordUses {
			places[n] = append(places[n], int32(i))
		}
	}
	shares := lowrank.LogShares(contextWords, func(i int) int { return s.uses[commonest[min(i, len(commonest)-1)]] })
	counts := make([]int32, 3*contextWords)
	for _, word := range slices.Sorted(maps.Keys(s.number)) {
		uses := corpus.Spread(places[s.number[word]], maxWordUses)
		if len(uses) == 0 {
			continue
		}
		var totals [3]float64
		count := func(kind, context int32) {
			counts[kind*contextWords+context-1]++
			totals[kind]++
		}
		for _, at := range uses {
			for side, step := range []int32{-1, 1} {
				for d := int32(1); d <= contextWindow && s.tokens[at+d*step] != 0; d++ {
					if context := rank[s.tokens[at+d*step]]; context != 0 {
						if count(2, context); d == 1 {
							count(int32(side), context)
						}
					}
				}
			}
		}
		var row linear.Vector
		for context, n := range counts {
			if n == 0 {
				continue
			}
			if x := lowrank.Information(n, totals[context/contextWords], shares[context%contextWords]); x > 0 {
				row.Index, row.Value = append(row.Index, int32(context)), append(row.Value, x)
			}
		}
		clear(counts)
		linear.Normalize(row.Value)
		words, rows = append(words, word), append(rows, row)
	}
	return words, rows
}
