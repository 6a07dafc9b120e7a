package reader

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nell/internal/fiction"
	"nell/kb"
	"nell/ontology"
	"nell/reader/openie"
)

const testOntology = `
categories:
  person: {}
  painter: {parent: person, seeds: [Rembrandt, Claude Monet]}
  painting: {seeds: [Mona Lisa]}
  city: {names: [city, town], seeds: [Lima, Ulm, Paris, "Paris, Texas"]}
  country: {seeds: [Peru, Chile, Turkey, Italy, France]}
  state: {seeds: [Texas]}
  river: {seeds: [Nile]}
  bird: {seeds: [owl, turkey]}
  company: {seeds: [Acme]}
  drug: {seeds: [aspirin]}
  disease: {seeds: [migraine]}
relations:
  painted: {domain: painter, range: painting}
  painted_in: {domain: painting, range: date}
  born_in: {domain: person, range: city}
  birth_date: {domain: person, range: date}
  city_in_country: {domain: city, range: country}
  city_in_state: {domain: city, range: state}
  river_in_country: {domain: river, range: country}
  country_capital: {domain: country, range: city, names: [capital]}
  borders: {domain: country, range: country, symmetric: true}
  ceo: {domain: company, range: person}
  city_population: {domain: city, range: number}
  treats: {domain: drug, range: disease, patterns: [arg1 is a cure for arg2]}
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func testOptions(patterns ...kb.Pattern) Options {
	o := must(ontology.Parse("test.yaml", []byte(testOntology)))
	return Options{Graph: Seeds(o, func(Fact) bool { return false }), Vocabulary: NewVocabulary(o, patterns, nil)}
}

// readAll joins the passages of a text.
func readAll(r *Reader, request Request) (all Passage) {
	must(0, r.Read(context.Background(), request, func(p Passage) error {
		all.Pipeline, all.Mentions = p.Pipeline, append(all.Mentions, p.Mentions...)
		all.Triples, all.Statements = append(all.Triples, p.Triples...), append(all.Statements, p.Statements...)
		return nil
	}))
	return all
}

// asserted lists the facts that a text asserts, in order and each once.
func asserted(p Passage) string {
	var facts []string
	for _, s := range p.Statements {
		if s.Mood == openie.Asserted {
			facts = append(facts, s.Subject+" "+s.Predicate+" "+s.Object)
		}
	}
	slices.Sort(facts)
	return strings.Join(slices.Compact(facts), "; ")
}

func wantAsserted(t *testing.T, r *Reader, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := asserted(readAll(r, Request{Text: text})); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

const rembrandt = "Rembrandt painted The Storm on the Sea of Galilee. It was painted in 1633."

func TestRembrandt(t *testing.T) {
	wantAsserted(t, New(testOptions()), map[string]string{
		rembrandt: "Rembrandt painted The Storm on the Sea of Galilee; The Storm on the Sea of Galilee painted_in 1633",
	})
	var triples []string
	for _, triple := range readAll(New(Options{}), Request{Text: rembrandt}).Triples {
		triples = append(triples, triple.Subject+"|"+triple.Relation+"|"+triple.Object)
	}
	if want := []string{"Rembrandt|painted|The Storm on the Sea of Galilee", "The Storm on the Sea of Galilee|was painted in|1633"}; !slices.Equal(triples, want) {
		t.Errorf("with no graph: %q", triples)
	}
}

func TestWaysToStateARelation(t *testing.T) {
	cases := map[string]string{
		"Claude Monet was born in Paris on 14 November 1840.": "Claude Monet birth_date 1840-11-14; Claude Monet born_in Paris",
		"Mona Lisa was painted by Rembrandt.":                 "Rembrandt painted Mona Lisa",
		"Peru borders Chile and Italy.":                       "Peru borders Chile; Peru borders Italy",
		"Lima has a population of 9,700,000.":                 "Lima city_population 9700000",
		"Zorvath is a small town in Peru.":                    "Zorvath city_in_country Peru; Zorvath is_a city",
		"Zorvath is an Italian town.":                         "Zorvath city_in_country Italy; Zorvath is_a city",
		"The Nile flows through Chile.":                       "Nile river_in_country Chile",
		"She flew to Ulm, Peru.":                              "Ulm city_in_country Peru",
		"Aspirin is used to treat headaches.":                 "aspirin treats headache",
		"Aspirin is a cure for migraine.":                     "aspirin treats migraine",
		"Acme is large. Its CEO is Jane Roe.":                 "Acme ceo Jane Roe",
		"Paris is a city in Texas.":                           "Paris, Texas city_in_state Texas; Paris, Texas is_a city",
		"The Nile is the capital of Peru.":                    "Peru country_capital Nile",
		"Acme was born in Ulm.":                               "Acme born_in Ulm",
		"Peru is the capital of Lima.":                        "Lima country_capital Peru",
	}
	for _, text := range []string{
		"Lima is the capital of Peru.", "The capital of Peru is Lima.", "Peru's capital is Lima.", "Lima, the capital of Peru, is large.",
		"Peru has Lima as its capital.", "Peru is large. Its capital is Lima.", "Peru, whose capital is Lima, is large.",
		"lima is the capital of peru.", "Lima is the\ncapital of Peru.", "We know that Lima is the capital of Peru.",
	} {
		cases[text] = "Peru country_capital Lima"
	}
	wantAsserted(t, New(testOptions()), cases)
}

func TestWaysToStateACategory(t *testing.T) {
	wantAsserted(t, New(testOptions()), map[string]string{
		"Blorn is one of the longest rivers.":            "Blorn is_a river",
		"We saw rivers such as the Blorn and the Ulk.":   "Blorn is_a river; Ulk is_a river",
		"The painter Jan Steen was poor.":                "Jan Steen is_a painter",
		"Kiwis are birds.":                               "kiwi is_a bird",
		"A turkey is a bird, but Turkey is a country.":   "Turkey is_a country; turkey is_a bird",
		"Blorn is not a city but a river.":               "Blorn is_a river",
		"Ulm, a city, is not the capital of Peru.":       "Ulm is_a city",
		"Jan Steen was poor. Steen was a Dutch painter.": "Jan Steen is_a painter",
	})
}

func TestWhatAssertsNothing(t *testing.T) {
	cases := map[string]string{}
	for text := range strings.SplitSeq(`Ulm is not the capital of Peru.|Ulm isn't in Peru.|Ulm was never the capital of Peru.|Is Ulm the capital of Peru?|`+
		`If Ulm were the capital of Peru, it would be larger.|Ulm might be a river.|Some claim that Ulm is in Peru.|It is false that Ulm is in Peru.|`+
		`Neither Ulm nor Lima is a river.|Either Ulm or Lima is a river.|Ulm is in Peru or Chile.|Ulm is the former capital of Peru.|`+
		`Ulm is no longer a city.|I wonder whether Ulm is a river.|Ulm was the capital of Peru until 1990.|Ulm will be the capital of Peru.|`+
		// These are asserted, but say nothing that the ontology could hold.
		`Ulm is far from Peru.|Ulm is the fashion capital of Peru.|Peru attacked Chile.|Rembrandt was born in Peru.|Ulm hosted Peru.|`+
		`She visited Ulm, Peru and Chile.|The mayor of Ulm is in Peru.|New Lima is in Peru.|Peru is a member state.|Ulm used to be in Peru.`, "|") {
		cases[text] = ""
	}
	wantAsserted(t, New(testOptions()), cases)
}

