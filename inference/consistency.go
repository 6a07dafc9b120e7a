package inference

import (
	"slices"

	"nell/inference/graph"
	"nell/inference/horn"
	"nell/kb"
)

// laws lists the confident chains of facts that settle a single answer.
func (s *study) laws() (laws []horn.Learned) {
	for _, c := range s.chains {
		if s.singleAnswer() && c.Confidence >= expectationFloor && c.Category == graph.None && s.links(c.Path) == 0 {
			laws = append(laws, c.Learned)
		}
	}
	return laws
}

// breaksLaw reports whether a fact, as the first premise of a law, would lead
// only to answers other than the known ones: a town known to be in Scotland is
// not in Ontario, which is in Canada.
func breaksLaw(g *graph.Graph, laws []horn.Learned, f kb.Fact) bool {
	l, _ := g.Label(f.Predicate)
	subject, object := g.Entity(f.Subject), g.Node(f.Object)
	breaks := func(law horn.Learned, source, next graph.Node) bool {
		known, reached := g.Follow(source, law.Head), []graph.Node{next}
		for _, step := range law.Path[1:] {
			var further []graph.Node
			for _, n := range reached {
				further = append(further, g.Follow(n, step)...)
			}
			slices.Sort(further)
			reached = slices.Compact(further)
		}
		return len(known) > 0 && len(reached) > 0 && !slices.ContainsFunc(reached, func(n graph.Node) bool { return slices.Contains(known, n) })
	}
	return slices.ContainsFunc(laws, func(law horn.Learned) bool {
		return law.Path[0] == l && breaks(law, subject, object) || law.Path[0] == g.Inverse(l) && breaks(law, object, subject)
	})
}
