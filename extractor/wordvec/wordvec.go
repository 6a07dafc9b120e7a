// Package wordvec holds vectors of common English words, by which an extractor
// carries what it learned of "jar" over to "bottle".
package wordvec

import (
	"bytes"
	_ "embed"
	"math"
	"slices"
	"strings"
	"sync"

	"nell/internal/linear"
	"nell/text"
)

// Dimensions is the length of a vector.
const Dimensions = 128

// The file is the sorted words, each ending in a line break; a zero byte; and then
// a signed byte for each dimension of each word.
//
//go:embed vectors.bin
var file string

var table = sync.OnceValues(func() ([]string, string) {
	words, values, _ := strings.Cut(file, "\x00")
	return strings.Fields(words), values
})

// Of returns the unit vector of a lower-case word or its singular, or nil.
func Of(word string) []float32 {
	words, values := table()
	i, ok := slices.BinarySearch(words, word)
	if !ok {
		for _, singular := range text.Singulars(word) {
			if i, ok = slices.BinarySearch(words, singular); ok {
				break
			}
		}
	}
	if !ok {
		return nil
	}
	vector := make([]float32, Dimensions)
	for k := range vector {
		vector[k] = float32(int8(values[i*Dimensions+k]))
	}
	linear.Normalize(vector)
	return vector
}

// levels is how many values stand on each side of zero. So few pack well, and lose nothing measurable.
const levels = 15

// Encode returns the file of some sorted words and their vectors.
func Encode(words []string, vector func(i int) []float32) []byte {
	b := bytes.NewBufferString(strings.Join(words, "\n") + "\n\x00")
	for i := range words {
		v := vector(i)
		largest := max(slices.Max(v), -slices.Min(v), 1e-9)
		for _, x := range v {
			b.WriteByte(byte(int8(math.Round(float64(levels * x / largest)))))
		}
	}
	return b.Bytes()
}
