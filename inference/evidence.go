package inference

import (
	"math"
	"slices"

	"nell/inference/graph"
	"nell/inference/horn"
	"nell/inference/pra"
)

// shortlisted is the number of candidates of a query that the ranker scores.
const shortlisted = 200

// evidence is what speaks for one candidate answer.
type evidence struct {
	// chains are the rules without constants; bySource and byAnswer are those
	// of horn.Matcher, and so are votes.
	chains, bySource, byAnswer horn.Support
	votes                      float32
	// walk sums the walk probabilities of the chains, each times its precision.
	walk float32
	// shortest is the length of the shortest chain, or 0.
	shortest int32
	// rough orders candidates well enough to shortlist them.
	rough float32
}

// arrival says that a path reached a node.
type arrival struct {
	node        graph.Node
	path        int32
	probability float32
}

// reader gathers the evidence for one query at a time. It serves one goroutine.
type reader struct {
	m        *Model
	walker   *pra.Walker
	matcher  *horn.Matcher
	query    graph.Query
	links    *graph.Tally[graph.Node, graph.Link]
	evidence *graph.Tally[graph.Node, evidence]
	arrivals []arrival
	// best holds the highest value of each kind among the possible answers.
	best   struct{ chains, bySource, byAnswer, votes, walk, rough float32 }
	chosen *graph.Tally[graph.Node, struct{}]
}

// reader takes a reader from the pool. Put it back after use.
func (m *Model) reader() *reader {
	if r, ok := m.readers.Get().(*reader); ok {
		return r
	}
	return &reader{
		m:        m,
		walker:   pra.NewWalker(m.g),
		matcher:  horn.NewMatcher(m.g, m.rulings.rejected),
		links:    graph.NewTally[graph.Node, graph.Link](m.g.Nodes()),
		evidence: graph.NewTally[graph.Node, evidence](m.g.Nodes()),
		chosen:   graph.NewTally[graph.Node, struct{}](m.g.Nodes()),
	}
}

// gather fires every rule for a query. counted says that the query's source
// took part in the records of the paths, which must then leave its answer out.
func (r *reader) gather(q graph.Query, counted bool) {
	r.query = q
	r.m.g.MarkLinks(r.links, q)
	r.evidence.Clear()
	r.gatherChains(counted)
	r.matcher.Match(q)
	for i, n := range r.matcher.BySource.Keys {
		r.evidence.At(n).bySource = r.matcher.BySource.Values[i]
	}
	for i, n := range r.matcher.ByAnswer.Keys {
		r.evidence.At(n).byAnswer = r.matcher.ByAnswer.Values[i]
	}
	for i, n := range r.matcher.Votes.Keys {
		r.evidence.At(n).votes = r.matcher.Votes.Values[i]
	}
	popular := r.m.tasks[q.Label].popular
	for _, n := range popular {
		if fan := r.m.g.Fan(n, r.m.g.Inverse(q.Label)); r.size(fan) > 1 {
			r.evidence.At(n).rough = 0.1 * float32(r.size(fan)) / float32(len(r.m.g.FansWith(q.Label)))
		}
	}
	r.evidence.At(q.Source).rough = r.m.tasks[q.Label].reflexive
	r.weigh()
}

func (r *reader) gatherChains(counted bool) {
	t := &r.m.tasks[r.query.Label]
	r.arrivals = r.arrivals[:0]
	r.walker.Walk(t.trie, r.query)
	for p := range t.features {
		feature := &t.features[p]
		length := int32(len(feature.Path))
		for _, a := range r.walker.Reached(p) {
			link := r.links.Get(a.Node)
			if link.Answer {
				continue
			}
			precision := feature.Record(link.Other).Precision(a.Probability, counted && a.Node == r.query.Hidden)
			e := r.evidence.At(a.Node)
			e.chains.Add(int32(p), precision)
			e.walk += precision * a.Probability
			if e.shortest == 0 || length < e.shortest {
				e.shortest = length
			}
			r.arrivals = append(r.arrivals, arrival{a.Node, int32(p), a.Probability})
		}
	}
}

// size is the number of edges in a fan, without the hidden one.
func (r *reader) size(fan graph.Fan) int {
	if fan == graph.NoFan {
		return 0
	}
	g, q := r.m.g, r.query
	if n, l := g.SourceOf(fan), g.LabelOf(fan); q.Hidden != graph.None &&
		(n == q.Source && l == q.Label || n == q.Hidden && l == g.Inverse(q.Label)) {
		return g.Size(fan) - 1
	}
	return g.Size(fan)
}

// weigh sets each candidate's rough score, which is 0 for a known answer and
// for a node of the wrong category.
func (r *reader) weigh() {
	b := &r.best
	b.chains, b.bySource, b.byAnswer, b.votes, b.walk, b.rough = 0, 0, 0, 0, 0, 0
	for i, n := range r.evidence.Keys {
		e := &r.evidence.Values[i]
		if r.links.Get(n).Answer || !r.m.g.Admits(r.query.Label, n) {
			e.rough = 0
			continue
		}
		e.rough += e.chains.Top[0] + e.chains.Top[1] + e.chains.Top[2] + e.bySource.Top[0] + e.bySource.Top[1] +
			0.5*(e.byAnswer.Top[0]+e.byAnswer.Top[1]+e.byAnswer.Top[2]) + e.votes
		// Plain comparisons, as max must heed NaN and is several times slower.
		raise(&b.chains, e.chains.Sum)
		raise(&b.bySource, e.bySource.Sum)
		raise(&b.byAnswer, e.byAnswer.Sum)
		raise(&b.votes, e.votes)
		raise(&b.walk, e.walk)
		raise(&b.rough, e.rough)
	}
}

func raise(top *float32, value float32) {
	if value > *top {
		*top = value
	}
}

// shortlist lists the candidates with the best rough scores, best first.
// strangers leaves out the source's neighbours.
func (r *reader) shortlist(strangers bool) []graph.Node {
	// The leading bits of a positive float grade it, which spares sorting them all.
	const shift = 20
	var grades [1 << (31 - shift)]int32
	eligible := func(i int) bool {
		return r.evidence.Values[i].rough > 0 && (!strangers || !r.links.Get(r.evidence.Keys[i]).Other)
	}
	for i := range r.evidence.Values {
		if eligible(i) {
			grades[math.Float32bits(r.evidence.Values[i].rough)>>shift]++
		}
	}
	lowest := uint32(len(grades))
	for n := 0; lowest > 0 && n < shortlisted; n += int(grades[lowest]) {
		lowest--
	}
	// Equal scores are ordered by place of discovery.
	var keys []uint64
	for i := range r.evidence.Values {
		if bits := math.Float32bits(r.evidence.Values[i].rough); bits>>shift >= lowest && eligible(i) {
			keys = append(keys, uint64(^bits)<<32|uint64(i))
		}
	}
	slices.Sort(keys)
	nodes := make([]graph.Node, min(shortlisted, len(keys)))
	for i := range nodes {
		nodes[i] = r.evidence.Keys[uint32(keys[i])]
	}
	return nodes
}
