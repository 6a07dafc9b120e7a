// Package taxonomy arranges the words and phrases of any text in a labelled
// tree, with no ontology.
//
// Embed gives the most frequent terms vectors, from the words around them.
// Build clusters those by Ward's criterion, and labels each group with the class
// noun that the text gives its terms, or else with the term nearest its centre.
// A Taxonomy is a function of the documents and the number of terms.
package taxonomy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"nell/corpus"
	"nell/internal/cluster"
	"nell/internal/linear"
	"nell/internal/parallel"
)

// The number of terms. Clustering takes time by its square.
const (
	DefaultTerms = 1000
	MinTerms     = 10
	MaxTerms     = 20_000
)

// ErrTooLittle means that hardly any word is used often enough to be placed.
var ErrTooLittle = errors.New("there is too little English prose for a taxonomy: give it a few pages at least")

// Basis says where the label of a Node comes from.
type Basis string

// The bases of labels.
const (
	ByClassNoun Basis = "class_noun"
	ByCentre    Basis = "centre"
	// ByGrammar marks the root, and its children: names, nouns, verbs and adjectives.
	ByGrammar Basis = "grammar"
)

// Node is a term, or a group that has Children.
type Node struct {
	Label string `json:"label"`
	// Count is how often the text uses the term, or all those of the group.
	Count int `json:"count"`

	// Similar are the terms used most like a term, nearest first.
	Similar []Similar `json:"similar,omitempty"`

	Basis Basis `json:"basis,omitempty"`
	// Terms is how many a group holds, and Typical are the most frequent of them.
	Terms   int      `json:"terms,omitempty"`
	Typical []string `json:"typical,omitempty"`
	// Cohesion is the mean cosine between the terms of a group.
	Cohesion float64 `json:"cohesion,omitempty"`
	Children []*Node `json:"children,omitempty"`
}

// Similar is a term, and its cosine with another.
type Similar struct {
	Term       string  `json:"term"`
	Similarity float64 `json:"similarity"`
}

// Taxonomy is a tree of terms.
type Taxonomy struct {
	// Version is that of the JSON form.
	Version   int   `json:"version"`
	Documents int   `json:"documents"`
	Root      *Node `json:"root"`
}

const (
	// A group of up to flatGroup terms lists them. A larger one has up to fanOut
	// parts, so that a level fits on a screen.
	flatGroup = 9
	fanOut    = 7
	// similarTerms is how many neighbours a term keeps.
	similarTerms = 5
	typicalTerms = 6
)

// Build arranges at most that many of a corpus's most frequent terms.
func Build(ctx context.Context, snapshot *corpus.Snapshot, terms int) (*Taxonomy, error) {
	e, err := Embed(ctx, snapshot, terms)
	if err != nil {
		return nil, err
	}
	b := &builder{Embedding: e, leaves: make([]*Node, len(e.Terms))}
	if b.labeller, err = newLabeller(ctx, snapshot, e); err != nil {
		return nil, err
	}
	if err := parallel.For(ctx, len(e.Terms), func(i int) { b.leaves[i] = b.leaf(i) }); err != nil {
		return nil, err
	}
	root := &Node{Label: "all terms", Basis: ByGrammar, Terms: len(e.Terms)}
	for kind := range kinds {
		if branch, err := b.branch(ctx, kind); err != nil {
			return nil, fmt.Errorf("cluster the %s: %w", kind, err)
		} else if branch != nil {
			root.Children, root.Count = append(root.Children, branch), root.Count+branch.Count
		}
	}
	return &Taxonomy{Version: 1, Documents: snapshot.Documents(), Root: root}, nil
}

type builder struct {
	*Embedding
	labeller *labeller
	leaves   []*Node // by term

	// tree clusters the terms of one kind. Its point i is term members[i].
	tree    cluster.Tree
	members []int
}

func (b *builder) leaf(term int) *Node {
	n := &Node{Label: b.Terms[term].Text, Count: b.Terms[term].Count}
	for _, near := range cluster.Nearest(b.Vectors, term, similarTerms) {
		if similarity := linear.Round(float64(near.Similarity)); similarity > 0 {
			n.Similar = append(n.Similar, Similar{b.Terms[near.Point].Text, similarity})
		}
	}
	return n
}

// branch returns the tree of the terms of one kind, or nil if there is none.
func (b *builder) branch(ctx context.Context, kind Kind) (_ *Node, err error) {
	var points [][]float32
	b.members = nil
	for i, term := range b.Terms {
		if term.Kind == kind {
			b.members, points = append(b.members, i), append(points, b.Vectors[i])
		}
	}
	if b.tree, err = cluster.Ward(ctx, points); err != nil || len(points) == 0 {
		return nil, err
	}
	return b.group(b.tree.Root(), []*Node{{Label: kind.String(), Basis: ByGrammar}}), nil
}

// terms returns those under a node of the tree, most frequent first.
func (b *builder) terms(node int) []int {
	terms := b.tree.Points(node)
	for i, point := range terms {
		terms[i] = b.members[point]
	}
	slices.Sort(terms)
	return terms
}

// group completes the last of a path of labelled groups.
func (b *builder) group(node int, path []*Node) *Node {
	n, terms := path[len(path)-1], b.terms(node)
	n.Terms, n.Cohesion = len(terms), linear.Round(b.tree[node].Cohesion())
	for _, term := range terms[:min(typicalTerms, len(terms))] {
		n.Typical = append(n.Typical, b.Terms[term].Text)
	}
	for _, part := range b.parts(node, path) {
		var child *Node
		if b.tree[part].Size == 1 {
			child = b.leaves[b.members[part]]
		} else {
			child = b.group(part, append(path, b.labeller.label(b.terms(part), b.tree[part].Centre, path)))
		}
		n.Children, n.Count = append(n.Children, child), n.Count+child.Count
	}
	return n
}

// parts undoes the costliest joins under a node, in the order of the dendrogram.
func (b *builder) parts(node int, path []*Node) []int {
	if b.tree[node].Size <= flatGroup {
		return b.tree.Points(node)
	}
	parts, whole := []int{b.tree[node].Left, b.tree[node].Right}, map[int]bool{}
	for len(parts) < fanOut {
		worst := -1
		for i, part := range parts {
			if b.tree[part].Size > flatGroup && !whole[part] && (worst < 0 || b.tree[part].Cost > b.tree[parts[worst]].Cost) {
				worst = i
			}
		}
		if worst < 0 {
			break
		}
		// Two siblings called "river" would be one group shown twice.
		split := b.tree[parts[worst]]
		if noun := b.labeller.classNoun(b.terms(split.Left), path); noun != "" && noun == b.labeller.classNoun(b.terms(split.Right), path) {
			whole[parts[worst]] = true
		} else {
			parts = slices.Replace(parts, worst, worst+1, split.Left, split.Right)
		}
	}
	return parts
}
