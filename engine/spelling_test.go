package engine

import (
	"fmt"
	"slices"
	"testing"

	"nell/corpus"
	"nell/internal/fiction"
	"nell/kb"
	"nell/ontology"
)

func TestPredicatesLearnTheSameHoweverTheirNamesAreTyped(t *testing.T) {
	docs := []corpus.Document{{URL: "test:book", Text: "They read Village twice. We liked Market Town and Greek God."}}
	for n := range 12 {
		docs = append(docs, corpus.Document{URL: fmt.Sprint("test:", n), Text: fmt.Sprintf(
			"%s is a village. %s is a market town. %[1]s trades with %[2]s. %s is a Greek god.", fiction.Country(n), fiction.City(n), fiction.River(n))})
	}
	snapshot := snapshotOf(t, docs...)
	learn := func(village, town, god, trades string) (learned []string) {
		o := must(ontology.Parse("test.yaml", fmt.Appendf(nil,
			"categories: {%s: {seeds: [%s]}, %s: {seeds: [%s]}, %s: {seeds: [%s]}}\nrelations: {%s: {domain: %[1]s, range: %[3]s}}",
			village, fiction.Country(0), town, fiction.City(0), god, fiction.River(0), trades)))
		_, outcome := settle(t, Input{Corpus: snapshot, Ontology: o})
		for _, b := range outcome.Beliefs {
			if b.Origin != kb.OriginSeed {
				learned = append(learned, fmt.Sprintf("%s %v %.2f", b.Subject.Name, ontology.NameParts(b.Group()), b.Confidence))
			}
		}
		return slices.Sorted(slices.Values(learned))
	}
	want := learn("village", "market_town", "Greek_god", "trades_with")
	if len(want) < 33 {
		t.Fatalf("learned only %q", want)
	}
	for _, names := range [][4]string{
		{"Village", "Market Town", "Greek God", "Trades With"}, {"Village", "MarketTown", "Greek_God", "tradesWith"}, {"VILLAGE", "market-town", "Greek_god", "trades-with"},
	} {
		if got := learn(names[0], names[1], names[2], names[3]); !slices.Equal(got, want) {
			t.Errorf("%q learned\n%q, want\n%q", names, got, want)
		}
	}
}
