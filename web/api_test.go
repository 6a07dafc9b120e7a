package web

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nell/daemon"
	"nell/kb"
	"nell/query"
)

// listed follows the pages of /beliefs, and returns the subjects.
func (s *site) listed(params string, limit int) (subjects []string) {
	for after := ""; ; {
		page := call[kb.Page](s, fmt.Sprintf("GET /beliefs?%s&limit=%d&after=%s", params, limit, after), nil)
		for _, b := range page.Beliefs {
			subjects = append(subjects, strings.Replace(b.Subject.Name, hostile, "X", 1))
		}
		if after = page.Next; after == "" {
			return subjects
		}
		if len(page.Beliefs) != limit {
			s.t.Errorf("%s: a page before the last has %d of %d", params, len(page.Beliefs), limit)
		}
	}
}

func TestBeliefsAsPeopleAskForThem(t *testing.T) {
	s := newSite(t)
	for params, want := range map[string]string{
		"subject=&predicate=is_a&object=city":                "Paris Lyon X Orléans Loire",
		"predicate=Place&min_confidence=0.95":                "Paris Lyon France",
		"predicate=place":                                    "Paris Lyon X Orléans Loire France Georgia Georgia",
		"predicate=city&status=candidates":                   "Vichy",
		"subject=orleans":                                    "Orléans",
		"object=lyon":                                        "Olympique",
		"subject=France&predicate=has_city":                  "X Loire Lyon",
		"subject=Spain&predicate=borders":                    "France",
		"subject=Lyon&predicate=is_a&object=place":           "Lyon",
		"subject=Oz&predicate=city_in_country&object=France": "",
	} {
		for _, limit := range []int{1, 2, 5, 100} {
			if got := strings.Join(s.listed(params, limit), " "); got != want {
				t.Errorf("%s, %d a page: got %q, want %q", params, limit, got, want)
			}
		}
	}
}

func TestBadRequestsNameTheCause(t *testing.T) {
	s := newSite(t)
	s.refuses("GET /beliefs?predicate=citty", nil, 400, "did you mean")
	s.refuses("GET /beliefs?subjet=Lyon", nil, 422, "subjet")
	s.refuses("GET /beliefs?after=7.x", nil, 400, "cursor")
	s.refuses("GET /beliefs?limit=0", nil, 422, "limit")
	s.refuses("GET /entity?name=Oz", nil, 404, "Oz")
	s.refuses("GET /query?q=%3Fx", nil, 400, "needs a subject")
	s.refuses("GET /difference?from=2&to=1", nil, 400, "earlier")
	s.refuses("GET /export?format=xls", nil, 400, "xls")
	s.refuses("GET /export?predicate=citty", nil, 400, "citty")
	s.refuses("GET /nothing", nil, 404, "openapi.json")
	s.refuses("DELETE /beliefs", nil, 405, "GET")
	s.refuses("POST /verdicts", "{", 400, "JSON")
	s.refuses("POST /verdicts", `{"judgements": []}`, 400, "from 1 to")
	s.refuses("POST /verdicts", `{"judgements": [{"subject": "Lyon", "predicate": "is_a", "object": "city"}]}`, 422, "true")
	s.refuses("POST /verdicts", strings.Repeat(" ", maxBody+1), 413, "too large")
	s.refuses("POST /verdicts/undo", undoing{IDs: []uint64{7}}, 404, "verdict 7")
	s.refuses("POST /sources", newSource{Location: "/no/such/folder"}, 400, "no file or folder")
	s.refuses("POST /sources", newSource{Location: s.ontologyPath + "/x"}, 400, "not a directory")
	s.refuses("PATCH /sources/3", `{"paused": true}`, 404, "source 3")
}

func TestFeedAndDifference(t *testing.T) {
	s := newSite(t)
	all := call[feed](s, "GET /changes", nil)
	next := make(chan feed)
	go func() { next <- call[feed](s, fmt.Sprint("GET /changes?wait=60&after=", all.Next), nil) }()
	lyon := judgements{Judgements: []daemon.Judgement{{Claim: daemon.FactClaim(fact("Lyon", kb.IsA, "city"))}}}
	call[recorded](s, "POST /verdicts", lyon)
	if got := <-next; len(got.Changes) != 1 || got.Changes[0].Promoted || got.Next != all.Next+1 || got.Missed {
		t.Errorf("the feed after a rejection: %+v", got)
	}
	for params, want := range map[string]string{
		"to=1": "+Paris +Seine", "from=2": "-Lyon", "from=2&to=2": "",
		"from=1&predicate=city&limit=2": "-Seine +Orléans", "from=1&to=2&predicate=city&limit=2": "-Seine +Lyon",
	} {
		var got []string
		for _, c := range call[differenceWindow](s, "GET /difference?"+params, nil).Changes {
			got = append(got, map[bool]string{true: "+", false: "-"}[c.Promoted]+strings.Replace(c.Subject.Name, hostile, "Orléans", 1))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", params, got, want)
		}
	}
}

