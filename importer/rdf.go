package importer

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

const (
	rdfNS  = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	rdfsNS = "http://www.w3.org/2000/01/rdf-schema#"
	owlNS  = "http://www.w3.org/2002/07/owl#"
	xsdNS  = "http://www.w3.org/2001/XMLSchema#"
	skosNS = "http://www.w3.org/2004/02/skos/core#"
)

// maxNesting bounds brackets in Turtle and elements in XML. Ontologies nest about ten deep.
const maxNesting = 200

type nodeKind uint8

const (
	iriNode nodeKind = iota
	blankNode
	literalNode
)

// node is an RDF term.
type node struct {
	kind  nodeKind
	value string
	// tag is a literal's datatype, or its language after an @.
	tag string
}

func iri(value string) node { return node{kind: iriNode, value: value} }

type triple struct {
	subject   node
	predicate string
	object    node
	line      int
}

// syntaxError is a fault past which a parser cannot go. The parsers raise it as a
// panic, which graph.parse recovers, since nearly every step of theirs can fail.
type syntaxError struct {
	line    int
	message string
}

// graph is what the two parsers share: the triples so far, and a place in the text.
type graph struct {
	triples []triple
	blanks  int
	depth   int
	// expanded counts the bytes of all IRIs, which prefixes can make far more than the file's.
	expanded int
	line     func() int
}

func (g *graph) parse(text []byte, parser func(*graph, []byte)) (fault *syntaxError) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *syntaxError:
			fault = cause
		default:
			panic(cause)
		}
	}()
	parser(g, text)
	return nil
}

func (g *graph) fail(format string, args ...any) {
	panic(&syntaxError{g.line(), fmt.Sprintf(format, args...)})
}

func (g *graph) emit(subject node, predicate string, object node) {
	if len(g.triples) == MaxStatements {
		g.fail("the file has more than %d statements: split it", MaxStatements)
	}
	g.triples = append(g.triples, triple{subject, predicate, object, g.line()})
}

// blank returns a new blank node, whose label no file can spell.
func (g *graph) blank() node {
	g.blanks++
	return node{kind: blankNode, value: fmt.Sprint(" ", g.blanks)}
}

// nest goes one level down, and returns the way back.
func (g *graph) nest() (leave func()) {
	if g.depth++; g.depth > maxNesting {
		g.fail("it is nested more than %d deep", maxNesting)
	}
	return func() { g.depth-- }
}

// list states a collection, and returns its head.
func (g *graph) list(items []node) node {
	head := iri(rdfNS + "nil")
	for i := len(items) - 1; i >= 0; i-- {
		cell := g.blank()
		g.emit(cell, rdfNS+"first", items[i])
		g.emit(cell, rdfNS+"rest", head)
		head = cell
	}
	return head
}

// join puts a name after its namespace.
func (g *graph) join(namespace, name string) string {
	if g.expanded += len(namespace) + len(name); g.expanded > 2*MaxBytes {
		g.fail("its IRIs, written out, fill more than %d GiB: split it", 2*MaxBytes>>30)
	}
	return namespace + name
}

var absolute = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)

// resolve follows RFC 3986, but merely joins what it cannot parse.
func (g *graph) resolve(base, reference string) string {
	if base == "" || absolute.MatchString(reference) {
		return reference
	}
	base, _, _ = strings.Cut(base, "#")
	// net/url would respell a fragment, and drop an empty one.
	path, _, _ := strings.Cut(reference, "#")
	if from, err := url.Parse(base); err == nil && path != "" && from.Opaque == "" {
		if resolved, err := from.Parse(path); err == nil {
			return g.join(resolved.String(), reference[len(path):])
		}
	}
	return g.join(base, reference)
}
