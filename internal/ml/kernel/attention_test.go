package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func computeNaiveAttention(projections []float32, tokenCount, headCount, headSize int) []float64 {
	hiddenSize := headCount * headSize
	output := make([]float64, tokenCount*hiddenSize)
	for head := range headCount {
		getVector := func(token, part int) []float32 {
			return projections[(3*token+part)*hiddenSize+head*headSize:][:headSize]
		}
		for query := range tokenCount {
			scores := make([]float32, tokenCount)
			for key := range scores {
				scores[key] = float32(computeNaiveDot(getVector(query, 0), getVector(key, 1)) / math.Sqrt(float64(headSize)))
			}
			for key, probability := range computeNaiveSoftmax(scores) {
				for i, value := range getVector(key, 2) {
					output[query*hiddenSize+head*headSize+i] += probability * float64(value)
				}
			}
		}
	}
	return output
}

func TestSelfAttentionMatchesNaive(t *testing.T) {
	runWithEachImplementation(t, func(t *testing.T, random *rand.Rand) {
		for tokenCount := range 50 {
			for _, headSize := range []int{1 + random.IntN(40), 32} {
				headCount := 1 + random.IntN(3)
				projections := generateValues(random, 3*tokenCount*headCount*headSize, 2)
				output := generateValues(random, tokenCount*headCount*headSize, 1)
				SelfAttention(output, projections, tokenCount, headCount, headSize)
				checkClose(t, output, computeNaiveAttention(projections, tokenCount, headCount, headSize), 5e-5)
				checkGuard(t, output)
			}
		}
	})
}

func BenchmarkSelfAttention(b *testing.B) {
	const headCount, headSize = 12, 32
	for _, tokenCount := range []int{20, 32, 60, 512} {
		b.Run(fmt.Sprintf("tokens=%d", tokenCount), func(b *testing.B) {
			projections := generateValues(newRandom(), 3*tokenCount*headCount*headSize, 1)
			output := make([]float32, tokenCount*headCount*headSize)
			for b.Loop() {
				SelfAttention(output, projections, tokenCount, headCount, headSize)
			}
		})
	}
}
