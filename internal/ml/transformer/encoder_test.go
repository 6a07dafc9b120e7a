package transformer

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

// The files in testdata come from tools/fixtures/generate_transformer_fixtures.py.
const tinyModelPath, tinyHeadCount = "testdata/tiny_bert.safetensors", 2

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func loadEncoder(t testing.TB, path string, headCount int) (*Encoder, map[string]Tensor) {
	t.Helper()
	tensors, err := ReadTensors(readFile(t, path))
	if err != nil {
		t.Fatal(err)
	}
	encoder, err := NewEncoder(tensors, headCount)
	if err != nil {
		t.Fatal(err)
	}
	return encoder, tensors
}

func generateValues(random *rand.Rand, length int, deviation float64) []float32 {
	values := make([]float32, length)
	for i := range values {
		values[i] = float32(random.NormFloat64() * deviation)
	}
	return values
}

func TestForwardMatchesReference(t *testing.T) {
	encoder, tensors := loadEncoder(t, tinyModelPath, tinyHeadCount)
	var lengths []int
	for _, length := range tensors["test.lengths"].Data {
		lengths = append(lengths, int(length))
	}
	hidden := tensors["test.input"].Data
	encoder.Forward(hidden, lengths)
	for i, expected := range tensors["test.output"].Data {
		if !(math.Abs(float64(hidden[i]-expected)) <= 2e-3) {
			t.Fatalf("token %d, element %d = %g, expected %g", i/encoder.HiddenSize(), i%encoder.HiddenSize(), hidden[i], expected)
		}
	}
}

func TestForwardIsIndependentOfBatchAndConcurrentCalls(t *testing.T) {
	encoder, _ := loadEncoder(t, tinyModelPath, tinyHeadCount)
	random := rand.New(rand.NewPCG(1, 2))
	lengths := []int{0, 3, batchTokenLimit + 1}
	for range 40 {
		lengths = append(lengths, random.IntN(60))
	}
	var sequences [][]float32
	for _, length := range lengths {
		sequences = append(sequences, generateValues(random, length*encoder.HiddenSize(), 1))
	}
	batch := slices.Concat(sequences...)
	encoder.Forward(batch, lengths)
	var group sync.WaitGroup
	for index, sequence := range sequences {
		group.Go(func() { encoder.Forward(sequence, lengths[index:index+1]) })
	}
	group.Wait()
	if !slices.Equal(batch, slices.Concat(sequences...)) {
		t.Error("the batch's output differs from that of its sequences alone")
	}
}

func TestForwardPanicsOnInvalidLengths(t *testing.T) {
	encoder, _ := loadEncoder(t, tinyModelPath, tinyHeadCount)
	for _, lengths := range [][]int{{1}, {3}, {3, -1}} {
		t.Run(fmt.Sprint(lengths), func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("expected a panic for 2 tokens")
				}
			}()
			encoder.Forward(make([]float32, 2*encoder.HiddenSize()), lengths)
		})
	}
}

func TestNewEncoderRejectsInvalidModels(t *testing.T) {
	const name = "encoder.layer.1.output.dense.weight"
	for _, test := range []struct {
		name          string
		headCount     int
		modify        func(tensors map[string]Tensor)
		expectedError string
	}{
		{"no tensors", 2, func(tensors map[string]Tensor) { clear(tensors) }, "embeddings.LayerNorm.weight"},
		{"missing tensor", 2, func(tensors map[string]Tensor) { delete(tensors, name) }, name},
		{"transposed tensor", 2, func(tensors map[string]Tensor) { slices.Reverse(tensors[name].Shape) }, "expected shape [32 44]"},
		{"short data", 2, func(tensors map[string]Tensor) { tensors[name] = Tensor{tensors[name].Shape, []float32{1}} }, "1 elements"},
		{"missing layer", 2, func(tensors map[string]Tensor) { tensors["encoder.layer.3.output.dense.weight"] = tensors[name] }, "encoder.layer.2."},
		{"zero heads", 0, func(map[string]Tensor) {}, "headCount 0"},
		{"indivisible heads", 5, func(map[string]Tensor) {}, "headCount 5"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, tensors := loadEncoder(t, tinyModelPath, tinyHeadCount)
			test.modify(tensors)
			if _, err := NewEncoder(tensors, test.headCount); err == nil || !strings.Contains(err.Error(), test.expectedError) {
				t.Errorf("error = %v, expected it to contain %q", err, test.expectedError)
			}
		})
	}
}

// generateModel returns random tensors for an encoder of the given sizes.
func generateModel(random *rand.Rand, hiddenSize, intermediateSize, layerCount int) map[string]Tensor {
	tensors := map[string]Tensor{}
	addLinear := func(name string, inputSize, outputSize int) {
		tensors[name+".weight"] = Tensor{[]int{outputSize, inputSize}, generateValues(random, inputSize*outputSize, 0.05)}
		tensors[name+".bias"] = Tensor{[]int{outputSize}, generateValues(random, outputSize, 0.05)}
	}
	addLayerNorm := func(name string) {
		tensors[name+".weight"] = Tensor{[]int{hiddenSize}, generateValues(random, hiddenSize, 1)}
		tensors[name+".bias"] = Tensor{[]int{hiddenSize}, generateValues(random, hiddenSize, 0.05)}
	}
	addLayerNorm("embeddings.LayerNorm")
	for index := range layerCount {
		prefix := fmt.Sprintf("encoder.layer.%d.", index)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			addLinear(prefix+"attention."+name, hiddenSize, hiddenSize)
		}
		addLayerNorm(prefix + "attention.output.LayerNorm")
		addLinear(prefix+"intermediate.dense", hiddenSize, intermediateSize)
		addLinear(prefix+"output.dense", intermediateSize, hiddenSize)
		addLayerNorm(prefix + "output.LayerNorm")
	}
	return tensors
}

// BenchmarkForward encodes 16 sequences of 32 tokens.
func BenchmarkForward(b *testing.B) {
	const sequenceCount, sequenceLength, headSize = 16, 32, 32
	for _, shape := range [][3]int{{384, 1536, 6}, {384, 1536, 12}, {192, 512, 4}} {
		hiddenSize, intermediateSize, layerCount := shape[0], shape[1], shape[2]
		b.Run(fmt.Sprintf("hidden=%d/layers=%d", hiddenSize, layerCount), func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 2))
			encoder, err := NewEncoder(generateModel(random, hiddenSize, intermediateSize, layerCount), hiddenSize/headSize)
			if err != nil {
				b.Fatal(err)
			}
			input := generateValues(random, sequenceCount*sequenceLength*hiddenSize, 1)
			hidden, lengths := make([]float32, len(input)), slices.Repeat([]int{sequenceLength}, sequenceCount)
			for b.Loop() {
				copy(hidden, input)
				encoder.Forward(hidden, lengths)
			}
			b.ReportMetric(float64(b.N*sequenceCount*sequenceLength)/b.Elapsed().Seconds(), "tokens/s")
		})
	}
}
