package crawler

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"nell/corpus"
	"nell/kb"
)

// site is a loopback server that logs its requests. A path without a handler is missing.
type site struct {
	*httptest.Server
	mu       sync.Mutex
	handlers map[string]http.HandlerFunc
	log      []string
}

func newSite(t *testing.T) *site {
	s := &site{handlers: map[string]http.HandlerFunc{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.log = append(s.log, r.URL.RequestURI())
		handler := s.handlers[r.URL.Path]
		s.mu.Unlock()
		if handler == nil {
			handler = http.NotFound
		}
		handler(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) handle(path string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[path] = handler
}

func (s *site) serve(path, contentType, body string) {
	s.handle(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	})
}

// page serves a page with a text of its own, and links.
func (s *site) page(path string, links ...string) {
	s.serve(path, "text/html", pageAbout(path, links...))
}

func (s *site) status(path string, code int, header ...string) {
	s.handle(path, func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(code)
	})
}

func pageAbout(subject string, links ...string) string {
	page := fmt.Sprintf("<title>%s</title><p>This is the page about %[1]s and no other.</p>", subject)
	for _, link := range links {
		page += fmt.Sprintf(`<a href="%s"></a>`, link)
	}
	return page
}

// requests returns, and forgets, the requests but those for robots.txt.
func (s *site) requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	log := slices.DeleteFunc(s.log, func(path string) bool { return path == "/robots.txt" })
	s.log = nil
	return log
}

func (s *site) wantRequests(t *testing.T, want ...string) {
	t.Helper()
	got := s.requests()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("requests were %q, want %q", got, want)
	}
}

func (s *site) wantNoContact(t *testing.T) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.log) > 0 {
		t.Errorf("a server that was not named got %q", s.log)
	}
}

// run is a crawler over a real store, with a clock that stands still unless moved.
type run struct {
	*Crawler
	t     *testing.T
	store *kb.Store
	docs  map[string]corpus.Document

	mu     sync.Mutex
	clock  time.Time
	delay  time.Duration
	remote Remote
}

// everyRunsRemote is set while the tests are repeated through an agent.
var everyRunsRemote Remote

func newRun(t *testing.T) *run {
	store, err := kb.Open(filepath.Join(t.TempDir(), "kb.db"))
	check(t, err)
	r := &run{t: t, store: store, docs: map[string]corpus.Document{}, clock: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), delay: -1, remote: everyRunsRemote}
	t.Cleanup(func() {
		r.Close()
		check(t, store.Close())
	})
	r.restart()
	return r
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *run) time() time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.clock
}

func (r *run) pass(d time.Duration) *run {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.clock = r.clock.Add(d)
	return r
}

func (r *run) restart() *run {
	if r.Crawler != nil {
		r.Close()
	}
	r.Crawler = New(r.store, Options{Delay: r.delay, Now: r.time, Timeout: 20 * time.Second, Remote: r.remote})
	return r
}

func (r *run) source(location string, options kb.SourceOptions) *run {
	kind := kb.SourceList
	if !IsURLList(location) {
		var err error
		location, kind, err = Locate(location)
		check(r.t, err)
	}
	source, _, err := r.store.AddSource(kb.Source{Location: location, Kind: kind})
	check(r.t, err)
	_, err = r.store.UpdateSource(source.ID, func(s *kb.Source) { s.SourceOptions = options })
	check(r.t, err)
	return r.follow()
}

func (r *run) follow() *run {
	sources, err := r.store.Sources()
	check(r.t, err)
	if !r.Follows(sources) {
		r.commit()
		check(r.t, r.Follow(sources))
	}
	return r
}

// step does all that can be done with the clock where it stands.
func (r *run) step() *run {
	for r.follow(); r.dispatch() <= 0 || r.active > 0; r.commitIfFull() {
		if r.active > 0 {
			r.active--
			r.settle(<-r.answers)
		}
	}
	r.commit()
	return r
}

// crawl works until nothing is in hand, and moves the clock over every wait.
func (r *run) crawl() *run {
	for r.step(); r.Busy(); r.step() {
		r.pass(max(r.dispatch(), 0))
	}
	return r
}

func (r *run) commitIfFull() {
	if r.Full() {
		r.commit()
	}
}

func (r *run) commit() {
	batch := r.Take()
	var intake kb.Intake
	for _, v := range batch.Visits {
		if !v.Keep {
			delete(r.docs, v.URL)
		}
		for _, doc := range v.Docs {
			r.docs[v.URL], v.IDs = doc, []uint64{uint64(doc.ID())}
		}
		intake.Readings = append(intake.Readings, v.Reading)
	}
	if len(intake.Readings) > 0 {
		check(r.t, r.store.Record(intake))
	}
	check(r.t, r.store.RecordLinks(batch.Links))
	for id, problem := range batch.Problems {
		_, err := r.store.UpdateSource(id, func(s *kb.Source) { s.Problem = problem })
		check(r.t, err)
	}
}

func (r *run) wantFate(address string, fate kb.Fate, reason string) {
	r.t.Helper()
	var item kb.Item
	items, err := r.store.Items(kb.ItemQuery{Source: 1})
	if i := slices.IndexFunc(items, func(item kb.Item) bool { return item.URL == address }); i >= 0 {
		item = items[i]
	}
	if err != nil || item.Fate != fate || !strings.Contains(item.Reason, reason) {
		r.t.Errorf("%s: %q, %q, %v; want %q, %q", address, item.Fate, item.Reason, err, fate, reason)
	}
}

func (r *run) wantProblem(part string) {
	r.t.Helper()
	source, err := r.store.Source(1)
	if err != nil || !strings.Contains(source.Problem, part) || part == "" && source.Problem != "" {
		r.t.Errorf("the source's problem is %q, %v; want %q", source.Problem, err, part)
	}
}

func (r *run) wantDocs(s *site, paths ...string) {
	r.t.Helper()
	var want []string
	for _, path := range paths {
		want = append(want, s.URL+path)
	}
	if got := slices.Sorted(maps.Keys(r.docs)); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		r.t.Errorf("documents are %q, want %q", got, want)
	}
}

func crawlSite(t *testing.T, s *site, start string) *run {
	return newRun(t).source(s.URL+start, kb.SourceOptions{}).crawl()
}
