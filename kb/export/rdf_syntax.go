package export

import (
	"bufio"
	"regexp"
	"strings"

	"gonum.org/v1/gonum/graph/formats/rdf"
)

// Vocabulary is the namespace of NELL's own RDF terms, whatever the base.
const Vocabulary = "urn:nell:vocabulary/"

// namespace is a prefix of Turtle and the IRI that it stands for.
type namespace struct{ prefix, iri string }

var (
	rdfNS  = &namespace{"rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"}
	rdfsNS = &namespace{"rdfs", "http://www.w3.org/2000/01/rdf-schema#"}
	owlNS  = &namespace{"owl", "http://www.w3.org/2002/07/owl#"}
	xsdNS  = &namespace{"xsd", "http://www.w3.org/2001/XMLSchema#"}
	skosNS = &namespace{"skos", "http://www.w3.org/2004/02/skos/core#"}
	provNS = &namespace{"prov", "http://www.w3.org/ns/prov#"}
	nellNS = &namespace{"nell", Vocabulary}
)

// term is a quoted literal, a name in a namespace, or a literal and the name of
// its datatype. A name without a namespace is a whole IRI.
type term struct {
	quoted string
	in     *namespace
	name   string
}

func (n *namespace) term(name string) term { return term{in: n, name: name} }

func literal(text string) term {
	quoted, _ := rdf.NewLiteralTerm(text, "") // only a datatype can be wrong
	return term{quoted: quoted.Value}
}

func typed(text string, datatype term) term {
	datatype.quoted = literal(text).quoted
	return datatype
}

var scheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]+:`)

// document returns a URL as an IRI, with what an IRI forbids percent-encoded,
// or as a literal if it is not absolute.
func document(url string) term {
	if !scheme.MatchString(url) {
		return literal(url)
	}
	var iri strings.Builder
	for i := range len(url) {
		if c := url[i]; c <= ' ' || c > '~' || strings.IndexByte("<>\"{}|^`\\", c) >= 0 {
			writePercent(&iri, c)
		} else {
			iri.WriteByte(c)
		}
	}
	return term{name: iri.String()}
}

// rdfWriter writes statements a line each, or as Turtle.
type rdfWriter struct {
	out    *bufio.Writer
	turtle bool
	// open is the subject of the Turtle statement that has yet to end.
	open term
}

func (w *rdfWriter) term(t term) {
	if put(w.out, t.quoted); t.name == "" {
		return
	} else if t.quoted != "" {
		put(w.out, "^^")
	}
	switch {
	case t.in == nil:
		put(w.out, "<", t.name, ">")
	case w.turtle:
		put(w.out, t.in.prefix, ":", t.name)
	default:
		put(w.out, "<", t.in.iri, t.name, ">")
	}
}

// say writes a subject, a predicate and an object, and in N-Quads perhaps a graph.
func (w *rdfWriter) say(terms ...term) {
	if !w.turtle {
		for _, t := range terms {
			w.term(t)
			put(w.out, " ")
		}
		put(w.out, ".\n")
		return
	}
	if terms[0] == w.open {
		put(w.out, " ;\n    ")
	} else {
		w.end()
		w.term(terms[0])
		put(w.out, " ")
	}
	w.open = terms[0]
	if terms[1] == rdfType {
		put(w.out, "a")
	} else {
		w.term(terms[1])
	}
	put(w.out, " ")
	w.term(terms[2])
}

// end closes the open statement, if there is one.
func (w *rdfWriter) end() {
	if w.open != (term{}) {
		put(w.out, " .\n")
	}
	w.open = term{}
}
