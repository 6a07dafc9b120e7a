package neural

import (
	"math"
	"math/rand/v2"

	"nell/internal/linear"
)

// Graph runs layers over one example at a time. Its zero value is ready to
// predict. It is not safe for concurrent use.
type Graph struct {
	memory []float32
	taken  int
	// Only in training:
	random *rand.Rand
	tape   []func() // each passes a gradient from a layer's output to its inputs
}

// Node is a layer's output, with a row for each item. It is valid until its graph
// is reset.
type Node struct {
	Matrix
	// Grad is the gradient of the loss, in training. A loss adds to it.
	Grad Matrix
}

// Columns returns a view on the columns [from, to).
func (n Node) Columns(from, to int) Node {
	return Node{n.part(0, from, n.Rows, to-from), n.Grad.part(0, from, n.Rows, to-from)}
}

// Reset readies the graph for another example, which reuses its memory.
func (g *Graph) Reset() { g.taken, g.tape = 0, g.tape[:0] }

func (g *Graph) learning() bool { return g.random != nil }

// matrix returns zeros, aligned to a cache line if the memory is.
func (g *Graph) matrix(rows, cols int) Matrix {
	size := Padded(rows * cols)
	if g.taken+size > len(g.memory) {
		g.memory, g.taken = make([]float32, max(2*len(g.memory), size, 1<<16)), 0
	}
	data := g.memory[g.taken:][:rows*cols]
	g.taken += size
	clear(data)
	return Matrix{data, rows, cols, cols}
}

// Zeros returns a node for the caller to fill with inputs.
func (g *Graph) Zeros(rows, cols int) Node {
	n := Node{Matrix: g.matrix(rows, cols)}
	if g.learning() {
		n.Grad = g.matrix(rows, cols)
	}
	return n
}

// Embed returns a row for each bag of features: the sum of their vectors.
func (g *Graph) Embed(t Table, bags [][]int32) Node {
	w := t.rows
	out := g.Zeros(len(bags), w.value.Cols)
	for i, bag := range bags {
		for _, feature := range bag {
			linear.AddScaled(out.Row(i), 1, w.value.Row(int(feature)))
		}
	}
	if g.learning() {
		g.tape = append(g.tape, func() {
			for i, bag := range bags {
				for _, feature := range bag {
					w.used[feature] = true
					linear.AddScaled(w.grad.Row(int(feature)), 1, out.Grad.Row(i))
				}
			}
		})
	}
	return out
}

// Apply maps each row of x.
func (g *Graph) Apply(l Linear, x Node) Node {
	out := g.Zeros(x.Rows, l.bias.value.Cols)
	for i := range out.Rows {
		copy(out.Row(i), l.bias.value.data)
	}
	mulAdd(out.Matrix, x.Matrix, l.weights.value)
	if g.learning() {
		g.tape = append(g.tape, func() {
			for i := range out.Rows {
				linear.AddScaled(l.bias.grad.data, 1, out.Grad.Row(i))
			}
			mulAddTransposed(l.weights.grad, x.Matrix, out.Grad)
			mulAdd(x.Grad, out.Grad, l.weights.transposed)
		})
	}
	return out
}

// Rectify returns x with zeros for its negative numbers.
func (g *Graph) Rectify(x Node) Node {
	out := g.Zeros(x.Rows, x.Cols)
	for i := range x.Rows {
		to := out.Row(i)
		for j, v := range x.Row(i) {
			to[j] = masked(v, v)
		}
	}
	if g.learning() {
		g.tape = append(g.tape, func() {
			for i := range x.Rows {
				to, from := x.Grad.Row(i), out.Grad.Row(i)
				for j, v := range x.Row(i) {
					to[j] += masked(from[j], v)
				}
			}
		})
	}
	return out
}

// masked returns v, or 0 if sign is negative. A branch would be mispredicted
// half of the time.
func masked(v, sign float32) float32 {
	return math.Float32frombits(math.Float32bits(v) &^ uint32(int32(math.Float32bits(sign))>>31))
}

