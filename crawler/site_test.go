package crawler

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"nell/kb"
)

const day = 24 * time.Hour

func TestASiteIsReadOnceAndNotLeft(t *testing.T) {
	s, other := newSite(t), newSite(t)
	s.page("/", "a", "/a#top", "./b/../a", "a?utm_source=x", "a;jsessionid=12", "b/", "missing", "photo.JPG", "mailto:x", other.URL+"/")
	s.page("/a", "/", "b/")
	s.serve("/b/", "text/html", `<base href="/deep/">`+pageAbout("b", " c d ", "data"))
	s.page("/deep/c d")
	s.serve("/deep/data", "application/zip", "PK")
	r := crawlSite(t, s, "")
	s.wantRequests(t, "/", "/a", "/b/", "/missing", "/deep/c%20d", "/deep/data")
	other.wantNoContact(t)
	r.wantDocs(s, "/", "/a", "/b/", "/deep/c%20d")
	r.wantFate(s.URL+"/missing", kb.FateFailed, "404")
	r.wantFate(s.URL+"/deep/data", kb.FateUnsupported, "application/zip")
	r.wantProblem("")
}

func TestRandomSitesAreReadWholeAcrossRestarts(t *testing.T) {
	for seed := range uint64(4) {
		random, s := rand.New(rand.NewPCG(seed, 0)), newSite(t)
		name := func(i int) string { return "/" + string(rune('a'+i/26)) + string(rune('a'+i%26)) }
		var all []string
		for i := range 60 {
			all = append(all, name(i))
			s.page(name(i), name(min(59, 2*i+1)), name(min(59, 2*i+2)), name(random.IntN(60)))
		}
		r := newRun(t)
		r.delay = time.Second
		r.restart().source(s.URL+name(0), kb.SourceOptions{})
		for r.step(); r.Busy(); r.step() {
			if r.pass(time.Second); random.IntN(8) == 0 {
				r.restart()
			}
		}
		s.wantRequests(t, all...)
		r.wantDocs(s, all...)
	}
}

func TestOptionsNarrowASiteAndMayChange(t *testing.T) {
	s := newSite(t)
	s.page("/", "/docs/a", "/docs/old/b", "/shop")
	s.page("/docs/a", "/docs/c")
	for _, path := range []string{"/docs/old/b", "/docs/c", "/shop"} {
		s.page(path)
	}
	r := newRun(t).source(s.URL, kb.SourceOptions{Include: []string{"/docs/*"}, Exclude: []string{"/old/"}, Depth: 1}).crawl()
	s.wantRequests(t, "/", "/docs/a")
	r.source(s.URL, kb.SourceOptions{Exclude: []string{"/old/"}}).crawl()
	r.wantDocs(s, "/", "/docs/a", "/docs/c", "/shop")
	r.source(s.URL, kb.SourceOptions{Exclude: []string{"/docs/"}}).crawl()
	r.wantDocs(s, "/", "/shop")
}

func TestThePageBudgetCountsPagesAndCanBeRaised(t *testing.T) {
	s := newSite(t)
	s.page("/in/", "/out", "dead", "a", "b", "c")
	for _, path := range []string{"/out", "/in/a", "/in/b", "/in/c"} {
		s.page(path)
	}
	r := newRun(t).source(s.URL+"/in/", kb.SourceOptions{Pages: 3}).crawl()
	s.wantRequests(t, "/in/", "/in/dead", "/in/a", "/in/b")
	r.wantProblem("budget of 3 pages")
	r.restart().crawl()
	s.wantRequests(t)
	r.source(s.URL+"/in/", kb.SourceOptions{Pages: 10}).crawl()
	s.wantRequests(t, "/in/c", "/out")
	r.wantProblem("")
}

func TestWhatGaveBeliefsComesFirst(t *testing.T) {
	s := newSite(t)
	s.page("/", "/rich/a", "/poor/a")
	s.page("/poor/a", "/poor/b", "/poor/rivers")
	s.page("/rich/a", "/rich/b")
	r := newRun(t).source(s.URL, kb.SourceOptions{Pages: 3})
	r.Guide([]string{"river"}, nil)
	r.crawl().restart().source(s.URL, kb.SourceOptions{Pages: 9})
	s.requests()
	r.Guide([]string{"river"}, map[string]int{s.URL + "/rich/a": 40})
	r.crawl()
	if got, want := s.requests(), []string{"/rich/b", "/poor/rivers", "/poor/b"}; !slices.Equal(got, want) {
		t.Errorf("the order was %q, want %q", got, want)
	}
}

