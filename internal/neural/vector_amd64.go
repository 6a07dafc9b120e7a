package neural

import "golang.org/x/sys/cpu"

// kernels are the routines for one width of vector. Strides are in bytes. They
// exist because gonum's Sgemm uses SSE alone, and keeps no sums in registers.
type kernels struct {
	lanes int
	// tile adds a·b to four rows of two vectors of c; strip, to one row of four.
	tile  func(c *float32, cDown int, a *float32, aDown, aAcross int, b *float32, bDown, depth int)
	strip func(c, a *float32, aAcross int, b *float32, bDown, depth int)
	tanh  func(v *float32, vectors int, terms *[6]float32)
}

// usable lists the kernels that this processor can run, the widest first.
var usable = func() (found []kernels) {
	if cpu.X86.HasAVX512F {
		found = append(found, kernels{16, tile512, strip512, tanh512})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		found = append(found, kernels{8, tile256, strip256, tanh256})
	}
	return found
}()

// fastProduct does the work of product for as many leading columns as it can.
func fastProduct(c Matrix, a []float32, down, across int, b Matrix) (columns int) {
	if len(usable) == 0 {
		return 0
	}
	k := &usable[0]
	width := 2 * k.lanes
	columns = c.Cols &^ (width - 1)
	if columns == 0 {
		return 0
	}
	// The kernels check no bounds.
	_, _, _ = c.Row(c.Rows-1), a[(c.Rows-1)*down+(b.Rows-1)*across], b.Row(b.Rows - 1)[columns-1]
	tiled := c.Rows &^ 3
	for j := 0; j < columns; j += width {
		for i := 0; i < tiled; i += 4 {
			k.tile(&c.data[i*c.stride+j], 4*c.stride, &a[i*down], 4*down, 4*across, &b.data[j], 4*b.stride, b.Rows)
		}
	}
	for j := 0; j < columns; j += 2 * width {
		for i := tiled; i < c.Rows; i++ {
			if j+width < columns {
				k.strip(&c.data[i*c.stride+j], &a[i*down], 4*across, &b.data[j], 4*b.stride, b.Rows)
			} else { // a tile whose four rows are the same row
				k.tile(&c.data[i*c.stride+j], 0, &a[i*down], 0, 4*across, &b.data[j], 4*b.stride, b.Rows)
			}
		}
	}
	return columns
}

func fastRow(c, a []float32, b *Matrix, backwards bool) (done bool) {
	if len(usable) == 0 || len(c) == 0 || len(c)&(4*usable[0].lanes-1) != 0 {
		return false
	}
	k, width := &usable[0], 4*usable[0].lanes
	_ = b.Row(len(a) - 1)[len(c)-1]
	for j := 0; j < len(c); j += width {
		at := j
		if backwards {
			at = len(c) - width - j
		}
		k.strip(&c[at], &a[0], 4, &b.data[at], 4*b.stride, len(a))
	}
	return true
}

func fastTanh(v []float32) (done int) {
	if len(usable) == 0 || len(v) < usable[0].lanes {
		return 0
	}
	k := &usable[0]
	k.tanh(&v[0], len(v)/k.lanes, &tanhTerms)
	return len(v) &^ (k.lanes - 1)
}

//go:noescape
func tile256(c *float32, cDown int, a *float32, aDown, aAcross int, b *float32, bDown, depth int)

//go:noescape
func tile512(c *float32, cDown int, a *float32, aDown, aAcross int, b *float32, bDown, depth int)

//go:noescape
func strip256(c, a *float32, aAcross int, b *float32, bDown, depth int)

//go:noescape
func strip512(c, a *float32, aAcross int, b *float32, bDown, depth int)

//go:noescape
func tanh256(v *float32, vectors int, terms *[6]float32)

//go:noescape
func tanh512(v *float32, vectors int, terms *[6]float32)
