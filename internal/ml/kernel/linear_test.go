package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// checkLinear compares a layer with the naive product, within relativeTolerance
// of the product of the norms, and each row of the batch with the same row applied alone.
func checkLinear(t *testing.T, weight, bias, input []float32, inputSize int, relativeTolerance float64) {
	t.Helper()
	outputSize, rowCount := len(weight)/inputSize, len(input)/inputSize
	layer := NewLinear(weight, bias, inputSize, outputSize)
	output, single := generateValues(newRandom(), rowCount*outputSize, 1), make([]float32, outputSize)
	layer.Apply(output, input, rowCount)
	checkGuard(t, output)
	for row := range rowCount {
		inputRow, outputRow := input[row*inputSize:][:inputSize], output[row*outputSize:][:outputSize]
		for column, actual := range outputRow {
			weightRow := weight[column*inputSize:][:inputSize]
			expected := computeNaiveDot(inputRow, weightRow)
			tolerance := relativeTolerance * math.Sqrt(computeNaiveDot(inputRow, inputRow)*computeNaiveDot(weightRow, weightRow))
			if bias != nil {
				expected += float64(bias[column])
				tolerance += 1e-6
			}
			if !(math.Abs(float64(actual)-expected) <= tolerance) {
				t.Fatalf("%d rows, %d to %d: output[%d][%d] = %g, expected %g within %g",
					rowCount, inputSize, outputSize, row, column, actual, expected, tolerance)
			}
		}
		if layer.Apply(single, inputRow, 1); !slices.Equal(single, outputRow) {
			t.Fatalf("%d rows, %d to %d: row %d differs when applied alone", rowCount, inputSize, outputSize, row)
		}
	}
}

func TestLinearMatchesNaive(t *testing.T) {
	runWithEachImplementation(t, func(t *testing.T, random *rand.Rand) {
		for trial := range 150 {
			inputSize, outputSize, rowCount := 1+random.IntN(70), random.IntN(50), random.IntN(20)
			switch trial % 15 {
			case 0:
				rowCount += 2*rowBlockSize - 10
			case 1:
				inputSize = 1536
			}
			var bias []float32
			if trial%2 == 0 {
				bias = generateValues(random, outputSize, 1)
			}
			checkLinear(t, generateValues(random, inputSize*outputSize, 1), bias, generateValues(random, rowCount*inputSize, 1), inputSize, 1e-4)
		}
	})
}

func TestLinearHandlesExtremeRows(t *testing.T) {
	runWithEachImplementation(t, func(t *testing.T, random *rand.Rand) {
		const inputSize = 1536
		// Parallel rows give the largest integer sums, and a one-hot row the largest element.
		oneHot := make([]float32, inputSize)
		oneHot[3] = -7
		weight := slices.Concat(slices.Repeat([]float32{1}, inputSize), slices.Repeat([]float32{-1}, inputSize), oneHot, make([]float32, inputSize))
		input := slices.Concat(weight, generateValues(random, inputSize, 1e-25), generateValues(random, inputSize, 1e25))
		checkLinear(t, weight, nil, input, inputSize, math.Sqrt(inputSize)/quantizedNorm)
	})
}

func TestLinearConfinesNaNToItsRow(t *testing.T) {
	runWithEachImplementation(t, func(t *testing.T, random *rand.Rand) {
		const size, rowCount, invalidRow = 16, 7, 2
		input, output := generateValues(random, rowCount*size, 1), make([]float32, rowCount*size)
		input[invalidRow*size] = float32(math.NaN())
		NewLinear(generateValues(random, size*size, 1), nil, size, size).Apply(output, input, rowCount)
		for i, value := range output {
			if math.IsNaN(float64(value)) != (i/size == invalidRow) {
				t.Fatalf("output[%d][%d] = %g, expected NaN in row %d only", i/size, i%size, value, invalidRow)
			}
		}
	})
}

func TestLinearDoesNotAllocate(t *testing.T) {
	layer, input, output := NewLinear(make([]float32, 30*20), nil, 30, 20), make([]float32, 100*30), make([]float32, 100*20)
	// Under the race detector sync.Pool drops items at random, so the minimum counts.
	count := math.Inf(1)
	for range 20 {
		count = min(count, testing.AllocsPerRun(1, func() { layer.Apply(output, input, 100) }))
	}
	if count != 0 {
		t.Errorf("Apply made %g allocations, expected 0", count)
	}
}

func BenchmarkLinear(b *testing.B) {
	for _, shape := range [][3]int{{288, 384, 1152}, {288, 384, 1536}, {288, 1536, 384}, {288, 192, 512}, {288, 384, 8}, {1, 384, 384}} {
		rowCount, inputSize, outputSize := shape[0], shape[1], shape[2]
		b.Run(fmt.Sprintf("rows=%d/inputs=%d/outputs=%d", rowCount, inputSize, outputSize), func(b *testing.B) {
			random := newRandom()
			layer := NewLinear(generateValues(random, inputSize*outputSize, 1), nil, inputSize, outputSize)
			input, output := generateValues(random, rowCount*inputSize, 1), make([]float32, rowCount*outputSize)
			for b.Loop() {
				layer.Apply(output, input, rowCount)
			}
			b.ReportMetric(2*float64(rowCount*inputSize*outputSize)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
}
