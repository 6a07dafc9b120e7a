package pra

import (
	"cmp"
	"math"
	"slices"

	"nell/inference/graph"
)

// bands is the number of ranges of walk probability, each a third of the last.
const bands = 8

func band(probability float32) int {
	b := 0
	for ; probability < 0.5 && b < bands-1; probability *= 3 {
		b++
	}
	return b
}

// unseenMisses is added to every count of arrivals, so that a path that was
// right twice out of two is not certain.
const unseenMisses = 5

// Count is how many nodes a path led to, and how many were known answers.
type Count struct{ Reached, Correct float32 }

// Record is a path's count in all and by band of walk probability.
type Record struct {
	All   Count
	Bands [bands]Count
}

func (r *Record) add(probability float32, correct bool) {
	inBand := &r.Bands[band(probability)]
	r.All.Reached++
	inBand.Reached++
	if correct {
		r.All.Correct++
		inBand.Correct++
	}
}

// Precision estimates the chance that a node reached with some probability is
// an answer. If that very arrival was counted as correct, as it may have been
// for a training example, leaveOut takes it out of the record.
func (r *Record) Precision(probability float32, leaveOut bool) float32 {
	all, inBand := r.All, r.Bands[band(probability)]
	if leaveOut {
		all = Count{max(all.Reached-1, 0), max(all.Correct-1, 0)}
		inBand = Count{max(inBand.Reached-1, 0), max(inBand.Correct-1, 0)}
	}
	overall := all.Correct / (all.Reached + unseenMisses)
	return (inBand.Correct + unseenMisses*overall) / (inBand.Reached + unseenMisses)
}

// utility is the number of answers found, each weighted by the precision with
// which it was found.
func (r *Record) utility() float64 {
	sum := 0.0
	for _, c := range r.Bands {
		sum += float64(c.Correct * c.Correct / (c.Reached + unseenMisses))
	}
	return sum
}

// Feature is a path with its records, counted from sources that have answers.
// Nodes that an edge of another label already joins to the source have a record
// of their own: a path that is right about neighbours may say nothing of strangers.
type Feature struct {
	Path              Path
	Strangers, Linked Record
}

// Record is the record for neighbours of the source, or for other nodes.
func (f *Feature) Record(linked bool) *Record {
	if linked {
		return &f.Linked
	}
	return &f.Strangers
}

// Precision is the share of the nodes reached that were answers.
func (f *Feature) Precision() float32 {
	return (f.Strangers.All.Correct + f.Linked.All.Correct) / (f.Strangers.All.Reached + f.Linked.All.Reached + 1)
}

// TrieOf arranges the paths of some features.
func TrieOf(features []Feature) *Trie {
	paths := make([]Path, len(features))
	for i := range features {
		paths[i] = features[i].Path
	}
	return NewTrie(paths)
}

// Selection says how many paths Select keeps, and how hard it looks.
type Selection struct {
	// Paths and Walks limit the paths kept, and their walks from an average source.
	Paths, Walks int
	// Budget is about how many edges to follow.
	Budget int
	// Typed counts only the nodes known to be of the category that is asked for.
	Typed bool
}

// Select counts the record of each path from the sources of the examples, which
// share one label. It returns the most useful paths, and the sources it counted.
func (w *Walker) Select(paths []Path, examples []graph.Query, s Selection) (kept []Feature, counted map[graph.Node]bool) {
	all := make([]Feature, len(paths))
	for i, path := range paths {
		all[i].Path = path
	}
	counted = map[graph.Node]bool{}
	trie, cost := NewTrie(paths), make([]int, len(paths))
	links := graph.NewTally[graph.Node, graph.Link](w.g.Nodes())
	for i, limit := 0, w.Work+s.Budget; i < len(examples) && w.Work < limit; i++ {
		q := examples[i]
		if counted[q.Source] {
			continue
		}
		counted[q.Source] = true
		// No edge need be hidden: a walk that begins with an answer's own edge
		// cannot return to that answer.
		q.Hidden = graph.None
		w.Walk(trie, q)
		w.g.MarkLinks(links, q)
		for p := range all {
			cost[p] += len(w.Walks(p))
			for _, a := range w.Reached(p) {
				if link := links.Get(a.Node); !s.Typed || w.g.Typed(q.Label, a.Node) {
					all[p].Record(link.Other).add(a.Probability, link.Answer)
				}
			}
		}
	}

	// A path that only picks among neighbours is easily replaced by another.
	const linkedShare = 0.1
	worth := make([]float64, len(all))
	var order []int
	for p := range all {
		if f := &all[p]; f.Strangers.All.Correct+f.Linked.All.Correct >= 2 {
			order = append(order, p)
			worth[p] = (f.Strangers.utility() + linkedShare*f.Linked.utility()) / math.Sqrt(1+float64(cost[p])/float64(200*len(counted)))
		}
	}
	slices.SortStableFunc(order, func(p, q int) int { return cmp.Compare(worth[q], worth[p]) })
	walks := s.Walks * len(counted)
	for _, p := range order {
		if len(kept) < s.Paths && cost[p] <= walks {
			walks -= cost[p]
			kept = append(kept, all[p])
		}
	}
	return kept, counted
}
