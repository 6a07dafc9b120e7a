package graph

import (
	"cmp"
	"maps"
	"slices"

	"nell/kb"
)

// Builder collects relations and facts. Its zero value is ready to use.
type Builder struct {
	relations map[string]Relation
	values    []kb.Value
	nodes     map[kb.Value]Node
	facts     map[string][][2]Node
}

func (b *Builder) init() {
	if b.nodes == nil {
		b.nodes = map[kb.Value]Node{}
		b.relations = map[string]Relation{}
		b.facts = map[string][][2]Node{}
	}
}

// Declare describes a relation. One that is never declared has no constraints.
func (b *Builder) Declare(r Relation) {
	b.init()
	b.relations[r.Name] = r
	for _, category := range []string{r.Domain, r.Range} {
		if category != "" {
			b.AddNode(kb.Value{Kind: kb.KindCategory, Name: category})
		}
	}
}

// AddNode adds a value that may have no facts.
func (b *Builder) AddNode(v kb.Value) { b.node(v) }

func (b *Builder) node(v kb.Value) Node {
	b.init()
	n, ok := b.nodes[v]
	if !ok {
		n = Node(len(b.values))
		b.nodes[v] = n
		b.values = append(b.values, v)
	}
	return n
}

// Add adds a fact; a repeat counts once. The graph knows no hierarchy, so an
// entity needs a kb.IsA fact for each ancestor of its category too.
func (b *Builder) Add(f kb.Fact) {
	pair := [2]Node{b.node(entityValue(f.Subject)), b.node(f.Object)}
	b.facts[f.Predicate] = append(b.facts[f.Predicate], pair)
	if _, ok := b.relations[f.Predicate]; !ok {
		b.relations[f.Predicate] = Relation{Name: f.Predicate}
	}
}

// Build returns the graph of all that was added so far.
func (b *Builder) Build() *Graph {
	g := &Graph{values: slices.Clone(b.values), nodes: make(map[kb.Value]Node, len(b.values))}
	slices.SortFunc(g.values, func(a, b kb.Value) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Sense, b.Sense), cmp.Compare(a.Kind, b.Kind))
	})
	renumbered := make([]Node, len(g.values))
	for n, v := range g.values {
		g.nodes[v] = Node(n)
		if v.Kind == kb.KindEntity {
			g.entities++
		}
		renumbered[b.nodes[v]] = Node(n)
	}
	g.setRelations(b.relations)

	// Each node's edges, as label and target packed so that they sort together.
	edges := make([][]uint64, len(g.values))
	for predicate, pairs := range b.facts {
		l := g.labels[predicate]
		for _, pair := range pairs {
			from, to := renumbered[pair[0]], renumbered[pair[1]]
			edges[from] = append(edges[from], uint64(l)<<32|uint64(to))
			edges[to] = append(edges[to], uint64(g.Inverse(l))<<32|uint64(from))
		}
	}
	g.setEdges(edges)
	g.setTypes()
	return g
}

func (g *Graph) setTypes() {
	members := map[Node][]bool{None: nil}
	for _, category := range g.endType {
		if _, ok := members[category]; !ok {
			members[category] = make([]bool, g.Nodes())
			for _, n := range g.Follow(category, g.Inverse(IsA)) {
				members[category][n] = true
			}
		}
		g.typed = append(g.typed, members[category])
	}
}

func (g *Graph) setRelations(declared map[string]Relation) {
	g.relations = []Relation{{Name: kb.IsA, PremiseOnly: true}}
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		if name != kb.IsA {
			g.relations = append(g.relations, declared[name])
		}
	}
	g.labels = make(map[string]Label, len(g.relations))
	for i, r := range g.relations {
		g.labels[r.Name] = Label(2 * i)
		for _, category := range []string{r.Range, r.Domain} {
			g.endType = append(g.endType, g.Node(kb.Value{Kind: kb.KindCategory, Name: category}))
		}
	}
	g.byLabel = make([][]Fan, 2*len(g.relations))
}

func (g *Graph) setEdges(edges [][]uint64) {
	for n, own := range edges {
		g.firstFan = append(g.firstFan, Fan(len(g.fanLabel)))
		slices.Sort(own)
		previous := Label(-1)
		for _, edge := range slices.Compact(own) {
			if l := Label(edge >> 32); l != previous {
				previous = l
				g.byLabel[l] = append(g.byLabel[l], Fan(len(g.fanLabel)))
				g.fanLabel = append(g.fanLabel, l)
				g.fanSource = append(g.fanSource, Node(n))
				g.firstEdge = append(g.firstEdge, int32(len(g.targets)))
			}
			g.targets = append(g.targets, Node(uint32(edge)))
		}
	}
	g.firstFan = append(g.firstFan, Fan(len(g.fanLabel)))
	g.firstEdge = append(g.firstEdge, int32(len(g.targets)))

	g.returns, g.singles = make([]Fan, 0, len(g.targets)), make([]int, g.Labels())
	for f, l := range g.fanLabel {
		if g.Size(Fan(f)) == 1 {
			g.singles[l]++
		}
		for _, to := range g.Targets(Fan(f)) {
			g.returns = append(g.returns, g.Fan(to, g.Inverse(l)))
		}
	}
}
