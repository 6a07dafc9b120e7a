// Package pra finds the paths that predict a relation and computes their
// random-walk probabilities: the Path Ranking Algorithm of Lao, Mitchell and
// Cohen (EMNLP 2011).
//
// It departs from the paper in two ways. Walks are enumerated, not sampled, and
// dropped once they become improbable, so that results repeat. And a walk never
// visits a node twice, which makes each one a sound grounding of a Horn clause
// and keeps a hidden edge out of reach after the first step.
package pra

import (
	"cmp"
	"slices"

	"nell/inference/graph"
)

// MaxLength is the number of edges in the longest path.
const MaxLength = 5

// minProbability is where a walk is dropped. It bounds the walks along one path
// by its reciprocal.
const minProbability = 1.0 / 3000

// Path is a sequence of edge labels.
type Path []graph.Label

// Trie is a set of paths, arranged so that common beginnings are walked once.
type Trie struct {
	root  branch
	paths int
}

type branch struct {
	label    graph.Label
	path     int // the path that ends here, or -1
	children []branch
}

// NewTrie arranges paths. A walk refers to each by its index.
func NewTrie(paths []Path) *Trie {
	t := &Trie{paths: len(paths)}
	for i, path := range paths {
		at := &t.root
		for _, l := range path {
			j, found := slices.BinarySearchFunc(at.children, l, func(b branch, l graph.Label) int { return cmp.Compare(b.label, l) })
			if !found {
				at.children = slices.Insert(at.children, j, branch{label: l, path: -1})
			}
			at = &at.children[j]
		}
		at.path = i
	}
	return t
}

// Arrival is the end of one walk, or of all that reach one node.
type Arrival struct {
	Node        graph.Node
	Probability float32
	previous    int32 // in Walker.steps
}

type step struct {
	node     graph.Node
	previous int32
}

// Walker follows paths. It serves one goroutine, and its results are good until
// the next call of Walk.
type Walker struct {
	// Work counts the edges followed so far.
	Work int

	g        *graph.Graph
	query    graph.Query
	trail    [MaxLength]graph.Node
	steps    []step
	arrivals [][]Arrival // by path
	merged   *graph.Tally[graph.Node, Arrival]
}

// NewWalker makes a walker over a graph.
func NewWalker(g *graph.Graph) *Walker {
	return &Walker{g: g, merged: graph.NewTally[graph.Node, Arrival](g.Nodes())}
}

// Walk follows every path from the query's source, avoiding its hidden edge.
func (w *Walker) Walk(t *Trie, q graph.Query) {
	for len(w.arrivals) < t.paths {
		w.arrivals = append(w.arrivals, nil)
	}
	for i := range t.paths {
		w.arrivals[i] = w.arrivals[i][:0]
	}
	w.query = q
	w.trail[0] = q.Source
	w.steps = append(w.steps[:0], step{q.Source, -1})
	w.leave(t.root.children, 0, 1)
}

// leave goes on from the node at the end of the trail, along each branch that
// it has edges for.
func (w *Walker) leave(branches []branch, depth int, probability float32) {
	here := int32(len(w.steps) - 1)
	fan, end := w.g.FansOf(w.trail[depth])
	w.Work += 1 + int(end-fan)/4
	for i := 0; fan < end && i < len(branches); {
		switch l := w.g.LabelOf(fan); {
		case l < branches[i].label:
			fan++
		case l > branches[i].label:
			i++
		default:
			w.cross(&branches[i], w.g.Targets(fan), depth, here, probability)
			fan++
			i++
		}
	}
}

func (w *Walker) cross(b *branch, targets []graph.Node, depth int, here int32, probability float32) {
	hidden, choices := graph.None, len(targets)
	if depth == 0 && b.label == w.query.Label && w.query.Hidden != graph.None {
		hidden = w.query.Hidden
		choices--
	}
	if probability /= float32(max(choices, 1)); probability < minProbability {
		return
	}
	w.Work += len(targets)
	visited := w.trail[:depth+1]
	for _, to := range targets {
		if to == hidden || slices.Contains(visited, to) {
			continue
		}
		if b.path >= 0 {
			w.arrivals[b.path] = append(w.arrivals[b.path], Arrival{to, probability, here})
		}
		if len(b.children) > 0 {
			w.trail[depth+1] = to
			w.steps = append(w.steps, step{to, here})
			w.leave(b.children, depth+1, probability)
		}
	}
}

// Walks lists the end of every walk along a path.
func (w *Walker) Walks(path int) []Arrival { return w.arrivals[path] }

// Reached lists each node that a path reaches once, with the probability that a
// random walk ends there. The list is good until the next call.
func (w *Walker) Reached(path int) []Arrival {
	walks := w.arrivals[path]
	if len(walks) < 2 {
		return walks
	}
	w.merged.Clear()
	for _, walk := range walks {
		sum := w.merged.At(walk.Node)
		walk.Probability += sum.Probability
		*sum = walk
	}
	return w.merged.Values
}

// Trail appends to nodes those of a walk that led to an arrival, from the
// source to the end.
func (w *Walker) Trail(nodes []graph.Node, a Arrival) []graph.Node {
	start := len(nodes)
	nodes = append(nodes, a.Node)
	for at := a.previous; at >= 0; at = w.steps[at].previous {
		nodes = append(nodes, w.steps[at].node)
	}
	slices.Reverse(nodes[start:])
	return nodes
}
