package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"nell/daemon"
	"nell/kb"
)

type scaleCommand struct {
	Program  string    `type:"existingfile" placeholder:"FILE" help:"The nell to time (default: one built from this clone)."`
	Sizes    []float64 `default:"0.1,1,10" help:"Multiples of data/text: whole numbers, or one over a whole number."`
	Original bool      `help:"Learn the original NELL's ontology, from data/nell, in place of world.yaml."`
	Every    int       `default:"1" placeholder:"N" help:"Of the original's predicates, keep every Nth and those that it needs."`
	Keep     string    `type:"path" placeholder:"DIR" help:"Leave the texts and data folders here."`
}

// scaleRun is what one daemon took to read its text, learn it, and propose predicates.
type scaleRun struct {
	cost
	peak    float64
	status  daemon.Status
	stages  map[string]float64 // wall seconds
	answers []answer
}

func (c *scaleCommand) Run(shared sharedDir) error {
	files, err := shared.files("text/*.zst")
	if err != nil {
		return err
	}
	home := c.Keep
	if home == "" {
		if home, err = os.MkdirTemp("", "nell-scale-"); err != nil {
			return err
		}
		defer os.RemoveAll(home)
	}
	if c.Program == "" {
		if c.Program, err = buildNell(home); err != nil {
			return err
		}
	}
	figures := map[string]float64{}
	for _, size := range c.Sizes {
		if err := c.measure(shared, filepath.Join(home, fmt.Sprint(size)), files, size, figures); err != nil {
			return fmt.Errorf("%g times the text: %w", size, err)
		}
	}
	if one, ten := figures["seconds_1x"], figures["seconds_10x"]; one*ten > 0 {
		figures["time_10x_over_1x"], figures["cpu_10x_over_1x"] = ten/one, figures["cpu_seconds_10x"]/figures["cpu_seconds_1x"]
	}
	return printFigures(figures)
}

func (c *scaleCommand) measure(shared sharedDir, dir string, files []string, size float64, figures map[string]float64) error {
	text, data := filepath.Join(dir, "text"), filepath.Join(dir, "data")
	if err := errors.Join(os.RemoveAll(data), os.MkdirAll(text, 0o700)); err != nil {
		return err
	}
	world, err := os.ReadFile(shared.world())
	if err != nil {
		return err
	}
	bytes, err := writeScaled(text, files, world, max(1, int(size)), max(1, int(math.Round(1/size))))
	if err != nil {
		return err
	}
	ontology := shared.world()
	if c.Original {
		if ontology, err = writeOriginal(shared, c.Program, dir, c.Every); err != nil {
			return err
		}
	}
	run, err := runUntilSettled(exec.Command(c.Program, "run", "--model", "none", "--data", data, "--ontology", ontology,
		"--listen", "127.0.0.1:0", "--log-level", "debug", "--log-format", "json", text))
	if err != nil {
		return err
	}
	fmt.Printf("%g times: %d MB of text, %d documents and %d beliefs; %.0f s, %.0f CPU s, %.2f GB of memory and %.2f GB of disk\n",
		size, bytes/1e6, run.status.Documents, run.status.Beliefs, run.wall, run.cpu, run.peak, float64(run.status.DiskBytes)/1e9)
	for _, stage := range slices.Sorted(maps.Keys(run.stages)) {
		fmt.Printf("%7.0f s  %s\n", run.stages[stage], stage)
	}
	worst, failures := printLatencies(run.answers)
	for name, value := range map[string]float64{
		"text_mb": float64(bytes / 1e6), "beliefs": float64(run.status.Beliefs), "seconds": run.wall, "cpu_seconds": run.cpu,
		"peak_gb": run.peak, "p99_ms": worst, "errors": float64(failures),
	} {
		figures[fmt.Sprintf("%s_%gx", name, size)] = value
	}
	return nil
}

var errEndedEarly = errors.New("the daemon ended before it settled")

// runUntilSettled follows a daemon's log, and browses it meanwhile.
func runUntilSettled(process *exec.Cmd) (run scaleRun, err error) {
	log, err := process.StderrPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		return run, err
	}
	ctx, stop := context.WithCancel(context.Background())
	var browser sync.WaitGroup
	base, start := "", time.Now()
	run.stages, err = map[string]float64{}, errEndedEarly
	for lines := bufio.NewScanner(log); lines.Scan(); {
		var line logLine
		_ = json.Unmarshal(lines.Bytes(), &line) // notices are plain text
		switch line.Message {
		case "started":
			base = "http://" + line.Listen
			browser.Go(func() { run.answers = browse(ctx, base) })
		case "ended":
			run.stages[line.Stage] += line.MS / 1000
		}
		if line.Level == "error" {
			err = fmt.Errorf("the daemon logged %s", lines.Bytes())
			break
		} else if line.Message == "ended" && line.Stage == "looking for new predicates" {
			run.wall, err = time.Since(start).Seconds(), getJSON(base+"/api/v1/status", &run.status)
			if err != nil || !run.status.Annotation.HasDueWork() { // otherwise a pass with the due sentences follows
				break
			}
			err = errEndedEarly
		}
	}
	stop()
	browser.Wait()
	go func() { _, _ = io.Copy(io.Discard, log) }()
	run.cpu, run.peak = stopAndCount(process), gigabytesOf(process.ProcessState.SysUsage().(*syscall.Rusage))
	return run, err
}

func getJSON(address string, into any) error {
	response, err := http.Get(address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return json.NewDecoder(response.Body).Decode(into)
}

// browse opens four pages a second, about beliefs that it comes upon.
func browse(ctx context.Context, base string) (answers []answer) {
	client, random := &http.Client{Timeout: time.Minute}, rand.New(rand.NewPCG(1, 1))
	var page kb.Page
	for tick := time.Tick(250 * time.Millisecond); ctx.Err() == nil; <-tick {
		if len(answers)%20 == 0 || len(page.Beliefs) == 0 {
			next := url.QueryEscape(page.Next)
			page = kb.Page{}
			_ = getJSON(base+"/api/v1/beliefs?limit=500&after="+next, &page) // then it asks for the home page
		}
		kind, path := "home page", "/"
		if len(page.Beliefs) > 0 && random.IntN(5) > 0 {
			kind, path = askAbout(page.Beliefs[random.IntN(len(page.Beliefs))].Fact, random)
		}
		start := time.Now()
		err := fetch(client, base+path)
		answers = append(answers, answer{kind, time.Since(start), err != nil})
	}
	return answers
}
