package transformer

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/nlpodyssey/safetensors"
	"github.com/x448/float16"
)

// Tensor is a dense row-major array.
type Tensor struct {
	Shape []int
	Data  []float32
}

// ReadTensors parses a safetensors file and returns its tensors by name. It
// converts F32, F16 and I8 to float32 (I8 without scaling), skips other integer
// and Boolean tensors, and rejects other floating-point types. The result does
// not refer to data.
func ReadTensors(data []byte) (map[string]Tensor, error) {
	file, err := safetensors.Deserialize(data)
	if err != nil {
		return nil, fmt.Errorf("parse safetensors: %w", err)
	}
	tensors := make(map[string]Tensor, file.Len())
	for _, entry := range file.Tensors() {
		view := entry.TensorView
		var tensor Tensor
		switch encoded := view.Data(); view.DType() {
		case safetensors.F32:
			tensor.Data = make([]float32, len(encoded)/4)
			for i := range tensor.Data {
				tensor.Data[i] = math.Float32frombits(binary.LittleEndian.Uint32(encoded[4*i:]))
			}
		case safetensors.F16:
			tensor.Data = make([]float32, len(encoded)/2)
			for i := range tensor.Data {
				tensor.Data[i] = float16.Frombits(binary.LittleEndian.Uint16(encoded[2*i:])).Float32()
			}
		case safetensors.I8:
			tensor.Data = make([]float32, len(encoded))
			for i, value := range encoded {
				tensor.Data[i] = float32(int8(value))
			}
		case safetensors.BOOL, safetensors.U8, safetensors.I16, safetensors.U16, safetensors.I32, safetensors.U32, safetensors.I64, safetensors.U64:
			continue
		default:
			return nil, fmt.Errorf("tensor %q has unsupported type %v, expected F32, F16 or I8", entry.Name, view.DType())
		}
		for _, size := range view.Shape() {
			tensor.Shape = append(tensor.Shape, int(size))
		}
		tensors[entry.Name] = tensor
	}
	return tensors, nil
}