func TestRecrawlsAreConditionalAndAdapt(t *testing.T) {
	s := newSite(t)
	s.page("/", "/still", "/dated", "/lively", "/plain")
	s.page("/plain")
	s.handle("/still", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"1"`)
		http.ServeContent(w, r, "a.html", time.Time{}, strings.NewReader(pageAbout("still "+r.Header.Get("If-None-Match"))))
	})
	s.handle("/dated", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "a.html", time.Unix(1e9, 0), strings.NewReader(pageAbout("dated "+r.Header.Get("If-Modified-Since"))))
	})
	edition := 0
	s.handle("/lively", func(w http.ResponseWriter, _ *http.Request) {
		edition++
		_, _ = io.WriteString(w, pageAbout("edition "+strconv.Itoa(edition)))
	})
	r := crawlSite(t, s, "")
	for range 8 * 4 {
		r.pass(day / 4).restart().crawl()
	}
	counts := map[string]int{}
	for _, path := range s.requests() {
		counts[path]++
	}
	if counts["/still"] != 4 || counts["/lively"] < 20 {
		t.Errorf("requests in eight days: %v", counts)
	}
	for _, path := range []string{"/still", "/dated", "/plain"} {
		r.wantFate(s.URL+path, kb.FateUnchanged, "")
	}
	r.wantDocs(s, "/", "/still", "/dated", "/lively", "/plain")
	if got := r.docs[s.URL+"/lively"].Title; got != "edition "+strconv.Itoa(counts["/lively"]) {
		t.Errorf("the lively page is held as %q", got)
	}
}

func TestADeletionWithdrawsAndAnOutageDoesNot(t *testing.T) {
	s := newSite(t)
	paths := []string{"/gone", "/broken", "/locked", "/repairs", "/hidden"}
	s.page("/", paths...)
	for _, path := range paths {
		s.page(path)
	}
	r := crawlSite(t, s, "")
	s.status("/gone", http.StatusGone)
	s.status("/broken", http.StatusInternalServerError)
	s.status("/locked", http.StatusForbidden)
	s.status("/repairs", http.StatusFound, "Location", "/")
	s.serve("/hidden", "text/html", `<meta name="robots" content="noindex">`+pageAbout("hidden"))
	r.Recheck(1)
	r.crawl().wantDocs(s, "/", "/broken", "/locked", "/repairs")
	r.wantFate(s.URL+"/broken", kb.FateFailed, "500")

	s.Close()
	r.pass(100*day).crawl().wantDocs(s, "/", "/broken", "/locked", "/repairs")
	r.restart().crawl().wantProblem("failed")
}

func TestCopiesAreReadOnce(t *testing.T) {
	var article strings.Builder
	for i := range 200 {
		fmt.Fprintf(&article, "The river number %d flows into the lake number %d. ", i, i*7)
	}
	text := "<title>Rivers</title><p>" + article.String()
	s := newSite(t)
	s.page("/", "/print?view=1", "/a", "/copy", "/near", "/more", "/lake", "/list?page=2")
	s.serve("/a", "text/html", text)
	s.serve("/copy", "text/html", "<div>"+text)
	s.serve("/near", "text/html", text+"Seen 12 times.")
	s.serve("/more", "text/html", text+"<ul><li>Nile<li>Congo<li>Niger</ul>")
	s.serve("/print", "text/html", `<link rel=canonical href="/a">`+text+"<ul><li>Print<li>Close<li>Back</ul>")
	s.serve("/lake", "text/html", `<link rel=canonical href="/">`+pageAbout("a lake"))
	s.serve("/list", "text/html", `<link rel=canonical href="/a">`+text+"<ul><li>Po<li>Rhine<li>Elbe</ul>")
	r := crawlSite(t, s, "")
	r.wantDocs(s, "/", "/a", "/more", "/lake", "/list?page=2")
	r.wantFate(s.URL+"/copy", kb.FateDuplicate, "the same as "+s.URL+"/a")
	r.wantFate(s.URL+"/near", kb.FateDuplicate, "nearly the same")
	r.wantFate(s.URL+"/print?view=1", kb.FateDuplicate, "canonical")

	s.status("/a", http.StatusNotFound)
	r.pass(40 * day).crawl().pass(40 * day).restart().crawl()
	if r.docs[s.URL+"/copy"].Text == "" && r.docs[s.URL+"/near"].Text == "" {
		t.Error("no copy took the place of the original")
	}

	r = crawlSite(t, s, "/print")
	s.serve("/a", "text/html", text)
	r.pass(40*day).crawl().wantDocs(s, "/a")
}

func TestEndlessSeriesEnd(t *testing.T) {
	s := newSite(t)
	s.page("/", "/calendar?day=0", "/shop?token=0", "/loop/", "/2099/01/")
	series := func(key string, text func(n int) string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			n, _ := strconv.Atoi(r.FormValue(key))
			var links []string
			for i := 1; i <= 5; i++ {
				links = append(links, fmt.Sprintf("?%s=%d", key, 5*n+i))
			}
			_, _ = io.WriteString(w, pageAbout(text(n), links...))
		}
	}
	s.handle("/calendar", series("day", func(n int) string { return time.Unix(int64(n)*86400, 0).UTC().Format("Monday 2 January 2006") }))
	s.handle("/shop", series("token", func(int) string { return "the shop" }))
	for path := "/loop/"; len(path) < 100; path += "loop/" {
		s.page(path, "loop/")
	}
	r := crawlSite(t, s, "")
	if got := s.requests(); len(got) > 35 {
		t.Errorf("%d requests: %q", len(got), got)
	}
	r.wantFate(s.URL+"/calendar?day=30", kb.FateBlocked, "repeat each other")
	r.wantFate(s.URL+"/loop/loop/loop/", kb.FateBlocked, "repeats itself")
	r.wantFate(s.URL+"/2099/01/", kb.FateBlocked, "future")
}

func TestQueriesThatAPageIgnoresAreSoonLeftOut(t *testing.T) {
	s, links := newSite(t), []string{"/terms"}
	for i := range 10 {
		links = append(links, fmt.Sprint("/terms?term=", i))
	}
	s.page("/", links...)
	s.page("/terms")
	crawlSite(t, s, "")
	s.wantRequests(t, append(links[:1+echoRun], "/")...)
}

func TestAFileIsAskedForUnderOneQueryOnly(t *testing.T) {
	s := newSite(t)
	s.page("/", "/terms.html", "/terms.html?term=a", "/terms.html?term=b", "/list.html", "/list.html?page=1", "/list.html?page=2")
	for _, path := range []string{"/terms.html", "/list.html"} {
		s.handle(path, func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, path, time.Unix(1e9, 0), strings.NewReader(pageAbout(path)))
		})
	}
	crawlSite(t, s, "")
	s.wantRequests(t, "/", "/terms.html", "/terms.html?term=a", "/list.html", "/list.html?page=1", "/list.html?page=2")
}

func TestNumberedPagesThatDifferAreAllRead(t *testing.T) {
	s := newSite(t)
	var paths []string
	for i := range 3 * barrenRun {
		paths = append(paths, fmt.Sprintf("/item/%d", i))
		s.serve(paths[i], "text/html", pageAbout(strings.Repeat("x", i+1)))
	}
	s.page("/", paths...)
	crawlSite(t, s, "").wantDocs(s, append(paths, "/")...)
}

func TestAPausedSourceRests(t *testing.T) {
	s := newSite(t)
	s.page("/")
	r := crawlSite(t, s, "")
	for _, paused := range []bool{true, false} {
		s.requests()
		_, err := r.store.UpdateSource(1, func(source *kb.Source) { source.Paused = paused })
		check(t, err)
		r.pass(day).crawl().wantDocs(s, "/")
		if got := s.requests(); len(got) == 0 != paused {
			t.Errorf("paused: %v, requests: %q", paused, got)
		}
	}
}
