package neural

// LSTM reads a sequence in both directions. Its input gate is one minus its
// forget gate (Greff et al., 2017), which saves a quarter of the work.
type LSTM struct {
	input     Linear
	recurrent [2]*weights
}

// A direction's gates, in this order: forget, output, candidate. All go through
// tanh, and the first two are then moved into (0, 1).
const gates = 3

// LSTM adds a layer from rows of in numbers to rows of out, half for each direction.
func (n *Network) LSTM(in, out int) LSTM {
	cells := out / 2
	return LSTM{n.Linear(in, gates*out), [2]*weights{n.addProjection(cells, gates*cells), n.addProjection(cells, gates*cells)}}
}

// Read returns the state at each row of x.
func (g *Graph) Read(l LSTM, x Node) Node {
	all := g.Apply(l.input, x)
	cells := l.recurrent[0].value.Rows
	out := g.Zeros(x.Rows, 2*cells)
	for side, w := range l.recurrent {
		s := sweep{
			weights: w, step: 1 - 2*side, first: side * (x.Rows - 1),
			gates:  all.Columns(side*gates*cells, (side+1)*gates*cells),
			out:    out.Columns(side*cells, (side+1)*cells),
			memory: g.matrix(x.Rows+1, cells), squashed: g.matrix(x.Rows, cells),
		}
		s.forward()
		if g.learning() {
			kept, carried := s, g.matrix(1, cells).data
			g.tape = append(g.tape, func() { kept.backward(carried) })
		}
	}
	return out
}

// sweep is one direction of an LSTM over one sequence.
type sweep struct {
	weights     *weights
	first, step int // the row that it reads first, and the way to the next
	gates, out  Node
	// The cells before each step and after the last; their tanh after each step.
	memory, squashed Matrix
}

func (s *sweep) forward() {
	n := s.out.Cols
	for t, i := 0, s.first; t < s.out.Rows; t, i = t+1, i+s.step {
		z := s.gates.Row(i)
		if t > 0 {
			// Going to and fro, each step starts with the weights that are still in the cache.
			mulAddRow(z, s.out.Row(i-s.step), &s.weights.value, t%2 == 0)
		}
		tanh(z)
		forget, output, candidate := z[:n], z[n:][:n], z[2*n:][:n]
		before, after, squashed, out := s.memory.Row(t)[:n], s.memory.Row(t + 1)[:n], s.squashed.Row(t)[:n], s.out.Row(i)[:n]
		for j, f := range forget {
			after[j] = candidate[j] + (0.5+0.5*f)*(before[j]-candidate[j])
		}
		copy(squashed, after)
		tanh(squashed)
		for j, o := range output {
			out[j] = (0.5 + 0.5*o) * squashed[j]
		}
	}
}

// backward takes zeros for the gradient of the cells.
func (s *sweep) backward(carried []float32) {
	n, rows := s.out.Cols, s.out.Rows
	for t := rows - 1; t >= 0; t-- {
		i := s.first + t*s.step
		z, dz := s.gates.Row(i), s.gates.Grad.Row(i)
		before, squashed := s.memory.Row(t)[:n], s.squashed.Row(t)[:n]
		for j, d := range s.out.Grad.Row(i) {
			f, o, c, h := z[j], z[n+j], z[2*n+j], squashed[j]
			cell := carried[j] + d*(0.5+0.5*o)*(1-h*h)
			dz[j] = cell * (before[j] - c) * 0.5 * (1 - f*f)
			dz[n+j] = d * h * 0.5 * (1 - o*o)
			dz[2*n+j] = cell * (0.5 - 0.5*f) * (1 - c*c)
			carried[j] = cell * (0.5 + 0.5*f)
		}
		if t > 0 {
			mulAddRow(s.out.Grad.Row(i-s.step), dz, &s.weights.transposed, false)
		}
	}
	if rows > 1 {
		earlier, later := max(0, -s.step), max(0, s.step)
		mulAddTransposed(s.weights.grad, s.out.part(earlier, 0, rows-1, n), s.gates.Grad.part(later, 0, rows-1, gates*n))
	}
}
