package importer

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"nell/kb"
	"nell/kb/export"
	"nell/ontology"
)

// vocabulary says what the IRIs of a graph are, and what to call them.
type vocabulary struct {
	// terms are the classes and properties, in the order of the file.
	terms  []*rdfTerm
	byIRI  map[string]*rdfTerm
	labels map[string]node
	// isMetadata holds the ontology itself, annotation properties, and the export's provenance.
	isMetadata map[string]bool
	isObject   map[node]bool // blank nodes only
	// namesakes counts the individuals of each label.
	namesakes map[string]int
}

type rdfTerm struct {
	iri, name string
	kind      string // isCategory or isRelation
	line      int
	// ranged means that the file gives it a range.
	ranged bool
}

var classTypes = []string{owlNS + "Class", rdfsNS + "Class"}

// declaringTypes are the types that make a class or a property of their subject.
var declaringTypes = func() map[string]string {
	kinds := map[string]string{classTypes[0]: isCategory, classTypes[1]: isCategory, rdfNS + "Property": isRelation}
	for kind := range strings.FieldsSeq("Object Datatype Functional InverseFunctional Symmetric Asymmetric Reflexive Irreflexive Transitive") {
		kinds[owlNS+kind+"Property"] = isRelation
	}
	return kinds
}()

// implied gives what RDFS says of the subject and of the object of its properties.
var implied = map[string][2]string{
	rdfsNS + "subClassOf": {isCategory, isCategory}, rdfsNS + "subPropertyOf": {isRelation, isRelation},
	rdfsNS + "domain": {isRelation, isCategory}, rdfsNS + "range": {isRelation, isCategory}, owlNS + "inverseOf": {isRelation, isRelation},
}

func readVocabulary(triples []triple) vocabulary {
	v := vocabulary{byIRI: map[string]*rdfTerm{}, labels: map[string]node{}, isMetadata: map[string]bool{}, isObject: map[node]bool{}}
	for _, t := range triples {
		v.survey(t)
	}
	for _, t := range triples {
		if kinds, ok := implied[t.predicate]; ok && !v.isMetadata[t.subject.value] {
			v.addTerm(t.subject, kinds[0], t.line)
			v.addTerm(t.object, kinds[1], t.line)
		} else if t.predicate == rdfNS+"type" && declaringTypes[t.object.value] != "" {
			v.addTerm(t.subject, declaringTypes[t.object.value], t.line)
		}
		if term := v.byIRI[t.subject.value]; term != nil {
			term.ranged = term.ranged || t.predicate == rdfsNS+"range" || t.predicate == export.Vocabulary+"valueKind"
		}
	}
	v.nameTerms()
	v.findNamesakes()
	return v
}

func (v *vocabulary) survey(t triple) {
	subject := t.subject.value
	switch {
	case t.object.kind == blankNode:
		v.isObject[t.object] = true
	case t.predicate == rdfsNS+"label" || t.predicate == skosNS+"prefLabel":
		if _, labelled := v.labels[subject]; !labelled && isEnglish(t.object) && t.subject.kind == iriNode {
			v.labels[subject] = t.object
		}
	case t.predicate == rdfNS+"type":
		if slices.Contains([]string{owlNS + "Ontology", owlNS + "AnnotationProperty", rdfsNS + "Datatype"}, t.object.value) {
			v.isMetadata[subject] = true
		}
	case t.predicate == export.Vocabulary+"confidence", t.predicate == export.Vocabulary+"past", t.predicate == export.Vocabulary+"mergedBecause":
		v.isMetadata[subject] = true
	case t.predicate == export.Vocabulary+"evidence" || t.predicate == export.Vocabulary+"witness":
		v.isMetadata[t.object.value] = true
	}
}

