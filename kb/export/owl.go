package export

import (
	"slices"

	"nell/ontology"
)

func (g *rdfGraph) writeOntology() {
	g.say(term{name: g.Base + "ontology"}, rdfType, owlNS.term("Ontology"))
	for _, annotation := range []term{nellNS.term("valueKind"), nellNS.term("overlaps"), skosNS.term("altLabel")} {
		g.say(annotation, rdfType, owlNS.term("AnnotationProperty"))
	}
	parents := make([][]int, len(g.Ontology.Categories))
	for i, c := range g.Ontology.Categories {
		for _, parent := range c.Parents {
			parents[i] = append(parents[i], g.Ontology.Category(parent).Index)
		}
	}
	for _, c := range g.Ontology.Categories {
		g.writeClass(c, parents)
	}
	for _, r := range g.Ontology.Relations {
		g.writeProperty(r)
	}
}

func (g *rdfGraph) declare(subject term, class, name, description string, names []string) {
	g.say(subject, rdfType, owlNS.term(class))
	g.say(subject, rdfsLabel, literal(name))
	if description != "" {
		g.say(subject, rdfsNS.term("comment"), literal(description))
	}
	for _, name := range names {
		g.say(subject, skosNS.term("altLabel"), literal(name))
	}
}

func (g *rdfGraph) writeClass(c *ontology.Category, parents [][]int) {
	o, class := g.Ontology, g.categoryTerm(c.Name)
	g.declare(class, "Class", c.Name, c.Description, c.Names)
	for _, parent := range c.Parents {
		g.say(class, rdfsNS.term("subClassOf"), g.categoryTerm(parent))
	}
	for _, other := range c.Overlaps {
		g.say(class, nellNS.term("overlaps"), g.categoryTerm(other))
	}
	inherited := func(child, other int) bool {
		return slices.ContainsFunc(parents[child], func(parent int) bool { return o.Exclusive(parent, other) })
	}
	for _, other := range o.Categories[c.Index+1:] {
		if o.Exclusive(c.Index, other.Index) && !inherited(c.Index, other.Index) && !inherited(other.Index, c.Index) {
			g.say(class, owlNS.term("disjointWith"), g.categoryTerm(other.Name))
		}
	}
}

func (g *rdfGraph) writeProperty(r *ontology.Relation) {
	property, class := g.relationTerm(r.Name), "ObjectProperty"
	if r.Literal() {
		class = "DatatypeProperty"
	}
	g.declare(property, class, r.Name, r.Description, r.Names)
	g.say(property, rdfsNS.term("domain"), g.categoryTerm(r.Domain))
	if r.Literal() {
		// No one datatype covers every unit, or every precision of a date.
		g.say(property, nellNS.term("valueKind"), literal(r.Range))
	} else {
		g.say(property, rdfsNS.term("range"), g.categoryTerm(r.Range))
	}
	for _, parent := range r.Parents {
		g.say(property, rdfsNS.term("subPropertyOf"), g.relationTerm(parent))
	}
	for _, parent := range r.FlippedParents {
		g.say(property, rdfsNS.term("subPropertyOf"), g.relationTerm(g.Ontology.Relation(parent).Inverse))
	}
	for _, trait := range []struct {
		holds bool
		class string
	}{
		{r.Functional, "FunctionalProperty"},
		{r.InverseFunctional && !r.Literal(), "InverseFunctionalProperty"},
		{r.Symmetric, "SymmetricProperty"},
		{r.Antisymmetric && !r.Reflexive && !r.Literal(), "AsymmetricProperty"},
	} {
		if trait.holds {
			g.say(property, rdfType, owlNS.term(trait.class))
		}
	}
	if r.Inverse != "" {
		g.declare(g.relationTerm(r.Inverse), class, r.Inverse, "", nil)
		g.say(g.relationTerm(r.Inverse), owlNS.term("inverseOf"), property)
	}
}
