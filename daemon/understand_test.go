package daemon

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nell/extractor"
	"nell/internal/fiction"
	"nell/kb"
)

const readingOntology = `
categories:
  place: {}
  city: {parent: place, seeds: [Lima, Cusco, Rome, Georgetown], negatives: [Atlantis]}
  country: {parent: place, seeds: [Peru, Italy, United States]}
  river: {parent: place, seeds: [Nile]}
  company: {seeds: [Acme, Globex]}
relations:
  city_in_country: {domain: city, range: country, functional: true, seeds: [[Cusco, Peru], [Boston, United States]]}
  capital_of: {parent: city_in_country, inverse: has_capital, inverse_functional: true, seeds: [[Lima, Peru]]}
  borders: {domain: country, range: country, symmetric: true, seeds: [[Peru, Chile]]}
  owns: {domain: company, range: company, antisymmetric: true, seeds: [[Acme, Globex]]}
  founded_in: {domain: company, range: date, functional: true, seeds: [[Acme, 1949-09-17]]}
  river_length: {domain: river, range: number, functional: true, seeds: [[Nile, 6650 km]]}
`

func newReadingDaemon(t *testing.T) *Daemon {
	path := filepath.Join(t.TempDir(), "o.yaml")
	noError(os.WriteFile(path, []byte(readingOntology), 0o600))
	d := must(Open(Options{Dir: t.TempDir(), Create: true}))
	t.Cleanup(func() { noError(d.Close()) })
	noError(d.UseOntology(path))
	return d
}

// wantAnswer checks the answer to the last statement of a text.
func wantAnswer(t *testing.T, d *Daemon, text string, stance Stance, part string) {
	t.Helper()
	statements := must(d.Understand(t.Context(), ReadRequest{Text: text})).Statements
	if len(statements) == 0 {
		t.Errorf("%s: no statement", text)
		return
	}
	s := statements[len(statements)-1]
	if s.Stance != stance || !strings.Contains(s.Answer, part) {
		t.Errorf("%s: %s is %s: %s; want %s and %q", text, s.Fact, s.Stance, s.Answer, stance, part)
	}
}

func TestStances(t *testing.T) {
	d := newReadingDaemon(t)
	must(d.Judge("Ann", Judgement{Claim: Claim{Subject: "Rome", Predicate: "city_in_country", Object: "Peru"}},
		Judgement{Claim: Claim{Subject: "Georgetown", Predicate: kb.IsA, Object: "city"}}))
	check := func() {
		before := must(d.KB.LastWrite())
		for _, c := range []struct {
			text   string
			stance Stance
			part   string
		}{
			{"Lima is the capital of Peru.", StanceKnown, "I knew that."},
			{"Lima is in Peru.", StanceKnown, "for I believe that Lima is capital of Peru"},
			{"Lima is a place.", StanceKnown, "for I believe that Lima is a city"},
			{"Chile borders Peru.", StanceKnown, "I knew that."},
			{"Acme was founded in 1949.", StanceKnown, "1949-09-17"},
			{"Boston is in the U.S.", StanceKnown, "I knew that."},
			{"Rome is the capital of Italy.", StanceNew, "accept it"},
			{"The Nile is 4,130 miles long.", StanceNew, "accept it"},
			{"The Nile is 5,000 km long.", StanceDisagree, "6650 km"},
			{"Acme was founded in 1950.", StanceDisagree, "functional"},
			{"Cusco is the capital of Peru.", StanceDisagree, "I believe that Lima is capital of Peru, and capital_of is inverse functional"},
			{"Lima is in Italy.", StanceDisagree, "I believe that Lima is capital of Peru, and city_in_country is functional"},
			{"Cusco is the capital of Italy.", StanceDisagree, "I believe that Cusco is in Peru"},
			{"Globex owns Acme.", StanceDisagree, "antisymmetric"},
			{"Peru borders Peru.", StanceDisagree, "itself"},
			{"Lima is a river.", StanceDisagree, "I believe that Lima is a city, and city excludes river"},
			{"The Nile is the capital of Italy.", StanceDisagree, "capital_of takes a city"},
			{"Atlantis is a city.", StanceDisagree, "negatives of city"},
			{"Georgetown is a city.", StanceDisagree, "Ann judged it wrong"},
			{"Rome is the capital of Peru.", StanceDisagree, "Ann judged “Rome is in Peru”, which it implies, wrong"},
			{"Ulm is a city. Ulm is a river.", StanceDisagree, "the text has just said that Ulm is a city"},
			{"The United Kingdom is a country. The U.K. is a country. Ulm is a city in the United Kingdom. Ulm is a city in the U.K.", StanceNew, "accept it"},
			{"Lima is not the capital of Peru.", StanceNone, "denies it. I believe it."},
			{"Is Lima a river?", StanceNone, "asks"},
		} {
			wantAnswer(t, d, c.text, c.stance, c.part)
		}
		if must(d.KB.LastWrite()) != before {
			t.Error("reading wrote to the store")
		}
	}
	check() // from the seeds alone
	must(d.Learn(t.Context(), LearnOptions{}))
	check()
}

func TestWhatHeldOnceIsKnownOnlyOfThePast(t *testing.T) {
	d := newReadingDaemon(t)
	fact := must(d.Fact("Cusco", "capital_of", "Peru"))
	must(d.KB.Commit(kb.Outcome{Beliefs: []kb.Belief{
		{Fact: fact, Promoted: true, Confidence: 1, Origin: kb.OriginImported, Held: kb.Interval{Until: "1535", Past: true}},
	}}, kb.Basis{}))
	wantAnswer(t, d, "Cusco was the capital of Peru.", StanceKnown, "only until 1535")
	wantAnswer(t, d, "Cusco is the capital of Peru.", StanceDisagree, "only until 1535")
}

