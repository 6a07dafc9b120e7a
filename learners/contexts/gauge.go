package contexts

import (
	"nell/corpus"
	"nell/internal/linear"
	"nell/learners"
)

// gauge is a classifier, scaled so that an empty profile has height 0 and a
// typical member with a clear profile has height 1.
type gauge struct {
	linear.Model
	// heldOut has the heights of its examples, by fits that did not see them.
	heldOut map[corpus.Name]float64
}

// minTypical keeps a classifier that has learned nothing from voting loudly.
const minTypical = 1

func (p *profiles) fit(task *learners.Task, positives, negatives []corpus.Name) gauge {
	c := task.Fit(learners.Training{
		Positives: positives, Negatives: negatives, Vector: p.of, Dimensions: dimensions, Strength: 40, NegativeShare: 2,
	})
	typical := max(c.Typical(positives, task.Seeds(), c.Mean.Bias, p.clarity), minTypical)
	g := gauge{linear.Model{Weights: make([]float32, dimensions)}, c.HeldOut}
	linear.AddScaled(g.Weights, float32(1/typical), c.Mean.Weights)
	for name, margin := range g.heldOut {
		g.heldOut[name] = (margin - c.Mean.Bias) / typical
	}
	return g
}

func (g gauge) height(name corpus.Name, profile linear.Vector) float64 {
	if height, ok := g.heldOut[name]; ok {
		return height
	}
	return g.Margin(profile)
}

// blend gives a share of the say to another gauge, whose examples are among its own.
func (g gauge) blend(other gauge, share float64, p *profiles) gauge {
	for name, height := range g.heldOut {
		g.heldOut[name] = (1-share)*height + share*other.height(name, p.of(name))
	}
	for i, w := range other.Weights {
		g.Weights[i] += float32(share) * (w - g.Weights[i])
	}
	return g
}
