package taxonomy

import (
	"context"
	"math"
	"slices"

	"nell/corpus"
	"nell/internal/linear"
	"nell/learners/classnoun"
)

const (
	// A class noun labels a group if it describes this share of its terms.
	minCoverage = 0.4
	// minWeight, in definitions, is more than one stray sentence can give a noun.
	minWeight = 1.5
	// A noun describes a term if it makes this share of all that the text calls
	// it, and has this share of the weight of the term's first noun.
	minShare, minShareOfFirst = 0.08, 0.3
)

// labeller names groups of terms.
type labeller struct {
	*Embedding
	// nouns holds the class nouns of each term, weighted from 0 to 1.
	nouns [][]weighted
}

type weighted struct {
	noun   string
	weight float64
}

func newLabeller(ctx context.Context, snapshot *corpus.Snapshot, e *Embedding) (*labeller, error) {
	statements, err := snapshot.Statements(ctx)
	if err != nil {
		return nil, err
	}
	l := &labeller{e, make([][]weighted, len(e.Terms))}
	for i, term := range e.Terms {
		name := snapshot.Exact(term.Text)
		if name == corpus.NoName || term.Kind > Names {
			continue
		}
		classes, total := classnoun.Classes(statements.About(name))
		first := classnoun.Heaviest(classes)
		for _, c := range classes {
			if c.Weight >= max(minShare*total, minShareOfFirst*first) {
				l.nouns[i] = append(l.nouns[i], weighted{snapshot.Text(c.Noun), c.Weight / max(1, first)})
			}
		}
	}
	return l, nil
}

// label starts the group of some terms. Its label is none of those above it.
func (l *labeller) label(terms []int, centre []float32, above []*Node) *Node {
	if noun := l.classNoun(terms, above); noun != "" {
		return &Node{Label: noun, Basis: ByClassNoun}
	}
	n, best := &Node{Basis: ByCentre}, math.Inf(-1)
	for _, term := range terms {
		nearness := float64(linear.Dot(l.Vectors[term], centre))
		if labels(above, l.Terms[term].Text) {
			nearness -= 2
		}
		// Of two terms, each is as near as the other: the commoner wins.
		if nearness > best+1e-4 {
			n.Label, best = l.Terms[term].Text, nearness
		}
	}
	return n
}

func labels(groups []*Node, label string) bool {
	return slices.ContainsFunc(groups, func(n *Node) bool { return n.Label == label })
}

// classNoun returns the weightiest that describes enough of the terms, or "".
func (l *labeller) classNoun(terms []int, above []*Node) (noun string) {
	described, weights, best := map[string]int{}, map[string]float64{}, minWeight
	for _, term := range terms {
		for _, n := range l.nouns[term] {
			described[n.noun]++
			weights[n.noun] += n.weight
			covers := described[n.noun] >= 2 && float64(described[n.noun]) >= minCoverage*float64(len(terms))
			if covers && weights[n.noun] > best && !labels(above, n.noun) {
				noun, best = n.noun, weights[n.noun]
			}
		}
	}
	return noun
}
