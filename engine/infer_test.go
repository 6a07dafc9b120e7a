package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nell/corpus"
	"nell/inference"
	"nell/internal/fiction"
	"nell/kb"
	"nell/ontology"
)

const atlasOntology = `
categories: {city: {}, state: {}, country: {}}
relations:
  in_state: {domain: city, range: state}
  state_in: {domain: state, range: country}
  in_country: {domain: city, range: country, functional: true}
`

// In the atlas, city n lies in region n%atlasRegions, and region n in country n%10.
const atlasRegions = 20

func atlasRegion(n int) string { return fiction.River(500 + n%atlasRegions) }

func atlasFact(subject, predicate, object string) kb.Fact {
	f := kb.Fact{Subject: kb.Entity{Name: subject}, Predicate: predicate, Object: kb.Value{Kind: kb.KindEntity, Name: object}}
	if predicate == kb.IsA {
		f.Object.Kind = kb.KindCategory
	}
	return f
}

func atlasCountry(city int) kb.Fact {
	return atlasFact(fiction.City(city), "in_country", fiction.Country(city%10))
}

// newAtlas knows 100 cities, and the country of the first 80. It has their
// regions as facts, or else only in documents, where they are of no category.
func newAtlas(t *testing.T, asFacts bool) Input {
	o, err := ontology.Parse("atlas.yaml", []byte(atlasOntology))
	if err != nil {
		t.Fatal(err)
	}
	in := Input{Ontology: o}
	var docs []corpus.Document
	state := func(subject, predicate, object, sentence string) {
		if asFacts {
			in.Imported = append(in.Imported, atlasFact(subject, predicate, object))
		} else {
			docs = append(docs, corpus.Document{URL: "test:" + subject, Title: subject, Text: fmt.Sprintf(sentence, subject, object)})
		}
	}
	for n := range 100 {
		state(fiction.City(n), "in_state", atlasRegion(n), "%s is a town in %s.")
		if in.Imported = append(in.Imported, atlasFact(fiction.City(n), kb.IsA, "city")); n < 80 {
			in.Imported = append(in.Imported, atlasCountry(n))
		}
		if n < atlasRegions {
			state(atlasRegion(n), "state_in", fiction.Country(n%10), "%s is a county of %s.")
		}
	}
	store, err := corpus.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	id, err := store.Write(t.Context(), docs)
	if err != nil {
		t.Fatal(err)
	}
	if in.Corpus, err = store.Snapshot(t.Context(), []corpus.SegmentID{id}, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { in.Corpus.Close() })
	return in
}

// atlasBeliefs runs one round, and returns the beliefs and candidates.
func atlasBeliefs(t *testing.T, in Input) map[kb.Fact]kb.Belief {
	p, err := NewPass(t.Context(), in)
	if err == nil {
		_, err = p.Step(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := p.Outcome(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	beliefs := map[kb.Fact]kb.Belief{}
	for _, b := range outcome.Beliefs {
		if _, twice := beliefs[b.Fact]; twice {
			t.Errorf("the outcome has %v twice", b.Fact)
		}
		beliefs[b.Fact] = b
	}
	return beliefs
}

func TestInfersThroughANameOfNoCategory(t *testing.T) {
	b := atlasBeliefs(t, newAtlas(t, false))[atlasCountry(93)]
	if !b.Promoted || b.Origin != kb.OriginInferred {
		t.Fatalf("got %+v", b)
	}
	var quotes string
	for _, e := range b.Evidence {
		for _, w := range e.Witnesses {
			quotes += w.Quote
		}
	}
	if !strings.Contains(quotes, fiction.City(93)+" is a town in "+atlasRegion(93)) {
		t.Errorf("the quotes are %q", quotes)
	}
}

func TestVerdictsOutrankInference(t *testing.T) {
	in := newAtlas(t, true)
	conclusion, premise := atlasCountry(91), atlasFact(fiction.City(92), "in_state", atlasRegion(92))
	in.Verdicts = []kb.Verdict{{Fact: &conclusion}, {Fact: &premise}}
	beliefs := atlasBeliefs(t, in)
	for city, want := range map[int]bool{91: false, 92: false, 93: true} {
		if b := beliefs[atlasCountry(city)]; b.Promoted != want {
			t.Errorf("city %d has %+v", city, b)
		}
	}
}

func TestRulesObjectToAnotherValue(t *testing.T) {
	in := newAtlas(t, true)
	wrong := atlasFact(fiction.City(93), "in_country", fiction.Country(4))
	in.Proposed = []kb.Belief{{Fact: wrong, Confidence: 0.99}}
	coupled := atlasBeliefs(t, in)
	in.Without = []string{inference.ViewHorn}
	b, alone := coupled[wrong], atlasBeliefs(t, in)[wrong]
	objects := func(e kb.Evidence) bool { return e.View == inference.ViewHorn && e.Score < 0.2 }
	if b.Promoted || b.Confidence > alone.Confidence/2 || !slices.ContainsFunc(b.Evidence, objects) {
		t.Errorf("with rules %+v, and without them %+v", b, alone)
	}
	if !coupled[atlasCountry(93)].Promoted {
		t.Error("the right value is not inferred")
	}
}
