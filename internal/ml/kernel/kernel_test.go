package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

// runWithEachImplementation runs test with the portable kernels and, if the CPU
// has them, the assembly kernels, each time with the same seed.
func runWithEachImplementation(t *testing.T, test func(t *testing.T, random *rand.Rand)) {
	hasAssembly := useAssembly
	defer func() { useAssembly = hasAssembly }()
	if hasAssembly {
		t.Run("assembly", func(t *testing.T) { test(t, newRandom()) })
	}
	useAssembly = false
	t.Run("portable", func(t *testing.T) { test(t, newRandom()) })
}

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

const guardLength, guardValue = 32, 12345

// generateValues returns normally distributed values. Guard elements follow
// them, within the capacity, for checkGuard.
func generateValues(random *rand.Rand, length int, deviation float64) []float32 {
	values := make([]float32, length+guardLength)
	for i := range values {
		values[i] = guardValue
		if i < length {
			values[i] = float32(random.NormFloat64() * deviation)
		}
	}
	return values[:length]
}

// checkGuard fails if a kernel wrote beyond the end of values.
func checkGuard(t *testing.T, values []float32) {
	t.Helper()
	for i, value := range values[len(values):cap(values)] {
		if value != guardValue {
			t.Fatalf("element %d beyond length %d was overwritten with %g", i, len(values), value)
		}
	}
}

func checkClose(t *testing.T, actual []float32, expected []float64, tolerance float64) {
	t.Helper()
	for i := range expected {
		if !(math.Abs(float64(actual[i])-expected[i]) <= tolerance) {
			t.Fatalf("element %d of %d = %g, expected %g within %g", i, len(expected), actual[i], expected[i], tolerance)
		}
	}
}

func checkPanics(t *testing.T, name string, function func()) {
	t.Helper()
	defer func() {
		if recover() == nil {
			t.Errorf("%s: expected a panic", name)
		}
	}()
	function()
}

func computeNaiveDot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func computeNaiveSoftmax(x []float32) []float64 {
	maximum, sum, result := math.Inf(-1), 0.0, make([]float64, len(x))
	for _, value := range x {
		maximum = max(maximum, float64(value))
	}
	for i, value := range x {
		result[i] = math.Exp(float64(value) - maximum)
		sum += result[i]
	}
	for i := range result {
		result[i] /= sum
	}
	return result
}
