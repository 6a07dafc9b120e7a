package importer

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"nell/kb"
	"nell/kb/export"
	"nell/ontology"
)

// schema reads classes, properties and their instances from triples.
type schema struct {
	*Batch
	vocabulary
	// unused groups what has no counterpart in an ontology file, by its construct.
	unused map[string]*unusedConstruct
	// constructs names what each blank node is, such as "owl:Restriction".
	constructs map[node]string
	sheet      string
}

type unusedConstruct struct {
	line, count int
	subjects    []string
}

func (b *Batch) readRDF(text []byte, parser func(*graph, []byte)) {
	var g graph
	if fault := g.parse(text, parser); fault != nil {
		b.giveUp(origin{line: fault.line}, "%s", fault.message)
		return
	}
	b.readTriples(g.triples, "")
}

// schemaColumn is what a table of RDFS statements has for predicates.
var schemaColumn = regexp.MustCompile(`^(?:rdfs:)?(subClassOf|subPropertyOf|domain|range)$`)

// statesSchema reports whether every row is RDFS. A domain or a range alone may be a plain fact.
func (t *table) statesSchema() (hierarchy bool) {
	for _, row := range t.rows {
		match := schemaColumn.FindStringSubmatch(t.cell(row, "predicate"))
		if match == nil {
			return false
		}
		hierarchy = hierarchy || strings.HasPrefix(match[1], "sub")
	}
	return hierarchy
}

func (t *table) readSchema() {
	var triples []triple
	for _, row := range t.rows {
		if t.complete(row, "subject", "object") {
			predicate := rdfsNS + strings.TrimPrefix(t.cell(row, "predicate"), "rdfs:")
			triples = append(triples, triple{iri(t.cell(row, "subject")), predicate, iri(t.cell(row, "object")), row.Line})
		}
	}
	t.readTriples(triples, t.sheet)
}

func (b *Batch) readTriples(triples []triple, sheet string) {
	s := &schema{b, readVocabulary(triples), map[string]*unusedConstruct{}, map[node]string{}, sheet}
	for _, t := range triples {
		if t.subject.kind == blankNode && t.predicate == rdfNS+"type" && !slices.Contains(classTypes, t.object.value) {
			s.constructs[t.subject] = shortName(t.object.value)
		} else if t.subject.kind == blankNode && strings.HasPrefix(t.predicate, owlNS) && s.constructs[t.subject] == "" {
			s.constructs[t.subject] = shortName(t.predicate)
		}
	}
	classes := 0
	for _, term := range s.terms {
		s.declare(term)
		if term.kind == isCategory {
			classes++
		}
	}
	for _, t := range triples {
		if !s.gaveUp && !s.use(t) {
			s.leaveOut(t)
		}
	}
	for _, construct := range slices.Sorted(maps.Keys(s.unused)) {
		u := s.unused[construct]
		s.note(origin{sheet: sheet, line: u.line}, "cannot use %s (%d in all, as on %s)", construct, u.count, strings.Join(u.subjects, ", "))
	}
	if classes > 1 {
		s.note(origin{}, "unlike in RDF, classes exclude each other unless they share a subclass: add overlaps to those that can share a member")
	}
}

func (s *schema) at(line int) origin { return origin{s.sheet, line, true} }

func (s *schema) declare(term *rdfTerm) {
	at := s.at(term.line)
	s.claim(at, term.name, term.kind, "")
	s.claim(at, term.name, "names", spokenName(cmp.Or(s.labels[term.iri].value, term.name)))
}

// traits are the classes of properties that are keys of a relation.
var traits = map[string]string{
	owlNS + "FunctionalProperty": "functional", owlNS + "InverseFunctionalProperty": "inverse_functional",
	owlNS + "SymmetricProperty": "symmetric", owlNS + "AsymmetricProperty": "antisymmetric", owlNS + "ReflexiveProperty": "reflexive",
}

// links are the properties whose objects are predicates, with the keys that they give.
var links = map[string]string{
	rdfsNS + "subClassOf": "parent", rdfsNS + "subPropertyOf": "parent", rdfsNS + "domain": "domain", rdfsNS + "range": "range",
	owlNS + "inverseOf": "inverse", export.Vocabulary + "overlaps": "overlaps",
}

// use reports whether the triple has been taken, or says nothing that is not so already.
func (s *schema) use(t triple) bool {
	switch term := s.byIRI[t.subject.value]; {
	case t.subject.kind == blankNode:
		// One that is part of an axiom is named with that axiom.
		return t.predicate != rdfNS+"type" || s.isObject[t.subject] || t.object.value == owlNS+"AllDisjointClasses"
	case t.predicate == rdfsNS+"label" || isLabel(t.predicate) && term == nil:
		return true
	case term != nil:
		return s.describe(term, t)
	case s.isMetadata[t.subject.value] || isBuiltIn(t.subject.value):
		return true
	}
	return s.state(t)
}

