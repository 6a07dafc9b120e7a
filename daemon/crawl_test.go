package daemon

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"nell/internal/fiction"
	"nell/kb"
)

// atlas serves the invented world's articles as a site, with a SearXNG search over it.
type atlas struct {
	*httptest.Server
	size            atomic.Int32
	pages, searches atomic.Int32
	agent           atomic.Value
}

func newAtlas(t *testing.T, size int32) *atlas {
	a, mux := &atlas{}, http.NewServeMux()
	a.size.Store(size)
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		a.agent.Store(r.UserAgent())
		for n := range a.size.Load() {
			fmt.Fprintf(w, `<a href="/article/%d"></a>`, n)
		}
	})
	mux.HandleFunc("/article/{n}", func(w http.ResponseWriter, r *http.Request) {
		var n int32
		if _, err := fmt.Sscan(r.PathValue("n"), &n); err != nil || n >= a.size.Load() {
			http.NotFound(w, r)
			return
		}
		a.pages.Add(1)
		fmt.Fprint(w, fiction.Text(int(n), 0))
	})
	mux.HandleFunc("/search", func(w http.ResponseWriter, r *http.Request) {
		a.searches.Add(1)
		var results []string
		for n := range int(a.size.Load()) {
			// Each known country leads to the next too, as a real article's links would.
			if q := r.FormValue("q"); strings.Contains(q, fiction.Country(n)) || strings.Contains(q, fiction.Country(max(0, n-1))) {
				results = append(results, fmt.Sprintf(`{"url":"%s/article/%d"}`, a.URL, n))
			}
		}
		fmt.Fprintf(w, `{"results":[%s]}`, strings.Join(results, ","))
	})
	a.Server = httptest.NewServer(mux)
	t.Cleanup(a.Close)
	return a
}

func newWebReader(t *testing.T, location string, options kb.SourceOptions) (*gazetteer, kb.Source) {
	g := newGazetteer(t, 0)
	g.Settings.CrawlSettings = CrawlSettings{Delay: NoPause, Contact: "me@a.example"}
	return g, must(g.AddSources(options, location))[0]
}

func (g *gazetteer) knowsCountry(n int) bool {
	return len(must(g.KB.Find(kb.Query{Subject: fiction.Country(n), Predicate: kb.IsA})).Beliefs) > 0
}

func TestLearnCrawlsASiteAndFollowsItsChanges(t *testing.T) {
	a := newAtlas(t, 30)
	g, source := newWebReader(t, a.URL, kb.SourceOptions{})
	summary := must(g.Learn(t.Context(), LearnOptions{}))
	if summary.Read.Web.Fates[kb.FateRead] != 30 || a.pages.Load() != 30 || !g.knowsCountry(29) || a.searches.Load() > 0 {
		t.Fatalf("got %+v after %d requests", summary.Read.Web, a.pages.Load())
	}
	if agent := a.agent.Load().(string); !strings.HasPrefix(agent, "nell/") || !strings.Contains(agent, "me@a.example") {
		t.Errorf("the User-Agent is %q", agent)
	}

	a.size.Store(29)
	if must(g.Learn(t.Context(), LearnOptions{})); a.pages.Load() != 30 {
		t.Error("pages were fetched again before they were due")
	}
	must(g.AddSources(kb.SourceOptions{}, a.URL+"/#again"))
	if summary = must(g.Learn(t.Context(), LearnOptions{})); summary.Read.Web.Fates[kb.FateUnchanged] != 29 || g.knowsCountry(29) || !g.knowsCountry(28) {
		t.Errorf("after a deletion: %+v", summary.Read.Web)
	}

	noError(g.RemoveSource(source.ID))
	if must(g.Learn(t.Context(), LearnOptions{})); g.knowsCountry(28) {
		t.Error("a belief outlived its source")
	}
}

func TestRunCrawlsSourcesAddedLiveAndSurvivesARestore(t *testing.T) {
	a, g := newAtlas(t, 25), newGazetteer(t, 0)
	g.Settings.CrawlSettings = CrawlSettings{Delay: NoPause, Recrawl: 2 * time.Second}
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { noError(g.Run(ctx, Schedules{})) })
	defer running.Wait()
	defer stop()

	source := must(g.AddSources(kb.SourceOptions{}, a.URL))[0]
	await(t, "the site's beliefs", func() bool { return g.knowsCountry(24) })
	backup := must(os.ReadFile(must(g.SaveBackup(ctx))))
	a.size.Store(26)
	await(t, "a new page's beliefs", func() bool { return g.knowsCountry(25) })
	must(g.Restore(ctx, bytes.NewReader(backup)))
	await(t, "the page that the backup lacks", func() bool { return must(g.KB.Source(source.ID)).Documents == 26 })
}

func TestLearnSearchesOnWithWhatItHasLearned(t *testing.T) {
	a := newAtlas(t, 40)
	g, _ := newWebReader(t, "searxng+"+a.URL, kb.SourceOptions{Searches: 3 * searchesPerIteration})
	summary := must(g.Learn(t.Context(), LearnOptions{}))
	// The seeds alone lead no further than the country after the last of them.
	if web := summary.Read.Web; web.Searches != 3*searchesPerIteration || int(a.searches.Load()) != web.Searches || web.Fates[kb.FateRead] <= fiction.Seeds+1 {
		t.Errorf("got %+v, and the service %d searches", web, a.searches.Load())
	}
}

func TestAListOfURLsIsFetchedOnlyIfItIsTheSource(t *testing.T) {
	a, g := newAtlas(t, 1), newGazetteer(t, 0)
	list := filepath.Join(g.folder, "links.txt")
	noError(os.WriteFile(list, []byte(a.URL+"/article/0\n"), 0o600))
	if must(g.Read(t.Context())); a.pages.Load() != 0 {
		t.Error("a file in a folder made a request")
	}
	must(g.AddSources(kb.SourceOptions{}, list))
	if summary := must(g.Read(t.Context())); summary.Web.Fates[kb.FateRead] != 1 {
		t.Errorf("got %+v", summary.Web)
	}
}

func TestPatternsNarrowAFolder(t *testing.T) {
	g := newGazetteer(t, 12)
	// The folder's own path is no part of what a pattern sees.
	must(g.AddSources(kb.SourceOptions{Include: []string{"/1*.txt$"}, Exclude: []string{"11", "articles"}}, g.folder))
	if summary := must(g.Read(t.Context())); summary.Files != 2 {
		t.Errorf("%d files were read", summary.Files)
	}
}

func TestAPauseSurvivesItsSpelling(t *testing.T) {
	for text, want := range map[string]Pause{"": 0, "0": NoPause, "1.5s": Pause(1500 * time.Millisecond)} {
		var first, second Pause
		noError(first.UnmarshalText([]byte(text)))
		if noError(second.UnmarshalText(must(first.MarshalText()))); second != want {
			t.Errorf("%q became %d", text, second)
		}
	}
}
