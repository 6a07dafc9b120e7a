package extractor

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"nell/internal/linear"
	"nell/internal/parallel"
)

// Kernel measures how alike two candidates are, by descriptions that gob can save.
type Kernel[T any] interface {
	Describe(c *Candidate) T
	// Compare is an inner product, and above 0 for a description and itself.
	Compare(a, b *T) float32
}

// SVM is a Core with a support vector machine for each label, over any kernel.
type SVM[T any] struct {
	Support []SupportVector[T]

	kernel Kernel[T]
	cost   float32
}

// SupportVector is an example that an SVM keeps.
type SupportVector[T any] struct {
	Description T
	// Scale gives the description unit length.
	Scale   float32
	Weights []weight
}

// NewSVM returns an untrained core. The higher the cost of an error, the closer the fit.
func NewSVM[T any](kernel Kernel[T], cost float32) *SVM[T] {
	return &SVM[T]{kernel: kernel, cost: cost}
}

const (
	// maxKernelExamples bounds the matrix of all their comparisons to 576 MB.
	maxKernelExamples = 12_000
	maxSVMEpochs      = 30
	// svmTolerance is the violation of the margins at which training stops.
	svmTolerance = 0.05
	// svmBias is added to the kernel, and stands in for an intercept.
	svmBias = 0.1
	// marginOdds turns a margin into rough log odds.
	marginOdds = 3
)

func (s *SVM[T]) fits(labels int) bool {
	return !slices.ContainsFunc(s.Support, func(v SupportVector[T]) bool { return !within(v.Weights, labels) })
}

func (s *SVM[T]) describe(c *Candidate) SupportVector[T] {
	v := SupportVector[T]{Description: s.kernel.Describe(c)}
	v.Scale = float32(1 / math.Sqrt(float64(s.kernel.Compare(&v.Description, &v.Description))))
	return v
}

func (s *SVM[T]) compare(a, b *SupportVector[T]) float32 {
	return s.kernel.Compare(&a.Description, &b.Description)*a.Scale*b.Scale + svmBias
}

// Train learns from at most maxKernelExamples, and gives up unlabelled ones first.
func (s *SVM[T]) Train(ctx context.Context, examples []Example, labels int) error {
	examples = sample(examples, maxKernelExamples)
	n := len(examples)
	vectors, gram := make([]SupportVector[T], n), make([]float32, n*n)
	allowed := make([]uint64, n)
	for i, e := range examples {
		vectors[i], allowed[i] = s.describe(e.Candidate), signature(e.Allowed)
	}
	// Tiles keep both the descriptions and the mirrored writes in the cache.
	const tile = 64
	err := parallel.Chunks(ctx, n, tile, func(_, lo, hi int) {
		for j := range hi {
			for i := max(lo, j); i < hi; i++ {
				if allowed[i]&allowed[j] != 0 {
					k := s.compare(&vectors[j], &vectors[i])
					gram[i*n+j], gram[j*n+i] = k, k
				}
			}
		}
	})
	if err != nil {
		return err
	}
	weights := make([][]float32, labels)
	if err := parallel.For(ctx, labels, func(label int) { weights[label] = solveSVM(gram, examples, label, s.cost) }); err != nil {
		return err
	}
	for i, v := range vectors {
		for label, w := range weights {
			if w[i] != 0 {
				v.Weights = append(v.Weights, weight{int32(label), w[i]})
			}
		}
		if v.Weights != nil {
			s.Support = append(s.Support, v)
		}
	}
	return nil
}

// signature has a bit for each label, so that two without a common bit share no label.
func signature(labels []int) (bits uint64) {
	for _, label := range labels {
		bits |= 1 << (label % 64)
	}
	return bits
}

// sample keeps a random limit of the examples, up to half of them for being labelled.
func sample(examples []Example, limit int) []Example {
	if len(examples) <= limit {
		return examples
	}
	var labelled, others []Example
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(examples)) {
		if e := examples[i]; len(e.Labels) > 0 {
			labelled = append(labelled, e)
		} else {
			others = append(others, e)
		}
	}
	return append(labelled[:min(len(labelled), max(limit/2, limit-len(others)))], others...)[:limit]
}

// solveSVM returns each example's signed weight for one label, by dual coordinate
// descent on the hinge loss (Hsieh et al., 2008).
func solveSVM(gram []float32, examples []Example, label int, cost float32) []float32 {
	n := len(examples)
	weights, margins := make([]float32, n), make([]float32, n)
	var order []int
	for i, e := range examples {
		if slices.Contains(e.Allowed, label) {
			order = append(order, i)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for epoch, moved := 0, true; epoch < maxSVMEpochs && moved; epoch++ {
		moved = false
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for _, i := range order {
			sign, row := float32(-1), gram[i*n:][:n]
			if slices.Contains(examples[i].Labels, label) {
				sign = 1
			}
			next := sign * min(max(sign*weights[i]+(1-sign*margins[i])/row[i], 0), cost)
			if step := next - weights[i]; max(step, -step) > svmTolerance {
				linear.AddScaled(margins, step, row)
				weights[i], moved = next, true
			}
		}
	}
	return weights
}

// Score sums the candidate's likeness to the support vectors.
func (s *SVM[T]) Score(c *Candidate, scores []float64) {
	clear(scores)
	v := s.describe(c)
	for i := range s.Support {
		if !slices.ContainsFunc(s.Support[i].Weights, func(w weight) bool { return slices.Contains(c.Allowed, int(w.Label)) }) {
			continue
		}
		k := s.compare(&v, &s.Support[i])
		for _, w := range s.Support[i].Weights {
			scores[w.Label] += marginOdds * float64(k*w.Value)
		}
	}
}