func (s *schema) describe(term *rdfTerm, t triple) bool {
	at, object := s.at(t.line), t.object.value
	switch key := links[t.predicate]; {
	case t.predicate == rdfNS+"type":
		if traits[object] != "" {
			s.claim(at, term.name, traits[object], "true")
		} else if object == owlNS+"DatatypeProperty" && !term.ranged {
			s.claim(at, term.name, "range", ontology.Text)
		}
		return traits[object] != "" || declaringTypes[object] != "" && object != owlNS+"TransitiveProperty"
	case key != "" && t.object.kind == iriNode:
		if other := s.byIRI[object]; other != nil {
			s.claim(at, term.name, key, other.name)
		} else if key == "range" && !isTop(object) && isBuiltIn(object) {
			s.claim(at, term.name, key, string(kindOfDatatype(object)))
		} else {
			return isTop(object)
		}
	case t.predicate == export.Vocabulary+"valueKind":
		s.claim(at, term.name, "range", object)
	case t.predicate == rdfsNS+"comment" || t.predicate == skosNS+"definition":
		if isEnglish(t.object) {
			s.claim(at, term.name, "description", object)
		}
	case isLabel(t.predicate):
		if isEnglish(t.object) {
			s.claim(at, term.name, "names", object)
		}
	default:
		return t.predicate == owlNS+"disjointWith" && t.object.kind == iriNode
	}
	return true
}

// state takes a statement about an individual.
func (s *schema) state(t triple) bool {
	fact := statement{origin: s.at(t.line), role: Facts, subject: s.individual(t.subject.value), kind: kb.KindEntity}
	switch class, property := s.byIRI[t.object.value], s.byIRI[t.predicate]; {
	case t.predicate == rdfNS+"type" && t.object.kind == iriNode && class != nil:
		fact.predicate, fact.object = kb.IsA, class.name
	case t.predicate == rdfNS+"type" && t.object.kind == iriNode && !isBuiltIn(t.object.value):
		fact.predicate, fact.object = kb.IsA, localName(t.object.value)
	case t.predicate == rdfNS+"type":
		return isTop(t.object.value) || t.object.value == owlNS+"NamedIndividual"
	case isBuiltIn(t.predicate) || s.isMetadata[t.predicate] || t.object.kind == blankNode || !isEnglish(t.object):
		return false
	default:
		if fact.predicate = localName(t.predicate); property != nil {
			fact.predicate = property.name
		}
		if t.object.kind == iriNode {
			fact.object = s.individual(t.object.value)
		} else {
			fact.object, fact.kind = literalValue(t.object)
		}
	}
	s.add(fact)
	return true
}

var (
	numberType = regexp.MustCompile(`(?i)(decimal|integer|double|float|int|long|short|byte|real|rational)$`)
	dateType   = regexp.MustCompile(`#(date|dateTime|dateTimeStamp|gYear|gYearMonth)$`)
)

func kindOfDatatype(datatype string) kb.Kind {
	switch {
	case isBuiltIn(datatype) && numberType.MatchString(datatype), strings.Contains(datatype, "unit/"):
		return kb.KindNumber
	case dateType.MatchString(datatype):
		return kb.KindDate
	}
	return kb.KindText
}

// literalValue also reads the units of the RDF export, which are datatypes.
func literalValue(literal node) (string, kb.Kind) {
	kind := kindOfDatatype(literal.tag)
	if kind != kb.KindNumber {
		return literal.value, kind
	}
	_, unit, _ := strings.Cut(literal.tag, "unit/")
	return plainNumber(literal.value) + " " + unescaped(strings.ReplaceAll(unit, "_", " ")), kind
}

func (s *schema) leaveOut(t triple) {
	construct := shortName(t.predicate)
	switch {
	case t.object.kind == blankNode:
		construct += " with " + cmp.Or(s.constructs[t.object], "a blank node")
	case t.predicate == rdfNS+"type":
		construct = shortName(t.object.value)
	case !isEnglish(t.object):
		construct += " in other languages than English"
	}
	if s.unused[construct] == nil {
		s.unused[construct] = &unusedConstruct{line: t.line}
	}
	u, subject := s.unused[construct], "a blank node"
	if t.subject.kind == iriNode {
		subject = localName(t.subject.value)
	}
	if u.count++; len(u.subjects) < 3 && !slices.Contains(u.subjects, subject) {
		u.subjects = append(u.subjects, subject)
	}
}
