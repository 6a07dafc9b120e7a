// Package graph holds facts as a compact, immutable, directed graph, which the
// Horn-clause learner and the random walks share.
//
// Every fact is stored as two edges, one from each end. The edges that leave a
// node under one label form a Fan, and fans are numbered, so that a condition
// such as "plays in the NBA" is one integer. Categories are nodes too, reached
// by kb.IsA edges. A Graph is safe for concurrent use.
package graph

import (
	"slices"
	"strings"

	"nell/kb"
)

// Node is an entity, a literal or a category. Nodes are numbered in the order
// of their names, whatever the order in which the facts were added.
type Node int32

// None stands for no node.
const None Node = -1

// Label is a relation and a direction: an even label leads from subject to
// object, and the next odd one leads back. A symmetric relation uses only its
// even label.
type Label int32

// Backward reports whether the label leads from object to subject.
func (l Label) Backward() bool { return l&1 == 1 }

// IsA leads from an entity to each of its categories.
const IsA Label = 0

// Fan numbers the edges that leave one node under one label.
type Fan int32

// NoFan stands for a fan without edges.
const NoFan Fan = -1

// Relation is what inference needs to know of a predicate.
type Relation struct {
	Name string
	// Domain and Range are categories; an empty one admits anything.
	Domain, Range string
	// Parents are the relations that each of its facts entails.
	Parents                                  []string
	Symmetric, Functional, InverseFunctional bool
	// PremiseOnly marks edges that rules may use but never conclude, such as
	// the verbs that join two names in the corpus.
	PremiseOnly bool
}

// Graph is a set of facts. Make one with a Builder.
type Graph struct {
	values    []kb.Value
	nodes     map[kb.Value]Node
	entities  int
	relations []Relation
	labels    map[string]Label
	endType   []Node   // by label: the category of its targets, or None
	typed     [][]bool // by label and node: membership of its endType, if it has one

	firstFan  []Fan   // by node, and one past the end
	firstEdge []int32 // by fan, and one past the end
	fanLabel  []Label
	fanSource []Node
	targets   []Node // by edge; sorted within a fan
	returns   []Fan  // by edge: the fan that holds its reverse
	byLabel   [][]Fan
	singles   []int // by label: how many of its fans have one edge
}

// Nodes is the number of nodes.
func (g *Graph) Nodes() int { return len(g.values) }

// Labels is the number of labels.
func (g *Graph) Labels() int { return len(g.byLabel) }

// Fans is the number of fans.
func (g *Graph) Fans() int { return len(g.fanLabel) }

// Edges is the number of edges, two for each fact.
func (g *Graph) Edges() int { return len(g.targets) }

// Value is what a node stands for.
func (g *Graph) Value(n Node) kb.Value { return g.values[n] }

// Node finds the node of a value, or None.
func (g *Graph) Node(v kb.Value) Node {
	if n, ok := g.nodes[v]; ok {
		return n
	}
	return None
}

// Named lists the nodes of a name: one for each sense and kind.
func (g *Graph) Named(name string) []Node {
	var nodes []Node
	i, _ := slices.BinarySearchFunc(g.values, name, func(v kb.Value, name string) int { return strings.Compare(v.Name, name) })
	for ; i < len(g.values) && g.values[i].Name == name; i++ {
		nodes = append(nodes, Node(i))
	}
	return nodes
}

// Entity finds the node of an entity, or None.
func (g *Graph) Entity(e kb.Entity) Node { return g.Node(entityValue(e)) }

func entityValue(e kb.Entity) kb.Value {
	return kb.Value{Kind: kb.KindEntity, Name: e.Name, Sense: e.Sense}
}

// Label finds the label that leads from a relation's subjects to its objects.
func (g *Graph) Label(relation string) (Label, bool) {
	l, ok := g.labels[relation]
	return l, ok
}

// Relation is the relation of a label.
func (g *Graph) Relation(l Label) *Relation { return &g.relations[l/2] }

// Inverse is the label that leads the other way.
func (g *Graph) Inverse(l Label) Label {
	if g.relations[l/2].Symmetric {
		return l
	}
	return l ^ 1
}

// Fact is the statement that an edge makes, whether or not the graph has it.
func (g *Graph) Fact(from Node, l Label, to Node) kb.Fact {
	relation := g.Relation(l)
	if l.Backward() || relation.Symmetric && to < from {
		from, to = to, from
	}
	subject := g.values[from]
	return kb.Fact{
		Subject:   kb.Entity{Name: subject.Name, Sense: subject.Sense},
		Predicate: relation.Name,
		Object:    g.values[to],
	}
}

// FansOf gives the half-open range of a node's fans, in the order of their labels.
func (g *Graph) FansOf(n Node) (first, end Fan) { return g.firstFan[n], g.firstFan[n+1] }

// FansWith lists the fans of a label: one for each node that has such an edge.
func (g *Graph) FansWith(l Label) []Fan { return g.byLabel[l] }

