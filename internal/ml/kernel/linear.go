package kernel

import (
	"fmt"
	"sync"
)

// rowBlockSize is the number of input rows multiplied by each weight panel
// before the next is loaded. A block stays in the L2 cache. The size is a
// multiple of every kernel's tile height.
const rowBlockSize = 96

// Linear is a fully connected layer with weights packed for the CPU. It is
// immutable, and safe for concurrent use.
//
// With AVX2, weights and inputs are quantized to int16, which doubles the
// multiplications per instruction. Relative to the product of the Euclidean
// norms of its input row and weight row, an output's error is then typically
// 1e-5, and at most about √inputSize/32000.
// Elsewhere the arithmetic is float32: NEON's widening int16 multiplication
// has no more lanes than its float32 one.
type Linear struct {
	inputSize, outputSize int
	// bias is zero-padded to a multiple of panelWidth.
	bias []float32
	// Exactly one of floatPanels and quantized is set. The layout of floatPanels
	// is [panel][input][column].
	floatPanels []float32
	quantized   *quantizedWeights
}

// linearBuffers is the temporary storage of one call of [Linear.Apply].
type linearBuffers struct {
	rows quantizedRows
	// partialPanel receives the last panel when outputSize is not a multiple of panelWidth.
	partialPanel [rowBlockSize * panelWidth]float32
}

var linearBufferPool = sync.Pool{New: func() any { return new(linearBuffers) }}

// NewLinear copies weight, which is row-major [outputSize][inputSize] as in
// PyTorch, and bias, which may be nil. It panics if the lengths do not match
// the sizes or inputSize is not positive.
func NewLinear(weight, bias []float32, inputSize, outputSize int) *Linear {
	if inputSize <= 0 || len(weight) != inputSize*outputSize || bias != nil && len(bias) != outputSize {
		panic(fmt.Sprintf("kernel: weight length %d and bias length %d are invalid for inputSize %d and outputSize %d",
			len(weight), len(bias), inputSize, outputSize))
	}
	l := &Linear{inputSize: inputSize, outputSize: outputSize, bias: make([]float32, roundUp(outputSize, panelWidth))}
	copy(l.bias, bias)
	if useAssembly && hasQuantizedKernels {
		l.quantized = quantizeWeights(weight, inputSize, outputSize)
		return l
	}
	l.floatPanels = make([]float32, len(l.bias)*inputSize)
	for column := 0; column < outputSize; column += panelWidth {
		panel := l.floatPanels[column*inputSize:][:panelWidth*inputSize]
		transposeToPanel(panel, weight[column*inputSize:], inputSize, min(panelWidth, outputSize-column))
	}
	return l
}

// Apply overwrites the first rowCount rows of output with input·weightᵀ + bias.
// Both are row-major without padding, and must not overlap. It panics if either
// is too short.
func (l *Linear) Apply(output, input []float32, rowCount int) {
	if len(input) < rowCount*l.inputSize || len(output) < rowCount*l.outputSize {
		panic(fmt.Sprintf("kernel: input length %d or output length %d is too small for %d rows of inputSize %d and outputSize %d",
			len(input), len(output), rowCount, l.inputSize, l.outputSize))
	}
	buffers := linearBufferPool.Get().(*linearBuffers)
	for row := 0; row < rowCount; row += rowBlockSize {
		l.applyBlock(output[row*l.outputSize:], input[row*l.inputSize:], min(rowBlockSize, rowCount-row), buffers)
	}
	linearBufferPool.Put(buffers)
}

func (l *Linear) applyBlock(output, input []float32, rowCount int, buffers *linearBuffers) {
	if l.quantized != nil {
		buffers.rows.quantize(input, rowCount, l.inputSize)
	}
	for column := 0; column < l.outputSize; column += panelWidth {
		destination, stride := output[column:], l.outputSize
		isPartial := column+panelWidth > l.outputSize
		if isPartial {
			destination, stride = buffers.partialPanel[:], panelWidth
		}
		bias := (*[panelWidth]float32)(l.bias[column:])
		if l.quantized != nil {
			l.quantized.multiplyPanel(destination, stride, &buffers.rows, column, bias)
		} else {
			product := panelProduct{
				output: destination, outputStride: stride,
				left: input, leftRowStride: l.inputSize, leftDepthStride: 1,
				right: l.floatPanels[column*l.inputSize:], rightStride: panelWidth,
				bias: bias, rowCount: rowCount, depth: l.inputSize, columnCount: panelWidth,
			}
			product.compute()
		}
		if isPartial {
			for row := range rowCount {
				copy(output[row*l.outputSize+column:(row+1)*l.outputSize], destination[row*panelWidth:])
			}
		}
	}
}
