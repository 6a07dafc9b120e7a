package crawler

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"nell/kb"
)

func TestRobotsRulesHoldForLinksAndRedirects(t *testing.T) {
	s := newSite(t)
	s.status("/robots.txt", http.StatusMovedPermanently, "Location", "/rules")
	s.serve("/rules", "text/plain", "\uFEFFUser-agent: *\nCrawl-delay: soon\nDisallow: /private\n")
	s.page("/", "/private/a", "/door")
	s.status("/door", http.StatusFound, "Location", "/private/b")
	r := crawlSite(t, s, "")
	s.wantRequests(t, "/rules", "/", "/door")
	r.wantFate(s.URL+"/private/b", kb.FateBlocked, "robots.txt")

	s.serve("/rules", "text/plain", "")
	r.pass(day + time.Minute).crawl()
	r.wantFate(s.URL+"/private/b", kb.FateFailed, "404")
}

func TestRobotsStatuses(t *testing.T) {
	for status, allowed := range map[int]bool{401: true, 403: true, 404: true, 429: false, 500: false, 503: false} {
		s := newSite(t)
		s.status("/robots.txt", status)
		s.page("/")
		r := crawlSite(t, s, "")
		if got := s.requests(); len(got) > 0 != allowed {
			t.Errorf("with robots.txt at %d the requests were %q", status, got)
		}
		if !allowed {
			r.wantFate(s.URL+"/", kb.FateBlocked, "robots.txt cannot be read")
			r.wantProblem(fmt.Sprint(status))
			s.status("/robots.txt", http.StatusNotFound)
			r.pass(day).crawl().wantDocs(s, "/")
			r.wantProblem("")
		}
	}
}

func TestAnEndlessRobotsFileIsCutShort(t *testing.T) {
	s := newSite(t)
	s.handle("/robots.txt", func(w http.ResponseWriter, _ *http.Request) {
		for _, err := io.WriteString(w, "User-agent: *\nDisallow: /a\n"); err == nil; {
			_, err = io.WriteString(w, strings.Repeat("# more\n", 1000))
		}
	})
	s.page("/", "/a")
	crawlSite(t, s, "")
	s.wantRequests(t, "/")
}

func TestEachHostHasItsOwnDelay(t *testing.T) {
	plain, slow := newSite(t), newSite(t)
	slow.serve("/robots.txt", "text/plain", "User-agent: nell\nCrawl-delay: 600")
	r := newRun(t)
	r.delay = 100 * time.Second
	r.restart()
	for _, s := range []*site{plain, slow} {
		s.page("/", "/a", "/b")
		r.source(s.URL, kb.SourceOptions{})
	}
	// A second source on a host shares its delay.
	r.source(plain.URL+"/c", kb.SourceOptions{}).step()
	for elapsed := 50; elapsed <= 1200; elapsed += 50 {
		r.pass(50 * time.Second).step()
		if got := len(plain.requests()); got > 1 || got == 1 != (elapsed%100 == 0 && elapsed <= 400) {
			t.Errorf("at %d s the plain host got %d requests", elapsed, got)
		}
		if got := len(slow.requests()); got > 1 || got == 1 != (elapsed%600 == 0) {
			t.Errorf("at %d s the slow host got %d requests", elapsed, got)
		}
	}
}

func TestHostsGoInParallelWithFewGoroutines(t *testing.T) {
	const hosts = 3
	var arrived sync.WaitGroup
	arrived.Add(hosts)
	var list strings.Builder
	before, most := runtime.NumGoroutine(), make(chan int, hosts)
	for range hosts {
		s := newSite(t)
		s.handle("/0", func(http.ResponseWriter, *http.Request) {
			arrived.Done()
			arrived.Wait()
			most <- runtime.NumGoroutine()
		})
		for i := range 3000 {
			fmt.Fprintf(&list, "%s/%d\n", s.URL, i)
		}
	}
	path := filepath.Join(t.TempDir(), "urls.txt")
	check(t, os.WriteFile(path, []byte(list.String()), 0o600))
	r := newRun(t).source(path, kb.SourceOptions{})
	for len(most) < hosts {
		check(t, r.Work(t.Context(), 10*time.Millisecond))
	}
	if n := <-most - before; n > 100 {
		t.Errorf("%d goroutines serve %d hosts", n, hosts)
	}
}

func TestRetryAfterRestsTheWholeHostAcrossARestart(t *testing.T) {
	for _, after := range []string{"7200", "Tue, 01 Jan 2030 02:00:00 GMT"} {
		s := newSite(t)
		s.page("/", "/a", "/b")
		s.status("/a", http.StatusTooManyRequests, "Retry-After", after)
		s.page("/b")
		r := crawlSite(t, s, "")
		s.wantRequests(t, "/", "/a")
		s.page("/a")
		r.pass(119 * time.Minute).step().restart().step()
		s.wantRequests(t)
		r.pass(time.Minute).crawl().wantDocs(s, "/", "/a", "/b")
	}
}