func TestEditsNeverOverwriteEachOther(t *testing.T) {
	s := newSite(t)
	city, team := call[daemon.Draft](s, "GET /ontology/declaration?name=city", nil), call[daemon.Draft](s, "GET /ontology/declaration?name=team", nil)
	noError(os.WriteFile(s.ontologyPath, []byte(strings.Replace(testOntology, "seeds: [Paris]", "seeds: [Paris, Nice]", 1)), 0o600))

	city.Seeds, team.Seeds = append(city.Seeds, "Lille"), []string{"PSG"}
	s.refuses("POST /ontology/declaration", city, http.StatusConflict, "nothing was saved")
	s.refuses("DELETE /ontology/declaration?name=city&version="+city.Version, nil, http.StatusConflict, "changed")
	s.refuses("POST /ontology/declaration", daemon.Declaration{Name: "City", Kind: "relation"}, http.StatusConflict, "already")
	s.refuses("POST /ontology/declaration", daemon.Declaration{Name: "lake", Kind: "category", Parents: []string{"plaec"}}, 400, "did you mean")
	call[daemon.Draft](s, "POST /ontology/declaration", team)
	lake := call[daemon.Draft](s, "POST /ontology/declaration", daemon.Declaration{Name: "Crater lake", Kind: "category", Seeds: []string{"a: b", "#1"}})

	text := string(must(os.ReadFile(s.ontologyPath)))
	if !strings.Contains(text, "# Kept by edits.") || !strings.Contains(text, "Nice") || strings.Contains(text, "Lille") {
		t.Errorf("the file is now:\n%s", text)
	}
	if o := s.daemon.Ontology(); !slices.Equal(o.Category("team").Seeds, team.Seeds) || len(o.Category("crater_lake").Seeds) != 2 {
		t.Errorf("in force: %+v, %+v", o.Category("team"), o.Category("crater_lake"))
	}
	if call[done](s, "DELETE /ontology/declaration?name=crater_lake&version="+lake.Version, nil); s.daemon.Ontology().Category("crater_lake") != nil {
		t.Error("the category was not removed")
	}
}

func TestAnAuditsWrongLeavesTheExport(t *testing.T) {
	s := newSite(t)
	call[recorded](s, "POST /verdicts", judgements{Judgements: []daemon.Judgement{{Claim: daemon.FactClaim(fact("Loire", kb.IsA, "city")), Audit: true}}})
	status, packed := s.send("GET /api/v1/export?predicate=city,+team&min_confidence=&gzip=true", nil)
	text := string(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(packed))))))
	if status != http.StatusOK || !strings.Contains(text, "Lyon\tis_a") || !strings.Contains(text, "Olympique\tis_a") ||
		strings.Contains(text, "Loire") || strings.Contains(text, "borders") {
		t.Errorf("%d:\n%s", status, text)
	}
	if report := call[daemon.AuditReport](s, "GET /audit", nil); report.Overall.Labels != 1 || report.Overall.Right != 0 {
		t.Errorf("the report: %+v", report)
	}
}

func TestQueryPages(t *testing.T) {
	answers := call[query.Answers](newSite(t), "GET /query?q=%3Fc+is_a+place&min_confidence=0.95&limit=2", nil)
	if len(answers.Rows) != 2 || answers.Next != 2 || answers.Rows[0].Values[0].Name != "Paris" {
		t.Errorf("%+v", answers)
	}
}

func TestToolsOverHTTP(t *testing.T) {
	s := newSite(t)
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session := must(client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: s.URL + "/mcp"}, nil))
	defer session.Close()
	for _, tool := range must(session.ListTools(t.Context(), nil)).Tools {
		if !tool.Annotations.ReadOnlyHint {
			t.Errorf("%s is not marked read-only", tool.Name)
		}
	}
	for _, c := range []struct {
		tool      string
		arguments map[string]any
		want      string
		fails     bool
	}{
		{"search", map[string]any{"query": "orle"}, "Orléans", false},
		{"query", map[string]any{"query": "?t team_in_city Lyon"}, "Olympique", false},
		{"why", map[string]any{"subject": "Lyon", "predicate": "is_a", "object": "city"}, "We saw Lyon", false},
		{"ontology", nil, "city_in_country", false},
		{"query", map[string]any{"query": "?t team_in_cty Lyon"}, "did you mean", true},
	} {
		result := must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: c.tool, Arguments: c.arguments}))
		if text := result.Content[0].(*mcp.TextContent).Text; result.IsError != c.fails || !strings.Contains(text, c.want) {
			t.Errorf("%s: %s", c.tool, text)
		}
	}
}
