package daemon

import (
	"fmt"
	"strings"
	"testing"

	"nell/internal/fiction"
	"nell/kb"
)

// town is what makes a name a city, and nothing else.
func town(name string) string {
	return strings.ReplaceAll(fmt.Sprintf("$ is a city on the coast. The mayor of $ opened a school. Cities such as $, %s and %s have trams. She walked the streets of $ at night.\n",
		fiction.City(1), fiction.City(2)), "$", name)
}

func capitalOf(n int) string { return fiction.Country(n) + " country_capital ?city" }

func (g *gazetteer) held(n int, city string) kb.Interval {
	g.t.Helper()
	e := must(g.Why(g.t.Context(), fiction.Country(n), "country_capital", city))
	if len(e.Beliefs) == 0 || !e.Beliefs[0].Promoted || (e.Stage == StagePast) != e.Beliefs[0].Held.Past {
		g.t.Fatalf("%s: %s: %s", e.Fact, e.Stage, e.Reason)
	}
	return e.Beliefs[0].Held
}

// withHistory has former capitals of countries 15 to 17.
func withHistory(t *testing.T) *gazetteer {
	g := newGazetteer(t, 20)
	g.note("history.txt", town("Oldburg")+town("Earlburg")+town("Lostburg")+town("Goneburg")+fmt.Sprintf(
		`Oldburg was the capital of %[1]s from 1949 to 1990. Earlburg was the capital of %[1]s until 1900.
Lostburg is the former capital of %[2]s. %[3]s has been the capital of %[2]s since 1960.
Goneburg was the capital of %[4]s.`, fiction.Country(15), fiction.Country(16), fiction.City(16), fiction.Country(17)))
	g.settle()
	return g
}

func TestValuesAtDifferentTimesAreASuccession(t *testing.T) {
	g := withHistory(t)
	for _, c := range []struct {
		country int
		city    string
		want    kb.Interval
	}{
		{15, "Oldburg", kb.Interval{From: "1949", Until: "1990", Past: true}},
		{15, "Earlburg", kb.Interval{Until: "1900", Past: true}},
		{15, fiction.City(15), kb.Interval{}},
		{16, "Lostburg", kb.Interval{Until: "1960", Past: true}},
		{16, fiction.City(16), kb.Interval{From: "1960"}},
		{17, "Goneburg", kb.Interval{Past: true}},
	} {
		if got := g.held(c.country, c.city); got != c.want {
			t.Errorf("%s held %+v, want %+v", c.city, got, c.want)
		}
	}
	g.wantAnswers(capitalOf(15), "", fiction.City(15))
	g.wantAnswers(capitalOf(15), "1 May 1970", "Oldburg")
	g.wantAnswers(capitalOf(15), "1850", "Earlburg")
	g.wantAnswers(capitalOf(15), "2000", fiction.City(15))
	g.wantAnswers(capitalOf(15), "all", "Earlburg", "Oldburg", fiction.City(15))
	g.wantAnswers(capitalOf(16), "1950", "Lostburg")
	g.wantAnswers(capitalOf(17), "1950", fiction.City(17))
	e := must(g.Why(t.Context(), fiction.Country(15), "country_capital", "Oldburg"))
	if quote := e.Beliefs[0].Evidence[0].Witnesses[0].Quote; !strings.Contains(quote, "from 1949 to 1990") || len(e.Rivals) != 1 {
		t.Errorf("quoted %q, with %d in its place", quote, len(e.Rivals))
	}
	for _, p := range must(g.Predict(t.Context(), PredictOptions{Limit: 5}, Gap{Subject: fiction.Country(15), Predicate: "country_capital"})) {
		if p.KnownTotal != 1 {
			t.Errorf("the past is among the known facts: %v", p.Known)
		}
	}
}

