package ontology

import "slices"

// bitMatrix is a square table of booleans.
type bitMatrix [][]uint64

func newBitMatrix(n int) bitMatrix {
	m := make(bitMatrix, n)
	for i := range m {
		m[i] = make([]uint64, (n+63)/64)
	}
	return m
}

func (m bitMatrix) has(row, column int) bool { return m[row][column/64]>>(column%64)&1 != 0 }
func (m bitMatrix) set(row, column int)      { m[row][column/64] |= 1 << (column % 64) }

func (m bitMatrix) include(row int, other []uint64) {
	for i, word := range other {
		m[row][i] |= word
	}
}

// hierarchy lists each node's parents.
type hierarchy [][]int

// parentsFirst orders the nodes. It calls cycle with each loop that it meets,
// as a path from child to parent that ends where it began.
func (h hierarchy) parentsFirst(cycle func(path []int)) []int {
	var order, path []int
	open, done := make([]bool, len(h)), make([]bool, len(h))
	var visit func(node int)
	visit = func(node int) {
		if open[node] {
			cycle(slices.Concat(path[slices.Index(path, node):], []int{node}))
			return
		}
		if done[node] {
			return
		}
		open[node], path = true, append(path, node)
		for _, parent := range h[node] {
			visit(parent)
		}
		open[node], done[node], path = false, true, path[:len(path)-1]
		order = append(order, node)
	}
	for node := range h {
		visit(node)
	}
	return order
}

// passDown adds each node's row to those of its descendants.
func (h hierarchy) passDown(order []int, m bitMatrix) {
	for _, node := range order {
		for _, parent := range h[node] {
			m.include(node, m[parent])
		}
	}
}

// passUp adds each node's row to those of its ancestors.
func (h hierarchy) passUp(order []int, m bitMatrix) {
	for _, node := range slices.Backward(order) {
		for _, parent := range h[node] {
			m.include(parent, m[node])
		}
	}
}

// closure returns each category's ancestors, and the categories with which it
// can share a member.
func (h hierarchy) closure(order []int, overlaps [][2]int) (ancestors, compatible bitMatrix) {
	ancestors, compatible = newBitMatrix(len(h)), newBitMatrix(len(h))
	kin := newBitMatrix(len(h)) // categories that share a descendant
	for node := range h {
		ancestors.set(node, node)
	}
	h.passDown(order, ancestors)
	for node := range h {
		kin.include(node, ancestors[node])
	}
	h.passUp(order, kin)
	for _, pair := range overlaps {
		compatible.include(pair[0], kin[pair[1]])
		compatible.include(pair[1], kin[pair[0]])
	}
	// Down before up: if mammals may be food then so may organisms, but that
	// must not reach mammal's siblings.
	h.passDown(order, compatible)
	h.passUp(order, compatible)
	for node := range h {
		compatible.include(node, kin[node])
	}
	return ancestors, compatible
}
