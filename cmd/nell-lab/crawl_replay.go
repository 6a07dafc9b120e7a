package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"nell/crawler"
	"nell/crawler/extract"
	"nell/internal/bounded"
	"nell/internal/parallel"
)

// loadSnapshot returns the pages of data/web.
func loadSnapshot(shared sharedDir) (pages []extract.Input, err error) {
	paths, err := shared.files("web/*.warc.*")
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if pages, err = appendCaptures(pages, path); err != nil {
			return nil, fmt.Errorf("read %s: %w", path, err)
		}
	}
	return pages, nil
}

func appendCaptures(pages []extract.Input, path string) ([]extract.Input, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, err := bounded.Unpack(file)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	for capture, err := range crawler.Captures(r.Reader) {
		if err != nil {
			return nil, err
		}
		page, err := capture.Content()
		if err != nil {
			return nil, err
		}
		pages = append(pages, page)
	}
	return pages, nil
}

// replay serves saved pages on loopback. Like a file server, it ignores queries and dates its files.
type replay struct {
	*httptest.Server
	pages  map[string]extract.Input
	search http.HandlerFunc
	missed atomic.Int64

	mu sync.Mutex
	// hits has the query of each request for a path.
	hits map[string][]string
}

func newReplay() *replay {
	r := &replay{pages: map[string]extract.Input{}, hits: map[string][]string{}}
	r.Server = httptest.NewUnstartedServer(r)
	return r
}

func (r *replay) add(path string, page extract.Input) { r.pages[path] = page }

func (r *replay) start() string {
	r.Start()
	return r.URL
}

func (r *replay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	page, ok := r.pages[request.URL.Path]
	switch {
	case r.search != nil && request.URL.Path == "/search":
		r.search(w, request)
	case !ok:
		r.missed.Add(1)
		http.NotFound(w, request)
	default:
		r.mu.Lock()
		r.hits[request.URL.Path] = append(r.hits[request.URL.Path], request.URL.RawQuery)
		r.mu.Unlock()
		w.Header().Set("Content-Type", page.ContentType)
		w.Header().Set("Last-Modified", "Mon, 01 Jan 2018 00:00:00 GMT")
		_, _ = w.Write(page.Body)
	}
}

// served returns, and forgets, how many pages were fetched, and how many further
// requests for them came with a new query and with an old one.
func (r *replay) served() (pages, variants, again int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, queries := range r.hits {
		distinct := len(slices.Compact(slices.Sorted(slices.Values(queries))))
		pages, variants, again = pages+1, variants+distinct-1, again+len(queries)-distinct
	}
	clear(r.hits)
	return pages, variants, again
}

// searchEngine answers as SearXNG does. A page must hold every word and quoted
// phrase, and BM25 ranks those that do.
type searchEngine struct {
	pages      []indexedPage
	meanLength float64
	searches   atomic.Int64
}

type indexedPage struct{ path, words string }

// spaced returns the words of text in lower case, each between two spaces.
func spaced(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return " " + strings.Join(words, "  ") + " "
}

// newSearchEngine indexes the pages that have English text, and has server serve them and itself.
func newSearchEngine(ctx context.Context, pages []extract.Input, server *replay) (*searchEngine, error) {
	e, texts := &searchEngine{}, make([]string, len(pages))
	err := parallel.For(ctx, len(pages), func(i int) {
		if d, err := extract.HTML(pages[i]); err == nil {
			texts[i] = spaced(fmt.Sprint(d.Title, " ", d.Text, d.Lists, d.Tables, d.Fields))
		}
	})
	for i, text := range texts {
		if address, err := url.Parse(pages[i].URL); text != "" && err == nil {
			// The last part of its address is all the title that some pages have.
			local := url.URL{Path: fmt.Sprintf("/%d/%s", i, strings.Trim(path.Base(address.Path), "/."))}
			server.add(local.Path, pages[i])
			e.pages, e.meanLength = append(e.pages, indexedPage{local.String(), text}), e.meanLength+float64(len(text))
		}
	}
	e.meanLength, server.search = e.meanLength/float64(len(e.pages)), e.answer
	return e, err
}

func (e *searchEngine) answer(w http.ResponseWriter, r *http.Request) {
	e.searches.Add(1)
	results := []map[string]string{}
	for _, page := range e.rank(r.FormValue("q")) {
		results = append(results, map[string]string{"url": "http://" + r.Host + page.path})
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"results": results})
}

// rank returns the first page of results.
func (e *searchEngine) rank(query string) (best []indexedPage) {
	const k1, b, pageSize = 1.2, 0.75, 20
	var terms []string
	for i, part := range strings.Split(query, `"`) {
		if i%2 == 1 {
			terms = append(terms, part)
		} else {
			terms = append(terms, strings.Fields(part)...)
		}
	}
	scores, matched := make([]float64, len(e.pages)), make([]int, len(e.pages))
	for _, term := range terms {
		term, counts := spaced(term), map[int]float64{}
		for i, page := range e.pages {
			if n := strings.Count(page.words, term); n > 0 {
				counts[i] = float64(n)
			}
		}
		rarity := math.Log(1 + (float64(len(e.pages)-len(counts))+0.5)/(float64(len(counts))+0.5))
		for i, n := range counts {
			scores[i] += rarity * n * (k1 + 1) / (n + k1*(1-b+b*float64(len(e.pages[i].words))/e.meanLength))
			matched[i]++
		}
	}
	var found []int
	for i, n := range matched {
		if n == len(terms) {
			found = append(found, i)
		}
	}
	slices.SortStableFunc(found, func(x, y int) int { return cmp.Compare(scores[y], scores[x]) })
	for _, i := range found[:min(len(found), pageSize)] {
		best = append(best, e.pages[i])
	}
	return best
}
