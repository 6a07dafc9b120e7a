package transformer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nell/internal/ml/kernel"
)

const layerPrefix = "encoder.layer."

// NewEncoder builds an encoder from tensors named as in Hugging Face's BertModel.
// The sizes and the layer count come from the tensors. Embedding tables and the
// pooler are ignored. The encoder copies what it needs, so tensors may be released.
func NewEncoder(tensors map[string]Tensor, headCount int) (*Encoder, error) {
	loader := parameterLoader{tensors: tensors}
	hiddenSize := loader.getLength("embeddings.LayerNorm.weight")
	intermediateSize := loader.getLength(layerPrefix + "0.intermediate.dense.bias")
	if loader.err != nil {
		return nil, loader.err
	}
	if headCount <= 0 || hiddenSize%headCount != 0 {
		return nil, fmt.Errorf("headCount %d is not a positive divisor of hidden size %d", headCount, hiddenSize)
	}
	e := &Encoder{
		hiddenSize: hiddenSize, intermediateSize: intermediateSize, headCount: headCount,
		embeddingNorm: loader.loadLayerNorm("embeddings.LayerNorm", hiddenSize),
	}
	for index := range countLayers(tensors) {
		prefix := layerPrefix + strconv.Itoa(index) + "."
		e.layers = append(e.layers, encoderLayer{
			projection: loader.loadLinear(hiddenSize, hiddenSize,
				prefix+"attention.self.query", prefix+"attention.self.key", prefix+"attention.self.value"),
			attentionOutput: loader.loadLinear(hiddenSize, hiddenSize, prefix+"attention.output.dense"),
			attentionNorm:   loader.loadLayerNorm(prefix+"attention.output.LayerNorm", hiddenSize),
			intermediate:    loader.loadLinear(hiddenSize, intermediateSize, prefix+"intermediate.dense"),
			output:          loader.loadLinear(intermediateSize, hiddenSize, prefix+"output.dense"),
			outputNorm:      loader.loadLayerNorm(prefix+"output.LayerNorm", hiddenSize),
		})
		if loader.err != nil {
			return nil, loader.err
		}
	}
	return e, nil
}

// countLayers returns the number of distinct layer indexes in the tensor names.
// If they have a gap, loading then fails instead of truncating the model.
func countLayers(tensors map[string]Tensor) int {
	indexes := map[string]bool{}
	for name := range tensors {
		if suffix, found := strings.CutPrefix(name, layerPrefix); found {
			index, _, _ := strings.Cut(suffix, ".")
			indexes[index] = true
		}
	}
	return len(indexes)
}

// A parameterLoader validates tensors as it reads them. After the first error,
// which it keeps in err, its results are invalid.
type parameterLoader struct {
	tensors map[string]Tensor
	err     error
}

// getLength returns the element count of a tensor that must not be empty.
func (l *parameterLoader) getLength(name string) int {
	length := len(l.tensors[name].Data)
	if length == 0 && l.err == nil {
		l.err = fmt.Errorf("tensor %q is missing or empty", name)
	}
	return length
}

func (l *parameterLoader) getData(name string, shape ...int) []float32 {
	tensor, length, expectedLength := l.tensors[name], l.getLength(name), 1
	for _, size := range shape {
		expectedLength *= size
	}
	if l.err == nil && (!slices.Equal(tensor.Shape, shape) || length != expectedLength) {
		l.err = fmt.Errorf("tensor %q has shape %v and %d elements, expected shape %v", name, tensor.Shape, length, shape)
	}
	return tensor.Data
}

func (l *parameterLoader) loadLayerNorm(name string, size int) layerNorm {
	return layerNorm{gain: slices.Clone(l.getData(name+".weight", size)), bias: slices.Clone(l.getData(name+".bias", size))}
}

// loadLinear fuses the named layers into one, whose output is the concatenation of theirs.
func (l *parameterLoader) loadLinear(inputSize, outputSize int, names ...string) *kernel.Linear {
	var weights, biases [][]float32
	for _, name := range names {
		weights = append(weights, l.getData(name+".weight", outputSize, inputSize))
		biases = append(biases, l.getData(name+".bias", outputSize))
	}
	if l.err != nil {
		return nil
	}
	weight := weights[0]
	if len(weights) > 1 {
		weight = slices.Concat(weights...)
	}
	return kernel.NewLinear(weight, slices.Concat(biases...), inputSize, len(names)*outputSize)
}
