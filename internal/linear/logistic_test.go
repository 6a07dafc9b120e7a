package linear

import (
	"math"
	"math/rand/v2"
	"testing"
)

// At the optimum the gradient of the objective is zero, whatever the data.
func TestFitReachesTheOptimum(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 10 {
		examples := make([]Example, 60)
		for i := range examples {
			v := Vector{Value: []float32{random.Float32(), random.Float32() - 0.5, random.Float32()}}
			if trial%2 == 1 {
				v = Vector{Index: []int32{int32(random.IntN(3))}, Value: v.Value[:1]}
			}
			examples[i] = Example{v, random.Float32() < v.Value[0], 0.5 + random.Float64()}
		}
		m := Fit(examples, 3, 300)
		gradient := []float64{float64(m.Weights[0]), float64(m.Weights[1]), float64(m.Weights[2]), m.Bias}
		for _, e := range examples {
			residual := Sigmoid(m.Margin(e.Vector))
			if e.Positive {
				residual--
			}
			gradient[3] += e.Weight * residual
			for k, x := range e.Value {
				if e.Index != nil {
					k = int(e.Index[k])
				}
				gradient[k] += e.Weight * residual * float64(x)
			}
		}
		for _, g := range gradient {
			if math.Abs(g) > 0.02 {
				t.Fatalf("trial %d: gradient %v", trial, gradient)
			}
		}
	}
}
