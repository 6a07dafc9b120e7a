package engine

import (
	"fmt"
	"strings"
	"testing"

	"nell/corpus"
	"nell/internal/fiction"
	"nell/kb"
	"nell/ontology"
)

func TestASeedMayGiveOnlyTheSurnameAndTheYear(t *testing.T) {
	var docs []corpus.Document
	name := func(n int) string { return "Anna Maria " + fiction.River(n) }
	for n := range 20 {
		docs = append(docs, corpus.Document{URL: fmt.Sprint("test:", n), Title: name(n), Text: fmt.Sprintf(
			"%s is a composer. She first drew breath on 3 March %d. She wrote a mass in %d.", name(n), 1700+n, 1750+n)})
	}
	file := "categories:\n  composer:\n    seeds: [" + name(10) + ", " + name(11) + ", " + name(12) + "]\n" +
		"relations:\n  nativity:\n    domain: composer\n    range: date\n    functional: true\n    seeds:\n"
	for n := range 6 {
		file += fmt.Sprintf("      - [%s, %d]\n", fiction.River(n), 1700+n)
	}
	_, outcome := settle(t, Input{Corpus: snapshotOf(t, docs...), Ontology: must(ontology.Parse("test.yaml", []byte(file)))})
	if b := find(outcome.Beliefs, name(15), "nativity", "1715-03-03"); !b.Promoted {
		t.Errorf("not learned: %+v", b)
	}
	if missing := outcome.Predicates[1].MissingSeeds; len(missing) > 0 {
		t.Errorf("said to be missing: %q", missing)
	}
}

func TestAMonthIsNoPlaceHoweverAlikeTheirUses(t *testing.T) {
	uses := "The government of $ raised taxes. The president of $ spoke to the army. The last census counted 1000 farms in $. They toured " +
		fiction.Country(1) + ", $ and " + fiction.Country(2) + "."
	var docs []corpus.Document
	for _, name := range []string{"November", fiction.Country(50)} {
		docs = append(docs, corpus.Document{URL: "test:" + name, Text: strings.ReplaceAll(uses, "$", name)})
	}
	_, outcome := settle(t, gazetteer(t, docs...))
	month, country := find(outcome.Beliefs, "November", kb.IsA, "country"), find(outcome.Beliefs, fiction.Country(50), kb.IsA, "country")
	if month.Promoted || month.Confidence > country.Confidence-0.2 {
		t.Errorf("the month has %.2f, and a country in the same sentences %.2f", month.Confidence, country.Confidence)
	}
}
