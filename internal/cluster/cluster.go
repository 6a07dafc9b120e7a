// Package cluster groups dense vectors into a hierarchy, and finds their nearest
// neighbours. Its results are deterministic.
package cluster

import (
	"cmp"
	"context"
	"math"
	"slices"

	"nell/internal/linear"
)

// Node is a cluster. Of n points, node i is point i, and the nodes from n on
// each join two earlier ones. The last is the root.
type Node struct {
	// Left is the larger child. Both are -1 in a leaf.
	Left, Right int
	Size        int
	// Cost is how much the join added to the sum of squared distances from centres.
	Cost float64
	// Centre is the mean of the points.
	Centre []float32
}

// Cohesion is the mean inner product of two different points, which must be of
// unit length. That of a leaf is 1.
func (n *Node) Cohesion() float64 {
	if n.Size == 1 {
		return 1
	}
	size := float64(n.Size)
	return (size*float64(linear.Dot(n.Centre, n.Centre)) - 1) / (size - 1)
}

// Tree is a binary hierarchy.
type Tree []Node

// Ward clusters points by Ward's criterion. It follows chains of nearest
// neighbours, which takes quadratic time and no matrix of distances.
func Ward(ctx context.Context, points [][]float32) (Tree, error) {
	w := ward{tree: make(Tree, 0, 2*len(points))}
	for _, p := range points {
		w.add(Node{Left: -1, Right: -1, Size: 1, Centre: p})
	}
	var chain []int
	for len(w.open) > 1 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(chain) == 0 {
			chain = append(chain, w.open[0])
		}
		tip := chain[len(chain)-1]
		nearest, cost := w.nearest(tip)
		// Rounding may lead further back than the last link, which ends the chain too.
		if at := slices.Index(chain, nearest); at >= 0 {
			w.join(nearest, tip, cost)
			chain = chain[:at]
		} else {
			chain = append(chain, nearest)
		}
	}
	return w.tree, nil
}

type ward struct {
	tree Tree
	// open lists the nodes that have no parent yet.
	open    []int
	squares []float64 // of each centre's length
}

func (w *ward) add(n Node) {
	w.open, w.tree, w.squares = append(w.open, len(w.tree)), append(w.tree, n), append(w.squares, float64(linear.Dot(n.Centre, n.Centre)))
}

func (w *ward) nearest(to int) (nearest int, cost float64) {
	a := &w.tree[to]
	nearest, cost = -1, math.Inf(1)
	for _, i := range w.open {
		b := &w.tree[i]
		distance := w.squares[to] + w.squares[i] - 2*float64(linear.Dot(a.Centre, b.Centre))
		if c := max(0, distance) * float64(a.Size*b.Size) / float64(a.Size+b.Size); c < cost && i != to {
			nearest, cost = i, c
		}
	}
	return nearest, cost
}

func (w *ward) join(left, right int, cost float64) {
	if w.tree[right].Size > w.tree[left].Size || w.tree[right].Size == w.tree[left].Size && right < left {
		left, right = right, left
	}
	a, b := w.tree[left], w.tree[right]
	n := Node{Left: left, Right: right, Size: a.Size + b.Size, Cost: cost, Centre: make([]float32, len(a.Centre))}
	linear.AddScaled(n.Centre, float32(a.Size)/float32(n.Size), a.Centre)
	linear.AddScaled(n.Centre, float32(b.Size)/float32(n.Size), b.Centre)
	w.open = slices.DeleteFunc(w.open, func(i int) bool { return i == left || i == right })
	w.add(n)
}

// Root returns the number of the node that holds every point.
func (t Tree) Root() int { return len(t) - 1 }

// Points returns the points under a node, from left to right.
func (t Tree) Points(node int) []int {
	return t.Cut(node, func(int) bool { return false })
}

// Cut returns, from left to right, the highest nodes at or under node that are
// whole or are leaves.
func (t Tree) Cut(node int, whole func(node int) bool) (parts []int) {
	for stack := []int{node}; len(stack) > 0; {
		node, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if t[node].Size == 1 || whole(node) {
			parts = append(parts, node)
		} else {
			stack = append(stack, t[node].Right, t[node].Left)
		}
	}
	return parts
}

// Neighbour is a point, and its inner product with another.
type Neighbour struct {
	Point      int
	Similarity float32
}

// Nearest returns the k points most like point i, nearest first.
func Nearest(points [][]float32, i, k int) []Neighbour {
	best := make([]Neighbour, 0, k+1)
	for j, p := range points {
		n := Neighbour{j, linear.Dot(points[i], p)}
		if j == i || len(best) == k && (k == 0 || n.Similarity <= best[k-1].Similarity) {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, n, func(a, b Neighbour) int {
			return cmp.Or(cmp.Compare(b.Similarity, a.Similarity), a.Point-b.Point)
		})
		best = slices.Insert(best, at, n)
		best = best[:min(k, len(best))]
	}
	return best
}
