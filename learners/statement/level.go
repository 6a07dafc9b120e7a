package statement

import (
	"cmp"
	"slices"

	"nell/internal/ml/kernel"
)

// seedLevel is how high a predicate's given examples score. The encoder is surer of some
// predicates than of others, so a claim is judged against this too.
type seedLevel struct {
	// typical is the mean of the examples' features, without the per-predicate ones. It is nil if the text has no example.
	typical []float32
	level   float32
	count   int
}

// computeSeedLevel takes the features that given examples would have if they were not given. It leaves out
// the lowest third, whose sentences may not state them. defaultLevel counts as one more example.
func computeSeedLevel(examples [][]float32, features []Feature, weights []float32, defaultLevel float32) seedLevel {
	if len(examples) == 0 {
		return seedLevel{level: defaultLevel}
	}
	for _, example := range examples {
		for k, feature := range features {
			if feature.IsPerPredicate {
				example[k] = 0
			}
		}
	}
	slices.SortStableFunc(examples, func(a, b []float32) int { return cmp.Compare(kernel.Dot(b, weights), kernel.Dot(a, weights)) })
	typical, count := make([]float32, len(features)), float32(len(examples))
	kept := examples[:len(examples)-len(examples)/3]
	for _, example := range kept {
		kernel.AddScaled(typical, 1/float32(len(kept)), example)
	}
	return seedLevel{typical, (count*kernel.Dot(typical, weights) + defaultLevel) / (count + 1), len(examples)}
}

// The weights were fitted on predicates with at least minFittedSeeds given examples in the text. One with
// fewer has its threshold raised, by up to maxSeedPenalty.
const minFittedSeeds, maxSeedPenalty = 4, 2

func (h *Head) adjustThreshold(threshold float32) float32 {
	return threshold + maxSeedPenalty*max(0, 1-float32(h.SeedCount)/minFittedSeeds)
}

func (r *Round) getCategoryThreshold(category int) float32 {
	return r.categories[category].head.adjustThreshold(r.learner.weights.CategoryThreshold)
}

func (r *Round) getRelationThreshold(relation int) float32 {
	return r.relations[relation].head.adjustThreshold(r.learner.weights.RelationThreshold)
}

// HasEnoughSeeds reports whether the text has enough given pairs of a relation for its head to be trusted.
func (r *Round) HasEnoughSeeds(relation int) bool {
	return r.relations[relation].head.SeedCount >= minFittedSeeds
}
