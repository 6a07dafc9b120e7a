//go:build !amd64

package neural

func fastProduct(Matrix, []float32, int, int, Matrix) (columns int) { return 0 }

func fastRow(_, _ []float32, _ *Matrix, _ bool) (done bool) { return false }

func fastTanh([]float32) (done int) { return 0 }
