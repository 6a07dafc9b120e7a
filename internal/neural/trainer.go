package neural

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Trainer fits a network by Adam (Kingma and Ba, 2015). The rows of a table move
// only in the steps that use them.
type Trainer struct {
	// Graph runs the examples: build one's losses on it, then call Learn.
	Graph
	network *Network
	steps   float64
}

// NewTrainer gives the network its first weights, at random.
func NewTrainer(n *Network, random *rand.Rand) *Trainer {
	for _, w := range n.all {
		rows, cols := w.value.Rows, w.value.Cols
		w.grad, w.mean, w.square = newMatrix(rows, cols), newMatrix(rows, cols), newMatrix(rows, cols)
		for i := range w.value.data {
			w.value.data[i] = w.spread * (2*random.Float32() - 1)
		}
		if w.sparse {
			w.used = make([]bool, rows)
		} else {
			w.transposed = newMatrix(cols, rows)
			transpose(w.transposed, w.value)
		}
	}
	return &Trainer{Graph: Graph{random: random}, network: n}
}

// Learn adds the gradient of the losses on the graph to that of the coming step,
// and resets the graph.
func (t *Trainer) Learn() {
	for _, back := range slices.Backward(t.tape) {
		back()
	}
	t.Reset()
}

// The decay of Adam's two averages. The second is short, as Dozat and Manning
// (2017) advise.
const meanDecay, squareDecay = 0.9, 0.98

// Step moves the weights against the gradient gathered since the last step, each
// by about rate.
func (t *Trainer) Step(rate float64) {
	t.steps++
	size := float32(rate * math.Sqrt(1-math.Pow(squareDecay, t.steps)) / (1 - math.Pow(meanDecay, t.steps)))
	for _, w := range t.network.all {
		if !w.sparse {
			w.move(0, len(w.value.data), size)
			transpose(w.transposed, w.value)
			continue
		}
		for r, used := range w.used {
			if used {
				w.move(r*w.value.Cols, w.value.Cols, size)
			}
		}
		clear(w.used)
	}
}

func (w *weights) move(from, count int, size float32) {
	value, grad := w.value.data[from:][:count], w.grad.data[from:][:count]
	mean, square := w.mean.data[from:][:count], w.square.data[from:][:count]
	for i, g := range grad {
		m := meanDecay*mean[i] + (1-meanDecay)*g
		s := squareDecay*square[i] + (1-squareDecay)*g*g + 1e-14
		value[i] -= size * m / float32(math.Sqrt(float64(s)))
		mean[i], square[i] = m, s
	}
	clear(grad)
}

// Schedule returns the share of the full rate to use when a share of the
// training is done: a short rise, a plateau, and a straight fall to nothing.
func Schedule(done float64) float64 { return min(0.05+done/0.02, 1, (1-done)/0.6) }
