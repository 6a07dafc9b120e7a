package kernel

// blockSize is the number of elements in one iteration of an element-wise assembly kernel.
const blockSize = 8

// countVectorized returns how many leading elements, of length, the assembly kernels process.
func countVectorized(length int) int {
	if !useAssembly {
		return 0
	}
	return length &^ (blockSize - 1)
}

// Dot returns the inner product of a and b. It panics if b is shorter than a.
func Dot(a, b []float32) float32 {
	b = b[:len(a):len(b)]
	var sum float32
	count := countVectorized(len(a))
	if count > 0 {
		sum = dotAssembly(&a[0], &b[0], count)
	}
	for i := count; i < len(a); i++ {
		sum += a[i] * b[i]
	}
	return sum
}

// AddScaled adds alpha*x to y. It panics if x is shorter than y.
func AddScaled(y []float32, alpha float32, x []float32) {
	x = x[:len(y):len(x)]
	count := countVectorized(len(y))
	if count > 0 {
		addScaledAssembly(&y[0], &x[0], count, alpha)
	}
	for i := count; i < len(y); i++ {
		y[i] += alpha * x[i]
	}
}

func computeSum(x []float32) float32 {
	var sum float32
	count := countVectorized(len(x))
	if count > 0 {
		sum = sumAssembly(&x[0], count)
	}
	for _, value := range x[count:] {
		sum += value
	}
	return sum
}

// findMaximum returns the largest element of x, which must not be empty.
func findMaximum(x []float32) float32 {
	maximum := x[0]
	count := countVectorized(len(x))
	if count > 0 {
		maximum = maximumAssembly(&x[0], count)
	}
	for _, value := range x[count:] {
		maximum = max(maximum, value)
	}
	return maximum
}

// applyAffine replaces each element of x by x*scale + offset.
func applyAffine(x []float32, scale, offset float32) {
	count := countVectorized(len(x))
	if count > 0 {
		affineAssembly(&x[0], count, scale, offset)
	}
	for i := count; i < len(x); i++ {
		x[i] = x[i]*scale + offset
	}
}

func roundUp(value, multiple int) int { return (value + multiple - 1) / multiple * multiple }
