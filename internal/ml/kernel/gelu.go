package kernel

// geluConstants holds the limit of t, then the coefficients of a polynomial q,
// highest degree first. With t = min(|x|, limit), GELU(x) = max(x, 0) - t·Φ(-t),
// and q(t)⁸ is a minimax fit of Φ(-t), weighted by t. The form needs neither
// an exponential nor a division.
var geluConstants = [7]float32{5, -0.000190510957, 0.00193647292, -0.0010998445, -0.0317311664, -0.0914863848, 0.917002755}

// GELU replaces each element of x by x·Φ(x), where Φ is the standard normal
// distribution function (the erf form). The absolute error is below 1e-5.
func GELU(x []float32) {
	if !useAssembly {
		applyGELUPortable(x)
		return
	}
	count := countVectorized(len(x))
	if count > 0 {
		geluAssembly(&x[0], count, &geluConstants)
	}
	if count < len(x) {
		// The tail uses the same kernel, so that a result does not depend on its index.
		var tail [blockSize]float32
		copy(tail[:], x[count:])
		geluAssembly(&tail[0], blockSize, &geluConstants)
		copy(x[count:], tail[:])
	}
}

func applyGELUPortable(x []float32) {
	c := &geluConstants
	for i, value := range x {
		t := min(max(value, -value), c[0])
		q := ((((c[1]*t+c[2])*t+c[3])*t+c[4])*t+c[5])*t + c[6]
		q *= q
		q *= q
		x[i] = max(value, 0) - t*(q*q)
	}
}
