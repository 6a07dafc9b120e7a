package parse

import (
	"slices"

	"nell/internal/neural"
)

// chart holds the best scores of spans, for Eisner's algorithm (1996). Each table
// is square, and is laid out so that every search runs along two rows.
type chart struct {
	n int
	// whole[h][e]: h and all its descendants on one side, which end at e.
	// byEnd is its transpose.
	whole, byEnd []float32
	// linked[h][d]: the arc from h to d, and all that lies under it.
	linked []float32
	open   []int
}

// bestTree sets heads to the tree of the highest score that has one root and no
// crossing arcs. The root is its own head.
func (c *chart) bestTree(scores neural.Matrix, heads []int) {
	for i := range heads {
		heads[i] = neural.Best(scores.Row(i))
	}
	if c.isTree(heads) {
		return
	}
	c.fill(scores)
	roots := make([]float32, c.n)
	for i := range roots {
		roots[i] = c.whole[i*c.n] + c.whole[i*c.n+c.n-1] + scores.Row(i)[i]
	}
	root := neural.Best(roots)
	heads[root] = root
	c.traceWhole(root, 0, heads)
	c.traceWhole(root, c.n-1, heads)
}

// isTree reports whether heads has one root, no cycle and no crossing arcs, by
// building it with a stack of the words that are not yet attached.
func (c *chart) isTree(heads []int) bool {
	n := len(heads)
	c.open = slices.Grow(c.open[:0], 2*n)[:2*n]
	clear(c.open)
	missing, stack := c.open[:n], c.open[n:n]
	for i, head := range heads {
		if head != i {
			missing[head]++
		}
	}
	for i := range heads {
		for stack = append(stack, i); len(stack) > 1; stack = stack[:len(stack)-1] {
			left, right := stack[len(stack)-2], stack[len(stack)-1]
			if heads[left] == right && missing[left] == 0 {
				stack[len(stack)-2] = right
			} else if heads[right] != left || missing[right] != 0 {
				break
			}
			missing[stack[len(stack)-2]]--
		}
	}
	return len(stack) == 1 && heads[stack[0]] == stack[0]
}

func (c *chart) fill(scores neural.Matrix) {
	n := scores.Rows
	c.n = n
	for _, table := range []*[]float32{&c.whole, &c.byEnd, &c.linked} {
		*table = slices.Grow((*table)[:0], n*n)[:n*n]
		clear(*table)
	}
	for width := 1; width < n; width++ {
		for left, right := 0, width; right < n; left, right = left+1, right+1 {
			_, inner := c.splitLinked(left, right)
			c.linked[left*n+right], c.linked[right*n+left] = inner+scores.Row(right)[left], inner+scores.Row(left)[right]
			_, rightward := c.splitWhole(left, right)
			_, leftward := c.splitWhole(right, left)
			c.whole[left*n+right], c.byEnd[right*n+left] = rightward, rightward
			c.whole[right*n+left], c.byEnd[left*n+right] = leftward, leftward
		}
	}
}

// splitLinked finds, under an arc, the last word that belongs to its left end.
func (c *chart) splitLinked(left, right int) (int, float32) {
	at, score := bestSum(c.whole[left*c.n:][left:right], c.whole[right*c.n+1:][left:right])
	return left + at, score
}

// splitWhole finds head's outermost dependent on the side of end.
func (c *chart) splitWhole(head, end int) (int, float32) {
	from, to := head+1, end+1
	if end < head {
		from, to = end, head
	}
	at, score := bestSum(c.linked[head*c.n:][from:to], c.byEnd[end*c.n:][from:to])
	return from + at, score
}

func bestSum(a, b []float32) (at int, best float32) {
	best, b = a[0]+b[0], b[:len(a)]
	for i, v := range a {
		if sum := v + b[i]; sum > best {
			at, best = i, sum
		}
	}
	return at, best
}

func (c *chart) traceWhole(head, end int, heads []int) {
	if head == end {
		return
	}
	dependent, _ := c.splitWhole(head, end)
	heads[dependent] = head
	left, right := min(head, dependent), max(head, dependent)
	split, _ := c.splitLinked(left, right)
	c.traceWhole(left, split, heads)
	c.traceWhole(right, split+1, heads)
	c.traceWhole(dependent, end, heads)
}
