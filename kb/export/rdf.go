package export

import (
	"bufio"
	"strconv"
	"strings"
	"time"

	"nell/kb"
)

var (
	rdfType   = rdfNS.term("type")
	rdfsLabel = rdfsNS.term("label")
)

// rdfGraph states an ontology and its beliefs under one base.
type rdfGraph struct {
	rdfWriter
	Source
	entity, category, relation, unit, belief *namespace
}

func newRDFGraph(out *bufio.Writer, source Source) *rdfGraph {
	under := func(name string) *namespace { return &namespace{name, source.Base + name + "/"} }
	return &rdfGraph{rdfWriter{out: out}, source, under("entity"), under("category"), under("relation"), under("unit"), under("belief")}
}

func writeNTriples(out *bufio.Writer, source Source) error {
	g := newRDFGraph(out, source)
	return g.write(g.triple)
}

func writeTurtle(out *bufio.Writer, source Source) error {
	g := newRDFGraph(out, source)
	g.turtle = true
	for _, n := range []*namespace{rdfNS, rdfsNS, owlNS, xsdNS, skosNS, nellNS, g.entity, g.category, g.relation, g.unit, g.belief} {
		put(out, "@prefix ", n.prefix, ": <", n.iri, "> .\n")
	}
	put(out, "\n")
	return g.write(g.triple)
}

func writeNQuads(out *bufio.Writer, source Source) error {
	g := newRDFGraph(out, source)
	return g.write(g.quad)
}

func (g *rdfGraph) write(belief func(*kb.Belief) error) error {
	defer g.end()
	g.writeOntology()
	if err := each(g.out, g.Beliefs, belief); err != nil {
		return err
	}
	return each(g.out, g.entities, func(e *kb.Entity) error {
		g.say(g.entityTerm(*e), rdfsLabel, literal(e.Name))
		aliases, err := g.aliasesOf(e.Name)
		for _, a := range aliases {
			g.say(g.entityTerm(*e), skosNS.term("altLabel"), literal(a.Name))
		}
		for _, a := range aliases {
			old := g.entityTerm(kb.Entity{Name: a.Name, Sense: e.Sense})
			g.say(old, owlNS.term("sameAs"), g.entityTerm(*e))
			g.say(old, nellNS.term("mergedBecause"), literal(a.Reason))
		}
		return err
	})
}

func (g *rdfGraph) entityTerm(e kb.Entity) term {
	if e.Sense == "" {
		return g.entity.term(slug(e.Name))
	}
	return g.entity.term(slug(e.Name) + ":" + slug(e.Sense))
}

func (g *rdfGraph) categoryTerm(name string) term { return g.category.term(predicateSlug(name)) }
func (g *rdfGraph) relationTerm(name string) term { return g.relation.term(predicateSlug(name)) }

func (g *rdfGraph) statement(f *kb.Fact) (subject, predicate, object term) {
	subject, predicate = g.entityTerm(f.Subject), g.relationTerm(f.Predicate)
	switch f.Object.Kind {
	case kb.KindEntity:
		return subject, predicate, g.entityTerm(kb.Entity{Name: f.Object.Name, Sense: f.Object.Sense})
	case kb.KindCategory:
		return subject, rdfType, g.categoryTerm(f.Object.Name)
	case kb.KindDate:
		return subject, predicate, date(f.Object.Name)
	case kb.KindNumber:
		// A unit is the number's datatype, as in DBpedia.
		if number, unit, ok := strings.Cut(f.Object.Name, " "); ok {
			return subject, predicate, typed(number, g.unit.term(slug(unit)))
		}
		return subject, predicate, typed(f.Object.Name, xsdNS.term("decimal"))
	}
	return subject, predicate, literal(f.Object.Name)
}

// date gives a date the datatype of its precision, whose years have four digits.
func date(iso string) term {
	year, _, _ := strings.Cut(iso, "-")
	datatype := []string{"gYear", "gYearMonth", "date"}[min(2, strings.Count(iso, "-"))]
	return typed(strings.Repeat("0", max(0, 4-len(year)))+iso, xsdNS.term(datatype))
}

func decimal(x float64) term { return typed(fraction(x), xsdNS.term("decimal")) }

func (g *rdfGraph) triple(b *kb.Belief) error {
	if g.reify(b) {
		g.sayTime(b)
	} else {
		g.say(g.statement(&b.Fact))
	}
	return nil
}

// reify describes a belief of the past that stands among those of the present, for
// a triple would assert it. It reports whether it did.
func (g *rdfGraph) reify(b *kb.Belief) bool {
	if !b.Held.Past || !g.At.Mixed() {
		return false
	}
	id := g.belief.term(beliefID(&b.Fact))
	subject, predicate, object := g.statement(&b.Fact)
	g.say(id, rdfType, rdfNS.term("Statement"))
	g.say(id, rdfNS.term("subject"), subject)
	g.say(id, rdfNS.term("predicate"), predicate)
	g.say(id, rdfNS.term("object"), object)
	return true
}

func (g *rdfGraph) sayTime(b *kb.Belief) {
	id := g.belief.term(beliefID(&b.Fact))
	if b.Held.From != "" {
		g.say(id, nellNS.term("heldFrom"), date(b.Held.From))
	}
	if b.Held.Until != "" {
		g.say(id, nellNS.term("heldUntil"), date(b.Held.Until))
	}
	if b.Held.Past {
		g.say(id, nellNS.term("past"), typed("true", xsdNS.term("boolean")))
	}
}

// quad puts a belief in a graph of its own, which the default graph describes.
func (g *rdfGraph) quad(b *kb.Belief) error {
	graph := g.belief.term(beliefID(&b.Fact))
	if !g.reify(b) {
		subject, predicate, object := g.statement(&b.Fact)
		g.say(subject, predicate, object, graph)
	}
	g.say(graph, nellNS.term("confidence"), decimal(b.Confidence))
	g.say(graph, nellNS.term("iteration"), typed(strconv.Itoa(b.Iteration), xsdNS.term("integer")))
	g.say(graph, nellNS.term("origin"), literal(string(b.Origin)))
	g.sayTime(b)
	for _, e := range b.Evidence {
		view := g.belief.term(graph.name + "/" + slug(e.View))
		g.say(graph, nellNS.term("evidence"), view)
		g.say(view, nellNS.term("view"), literal(e.View))
		g.say(view, nellNS.term("score"), decimal(e.Score))
		for i := range e.Witnesses {
			witness := g.belief.term(view.name + "/" + strconv.Itoa(i+1))
			g.say(view, nellNS.term("witness"), witness)
			g.describeWitness(witness, &e.Witnesses[i])
		}
	}
	return nil
}

func (g *rdfGraph) describeWitness(witness term, w *kb.Witness) {
	if w.Pattern != "" {
		g.say(witness, nellNS.term("pattern"), literal(w.Pattern))
	}
	if w.Quote != "" {
		g.say(witness, provNS.term("value"), literal(w.Quote))
	}
	for _, span := range w.Spans {
		g.say(witness, nellNS.term("span"), literal(strconv.Itoa(span[0])+"-"+strconv.Itoa(span[1])))
	}
	if w.URL != "" {
		g.say(witness, provNS.term("wasQuotedFrom"), document(w.URL))
	}
	if !w.Date.IsZero() {
		g.say(witness, nellNS.term("date"), date(w.Date.Format(time.DateOnly)))
	}
	for i := range w.Premises {
		g.say(witness, provNS.term("wasDerivedFrom"), g.belief.term(beliefID(&w.Premises[i])))
	}
}
