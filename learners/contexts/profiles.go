package contexts

import (
	"context"
	"math"
	"slices"

	"nell/corpus"
	"nell/internal/linear"
	"nell/internal/lowrank"
	"nell/text"
)

// Contexts are hashed by their text, so that a model fits any snapshot.
const (
	dimensionBits = 18
	dimensions    = 1 << dimensionBits
)

const (
	// slack is added to a profile's squared length, so that one context does not make a whole one.
	slack = 30
	// halfClear is how many contexts give a profile half of its true direction.
	halfClear = 8
)

// profiles holds each common noun's mutual information with its contexts.
type profiles struct {
	corpus   *corpus.Snapshot
	contexts *corpus.Matrix
	// nouns are those that have a profile, in order.
	nouns []corpus.Name
	// place is by name. Place 0 has the empty profile, and the nouns follow.
	place     []int32
	ends      []int32 // by place, in all
	clarities []float32
	all       linear.Vector
	// better has, by name, its number in the profiles that these were transferred from, if those are clearer.
	better []corpus.Name
}

// newProfiles weighs the contexts of one snapshot by how common they are in another.
func newProfiles(ctx context.Context, s, reference *corpus.Snapshot) (*profiles, error) {
	contexts, err := s.Contexts(ctx)
	if err != nil {
		return nil, err
	}
	known, err := reference.Contexts(ctx)
	if err != nil {
		return nil, err
	}
	shares := lowrank.LogShares(known.Features(), func(f int) int { return len(known.Column(int32(f))) })
	if contexts != known {
		own := make([]float32, contexts.Features())
		for f := range own {
			if same, ok := known.Feature(contexts.Key(int32(f))); ok {
				own[f] = shares[same]
			}
		}
		shares = own
	}
	p := &profiles{corpus: s, contexts: contexts, place: make([]int32, s.Len()), ends: []int32{0}, clarities: []float32{0}}
	size := 0
	for name := range corpus.Name(s.Len()) {
		if s.Kind(name) == text.Common && len(contexts.Row(name)) > 0 {
			p.nouns, size = append(p.nouns, name), size+len(contexts.Row(name))
		}
	}
	p.all = linear.Vector{Index: make([]int32, 0, size), Value: make([]float32, 0, size)}
	for _, name := range p.nouns {
		p.add(name, shares)
	}
	return p, ctx.Err()
}

// transfer returns the profiles of other documents.
func (p *profiles) transfer(ctx context.Context, fresh *corpus.Snapshot) (*profiles, error) {
	q, err := newProfiles(ctx, fresh, p.corpus)
	if err != nil {
		return nil, err
	}
	q.better = slices.Repeat([]corpus.Name{corpus.NoName}, fresh.Len())
	for name := range corpus.Name(fresh.Len()) {
		if old := p.corpus.Exact(fresh.Text(name)); old != corpus.NoName && p.clarity(old) > q.clarity(name) {
			q.better[name] = old
		}
	}
	return q, nil
}

func (p *profiles) add(name corpus.Name, shares []float32) {
	total, from := 0.0, len(p.all.Index)
	for _, e := range p.contexts.Row(name) {
		total += float64(e.Count)
	}
	for _, e := range p.contexts.Row(name) {
		if weight := lowrank.Information(e.Count, total, shares[e.Feature]); weight > 0 {
			index, sign := slot(p.contexts.Key(e.Feature))
			p.all.Index, p.all.Value = append(p.all.Index, index), append(p.all.Value, sign*weight)
		}
	}
	own := p.all.Value[from:]
	scale := float32(1 / math.Sqrt(float64(linear.Dot(own, own))+slack))
	for i := range own {
		own[i] *= scale
	}
	p.place[name], p.ends = int32(len(p.ends)), append(p.ends, int32(len(p.all.Index)))
	p.clarities = append(p.clarities, float32(lowrank.Clarity(float64(len(own)))))
}

// slot gives half the contexts a minus sign, so that collisions cancel out.
func slot(key uint64) (index int32, sign float32) {
	key *= 0x9e3779b97f4a7c15
	return int32(key >> (64 - dimensionBits)), float32(key>>(62-dimensionBits)&2) - 1
}

func (p *profiles) of(name corpus.Name) linear.Vector {
	from, to := p.ends[max(0, p.place[name]-1)], p.ends[p.place[name]]
	return linear.Vector{Index: p.all.Index[from:to], Value: p.all.Value[from:to]}
}

func (p *profiles) clarity(name corpus.Name) float64 { return float64(p.clarities[p.place[name]]) }

// fewerThan returns a test for the names with fewer than n telling contexts.
func (p *profiles) fewerThan(n int) func(corpus.Name) bool {
	return func(name corpus.Name) bool { return len(p.of(name).Index) < n }
}
