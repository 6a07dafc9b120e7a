package encoder

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"nell/internal/ml/kernel"
	"nell/internal/ml/transformer"
)

var (
	//go:embed model/adapters.safetensors
	adapterFile []byte
	//go:embed model/compact.safetensors
	compactFile []byte
	//go:embed model/heads.safetensors
	headFile []byte
)

// annotationVersion is part of an extractor's ID. Raise it when the code changes
// an annotation, so that the stored ones are computed again.
const annotationVersion = 1

// formatID names an encoder by its embedded weights and by the Heads that propose its spans.
func formatID(name string, file []byte) string {
	return fmt.Sprintf("%s-%d-%08x", name, annotationVersion, uint32(xxhash.Sum64(file)^xxhash.Sum64(headFile)))
}

type weights map[string]transformer.Tensor

// readWeights parses an embedded file, and scales each row of its int8 matrices.
// It panics on a damaged file, which is a fault of the build.
func readWeights(file []byte) weights {
	tensors, err := transformer.ReadTensors(file)
	if err != nil {
		panic(fmt.Sprintf("read the embedded reader weights: %v", err))
	}
	for name, scales := range tensors {
		if matrixName, ok := strings.CutSuffix(name, ".scale"); ok {
			matrix := tensors[matrixName]
			for row, scale := range scales.Data {
				values := getRow(matrix.Data, row, matrix.Shape[1])
				for i := range values {
					values[i] *= scale
				}
			}
			delete(tensors, name)
		}
	}
	return tensors
}

// newLinear returns the layer that PyTorch stores as name.weight and name.bias.
func (w weights) newLinear(name string) *kernel.Linear {
	matrix := w[name+".weight"]
	return kernel.NewLinear(matrix.Data, w[name+".bias"].Data, matrix.Shape[1], matrix.Shape[0])
}

func getRow(matrix []float32, index, size int) []float32 {
	return matrix[index*size : (index+1)*size : (index+1)*size]
}

// resize returns buffer with the given length and arbitrary contents.
func resize(buffer []float32, length int) []float32 {
	if cap(buffer) < length {
		return make([]float32, length, length+length/2)
	}
	return buffer[:length]
}
