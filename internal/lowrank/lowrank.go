// Package lowrank turns counts of things in contexts into short dense vectors:
// positive pointwise mutual information, then a truncated singular value
// decomposition. Its results do not depend on the number of cores.
package lowrank

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/mat"

	"nell/internal/linear"
	"nell/internal/parallel"
)

// smoothing damps the mutual information of rare contexts (Levy et al., 2015).
const smoothing = 0.75

// LogShares returns the log of each context's smoothed share of all the sizes.
func LogShares(contexts int, size func(context int) int) []float32 {
	logs, total := make([]float32, contexts), 0.0
	for i := range logs {
		share := math.Pow(float64(size(i)), smoothing)
		logs[i], total = float32(math.Log(share)), total+share
	}
	for i := range logs {
		logs[i] -= float32(math.Log(total))
	}
	return logs
}

// Information is the positive mutual information of a thing and a context that
// makes count of its total. A context met once is weak evidence, and is damped.
func Information(count int32, total float64, logShare float32) float32 {
	weight := float32(math.Log(float64(count)/(total+20))) - logShare
	return max(0, weight*float32(count)/(float32(count)+0.7))
}

// Clarity is how much of its true direction a vector keeps, given how many
// contexts it rests on. Eight give it half.
func Clarity(contexts float64) float64 { return math.Sqrt(contexts / (contexts + 24)) }

// Transpose returns the columns of a matrix of sparse rows.
func Transpose(rows []linear.Vector, width int) []linear.Vector {
	sizes := make([]int, width)
	for _, r := range rows {
		for _, j := range r.Index {
			sizes[j]++
		}
	}
	columns := make([]linear.Vector, width)
	for j, size := range sizes {
		columns[j] = linear.Vector{Index: make([]int32, 0, size), Value: make([]float32, 0, size)}
	}
	for i, r := range rows {
		for k, j := range r.Index {
			columns[j].Index, columns[j].Value = append(columns[j].Index, int32(i)), append(columns[j].Value, r.Value[k])
		}
	}
	return columns
}

// Dense is a matrix, stored by rows.
type Dense struct {
	Width int
	Data  []float32
}

// NewDense returns a matrix of zeros.
func NewDense(rows, width int) Dense { return Dense{width, make([]float32, rows*width)} }

// Row returns a row, which shares the matrix's memory.
func (m Dense) Row(i int32) []float32 { return m.Data[int(i)*m.Width:][:m.Width] }

// Combine sets sum to the sparse vector v times the matrix.
func (m Dense) Combine(sum []float32, v linear.Vector) {
	clear(sum)
	for k, j := range v.Index {
		linear.AddScaled(sum, v.Value[k], m.Row(j))
	}
}

// SingularVectors approximates the leading right singular vectors of a matrix,
// given both by rows and by columns, by subspace iteration (Halko et al., 2011).
// Each is multiplied by its singular value to the given power. The result has a
// row for each column.
func SingularVectors(ctx context.Context, rows, columns []linear.Vector, dimensions, iterations int, power float64) (Dense, error) {
	right, left := NewDense(len(columns), dimensions), NewDense(len(rows), dimensions)
	if len(rows) == 0 || len(columns) == 0 {
		return right, nil
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range left.Data {
		left.Data[i] = random.Float32() - 0.5
	}
	for range iterations {
		if err := multiply(ctx, right, columns, left); err != nil {
			return Dense{}, err
		}
		right = right.times(right.whitening(0.5))
		if err := multiply(ctx, left, rows, right); err != nil {
			return Dense{}, err
		}
	}
	return right.times(left.whitening(-power / 2)), nil
}

// multiply sets product to the sparse rows times the dense matrix.
func multiply(ctx context.Context, product Dense, rows []linear.Vector, dense Dense) error {
	return parallel.Chunks(ctx, len(rows), 256, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			dense.Combine(product.Row(int32(i)), rows[i])
		}
	})
}

func (m Dense) general() blas32.General {
	return blas32.General{Rows: len(m.Data) / m.Width, Cols: m.Width, Stride: m.Width, Data: m.Data}
}

func (m Dense) times(square Dense) Dense {
	product := Dense{m.Width, make([]float32, len(m.Data))}
	blas32.Gemm(blas.NoTrans, blas.NoTrans, 1, m.general(), square.general(), 0, product.general())
	return product
}

// whitening returns the principal axes of a matrix's columns, each divided by
// its eigenvalue to the given power. A power of 0.5 makes them orthonormal.
func (m Dense) whitening(power float64) Dense {
	n := m.Width
	gram := NewDense(n, n)
	blas32.Gemm(blas.Trans, blas.NoTrans, 1, m.general(), m.general(), 0, gram.general())
	symmetric := mat.NewSymDense(n, nil)
	for i := range n {
		for j := i; j < n; j++ {
			symmetric.SetSym(i, j, float64(gram.Data[i*n+j]))
		}
	}
	var eigen mat.EigenSym
	var axes mat.Dense
	clear(gram.Data)
	if !eigen.Factorize(symmetric, true) {
		return gram
	}
	eigen.VectorsTo(&axes)
	values := eigen.Values(nil)
	for j, value := range values {
		// Axes beyond the matrix's rank are rounding noise, and stay zero.
		for i := 0; i < n && value > 1e-6*values[n-1]; i++ {
			gram.Data[i*n+j] = float32(axes.At(i, j) / math.Pow(value, power))
		}
	}
	return gram
}
