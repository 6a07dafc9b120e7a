package web

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"nell/internal/fiction"
	"nell/kb"
	"nell/taxonomy"
)

// readGazetteer gives the site documents, and learns nothing from them.
func (s *site) readGazetteer() {
	folder := s.t.TempDir()
	for n := range 20 {
		noError(os.WriteFile(filepath.Join(folder, fmt.Sprint(n, ".txt")), []byte(fiction.Text(n, 0)), 0o600))
	}
	must(s.daemon.AddSources(kb.SourceOptions{}, folder))
	must(s.daemon.Read(s.t.Context()))
}

func TestTaxonomyFollowsTheDocuments(t *testing.T) {
	s := newSite(t)
	if text := s.page("/taxonomy").Find("main").Text(); !strings.Contains(text, "too little text") {
		t.Error(text)
	}
	s.refuses("GET /taxonomy", nil, http.StatusBadRequest, "too little")
	s.refuses("GET /taxonomy?terms=1000000", nil, http.StatusUnprocessableEntity, "20000")
	s.readGazetteer()
	if tree := call[taxonomy.Taxonomy](s, "GET /taxonomy?terms=30", nil); tree.Root.Terms != 30 || tree.Documents != 20 {
		t.Errorf("%d terms of %d documents", tree.Root.Terms, tree.Documents)
	}
	link := s.page("/taxonomy").Find("main a.button").AttrOr("href", "")
	if status, table := s.send("GET "+link, nil); status != http.StatusOK || !strings.Contains(string(table), fiction.River(3)+",is_a,river,") {
		t.Errorf("%d %s", status, table)
	}
}

func TestTheTaxonomyPageOfALargeCorpusComesBack(t *testing.T) {
	s := newSite(t)
	s.readGazetteer()
	large := must(s.daemon.KB.Contents()).Segments[0]
	large.Bytes = 1 << 30
	noError(s.daemon.KB.ReplaceSegments([]kb.Segment{large}, large))
	visit := func() (refresh, page string) {
		answer := httptest.NewRecorder()
		s.Config.Handler.ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/taxonomy", nil))
		return answer.Header().Get("Refresh"), answer.Body.String()
	}
	if refresh, page := visit(); refresh == "" || !strings.Contains(page, "being built") {
		t.Errorf("the first visit: %q %s", refresh, page)
	}
	call[taxonomy.Taxonomy](s, "GET /taxonomy", nil) // waits for it
	if refresh, page := visit(); refresh != "" || !strings.Contains(page, fiction.River(3)) {
		t.Errorf("the second visit: %q %s", refresh, page)
	}
}

func TestDendrogramInABrowser(t *testing.T) {
	b := newTab(t, startBrowser(t))
	b.readGazetteer()
	file := filepath.Join(t.TempDir(), "tree.html")
	_, page := b.send("GET /api/v1/taxonomy?format=html", nil)
	noError(os.WriteFile(file, page, 0o600))
	river := fmt.Sprintf(`.node[data-label=%s] > text`, fiction.River(3))
	// holds waits until a condition on the drawing, it, is true.
	holds := func(condition string) { t.Helper(); b.act("#dendrogram svg", "if (!("+condition+")) return false") }
	shown := fmt.Sprintf(`!it.querySelector(%q).closest("[display=none]")`, river)
	for _, address := range []string{b.URL + "/taxonomy", "file://" + file} {
		b.do(chromedp.Navigate(address))
		holds("!" + shown)
		// The script lays the tree out as the server did.
		b.act("#dendrogram svg", `window.drawn = it.outerHTML`)
		b.click(".toggle")
		holds(`it.querySelector(".toggle").ariaExpanded === "false" && it.outerHTML !== window.drawn`)
		b.click(".toggle")
		holds(`it.outerHTML === window.drawn`)

		b.write("#dendrogram [name=term]", strings.ToLower(fiction.River(3))+"\r")
		b.see("#dendrogram [role=status]", fiction.River(3)+": ")
		holds(shown)
		b.act("#dendrogram svg", `URL.createObjectURL = (blob) => blob.text().then((text) => window.saved = text); HTMLAnchorElement.prototype.click = () => {}`)
		b.click("#dendrogram [name=save]")
		holds(fmt.Sprintf(`new DOMParser().parseFromString(window.saved, "image/svg+xml").querySelector(%q) && !window.saved.includes(%q)`,
			river, `data-label="`+fiction.City(3)))
		b.click("#dendrogram [name=close]")
		holds("!" + shown)
	}
}
