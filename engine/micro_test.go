package engine

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"nell/corpus"
	"nell/internal/fiction"
	"nell/kb"
	"nell/ontology"
)

// Town n lies in country n%5, and its harbour is named after that. The country of
// the first knownTowns is imported.
const knownTowns = 300

func townFact(n int) kb.Fact {
	return atlasFact(fiction.City(n), "in_country", fiction.Country(n%5))
}

// townDocument never names the town's own country in the town's sentence.
func townDocument(n int, text string) corpus.Document {
	return corpus.Document{URL: fmt.Sprint("test:", n), Text: strings.NewReplacer(
		"$T", fiction.City(n), "$H", fiction.River(n%5), "$X", fiction.Country((n+1+n/5%4)%5), "$N", fmt.Sprint(n),
	).Replace(text)}
}

const townText = "$T ships its wool through $H.\nOn day $N, envoys came from $X."

func towns(t *testing.T) Input {
	in := Input{Ontology: must(ontology.Parse("atlas.yaml", []byte(atlasOntology))), Options: Options{Without: []string{"horn"}}}
	docs := []corpus.Document{townDocument(knownTowns+1, "$T does not ship its wool through $H."), townDocument(knownTowns+2, "$T is lovely.\nOn day $N, envoys came from $X.")}
	for n := range knownTowns + 5 {
		if in.Imported = append(in.Imported, atlasFact(fiction.City(n), kb.IsA, "city")); n < knownTowns {
			in.Imported = append(in.Imported, townFact(n))
		}
		if n != knownTowns+1 && n != knownTowns+2 {
			docs = append(docs, townDocument(n, townText))
		}
	}
	in.Corpus = snapshotOf(t, docs...)
	return in
}

func readCountries(beliefs []kb.Belief) (towns []string) {
	for _, b := range beliefs {
		if b.Promoted && b.Predicate == "in_country" && b.Origin == kb.OriginRead {
			towns = append(towns, b.Subject.Name+" "+b.Object.Name)
		}
	}
	slices.Sort(towns)
	return towns
}

func wantCountries(t *testing.T, beliefs []kb.Belief, numbers ...int) {
	t.Helper()
	var want []string
	for _, n := range numbers {
		want = append(want, fiction.City(n)+" "+fiction.Country(n%5))
	}
	if slices.Sort(want); !slices.Equal(readCountries(beliefs), want) {
		t.Errorf("read %v, want %v", readCountries(beliefs), want)
	}
}

func TestTheMicroReaderFollowsCuesAndQuotesThem(t *testing.T) {
	in := towns(t)
	p, outcome := settle(t, in)
	wantCountries(t, outcome.Beliefs, knownTowns, knownTowns+3, knownTowns+4)
	b := find(outcome.Beliefs, fiction.City(knownTowns), "in_country", fiction.Country(0))
	if len(b.Evidence) == 0 || b.Evidence[0].View != "micro" {
		t.Fatalf("the evidence is %+v", b.Evidence)
	}
	if w := b.Evidence[0].Witnesses[0]; w.Quote[w.Spans[1][0]:w.Spans[1][1]] != fiction.River(0) || !strings.Contains(w.Pattern, fiction.River(0)) || w.URL == "" {
		t.Errorf("the witness is %+v", w)
	}

	fresh := townDocument(knownTowns+2, townText+"\nRain falls a lot.\nSheep graze.\nLarks nest in "+fiction.Country(2)+".")
	wantCountries(t, must(p.Quick(t.Context(), snapshotOf(t, fresh))), knownTowns+2)

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	if _, again := settle(t, in); !reflect.DeepEqual(b, find(again.Beliefs, b.Subject.Name, b.Predicate, b.Object.Name)) {
		t.Error("the belief depends on the cores")
	}
	in.Without = append(in.Without, "micro")
	_, outcome = settle(t, in)
	wantCountries(t, outcome.Beliefs)
}

func TestTheMicroReaderLeavesARelationThatFewSubjectsHave(t *testing.T) {
	in := towns(t)
	in.Imported = slices.DeleteFunc(in.Imported, func(f kb.Fact) bool {
		for n := knownTowns * 2 / 5; n < knownTowns; n++ {
			if f == townFact(n) {
				return true
			}
		}
		return false
	})
	_, outcome := settle(t, in)
	wantCountries(t, outcome.Beliefs)
}
