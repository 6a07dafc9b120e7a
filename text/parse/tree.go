package parse

import (
	"slices"
	"strings"

	"nell/text"
)

// Tree is the dependency tree of a sentence. Its slices run in parallel. It has
// exactly one root, unless it is empty, and no arcs that cross.
type Tree struct {
	Tokens []text.Token
	// Heads holds the index of each token's head, and -1 for the root.
	Heads []int
	// Labels holds each token's relation to its head, in Universal Dependencies
	// and with any subtype: "root", "obj", "nsubj:pass".
	Labels []string
}

// Base returns a label without its subtype: "nsubj" for "nsubj:pass".
func Base(label string) string {
	base, _, _ := strings.Cut(label, ":")
	return base
}

// Is reports whether token i has one of the labels. "nsubj" also matches
// "nsubj:pass", but not the other way round.
func (t *Tree) Is(i int, labels ...string) bool {
	return slices.Contains(labels, t.Labels[i]) || slices.Contains(labels, Base(t.Labels[i]))
}

// Root returns the token that has no head, or -1 in an empty tree.
func (t *Tree) Root() int { return slices.Index(t.Heads, -1) }

// Children returns, in order, the dependents of token i that have one of the
// labels, or all of them if no label is given.
func (t *Tree) Children(i int, labels ...string) []int {
	var children []int
	for child, head := range t.Heads {
		if head == i && (len(labels) == 0 || t.Is(child, labels...)) {
			children = append(children, child)
		}
	}
	return children
}

// Child returns the first of [Tree.Children], or -1.
func (t *Tree) Child(i int, labels ...string) int {
	if children := t.Children(i, labels...); children != nil {
		return children[0]
	}
	return -1
}

// Span returns the tokens [start, end) that token i and its descendants cover.
func (t *Tree) Span(i int) (start, end int) {
	start, end = i, i+1
	for start > 0 && t.Under(start-1, i) {
		start--
	}
	for end < len(t.Heads) && t.Under(end, i) {
		end++
	}
	return start, end
}

// Under reports whether token i is ancestor itself or descends from it.
func (t *Tree) Under(i, ancestor int) bool {
	for i >= 0 && i != ancestor {
		i = t.Heads[i]
	}
	return i >= 0
}

// Depth returns the number of arcs between token i and the root.
func (t *Tree) Depth(i int) int {
	depth := 0
	for ; t.Heads[i] >= 0; i = t.Heads[i] {
		depth++
	}
	return depth
}

// HeadOf returns the token of [start, end) nearest to the root; of several, the
// last that is not punctuation.
func (t *Tree) HeadOf(start, end int) int {
	best, least := start, t.Depth(start)
	for i := start + 1; i < end; i++ {
		if depth := t.Depth(i); t.Labels[i] != "punct" && (depth <= least || t.Labels[best] == "punct") {
			best, least = i, depth
		}
	}
	return best
}

// Step is one arc of a path.
type Step struct {
	To    int    // the token that it reaches
	Label string // the arc's label
	Up    bool   // it leads from a dependent to its head
}

// Path returns the arcs that lead from one token to another: up to their lowest
// common ancestor, then down. The last step reaches to.
func (t *Tree) Path(from, to int) []Step {
	var up, down []Step
	for gap := t.Depth(from) - t.Depth(to); from != to; {
		if gap > 0 {
			up = append(up, Step{t.Heads[from], t.Labels[from], true})
			from, gap = t.Heads[from], gap-1
		} else {
			down = append(down, Step{to, t.Labels[to], false})
			to, gap = t.Heads[to], gap+1
		}
	}
	slices.Reverse(down)
	return append(up, down...)
}

// String writes the tree as "nsubj(fell, Rain) root(fell)".
func (t *Tree) String() string {
	arcs := make([]string, len(t.Heads))
	for i, head := range t.Heads {
		words := t.Tokens[i].Word.Text
		if head >= 0 {
			words = t.Tokens[head].Word.Text + ", " + words
		}
		arcs[i] = t.Labels[i] + "(" + words + ")"
	}
	return strings.Join(arcs, " ")
}
