package integrator

import (
	"gonum.org/v1/gonum/interp"

	"nell/corpus"
	"nell/internal/linear"
)

// probability is the confidence that the constraints and the learners go by.
func (c *Candidate) probability(odds float64) float64 {
	if c.Object == corpus.NoName {
		odds = categorySlope*odds + categoryShift - weakSlope*max(0, weakKnee+c.smallness*smallKnee-odds)
	}
	return min(linear.Sigmoid(odds), 0.99)
}

// The votes on a category are cautious: a candidate at even odds is right about
// four times in five. This turns odds into a probability, 0.9 at promoteAt.
const categorySlope, categoryShift = 0.65, 1.3

// Below weakKnee a candidate has hardly more than its prior, and its probability
// falls faster. A small corpus has a higher prior, and so a higher knee.
const weakKnee, smallKnee, weakSlope = -1, 1.4, 0.58

// Measured against gold lists, a relation's candidates are true less often than
// their odds say, and in a large corpus a category's proper names more often.
var (
	pairCurve = curve([]float64{0, 0.2, 0.35, 0.8, 1}, []float64{0, 0.2, 0.25, 0.68, 1})
	nameCurve = curve([]float64{0, 0.35, 0.55, 0.65, 0.9, 1}, []float64{0, 0.35, 0.68, 0.78, 0.9, 1})
)

func curve(from, to []float64) (c interp.PiecewiseLinear) {
	_ = c.Fit(from, to) // it panics, and never fails
	return c
}

// Reported is the confidence that people are told, and that no learner sees.
// proper says that a category's members are proper names.
func (c *Candidate) Reported(proper bool) float64 {
	switch {
	case c.Object != corpus.NoName && !c.Believed():
		return pairCurve.Predict(c.Confidence)
	case c.Object == corpus.NoName && proper:
		return c.Confidence + (1-c.smallness)*(nameCurve.Predict(c.Confidence)-c.Confidence)
	}
	return c.Confidence
}