func TestNoExportPassesThePastOffAsCurrent(t *testing.T) {
	g := withHistory(t)
	only := []string{"country_capital"}
	for format, mark := range map[string]string{
		"tsv": "\t1949\t1990\t", "csv": ",true,true,", "jsonl": `"past":true`, "nell": "former:concept:country_capital",
		"ntriples": "#Statement>", "turtle": "rdf:object entity:Oldburg", "nquads": "vocabulary/past>", "graphml": `"past">true<`,
	} {
		if now := g.exported(ExportOptions{Format: format, Predicates: only}); strings.Contains(now, "Oldburg") || !strings.Contains(now, fiction.City(15)) {
			t.Errorf("the default %s export is not that of the present", format)
		}
		all := g.exported(ExportOptions{Format: format, Predicates: only, At: "all"})
		if !strings.Contains(all, mark) {
			t.Errorf("the whole %s export lacks %q", format, mark)
		}
		if ending := map[string]string{"tsv": ".tsv", "turtle": ".ttl", "nquads": ".nq"}[format]; ending != "" {
			other := g.twin()
			must(other.Import(t.Context(), strings.NewReader(all), ImportOptions{Name: "all" + ending}))
			imported := fmt.Sprint(must(other.KB.Inputs()).Imported)
			if strings.Contains(imported, "Oldburg") || !strings.Contains(imported, fiction.City(15)) {
				t.Errorf("the %s export is imported as %s", format, imported)
			}
		}
	}
	if then := g.exported(ExportOptions{Format: "turtle", Predicates: only, At: "1970"}); !strings.Contains(then, "relation:country_capital entity:Oldburg") {
		t.Error("the export as of 1970 does not state its capital")
	}
	if err := g.Export(t.Context(), &strings.Builder{}, ExportOptions{At: "01/02/1970"}); err == nil {
		t.Error("a date that reads both ways was taken")
	}
}

func TestATrainersWordOnTimeSticks(t *testing.T) {
	g := withHistory(t)
	must(g.Judge("", Judgement{Claim: Claim{Subject: fiction.Country(17), Predicate: "country_capital", Object: "Goneburg"}, True: true}))
	ended := must(g.Date("", Dating{Subject: fiction.Country(16), Predicate: "country_capital", Object: fiction.City(16), From: "1960", Until: "May 2001"}))
	must(g.Date("", Dating{Subject: fiction.Country(16), Predicate: "country_capital", Object: "Lostburg", From: "2001"}))
	for range 2 { // at once, and after a pass
		g.wantAnswers(capitalOf(17), "", fiction.City(17))
		g.wantAnswers(capitalOf(16), "", "Lostburg")
		g.wantAnswers(capitalOf(16), "1980", fiction.City(16))
		g.settle()
	}
	noError(g.Undo("", ended.ID, ended.ID+1))
	g.wantAnswers(capitalOf(16), "", fiction.City(16))
	for _, bad := range []Dating{{From: "1990", Until: "1949"}, {From: "soon"}, {State: "maybe"}} {
		bad.Subject, bad.Predicate, bad.Object = fiction.Country(16), "country_capital", "Lostburg"
		if _, err := g.Date("", bad); err == nil {
			t.Errorf("took %+v", bad)
		}
	}
}

func TestTheDatesOfDocumentsShowASuccession(t *testing.T) {
	g := newGazetteer(t, 20)
	country := fiction.Country(30)
	g.note("land.txt", town("Oldburg")+town("Newburg")+fmt.Sprintf(
		"%[1]s is a country in the north. The president of %[1]s spoke to the army. Countries such as %[1]s, %s and %s signed the treaty.", country, fiction.Country(1), fiction.Country(2)))
	g.note("news.jsonl", fmt.Sprintf(`{"url": "test:a", "date": "2011-03-01", "text": "Oldburg is the capital of %[1]s."}
{"url": "test:b", "date": "2019-06-05", "text": "Newburg is the capital of %[1]s."}
`, country))
	g.settle()
	if got, want := g.held(30, "Oldburg"), (kb.Interval{Until: "2019-06-05", Past: true}); got != want {
		t.Errorf("held %+v", got)
	}
	g.wantAnswers(capitalOf(30), "", "Newburg")
	g.wantAnswers(capitalOf(30), "2015", "Oldburg")
}

func TestARelationToldInThePastStaysTrue(t *testing.T) {
	g := newGazetteer(t, 20)
	var seeds, text strings.Builder
	for n := range 16 {
		if n < fiction.Seeds {
			fmt.Fprintf(&seeds, "[%s, %s], ", fiction.Country(n), fiction.River(n))
		}
		fmt.Fprintf(&text, "%s dredged the %s from %d to %d.\n", fiction.Country(n), fiction.River(n), 1900+n, 1920+n)
	}
	g.note("works.txt", text.String())
	noError(g.ChangeOntology(func(file []byte) ([]byte, error) {
		return fmt.Appendf(file, "  dredged: {domain: country, range: river, seeds: [%s]}\n", &seeds), nil
	}, nil))
	g.settle()
	pattern := fiction.Country(15) + " dredged ?river"
	g.wantAnswers(pattern, "", fiction.River(15))
	g.wantAnswers(pattern, "1930", fiction.River(15))
	g.wantAnswers(pattern, "1950")
}
