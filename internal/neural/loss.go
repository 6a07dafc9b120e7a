package neural

import (
	"math"
	"slices"
)

// Softmax turns scores into probabilities, in place.
func Softmax(v []float32) {
	top, sum := slices.Max(v), float32(0)
	for j := range v {
		if v[j] -= top; v[j] < -14 { // under a millionth, and Exp is the costly part
			v[j] = 0
			continue
		}
		v[j] = float32(math.Exp(float64(v[j])))
		sum += v[j]
	}
	for j := range v {
		v[j] /= sum
	}
}

// Best returns the index of the highest score.
func Best(v []float32) int {
	best := 0
	for j, score := range v {
		if score > v[best] {
			best = j
		}
	}
	return best
}

// CrossEntropy adds the loss of choosing, in each row of scores, another column
// than the right one. Rows whose right column is negative are left out.
func (t *Trainer) CrossEntropy(scores Node, right []int, weight float32) {
	p := t.matrix(1, scores.Cols).data
	for i, column := range right {
		if column < 0 {
			continue
		}
		copy(p, scores.Row(i))
		Softmax(p)
		p[column]--
		grad := scores.Grad.Row(i)
		for j := range p {
			grad[j] += weight * p[j]
		}
	}
}
