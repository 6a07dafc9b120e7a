package kernel

// panelWidth is the number of output columns that a matrix kernel computes at once.
const panelWidth = 16

// transposeHeight is the number of rows that transposeAssembly reads.
const transposeHeight = 4

// zeroBias is the bias of a plain matrix product. It is never written.
var zeroBias [panelWidth]float32

// A panelProduct describes output = left·right + bias, where output and right
// have at most panelWidth columns. Strides are in elements. The assembly kernels
// read its fields through the offsets in go_asm.h.
type panelProduct struct {
	output, left, right []float32
	bias                *[panelWidth]float32

	outputStride, rightStride int
	// Element (row, k) of left is left[row*leftRowStride+k*leftDepthStride].
	leftRowStride, leftDepthStride int
	// All three sizes must be positive.
	rowCount, depth, columnCount int
}

// compute overwrites p.output with the product.
func (p *panelProduct) compute() {
	// The assembly kernels do not check bounds.
	_ = p.output[(p.rowCount-1)*p.outputStride+p.columnCount-1]
	_ = p.left[(p.rowCount-1)*p.leftRowStride+(p.depth-1)*p.leftDepthStride]
	_ = p.right[(p.depth-1)*p.rightStride+p.columnCount-1]
	if useAssembly && p.columnCount == panelWidth {
		multiplyPanelAssembly(p)
		return
	}
	for row := range p.rowCount {
		output, left := p.output[row*p.outputStride:][:p.columnCount], p.left[row*p.leftRowStride:]
		column := 0
		for ; column+4 <= len(output); column += 4 {
			sum0, sum1, sum2, sum3 := p.bias[column], p.bias[column+1], p.bias[column+2], p.bias[column+3]
			for k := range p.depth {
				value, right := left[k*p.leftDepthStride], (*[4]float32)(p.right[k*p.rightStride+column:])
				sum0 += value * right[0]
				sum1 += value * right[1]
				sum2 += value * right[2]
				sum3 += value * right[3]
			}
			output[column], output[column+1], output[column+2], output[column+3] = sum0, sum1, sum2, sum3
		}
		for ; column < len(output); column++ {
			sum := p.bias[column]
			for k := range p.depth {
				sum += left[k*p.leftDepthStride] * p.right[k*p.rightStride+column]
			}
			output[column] = sum
		}
	}
}

// transposeToPanel writes the first rowCount rows of source to the columns of
// panel, a row-major matrix with panelWidth columns, and zeroes its other columns.
func transposeToPanel(panel, source []float32, sourceStride, rowCount int) {
	if rowCount < panelWidth {
		clear(panel)
	}
	depth := len(panel) / panelWidth
	count := countVectorized(depth)
	for row := 0; row < rowCount; {
		height, firstScalar := 1, 0
		if count > 0 && row+transposeHeight <= rowCount {
			height, firstScalar = transposeHeight, count
			_ = source[(row+height-1)*sourceStride+count-1]
			transposeAssembly(&panel[row], &source[row*sourceStride], sourceStride, count)
		}
		for range height {
			for k := firstScalar; k < depth; k++ {
				panel[k*panelWidth+row] = source[row*sourceStride+k]
			}
			row++
		}
	}
}
