package importer

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
)

const xmlNS = "http://www.w3.org/XML/1998/namespace"

// xmlParser reads RDF 1.1 XML Syntax. It does not reify a statement that has an
// rdf:ID, and of an XML literal it keeps only the text.
type xmlParser struct {
	*graph
	decoder *xml.Decoder
	// references counts the ampersands, each of which may start an entity.
	references int
}

// scope is what an element inherits.
type scope struct{ base, language string }

func parseRDFXML(g *graph, text []byte) {
	p := &xmlParser{g, xml.NewDecoder(bytes.NewReader(text)), bytes.Count(text, []byte("&"))}
	p.decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	p.decoder.Entity = map[string]string{}
	g.line = func() int {
		line, _ := p.decoder.InputPos()
		return line
	}
	root, _ := p.child()
	switch {
	case root.Name == xml.Name{Space: rdfNS, Local: "RDF"}:
		within := scope{}.enter(p, root)
		for element, _ := p.child(); element != nil; element, _ = p.child() {
			p.node(element, within)
		}
	case root.Name == xml.Name{Space: owlNS, Local: "Ontology"} && attribute(root, rdfNS, "about") == nil:
		p.fail("this is OWL/XML: save it as RDF/XML or Turtle")
	case !bytes.Contains(text, []byte(rdfNS)):
		p.fail("this XML is not RDF: import a table, JSON Lines, Turtle or RDF/XML")
	default:
		p.node(root, scope{})
	}
}

// child returns the next element within the current one, or nil at its end, and the text before it.
func (p *xmlParser) child() (element *xml.StartElement, text string) {
	var chars strings.Builder
	for {
		token, err := p.decoder.Token()
		if syntax := new(xml.SyntaxError); errors.As(err, &syntax) {
			p.fail("not valid XML: %s", syntax.Msg)
		} else if err != nil {
			p.fail("not valid XML: %v", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			return &token, chars.String()
		case xml.EndElement:
			return nil, chars.String()
		case xml.CharData:
			chars.Write(token)
		case xml.Directive:
			p.declareEntities(string(token))
		}
	}
}

var entityDeclaration = regexp.MustCompile(`<!ENTITY\s+([\w.-]+)\s+(?:"([^"]*)"|'([^']*)')`)

// declareEntities takes the abbreviations that ontology editors declare, such as
// &owl;. It never fetches one, and expands none inside another.
func (p *xmlParser) declareEntities(doctype string) {
	for _, match := range entityDeclaration.FindAllStringSubmatch(doctype, -1) {
		value := match[2] + match[3]
		if len(value)*p.references > 2*MaxBytes {
			p.fail("its entity %s, written out wherever it may be used, fills more than %d MB: split the file", match[1], 2*MaxBytes>>20)
		}
		p.decoder.Entity[match[1]] = value
	}
}

func attribute(element *xml.StartElement, space, name string) *string {
	for i, a := range element.Attr {
		// The syntax still allows about, ID and resource without their prefix.
		if a.Name.Local == name && (a.Name.Space == space || space == rdfNS && a.Name.Space == "") {
			return &element.Attr[i].Value
		}
	}
	return nil
}

func (s scope) enter(p *xmlParser, element *xml.StartElement) scope {
	if base := attribute(element, xmlNS, "base"); base != nil {
		s.base = p.resolve(s.base, *base)
	}
	if language := attribute(element, xmlNS, "lang"); language != nil {
		s.language = *language
	}
	return s
}

func (s scope) literal(text string) node {
	if s.language == "" {
		return node{kind: literalNode, value: text}
	}
	return node{literalNode, text, "@" + s.language}
}

// named returns the node that an element's rdf:about, rdf:resource or rdf:nodeID names.
func (p *xmlParser) named(element *xml.StartElement, s scope, by string) (n node, ok bool) {
	if reference := attribute(element, rdfNS, by); reference != nil {
		return iri(p.resolve(s.base, *reference)), true
	}
	if label := attribute(element, rdfNS, "nodeID"); label != nil {
		return node{kind: blankNode, value: *label}, true
	}
	return p.blank(), false
}

func (p *xmlParser) node(element *xml.StartElement, s scope) node {
	s = s.enter(p, element)
	subject, _ := p.named(element, s, "about")
	if id := attribute(element, rdfNS, "ID"); id != nil {
		subject = iri(p.resolve(s.base, "#"+*id))
	}
	if class := p.join(element.Name.Space, element.Name.Local); class != rdfNS+"Description" {
		p.emit(subject, rdfNS+"type", iri(class))
	}
	p.attributes(subject, element, s)
	p.properties(subject, s)
	return subject
}

// attributes states those that are properties, and reports whether there were any.
func (p *xmlParser) attributes(subject node, element *xml.StartElement, s scope) (found bool) {
	for _, a := range element.Attr {
		switch space := a.Name.Space; {
		case space == rdfNS && a.Name.Local == "type":
			p.emit(subject, rdfNS+"type", iri(p.resolve(s.base, a.Value)))
		case space == "" || space == "xmlns" || space == xmlNS || space == rdfNS && a.Name.Local != "value":
			continue
		default:
			p.emit(subject, p.join(space, a.Name.Local), s.literal(a.Value))
		}
		found = true
	}
	return found
}

func (p *xmlParser) properties(subject node, s scope) {
	defer p.nest()()
	items := 0
	for element, _ := p.child(); element != nil; element, _ = p.child() {
		predicate := p.join(element.Name.Space, element.Name.Local)
		if predicate == rdfNS+"li" {
			items++
			predicate = rdfNS + "_" + strconv.Itoa(items)
		}
		p.emit(subject, predicate, p.value(element, s.enter(p, element)))
	}
}

// value reads a property's element to its end.
func (p *xmlParser) value(element *xml.StartElement, s scope) node {
	if kind := attribute(element, rdfNS, "parseType"); kind != nil {
		return p.parsedAs(*kind, s)
	}
	inner, text := p.child()
	if inner != nil {
		object := p.node(inner, s)
		if extra, _ := p.child(); extra != nil {
			p.fail("not valid RDF/XML: the property %s holds two nodes", element.Name.Local)
		}
		return object
	}
	if datatype := attribute(element, rdfNS, "datatype"); datatype != nil {
		return node{literalNode, text, p.resolve(s.base, *datatype)}
	}
	if object, named := p.named(element, s, "resource"); p.attributes(object, element, s) || named {
		return object
	}
	return s.literal(text)
}

func (p *xmlParser) parsedAs(kind string, s scope) node {
	switch kind {
	case "Resource":
		object := p.blank()
		p.properties(object, s)
		return object
	case "Collection":
		var items []node
		for element, _ := p.child(); element != nil; element, _ = p.child() {
			items = append(items, p.node(element, s))
		}
		return p.list(items)
	}
	var all strings.Builder
	for depth := 1; depth > 0; {
		element, text := p.child()
		if all.WriteString(text); element == nil {
			depth--
		} else {
			depth++
		}
	}
	return node{literalNode, all.String(), rdfNS + "XMLLiteral"}
}
