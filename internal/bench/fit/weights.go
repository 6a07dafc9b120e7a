package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"nell/learners/statement"
)

// fitted is the result for one kind of predicate in one stage.
type fitted struct {
	weights                 []float32
	defaultLevel, threshold float32
}

// fitWeights fits in three steps, since the gold of some domains is far more lenient than that of
// others. A regression with a bias for each domain learns to rank claims. A grid search then sets the
// per-predicate weights, for the best F1 at minPrecision. A last regression scales the sum to log odds.
func fitWeights(domains [][]sample, features []statement.Feature, minPrecision float64) (fitted, error) {
	weights, err := fitRanking(domains, features)
	if err != nil {
		return fitted{}, err
	}
	levelIndex := slices.IndexFunc(features, func(f statement.Feature) bool { return f.Name == statement.SeedLevelName })
	defaultLevel := updateSeedLevels(domains, weights, levelIndex)
	threshold := searchPredicateWeights(domains, weights, features, minPrecision)

	samples, sampleWeights := weighSamples(domains)
	for i := range samples {
		samples[i].features = []float64{1, floats.Dot(weights, samples[i].features)}
	}
	line, err := fitWithSigns(samples, sampleWeights, []int{0, 0})
	if err != nil {
		return fitted{}, err
	}
	bias, scale := line[0], line[1]
	result := fitted{defaultLevel: roundWeight(scale * defaultLevel), threshold: roundWeight(bias + scale*threshold)}
	for _, weight := range weights {
		result.weights = append(result.weights, roundWeight(scale*weight))
	}
	// Feature 0 is the bias. The seed level is computed from the scaled weights, and so is scaled already.
	result.weights[0], result.weights[levelIndex] = roundWeight(bias), roundWeight(weights[levelIndex])
	return result, nil
}

func roundWeight(weight float64) float32 {
	if math.Abs(weight) < 0.0005 {
		return 0
	}
	return float32(math.Round(weight*1000) / 1000)
}

// fitRanking returns the weights of the per-claim features, with 0 for the others.
func fitRanking(domains [][]sample, features []statement.Feature) ([]float64, error) {
	samples, sampleWeights := weighSamples(domains)
	signs := make([]int, len(features)+len(domains))
	for i, s := range samples {
		samples[i].features = make([]float64, len(signs))
		samples[i].features[len(features)+s.domain] = 1
		for k, feature := range features {
			if !feature.IsPerPredicate {
				samples[i].features[k], signs[k] = s.features[k], feature.Sign
			}
		}
	}
	weights, err := fitWithSigns(samples, sampleWeights, signs)
	return weights[:len(features)], err
}

// updateSeedLevels computes the samples' seed levels by new weights. It returns the level for a predicate
// without examples: a high one, which nine in ten predicates stay under.
func updateSeedLevels(domains [][]sample, weights []float64, levelIndex int) float64 {
	var levels []float64
	for _, samples := range domains {
		for i, s := range samples {
			if i == 0 || s.predicate != samples[i-1].predicate {
				level := 0.0
				for k, value := range s.typical {
					level += weights[k] * float64(value)
				}
				levels = append(levels, level)
			}
			s.features[levelIndex] = levels[len(levels)-1]
		}
	}
	slices.Sort(levels)
	return stat.Quantile(0.9, stat.Empirical, levels, nil)
}

// searchPredicateWeights sets the weights of the per-predicate features that have a sign, one at a
// time, and returns the threshold that goes with them.
func searchPredicateWeights(domains [][]sample, weights []float64, features []statement.Feature, minPrecision float64) float64 {
	const sweepCount = 2
	threshold, bestF1 := findThreshold(domains, weights, minPrecision)
	for range sweepCount {
		for k, feature := range features {
			if !feature.IsPerPredicate || feature.Sign == 0 {
				continue
			}
			best := weights[k]
			for _, magnitude := range []float64{0, 0.25, 0.5, 0.75} {
				weights[k] = magnitude * float64(feature.Sign)
				if own, f1 := findThreshold(domains, weights, minPrecision); f1 > bestF1 {
					best, threshold, bestF1 = weights[k], own, f1
				}
			}
			weights[k] = best
		}
	}
	return threshold
}

// Thresholds are tried in stepCount steps of thresholdStep, from minThreshold.
const minThreshold, thresholdStep, stepCount = -15, 0.05, 600

// counts has the number of claims, and of true ones, at or above each threshold.
type counts struct{ all, correct [stepCount]float64 }

func (c *counts) add(score float64, isTrue bool) {
	step := min(max(int((score-minThreshold)/thresholdStep), 0), stepCount-1)
	if c.all[step]++; isTrue {
		c.correct[step]++
	}
}

func (c *counts) accumulate() {
	for step := stepCount - 2; step >= 0; step-- {
		c.all[step] += c.all[step+1]
		c.correct[step] += c.correct[step+1]
	}
}

// findThreshold returns the lowest score at which the domains' mean precision reaches minPrecision, or else
// that of the highest precision, and the mean F1 there.
func findThreshold(domains [][]sample, weights []float64, minPrecision float64) (threshold, f1 float64) {
	var precisions, f1s [stepCount]float64
	for _, samples := range domains {
		var pooled counts
		var predicates []*counts
		for i, s := range samples {
			if i == 0 || s.predicate != samples[i-1].predicate {
				predicates = append(predicates, new(counts))
			}
			score := floats.Dot(weights, s.features)
			pooled.add(score, s.isTrue)
			predicates[len(predicates)-1].add(score, s.isTrue)
		}
		pooled.accumulate()
		for step := range precisions {
			precisions[step] += pooled.correct[step] / max(1, pooled.all[step]) / float64(len(domains))
		}
		for _, c := range predicates {
			c.accumulate()
			for step := range f1s {
				f1s[step] += 2 * c.correct[step] / max(1, c.correct[0]+c.all[step]) / float64(len(predicates)*len(domains))
			}
		}
	}
	step := slices.IndexFunc(precisions[:], func(precision float64) bool { return precision >= minPrecision })
	if step < 0 {
		step = floats.MaxIdx(precisions[:])
	}
	return minThreshold + float64(step)*thresholdStep, f1s[step]
}
