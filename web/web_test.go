package web

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"nell/daemon"
	"nell/kb"
)

const (
	testToken = "the-token"
	// hostile is a name that would run, or break out of its place, if any page
	// wrote it unescaped.
	hostile = `<img src=x onerror="window.ran=1">'&/../ %zz`
)

const testOntology = `# Kept by edits.
categories:
  place:
  city: {parent: place, seeds: [Paris]}
  country: {parent: place, seeds: [France]}
  river: {parent: place, description: "<script>window.ran=1</script>"}
  state: {parent: place}
  team:
relations:
  city_in_country: {domain: city, range: country, inverse: has_city, functional: true, seeds: [[Paris, France]]}
  team_in_city: {domain: team, range: city, seeds: [[PSG, Paris]]}
  team_in_country: {domain: team, range: country}
  borders: {domain: country, range: country, symmetric: true}
`

func must[T any](value T, err error) T {
	noError(err)
	return value
}

func noError(err error) {
	if err != nil {
		panic(err)
	}
}

func fact(subject, predicate, object string) kb.Fact {
	f := kb.Fact{Subject: kb.Entity{Name: subject}, Predicate: predicate, Object: kb.Value{Kind: kb.KindEntity, Name: object}}
	if predicate == kb.IsA {
		f.Object.Kind = kb.KindCategory
	}
	return f
}

func read(subject, predicate, object string, confidence float64) kb.Belief {
	w := kb.Witness{
		Pattern: "towns such as _", Quote: "We saw " + subject + " today.", Spans: [][2]int{{7, 7 + len(subject)}},
		URL: "https://example.org/trip", Title: "A trip",
	}
	if subject == hostile {
		w.URL, w.Title, w.Pattern = "javascript:window.ran=1", hostile, hostile
	}
	return kb.Belief{
		Fact: fact(subject, predicate, object), Promoted: confidence >= 0.7, Confidence: confidence, Origin: kb.OriginRead,
		Reason: "two views agree", Evidence: []kb.Evidence{{View: "cpl", Score: 0.9, Share: 1, Witnesses: []kb.Witness{w}}},
	}
}

func testOutcome() kb.Outcome {
	inferred, state := read("Olympique", "team_in_country", "France", 0.8), read("Georgia", kb.IsA, "state", 0.9)
	state.Subject.Sense, inferred.Origin = "state", kb.OriginInferred
	inferred.Evidence = []kb.Evidence{{View: "horn", Score: 0.8, Share: 1, Witnesses: []kb.Witness{{
		Pattern:  "team_in_country(x, y) <- team_in_city(x, z), city_in_country(z, y)",
		Premises: []kb.Fact{fact("Olympique", "team_in_city", "Lyon"), fact("Lyon", "city_in_country", "France")},
	}}}}
	return kb.Outcome{
		Beliefs: []kb.Belief{
			read("Paris", kb.IsA, "city", 1), read("France", kb.IsA, "country", 1), read("Lyon", kb.IsA, "city", 0.95),
			read("Orléans", kb.IsA, "city", 0.9), read("Loire", kb.IsA, "city", 0.7), read("Vichy", kb.IsA, "city", 0.5),
			read("Georgia", kb.IsA, "country", 0.9), state, read("Olympique", kb.IsA, "team", 0.9), inferred,
			read("Lyon", "city_in_country", "France", 0.9), read("Loire", "city_in_country", "France", 0.75),
			read("Olympique", "team_in_city", "Lyon", 0.9), read("France", "borders", "Spain", 0.9),
			read(hostile, kb.IsA, "city", 0.9), read(hostile, "city_in_country", "France", 0.9),
		},
		Patterns: []kb.Pattern{
			{Predicate: "city", View: "cpl", Key: "towns such as _", Precision: 0.9, Positive: 9, Negative: 1},
			{Predicate: "city", View: "cpl", Key: hostile, Precision: 0.5},
		},
		Predicates: []kb.PredicateState{{Predicate: "river", State: "starved", Reason: "the documents say too little", MissingSeeds: []string{hostile}}},
	}
}

// site is a server on two iterations of a small knowledge base.
type site struct {
	*httptest.Server
	t            *testing.T
	daemon       *daemon.Daemon
	access       Access
	ontologyPath string
}

func newSite(t *testing.T) *site {
	home := t.TempDir()
	s := &site{t: t, ontologyPath: filepath.Join(home, "ontology.yaml"), Server: httptest.NewUnstartedServer(nil)}
	s.daemon = must(daemon.Open(daemon.Options{Dir: filepath.Join(home, "data"), Create: true}))
	t.Cleanup(func() { s.Close(); noError(s.daemon.Close()) })
	noError(os.WriteFile(s.ontologyPath, []byte(testOntology), 0o600))
	noError(s.daemon.UseOntology(s.ontologyPath))
	must(s.daemon.KB.Commit(kb.Outcome{Beliefs: []kb.Belief{read("Paris", kb.IsA, "city", 1), read("Seine", kb.IsA, "city", 0.8)}}, kb.Basis{}))
	must(s.daemon.KB.Commit(testOutcome(), kb.Basis{}))
	s.access = Access{Token: testToken, Listen: s.Listener.Addr()}
	s.Config.Handler = New(s.daemon, s.access)
	s.Start()
	return s
}

// send makes a request as the trainer. A body that is not a string goes as JSON.
func (s *site) send(route string, body any) (int, []byte) {
	method, path, _ := strings.Cut(route, " ")
	text, raw := body.(string)
	if !raw && body != nil {
		text = string(must(json.Marshal(body)))
	}
	request := must(http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(text)))
	request.Header.Set("Authorization", "Bearer "+testToken)
	response, err := s.Client().Do(request)
	noError(err)
	defer response.Body.Close()
	return response.StatusCode, must(io.ReadAll(response.Body))
}

// call sends to a route below /api/v1, and decodes its success.
func call[T any](s *site, route string, body any) (result T) {
	s.t.Helper()
	status, data := s.send(strings.Replace(route, " ", " "+apiRoot, 1), body)
	if status != http.StatusOK {
		s.t.Fatalf("%s: %d %s", route, status, data)
	}
	noError(json.Unmarshal(data, &result))
	return result
}

func (s *site) refuses(route string, body any, status int, cause string) {
	s.t.Helper()
	if got, data := s.send(strings.Replace(route, " ", " "+apiRoot, 1), body); got != status || !bytes.Contains(data, []byte(cause)) {
		s.t.Errorf("%.100s: got %d %.300s, want %d and %q", route, got, data, status, cause)
	}
}

func (s *site) page(path string) *goquery.Document {
	s.t.Helper()
	status, data := s.send("GET "+path, nil)
	if status != http.StatusOK {
		s.t.Fatalf("%s: %d %.200s", path, status, data)
	}
	return must(goquery.NewDocumentFromReader(bytes.NewReader(data)))
}

func (s *site) isA(name, category string) bool {
	return len(must(s.daemon.KB.Find(kb.Query{Subject: name, Predicate: kb.IsA, Object: category})).Beliefs) > 0
}