func TestFailuresAreRetriedEverMoreSlowly(t *testing.T) {
	s := newSite(t)
	s.status("/", http.StatusServiceUnavailable)
	r := crawlSite(t, s, "")
	s.wantRequests(t, "/", "/", "/")
	for range 48 {
		r.pass(time.Hour).crawl()
	}
	s.wantRequests(t, "/", "/", "/")
}

func TestRobotsTags(t *testing.T) {
	for _, c := range []struct {
		name, meta, header string
		read, follows      bool
	}{
		{"noindex", `<meta name="ROBOTS" content="NOINDEX">`, "", false, true},
		{"nofollow", `<meta name="robots" content="index,nofollow">`, "", true, false},
		{"none, for us", `<meta name="nell" content="none">`, "", false, false},
		{"for another", `<meta name="otherbot" content="none">`, "otherbot: noindex, nofollow", true, true},
		{"header", "", "max-snippet: 20, noindex, nofollow", false, false},
		{"a value that is no directive", `<meta name="robots" content="max-image-preview:none">`, "", true, true},
	} {
		s := newSite(t)
		s.handle("/", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Robots-Tag", c.header)
			w.Header().Set("Content-Type", "text/html")
			_, _ = io.WriteString(w, c.meta+pageAbout("home", "/a")+`<a rel="ugc NoFollow" href="/b">b</a>`)
		})
		r := crawlSite(t, s, "")
		if got := strings.Join(s.requests(), " "); len(r.docs) == 1 != c.read || got == "/ /a" != c.follows || strings.Contains(got, "/b") {
			t.Errorf("%s: %d documents, requests %s", c.name, len(r.docs), got)
		}
	}
}

func TestRedirects(t *testing.T) {
	s, other := newSite(t), newSite(t)
	s.status("/", http.StatusMovedPermanently, "Location", "/home")
	s.page("/home", "/away", "/ping", "/refresh")
	s.status("/away", http.StatusFound, "Location", other.URL)
	s.status("/ping", http.StatusFound, "Location", "/pong")
	s.status("/pong", http.StatusFound, "Location", "/ping")
	s.serve("/refresh", "text/html", `<meta http-equiv="refresh" content="0; URL='/new'">`)
	s.page("/new")
	r := crawlSite(t, s, "")
	r.wantDocs(s, "/home", "/new")
	r.wantFate(s.URL+"/away", kb.FateBlocked, "outside the source")
	r.wantFate(s.URL+"/pong", kb.FateFailed, "circle")

	s.status("/", http.StatusFound, "Location", other.URL)
	r.pass(day).crawl().wantFate(s.URL+"/", kb.FateBlocked, "outside the source")
	other.wantNoContact(t)
}

func TestAnExtremeCrawlDelayIsKeptAndNotWaitedFor(t *testing.T) {
	s := newSite(t)
	s.serve("/robots.txt", "text/plain", "User-agent: *\nCrawl-delay: 86400")
	s.page("/")
	r := crawlSite(t, s, "")
	s.wantRequests(t)
	r.wantProblem("Crawl-delay")
	r.pass(day).crawl().wantDocs(s, "/")
	r.wantProblem("")
}

func TestOnlyTheNamedPrivateHostIsReached(t *testing.T) {
	for name, lead := range map[string]func(s *site, to string){
		"a redirect": func(s *site, to string) { s.status("/", http.StatusFound, "Location", to) },
		"a redirect of robots.txt": func(s *site, to string) {
			s.status("/robots.txt", http.StatusFound, "Location", to)
		},
		"a feed": func(s *site, to string) {
			s.serve("/", "text/xml", "<rss><channel><item><link>"+to+"</link></item></channel></rss>")
		},
		"a sitemap": func(s *site, to string) { s.serve("/", "text/xml", "<urlset><url><loc>"+to+"</loc></url></urlset>") },
		"a list":    func(s *site, to string) { s.serve("/", "text/plain", to) },
	} {
		for _, host := range []string{"127.0.0.1", "localhost"} {
			s, private := newSite(t), newSite(t)
			lead(s, strings.Replace(private.URL, "127.0.0.1", host, 1)+"/secret")
			r := crawlSite(t, s, "")
			private.wantNoContact(t)
			items, err := r.store.Items(kb.ItemQuery{Source: 1, Fate: kb.FateBlocked})
			if err != nil || len(items) != 1 || !strings.Contains(items[0].Reason, "private") {
				t.Errorf("%s to %s: blocked are %v, %v", name, host, items, err)
			}
		}
	}
}

func TestNamingAHostOpensItToNoOtherSource(t *testing.T) {
	s, private := newSite(t), newSite(t)
	private.page("/")
	private.page("/secret")
	r := crawlSite(t, private, "")
	s.status("/", http.StatusFound, "Location", private.URL+"/secret")
	r.source(s.URL, kb.SourceOptions{}).crawl()
	private.wantRequests(t, "/")
}
