package inference

import (
	"math"

	"nell/inference/graph"
	"nell/inference/horn"
	"nell/inference/ranker"
)

// denseInputs is the length of what dense appends.
const denseInputs = 40

// termCount is the number of a task's own features: two for each path (that it
// arrives, and how probably), and one for each label that a candidate may have,
// which are the one-sided features of subgraph feature extraction (Gardner and
// Mitchell, EMNLP 2015).
func termCount(g *graph.Graph, t *task) int { return 2*len(t.features) + g.Labels() }

// describe turns the evidence for some distinct nodes into the ranker's input.
func (r *reader) describe(nodes []graph.Node) []ranker.Candidate {
	g := r.m.g
	r.chosen.Clear()
	total := 0
	for _, n := range nodes {
		r.chosen.At(n)
		first, end := g.FansOf(n)
		total += int(end-first) + 2*int(r.evidence.Get(n).chains.Rules)
	}
	candidates := make([]ranker.Candidate, len(nodes))
	dense, terms := make([]float32, 0, denseInputs*len(nodes)), make([]ranker.Term, 0, total)
	firstLabel := int32(2 * len(r.m.tasks[r.query.Label].features))
	for i, n := range nodes {
		e, start := r.evidence.Get(n), len(terms)
		first, end := g.FansOf(n)
		weight := labelWeight / float32(math.Sqrt(float64(max(end-first, 1))))
		for fan := first; fan < end; fan++ {
			if r.size(fan) > 0 {
				terms = append(terms, ranker.Term{Feature: firstLabel + int32(g.LabelOf(fan)), Value: weight})
			}
		}
		own := terms[start:]
		terms = terms[:len(terms)+2*int(e.chains.Rules)]
		dense = r.dense(dense, n, &e)
		candidates[i] = ranker.Candidate{Base: logarithm(e.rough + 1e-3), Dense: dense[i*denseInputs:], Terms: own}
	}
	// Each candidate's terms have room after them for its paths.
	for _, a := range r.arrivals {
		if i := r.chosen.Index(a.node); i >= 0 {
			candidates[i].Terms = append(candidates[i].Terms,
				ranker.Term{Feature: 2 * a.path, Value: arriveWeight},
				ranker.Term{Feature: 2*a.path + 1, Value: walkWeight * float32(math.Sqrt(float64(a.probability)))})
		}
	}
	return candidates
}

const (
	labelWeight  = 2
	arriveWeight = 0.5
	walkWeight   = 2
)

// dense appends the features that mean the same for every relation.
func (r *reader) dense(out []float32, n graph.Node, e *evidence) []float32 {
	g, q := r.m.g, r.query
	out = appendSupport(out, &e.chains, r.best.chains)
	out = appendSupport(out, &e.bySource, r.best.bySource)
	out = appendSupport(out, &e.byAnswer, r.best.byAnswer)

	// How like the source's known answers the candidate is, by its labels.
	var shared, labels, all float32
	for fan, end := g.FansOf(n); fan < end; fan++ {
		if r.size(fan) > 0 {
			shared += r.matcher.Roles.Get(g.LabelOf(fan))
			labels++
		}
	}
	for _, share := range r.matcher.Roles.Values {
		all += share
	}
	askers, answers := r.size(g.Fan(n, g.Inverse(q.Label))), r.size(g.Fan(q.Source, q.Label))
	return append(out,
		scaled(e.votes), e.votes/(r.best.votes+1e-6),
		scaled(10*e.walk), e.walk/(r.best.walk+1e-6),
		e.rough/(r.best.rough+1e-6), scaled(r.best.rough)-1,
		flag(e.shortest == 2), flag(e.shortest == 3),
		shared/(labels+0.1), shared/(all+0.1),
		counted(askers), flag(askers == 0), counted(r.degree(n))-1,
		counted(answers), flag(answers == 0), counted(r.degree(q.Source))-1,
		flag(r.links.Get(n).Other), flag(n == q.Source), flag(r.degree(n) <= 1),
	)
}

func appendSupport(out []float32, s *horn.Support, best float32) []float32 {
	return append(out, 2*s.Top[0], scaled(s.Top[0]), scaled(s.Top[1]), scaled(s.Top[2]),
		scaled(s.Sum), s.Sum/(best+1e-6), counted(int(s.Rules)))
}

// degree is the number of a node's edges, without the hidden one.
func (r *reader) degree(n graph.Node) int {
	degree := len(r.m.g.Neighbours(n))
	if q := r.query; q.Hidden != graph.None && (n == q.Source || n == q.Hidden) {
		degree--
	}
	return degree
}

// scaled maps a precision from 0 to 1 onto a logarithmic scale of about 0 to 1.5.
func scaled(precision float32) float32 { return logarithm(1+400*precision) / 4 }

func counted(n int) float32 { return logarithm(float32(1+n)) / 3 }

// logarithm is a quick natural logarithm: exact at powers of two, linear between.
func logarithm(x float32) float32 {
	return float32(int32(math.Float32bits(x))-0x3f800000) * (math.Ln2 / (1 << 23))
}

func flag(on bool) float32 {
	if on {
		return 1
	}
	return 0
}
