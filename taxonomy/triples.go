package taxonomy

import (
	"bufio"
	"io"
	"strconv"

	"nell/kb"
	"nell/kb/export"
)

// SimilarTo is the predicate that joins a term to those used like it.
const SimilarTo = "similar_to"

// Triple is an edge of the tree, or a pair of neighbours.
type Triple struct {
	Subject, Predicate, Object string
	// Similarity is the cosine of neighbours, or the cohesion of the object's group.
	Similarity float64
	// Basis is that of the object's label, for is_a.
	Basis Basis
}

// Triples returns the is_a triples, which form a forest, and then the similar_to
// triples. Under a class noun, the terms are linked to that noun and not to each
// other: Spain is a country, and no France.
func (t *Taxonomy) Triples() []Triple {
	var isA, similar []Triple
	parents := map[string]string{}
	var visit func(n, class *Node)
	visit = func(n, class *Node) {
		stated := class != nil && class.Basis == ByClassNoun
		if class != nil && (n.Basis != ByCentre || !stated) && parents[n.Label] == "" && !descends(parents, class.Label, n.Label) {
			parents[n.Label] = class.Label
			isA = append(isA, Triple{n.Label, kb.IsA, class.Label, class.Cohesion, class.Basis})
		}
		for _, s := range n.Similar {
			similar = append(similar, Triple{Subject: n.Label, Predicate: SimilarTo, Object: s.Term, Similarity: s.Similarity})
		}
		if n.Basis == ByClassNoun || n.Basis == ByCentre && !stated {
			class = n
		}
		for _, child := range n.Children {
			visit(child, class)
		}
	}
	visit(t.Root, nil)
	return append(isA, similar...)
}

func descends(parents map[string]string, label, ancestor string) bool {
	for label != "" && label != ancestor {
		label = parents[label]
	}
	return label == ancestor
}

func (t *Taxonomy) writeCSV(w io.Writer) error {
	out := bufio.NewWriter(w)
	table := export.NewCSV(out)
	table.Row("subject", "predicate", "object", "similarity", "basis")
	for _, triple := range t.Triples() {
		table.Row(triple.Subject, triple.Predicate, triple.Object, strconv.FormatFloat(triple.Similarity, 'f', 2, 64), string(triple.Basis))
	}
	return out.Flush()
}
