package kernel

import "math"

// LayerNorm normalizes the row x in place to zero mean and unit variance, then
// multiplies it by gain and adds bias. epsilon is added to the variance. It
// panics if gain or bias is shorter than x.
func LayerNorm(x, gain, bias []float32, epsilon float32) {
	gain, bias = gain[:len(x):len(gain)], bias[:len(x):len(bias)]
	length := float32(len(x))
	// Centering first avoids the cancellation in E[x²] - E[x]².
	applyAffine(x, 1, -computeSum(x)/length)
	scale := float32(1 / math.Sqrt(float64(Dot(x, x)/length+epsilon)))
	count := countVectorized(len(x))
	if count > 0 {
		normalizeAssembly(&x[0], &gain[0], &bias[0], count, scale)
	}
	for i := count; i < len(x); i++ {
		x[i] = x[i]*scale*gain[i] + bias[i]
	}
}
