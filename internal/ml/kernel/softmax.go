package kernel

import "math"

// exponentialConstants holds log₂e, the lowest exponent, then the coefficients
// of a minimax polynomial for 2^f on [-0.5, 0.5], highest degree first. Its
// relative error is 1e-7. The lowest exponent keeps results, and their products
// with ordinary values, out of the slow subnormal range.
var exponentialConstants = [8]float32{math.Log2E, -100, 0.00132647425, 0.009671518, 0.0555073376, 0.24022242, 0.693146978, 1}

// Softmax replaces the row x by exp(x)/Σexp(x). Elements may be -Inf if at least
// one is finite. A result below 1e-30 may be rounded up to as much as that value.
func Softmax(x []float32) {
	if len(x) == 0 {
		return
	}
	maximum := findMaximum(x)
	var sum float32
	count := countVectorized(len(x))
	if count > 0 {
		sum = exponentiateAssembly(&x[0], count, &exponentialConstants, maximum)
	}
	for i := count; i < len(x); i++ {
		x[i] = computeExponential(x[i] - maximum)
		sum += x[i]
	}
	applyAffine(x, 1/sum, 0)
}

// applyColumnSoftmax applies softmax to each column of x, a non-empty row-major
// matrix with panelWidth columns. Unlike rows, columns need no horizontal
// reduction and no tail handling.
func applyColumnSoftmax(x []float32) {
	if useAssembly {
		columnSoftmaxAssembly(&x[0], len(x)/panelWidth, &exponentialConstants)
		return
	}
	for column := range panelWidth {
		maximum, sum := x[column], float32(0)
		for i := column; i < len(x); i += panelWidth {
			maximum = max(maximum, x[i])
		}
		for i := column; i < len(x); i += panelWidth {
			x[i] = computeExponential(x[i] - maximum)
			sum += x[i]
		}
		for i := column; i < len(x); i += panelWidth {
			x[i] /= sum
		}
	}
}

// computeExponential returns exp(x) for x <= 0, by the method of the assembly kernels.
func computeExponential(x float32) float32 {
	c := &exponentialConstants
	t := max(x*c[0], c[1])
	exponent := int32(t - 0.5)
	f := t - float32(exponent)
	return (((((c[2]*f+c[3])*f+c[4])*f+c[5])*f+c[6])*f + c[7]) * math.Float32frombits(uint32(exponent+127)<<23)
}
