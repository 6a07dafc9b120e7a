package web

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"nell/daemon"
)

const toRead = "Lyon is a city. Ulm is a city. Paris is a river."

func TestReadThroughTheAPI(t *testing.T) {
	s := newSite(t)
	reading := call[daemon.Reading](s, "POST /read", map[string]any{"text": toRead})
	if n := reading.Stances(); n[daemon.StanceKnown] != 1 || n[daemon.StanceNew] != 1 || n[daemon.StanceDisagree] != 1 || s.isA("Ulm", "city") {
		t.Fatalf("%+v", reading)
	}
	if accepted := call[daemon.Reading](s, "POST /read", map[string]any{"text": toRead, "accept": true}); len(accepted.Verdicts) != 1 || !s.isA("Ulm", "city") {
		t.Errorf("%+v", accepted)
	}
	if _, table := s.send("POST /api/v1/read/triples", map[string]any{"text": "=Ulm is a city."}); !bytes.Contains(table, []byte("\n'=Ulm,is,a city,")) {
		t.Errorf("%s", table)
	}
	s.refuses("POST /read", map[string]any{}, http.StatusBadRequest, "give one of")
	s.refuses("POST /read/triples", map[string]any{"text": toRead, "only": "magic"}, http.StatusBadRequest, "no component")
}

func TestWhoMayHaveWhatRead(t *testing.T) {
	s := newSite(t)
	published := s.access
	published.Publish, published.Hosts = true, []string{"nell.example"}
	tool := `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "read", "arguments": `
	page := `{"url": "` + s.URL + `/"}`
	for _, c := range []struct {
		access           Access
		path, body, want string
	}{
		{published, "/api/v1/read", `{"text": "Lyon is a city."}`, "I knew that"},
		{published, "/api/v1/read", `{"text": "` + strings.Repeat("x ", maxPublicReadBytes) + `"}`, "limit of 32 KiB"},
		{published, "/api/v1/read", page, "needs the trainer's token"},
		{published, "/api/v1/read/triples", page, "needs the trainer's token"},
		{published, "/mcp", tool + page + "}}", "needs the trainer's token"},
		{published, "/mcp", tool + `{"text": "Paris is a river."}}}`, "I disagree"},
		{s.access, "/api/v1/read", `{"text": "Ulm is a city.", "accept": true}`, "needs the trainer's token"},
		{s.access, "/api/v1/read", page, "private"},
		{s.access, "/mcp", tool + page + "}}", "private"},
	} {
		request, answer := httptest.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+c.path, strings.NewReader(c.body)), httptest.NewRecorder()
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Accept", "application/json, text/event-stream")
		if New(s.daemon, c.access).ServeHTTP(answer, request); !strings.Contains(answer.Body.String(), c.want) {
			t.Errorf("%s %.100s: got %.300s, want %q", c.path, c.body, answer.Body, c.want)
		}
	}
}

func TestTheReadPageMarksSpansAndKeepsTextInert(t *testing.T) {
	s := newSite(t)
	text := toRead + "\n</textarea>" + hostile + " is a city."
	response, err := s.Client().PostForm(s.URL+"/read", url.Values{"text": {text}})
	noError(err)
	defer response.Body.Close()
	page := must(goquery.NewDocumentFromReader(response.Body))
	if got := page.Find(".prose").Text(); got != text || page.Find("main img").Length() > 0 {
		t.Errorf("the text became %q", got)
	}
	for class, want := range map[string]string{"good": "Lyon", "c1": "Ulm", "bad": "Paris"} {
		mark := page.Find(".said." + class).First()
		if mark.Text() != want || !strings.Contains(page.Find(mark.AttrOr("href", "none")).Text(), want) {
			t.Errorf("%s marks %q", class, mark.Text())
		}
	}
}

func TestReadAndAcceptInABrowser(t *testing.T) {
	b := newTab(t, startBrowser(t))
	b.open("/read")
	b.fill("text", toRead)
	b.click("#read .primary")
	b.see("#statement-1", "I did not know that")
	b.click("#statement-1 [data-accept]")
	b.see("#statement-1", "I knew that")
	b.click("#undo")
	b.see("#statement-1", "I did not know that")
	if b.isA("Ulm", "city") {
		t.Error("the undo left the belief")
	}
}
