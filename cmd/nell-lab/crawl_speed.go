package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"nell/crawler"
	"nell/crawler/extract"
	"nell/kb"
)

const speedHosts = 100

//go:embed crawl_spider.py
var spider []byte

// spreadOverHosts serves the pages from many hosts, each with an index page to start from.
func spreadOverHosts(pages []extract.Input) (servers []*replay, starts []string) {
	for host := range speedHosts {
		server, index := newReplay(), ""
		for i := host; i < len(pages); i += speedHosts {
			// Names without digits, which would look like a generated series.
			path := "/" + strings.Map(func(r rune) rune { return r - '0' + 'a' }, fmt.Sprint(i)) + ".page"
			server.add(path, pages[i])
			index += fmt.Sprintf(`<a href="%s">page</a>`, path)
		}
		server.add("/", extract.Input{ContentType: "text/html", Body: []byte(index)})
		servers, starts = append(servers, server), append(starts, server.start()+"/")
	}
	return servers, starts
}

// speed has each crawler, in a process of its own, fetch all of data/web from
// many hosts. What a process spends with no site to crawl is taken off.
func (c *crawlCommand) speed(ctx context.Context, shared sharedDir, pages []extract.Input, figures map[string]any) error {
	servers, starts := spreadOverHosts(pages)
	for _, server := range servers {
		defer server.Close()
	}
	measure := func(name string, command ...string) (float64, error) {
		var seconds [2]float64
		for i, sites := range []string{"", strings.Join(starts, " ")} {
			child := exec.CommandContext(ctx, command[0], command[1:]...)
			child.Args[len(child.Args)-1] += sites
			child.Stderr = os.Stderr
			if err := child.Run(); err != nil {
				return 0, fmt.Errorf("run %s: %w", name, err)
			}
			seconds[i] = cpuOf(child)
		}
		fetched := 0
		for _, server := range servers {
			n, _, _ := server.served()
			fetched += n
		}
		rate := float64(fetched) / (seconds[1] - seconds[0])
		fmt.Printf("%-8s %6d %12.1f %12.1f %20.0f\n", name, fetched, seconds[1], seconds[0], rate)
		return rate, nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	fmt.Printf("%-8s %6s %12s %12s %20s\n", "crawler", "pages", "CPU seconds", "to start", "pages a CPU-second")
	defer fmt.Println()
	ours, err := measure("NELL", self, "bench", "--shared", string(shared), "crawl", "--sites= ")
	if figures["pages_per_cpu_second"] = ours; err != nil {
		return err
	}
	if _, err := exec.LookPath(c.Scrapy); err != nil {
		fmt.Println("Scrapy was not found; name its command with --scrapy.")
		return nil
	}
	dir, err := os.MkdirTemp("", "nell-spider-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	script := filepath.Join(dir, "spider.py")
	if err := os.WriteFile(script, spider, 0o600); err != nil {
		return err
	}
	theirs, err := measure("Scrapy", c.Scrapy, "runspider", script, "--loglevel=ERROR", "-a", "sites=")
	figures["scrapy_pages_per_cpu_second"], figures["ratio_to_scrapy"] = theirs, ours/theirs
	return err
}

// crawlOnly crawls sites into documents, and stores the frontier and the fates
// as the daemon does. It builds no index, which Scrapy does not either.
func crawlOnly(ctx context.Context, sites []string) (err error) {
	dir, err := os.MkdirTemp("", "nell-crawl-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	store, err := kb.Open(filepath.Join(dir, "kb.db"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	sources := make([]kb.Source, len(sites))
	for i, site := range sites {
		if sources[i], _, err = store.AddSource(kb.Source{Location: site, Kind: kb.SourceWeb, SourceOptions: kb.SourceOptions{Include: []string{".page$"}}}); err != nil {
			return err
		}
	}
	c := crawler.New(store, crawler.Options{Delay: -1})
	defer c.Close()
	for err = c.Follow(sources); err == nil && c.Busy(); {
		if err := c.Work(ctx, 5*time.Second); err != nil {
			return err
		}
		batch, intake := c.Take(), kb.Intake{}
		for _, visit := range batch.Visits {
			intake.Readings = append(intake.Readings, visit.Reading)
		}
		err = errors.Join(store.Record(intake), store.RecordLinks(batch.Links))
	}
	return err
}