func (v *vocabulary) addTerm(n node, kind string, line int) {
	if n.kind == iriNode && v.byIRI[n.value] == nil && !isBuiltIn(n.value) && !v.isMetadata[n.value] {
		v.byIRI[n.value] = &rdfTerm{iri: n.value, kind: kind, line: line}
		v.terms = append(v.terms, v.byIRI[n.value])
	}
}

// opaque matches ids such as Q5 and GO_0008150, in whose place a label is used.
var opaque = regexp.MustCompile(`^[A-Za-z]{0,10}[_:]?\d+$`)

// nameTerms keeps a property apart from a class of its name: author and Author.
func (v *vocabulary) nameTerms() {
	taken := map[string]bool{kb.IsA: true}
	for _, term := range v.terms {
		if term.name = localName(term.iri); opaque.MatchString(term.name) && v.labels[term.iri].value != "" {
			term.name = v.labels[term.iri].value
		}
		taken[ontology.Key(term.name)] = taken[ontology.Key(term.name)] || term.kind == isCategory
	}
	for _, term := range v.terms {
		if term.kind == isRelation && taken[ontology.Key(term.name)] {
			term.name = "has_" + term.name
		}
	}
}

// findNamesakes finds the labels that several individuals share. The export's
// further senses do not count: learning tells those apart again.
func (v *vocabulary) findNamesakes() {
	v.namesakes = map[string]int{}
	for id, label := range v.labels {
		if v.byIRI[id] == nil && !exportedSense.MatchString(id) {
			v.namesakes[label.value]++
		}
	}
}

var exportedSense = regexp.MustCompile(`entity/[^/:]+:[^/:]+$`)

// individual returns a label, or else the end of the IRI as words, or both if
// the label alone would merge two things.
func (v *vocabulary) individual(id string) string {
	label := v.labels[id].value
	if label != "" && v.namesakes[label] <= 1 {
		return label
	}
	words := strings.ReplaceAll(localName(id), "_", " ")
	if strings.HasPrefix(words, label) {
		return words
	}
	return label + " (" + words + ")"
}

// localName returns what follows an IRI's namespace.
func localName(id string) string {
	id = strings.TrimRight(id, "/#")
	start := strings.LastIndexAny(id, "/#")
	if start < 0 {
		start = strings.LastIndexByte(id, ':')
	}
	return unescaped(id[start+1:])
}

var builtIn = map[string]string{rdfNS: "rdf", rdfsNS: "rdfs", owlNS: "owl", xsdNS: "xsd", skosNS: "skos"}

func namespaceOf(id string) string { return id[:strings.LastIndexByte(id, '#')+1] }

// isBuiltIn reports whether an IRI belongs to RDF's own languages.
func isBuiltIn(id string) bool { return builtIn[namespaceOf(id)] != "" && namespaceOf(id) != skosNS }

func shortName(id string) string {
	if prefix := builtIn[namespaceOf(id)]; prefix != "" {
		return prefix + ":" + localName(id)
	}
	return localName(id)
}

func isTop(id string) bool {
	return slices.Contains([]string{owlNS + "Thing", rdfsNS + "Resource", owlNS + "topObjectProperty", owlNS + "topDataProperty"}, id)
}

func isLabel(predicate string) bool {
	return predicate == skosNS+"prefLabel" || predicate == skosNS+"altLabel"
}

// isEnglish accepts any node but a literal in another language.
func isEnglish(n node) bool {
	language, _, _ := strings.Cut(n.tag, "-")
	return !strings.HasPrefix(language, "@") || strings.EqualFold(language, "@en")
}

// spokenName gives "sports team" for sportsTeam and Sports_Team, and keeps an acronym's capitals.
func spokenName(name string) string {
	words := strings.Fields(wordBreak.ReplaceAllString(strings.ReplaceAll(name, "_", " "), "$1$3 $2$4"))
	for i, word := range words {
		if len(word) == 1 || strings.ContainsFunc(word, unicode.IsLower) {
			words[i] = strings.ToLower(word)
		}
	}
	return strings.Join(words, " ")
}

var wordBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})`)
