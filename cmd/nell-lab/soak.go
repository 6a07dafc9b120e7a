package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"nell/daemon"
	"nell/internal/fiction"
	"nell/kb"
)

type soakCommand struct {
	Iterations int `default:"1000" help:"How many iterations to run."`
}

const (
	soakSites = 6
	soakPages = 10 // on each site
	// soakStall ends a run in which learning has stopped.
	soakStall = 5 * time.Minute
)

// usage is what the process and its data folder take up.
type usage struct{ heapMB, goroutines, files, diskMB float64 }

func (c *soakCommand) Run() error {
	crawl := daemon.CrawlSettings{Delay: daemon.NoPause, Recrawl: time.Second, FetchTimeout: 300 * time.Millisecond}
	d, err := newWorkbenchWith(fiction.Ontology(), daemon.Settings{EncoderSettings: compactEncoder, CrawlSettings: crawl})
	if err != nil {
		return err
	}
	defer d.discard()
	var web fickleWeb
	for site := range soakSites {
		server := httptest.NewServer(web.site(site))
		defer server.Close()
		if _, err := d.AddSources(kb.SourceOptions{}, server.URL); err != nil {
			return err
		}
	}
	ctx, stop := context.WithCancel(context.Background())
	ended, elapsed := make(chan error), startCost()
	go func() {
		ended <- d.Run(ctx, daemon.Schedules{LearnSchedule: "@every 10s", ScanSchedule: "@every 5s", BackupSchedule: "@every 20s", KeepBackups: 2})
	}()
	tenths, err := c.watch(d.Daemon)
	stop()
	if err := errors.Join(err, <-ended); err != nil {
		return err
	}
	checked, err := d.Check(context.Background())
	if err != nil {
		return err
	}
	// History is full from the middle on, so the growth after that is what counts.
	middle, last := tenths[5], tenths[9]
	return printFigures(map[string]any{
		"iterations": c.Iterations, "seconds": elapsed().wall, "beliefs": checked.Beliefs,
		"requests": web.requests.Load(), "timeouts": web.timeouts.Load(), "throttled": web.throttled.Load(), "failed": web.failed.Load(),
		"heap_mb": last.heapMB, "goroutines": last.goroutines, "open_files": last.files, "disk_mb": last.diskMB,
		"heap_growth": last.heapMB / middle.heapMB, "goroutine_growth": last.goroutines / middle.goroutines,
		"open_file_growth": last.files / middle.files, "disk_growth": last.diskMB / middle.diskMB,
	})
}

// watch prints and returns the mean usage in each tenth of the iterations.
func (c *soakCommand) watch(d *daemon.Daemon) (tenths [10]usage, err error) {
	fmt.Println("iteration  heap MB  goroutines  open files  disk MB")
	for i := range tenths {
		var sum usage
		samples := 0.0
		for state := (kb.State{When: time.Now()}); samples == 0 || 10*state.Iteration < (i+1)*c.Iterations; samples++ {
			if state.Iteration > 0 && time.Since(state.When) > soakStall {
				return tenths, fmt.Errorf("learning stalled at iteration %d", state.Iteration)
			}
			time.Sleep(time.Second)
			if state, err = d.KB.State(); err != nil {
				return tenths, err
			}
			now := measureUsage(d.Dir)
			sum = usage{sum.heapMB + now.heapMB, sum.goroutines + now.goroutines, sum.files + now.files, sum.diskMB + now.diskMB}
		}
		u := usage{sum.heapMB / samples, sum.goroutines / samples, sum.files / samples, sum.diskMB / samples}
		fmt.Printf("%9d  %7.1f  %10.1f  %10.1f  %7.2f\n", (i+1)*c.Iterations/10, u.heapMB, u.goroutines, u.files, u.diskMB)
		tenths[i] = u
	}
	return tenths, nil
}

// measureUsage counts the sites' goroutines and connections too.
func measureUsage(dir string) usage {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	files, _ := os.ReadDir("/dev/fd")
	u := usage{heapMB: float64(memory.HeapAlloc) / 1e6, goroutines: float64(runtime.NumGoroutine()), files: float64(len(files))}
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil { // else it has just been merged away
			u.diskMB += float64(info.Size()) / 1e6
		}
		return nil
	})
	return u
}

// fickleWeb serves pages that change at every visit, when they come at all.
type fickleWeb struct{ requests, timeouts, throttled, failed atomic.Int64 }

func (web *fickleWeb) site(site int) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		edition := int(web.requests.Add(1))
		page, notAPage := strconv.Atoi(r.URL.Path[1:])
		switch luck := rand.IntN(100); {
		case luck < 2:
			web.timeouts.Add(1)
			<-r.Context().Done()
		case luck < 4:
			web.throttled.Add(1)
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		case luck < 6:
			web.failed.Add(1)
			w.WriteHeader(http.StatusInternalServerError)
		case luck < 7:
			web.failed.Add(1)
			panic(http.ErrAbortHandler) // hangs up
		case r.URL.Path == "/":
			fmt.Fprint(w, "<html><title>Gazetteer</title>")
			for page := range soakPages {
				fmt.Fprintf(w, `<a href="/%d">%s</a> `, page, fiction.Country(site*soakPages+page))
			}
		case notAPage != nil:
			http.NotFound(w, r)
		default:
			// Beyond the seeds, a page turns to another country now and then, so that
			// beliefs come and go.
			n := site*soakPages + page
			if n >= fiction.Seeds {
				n += soakSites * soakPages * ((edition + 40*n) / 2000)
			}
			fmt.Fprintf(w, "<html><title>%s</title><p>%s", fiction.Country(n), strings.ReplaceAll(fiction.Text(n, edition), "\n", "<p>"))
		}
	})
}
