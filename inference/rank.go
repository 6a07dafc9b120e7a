package inference

import (
	"cmp"
	"slices"

	"nell/inference/graph"
	"nell/inference/ranker"
)

// Answer is a node that a query may lead to.
type Answer struct {
	Node graph.Node
	// Probability is the chance that it is the missing answer, given that one
	// of the query's candidates is.
	Probability float32
}

// Question asks where a label leads from a node.
type Question struct {
	Source graph.Node
	Label  graph.Label
	// Strangers asks only for nodes that no fact joins to the source yet.
	Strangers bool
}

// Rank lists the likeliest answers that the graph lacks, best first. The source is
// none of them, unless some other is its own answer.
func (m *Model) Rank(q Question) []Answer {
	return m.rank(q, func(r *reader) []graph.Node {
		return slices.DeleteFunc(r.shortlist(q.Strangers), func(n graph.Node) bool { return n == q.Source && m.tasks[q.Label].reflexive == 0 })
	})
}

// Choose ranks some distinct nodes as answers, best first.
func (m *Model) Choose(q Question, nodes []graph.Node) []Answer {
	return m.rank(q, func(*reader) []graph.Node { return nodes })
}

func (m *Model) rank(q Question, candidates func(*reader) []graph.Node) []Answer {
	r := m.gather(q)
	if r == nil {
		return nil
	}
	defer m.readers.Put(r)
	return r.score(candidates(r))
}

// gather returns a reader that holds the evidence for a question, or nil if
// nothing was learned of its relation.
func (m *Model) gather(q Question) *reader {
	if m.tasks[q.Label].trie == nil {
		return nil
	}
	r := m.reader()
	r.gather(graph.Query{Source: q.Source, Label: q.Label, Hidden: graph.None}, false)
	return r
}

// twinDiscount lowers the log odds of a node that another fact joins to the
// source. Facts about one pair tend to be known, or missing, together; so a fact
// that training hides has such a twin more often than one that is truly missing.
// It was chosen on the valid splits of the link benchmarks.
const twinDiscount = 1

func (r *reader) score(nodes []graph.Node) []Answer {
	if len(nodes) == 0 {
		return nil
	}
	candidates, scores := r.describe(nodes), make([]float32, len(nodes))
	for _, member := range r.m.rankers {
		member.AddScores(scores, int(r.query.Label), candidates)
	}
	for i, n := range nodes {
		scores[i] = scores[i]/members - twinDiscount*flag(r.links.Get(n).Other)
	}
	ranker.Softmax(scores)
	answers := make([]Answer, len(nodes))
	for i, n := range nodes {
		answers[i] = Answer{n, scores[i]}
	}
	slices.SortFunc(answers, func(a, b Answer) int {
		return cmp.Or(cmp.Compare(b.Probability, a.Probability), cmp.Compare(a.Node, b.Node))
	})
	return answers
}
