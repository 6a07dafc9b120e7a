package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rs/zerolog"

	"nell/daemon"
	"nell/workers"
)

// excessiveSite answers without end, or leads on without end.
func excessiveSite() *httptest.Server {
	endless := func(contentType, head, piece string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", contentType)
			for _, err := io.WriteString(w, head); err == nil; {
				_, err = io.WriteString(w, strings.Repeat(piece, 10_000))
			}
		}
	}
	mux := http.NewServeMux()
	mux.Handle("/robots.txt", endless("text/plain", "User-agent: *\nDisallow: /closed\n", "# more\n"))
	mux.Handle("/page", endless("text/html", "", "<p>More."))
	mux.Handle("/text", endless("text/plain", "", "More. "))
	mux.HandleFunc("/feed", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(repeated("<rss><channel>", "<a>", 1e6, "")())
	})
	mux.HandleFunc("/on/", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.Path+"x", http.StatusFound) })
	mux.HandleFunc("/long", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/"+strings.Repeat("x", 100_000), http.StatusFound)
	})
	mux.HandleFunc("/stall", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	for path, links := range map[string]int{"/wide": 500_000, "/dead": 20_000} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write(numbered("<html><p>It has links.", `<a href="/%x">a</a>`, links)())
		})
	}
	return httptest.NewServer(mux)
}

func crawlExcesses(site string) []excess {
	page := func(name, path, flags, want string) excess {
		return excess{name: "site: " + name, args: "nell learn --ontology tiny.yaml --delay 0 " + flags + " " + site + path + `; "$0" source list 1`, want: want}
	}
	wide, dead := page("half a million links", "/wide", "", "50000 addresses wait"), page("20,000 dead links", "/dead", "", "5000 were tried")
	wide.args, wide.inspect, dead.inspect = `"$0" source add --pages 1 `+site+"/wide && "+wide.args, countFrontier, countFrontier
	return []excess{
		wide, dead,
		page("an endless robots.txt", "/closed", "", "robots.txt disallows"),
		page("an endless page", "/page", "", "16 MiB"),
		page("an endless download", "/text", "", "64 MiB"),
		page("a feed nested a million deep", "/feed", "", "512"),
		page("endless redirects", "/on/", "", "circle"),
		page("an address of 100 KB", "/long", "", "too long"),
		page("no answer", "/stall", "--fetch-timeout 1s", "within 1s"),
	}
}

// countFrontier says what the only source's frontier holds.
func countFrontier(dir string) string {
	d, err := daemon.Open(daemon.Options{Dir: filepath.Join(dir, "nell-data")})
	if err != nil {
		return err.Error()
	}
	defer d.Close()
	links, err := d.KB.Links(1)
	waiting := 0
	for _, l := range links {
		if l.Tried.IsZero() {
			waiting++
		}
	}
	return fmt.Sprintf("%d addresses wait, and %d were tried (%v)", waiting, len(links)-waiting, err)
}

// zeros never ends.
type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func apiExcesses() []excess {
	listening := regexp.MustCompile(`127\.0\.0\.1:\d+`)
	call := func(name, operation, want string, prepare func(*http.Request)) excess {
		client := func(ctx context.Context, dir, log string) string {
			method, path, _ := strings.Cut(operation, " ")
			request, err := http.NewRequestWithContext(ctx, method, "http://"+listening.FindString(log)+"/api/v1"+path, nil)
			if err != nil {
				return err.Error()
			}
			request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(textOf(dir, "nell-data/token")))
			request.Header.Set("Content-Type", "application/json")
			prepare(request)
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				return err.Error()
			}
			defer response.Body.Close()
			body, _ := io.ReadAll(response.Body) // a part is enough
			return fmt.Sprintf("%d %.1000s", response.StatusCode, body)
		}
		return excess{name: "API: " + name, args: "nell run --ontology tiny.yaml --listen 127.0.0.1:0 --host localhost --publish", want: want, client: client}
	}
	send := func(content func() []byte) func(*http.Request) {
		return func(r *http.Request) { r.Body = io.NopCloser(bytes.NewReader(content())) }
	}
	endless := func(r *http.Request) { r.Body = io.NopCloser(zeros{}) }
	const judgement = `{"subject":"a","predicate":"near","object":"b","true":true}`
	return []excess{
		call("an endless request", "POST /verdicts", "limit=8388608", endless),
		call("JSON nested 5 million deep", "POST /verdicts", "depth", send(repeated(`{"judgements":`, "[", 5e6, ""))),
		call("20,000 judgements", "POST /verdicts", "10000", send(repeated(`{"judgements":[`, judgement+",", 2e4, judgement+"]}"))),
		call("a million rows", "GET /beliefs?limit=1000000", "<= 1000", func(*http.Request) {}),
		call("a million answers", "GET /predictions?subject=Lima&predicate=near&limit=1000000", "<= 100", func(*http.Request) {}),
		call("a million terms", "GET /taxonomy?terms=1000000", "<= 20000", func(*http.Request) {}),
		call("a header of 2 MB", "GET /beliefs", "431", func(r *http.Request) { r.Header.Set("Cookie", strings.Repeat("a", 2e6)) }),
		call("an import that declares 2 GiB", "POST /imports?name=a.tsv", "1 GiB", func(r *http.Request) { endless(r); r.ContentLength = 2 << 30 }),
		call("an endless import", "POST /imports?name=a.tsv", "1 GiB", endless),
		call("a visitor's text of 1 MB", "POST /read", "32 KiB", func(r *http.Request) {
			r.Header.Del("Authorization")
			send(repeated(`{"text":"`, "It is so. ", 1e5, `"}`))(r)
		}),
	}
}

// workerExcess plays a daemon that offers a worker too large a job.
func workerExcess(program, address string) excess {
	client := func(ctx context.Context, _, _ string) string {
		version, err := exec.CommandContext(ctx, program, "version").Output()
		if err != nil {
			return err.Error()
		}
		pool, err := workers.NewPool(ctx, workers.PoolSettings{Server: workers.Server{NATS: address}}, strings.Fields(string(version))[1], zerolog.Nop())
		if err != nil {
			return err.Error()
		}
		defer pool.Close()
		return fmt.Sprint(pool.Visit(ctx, make([]byte, 1<<30+1), false, 0, func([]byte) error { return nil }))
	}
	return excess{name: "worker: a job of over 1 GiB", args: "nell worker --nats " + address, want: "1 GiB", client: client}
}
