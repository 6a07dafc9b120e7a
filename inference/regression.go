package inference

import (
	"math"

	"nell/inference/graph"
	"nell/inference/horn"
	"nell/internal/linear"
)

// minPositives is the fewest known facts from which a regression over a hundred
// paths does better than the best rule alone.
const minPositives = 40

// summaries is the number of features that come before those of the chains.
const summaries = 6

// fitPaths trains PRA's logistic regression on the labelled candidates, unless
// they are too few.
func (s *study) fitPaths() {
	var examples []linear.Example
	var answers []graph.Node
	var record horn.Record
	ofAnswer := map[graph.Node]float64{}
	for _, rivals := range s.candidates {
		for i, v := range s.features(rivals) {
			c := rivals[i]
			if truth := s.judge.Truth(c.source, c.answer); truth != horn.Unlabelled && len(c.firings) > 0 {
				examples = append(examples, linear.Example{Vector: v, Positive: truth == horn.Positive})
				answers = append(answers, c.answer)
				ofAnswer[c.answer]++
				record.Add(c.answer, truth)
			}
		}
	}
	if record.Counts[horn.Positive] < minPositives || record.Counts[horn.Negative] < minPositives {
		return
	}
	// As in a rule's confidence, a popular answer must not decide alone.
	for i := range examples {
		examples[i].Weight = min(1, 4/math.Sqrt(ofAnswer[answers[i]]))
	}
	s.ceiling = record.Ceiling()
	s.regression = linear.Fit(examples, summaries+len(s.chains), 15)
}

// features describes the candidates of one source: by the probability of each
// path's walks, and by a summary of their own rules and their rivals'.
func (s *study) features(rivals []candidate) []linear.Vector {
	type summary struct{ best, walk float64 }
	sums := make([]summary, len(rivals))
	var first, second, walks float64
	for i, c := range rivals {
		for _, f := range c.firings {
			confidence := s.chains[f.chain].Confidence
			sums[i].best = max(sums[i].best, confidence)
			sums[i].walk += confidence * float64(f.probability)
		}
		walks += sums[i].walk
		first, second = max(first, sums[i].best), max(second, min(first, sums[i].best))
	}
	vectors := make([]linear.Vector, len(rivals))
	for i, c := range rivals {
		own, rival := sums[i], first
		if own.best == first {
			rival = second
		}
		v := &vectors[i]
		for j, value := range [summaries]float64{
			linear.Logit(own.best), 3 * own.best, 3 * rival, 3 * own.walk / (walks + 0.05), math.Log(own.walk + 0.01), math.Log1p(walks - own.walk),
		} {
			v.Index, v.Value = append(v.Index, int32(j)), append(v.Value, float32(value))
		}
		for _, f := range c.firings {
			v.Index, v.Value = append(v.Index, summaries+f.chain), append(v.Value, walkFeature(f))
		}
	}
	return vectors
}

func walkFeature(f firing) float32 { return float32(math.Sqrt(float64(f.probability))) }
