// Package linear fits logistic regressions over dense or sparse vectors.
// Training is deterministic.
package linear

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas/gonum"
)

// Vector is dense when Index is nil.
type Vector struct {
	Index []int32
	Value []float32
}

// Example is a labelled vector. Weight scales its loss.
type Example struct {
	Vector
	Positive bool
	Weight   float64
}

// Model is a fitted logistic regression.
type Model struct {
	Weights []float32
	Bias    float64
}

var blas gonum.Implementation

// Dot returns the inner product of two dense vectors.
func Dot(a, b []float32) float32 { return blas.Sdot(len(a), a, 1, b, 1) }

// AddScaled adds alpha*x to y.
func AddScaled(y []float32, alpha float32, x []float32) { blas.Saxpy(len(x), alpha, x, 1, y, 1) }

// Normalize scales v to unit length, unless it is zero.
func Normalize(v []float32) {
	if n := Dot(v, v); n > 0 {
		blas.Sscal(len(v), float32(1/math.Sqrt(float64(n))), v, 1)
	}
}

// Sigmoid turns log odds into a probability.
func Sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// Round keeps the two decimals of a score that are stored and shown.
func Round(x float64) float64 { return math.Round(100*x) / 100 }

// Logit turns a probability into log odds, which it keeps within ±9.2.
func Logit(p float64) float64 {
	p = min(max(p, 1e-4), 1-1e-4)
	return math.Log(p / (1 - p))
}

// Margin returns the log odds of v.
func (m *Model) Margin(v Vector) float64 {
	if v.Index == nil {
		return float64(Dot(v.Value, m.Weights)) + m.Bias
	}
	var sum float32
	for k, i := range v.Index {
		sum += m.Weights[i] * v.Value[k]
	}
	return float64(sum) + m.Bias
}

// Fit minimises |w|²/2 plus the weighted logistic loss, by dual coordinate
// ascent (Shalev-Shwartz and Zhang, 2013), which needs no learning rate. Larger
// example weights mean less regularisation.
func Fit(examples []Example, dimensions, epochs int) *Model {
	m := &Model{Weights: make([]float32, dimensions)}
	dual := make([]float64, len(examples))
	curvature := make([]float64, len(examples))
	order := make([]int, len(examples))
	for i, e := range examples {
		order[i] = i
		curvature[i] = e.Weight * (float64(Dot(e.Value, e.Value)) + 1)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range epochs {
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for _, i := range order {
			e, sign := &examples[i], -1.0
			if e.Positive {
				sign = 1
			}
			next := solveDual(sign*m.Margin(e.Vector), dual[i], curvature[i])
			step := (next - dual[i]) * e.Weight * sign
			if math.Abs(step) < 1e-5 {
				continue
			}
			dual[i] = next
			m.Bias += step
			if e.Index == nil {
				AddScaled(m.Weights, float32(step), e.Value)
				continue
			}
			for k, j := range e.Index {
				m.Weights[j] += float32(step) * e.Value[k]
			}
		}
	}
	return m
}

// solveDual finds the a in (0, 1) with a = Sigmoid(-margin - q*(a-old)), by
// Newton's method on its log odds. Starting at the sigmoid's inflection, or
// between it and the root, the steps never overshoot.
func solveDual(margin, old, q float64) float64 {
	c := margin - q*old
	z := min(max(0, -c-q), -c)
	for range 8 {
		a := Sigmoid(z)
		step := (z + c + q*a) / (1 + q*a*(1-a))
		if z -= step; math.Abs(step) < 0.02 {
			break
		}
	}
	return Sigmoid(z)
}
