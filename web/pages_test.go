package web

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"nell/daemon"
	"nell/kb"
)

// crawl visits every page that the home page leads to.
func (s *site) crawl(visit func(path string, page *goquery.Document)) {
	seen := map[string]bool{}
	for queue := []string{"/", "/search?q=img", "/signin"}; len(queue) > 0; queue = queue[1:] {
		path := queue[0]
		if seen[path] {
			continue
		}
		page := s.page(path)
		seen[path] = true
		visit(path, page)
		for _, link := range page.Find(`a[href^="/"]:not([href^="/api/"])`).EachIter() {
			queue = append(queue, link.AttrOr("href", ""))
		}
	}
}

func TestEveryLinkWorksAndCrawledTextStaysInert(t *testing.T) {
	s := newSite(t)
	source := must(s.daemon.AddSources(kb.SourceOptions{}, t.TempDir()))[0]
	item := kb.Item{URL: "javascript:" + hostile, Fate: kb.FateFailed, Reason: hostile, Problems: []string{hostile}}
	noError(s.daemon.KB.Record(kb.Intake{Readings: []kb.Reading{{Source: source.ID, Item: item}}}))
	must(s.daemon.Judge(hostile,
		daemon.Judgement{Claim: daemon.FactClaim(fact(hostile, kb.IsA, "river"))},
		daemon.Judgement{Claim: daemon.Claim{Predicate: "city", Pattern: hostile}},
		daemon.Judgement{Claim: daemon.FactClaim(fact("Lyon", kb.IsA, "city")), True: true, Audit: true}))
	showing := 0
	s.crawl(func(path string, page *goquery.Document) {
		if strings.Contains(page.Text(), hostile) {
			showing++
		}
		live := page.Find(`[onerror], [style], img:not([src^="/static/"]), script:not([src^="/static/"]), [href^="javascript"], [href*="ZgotmplZ"]`)
		if live.Length() > 0 {
			t.Errorf("%s: %s", path, must(goquery.OuterHtml(live)))
		}
		if page.Find("h1").Length() != 1 {
			t.Errorf("%s has no single heading", path)
		}
	})
	if showing < 10 {
		t.Errorf("only %d pages show the hostile name as text", showing)
	}
}

func TestEveryPageOfAnEmptyKnowledgeBase(t *testing.T) {
	d := must(daemon.Open(daemon.Options{Dir: t.TempDir(), Create: true}))
	s := &site{t: t, daemon: d, Server: httptest.NewUnstartedServer(nil)}
	s.Config.Handler = New(d, Access{Token: testToken, Listen: s.Listener.Addr()})
	s.Start()
	t.Cleanup(func() { s.Close(); noError(d.Close()) })
	home := s.page("/")
	if steps := home.Find(".steps").Text(); !strings.Contains(steps, "Add a source") || !strings.Contains(steps, "Add a category") {
		t.Errorf("a new user is led to %q", steps)
	}
	for _, link := range home.Find("nav a").EachIter() {
		s.page(link.AttrOr("href", ""))
	}
	s.page("/predicate?name=city&tab=history")
}

func TestPagesSayWhatTheyShould(t *testing.T) {
	s := newSite(t)
	for _, c := range []struct{ path, selector, want string }{
		{"/", "#recent", "Olympique is in France"},
		{"/search?q=ORLEAN", "main", "Orléans city"},
		{"/ontology", ".tree details", "place"},
		{"/predicate?name=river", ".note", "Starved. The documents say too little"},
		{"/predicate?name=Has+City", "h1", "City in country"},
		{"/predicate?name=place", ".lines", "Georgia (state) is a state"},
		{"/predicate?name=city&tab=candidates", ".lines", "Vichy"},
		{"/predicate?name=city&tab=patterns", ".lines", "towns such as _"},
		{"/predicate?name=city&tab=history", "table", "+3"},
		{"/entity?name=georgia", ".head", "2 senses"},
		{"/entity?name=Lyon", `.graph a[href="/entity?name=Olympique"]`, "Olympique"},
		{whyURL(fact("Orléans", kb.IsA, "city")), "mark", "Orléans"},
		{whyURL(fact("Lyon", kb.IsA, "city")), `.witness a[href="https://example.org/trip#:~:text=We%20saw%20Lyon%20today."]`, "A trip"},
		{whyURL(fact("Olympique", "team_in_country", "France")), ".chain", "Lyon is in France"},
		{whyURL(fact("Atlantis", kb.IsA, "city")), ".stages .bad", "Read in a document"},
		{whyURL(fact("Vichy", kb.IsA, "city")), ".note", "Remedy"},
		{whyURL(fact("Lyon", kb.IsA, "citty")), "[role=alert]", "did you mean city?"},
		{"/query?q=%3Ft+team_in_city+%3Fc+.+%3Fc+city_in_country+France", "table", "OlympiqueLyon"},
		{"/query?q=%3Fx+is_a", "form [role=alert]", "needs a subject"},
		{"/changes?from=1&to=2", ".lines li:has(.bad)", "Seine is a city"},
		{"/api", "main", "/api/v1/verdicts/undo"},
	} {
		if got := strings.Join(strings.Fields(s.page(c.path).Find(c.selector).Text()), " "); !strings.Contains(got, c.want) {
			t.Errorf("%s: %s says %.300q, want %q", c.path, c.selector, got, c.want)
		}
	}
	for path, want := range map[string]int{
		"/entity": http.StatusNotFound, "/predicate": http.StatusNotFound, "/sources/9": http.StatusNotFound,
		"/nowhere": http.StatusNotFound, "/changes?from=9": http.StatusNotFound, "/predicate?name=city&after=x": http.StatusBadRequest,
		"/verdicts?after=-1": http.StatusOK, "/review?skip=99999999999999999999": http.StatusOK,
	} {
		if status, body := s.send("GET "+path, nil); status != want || !strings.Contains(string(body), "<h1>") {
			t.Errorf("%s: got %d, want a page with %d", path, status, want)
		}
	}
}

func TestSpansThatDoNotFitAreLeftOut(t *testing.T) {
	w := kb.Witness{Quote: "é<b> and c", Spans: [][2]int{{10, 11}, {1, 2}, {2, 5}, {3, 7}, {-1, 2}, {8, 99}, {7, 6}}}
	if got, want := string(quoteMarkup(w)), "é<mark>&lt;b&gt;</mark> and <mark>c</mark>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheHomePageAsksForNoDocumentsOfFactsAlone(t *testing.T) {
	s := newSite(t)
	outcome := testOutcome()
	outcome.Predicates = []kb.PredicateState{{Predicate: "river", State: "starved"}, {Predicate: "team", State: "drifting"}}
	must(s.daemon.KB.Commit(outcome, kb.Basis{}))
	if home := s.page("/").Find("main").Text(); strings.Contains(home, "Waiting for a source") || strings.Contains(home, "starved") || !strings.Contains(home, "drifting") {
		t.Error(home)
	}
}
