package horn

import (
	"fmt"
	"testing"

	"nell/inference/graph"
	"nell/kb"
)

func TestNoRuleSpreadsPastTheBudget(t *testing.T) {
	for towns, want := range map[int]int{100: 100, 2 * spreadBudget: 0} {
		var b graph.Builder
		peru := kb.Value{Kind: kb.KindEntity, Name: "Peru"}
		for i := range towns {
			town := kb.Entity{Name: fmt.Sprint("town ", i)}
			if b.Add(kb.Fact{Subject: town, Predicate: kb.IsA, Object: kb.Value{Kind: kb.KindCategory, Name: "town"}}); i < 3 {
				b.Add(kb.Fact{Subject: town, Predicate: "in", Object: peru})
			}
		}
		g := b.Build()
		in, _ := g.Label("in")
		m := NewMatcher(g, nil)
		if m.Match(graph.Query{Source: g.Node(peru), Label: g.Inverse(in), Hidden: graph.None}); len(m.ByAnswer.Keys) != want {
			t.Errorf("of %d towns, %d are candidates", towns, len(m.ByAnswer.Keys))
		}
	}
}
