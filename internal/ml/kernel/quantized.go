package kernel

import (
	"math"
	"slices"
)

const (
	// quantizedNorm is the Euclidean norm to which each input row and weight row
	// is scaled before rounding. No element can then exceed the int16 range, and
	// by the Cauchy-Schwarz inequality no inner product can exceed the int32
	// range: rounding adds at most √inputSize/2 to a norm, and the limit is 46,340.
	// Scaling by the largest element would need a bound that shrinks with inputSize.
	quantizedNorm = 32000
	// depthMultiple is the number of inputs in one iteration of the quantized
	// kernel. Rows are zero-padded to a multiple of it.
	depthMultiple = 8
)

// quantizedWeights holds a weight matrix as int16 panels with one scale per output.
type quantizedWeights struct {
	// panels has the layout [panel][input pair][column][2], the operand order of VPMADDWD.
	panels []int16
	scales []float32
	depth  int
}

// quantizedRows holds a block of input rows as int16 with one scale per row.
type quantizedRows struct {
	values []int16
	scales []float32
}

// A quantizedProduct holds the arguments of multiplyQuantizedAssembly, which
// reads them through the offsets in go_asm.h.
type quantizedProduct struct {
	output                        *float32
	rows, panel                   *int16
	rowScales                     *float32
	columnScales, bias            *[panelWidth]float32
	outputStride, rowCount, depth int
	// prefetchStep is the number of bytes by which each iteration advances its
	// prefetch address, starting at the end of panel.
	prefetchStep int
}

func quantizeWeights(weight []float32, inputSize, outputSize int) *quantizedWeights {
	depth, columnCount := roundUp(inputSize, depthMultiple), roundUp(outputSize, panelWidth)
	w := &quantizedWeights{panels: make([]int16, depth*columnCount), scales: make([]float32, columnCount), depth: depth}
	row := make([]int16, depth)
	for column := range outputSize {
		w.scales[column] = quantizeRow(row, weight[column*inputSize:][:inputSize])
		destination := w.panels[column/panelWidth*panelWidth*depth+2*(column%panelWidth):]
		for k := 0; k < depth; k += 2 {
			destination[k*panelWidth], destination[k*panelWidth+1] = row[k], row[k+1]
		}
	}
	return w
}

// multiplyPanel writes the panelWidth outputs from index column, for each of rows.
func (w *quantizedWeights) multiplyPanel(output []float32, outputStride int, rows *quantizedRows, column int, bias *[panelWidth]float32) {
	const tileHeight, bytesPerIteration = 6, 2 * depthMultiple * panelWidth
	rowCount := len(rows.scales)
	_ = output[(rowCount-1)*outputStride+panelWidth-1]
	multiplyQuantizedAssembly(&quantizedProduct{
		output: &output[0], outputStride: outputStride,
		rows: &rows.values[0], rowScales: &rows.scales[0], rowCount: rowCount,
		panel: &w.panels[column*w.depth], columnScales: (*[panelWidth]float32)(w.scales[column:]), depth: w.depth,
		bias: bias,
		// The weights of a model exceed the caches, so the tiles of one panel share the prefetching of the next.
		prefetchStep: min(64, bytesPerIteration/max(1, rowCount/tileHeight)+1),
	})
}

// quantize replaces the contents of r by the first rowCount rows of input.
func (r *quantizedRows) quantize(input []float32, rowCount, inputSize int) {
	depth := roundUp(inputSize, depthMultiple)
	r.values = slices.Grow(r.values[:0], rowCount*depth)[:rowCount*depth]
	r.scales = r.scales[:0]
	for row := range rowCount {
		r.scales = append(r.scales, quantizeRow(r.values[row*depth:][:depth], input[row*inputSize:][:inputSize]))
	}
}

// quantizeRow fills destination so that destination*scale approximates source,
// and zeroes the elements beyond len(source).
func quantizeRow(destination []int16, source []float32) (scale float32) {
	squaredNorm, count := float64(Dot(source, source)), countVectorized(len(source))
	if squaredNorm < 1e-30 || squaredNorm > math.MaxFloat32 {
		// The float32 squares may have underflowed or overflowed.
		squaredNorm, count = 0, 0
		for _, value := range source {
			squaredNorm += float64(value) * float64(value)
		}
		if squaredNorm == 0 {
			clear(destination)
			return 0
		}
	}
	factor := quantizedNorm / math.Sqrt(squaredNorm)
	if count > 0 {
		quantizeAssembly(&destination[0], &source[0], count, float32(factor))
	}
	for i := count; i < len(source); i++ {
		destination[i] = int16(math.RoundToEven(float64(source[i]) * factor))
	}
	clear(destination[len(source):])
	return float32(1 / factor)
}
