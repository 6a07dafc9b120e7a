package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

type limitsCommand struct {
	Program string         `type:"existingfile" placeholder:"FILE" help:"The nell to try (default: one built from this clone)."`
	Only    *regexp.Regexp `placeholder:"REGEXP" help:"Try only the inputs whose name matches."`
	Memory  int            `default:"4096" placeholder:"MB" help:"Cap on the heap of each run."`
	Seconds int            `default:"60" help:"Cap on its CPU time."`
	Server  string         `default:"nats-server" placeholder:"FILE" help:"The NATS server's program, for the limit on a worker."`
}

// excess is an input past a limit, and what nell must say about it.
type excess struct {
	name string
	// file is the input's name, and stands for its path in args.
	file    string
	content func() []byte
	args    string
	want    string
	// client is called once a nell that runs for ever has started, and inspect once nell has
	// ended. What they return counts as its output.
	client  func(ctx context.Context, dir, log string) string
	inspect func(dir string) string
}

func (c *limitsCommand) Run() error {
	home, err := os.MkdirTemp("", "nell-limits-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	if c.Program == "" {
		if c.Program, err = buildNell(home); err != nil {
			return err
		}
	}
	site := excessiveSite()
	defer site.Close()
	all := slices.Concat(documentExcesses(), pdfExcesses(), crawlExcesses(site.URL), ontologyExcesses(), importExcesses(), workbookExcesses(),
		modelExcesses(), commandExcesses(), apiExcesses())
	server := exec.Command(c.Server, "-js", "-a", "127.0.0.1", "-p", "-1", "-sd", filepath.Join(home, "nats"))
	if address, err := startNATS(server); err != nil {
		fmt.Printf("The limit on a worker is left out: %v\n", err)
	} else {
		defer stopAndCount(server)
		all = append(all, workerExcess(c.Program, address))
	}
	figures := map[string]float64{"failed": 0}
	fmt.Printf("%-44s %7s %7s\n", "input", "CPU s", "MB")
	for _, e := range all {
		if c.Only != nil && !c.Only.MatchString(e.name) {
			continue
		}
		dir, err := os.MkdirTemp(home, "")
		if err != nil {
			return err
		}
		seconds, megabytes, fault := c.try(dir, e)
		if fmt.Printf("%-44s %7.1f %7.0f\n", e.name, seconds, megabytes); fault != nil {
			fmt.Printf("    FAILED: %.400s\n", fault)
			figures["failed"]++
		}
		figures["inputs"]++
		figures["most_cpu_seconds"], figures["most_megabytes"] = max(figures["most_cpu_seconds"], seconds), max(figures["most_megabytes"], megabytes)
		_ = os.RemoveAll(dir) // or it goes with home
	}
	return printFigures(figures)
}

// try runs nell on the input. ulimit -d caps the heap, and leaves bbolt its address space.
func (c *limitsCommand) try(dir string, e excess) (seconds, megabytes float64, fault error) {
	fault = os.WriteFile(filepath.Join(dir, "tiny.yaml"), []byte("categories: {city: {seeds: [Lima]}}\nrelations: {near: {domain: city, range: city}}"), 0o600)
	if e.file != "" {
		fault = errors.Join(fault, os.WriteFile(filepath.Join(dir, e.file), e.content(), 0o600))
	}
	if fault != nil {
		return 0, 0, fault
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Duration(c.Seconds)*time.Second)
	defer cancel()
	const measured = `nell() { /usr/bin/time -o peak -f %M sh -c 'echo $$ >pid; exec "$0" "$@"' "$0" "$@"; }`
	run := exec.CommandContext(ctx, "sh", "-c", fmt.Sprintf("exec >log 2>&1; ulimit -d %d && ulimit -t %d && %s && %s", c.Memory<<10, c.Seconds, measured, e.args), c.Program)
	run.Env = append(os.Environ(), "NELL_MODEL=none")
	if run.Dir = dir; run.Start() != nil {
		return 0, 0, errors.New("sh cannot be started")
	}
	out := ""
	if e.client != nil {
		out = serve(ctx, dir, e.client)
	}
	_ = run.Wait() // a refusal is a failure
	if out += textOf(dir, "log"); e.inspect != nil {
		out += e.inspect(dir)
	}
	// A child's own figure would count this process's memory too.
	if lines := strings.Fields(textOf(dir, "peak")); len(lines) > 0 {
		_, _ = fmt.Sscan(lines[len(lines)-1], &megabytes)
	}
	if !strings.Contains(out, e.want) || strings.Contains(out, "goroutine ") {
		fault = fmt.Errorf("no %q (%v) in: %s", e.want, run.ProcessState, out)
	}
	return cpuOf(run), megabytes / 1000, fault
}

// textOf returns what a file holds so far.
func textOf(dir, name string) string {
	content, _ := os.ReadFile(filepath.Join(dir, name)) // it may not exist yet
	return string(content)
}

// serve calls the client of the nell in dir once that has started, and then stops it.
func serve(ctx context.Context, dir string, client func(ctx context.Context, dir, log string) string) string {
	for !strings.Contains(textOf(dir, "log"), `"started"`) {
		if time.Sleep(50 * time.Millisecond); ctx.Err() != nil || textOf(dir, "peak") != "" {
			return "it never started\n"
		}
	}
	out := client(ctx, dir, textOf(dir, "log"))
	if pid, err := strconv.Atoi(strings.TrimSpace(textOf(dir, "pid"))); err == nil {
		_ = syscall.Kill(pid, syscall.SIGTERM) // it may have crashed
	}
	return out + "\n"
}

func buildNell(dir string) (string, error) {
	program := filepath.Join(dir, "nell")
	if out, err := exec.Command("go", "build", "-o", program, "nell/cmd/nell").CombinedOutput(); err != nil {
		return "", fmt.Errorf("build nell, which needs a clone as the working directory: %w\n%s", err, out)
	}
	return program, nil
}
