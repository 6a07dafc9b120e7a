package horn

import (
	"nell/inference/graph"
	"nell/inference/pra"
)

// A category condition must hold for minRefinedSupport known facts and add
// minRefinedGain of confidence: among many conditions, less happens by chance.
const (
	minRefinedSupport = 8
	minRefinedGain    = 0.08
)

type condition struct {
	at       int
	category graph.Node
}

// refinement is the record of a chain under one condition.
type refinement struct {
	condition
	Record
	// counted holds the answers of the current source that it has counted.
	source  graph.Node
	counted map[graph.Node]bool
}

// Refine finds, for each path, the category condition that most improves its
// rule, if any does. It walks from the sources, in order, for about budget edges.
func (j Judge) Refine(w *pra.Walker, paths []pra.Path, sources []graph.Node, budget int) []Rule {
	trie := pra.NewTrie(paths)
	// The first refinement of each path has no condition.
	refinements, places := make([][]*refinement, len(paths)), make([]map[condition]*refinement, len(paths))
	count := func(p int, c condition, source, answer graph.Node) {
		r := places[p][c]
		if r == nil {
			if places[p] == nil {
				places[p] = map[condition]*refinement{}
			}
			r = &refinement{condition: c, counted: map[graph.Node]bool{}}
			places[p][c], refinements[p] = r, append(refinements[p], r)
		}
		if r.source != source {
			r.source = source
			clear(r.counted)
		}
		if !r.counted[answer] {
			r.counted[answer] = true
			r.Add(answer, j.Truth(source, answer))
		}
		w.Work += 8
	}
	var trail []graph.Node
	for i, limit := 0, w.Work+budget; i < len(sources) && w.Work < limit; i++ {
		w.Walk(trie, graph.Query{Source: sources[i], Label: j.head, Hidden: graph.None})
		for p := range paths {
			for _, walk := range w.Walks(p) {
				if !j.g.Typed(j.head, walk.Node) {
					continue
				}
				count(p, condition{category: graph.None}, sources[i], walk.Node)
				trail = w.Trail(trail[:0], walk)
				for at, n := range trail {
					for _, category := range j.g.Follow(n, graph.IsA) {
						count(p, condition{at, category}, sources[i], walk.Node)
					}
				}
			}
		}
	}
	var rules []Rule
	for p, own := range refinements {
		if len(own) == 0 {
			continue
		}
		rule, best := Chain(j.head, paths[p]), own[0].Confidence(1)+minRefinedGain
		for _, r := range own[1:] {
			if confidence := r.Confidence(1); confidence > best && r.Counts[Positive] >= minRefinedSupport {
				rule.At, rule.Category, best = r.at, r.category, confidence
			}
		}
		if rule.Category != graph.None {
			rules = append(rules, rule)
		}
	}
	return rules
}
