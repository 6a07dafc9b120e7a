package neural

import (
	"errors"
	"math"
)

// Network owns the weights of the layers that it makes. Once they are trained or
// unpacked, any number of graphs may read them at once.
type Network struct{ all []*weights }

// weights are one matrix of a layer, with what a [Trainer] keeps about it.
type weights struct {
	value  Matrix
	spread float32 // the first values lie within ±spread
	sparse bool    // an example uses few of its rows

	grad, mean, square Matrix
	transposed         Matrix // of value, for the way back
	used               []bool // the rows of a sparse matrix that have a gradient
}

func (n *Network) add(rows, cols int, spread float64) *weights {
	w := &weights{value: newMatrix(rows, cols), spread: float32(spread)}
	n.all = append(n.all, w)
	return w
}

// addProjection starts from Glorot's distribution.
func (n *Network) addProjection(in, out int) *weights {
	return n.add(in, out, math.Sqrt(6/float64(in+out)))
}

// Table holds a vector for each of a set of numbered features.
type Table struct{ rows *weights }

// Table adds a table whose first values lie within ±spread.
func (n *Network) Table(features, width int, spread float64) Table {
	w := n.add(features, width, spread)
	w.sparse = true
	return Table{w}
}

// Numbered returns the row of each feature of a table.
func Numbered(features []uint64) map[uint64]int32 {
	rows := make(map[uint64]int32, len(features))
	for i, feature := range features {
		rows[feature] = int32(i)
	}
	return rows
}

// Linear is an affine map.
type Linear struct{ weights, bias *weights }

// Linear adds a map from rows of in numbers to rows of out.
func (n *Network) Linear(in, out int) Linear {
	return Linear{n.addProjection(in, out), n.add(1, out, 0)}
}

// Packed is a matrix in a byte a weight. A weight is its signed byte times the
// scale of its row.
type Packed struct {
	Scales []float32
	Bytes  []byte
}

// Pack returns the weights in the order in which their layers were made.
func (n *Network) Pack() []Packed {
	packed := make([]Packed, len(n.all))
	for i, w := range n.all {
		p := &packed[i]
		for r := range w.value.Rows {
			scale := float32(1e-12)
			for _, v := range w.value.Row(r) {
				scale = max(scale, v/math.MaxInt8, -v/math.MaxInt8)
			}
			p.Scales = append(p.Scales, scale)
			for _, v := range w.value.Row(r) {
				p.Bytes = append(p.Bytes, byte(int8(math.Round(float64(v/scale)))))
			}
		}
	}
	return packed
}

var errMisfit = errors.New("the weights do not fit the network")

// Unpack sets the weights to those that a network of the same layers packed.
func (n *Network) Unpack(packed []Packed) error {
	if len(packed) != len(n.all) {
		return errMisfit
	}
	for i, w := range n.all {
		p := packed[i]
		if len(p.Scales) != w.value.Rows || len(p.Bytes) != len(w.value.data) {
			return errMisfit
		}
		for r, scale := range p.Scales {
			row := w.value.Row(r)
			for j, b := range p.Bytes[r*len(row):][:len(row)] {
				row[j] = scale * float32(int8(b))
			}
		}
	}
	return nil
}
