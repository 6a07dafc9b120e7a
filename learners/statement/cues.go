package statement

import "nell/internal/linear"

// cueWeights has a weight for each word feature that marks a predicate's given examples.
// Unlike a head's trained models, it never sees a learned belief, so it cannot drift.
type cueWeights map[int32]float32

// nameCueCount is the number of examples that a word of the predicate's own names is worth.
const nameCueCount = 2.5

// newCueWeights weighs each feature by its share of the examples, times the logarithm of how
// much commoner it is there than among all instances. A feature of one example counts half.
// heldOut is the examples' mean score, each by the weights that the others would give.
func newCueWeights(instances []instance, examples []example, nameFeatures wordFeatures) (_ cueWeights, heldOut float32) {
	counts, total := map[int32]float32{}, float32(nameCueCount)
	for _, bucket := range nameFeatures {
		counts[bucket] = nameCueCount
	}
	for _, e := range examples {
		total += e.weight
		for _, bucket := range instances[e.index].words.Index {
			counts[bucket] += e.weight
		}
	}
	frequencies := make([]int32, sparseSize)
	for i := range instances {
		for _, bucket := range instances[i].words.Index {
			frequencies[bucket]++
		}
	}
	computeWeight := func(bucket int32, count float32) float32 {
		// The smoothing keeps the ratio meaningful among a handful of instances.
		share, background := (count-0.5)/total, float32(frequencies[bucket]+1)/float32(len(instances)+200)
		return max(0, share) * log(clamp(share/background, 1, 100))
	}
	weights := cueWeights{}
	for bucket, count := range counts {
		if weight := computeWeight(bucket, count); weight > 0 {
			weights[bucket] = weight
		}
	}
	for _, e := range examples {
		sum := float32(0)
		for _, bucket := range instances[e.index].words.Index {
			sum += computeWeight(bucket, counts[bucket]-e.weight)
		}
		heldOut += log(1+sum) / float32(len(examples))
	}
	return weights, heldOut
}

func (w cueWeights) score(words linear.Vector) float32 {
	sum := float32(0)
	for _, bucket := range words.Index {
		sum += w[bucket]
	}
	return log(1 + sum)
}

// stemLength makes "director" and "directed" one feature, with no word list.
const stemLength = 5

func truncateToStem(word string) string { return word[:min(len(word), stemLength)] }