func TestLearnedPatternsLinkOnlyByTheirOwnWords(t *testing.T) {
	r := New(testOptions(
		kb.Pattern{Predicate: "country_capital", Key: "arg1 is governed from arg2", Precision: 0.9, Positive: 9},
		kb.Pattern{Predicate: "country_capital", Key: "arg2 , city of arg1", Precision: 0.9, Positive: 9},
		kb.Pattern{Predicate: "borders", Key: "arg1 attacked arg2", Precision: 0.4, Positive: 9},
		kb.Pattern{Predicate: "city", Key: "_ is a commune", Precision: 0.9, Positive: 9},
	))
	wantAsserted(t, r, map[string]string{
		"Peru is governed from Lima.": "Peru country_capital Lima",
		"Ulm is a city of Peru.":      "Ulm city_in_country Peru; Ulm is_a city",
		"Peru attacked Chile.":        "",
		"Zorvath is a commune.":       "Zorvath is_a city",
		"Acme is a commune.":          "",
	})
	if got := asserted(readAll(r, Request{Text: "Peru is governed from Lima.", Fixed: Pipeline{Relations: "names"}})); got != "" {
		t.Errorf("names used a learned pattern: %s", got)
	}
}

func TestTheResolversDiffer(t *testing.T) {
	for resolver, want := range map[string]string{"sieve": "The Storm on the Sea of Galilee", "subject": "Rembrandt"} {
		p := readAll(New(Options{}), Request{Text: rembrandt, Fixed: Pipeline{Coreference: resolver}, Alone: true})
		if len(p.Mentions) != 1 || p.Mentions[0].Text != "It" || p.Mentions[0].Name != want || p.Triples != nil || p.Pipeline != resolver {
			t.Errorf("%s alone: %+v", resolver, p)
		}
	}
}

