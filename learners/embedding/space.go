package embedding

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"nell/corpus"
	"nell/internal/linear"
	"nell/internal/lowrank"
	"nell/internal/parallel"
)

// Dimensions is the length of a name's vector.
const Dimensions = 160

// The basis is fitted on the best known names and the most widely shared
// contexts. Every other name is then placed by its contexts.
const (
	basisNames    = 50_000
	basisContexts = 70_000
	iterations    = 3
)

// basis maps a context to a direction: the right singular vectors of the matrix
// of positive pointwise mutual information between names and contexts.
type basis struct {
	byKey   map[uint64]int32
	logOdds []float32     // the log of each context's smoothed share
	vectors lowrank.Dense // by context
}

// Space holds a unit vector for each name that has contexts.
type Space struct {
	// Names are those with vectors, in order.
	Names []corpus.Name
	// familiar are those with enough contexts to be proposed for these alone.
	familiar []corpus.Name
	// support is how many contexts each name's vector rests on, or -1 if it has none.
	support []int16

	// Most names have few contexts. Their vectors are made when asked for, and
	// only those of the others are stored.
	basis    *basis
	contexts *corpus.Matrix
	features []int32 // each one's place in the basis, or -1
	place    []int32 // by name: its place in vectors, plus one
	vectors  []float32
	// compared keeps the rest of those that every category is compared with.
	compared sync.Map
}

// familiarSupport is how many contexts make a vector half trustworthy, and worth storing.
const familiarSupport = 8

// Vector returns a name's vector, or nil.
func (s *Space) Vector(name corpus.Name) []float32 {
	if !s.has(name) {
		return nil
	} else if s.place[name] > 0 {
		return row(s.vectors, s.place[name]-1)
	}
	vector := make([]float32, Dimensions)
	var index [familiarSupport]int32
	var value [familiarSupport]float32
	s.basis.combine(vector, s.basis.information(linear.Vector{Index: index[:0], Value: value[:0]}, s.contexts.Row(name), s.features))
	return vector
}

// lasting is Vector for a name that will be asked for again.
func (s *Space) lasting(name corpus.Name) []float32 {
	if s.place[name] > 0 {
		return s.Vector(name)
	}
	vector, ok := s.compared.Load(name)
	if !ok {
		vector = (*[Dimensions]float32)(s.Vector(name))
		s.compared.Store(name, vector)
	}
	return vector.(*[Dimensions]float32)[:]
}

func (s *Space) has(name corpus.Name) bool { return s.support[name] >= 0 }

func row(matrix []float32, i int32) []float32 { return matrix[int(i)*Dimensions:][:Dimensions] }

func newBasis(ctx context.Context, contexts *corpus.Matrix) (*basis, error) {
	b := &basis{byKey: map[uint64]int32{}}
	features := largest(contexts.Features(), basisContexts, func(f int32) int { return len(contexts.Column(f)) })
	for i, f := range features {
		b.byKey[contexts.Key(f)] = int32(i)
	}
	b.logOdds = lowrank.LogShares(len(features), func(i int) int { return len(contexts.Column(features[i])) })
	names := largest(contexts.Rows(), basisNames, func(name int32) int { return len(contexts.Row(name)) })
	place := b.places(contexts)
	rows := make([]linear.Vector, len(names))
	for i, name := range names {
		rows[i] = b.information(linear.Vector{}, contexts.Row(name), place)
	}
	// Dividing by the roots of the singular values keeps a few broad distinctions
	// from drowning the rest.
	var err error
	b.vectors, err = lowrank.SingularVectors(ctx, rows, lowrank.Transpose(rows, len(features)), Dimensions, iterations, -0.5)
	return b, err
}

// largest returns, in order, at most limit of [0, n): those of the greatest size
// above one.
func largest(n, limit int, size func(int32) int) (chosen []int32) {
	for i := range int32(n) {
		if size(i) > 1 {
			chosen = append(chosen, i)
		}
	}
	slices.SortStableFunc(chosen, func(a, b int32) int { return cmp.Compare(size(b), size(a)) })
	chosen = chosen[:min(limit, len(chosen))]
	slices.Sort(chosen)
	return chosen
}

// places returns each feature's place in the basis, or -1.
func (b *basis) places(contexts *corpus.Matrix) []int32 {
	place := slices.Repeat([]int32{-1}, contexts.Features())
	for key, i := range b.byKey {
		if feature, ok := contexts.Feature(key); ok {
			place[feature] = i
		}
	}
	return place
}

// information appends a row's positive mutual information, at unit length.
func (b *basis) information(v linear.Vector, entries []corpus.Entry, place []int32) linear.Vector {
	total := 0.0
	for _, e := range entries {
		total += float64(e.Count)
	}
	for _, e := range entries {
		if i := place[e.Feature]; i >= 0 {
			if weight := lowrank.Information(e.Count, total, b.logOdds[i]); weight > 0 {
				v.Index, v.Value = append(v.Index, i), append(v.Value, weight)
			}
		}
	}
	linear.Normalize(v.Value)
	return v
}

func (b *basis) combine(vector []float32, information linear.Vector) {
	b.vectors.Combine(vector, information)
	linear.Normalize(vector)
}

// embed places every name of a matrix.
func (b *basis) embed(ctx context.Context, contexts *corpus.Matrix) (*Space, error) {
	s := &Space{
		basis: b, contexts: contexts, features: b.places(contexts),
		place: make([]int32, contexts.Rows()), support: slices.Repeat([]int16{-1}, contexts.Rows()),
	}
	stored := int32(0)
	for name := range int32(contexts.Rows()) {
		known := 0
		for _, e := range contexts.Row(name) {
			if s.features[e.Feature] >= 0 {
				known++
			}
		}
		if known > 0 {
			s.Names = append(s.Names, name)
		}
		if known >= familiarSupport {
			stored++
			s.place[name] = stored
		}
	}
	s.vectors = make([]float32, int(stored)*Dimensions)
	err := parallel.Chunks(ctx, len(s.Names), 1024, func(_, lo, hi int) {
		var v linear.Vector
		for _, name := range s.Names[lo:hi] {
			v = b.information(linear.Vector{Index: v.Index[:0], Value: v.Value[:0]}, contexts.Row(name), s.features)
			if s.support[name] = int16(len(v.Index)); s.place[name] > 0 {
				b.combine(row(s.vectors, s.place[name]-1), v)
			}
		}
	})
	s.familiar = slices.DeleteFunc(slices.Clone(s.Names), func(name corpus.Name) bool { return s.support[name] < familiarSupport })
	return s, err
}
