// Package ranker learns how to weigh the evidence for the answers to a query.
//
// The model is a softmax (multinomial logistic) regression over a query's
// candidates. A candidate's score has three parts: a weight for each path of
// the queried relation, times its walk feature, as in PRA; the relation's own
// linear model of the dense evidence; and a small hidden layer that all
// relations share, so that one with few facts borrows from the rest. As all are
// trained together, evidence that only repeats other evidence gains no weight.
package ranker

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

const (
	// The size and the rates were chosen on the valid splits of the link benchmarks.
	hidden     = 32
	sharedRate = 0.04
	ownRate    = 0.04
	pathRate   = 0.15
	// ownDamping starts a relation's sums of squared gradients, so that its
	// weights move little until it has shown many examples.
	ownDamping = 10
	// A gradient below negligible is not worth propagating.
	negligible = 0.004
)

var vectors gonum.Implementation

// Term is the value of one of a relation's own features.
type Term struct {
	Feature int32
	Value   float32
}

// Candidate is one possible answer.
type Candidate struct {
	// Base is added to the score as it is; an untrained model ranks by it.
	Base  float32
	Dense []float32
	Terms []Term
}

// Example is a query whose first candidate is the right one.
type Example struct {
	Task       int
	Candidates []Candidate
}

// weights are parameters with their sums of squared gradients (AdaGrad).
type weights struct{ value, squares []float32 }

func newWeights(n int, damping float32) weights {
	return weights{make([]float32, n), slices.Repeat([]float32{damping}, n)}
}

func (w weights) step(i int, gradient, rate float32) {
	w.squares[i] += gradient * gradient
	w.value[i] -= rate * gradient / float32(math.Sqrt(float64(w.squares[i])))
}

func (w weights) stepAll(gradients []float32, rate float32) {
	for i, gradient := range gradients {
		if gradient != 0 {
			w.step(i, gradient, rate)
		}
	}
}

// layer holds the weights of which each task has its own copy beside the shared one.
type layer struct{ bias, output, linear weights }

func newLayer(inputs int, damping float32) layer {
	return layer{newWeights(hidden, damping), newWeights(hidden, damping), newWeights(inputs, damping)}
}

// Model scores candidates. It is safe for concurrent use once trained.
type Model struct {
	inputs int
	input  weights // hidden rows of inputs
	shared layer
	own    []layer   // by task
	terms  []weights // by task
}

// Shape describes what a model is given: the length of every Dense, and for
// each task the number of its own features.
type Shape struct {
	Inputs   int
	Features []int
}

// Train fits a model by passes over the examples. Dense values should be of the
// order of 1. The result is a function of the arguments alone, unless ctx ends,
// which cuts training short.
func Train(ctx context.Context, shape Shape, examples []Example, passes int, seed uint64) *Model {
	random := rand.New(rand.NewPCG(seed, 0))
	m := &Model{inputs: shape.Inputs, input: newWeights(hidden*shape.Inputs, 0.1), shared: newLayer(shape.Inputs, 1)}
	for i := range m.input.value {
		m.input.value[i] = float32(random.NormFloat64() / math.Sqrt(float64(shape.Inputs)))
	}
	for _, features := range shape.Features {
		m.own = append(m.own, newLayer(shape.Inputs, ownDamping))
		m.terms = append(m.terms, newWeights(features, ownDamping))
	}
	t := trainer{Model: m, inputGradient: make([]float32, len(m.input.value)), linearGradient: make([]float32, m.inputs)}
	steps, done := passes*len(examples), 0
	for range passes {
		for _, i := range random.Perm(len(examples)) {
			if done%256 == 0 && ctx.Err() != nil {
				return m
			}
			t.learn(examples[i], min(1, 2*float32(steps-done)/float32(steps)))
			done++
		}
	}
	return m
}

// view is the sum of the shared weights and one task's own.
type view struct {
	bias, output [hidden]float32
	linear       []float32
	terms        []float32
}

