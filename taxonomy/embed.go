package taxonomy

import (
	"context"
	"fmt"
	"slices"

	"nell/corpus"
	"nell/internal/linear"
	"nell/internal/lowrank"
	"nell/internal/parallel"
)

// Embedding holds the most frequent terms, in that order, and a vector of unit
// length for each.
type Embedding struct {
	Terms   []Term
	Vectors [][]float32
}

const (
	// A small vocabulary has fewer dimensions, or they would hold its accidents.
	dimensions, termsPerDimension = 96, 12
	// With fewer iterations, a term's neighbours depend on the random start.
	iterations = 7
	// contextSymbols is how many of the commonest symbols serve as contexts.
	contextSymbols = 12_000
	// maxUses is how many of a term's uses are read, evenly spread.
	maxUses = 1500
	// reach is how far a content word keeps a term company.
	reach = 5
)

// The places in which a context may stand. The nearest tell what sort of word a
// term is, and the others what it is about.
const (
	secondBefore = iota
	justBefore
	justAfter
	secondAfter
	nearby
	sameList
	places
)

// Embed places at most that many of a corpus's most frequent terms.
func Embed(ctx context.Context, snapshot *corpus.Snapshot, limit int) (*Embedding, error) {
	if limit < MinTerms || limit > MaxTerms {
		return nil, fmt.Errorf("a taxonomy has from %d to %d terms, not %d", MinTerms, MaxTerms, limit)
	}
	v, err := readVocabulary(ctx, snapshot)
	if err != nil {
		return nil, err
	}
	// A few terms are placed better among many.
	terms := v.commonest(max(limit, 2*DefaultTerms), (*symbol).isTerm)
	if len(terms) < MinTerms {
		return nil, ErrTooLittle
	}
	rows, width, err := information(ctx, v.contexts(ctx, terms))
	if err != nil {
		return nil, err
	}
	vectors, err := lowrank.SingularVectors(ctx, lowrank.Transpose(rows, width), rows, min(dimensions, 4+len(terms)/termsPerDimension), iterations, 0.5)
	if err != nil {
		return nil, err
	}
	e := &Embedding{}
	for i, term := range terms[:min(limit, len(terms))] {
		s, vector := &v.symbols[term], vectors.Row(int32(i))
		linear.Normalize(vector)
		e.Terms, e.Vectors = append(e.Terms, Term{s.text, s.kind(), s.count()}), append(e.Vectors, vector)
	}
	return e, nil
}

// positions returns the place of each symbol in a list, or -1.
func (v *vocabulary) positions(list []int32) []int32 {
	positions := slices.Repeat([]int32{-1}, len(v.symbols))
	for i, s := range list {
		positions[s] = int32(i)
	}
	return positions
}

// contexts lists, for each term, every context of its uses: a symbol and its place.
func (v *vocabulary) contexts(ctx context.Context, terms []int32) [][]int32 {
	common := v.commonest(contextSymbols, func(s *symbol) bool { return s.count() > 1 })
	termOf, contextOf := v.positions(terms), v.positions(common)
	content := make([]bool, len(common))
	for i, s := range common {
		content[i] = v.symbols[s].isTerm()
	}
	found, credit := make([][]int32, len(terms)), make([]int, len(terms))
	var around []int32
	for units := range v.sentences(ctx) {
		around = around[:0]
		for _, u := range units {
			around = append(around, contextOf[v.symbol(u)])
		}
		for i, u := range units {
			term := termOf[v.symbol(u)]
			if term < 0 {
				continue
			}
			if credit[term] -= maxUses; credit[term] < 0 {
				credit[term] = max(0, credit[term]+v.symbols[terms[term]].count())
				found[term] = appendContexts(found[term], units, around, content, i)
			}
		}
	}
	return found
}

func appendContexts(found []int32, units []corpus.Unit, around []int32, content []bool, at int) []int32 {
	for j := max(0, at-reach); j <= at+reach && j < len(around); j++ {
		c := around[j]
		if c < 0 || c == around[at] {
			continue
		}
		if offset := int32(j - at); offset >= -2 && offset < 0 {
			found = append(found, c*places+justBefore+offset+1)
		} else if offset > 0 && offset <= 2 {
			found = append(found, c*places+justAfter+offset-1)
		}
		if content[c] {
			found = append(found, c*places+nearby)
		}
		if units[at].Listed && units[j].Listed {
			found = append(found, c*places+sameList)
		}
	}
	return found
}

// information counts each term's contexts, and returns their mutual information
// at unit length. Contexts that one term has alone are left out.
func information(ctx context.Context, found [][]int32) (rows []linear.Vector, width int, err error) {
	const all = contextSymbols * places
	rows = make([]linear.Vector, len(found))
	err = parallel.Chunks(ctx, len(found), 512, func(_, lo, hi int) {
		counts := make([]float32, all)
		for i := lo; i < hi; i++ {
			rows[i] = tally(found[i], counts)
		}
	})
	if err != nil {
		return nil, 0, err
	}
	sizes, sharers := make([]int, all), make([]int, all)
	for _, row := range rows {
		for k, c := range row.Index {
			sizes[c], sharers[c] = sizes[c]+int(row.Value[k]), sharers[c]+1
		}
	}
	logShares, column := lowrank.LogShares(all, func(c int) int { return sizes[c] }), make([]int32, all)
	for c, n := range sharers {
		if column[c] = -1; n > 1 {
			column[c], width = int32(width), width+1
		}
	}
	return rows, width, parallel.For(ctx, len(rows), func(i int) {
		counts, kept := rows[i], linear.Vector{Index: rows[i].Index[:0], Value: rows[i].Value[:0]}
		for k, c := range counts.Index {
			if w := lowrank.Information(int32(counts.Value[k]), float64(len(found[i])), logShares[c]); w > 0 && column[c] >= 0 {
				kept.Index, kept.Value = append(kept.Index, column[c]), append(kept.Value, w)
			}
		}
		linear.Normalize(kept.Value)
		rows[i] = kept
	})
}

// tally counts contexts with the help of counts, which it leaves zero.
func tally(contexts []int32, counts []float32) (row linear.Vector) {
	for _, c := range contexts {
		if counts[c]++; counts[c] == 1 {
			row.Index = append(row.Index, c)
		}
	}
	row.Value = make([]float32, len(row.Index))
	for k, c := range row.Index {
		row.Value[k], counts[c] = counts[c], 0
	}
	return row
}
