package neural

import "testing"

func TestNarrowerVectorsAndNoneAgreeToo(t *testing.T) {
	defer func(all []kernels) { usable = all }(usable)
	for len(usable) > 0 {
		usable = usable[1:]
		checkProducts(t)
		checkTanh(t)
	}
}