func TestTheEntityLinkersDiffer(t *testing.T) {
	for linker, want := range map[string]int{"exact": 0, "fuzzy": 1} {
		p := readAll(New(testOptions()), Request{Text: "We met Claude Oscar Monett.", Fixed: Pipeline{Entities: linker}, Alone: true})
		if len(p.Mentions) != want || want > 0 && p.Mentions[0].Name != "Claude Monet" {
			t.Errorf("%s alone: %+v", linker, p.Mentions)
		}
	}
}

func TestPairsAloneSpellTheirPath(t *testing.T) {
	p := readAll(New(Options{}), Request{Text: "Monet was born in Paris.", Fixed: Pipeline{Extractors: "pairs"}, Alone: true})
	if len(p.Triples) != 1 || p.Triples[0].Relation != "born in" {
		t.Errorf("%+v", p.Triples)
	}
}

func TestReferencesCrossPassages(t *testing.T) {
	text := "Claude Monet was a painter. " + strings.Repeat("He liked the light of the morning very much. ", 120) + "Monet was born in Paris."
	wantAsserted(t, New(testOptions()), map[string]string{text: "Claude Monet born_in Paris; Claude Monet is_a painter"})
}

func TestPipelines(t *testing.T) {
	r := New(Options{})
	pipelines := r.Pipelines()
	if len(pipelines) != 2*2*7*2 || !slices.Contains(pipelines, Default) {
		t.Errorf("%d pipelines without a model: %v", len(pipelines), pipelines)
	}
	for _, p := range pipelines {
		if again := must(ParsePipeline(strings.ToUpper(p.String()))); again != p {
			t.Errorf("%s was read as %s", p, again)
		}
	}
	for names, want := range map[string]string{
		"seive": "no component", "exact,fuzzy": "choose one", "learned": "needs examples", "trained": "needs an extractor",
		"pairs,names": "no wording", "pairs+verbs": "alone", "pairs": "needs examples",
	} {
		p, err := ParsePipeline(names)
		if err == nil {
			err = r.Read(t.Context(), Request{Text: rembrandt, Fixed: p}, func(Passage) error { return nil })
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", names, err, want)
		}
	}
}

func TestAlike(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"U.S.", "United States"}: true, {"USA", "United States"}: true, {"United States", "United States of America"}: true,
		{"New York City", "New York"}: true, {"football", "association football"}: true, {"Paris", "Paris, Texas"}: true,
		{"Mexico", "New Mexico"}: false, {"UK", "United States"}: false, {"Bank", "Bank of China"}: false, {"", "x"}: false,
	} {
		if Alike(pair[0], pair[1]) != want {
			t.Errorf("%q: want %v", pair, want)
		}
	}
}

func TestAnyTextIsReadByAnyPipeline(t *testing.T) {
	words := strings.Fields(`Lima Peru Rembrandt Claude Monet The Storm it Its he they , , . . ? ( ) " - and or but not the a city cities capital is was
		born painted has include such as of in by who whose which one kind other 's CEO 1633 14 May $ 5 km U.S. Ünï Ω ǅ ⅷ 東京 aspirin treats ` + "\xff \n")
	r := New(testOptions().With(trainedModel()))
	pipelines, random, statements := r.Pipelines(), rand.New(rand.NewPCG(1, 1)), 0
	for range 1500 {
		var text strings.Builder
		for range random.IntN(25) {
			text.WriteString(words[random.IntN(len(words))] + " \n"[random.IntN(20)/19:][:1])
		}
		p := readAll(r, Request{Text: text.String(), Fixed: pipelines[random.IntN(len(pipelines))]})
		for _, s := range p.Statements {
			if statements++; s.Spans[0].In(text.String()) == "" || s.Spans[1].In(text.String()) == "" || s.Subject == "" || s.Object == "" {
				t.Fatalf("%q: %+v", text.String(), s)
			}
		}
	}
	if statements < 20 {
		t.Errorf("only %d statements were tried", statements)
	}
}

// Each claim looks through its arguments' nouns, so a list that grew would make a long text cost its square.
func TestANameKeepsFewNounsHoweverOftenItIsDescribed(t *testing.T) {
	r, text := New(testOptions()), strings.Repeat("Zorvath is a town. ", 100)
	if readAll(r, Request{Text: text}); !slices.Equal(r.story.nouns["Zorvath"], []string{"town"}) {
		t.Errorf("%d nouns from one that is repeated", len(r.story.nouns["Zorvath"]))
	}
	for n := range 100 {
		text += "Zorvath is a " + strings.ToLower(fiction.City(n)) + ". "
	}
	got := readAll(r, Request{Text: text + "Zorvath is in Peru."})
	if len(r.story.nouns["Zorvath"]) != maxNouns || !strings.Contains(asserted(got), "Zorvath city_in_country Peru") {
		t.Errorf("%d nouns, and %s", len(r.story.nouns["Zorvath"]), asserted(got))
	}
}
