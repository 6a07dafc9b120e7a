package reader

import (
	"strconv"

	"github.com/cespare/xxhash/v2"

	"nell/internal/linear"
)

// dimensions is the number of weights into which features are hashed.
const dimensions = 1 << 18

// features are hashes of their text, so a model needs no dictionary.
type features []uint32

func (f *features) add(parts ...string) {
	var hash uint64
	for _, part := range parts {
		hash = hash*0x9e3779b97f4a7c15 + xxhash.Sum64String(part)
	}
	*f = append(*f, uint32(hash>>32))
}

func (f features) vector() linear.Vector {
	v := linear.Vector{Index: make([]int32, len(f)), Value: make([]float32, len(f))}
	for i, hash := range f {
		v.Index[i], v.Value[i] = int32(hash%dimensions), 1
	}
	return v
}

// level names the whole part of a quantity.
func level[T int | float64](x T) string { return strconv.Itoa(int(x)) }