// Fan finds the fan of a node under a label, or NoFan.
func (g *Graph) Fan(n Node, l Label) Fan {
	first, end := g.FansOf(n)
	if i, ok := slices.BinarySearch(g.fanLabel[first:end], l); ok {
		return first + Fan(i)
	}
	return NoFan
}

// LabelOf is the label of a fan's edges.
func (g *Graph) LabelOf(f Fan) Label { return g.fanLabel[f] }

// SourceOf is the node that a fan's edges leave.
func (g *Graph) SourceOf(f Fan) Node { return g.fanSource[f] }

// Targets lists the nodes that a fan reaches, in order. Callers must not change it.
func (g *Graph) Targets(f Fan) []Node { return g.targets[g.firstEdge[f]:g.firstEdge[f+1]] }

// Size is the number of edges in a fan.
func (g *Graph) Size(f Fan) int { return int(g.firstEdge[f+1] - g.firstEdge[f]) }

// Follow lists the nodes that a label leads to from a node, in order.
func (g *Graph) Follow(n Node, l Label) []Node {
	if f := g.Fan(n, l); f != NoFan {
		return g.Targets(f)
	}
	return nil
}

// Has reports whether the graph holds an edge.
func (g *Graph) Has(from Node, l Label, to Node) bool {
	_, ok := slices.BinarySearch(g.Follow(from, l), to)
	return ok
}

// Neighbours lists the far end of each of a node's edges, under every label.
func (g *Graph) Neighbours(n Node) []Node {
	return g.targets[g.firstEdge[g.firstFan[n]]:g.firstEdge[g.firstFan[n+1]]]
}

// Groups lists the fans that reach a node, in the order of Neighbours. Each is
// a group of nodes with one property in common, such as the teams of the NBA.
func (g *Graph) Groups(n Node) []Fan {
	return g.returns[g.firstEdge[g.firstFan[n]]:g.firstEdge[g.firstFan[n+1]]]
}

// Typed reports whether a node is known to be of the category that a label
// leads to.
func (g *Graph) Typed(l Label, n Node) bool {
	return g.endType[l] == None || g.typed[l][n]
}

// Sources lists the nodes that a label may leave: the members of its category,
// or every entity if it has none.
func (g *Graph) Sources(l Label) []Node {
	if category := g.endType[g.Inverse(l)]; category != None {
		return slices.Clone(g.Follow(category, g.Inverse(IsA)))
	}
	var nodes []Node
	for n, v := range g.values {
		if v.Kind == kb.KindEntity {
			nodes = append(nodes, Node(n))
		}
	}
	return nodes
}

// Narrow reports whether a label's category leaves out at least a tenth of the
// entities, and so says something of what may have the label.
func (g *Graph) Narrow(l Label) bool {
	category := g.endType[g.Inverse(l)]
	return category != None && 10*len(g.Follow(category, g.Inverse(IsA))) < 9*g.entities
}

// Functional reports whether a label is declared to lead to one node at most.
func (g *Graph) Functional(l Label) bool {
	if l.Backward() {
		return g.Relation(l).InverseFunctional
	}
	return g.Relation(l).Functional
}

// Functionality is the share of a label's sources that have just one answer,
// or 1 if it is declared functional.
func (g *Graph) Functionality(l Label) float64 {
	if g.Functional(l) {
		return 1
	}
	return float64(g.singles[l]) / float64(len(g.byLabel[l])+1)
}

// Admits reports whether a label may lead to a node: it is of the right
// category, or an entity of none that is known.
func (g *Graph) Admits(l Label, n Node) bool {
	return g.Typed(l, n) || g.values[n].Kind == kb.KindEntity && g.Fan(n, IsA) == NoFan
}

// Linked reports whether any edge joins two nodes.
func (g *Graph) Linked(from, to Node) bool { return slices.Contains(g.Neighbours(from), to) }

// Link says how a node is joined to a query's source.
type Link struct {
	// Answer marks a known answer, and Other an edge of any other label.
	Answer, Other bool
}

// MarkLinks fills a tally with the neighbours of a query's source. The hidden
// answer is not marked as an answer.
func (g *Graph) MarkLinks(links *Tally[Node, Link], q Query) {
	links.Clear()
	for fan, end := g.FansOf(q.Source); fan < end; fan++ {
		for _, n := range g.Targets(fan) {
			if g.LabelOf(fan) != q.Label {
				links.At(n).Other = true
			} else if n != q.Hidden {
				links.At(n).Answer = true
			}
		}
	}
}

// Query asks where Label leads from Source.
type Query struct {
	Source Node
	Label  Label
	// Hidden is a known answer whose edge, in both directions, must be treated
	// as absent, as in training. It is None otherwise.
	Hidden Node
}

// Hides reports whether an edge is the hidden one, in either direction.
func (g *Graph) Hides(q Query, from Node, l Label, to Node) bool {
	return from == q.Source && to == q.Hidden && l == q.Label ||
		from == q.Hidden && to == q.Source && l == g.Inverse(q.Label)
}
