package neural

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomView is a matrix in the middle of a larger one.
func randomView(random *rand.Rand, rows, cols int) (view, whole Matrix) {
	whole = newMatrix(rows+2, cols+3)
	for i := range whole.data {
		whole.data[i] = 2*random.Float32() - 1
	}
	return whole.part(1, 2, rows, cols), whole
}

func checkProducts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 300 {
		rows, depth, cols := 1+random.IntN(9), 1+random.IntN(20), 16*random.IntN(13)+random.IntN(2)
		if round%3 == 2 {
			rows = 1
		}
		a, _ := randomView(random, rows, depth)
		b, _ := randomView(random, depth, cols)
		c, whole := randomView(random, rows, cols)
		want := slices.Clone(whole.data)
		for i := range rows {
			for j := range cols {
				for k := range depth {
					want[(i+1)*whole.stride+j+2] += a.Row(i)[k] * b.Row(k)[j]
				}
			}
		}
		switch turned := newMatrix(depth, rows); round % 3 {
		case 0:
			mulAdd(c, a, b)
		case 1:
			transpose(turned, a)
			mulAddTransposed(c, turned, b)
		case 2:
			mulAddRow(c.Row(0), a.Row(0), &b, round%2 == 0)
		}
		if !slices.EqualFunc(whole.data, want, func(x, y float32) bool { return math.Abs(float64(x-y)) < 1e-4 }) {
			t.Fatalf("round %d: %d×%d by %d×%d is wrong, or wrote outside its result", round, rows, depth, depth, cols)
		}
	}
}

func checkTanh(t *testing.T) {
	var inputs []float32
	for x := float32(-9); x < 9; x += 0.037 {
		inputs = append(inputs, x)
	}
	got := slices.Clone(inputs)
	tanh(got)
	for i, x := range inputs {
		if math.Abs(float64(got[i])-math.Tanh(float64(x))) > 0.002 {
			t.Fatalf("tanh(%v) = %v", x, got[i])
		}
	}
}

func TestArithmeticAgreesWithPlainLoops(t *testing.T) {
	checkProducts(t)
	checkTanh(t)
}

// everyLayer is a network that uses each operation.
type everyLayer struct {
	Network
	table  Table
	reader LSTM
	linear Linear
}

func newEveryLayer() *everyLayer {
	n := &everyLayer{}
	n.table, n.reader, n.linear = n.Table(5, 8, 1), n.LSTM(8, 8), n.Linear(8, 12)
	return n
}

var rightColumns = []int{2, -1, 0, 3}

func (n *everyLayer) scores(g *Graph) Node {
	x := g.Apply(n.linear, g.Read(n.reader, g.Embed(n.table, [][]int32{{0, 1}, {2}, {}, {3, 4, 0}})))
	mixed := g.Multiply(x.Columns(0, 4), g.Rectify(x.Columns(4, 8)))
	g.Add(mixed, x.Columns(8, 12), []int{3, 3, 0, 1})
	g.AddMeans(mixed, x.Columns(2, 6), [][]int{{0, 1, 2}, nil, {3}, {1, 1}})
	scores := g.Dots(mixed, x.Columns(1, 5))
	g.AddByOffset(scores, x, []int32{0, 1, 2, 3, 4, 5, 6})
	return scores
}

func (n *everyLayer) loss() (loss float64) {
	scores := n.scores(&Graph{})
	for i, right := range rightColumns {
		if Softmax(scores.Row(i)); right >= 0 {
			loss -= math.Log(float64(scores.Row(i)[right]))
		}
	}
	return loss
}

func TestGradientsAgreeWithDifferences(t *testing.T) {
	n := newEveryLayer()
	trainer := NewTrainer(&n.Network, rand.New(rand.NewPCG(3, 4)))
	for _, w := range n.all {
		for i := range w.value.data {
			if w.spread == 0 { // away from the corner of Rectify
				w.value.data[i] = float32(i%2) - 0.5
			}
		}
	}
	trainer.CrossEntropy(n.scores(&trainer.Graph), rightColumns, 1)
	trainer.Learn()
	const step = 0.01
	for layer, w := range n.all {
		for i, v := range w.value.data {
			w.value.data[i] = v + step
			above := n.loss()
			w.value.data[i] = v - step
			want := (above - n.loss()) / (2 * step)
			if w.value.data[i] = v; math.Abs(float64(w.grad.data[i])-want) > 0.002+0.01*math.Abs(want) {
				t.Errorf("matrix %d, weight %d: gradient %v, want %v", layer, i, w.grad.data[i], want)
			}
		}
	}
}

func TestLearnedWeightsSurvivePacking(t *testing.T) {
	n := newEveryLayer()
	trainer := NewTrainer(&n.Network, rand.New(rand.NewPCG(3, 4)))
	for range 100 {
		trainer.CrossEntropy(n.scores(&trainer.Graph), rightColumns, 1)
		trainer.Learn()
		trainer.Step(0.01)
	}
	packed, loaded := n.Pack(), newEveryLayer()
	if err := loaded.Unpack(packed); err != nil || loaded.loss() > 0.05 {
		t.Errorf("loss %v, %v", loaded.loss(), err)
	}
	packed[1].Bytes = packed[1].Bytes[1:]
	if loaded.Unpack(packed) == nil || loaded.Unpack(packed[:1]) == nil {
		t.Error("weights of another shape were taken")
	}
}