// Drop hides a share of x's numbers in training, and scales up the rest.
func (g *Graph) Drop(x Node, share float32) Node {
	if !g.learning() {
		return x
	}
	mask := Node{Matrix: g.matrix(x.Rows, x.Cols)}
	mask.Grad = g.matrix(x.Rows, x.Cols)
	var bits uint64
	scale, limit := 1/(1-share), 256*share
	for i := range mask.data {
		if i%8 == 0 {
			bits = g.random.Uint64()
		}
		mask.data[i], bits = masked(scale, float32(bits&255)-limit), bits>>8
	}
	return g.Multiply(x, mask)
}

// Multiply returns the product of two nodes, number by number.
func (g *Graph) Multiply(a, b Node) Node {
	out := g.Zeros(a.Rows, a.Cols)
	addProducts(out.Matrix, a.Matrix, b.Matrix)
	if g.learning() {
		g.tape = append(g.tape, func() {
			addProducts(a.Grad, out.Grad, b.Matrix)
			addProducts(b.Grad, out.Grad, a.Matrix)
		})
	}
	return out
}

func addProducts(c, a, b Matrix) {
	for i := range c.Rows {
		to, x, y := c.Row(i), a.Row(i)[:c.Cols], b.Row(i)[:c.Cols]
		for j := range to {
			to[j] += x[j] * y[j]
		}
	}
}

// Add adds to each row i of sum the row rows[i] of x, or its row i if rows is
// nil. No layer may have read sum yet.
func (g *Graph) Add(sum, x Node, rows []int) {
	source := func(i int) int {
		if rows == nil {
			return i
		}
		return rows[i]
	}
	for i := range sum.Rows {
		linear.AddScaled(sum.Row(i), 1, x.Row(source(i)))
	}
	if g.learning() {
		g.tape = append(g.tape, func() {
			for i := range sum.Rows {
				linear.AddScaled(x.Grad.Row(source(i)), 1, sum.Grad.Row(i))
			}
		})
	}
}

// Dots returns the inner product of each row of a with each row of b.
func (g *Graph) Dots(a, b Node) Node {
	across := g.matrix(b.Cols, Padded(b.Rows))
	transpose(across, b.Matrix)
	padded := g.Zeros(a.Rows, across.Cols)
	mulAdd(padded.Matrix, a.Matrix, across)
	out := padded.Columns(0, b.Rows)
	if g.learning() {
		g.tape = append(g.tape, func() {
			mulAdd(a.Grad, out.Grad, b.Matrix)
			mulAddTransposed(b.Grad, out.Grad, a.Matrix)
		})
	}
	return out
}

// AddByOffset adds x(i, columns[j-i+len(columns)/2]) to each sum(i, j). No layer
// may have read sum yet.
func (g *Graph) AddByOffset(sum, x Node, columns []int32) {
	for i := range sum.Rows {
		to, from := sum.Row(i), x.Row(i)
		for j, column := range columns[len(columns)/2-i:][:len(to)] {
			to[j] += from[column]
		}
	}
	if g.learning() {
		g.tape = append(g.tape, func() {
			for i := range sum.Rows {
				to, from := x.Grad.Row(i), sum.Grad.Row(i)
				for j, column := range columns[len(columns)/2-i:][:len(from)] {
					to[column] += from[j]
				}
			}
		})
	}
}

// AddMeans adds to each row i of sum the mean of the rows groups[i] of x. No layer
// may have read sum yet.
func (g *Graph) AddMeans(sum, x Node, groups [][]int) {
	for i, group := range groups {
		for _, row := range group {
			linear.AddScaled(sum.Row(i), 1/float32(len(group)), x.Row(row))
		}
	}
	if g.learning() {
		g.tape = append(g.tape, func() {
			for i, group := range groups {
				for _, row := range group {
					linear.AddScaled(x.Grad.Row(row), 1/float32(len(group)), sum.Grad.Row(i))
				}
			}
		})
	}
}
