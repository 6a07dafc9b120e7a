package crawler

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"nell/kb"
	"nell/ontology"
)

func numbered(n int) (queries []Query) {
	for i := range n {
		queries = append(queries, Query{Names: []string{fmt.Sprint("Name ", i)}})
	}
	return queries
}

func TestSearXNGResultsAreReadWithinTheDailyBudget(t *testing.T) {
	s, private := newSite(t), newSite(t)
	s.serve("/robots.txt", "text/plain", "User-agent: *\nDisallow: /search\nDisallow: /closed")
	var asked []string
	s.handle("/search", func(w http.ResponseWriter, r *http.Request) {
		if asked = append(asked, r.FormValue("q")); r.FormValue("format") != "json" || r.FormValue("engines") != "mine" {
			t.Errorf("the request was %s", r.URL)
		}
		fmt.Fprintf(w, `{"query":"q","results":[{"url":"%s/hit"},{"url":null},{"url":"%[1]s/closed"},{"url":"%s/"}],"unresponsive_engines":[["a","timeout"]]}`, s.URL, private.URL)
	})
	s.page("/hit", "/unlisted")
	r := newRun(t).source("searxng+"+s.URL+"?engines=mine", kb.SourceOptions{Searches: 3})
	for _, want := range []int{2, 1, 0} {
		if got := r.Ask(numbered(9), 2); got != want {
			t.Errorf("%d searches were added, want %d", got, want)
		}
		r.crawl().restart().follow()
	}
	r.wantDocs(s, "/hit")
	r.wantFate(s.URL+"/closed", kb.FateBlocked, "robots.txt")
	private.wantNoContact(t)

	r.pass(day).Ask(numbered(9), 1)
	r.crawl()
	if want := []string{`"Name 0"`, `"Name 1"`, `"Name 2"`, `"Name 3"`}; !slices.Equal(asked, want) {
		t.Errorf("the queries were %q, want %q", asked, want)
	}
	if r.pass(31*day).crawl().Ask(numbered(1), 1) != 1 {
		t.Error("a search is never made again")
	}
}

func TestMediaWikiResultsAreReadInOrderOfRank(t *testing.T) {
	s, lagging := newSite(t), true
	s.handle("/w/api.php", func(w http.ResponseWriter, r *http.Request) {
		want := url.Values{"action": {"query"}, "generator": {"search"}, "gsrsearch": {`"Name 0"`}, "inprop": {"url"}, "formatversion": {"2"}}
		for key := range want {
			if r.FormValue(key) != want.Get(key) {
				t.Errorf("%s is %q", key, r.FormValue(key))
			}
		}
		if lagging {
			lagging = false
			w.Header().Set("Retry-After", "5")
			fmt.Fprint(w, `{"error":{"code":"maxlag","info":"Waiting for a database server"}}`)
			return
		}
		fmt.Fprintf(w, `{"batchcomplete":true,"query":{"pages":[{"pageid":1,"ns":0,"title":"B","index":2,"fullurl":"%s/wiki/B"},
			{"pageid":2,"ns":0,"title":"A","index":1,"fullurl":"%[1]s/wiki/A"}]}}`, s.URL)
	})
	s.page("/wiki/A")
	s.page("/wiki/B")
	r := newRun(t).source("mediawiki+"+s.URL, kb.SourceOptions{Pages: 1})
	r.Ask(numbered(1), 1)
	start := r.time()
	r.crawl().wantDocs(s, "/wiki/A")
	if r.time().Sub(start) < 5*time.Second || r.WantsQueries() {
		t.Errorf("it waited %s, and wants queries: %v", r.time().Sub(start), r.WantsQueries())
	}
}

func TestASearchServiceThatRefusesIsExplainedAndLeftAlone(t *testing.T) {
	for want, answer := range map[string]func(s *site){
		"search.formats":     func(s *site) { s.status("/search", http.StatusForbidden) },
		"not SearXNG's JSON": func(s *site) { s.page("/search") },
		"has moved":          func(s *site) { s.status("/search", http.StatusFound, "Location", "/elsewhere/") },
		"engines did not ans": func(s *site) {
			s.serve("/search", "application/json", `{"results":[],"unresponsive_engines":[["a","CAPTCHA"]]}`)
		},
	} {
		s := newSite(t)
		answer(s)
		r := newRun(t).source("searxng+"+s.URL, kb.SourceOptions{})
		r.Ask(numbered(40), 40)
		r.crawl().restart().crawl().wantProblem(want)
		if r.WantsQueries() || len(s.requests()) > 30 {
			t.Errorf("%s: it goes on asking", want)
		}
	}
}

func TestOnlyASearchSourceIsAsked(t *testing.T) {
	s := newSite(t)
	s.page("/")
	r := crawlSite(t, s, "")
	if r.WantsQueries() || r.Ask(numbered(3), 3) != 0 || r.source("searxng+"+s.URL, kb.SourceOptions{}).Ask(numbered(3), 2) != 2 {
		t.Error("the queries went to the wrong source")
	}
}

func TestNamesStayTextInAQuery(t *testing.T) {
	q := Query{Names: []string{`!!g "x" intitle:St. John's`, "-Côte <3"}, Words: "has_capital OR :fr"}
	if got, want := q.String(), `"g x intitle St. John's" "Côte 3" has capital or fr`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBeliefsBecomeSearches(t *testing.T) {
	o, err := ontology.Parse("test.yaml", []byte(`
categories:
  country: {seeds: [Peru, Chad]}
  city: {seeds: [Lima, Oslo, Rome]}
relations:
  capital: {domain: country, range: city, functional: true, seeds: [[Peru, Lima]]}
`))
	check(t, err)
	member := func(name, category string, promoted, blocked bool) kb.Belief {
		fact := kb.Fact{Subject: kb.Entity{Name: name}, Predicate: kb.IsA, Object: kb.Value{Kind: kb.KindCategory, Name: category}}
		return kb.Belief{Fact: fact, Promoted: promoted, Blocked: blocked, Confidence: 0.6}
	}
	k := Knowledge{Ontology: o, Complete: map[string]bool{"city": true}, Beliefs: []kb.Belief{
		member("Mali", "country", true, false), member("Narnia", "country", false, false), member("Mordor", "country", false, true),
	}}
	var got []string
	for _, q := range k.Queries(5) {
		got = append(got, q.String())
	}
	slices.Sort(got)
	want := []string{`"Chad" "Mali" "Peru"`, `"Chad" capital`, `"Lima" "Peru"`, `"Mali" capital`, `"Narnia" country`}
	if got = slices.Compact(got); !slices.Equal(got, want) {
		t.Errorf("the searches are\n%s", strings.Join(got, "\n"))
	}
}

func FuzzSearchResultsAndFilters(f *testing.F) {
	f.Add(`{"results":[{"url":"http://a.example/"}],"unresponsive_engines":[["a","b"]],"query":{"pages":[{"index":2,"fullurl":"a"},{"index":1}]}}`)
	f.Add("/drafts/*.pdf$")
	f.Fuzz(func(t *testing.T, text string) {
		for _, results := range []func([]byte) ([]string, error){searxngResults, mediaWikiResults} {
			if addresses, err := results([]byte(text)); err != nil && addresses != nil {
				t.Errorf("got both %q and %v", addresses, err)
			}
		}
		if name := strings.TrimSuffix(text, "$"); utf8.ValidString(text) && name != "" && NewFilter(kb.SourceOptions{Exclude: []string{text}}).Allows(name) {
			t.Errorf("%q does not match itself", text)
		}
	})
}
