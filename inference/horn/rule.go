package horn

import (
	"slices"

	"nell/inference/graph"
	"nell/inference/pra"
	"nell/kb"
)

// Rule is a clause over one graph, read from one argument of its head, the
// source, to the other. Make one with Chain or Constant.Rule.
type Rule struct {
	Head graph.Label
	// Path leads from the source to the answer, or else to Via.
	Path pra.Path
	// Category, unless graph.None, must hold of the node that At steps lead to.
	Category graph.Node
	At       int
	// Via and Answer are graph.None unless the rule has constants.
	Via, Answer graph.Node
}

// Chain is the rule that a path implies the head.
func Chain(head graph.Label, path pra.Path) Rule {
	return Rule{Head: head, Path: path, Category: graph.None, Via: graph.None, Answer: graph.None}
}

// Rule spells out a rule with constants.
func (c Constant) Rule(g *graph.Graph) Rule {
	r := Chain(c.Head, pra.Path{g.Inverse(g.LabelOf(c.Group))})
	r.Via, r.Answer = g.SourceOf(c.Group), c.Answer
	return r
}

// Constant undoes Constant.Rule. It reports false for a chain.
func (r Rule) Constant(g *graph.Graph) (Constant, bool) {
	if r.Via == graph.None {
		return Constant{}, false
	}
	return Constant{r.Head, r.Answer, g.Fan(r.Via, g.Inverse(r.Path[0]))}, true
}

// Reverse is the same chain rule, read from the other argument of its head.
func (r Rule) Reverse(g *graph.Graph) Rule {
	path := make(pra.Path, len(r.Path))
	for i, l := range r.Path {
		path[len(path)-1-i] = g.Inverse(l)
	}
	r.Head, r.Path, r.At = g.Inverse(r.Head), path, len(path)-r.At
	return r
}

// Holds reports whether a walk along the path meets the category condition.
func (r Rule) Holds(g *graph.Graph, trail []graph.Node) bool {
	return r.Category == graph.None || g.Has(trail[r.At], graph.IsA, r.Category)
}

// Premises lists the facts that a walk along the path relies on.
func (r Rule) Premises(g *graph.Graph, trail []graph.Node) []kb.Fact {
	var facts []kb.Fact
	for i, l := range r.Path {
		facts = append(facts, g.Fact(trail[i], l, trail[i+1]))
	}
	if r.Category != graph.None {
		facts = append(facts, g.Fact(trail[r.At], graph.IsA, r.Category))
	}
	return facts
}

// innerVariables name the nodes between the ends of the longest path.
var innerVariables = [pra.MaxLength - 1]Term{{Name: "z"}, {Name: "w"}, {Name: "v"}, {Name: "u"}}

// Clause is the rule's canonical form, the same from whichever end it is read.
func (r Rule) Clause(g *graph.Graph) Clause {
	x, y := Term{Name: "x"}, Term{Name: "y"}
	constant := func(n graph.Node) Term { return Term{g.Value(n).Name, true} }
	if r.Via != graph.None {
		return Clause{atom(g, x, r.Head, constant(r.Answer)), []Atom{atom(g, x, r.Path[0], constant(r.Via))}}
	}
	if reverse := r.Reverse(g); r.Head.Backward() || reverse.Head == r.Head && slices.Compare(reverse.Path, r.Path) < 0 {
		r = reverse
	}
	terms := slices.Concat([]Term{x}, innerVariables[:len(r.Path)-1], []Term{y})
	c := Clause{Head: atom(g, x, r.Head, y)}
	for i, l := range r.Path {
		c.Body = append(c.Body, atom(g, terms[i], l, terms[i+1]))
	}
	if r.Category != graph.None {
		c.Body = append(c.Body, Atom{kb.IsA, terms[r.At], constant(r.Category)})
	}
	return c
}

func atom(g *graph.Graph, from Term, l graph.Label, to Term) Atom {
	if l.Backward() {
		from, to = to, from
	}
	return Atom{g.Relation(l).Name, from, to}
}

// Rules lists the readings of a clause in a graph: a chain from either end, or
// a rule with constants for each sense of their names. There is none if the
// graph lacks a name, or the clause is of another shape.
func (c Clause) Rules(g *graph.Graph) []Rule {
	x := Term{Name: "x"}
	head, answer, ok := c.Head.follow(g, x)
	if !ok {
		return nil
	}
	r, terms := Chain(head, nil), []Term{x}
	for _, a := range c.Body {
		if at := slices.Index(terms, a.Subject); a.Predicate == kb.IsA && !answer.Constant && at >= 0 {
			r.At, r.Category = at, g.Node(kb.Value{Kind: kb.KindCategory, Name: a.Object.Name})
		} else if l, next, ok := a.follow(g, terms[len(terms)-1]); ok && len(r.Path) < pra.MaxLength {
			r.Path, terms = append(r.Path, l), append(terms, next)
		}
	}
	if len(r.Path) == 0 {
		return nil
	}
	var rules []Rule
	if answer.Constant {
		for _, r.Via = range g.Named(terms[1].Name) {
			for _, r.Answer = range g.Named(answer.Name) {
				if g.Fan(r.Via, g.Inverse(r.Path[0])) != graph.NoFan && g.Admits(head, r.Answer) {
					rules = append(rules, r)
				}
			}
		}
	} else {
		rules = []Rule{r, r.Reverse(g)}
	}
	return slices.DeleteFunc(rules, func(r Rule) bool { return r.Clause(g).String() != c.String() })
}

// follow reads an atom as an edge that leaves one of its terms.
func (a Atom) follow(g *graph.Graph, from Term) (l graph.Label, to Term, ok bool) {
	l, ok = g.Label(a.Predicate)
	if !ok || a.Subject == from {
		return l, a.Object, ok
	}
	return g.Inverse(l), a.Subject, a.Object == from
}
