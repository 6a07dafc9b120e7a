package pra

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"nell/inference/graph"
	"nell/kb"
)

func randomGraph(r *rand.Rand) *graph.Graph {
	var b graph.Builder
	b.Declare(graph.Relation{Name: "r0", Symmetric: true})
	for i := range 70 {
		b.Add(kb.Fact{
			Subject: kb.Entity{Name: fmt.Sprint(r.IntN(20))}, Predicate: fmt.Sprint("r", i%3),
			Object: kb.Value{Kind: kb.KindEntity, Name: fmt.Sprint(r.IntN(20))},
		})
	}
	return b.Build()
}

// naiveWalk adds the probability of each walk that repeats no node to ends.
func naiveWalk(g *graph.Graph, trail []graph.Node, path Path, probability float64, ends map[graph.Node]float64) {
	here := trail[len(trail)-1]
	if len(path) == 0 {
		ends[here] += probability
		return
	}
	next := g.Follow(here, path[0])
	for _, n := range next {
		if !slices.Contains(trail, n) {
			naiveWalk(g, append(trail, n), path[1:], probability/float64(len(next)), ends)
		}
	}
}

func TestWalksAgreeWithANaiveOne(t *testing.T) {
	for seed := range uint64(10) {
		g := randomGraph(rand.New(rand.NewPCG(seed, 0)))
		head, _ := g.Label("r1")
		paths := NewFinder(g).Find(g.Examples(head), 3, 100, 1e6, func(Path) bool { return false })
		if len(paths) < 10 || slices.ContainsFunc(paths, func(p Path) bool { return slices.Equal(p, Path{head}) }) {
			t.Fatalf("seed %d: found %v for label %d", seed, paths, head)
		}
		w, trie := NewWalker(g), NewTrie(paths)
		for source := range graph.Node(g.Nodes()) {
			w.Walk(trie, graph.Query{Source: source, Label: head, Hidden: graph.None})
			for i, path := range paths {
				want := map[graph.Node]float64{}
				naiveWalk(g, []graph.Node{source}, path, 1, want)
				got := w.Reached(i)
				if len(got) != len(want) || slices.ContainsFunc(got, func(a Arrival) bool { return math.Abs(float64(a.Probability)-want[a.Node]) > 1e-5 }) {
					t.Fatalf("seed %d: %v from %d reaches %v, want %v", seed, path, source, got, want)
				}
			}
		}
	}
}
