package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"nell/kb"
)

type benchServe struct {
	Beliefs  int           `default:"1000000" help:"Size of the knowledge base."`
	Clients  int           `default:"32" help:"How many ask at once, each without a pause."`
	Duration time.Duration `default:"30s" help:"How long they ask at least. They stop after an iteration's commit."`
	// Host makes this process the server, so that the clients do not share its
	// scheduler or its heap.
	Host bool `hidden:""`
}

func (c benchServe) Run(shared sharedDir) error {
	if c.Host {
		return c.host(shared)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	server := exec.Command(self, "bench", "serve", "--shared", string(shared), "--host", "--beliefs", strconv.Itoa(c.Beliefs))
	server.Stderr = os.Stderr
	stop, noInput := server.StdinPipe()
	output, noOutput := server.StdoutPipe()
	if err := errors.Join(noInput, noOutput, server.Start()); err != nil {
		return err
	}
	lines := bufio.NewScanner(output)
	if !lines.Scan() {
		return errors.Join(errors.New("the server did not start"), server.Wait())
	}
	ctx, finish := context.WithCancel(context.Background())
	base, start, iterations := lines.Text(), time.Now(), 0
	go func() {
		defer finish()
		for time.Since(start) < c.Duration && lines.Scan() {
			iterations++
		}
	}()
	results, took := c.load(ctx, base), time.Since(start)
	_ = stop.Close() // the server ends with its input
	if err := server.Wait(); err != nil {
		return err
	}
	return reportLoad(results, took, map[string]any{"beliefs": c.Beliefs, "iterations_committed": iterations})
}

// answer is how one request went.
type answer struct {
	kind   string
	took   time.Duration
	failed bool
}

func (c benchServe) load(ctx context.Context, base string) []answer {
	client := &http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: c.Clients}}
	defer client.CloseIdleConnections()
	answers := make([][]answer, c.Clients)
	var clients sync.WaitGroup
	for i := range answers {
		clients.Go(func() {
			for random := rand.New(rand.NewPCG(uint64(i), 0)); ctx.Err() == nil; {
				kind, path := askAbout(inventFact(random.IntN(c.Beliefs)), random)
				start := time.Now()
				err := fetch(client, base+path)
				answers[i] = append(answers[i], answer{kind, time.Since(start), err != nil})
			}
		})
	}
	clients.Wait()
	return slices.Concat(answers...)
}

func fetch(client *http.Client, address string) error {
	response, err := client.Get(address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err = io.Copy(io.Discard, response.Body); err == nil && response.StatusCode != http.StatusOK {
		err = errors.New(response.Status)
	}
	return err
}

// askAbout picks a request about a fact. Objects are the well-connected entities.
func askAbout(f kb.Fact, random *rand.Rand) (kind, path string) {
	name := f.Subject.Name
	if f.Predicate != kb.IsA && random.IntN(2) == 0 {
		name = f.Object.Name
	}
	kind = []string{"search", "entity", "predicate", "why"}[random.IntN(4)]
	params := map[string]url.Values{
		"search": {"q": {strings.ToValidUTF8(name[:1+random.IntN(len(name))], "")}}, "entity": {"name": {name}}, "predicate": {"name": {f.Group()}},
		"why": {"subject": {f.Subject.Name}, "predicate": {f.Predicate}, "object": {f.Object.Name}},
	}[kind]
	if path = "/" + kind + "?" + params.Encode(); random.IntN(2) == 0 {
		return kind + " page", path
	}
	if kind == "predicate" && random.IntN(2) == 0 {
		path = "/beliefs?predicate=" + f.Group()
	}
	return kind + " JSON", "/api/v1" + path
}

func reportLoad(all []answer, took time.Duration, figures map[string]any) error {
	figures["p99_ms"], figures["errors"] = printLatencies(all)
	figures["requests_per_second"] = int(float64(len(all)) / took.Seconds())
	return printFigures(figures)
}

// printLatencies returns the 99th percentile of the slowest kind of request, in milliseconds.
func printLatencies(all []answer) (worst float64, failures int) {
	byKind := map[string][]time.Duration{}
	for _, a := range all {
		if byKind[a.kind] = append(byKind[a.kind], a.took); a.failed {
			failures++
		}
	}
	fmt.Println("request          count  p50 ms  p99 ms  max ms")
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		times := slices.Sorted(slices.Values(byKind[kind]))
		at := func(share float64) float64 {
			return float64(times[int(share*float64(len(times)-1))].Microseconds()) / 1000
		}
		fmt.Printf("%-15s %6d %7.1f %7.1f %7.1f\n", kind, len(times), at(0.5), at(0.99), at(1))
		worst = max(worst, at(0.99))
	}
	return worst, failures
}
