package pra

import (
	"cmp"
	"math"
	"slices"

	"nell/inference/graph"
)

// searchSteps bounds the partial walks kept at each end of one example.
const searchSteps = 2500

// Length is the longest path worth seeking in a graph: three edges where nodes
// have dozens of neighbours, and more where they have few.
func Length(g *graph.Graph) int {
	degree := float64(g.Edges()) / float64(max(g.Nodes(), 1))
	length := 3
	for length < MaxLength && math.Pow(degree, float64(length+1)) <= 2*searchSteps {
		length++
	}
	return length
}

// pathKey is a path that can key a map. Unused places hold graph.IsA, which no
// path follows: going through a category would join everything to everything.
type pathKey [MaxLength]graph.Label

func (k pathKey) path() Path {
	if end := slices.Index(k[:], graph.IsA); end >= 0 {
		return k[:end]
	}
	return k[:]
}

// partial is a walk from one end of an example.
type partial struct {
	node     graph.Node
	label    graph.Label // of its last edge, pointing from source to answer
	previous int32
	sibling  int32 // another partial walk that ends at the same node, or 0
	length   int32
	// probability is that of its edges when walked from source to answer.
	probability float32
}

type pathScore struct {
	examples, lastExample int
	score                 float32
}

// Finder searches for paths from both ends of known facts. It serves one goroutine.
type Finder struct {
	g                 *graph.Graph
	forward, backward []partial
	meetings          *graph.Tally[graph.Node, int32] // the latest backward walk at a node
	places            map[pathKey]int32
	scores            []pathScore
	work              int
}

// NewFinder makes a finder over a graph.
func NewFinder(g *graph.Graph) *Finder {
	return &Finder{g: g, meetings: graph.NewTally[graph.Node, int32](g.Nodes()), places: map[pathKey]int32{}}
}

// Find returns the paths of up to length edges that most often join the ends of
// the examples, best first and limit at most, but for the barred ones. It takes
// examples in order until it has followed about budget edges.
func (f *Finder) Find(examples []graph.Query, length, limit, budget int, barred func(Path) bool) []Path {
	clear(f.places)
	f.scores, f.work = f.scores[:0], 0
	for i := 0; i < len(examples) && f.work < budget; i++ {
		f.join(examples[i], i+1, length)
	}
	var keys []pathKey
	for key, place := range f.places {
		// A path that explains one example alone is an accident.
		if f.scores[place].examples >= 2 {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b pathKey) int {
		p, q := f.places[a], f.places[b]
		return cmp.Or(cmp.Compare(f.scores[q].score, f.scores[p].score), cmp.Compare(p, q))
	})
	var paths []Path
	for i := 0; i < len(keys) && len(paths) < limit; i++ {
		if path := keys[i].path(); !barred(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// join credits each path between the ends of one example. It grows whichever
// side is cheaper, so that a hub at one end does not use up the search.
func (f *Finder) join(q graph.Query, example, length int) {
	if q.Source == q.Hidden {
		return
	}
	f.forward = append(f.forward[:0], partial{node: q.Source, previous: -1, probability: 1})
	f.backward = append(f.backward[:0], partial{node: q.Hidden, previous: -1, probability: 1})
	forwardRim, backwardRim := 0, 0 // where each side's longest walks begin
	for range length {
		if f.cost(f.forward[forwardRim:]) <= f.cost(f.backward[backwardRim:]) {
			forwardRim, f.forward = len(f.forward), f.grow(q, f.forward, forwardRim, false)
		} else {
			backwardRim, f.backward = len(f.backward), f.grow(q, f.backward, backwardRim, true)
		}
	}
	f.meetings.Clear()
	for i := 1; i < len(f.backward); i++ {
		latest := f.meetings.At(f.backward[i].node)
		f.backward[i].sibling, *latest = *latest, int32(i)
	}
	// So that each path is met once, only the longest forward walks are
	// continued by backward ones.
	joined := 0
	for i := 0; i < len(f.forward) && joined < searchSteps; i++ {
		if f.forward[i].node == q.Hidden {
			f.credit(int32(i), 0, example)
		} else if i >= forwardRim {
			for j := f.meetings.Get(f.forward[i].node); j > 0; j = f.backward[j].sibling {
				f.credit(int32(i), j, example)
				joined++
			}
		}
	}
	f.work += len(f.forward) + len(f.backward) + 4*joined
}

func (f *Finder) cost(rim []partial) int {
	cost := 0
	for _, walk := range rim {
		cost += len(f.g.Neighbours(walk.node))
	}
	if cost == 0 {
		return math.MaxInt // nothing is left to grow on this side
	}
	return cost
}

// grow lengthens the walks from rim on by one edge. Each gets an equal share of
// the search, and one that has too many edges passes over its largest fans.
func (f *Finder) grow(q graph.Query, walks []partial, rim int, backward bool) []partial {
	g, end := f.g, len(walks)
	farEnd := q.Hidden
	if backward {
		farEnd = q.Source
	}
	for i := rim; i < end; i++ {
		walk := walks[i]
		if walk.node == farEnd {
			continue
		}
		share := max(4, (searchSteps+end-len(walks))/(end-i))
		groups := g.Groups(walk.node)
		for fan, last := g.FansOf(walk.node); fan < last; fan++ {
			l, targets := g.LabelOf(fan), g.Targets(fan)
			returns := groups[:len(targets)]
			groups = groups[len(targets):]
			if l/2 == graph.IsA || len(targets) > share || len(walks) > end+2*searchSteps {
				continue
			}
			for k, to := range targets {
				next := partial{node: to, label: l, previous: int32(i), length: walk.length + 1}
				choices := len(targets)
				if backward {
					next.label, choices = g.Inverse(l), g.Size(returns[k])
				}
				next.probability = walk.probability / float32(choices)
				if next.probability >= minProbability && !visits(walks, int32(i), to) && (i > 0 || !g.Hides(q, walk.node, l, to)) {
					walks = append(walks, next)
				}
			}
		}
	}
	return walks
}

func visits(walks []partial, i int32, n graph.Node) bool {
	for ; i >= 0; i = walks[i].previous {
		if walks[i].node == n {
			return true
		}
	}
	return false
}

// credit scores the path made of a forward and a backward walk that meet.
func (f *Finder) credit(forward, backward int32, example int) {
	probability := f.forward[forward].probability * f.backward[backward].probability
	if probability < minProbability {
		return
	}
	var key pathKey
	place := f.forward[forward].length
	for j := backward; j > 0; j = f.backward[j].previous {
		if visits(f.forward, forward, f.backward[f.backward[j].previous].node) {
			return
		}
		key[place] = f.backward[j].label
		place++
	}
	for i := forward; i > 0; i = f.forward[i].previous {
		key[f.forward[i].length-1] = f.forward[i].label
	}
	at, ok := f.places[key]
	if !ok {
		at = int32(len(f.scores))
		f.places[key] = at
		f.scores = append(f.scores, pathScore{})
	}
	if s := &f.scores[at]; s.lastExample != example {
		s.lastExample = example
		s.examples++
		// The root keeps broad paths in the running, behind the sharp ones.
		s.score += float32(math.Sqrt(float64(probability)))
	}
}
