package web

import (
	"net/http"
	"net/url"
	"testing"

	"nell/daemon"
	"nell/kb"
	"nell/query"
)

// withConcepts adds an alias and a belief of the past.
func withConcepts(s *site) {
	outcome, past := testOutcome(), read("Olympique", "team_in_city", "Paris", 0.9)
	past.Held = kb.Interval{From: "1949", Until: "1990", Past: true}
	outcome.Beliefs = append(outcome.Beliefs, past)
	outcome.Aliases = []kb.Alias{{Name: "OL" + hostile, Of: "Olympique", Ground: "initials", Reason: "the text says so"}}
	must(s.daemon.KB.Commit(outcome, kb.Basis{}))
}

func TestNamesAndTimesInABrowser(t *testing.T) {
	b := newTab(t, startBrowser(t))
	withConcepts(b.site)
	b.open("/search?q=ol")
	b.see("main", "Also called OL"+hostile)

	b.open(entityURL("OL" + hostile))
	b.see("h1", "Olympique")
	b.see("main", "Olympique was in Paris from 1949 until 1990")
	b.see("#names", "The text says so")
	b.click("#names li button")
	b.see("#names", "are different things")
	b.click("#names [data-undo]")
	b.see("body", "Undone.")
	b.write("#merge [name=other]", "olympique")
	b.click("#merge button")
	b.see("#merge", "give two different ones")

	b.open("/query?q=Olympique+team_in_city+%3Fc&at=1970")
	b.see("table", "Paris")
	b.open(whyURL(fact("Olympique", "team_in_city", "Lyon")))
	b.click("details.train summary")
	b.write("#dating [name=until]", "2001")
	b.click("#dating button")
	b.see("h1", "Olympique was in Lyon until 2001")
	b.open("/verdicts")
	b.see("main", "is the same thing as")
}

func TestNamesAndTimesInTheAPI(t *testing.T) {
	s := newSite(t)
	withConcepts(s)
	alias := url.QueryEscape("OL" + hostile)
	if names := call[daemon.Names](s, "GET /names?name="+alias, nil); names.Name != "Olympique" || len(names.Aliases) != 1 {
		t.Errorf("names: %+v", names)
	}
	for at, want := range map[string]int{"": 1, "1900": 1, "1970": 2, "all": 2} {
		beliefs := call[kb.Page](s, "GET /beliefs?predicate=team_in_city&subject="+alias+"&at="+at, nil).Beliefs
		rows := call[query.Answers](s, "GET /query?q=Olympique+team_in_city+%3Fc&at="+at, nil).Rows
		if len(beliefs) != want || len(rows) != want {
			t.Errorf("at %q: %d beliefs and %d rows, want %d", at, len(beliefs), len(rows), want)
		}
	}
	merged := call[ruled](s, "POST /names/merge", merging{Who: "Ann", Name: "lyon", Other: "Lugdunum"})
	if verdicts := call[daemon.Names](s, "GET /names?name=Lyon", nil).NameVerdicts; len(verdicts) != 1 || !verdicts[0].Pending || verdicts[0].Who != "Ann" {
		t.Errorf("after a merge: %+v", verdicts)
	}
	call[done](s, "POST /verdicts/undo", undoing{IDs: []uint64{merged.Verdict.ID}})
	if verdicts := call[daemon.Names](s, "GET /names?name=Lyon", nil).NameVerdicts; len(verdicts) != 0 {
		t.Errorf("after its undo: %+v", verdicts)
	}
	for _, route := range []string{"GET /beliefs?at=soon", "GET /query?q=%3Fx+is_a+city&at=soon", "GET /export?at=soon"} {
		s.refuses(route, nil, http.StatusBadRequest, "not a clear date")
	}
	s.refuses("GET /names?name=Nowhere", nil, http.StatusNotFound, "not found")
	s.refuses("POST /names/split", splitting{Name: "Lyon", Other: "Paris", By: "France"}, http.StatusBadRequest, "not both")
}

func TestPastVerbs(t *testing.T) {
	for present, want := range map[string]string{
		"is in": "was in", "has capital": "had capital", "plays in": "used to play in", "supplies": "used to supply",
		"teaches at": "used to teach at", "was born in": "was born in", "worked for": "worked for",
	} {
		if got := pastVerb(present); got != want {
			t.Errorf("%s: got %s", present, got)
		}
	}
}
