package main

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nell/internal/fiction"
)

func TestQuery(t *testing.T) {
	sh := newShell(t)
	sh.invent()
	sh.ok("learn", "--ontology", "world.yaml", "articles")
	got := sh.ok("query", "?c is_a city . "+strings.ToUpper(fiction.Country(15))+" country_capital ?c")
	if !strings.HasPrefix(got, "c\tconfidence\n"+fiction.City(15)+"\t") || strings.Count(got, "\n") != 2 {
		t.Errorf("got:\n%s", got)
	}
	wantAll(t, sh.ok("query", "--json", "--limit", "1", "?x", "is_a", "river"), `"next": 1`, `"facts"`)
	sh.fails("did you mean", "query", "?x is_a rivr")
	sh.fails("from 0 to 1", "query", "--min-confidence", "90", "?x is_a river")
}

// The session starts without a daemon, and must not keep one from starting.
func TestMCPWithAndWithoutADaemon(t *testing.T) {
	sh := newShell(t)
	sh.invent()
	sh.ok("learn", "--ontology", "world.yaml", "articles")
	requests, ask := io.Pipe()
	answers, answer := io.Pipe()
	ended := make(chan int)
	go func() {
		ended <- nell(t.Context(), []string{"mcp"}, console{in: requests, out: answer, err: io.Discard})
	}()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: answers, Writer: ask}, nil)
	if err != nil {
		t.Fatal(err)
	}
	call := func(tool string, arguments map[string]any) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		return result.Content[0].(*mcp.TextContent).Text
	}
	wantAll(t, call("search", map[string]any{"query": fiction.City(15)}), `"city"`)
	sh.start()
	wantAll(t, call("why", map[string]any{"subject": fiction.City(15), "predicate": "is_a", "object": "city"}), "believed", "quote")
	wantAll(t, call("ontology", nil), "country_capital")
	wantAll(t, call("query", map[string]any{"query": "?x is_a rivr"}), "did you mean")
	if err := session.Close(); err != nil || <-ended != 0 {
		t.Errorf("the session did not end cleanly: %v", err)
	}
}

func TestRunServesWithItsToken(t *testing.T) {
	sh := newShell(t)
	sh.invent()
	address, log := sh.start("--ontology", "world.yaml", "--host", "kb.example", "articles")
	token := strings.TrimSpace(sh.read("nell-data/token"))
	wantAll(t, log.String(), address+"/?token="+token)
	for _, c := range []struct {
		path, token string
		want        int
	}{{"/healthz", "", 200}, {"/metrics", "", 401}, {"/api/v1/beliefs", "", 401}, {"/metrics", token, 200}, {"/", token, 200}} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address+c.path, nil)
		request.Header.Set("Authorization", "Bearer "+c.token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != c.want {
			t.Errorf("%s: got %d, want %d", c.path, response.StatusCode, c.want)
		}
	}
}