func TestAcceptingSticksAndCanBeUndone(t *testing.T) {
	g := newGazetteer(t, 20)
	g.settle()
	text := fmt.Sprintf("Zorvath is a city. Zorvath is a city. Ulk is not a city. %s is a country.", fiction.City(15))
	reading := must(g.Understand(t.Context(), ReadRequest{Text: text, Name: "notes.txt", Accept: true}))
	if len(reading.Verdicts) != 1 || reading.Stances()[StanceDisagree] != 1 {
		t.Fatalf("%+v", reading)
	}
	g.write(20, 0)
	g.settle()
	wantAnswer(t, g.Daemon, "Zorvath is a city.", StanceKnown, "")
	if v := must(g.Why(t.Context(), "Zorvath", kb.IsA, "city")).Verdict; v.Quote != "Zorvath is a city." || v.Source != "notes.txt" {
		t.Errorf("the verdict lost its sentence: %+v", v)
	}
	noError(g.Undo("", reading.Verdicts...))
	wantAnswer(t, g.Daemon, "Zorvath is a city.", StanceNew, "")
}

func TestTheReaderTrainsItselfOncePerPass(t *testing.T) {
	g := newGazetteer(t, 20)
	if info := must(g.ReaderInfo(t.Context())); info.TrainedOn != "nothing" {
		t.Errorf("before learning: %+v", info)
	}
	g.settle()
	if info := must(g.ReaderInfo(t.Context())); info.TrainedOn != "witnesses" {
		t.Fatalf("after learning: %+v", info)
	}
	path := g.readerFile(ownModelName)
	first := must(os.Stat(path))
	g.restart()
	if must(g.ReaderInfo(t.Context())); !os.SameFile(first, must(os.Stat(path))) {
		t.Error("it was trained again after a restart")
	}
	noError(os.WriteFile(path, []byte("damaged"), 0o600))
	g.restart()
	if info := must(g.ReaderInfo(t.Context())); info.TrainedOn != "witnesses" {
		t.Errorf("after damage: %+v", info)
	}
}

func TestReadingAPageKeepsTheCrawlersRules(t *testing.T) {
	d, reached := newReadingDaemon(t), false
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached = true }))
	defer other.Close()
	mux := http.NewServeMux()
	mux.HandleFunc("/robots.txt", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "User-agent: *\nDisallow: /secret") })
	mux.HandleFunc("/lima", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<html><title>Lima</title><p>Lima is the capital of Peru, and has been so for a long time.</p>")
	})
	for from, to := range map[string]string{"/old": "/lima", "/hidden": "/secret", "/away": other.URL, "/loop": "/loop"} {
		mux.Handle(from, http.RedirectHandler(to, http.StatusFound))
	}
	site := httptest.NewServer(mux)
	defer site.Close()
	if reading := must(d.Understand(t.Context(), ReadRequest{URL: site.URL + "/old", Named: true})); reading.Stances()[StanceKnown] != 1 || reading.Title != "Lima" {
		t.Errorf("%+v", reading)
	}
	for want, request := range map[string]ReadRequest{
		"robots.txt": {URL: site.URL + "/hidden", Named: true}, "404": {URL: site.URL + "/gone", Named: true}, "circle": {URL: site.URL + "/loop", Named: true},
		"is private": {URL: site.URL + "/away", Named: true}, "address is private": {URL: site.URL + "/lima"}, "file:": {URL: "file:///x", Named: true},
		"give one of": {Text: "x", URL: site.URL}, "over the limit": {Text: strings.Repeat("x ", MaxReadBytes)},
		"does not read": {File: strings.NewReader("x"), Name: "a.png"}, "no component": {Text: "x", Only: "magic"},
	} {
		if _, err := d.Understand(t.Context(), request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", request.URL, err, want)
		}
	}
	if reached {
		t.Error("a redirect reached a private host that was not named")
	}
}

func TestATextIsHeldToAllThatItHasSaid(t *testing.T) {
	text := ""
	for n := range 2 * maxTold {
		text += "Acme owns " + fiction.City(n) + ". "
	}
	wantAnswer(t, newReadingDaemon(t), text+fiction.City(2*maxTold-1)+" owns Acme.", StanceDisagree, "the text has just said")

	text = "Italy is a country. "
	for n := range 2 * maxTold {
		text += fiction.City(n) + " is a city in Italy. "
	}
	wantAnswer(t, newReadingDaemon(t), text+"Rome is the capital of Italy. Georgetown is the capital of Italy.", StanceDisagree, "inverse functional")
}

// typedExtractor finds nothing without the types of entities, like the document core.
type typedExtractor struct{ extractor.Extractor }

func (typedExtractor) Accepts([]extractor.Document) error { return errors.New("it needs types") }

func TestTheReaderRefusesAnExtractorThatWouldFindNothing(t *testing.T) {
	extractor.RegisterKind("typed", func(*gob.Decoder) (extractor.Extractor, error) { return typedExtractor{}, nil })
	var file bytes.Buffer
	noError(extractor.SaveKind(&file, "typed", 0))
	if _, err := newReadingDaemon(t).UseExtractor(&file); err == nil || !strings.Contains(err.Error(), "it needs types") {
		t.Errorf("got %v", err)
	}
}
