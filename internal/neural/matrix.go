// Package neural trains and runs small neural networks on one core.
//
// A [Network] owns the weights. A [Graph] runs layers over one example, and when
// it comes from a [Trainer] it also records how to find their gradients.
// Training is seeded. Results are the same on all processors with AVX2, and can
// differ in the last bit on others.
package neural

import "nell/internal/linear"

// Matrix is a view on numbers, row by row.
type Matrix struct {
	data               []float32
	Rows, Cols, stride int
}

func newMatrix(rows, cols int) Matrix { return Matrix{make([]float32, rows*cols), rows, cols, cols} }

// Row returns row i, which shares the matrix's memory.
func (m *Matrix) Row(i int) []float32 { return m.data[i*m.stride:][:m.Cols] }

// part returns the view that starts at a row and a column.
func (m *Matrix) part(row, col, rows, cols int) Matrix {
	if m.data == nil || rows == 0 {
		return Matrix{Rows: rows, Cols: cols}
	}
	return Matrix{m.data[row*m.stride+col:], rows, cols, m.stride}
}

// Padded rounds a width up to one that is multiplied at full speed.
func Padded(width int) int { return (width + 31) &^ 31 }

func transpose(to, from Matrix) {
	i := 0
	for ; i+4 <= from.Rows; i += 4 { // four rows at a time visit each cache line less often
		a, b, c, d := from.Row(i), from.Row(i+1), from.Row(i+2), from.Row(i+3)
		for j := range a {
			column := to.data[j*to.stride+i:][:4]
			column[0], column[1], column[2], column[3] = a[j], b[j], c[j], d[j]
		}
	}
	for ; i < from.Rows; i++ {
		for j, v := range from.Row(i) {
			to.data[j*to.stride+i] = v
		}
	}
}

// mulAdd adds a·b to c.
func mulAdd(c, a, b Matrix) { product(c, a.data, a.stride, 1, b) }

// mulAddTransposed adds aᵀ·b to c.
func mulAddTransposed(c, a, b Matrix) { product(c, a.data, 1, a.stride, b) }

// mulAddRow adds a·b to c, which are single rows. The result is the same whether
// it takes the columns forwards or backwards.
func mulAddRow(c, a []float32, b *Matrix, backwards bool) {
	if !fastRow(c, a, b, backwards) {
		product(Matrix{c, 1, len(c), len(c)}, a, 0, 1, *b)
	}
}

// product adds a·b to c, where a's element (i, k) is a[i*down+k*across].
func product(c Matrix, a []float32, down, across int, b Matrix) {
	if c.Rows == 0 || b.Rows == 0 {
		return
	}
	done := fastProduct(c, a, down, across, b)
	if done == c.Cols {
		return
	}
	for i := range c.Rows {
		for k := range b.Rows {
			linear.AddScaled(c.Row(i)[done:], a[i*down+k*across], b.Row(k)[done:])
		}
	}
}

// tanhTerms are the limit, where the approximation reaches 1, and the
// coefficients of a Padé approximant that is within 0.002 of tanh.
var tanhTerms = [...]float32{3.6467, -3.6467, 105, 945, 15, 420}

// tanh replaces each number by its hyperbolic tangent.
func tanh(v []float32) {
	t := &tanhTerms
	for i := fastTanh(v); i < len(v); i++ {
		x := max(min(v[i], t[0]), t[1])
		s := x * x
		v[i] = x * ((s+t[2])*s + t[3]) / ((t[4]*s+t[5])*s + t[3])
	}
}