func (m *Model) load(v *view, task int) {
	own := m.own[task]
	for h := range hidden {
		v.bias[h] = m.shared.bias.value[h] + own.bias.value[h]
		v.output[h] = m.shared.output.value[h] + own.output.value[h]
	}
	v.linear = append(v.linear[:0], m.shared.linear.value...)
	vectors.Saxpy(m.inputs, 1, own.linear.value, 1, v.linear, 1)
	v.terms = m.terms[task].value
}

// score also leaves the hidden layer's activations in active.
func (m *Model) score(v *view, c *Candidate, active *[hidden]float32) float32 {
	*active = v.bias
	vectors.Sgemv(blas.NoTrans, hidden, m.inputs, 1, m.input.value, m.inputs, c.Dense, 1, 1, active[:], 1)
	score := c.Base + vectors.Sdot(m.inputs, v.linear, 1, c.Dense, 1)
	for h, a := range active {
		active[h] = max(a, 0)
		score += v.output[h] * active[h]
	}
	for _, term := range c.Terms {
		score += v.terms[term.Feature] * term.Value
	}
	return score
}

// AddScores adds each candidate's score, a log-odds up to a constant, to scores.
func (m *Model) AddScores(scores []float32, task int, candidates []Candidate) {
	var v view
	var active [hidden]float32
	m.load(&v, task)
	for i := range candidates {
		scores[i] += m.score(&v, &candidates[i], &active)
	}
}

// Softmax turns scores into probabilities, in place.
func Softmax(scores []float32) {
	top, sum := slices.Max(scores), float32(0)
	for i, s := range scores {
		scores[i] = float32(math.Exp(float64(s - top)))
		sum += scores[i]
	}
	vectors.Sscal(len(scores), 1/sum, scores, 1)
}

type trainer struct {
	*Model
	view                          view
	scores                        []float32
	active                        [][hidden]float32
	inputGradient, linearGradient []float32
	termGradient                  []float32
}

// learn takes one step down the gradient of an example's log loss.
func (t *trainer) learn(e Example, pace float32) {
	t.load(&t.view, e.Task)
	t.scores = t.scores[:0]
	t.active = slices.Grow(t.active[:0], len(e.Candidates))[:len(e.Candidates)]
	for i := range e.Candidates {
		t.scores = append(t.scores, t.score(&t.view, &e.Candidates[i], &t.active[i]))
	}
	Softmax(t.scores)
	t.scores[0]--
	if -t.scores[0] < negligible {
		return
	}

	var biasGradient, outputGradient [hidden]float32
	clear(t.inputGradient)
	clear(t.linearGradient)
	t.termGradient = append(t.termGradient[:0], make([]float32, len(t.view.terms))...)
	for i, gradient := range t.scores {
		if i > 0 && gradient < negligible {
			continue
		}
		c := &e.Candidates[i]
		vectors.Saxpy(t.inputs, gradient, c.Dense, 1, t.linearGradient, 1)
		for _, term := range c.Terms {
			t.termGradient[term.Feature] += gradient * term.Value
		}
		for h, a := range t.active[i] {
			if a > 0 {
				outputGradient[h] += gradient * a
				back := gradient * t.view.output[h]
				biasGradient[h] += back
				vectors.Saxpy(t.inputs, back, c.Dense, 1, t.inputGradient[h*t.inputs:], 1)
			}
		}
	}
	t.input.stepAll(t.inputGradient, sharedRate*pace)
	t.terms[e.Task].stepAll(t.termGradient, pathRate*pace)
	t.shared.step(biasGradient[:], outputGradient[:], t.linearGradient, sharedRate*pace)
	t.own[e.Task].step(biasGradient[:], outputGradient[:], t.linearGradient, ownRate*pace)
}

func (l layer) step(bias, output, linear []float32, rate float32) {
	l.bias.stepAll(bias, rate)
	l.output.stepAll(output, rate)
	l.linear.stepAll(linear, rate)
}
