package inference

import (
	"slices"

	"nell/inference/graph"
	"nell/inference/horn"
	"nell/kb"
	"nell/ontology"
)

// The views that inference reports its evidence and its patterns under.
const (
	ViewHorn = "horn"
	ViewPRA  = "pra"
)

// Link says that a phrase joins two names in the corpus, as a verb joins its
// subject and object. The phrase has a slot for each: "arg1 flows through arg2".
type Link struct{ Subject, Phrase, Object string }

// Knowledge is what inference starts from.
type Knowledge struct {
	Ontology *ontology.Ontology
	// Facts are category memberships and relation facts that were read or are
	// trusted. An inferred one would support the rule that made it.
	Facts []kb.Fact
	// Negatives are relation facts that a person has rejected.
	Negatives []kb.Fact
	Links     []Link
	// Quote, if set, finds where the corpus has a link. Calls may be concurrent.
	Quote func(Link) (kb.Witness, bool)
	// Verdicts on anything but rules are ignored.
	Verdicts []kb.Verdict
}

// Graph holds the facts, the categories that they entail, and the links of
// each sense of the linked names.
func (k *Knowledge) Graph() *graph.Graph {
	var b graph.Builder
	o := k.Ontology
	for _, r := range o.Relations {
		b.Declare(declaration(o, r))
	}
	lineage := make(map[string][]kb.Value, len(o.Categories))
	for _, c := range o.Categories {
		for _, ancestor := range o.Categories {
			if o.IsA(c.Index, ancestor.Index) {
				lineage[c.Name] = append(lineage[c.Name], kb.Value{Kind: kb.KindCategory, Name: ancestor.Name})
			}
		}
	}
	senses := map[string][]string{}
	classify := func(e kb.Entity, category string) {
		if !slices.Contains(senses[e.Name], e.Sense) {
			senses[e.Name] = append(senses[e.Name], e.Sense)
		}
		for _, ancestor := range lineage[category] {
			b.Add(kb.Fact{Subject: e, Predicate: kb.IsA, Object: ancestor})
		}
	}
	for _, f := range k.Facts {
		if f.Predicate == kb.IsA {
			classify(f.Subject, f.Object.Name)
		} else if r := o.Relation(f.Predicate); r != nil {
			b.Add(f)
			classify(f.Subject, r.Domain)
			if !r.Literal() {
				classify(kb.Entity{Name: f.Object.Name, Sense: f.Object.Sense}, r.Range)
			}
		}
	}
	addLinks(&b, k.Links, senses)
	return b.Build()
}

// negatives holds each rejected fact as the edge from either end.
func (k *Knowledge) negatives(g *graph.Graph) map[graph.Query]bool {
	edges := map[graph.Query]bool{}
	for _, f := range k.Negatives {
		if l, ok := g.Label(f.Predicate); ok {
			subject, object := g.Entity(f.Subject), g.Node(f.Object)
			edges[graph.Query{Source: subject, Label: l, Hidden: object}] = true
			edges[graph.Query{Source: object, Label: g.Inverse(l), Hidden: subject}] = true
		}
	}
	return edges
}

func declaration(o *ontology.Ontology, r *ontology.Relation) graph.Relation {
	d := graph.Relation{
		Name: r.Name, Domain: r.Domain,
		Symmetric: r.Symmetric, Functional: r.Functional, InverseFunctional: r.InverseFunctional,
	}
	if !r.Literal() {
		d.Range = r.Range
	}
	for _, parent := range o.Relations {
		if parent != r && (o.Implies(r.Index, parent.Index) || o.ImpliesFlipped(r.Index, parent.Index)) {
			d.Parents = append(d.Parents, parent.Name)
		}
	}
	return d
}

func addLinks(b *graph.Builder, links []Link, senses map[string][]string) {
	only := []string{""}
	sensesOf := func(name string) []string {
		if known, ok := senses[name]; ok {
			return known
		}
		return only
	}
	predicates := map[string]string{}
	for _, link := range links {
		predicate, ok := predicates[link.Phrase]
		if !ok {
			predicate = horn.PhrasePredicate(link.Phrase)
			predicates[link.Phrase] = predicate
			b.Declare(graph.Relation{Name: predicate, PremiseOnly: true})
		}
		for _, subject := range sensesOf(link.Subject) {
			for _, object := range sensesOf(link.Object) {
				b.Add(kb.Fact{
					Subject: kb.Entity{Name: link.Subject, Sense: subject}, Predicate: predicate,
					Object: kb.Value{Kind: kb.KindEntity, Name: link.Object, Sense: object},
				})
			}
		}
	}
}

// witnesses shows one grounding of a rule: the first has the premises that are
// facts, and each link that can be quoted has a witness's quote.
func (k *Knowledge) witnesses(g *graph.Graph, key string, premises []kb.Fact) []kb.Witness {
	var witnesses []kb.Witness
	var facts []kb.Fact
	for _, premise := range premises {
		phrase, isLink := horn.Phrase(premise.Predicate)
		if !isLink {
			facts = append(facts, premise)
		} else if k.Quote != nil {
			if w, ok := k.Quote(Link{premise.Subject.Name, phrase, premise.Object.Name}); ok {
				w.Pattern = key
				witnesses = append(witnesses, w)
			}
		}
	}
	if len(witnesses) == 0 {
		witnesses = []kb.Witness{{Pattern: key}}
	}
	witnesses[0].Premises = k.Stated(g, facts)
	return witnesses
}

// Stated narrows each membership among some premises to the entity's most
// specific category below it, which is the belief that the knowledge base holds.
func (k *Knowledge) Stated(g *graph.Graph, premises []kb.Fact) []kb.Fact {
	o, stated := k.Ontology, slices.Clone(premises)
	for i := range stated {
		if f := &stated[i]; f.Predicate == kb.IsA {
			for _, n := range g.Follow(g.Entity(f.Subject), graph.IsA) {
				if o.IsA(o.Category(g.Value(n).Name).Index, o.Category(f.Object.Name).Index) {
					f.Object = g.Value(n)
				}
			}
		}
	}
	return stated
}
