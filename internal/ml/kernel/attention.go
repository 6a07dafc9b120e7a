package kernel

import (
	"fmt"
	"math"
	"slices"
	"sync"
)

var attentionBuffers = sync.Pool{New: func() any { return new([]float32) }}

// SelfAttention computes unmasked multi-head scaled dot-product attention over
// one sequence of tokenCount tokens (Vaswani et al. 2017).
//
// With hiddenSize = headCount*headSize, each row of projections holds a token's
// query, key and value, of hiddenSize elements each. Each row of output receives
// the token's hiddenSize context values. It panics if a slice is too short.
func SelfAttention(output, projections []float32, tokenCount, headCount, headSize int) {
	hiddenSize := headCount * headSize
	stride := 3 * hiddenSize
	if len(output) < tokenCount*hiddenSize || len(projections) < tokenCount*stride {
		panic(fmt.Sprintf("kernel: output length %d or projections length %d is too small for %d tokens of size %d",
			len(output), len(projections), tokenCount, hiddenSize))
	}
	buffer := attentionBuffers.Get().(*[]float32)
	defer attentionBuffers.Put(buffer)
	bufferSize := (hiddenSize + tokenCount) * panelWidth
	*buffer = slices.Grow((*buffer)[:0], bufferSize)[:bufferSize]
	// Both matrices have one column per query, so that only the queries need transposing.
	queries, scores := (*buffer)[:hiddenSize*panelWidth], (*buffer)[hiddenSize*panelWidth:]
	scale := float32(1 / math.Sqrt(float64(headSize)))

	scoreProduct := panelProduct{
		output: scores, outputStride: panelWidth,
		leftRowStride: stride, leftDepthStride: 1,
		rightStride: panelWidth,
		bias:        &zeroBias, rowCount: tokenCount, depth: headSize, columnCount: panelWidth,
	}
	contextProduct := panelProduct{
		outputStride: hiddenSize,
		left:         scores, leftRowStride: 1, leftDepthStride: panelWidth,
		rightStride: stride,
		bias:        &zeroBias, depth: tokenCount,
	}
	for firstQuery := 0; firstQuery < tokenCount; firstQuery += panelWidth {
		queryCount := min(panelWidth, tokenCount-firstQuery)
		transposeToPanel(queries, projections[firstQuery*stride:], stride, queryCount)
		applyAffine(queries, scale, 0)
		for headOffset := 0; headOffset < hiddenSize; headOffset += headSize {
			scoreProduct.right = queries[headOffset*panelWidth:]
			scoreProduct.left = projections[hiddenSize+headOffset:]
			scoreProduct.compute()
			applyColumnSoftmax(scores)
			for column := 0; column < headSize; column += panelWidth {
				contextProduct.output = output[firstQuery*hiddenSize+headOffset+column:]
				contextProduct.right = projections[2*hiddenSize+headOffset+column:]
				contextProduct.rowCount, contextProduct.columnCount = queryCount, min(panelWidth, headSize-column)
				contextProduct.compute()
			}
		}
	}
}
