package graph

// Outsiders returns a test for the nodes that are unlikely to have a label at
// all, though its category admits them: those that take part in a relation
// whose other members have it far more seldom than its sources do in general.
// So nothing with a release date is given a nationality, even without categories.
func (g *Graph) Outsiders(l Label) func(Node) bool {
	sources := g.Sources(l)
	members, answered := make([]float64, g.Labels()), make([]float64, g.Labels())
	for _, n := range sources {
		has := g.Fan(n, l) != NoFan
		for fan, end := g.FansOf(n); fan < end; fan++ {
			members[g.LabelOf(fan)]++
			if has {
				answered[g.LabelOf(fan)]++
			}
		}
	}
	rate := float64(len(g.byLabel[l])) / float64(len(sources)+1)
	return func(n Node) bool {
		for fan, end := g.FansOf(n); fan < end; fan++ {
			if role := g.LabelOf(fan); !g.Relation(role).PremiseOnly && answered[role]+0.5 < rate*members[role]/20 {
				return true
			}
		}
		return false
	}
}
