package importer

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"nell/ontology"
)

var zooFiles = map[string]func(*graph, []byte){"testdata/zoo.ttl": parseTurtle, "testdata/zoo.owl": parseRDFXML}

func fixture(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestOWL(t *testing.T) {
	for path := range zooFiles {
		p, o := into(t, "", "stdin", string(fixture(t, path)))
		var got []string
		for _, c := range o.Categories {
			got = append(got, fmt.Sprintf("%s %q %s %s;", c.Name, c.Names, c.Parents, c.Description))
		}
		for _, r := range o.Relations {
			got = append(got, fmt.Sprintf("%s %s %s %s %v;", r.Name, r.Domain, r.Range, r.Inverse, r.Functional))
		}
		wantAll(t, got, `BigCat ["big cat"] [Animal] A "big" cat, of any coat;`, `night_keeper ["night keeper"] [Keeper]`,
			"eats Animal thing  false", "has_keeper Animal Keeper keeps true", "weight Animal number", "born Animal date")
		wantAll(t, p.Notes, "cannot use rdfs:subClassOf with owl:Restriction (1 in all, as on BigCat)", "cannot use owl:TransitiveProperty",
			"cannot use rdfs:range with owl:unionOf", "classes exclude each other")
		if got := stated(p); got != "Léo born 2019-04-01; Léo has_keeper Ana Ruiz; Léo is_a BigCat; Léo weight 190" || len(p.Notes) != 4 {
			t.Errorf("%s: got %s, and the notes %v", path, got, p.Notes)
		}
	}
}

func TestACycleOfClassesIsBroken(t *testing.T) {
	p, o := into(t, "", "c.ttl", "@prefix : <a:> . @prefix s: <"+rdfsNS+"> .\n:A s:subClassOf :B .\n:B s:subClassOf :A , :B .")
	if wantAll(t, p.Notes, "since the parents form a cycle"); len(o.Categories) != 2 {
		t.Errorf("got\n%s", p.Ontology)
	}
}

func TestNamesakesStayApart(t *testing.T) {
	p, _ := into(t, "", "c.ttl", "@prefix : <a:> . @prefix s: <"+rdfsNS+`> . :Q1 a :town ; s:label "Salem" . :Salem_Oregon a :town ; s:label "Salem" .`)
	if got := stated(p); got != "Salem (Q1) is_a town; Salem Oregon is_a town" {
		t.Errorf("got %s", got)
	}
}

// spelled lists triples without what two parsers may spell differently: the
// labels of blank nodes, and the datatypes of bare numbers.
func spelled(t *testing.T, text []byte, parser func(*graph, []byte)) (lines []string) {
	t.Helper()
	var g graph
	if fault := g.parse(text, parser); fault != nil {
		t.Fatalf("%+v", fault)
	}
	spell := func(n node) node {
		if n.kind == blankNode {
			n.value = ""
		}
		if n.tag = strings.ToLower(n.tag); numberType.MatchString(n.tag) {
			n.tag = "number"
		}
		return n
	}
	for _, tr := range g.triples {
		lines = append(lines, fmt.Sprintf("%#v %s %#v", spell(tr.subject), tr.predicate, spell(tr.object)))
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

const awkwardTurtle = `@base <http://example.org/a/b/c> . @prefix p.q: <../d/> . @prefix : <#> . BASE <e/>
<f> p.q:g.h p.q:i\,j%20k, :, :0, <../l#é>, </m?n>, -1, +.5, 1.e3, true .  # a comment
[] :p [ :q () ; ; :r ( 1 ( "x" ) [] ) ] . [ :s _:b.1 ] . _:b.1 a :t.
:u :v '''it's "a"
line\t\U0001F642''', "", 'a#b\\'@en-US, "1"^^:w, """""x" """ .`

func TestTheParsersAgreeWithRaptor(t *testing.T) {
	if _, err := exec.LookPath("rapper"); err != nil {
		t.Skip("no rapper: install raptor2-utils")
	}
	convert := func(text []byte, from, to string) []byte {
		command := exec.Command("rapper", "-q", "-i", from, "-o", to, "-", "http://example.org/")
		command.Stdin = bytes.NewReader(text)
		out, err := command.Output()
		if err != nil {
			t.Fatalf("rapper: %v", err)
		}
		return out
	}
	for _, turtle := range [][]byte{fixture(t, "testdata/zoo.ttl"), []byte(awkwardTurtle)} {
		want := spelled(t, convert(turtle, "turtle", "ntriples"), parseTurtle)
		for name, got := range map[string][]string{
			"Turtle":  spelled(t, turtle, parseTurtle),
			"RDF/XML": spelled(t, convert(turtle, "turtle", "rdfxml"), parseRDFXML),
		} {
			if !slices.Equal(got, want) {
				t.Errorf("%s:\n%s\nRaptor:\n%s", name, strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		}
	}
}

func TestBothSyntaxesGiveOneGraph(t *testing.T) {
	turtle, xml := spelled(t, fixture(t, "testdata/zoo.ttl"), parseTurtle), spelled(t, fixture(t, "testdata/zoo.owl"), parseRDFXML)
	if !slices.Equal(turtle, xml) {
		t.Errorf("Turtle:\n%s\nRDF/XML:\n%s", strings.Join(turtle, "\n"), strings.Join(xml, "\n"))
	}
}

// FuzzImport wants of any file either its faults, or a plan that can be stored.
func FuzzImport(f *testing.F) {
	for path := range zooFiles {
		f.Add(string(fixture(f, path)), true, false)
	}
	for _, content := range []string{awkwardTurtle, categorySheet, relationSheet, "subject;predicate;object;label\nLima;height;1,5;1\na;is_a;b;0\n",
		"category,seed\ncity,Lima\n", "a\tb\tc\nc\tis_a\td\n", `{"subject":"a","predicate":"borders","object":{"name":"b"},"evidence":["a b"]}`,
		"Entity\tRelation\tValue\tProbability\nconcept:a:b\tconcept:c\td\t1\n", "subject,property,object\na,subClassOf,b\nc,domain,a\n"} {
		f.Add(content, false, false)
		f.Add(content, true, true)
	}
	f.Fuzz(func(t *testing.T, content string, provisional, seeds bool) {
		as := map[bool]Role{true: Seeds}[seeds]
		p, err := plan("f", content, as, Target{Text: []byte(atlas), Provisional: provisional, NewPredicates: true})
		if faults := new(Error); errors.As(err, &faults) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		o, err := ontology.Parse("", p.Ontology)
		if err != nil {
			t.Fatal(err)
		}
		for _, candidate := range p.Proposed {
			p.Facts = append(p.Facts, candidate.Fact)
		}
		for _, fact := range p.Facts {
			if fact.Validate() != nil || o.Category(fact.Group()) == nil && o.Relation(fact.Group()) == nil {
				t.Errorf("cannot store %q", fact)
			}
		}
	})
}

// FuzzRDFParsers wants triples or a syntax error on a line of the file, and no panic.
func FuzzRDFParsers(f *testing.F) {
	for path := range zooFiles {
		f.Add(fixture(f, path))
	}
	f.Add([]byte(awkwardTurtle))
	f.Add([]byte(`<a:b> <a:c> "d\u00e9"@en <a:g> .`))
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, parser := range zooFiles {
			var g graph
			if fault := g.parse(text, parser); fault != nil && (fault.line < 1 || fault.line > 1+bytes.Count(text, []byte("\n"))) {
				t.Errorf("%+v", fault)
			}
		}
	})
}

func TestAFileCutShortIsRefusedOrEndsAtAStatement(t *testing.T) {
	for path, parser := range zooFiles {
		text := bytes.TrimSpace(fixture(t, path))
		for end := range len(text) {
			var g graph
			last := bytes.TrimSpace(text[:end])
			if g.parse(text[:end], parser) == nil && len(g.triples) > 0 && !bytes.HasSuffix(last, []byte(".")) {
				t.Fatalf("%s passes for whole at %q", path, last[len(last)-20:])
			}
		}
	}
}
