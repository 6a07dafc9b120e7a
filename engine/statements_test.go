package engine

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"nell/corpus"
	"nell/internal/extract"
	"nell/internal/extract/encoder"
	"nell/kb"
	"nell/ontology"
)

const filmOntology = `
categories:
  film:
    seeds: [The Long Harvest, Winter Orchard, A Bridge of Salt, Red Lantern, Night of the Otter, Paper Kingdom]
  person:
    seeds: [Anna Keller, Peter Novak, Maria Santos, David Lindqvist, Helen Okafor, James Whitlock]
relations:
  film_director:
    domain: film
    range: person
    names: [director]
    seeds: [[The Long Harvest, Anna Keller], [Winter Orchard, Peter Novak], [A Bridge of Salt, Maria Santos],
      [Red Lantern, David Lindqvist], [Night of the Otter, Helen Okafor], [Paper Kingdom, James Whitlock]]
`

// newFilmInput has one document for each sentence, after one for each seed pair. Every fact is stated once.
func newFilmInput(t *testing.T, sentences ...string) Input {
	t.Helper()
	o := must(ontology.Parse("test.yaml", []byte(filmOntology)))
	templates := []string{"%s is a 1994 American drama film directed by %s.", "%s is a 2003 comedy film written and directed by %s.", "The film %s was directed by %s."}
	for i, pair := range o.Relations[0].Seeds {
		sentences = append(sentences, fmt.Sprintf(templates[i%len(templates)], pair[0], pair[1]))
	}
	var documents []corpus.Document
	for i, sentence := range sentences {
		documents = append(documents, corpus.Document{URL: fmt.Sprint("test:", i), Text: sentence})
	}
	in := Input{Corpus: snapshotOf(t, documents...), Ontology: o, Extractor: encoder.Compact()}
	for index := range int32(in.Corpus.SentenceCount()) {
		text := in.Corpus.SentenceText(index)
		in.Sentences = append(in.Sentences, extract.Sentence{Index: index, Text: text, Annotation: must(in.Extractor.Annotate(t.Context(), []string{text}))[0]})
	}
	return in
}

const statedOnce = "Silver Meadow is a 1987 British drama film directed by Robert Hansen."

func TestAFactStatedOnceIsBelievedAndCited(t *testing.T) {
	in := newFilmInput(t, statedOnce)
	_, outcome := settle(t, in)
	belief := find(outcome.Beliefs, "Silver Meadow", "film_director", "Robert Hansen")
	i := slices.IndexFunc(belief.Evidence, func(e kb.Evidence) bool { return e.View == ViewStatement })
	if !belief.Promoted || i < 0 {
		t.Fatalf("got %+v, expected a belief with the statement view's evidence", belief)
	}
	if citation := belief.Evidence[i].Witnesses[0]; citation.Quote != statedOnce || !slices.Equal(citation.Spans, [][2]int{{0, 13}, {55, 68}}) || citation.URL != "test:0" {
		t.Errorf("the citation is %+v", citation)
	}
	if !find(outcome.Beliefs, "Silver Meadow", kb.IsA, "film").Promoted || !find(outcome.Beliefs, "Robert Hansen", kb.IsA, "person").Promoted {
		t.Error("the arguments are not believed to be a film and a person")
	}
	for _, state := range outcome.Predicates {
		if len(state.MissingSeeds) > 0 {
			t.Errorf("%s reports seeds that the text has as missing: %q", state.Predicate, state.MissingSeeds)
		}
	}

	in.Without = []string{ViewStatement}
	if _, outcome = settle(t, in); find(outcome.Beliefs, "Silver Meadow", "film_director", "Robert Hansen").Promoted {
		t.Error("the other views alone believe it, so the test shows nothing")
	}
}

func TestWhatIsNotAssertedIsNotBelieved(t *testing.T) {
	for _, sentence := range []string{
		"Silver Meadow was not directed by Robert Hansen.",
		"The film Silver Meadow may have been directed by Robert Hansen.",
		"It is a myth that the film Silver Meadow was directed by Robert Hansen.",
		"If the film Silver Meadow was directed by Robert Hansen, much will change.",
		"Was the film Silver Meadow directed by Robert Hansen?",
	} {
		if _, outcome := settle(t, newFilmInput(t, sentence)); find(outcome.Beliefs, "Silver Meadow", "film_director", "Robert Hansen").Promoted {
			t.Errorf("%q is believed", sentence)
		}
	}
	if _, outcome := settle(t, newFilmInput(t, "The film Silver Meadow was directed by Robert Hansen.")); !find(outcome.Beliefs, "Silver Meadow", "film_director", "Robert Hansen").Promoted {
		t.Error("the plain assertion is not believed")
	}
}

func TestAVerdictOutranksAStatement(t *testing.T) {
	in := newFilmInput(t, statedOnce)
	in.Verdicts = []kb.Verdict{{Fact: isA("Silver Meadow", "film")}}
	_, outcome := settle(t, in)
	if find(outcome.Beliefs, "Silver Meadow", kb.IsA, "film").Promoted || find(outcome.Beliefs, "Silver Meadow", "film_director", "Robert Hansen").Promoted {
		t.Error("a rejected film, or its director, is believed")
	}
}

func TestConcludingEveryRoundChangesNothing(t *testing.T) {
	in := newFilmInput(t, statedOnce)
	_, expected := settle(t, in)
	p := must(NewPass(t.Context(), in))
	for !must(p.Step(t.Context())) {
		must(p.Outcome(t.Context()))
	}
	if actual := must(p.Outcome(t.Context())); !reflect.DeepEqual(actual.Beliefs, expected.Beliefs) {
		t.Errorf("got %v, expected %v", actual.Beliefs, expected.Beliefs)
	}
}
