package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/rs/zerolog"

	"nell/daemon"
	"nell/kb"
	"nell/workers"
)

type workersCommand struct {
	Server  string   `default:"nats-server" placeholder:"FILE" help:"The NATS server's program."`
	Workers int      `default:"3" help:"Worker processes, of one core each."`
	Files   []string `default:"text/enwiki-core-01.jsonl.zst" placeholder:"GLOB" help:"Patterns under data/ to read as files."`

	// The benchmark starts itself again in each role, to count that role's CPU time.
	Role    string   `hidden:""`
	NATS    string   `name:"nats" hidden:""`
	Sources []string `hidden:""`
}

// intake is what a daemon has read.
type intake struct {
	Documents                                 int
	TextBytes, PackBytes, IndexBytes, KBBytes int64
}

// shares are the CPU seconds of one reading.
type shares struct {
	intake
	Daemon, Workers, Server float64
}

func (c *workersCommand) Run(shared sharedDir) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	switch c.Role {
	case "worker":
		settings := workers.WorkerSettings{Server: workers.Server{NATS: c.NATS}, Cores: 1, PrivateHosts: true}
		return workers.NewWorker(settings, daemon.Version(), zerolog.Nop()).Run(ctx)
	case "daemon":
		return c.read(ctx)
	}
	if _, err := exec.LookPath(c.Server); err != nil {
		return fmt.Errorf("%w: install it from Debian or conda-forge, or name it with --server", err)
	}
	files, err := shared.files(c.Files...)
	if err != nil {
		return err
	}
	pages, err := loadSnapshot(shared)
	if err != nil {
		return err
	}
	servers, sites := spreadOverHosts(pages)
	for _, server := range servers {
		defer server.Close()
	}
	figures := map[string]shares{}
	fmt.Printf("%-16s %9s %8s %8s %8s %8s %8s %8s %8s\n", "", "documents", "daemon s", "workers", "server", "text MB", "packs", "indexes", "kb.db")
	for _, run := range []struct {
		name    string
		sources []string
		workers int
	}{{"files_alone", files, 0}, {"files_workers", files, c.Workers}, {"crawl_alone", sites, 0}, {"crawl_workers", sites, c.Workers}} {
		s, err := c.measure(ctx, shared, run.sources, run.workers)
		if err != nil {
			return fmt.Errorf("%s: %w", run.name, err)
		}
		figures[run.name] = s
		fmt.Printf("%-16s %9d %8.1f %8.1f %8.1f %8.1f %8.1f %8.1f %8.1f\n", run.name, s.Documents, s.Daemon, s.Workers, s.Server,
			float64(s.TextBytes)/1e6, float64(s.PackBytes)/1e6, float64(s.IndexBytes)/1e6, float64(s.KBBytes)/1e6)
	}
	return printFigures(figures)
}

// measure has a daemon read the sources, through a server if there are to be workers.
func (c *workersCommand) measure(ctx context.Context, shared sharedDir, sources []string, count int) (s shares, err error) {
	self, err := os.Executable()
	if err != nil {
		return s, err
	}
	address := ""
	as := func(role string, more ...string) *exec.Cmd {
		child := exec.CommandContext(ctx, self, append([]string{"bench", "--shared", string(shared), "workers", "--role", role, "--nats=" + address}, more...)...)
		child.Stderr = os.Stderr
		return child
	}
	if count > 0 {
		dir, err := os.MkdirTemp("", "nell-nats-")
		if err != nil {
			return s, err
		}
		defer os.RemoveAll(dir)
		server := exec.CommandContext(ctx, c.Server, "-js", "-a", "127.0.0.1", "-p", "-1", "-sd", dir)
		if address, err = startNATS(server); err != nil {
			return s, err
		}
		defer func() { s.Server = stopAndCount(server) }()
	}
	for range count {
		worker := as("worker")
		if err := worker.Start(); err != nil {
			return s, err
		}
		defer func() { s.Workers += stopAndCount(worker) }()
	}
	reader := as("daemon", fmt.Sprint("--workers=", count), "--sources", strings.Join(sources, ","))
	out, err := reader.Output()
	if err != nil {
		return s, err
	}
	s.Daemon = cpuOf(reader)
	err = json.Unmarshal(out, &s.intake)
	return s, err
}

// startNATS returns the address that the server logs.
func startNATS(server *exec.Cmd) (string, error) {
	log, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return "", err
	}
	listening := regexp.MustCompile(`client connections on (\S+)`)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			return match[1], nil
		}
	}
	return "", errors.Join(errors.New("the NATS server did not start"), server.Wait())
}

func stopAndCount(child *exec.Cmd) float64 {
	_ = child.Process.Signal(os.Interrupt) // it may have ended
	_ = child.Wait()
	return cpuOf(child)
}

func cpuOf(ended *exec.Cmd) float64 {
	return (ended.ProcessState.UserTime() + ended.ProcessState.SystemTime()).Seconds()
}

// read is the daemon's role. It prints its intake.
func (c *workersCommand) read(ctx context.Context) error {
	settings := daemon.Settings{EncoderSettings: compactEncoder, CrawlSettings: daemon.CrawlSettings{Delay: daemon.NoPause}}
	settings.NATS = c.NATS
	d, err := newWorkbenchWith(nil, settings)
	if err != nil {
		return err
	}
	defer d.discard()
	for status := new(daemon.Status); len(status.Workers) < c.Workers; time.Sleep(100 * time.Millisecond) {
		if status, err = d.Status(); err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
	}
	options := kb.SourceOptions{Include: []string{".page$", ".jsonl", ".warc"}}
	if _, err := d.AddSources(options, c.Sources...); err != nil {
		return err
	}
	if _, err := d.Read(ctx); err != nil {
		return err
	}
	contents, err := d.KB.Contents()
	if err != nil {
		return err
	}
	in := intake{Documents: len(contents.Documents), PackBytes: sizeOf(d.Dir, "corpus/*.zst"), IndexBytes: sizeOf(d.Dir, "corpus/*.index"), KBBytes: sizeOf(d.Dir, "kb.db")}
	for _, segment := range contents.Segments {
		in.TextBytes += int64(segment.Bytes)
	}
	return printFigures(in)
}

func sizeOf(dir, pattern string) (size int64) {
	paths, _ := filepath.Glob(filepath.Join(dir, pattern)) // the patterns are sound
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
	}
	return size
}
