package importer

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// The sheets below have the shape, and the kinds of slip, of NELL's own.
var (
	categorySheet = strings.ReplaceAll(`categoryName|humanFormat|generalizations|mutexExceptions|knownNegatives|seedInstances|seedExtractionPatterns|author
everyPromotedThing|%s is {something}
sportsCoach|%s is a {trainer}|everyPromotedThing|athlete :siblings||“Ann Q . Lee”,”Bo Diaz” Cy "Avon"|"coaches such as _"|someone
athlete||everyPromotedThing|||"Cy" "Di 's twin"
river||everyPromotedThing||"sea"|"Avon" "U . S . River"
`, "|", "\t")
	relationSheet = strings.ReplaceAll(`relationName|humanFormat|generalizations|domain|range|antireflexive|antisymmetric|inverse|seedInstances|nrOfValues
relatedTo|||everyPromotedThing|everyPromotedThing|false|false|relatedTo||any
coachedBy|arg1 {trains under} arg2|relatedTo|athlete|sportscoach|true|true|coaches|{"Di", "Bo Diaz"}{“Ed” “Cy”} {"Flo",""Cy"}|1
swims||coaches|athlete|river|true|true|swumBy||any
rivals||relatedTo|athlete|athlete|true|true|rivals||any
`, "|", "\t")
)

func TestNELLSheets(t *testing.T) {
	first, _ := into(t, "", "categories.tsv", categorySheet)
	wantAll(t, first.Notes, "columns not used: author", `3 left out: sportsCoach's overlaps: :siblings, since unknown overlap ":siblings"}`, `left out: "Avon" is a seed of`)
	second, o := into(t, string(first.Ontology), "relations.tsv", relationSheet)
	wantAll(t, second.Notes, `3 left out: {"Flo",""Cy"} is not a pair`, "4 left out: swims's parent: coaches, since swims links athlete to river, but its parent", "5 left out: rivals's antisymmetric: true, since rivals is both symmetric and antisymmetric")
	coach, coached := o.Category("sportscoach"), o.Relation("coachedBy")
	wantAll(t, fmt.Sprintf("%q", [][]string{coach.Names, coach.Seeds, coach.Patterns, o.Category("athlete").Seeds, o.Category("river").Seeds}),
		`["sports coach" "trainer"] ["Ann Q. Lee" "Bo Diaz" "Cy"] ["coaches such as _"] ["Cy" "Di's twin"] ["U.S. River"]`)
	if !coached.Functional || !coached.Antisymmetric || coached.Inverse != "coaches" || len(coached.Seeds) != 2 || !o.Relation("rivals").Symmetric || len(o.Relations) != 4 {
		t.Errorf("got\n%s", second.Ontology)
	}
	for _, content := range []string{categorySheet, relationSheet, "subject\tproperty\tobject\ncoaches\tdomain\tsportscoach\nathlete\tsubClassOf\teverypromotedthing\n"} {
		if again, _ := into(t, string(second.Ontology), "again.tsv", content); !slices.Equal(again.Ontology, second.Ontology) {
			t.Errorf("what was known already changed the ontology to\n%s", again.Ontology)
		}
	}
}

func TestNELLExports(t *testing.T) {
	p, _ := into(t, atlas, "beliefs.tsv", strings.ReplaceAll(`Entity|Relation|Value|Iteration of Promotion|Probability|Entity literalStrings|Best Entity literalString
concept:city:la_paz|generalizations|concept:city|3|0.93|"La-Paz" "La Paz" |La-Paz
concept:city:sucre|concept:capital_of|concept:country:new_bolivia|4|0.99
`, "|", "\t"))
	if got := stated(p); got != "La Paz is_a city; new bolivia capital sucre" {
		t.Errorf("got %s", got)
	}
	p, _ = into(t, atlas, "candidates.tsv", "Entity\tRelation\tValue\tCandidate Probability\nconcept:city:oruro\tcandidate:generalizations\tconcept:city\t[0.5, 0.75]\n")
	if len(p.Proposed) != 1 || p.Proposed[0].Confidence != 0.75 {
		t.Errorf("got %+v", p)
	}
}

func TestAllOfNELLsOntology(t *testing.T) {
	text := ""
	for _, name := range []string{"categories.tsv", "relations.tsv"} {
		content, err := os.ReadFile("../../shared/data/nell/" + name)
		if err != nil {
			t.Skip(err)
		}
		p, o := into(t, text, name, string(content))
		if text = string(p.Ontology); len(o.Categories) != 290 || name == "relations.tsv" && (len(o.Relations) != 459 || p.Seeds < 9000) {
			t.Errorf("%s: %d categories, %d relations, %d seeds", name, len(o.Categories), len(o.Relations), p.Seeds)
		}
	}
}
