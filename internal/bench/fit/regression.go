package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"nell/internal/linear"
)

// sample is a judged claim.
type sample struct {
	predicate string
	// domain is an index, set by weighSamples.
	domain   int
	features []float64
	typical  []float32
	isTrue   bool
}

const (
	// penalty is the L2 penalty on standardized weights, against a total sample weight of 1.
	// Claims of one predicate err together, so it is set for tens of samples, not thousands.
	penalty        = 0.002
	iterationCount = 30
	tolerance      = 1e-5
	// falseEvery thins the false claims, which are most; each kept one stands for so many.
	falseEvery = 4
)

// weighSamples gives every domain the same weight, and a predicate one that grows with the
// square root of its true claims.
func weighSamples(domains [][]sample) (all []sample, weights []float64) {
	for domain, samples := range domains {
		trueCounts := map[string]float64{}
		for _, s := range samples {
			if s.isTrue {
				trueCounts[s.predicate]++
			}
		}
		first, trueWeight := len(weights), 0.0
		for i, s := range samples {
			weight := 1 / math.Sqrt(trueCounts[s.predicate]+10)
			if s.domain = domain; !s.isTrue && len(samples) > 1000*falseEvery {
				if weight *= falseEvery; i%falseEvery != 0 {
					continue
				}
			}
			if all, weights = append(all, s), append(weights, weight); s.isTrue {
				trueWeight += weight
			}
		}
		floats.Scale(1/max(trueWeight, 1e-9), weights[first:])
	}
	floats.Scale(1/float64(len(domains)), weights)
	return all, weights
}

// fitWithSigns fits a logistic regression. While a weight has the wrong sign, it holds the
// worst such feature at 0, by a prohibitive penalty, and fits again.
func fitWithSigns(samples []sample, sampleWeights []float64, signs []int) ([]float64, error) {
	const prohibitive = 1e6
	penalties, column := make([]float64, len(signs)), make([]float64, len(samples))
	for k := range penalties {
		for i, s := range samples {
			column[i] = s.features[k]
		}
		penalties[k] = 1e-5 + penalty*stat.PopVariance(column, sampleWeights)
	}
	for weights := make([]float64, len(signs)); ; {
		err := runNewton(weights, samples, sampleWeights, penalties)
		worst, worstViolation := -1, 0.0
		for k, weight := range weights {
			if violation := -float64(signs[k]) * weight * math.Sqrt(penalties[k]); violation > worstViolation && penalties[k] < prohibitive {
				worst, worstViolation = k, violation
			}
		}
		if worst < 0 || err != nil {
			return weights, err
		}
		penalties[worst] = prohibitive
	}
}

// runNewton minimizes the weighted logistic loss with an L2 penalty for each weight. It starts from weights.
func runNewton(weights []float64, samples []sample, sampleWeights, penalties []float64) error {
	featureCount := len(penalties)
	for range iterationCount {
		gradient, hessian := floats.MulTo(make([]float64, featureCount), penalties, weights), mat.NewSymDense(featureCount, nil)
		for k, own := range penalties {
			hessian.SetSym(k, k, own)
		}
		for i, s := range samples {
			p, target := linear.Sigmoid(floats.Dot(weights, s.features)), 0.0
			if s.isTrue {
				target = 1
			}
			floats.AddScaled(gradient, sampleWeights[i]*(p-target), s.features)
			hessian.SymRankOne(hessian, sampleWeights[i]*p*(1-p), mat.NewVecDense(featureCount, s.features))
		}
		var step mat.VecDense
		if err := step.SolveVec(hessian, mat.NewVecDense(featureCount, gradient)); err != nil {
			return err
		}
		// Halving a long step keeps a start far from the optimum from diverging.
		gain := floats.Dot(gradient, step.RawVector().Data)
		if floats.AddScaled(weights, -1/(1+min(1, gain)), step.RawVector().Data); gain < tolerance {
			break
		}
	}
	return nil
}
