package web

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"nell/daemon"
	"nell/kb"
)

// propose stores a relation on trial and an open category.
func (s *site) propose() {
	learned, odd := read("Lyon", "city_on_river", "Rhône", 0.9), read(hostile, "city_on_river", "Rhône", 0.8)
	learned.Origin, odd.Origin = kb.OriginSelfAdded, kb.OriginSelfAdded
	pairs, members := [][2]string{{"Lyon", "Rhône"}, {hostile, "Rhône"}}, []string{"Lake Annecy", hostile}
	noError(s.daemon.KB.SetProposals([]kb.Proposed{
		{Proposal: kb.Proposal{Name: "lake", Score: 0.9, Parents: []string{"place"}, Seeds: members, Members: members, Evidence: odd.Evidence[0].Witnesses}},
		{Proposal: kb.Proposal{
			Name: "city_on_river", Score: 0.8, Sound: true, Domain: "city", Range: "river", SeedPairs: pairs, Pairs: pairs, Patterns: []string{"arg1 lies on arg2"},
		}, Beliefs: []kb.Belief{learned, odd}},
	}, kb.Basis{}, 0))
}

func TestSelfAddedIsMarkedWhereverItShows(t *testing.T) {
	s := newSite(t)
	s.propose()
	showing := 0
	s.crawl(func(path string, page *goquery.Document) {
		if page.Find(`[onerror], [href^="javascript"]`).Length() > 0 {
			t.Errorf("%s has live text", path)
		}
		if text := strings.ToLower(page.Find("main").Text()); strings.Contains(text, "city on river") {
			if showing++; !strings.Contains(page.Find("main .tag").Text(), "self-added") {
				t.Errorf("%s does not mark it", path)
			}
		}
	})
	if showing < 5 || !strings.Contains(s.page(entityURL("Lyon")).Text(), "On trial") {
		t.Errorf("it shows on %d pages", showing)
	}
}

func TestProposalsOverTheAPI(t *testing.T) {
	s := newSite(t)
	s.propose()
	if list := call[proposalList](s, "GET /proposals?limit=1", nil); list.Next != 1 || list.Proposals[0].Status != daemon.ProposalSelfAdded {
		t.Errorf("%+v", list)
	}
	if p := call[daemon.Proposal](s, "GET /proposals/show?name=lake", nil); len(p.Members) != 2 || len(p.Evidence) != 1 {
		t.Errorf("%+v", p)
	}
	if list := call[trialBeliefList](s, "GET /proposals/beliefs?after=1&limit=1", nil); list.Next != 0 || list.Beliefs[0].Subject.Name != "Lyon" {
		t.Errorf("%+v", list)
	}
	if answer := must(ToolCall{Proposals: &proposalArguments{}}.Answer(t.Context(), s.daemon)); len(answer.(proposalList).Proposals) != 2 {
		t.Errorf("%+v", answer)
	}
	s.refuses("GET /proposals/show?name=sea", nil, http.StatusNotFound, "sea")
	s.refuses("POST /proposals/accept", namingRequest{Name: "lake", NewName: "has_city"}, http.StatusBadRequest, "has_city")
	s.refuses("POST /proposals/rename", namingRequest{Name: "lake", NewName: "city on river"}, http.StatusBadRequest, "another proposal")
	s.refuses("POST /proposals/restore", decisionRequest{Name: "lake"}, http.StatusBadRequest, "not rejected")
	call[decisionAnswer](s, "POST /proposals/reject", decisionRequest{Name: "city_on_river"})
	if list := call[trialBeliefList](s, "GET /proposals/beliefs", nil); len(list.Beliefs) > 0 {
		t.Errorf("%+v", list)
	}
}

func TestProposalsInABrowser(t *testing.T) {
	b := newTab(t, startBrowser(t))
	b.propose()
	b.open("/proposals")
	b.click("article button.bad")
	b.see(".tabs", "Rejected 1")
	b.see("article h2", "Lake")
	b.fill("new_name", "s")
	b.click("article button.primary")
	b.see("main .empty", "Nothing is proposed")
	if text := string(must(os.ReadFile(b.ontologyPath))); !strings.Contains(text, "lakes:") {
		t.Errorf("the file is now:\n%s", text)
	}
}

func TestTheExportPageSaysWhatAnExportLacks(t *testing.T) {
	s := newSite(t)
	s.propose()
	page := s.page("/export")
	if note := page.Find("main .note").Text(); !strings.Contains(note, "the 2 beliefs of self-added") {
		t.Errorf("its note is %q", note)
	}
	if label := page.Find("label:has([name=candidates])").Text(); !strings.Contains(label, "in place of") {
		t.Errorf("the candidates' box says %q", label)
	}
	s.refuses("GET /beliefs?predicate=lake", nil, http.StatusBadRequest, "only proposed")
}
