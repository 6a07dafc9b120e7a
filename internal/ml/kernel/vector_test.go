package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// maximumLength covers every tail length after several unrolled iterations.
const maximumLength = 140

func TestDotMatchesNaive(t *testing.T) {
	runWithEachImplementation(t, func(t *testing.T, random *rand.Rand) {
		for length := range maximumLength {
			a, b := generateValues(random, length, 1), generateValues(random, length, 1)
			checkClose(t, []float32{Dot(a, b)}, []float64{computeNaiveDot(a, b)}, 2e-5)
		}
	})
}

func TestAddScaledMatchesNaive(t *testing.T) {
	runWithEachImplementation(t, func(t *testing.T, random *rand.Rand) {
		for length := range maximumLength {
			y, x, alpha := generateValues(random, length, 1), generateValues(random, length, 1), random.Float32()
			expected := make([]float64, length)
			for i := range expected {
				expected[i] = float64(y[i]) + float64(alpha)*float64(x[i])
			}
			AddScaled(y, alpha, x)
			checkClose(t, y, expected, 1e-6)
			checkGuard(t, y)
		}
	})
}

func TestGELUMatchesErfForm(t *testing.T) {
	runWithEachImplementation(t, func(t *testing.T, random *rand.Rand) {
		for length := range maximumLength {
			x := generateValues(random, length, []float64{1, 4, 1e20}[length%3])
			original, expected := slices.Clone(x), make([]float64, length)
			for i, value := range x {
				expected[i] = float64(value) * math.Erfc(-float64(value)/math.Sqrt2) / 2
			}
			GELU(x)
			checkClose(t, x, expected, 1e-5)
			checkGuard(t, x)
			for i := range original {
				if GELU(original[i : i+1]); original[i] != x[i] {
					t.Fatalf("element %d = %g in a slice of length %d, but %g alone", i, x[i], length, original[i])
				}
			}
		}
	})
}

func TestSoftmaxMatchesNaive(t *testing.T) {
	runWithEachImplementation(t, func(t *testing.T, random *rand.Rand) {
		for length := range maximumLength {
			x := generateValues(random, length, []float64{1, 10, 1000}[length%3])
			for i := range x {
				x[i] -= 500
			}
			if length > 1 {
				x[random.IntN(length)] = float32(math.Inf(-1))
			}
			expected := computeNaiveSoftmax(x)
			Softmax(x)
			checkClose(t, x, expected, 1e-6)
			checkGuard(t, x)
		}
	})
}

func TestLayerNormMatchesNaive(t *testing.T) {
	runWithEachImplementation(t, func(t *testing.T, random *rand.Rand) {
		const epsilon = 0.01
		for length := range maximumLength {
			x, gain, bias := generateValues(random, length, 3), generateValues(random, length, 1), generateValues(random, length, 1)
			var mean, variance float64
			for i := range x {
				x[i] += 100
				mean += float64(x[i]) / float64(length)
			}
			for _, value := range x {
				variance += math.Pow(float64(value)-mean, 2) / float64(length)
			}
			expected := make([]float64, length)
			for i, value := range x {
				expected[i] = (float64(value)-mean)/math.Sqrt(variance+epsilon)*float64(gain[i]) + float64(bias[i])
			}
			LayerNorm(x, gain, bias, epsilon)
			checkClose(t, x, expected, 1e-4)
			checkGuard(t, x)
		}
	})
}

func TestShortOperandsPanic(t *testing.T) {
	// The spare capacity of short must not count as length.
	long, short := make([]float32, 16), make([]float32, 8, 16)
	checkPanics(t, "Dot", func() { Dot(long, short) })
	checkPanics(t, "AddScaled", func() { AddScaled(long, 1, short) })
	checkPanics(t, "LayerNorm gain", func() { LayerNorm(long, short, long, 1) })
	checkPanics(t, "LayerNorm bias", func() { LayerNorm(long, long, short, 1) })
	checkPanics(t, "SelfAttention", func() { SelfAttention(long, short, 1, 1, 4) })
	checkPanics(t, "NewLinear weight", func() { NewLinear(short, nil, 4, 4) })
	checkPanics(t, "NewLinear bias", func() { NewLinear(long, short, 4, 4) })
	checkPanics(t, "Apply input", func() { NewLinear(long, nil, 4, 4).Apply(long, short, 4) })
	checkPanics(t, "Apply output", func() { NewLinear(long, nil, 4, 4).Apply(short, long, 4) })
}

func BenchmarkRowKernels(b *testing.B) {
	const length = 1536
	source, x := generateValues(newRandom(), length, 1), make([]float32, length)
	for _, benchmark := range []struct {
		name string
		run  func()
	}{
		{"Dot", func() { Dot(x, source) }},
		{"AddScaled", func() { AddScaled(x, 0.5, source) }},
		{"GELU", func() { GELU(x) }},
		{"Softmax", func() { Softmax(x) }},
		{"LayerNorm", func() { LayerNorm(x, source, source, 1e-12) }},
	} {
		b.Run(benchmark.name, func(b *testing.B) {
			for b.Loop() {
				copy(x, source)
				benchmark.run()
			}
		})
	}
}
