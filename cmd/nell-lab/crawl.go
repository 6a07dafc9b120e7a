package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"nell/crawler/extract"
	"nell/daemon"
	"nell/kb"
)

const (
	factbookHost  = "https://www.cia.gov"
	factbookStart = "/library/publications/the-world-factbook/index.html"
)

type crawlCommand struct {
	Parts  []string `help:"Measurements to make." enum:"site,speed,search" default:"site,speed,search"`
	Scrapy string   `help:"Scrapy's command, for the comparison of speed; without it there is none." default:"scrapy" placeholder:"FILE"`
	Pages  int      `help:"Page budget of searching and of chance." default:"500"`
	Draws  int      `help:"Random samples to average." default:"3"`
	// Sites makes this process the crawler whose CPU time another measures.
	Sites *string `hidden:""`
}

func (c *crawlCommand) Run(shared sharedDir) error {
	ctx := context.Background()
	if c.Sites != nil {
		return crawlOnly(ctx, strings.Fields(*c.Sites))
	}
	pages, err := loadSnapshot(shared)
	if err != nil {
		return err
	}
	figures := map[string]any{}
	for _, part := range c.Parts {
		measure := map[string]func(context.Context, sharedDir, []extract.Input, map[string]any) error{
			"site": c.site, "speed": c.speed, "search": c.search,
		}[part]
		if err := measure(ctx, shared, pages, figures); err != nil {
			return fmt.Errorf("%s: %w", part, err)
		}
	}
	return printFigures(figures)
}

// learnFrom learns world.yaml from one source, with no delay between requests,
// and returns the pooled score of the given predicates or of all.
func learnFrom(shared sharedDir, source string, options kb.SourceOptions, predicates ...string) (map[string]float64, error) {
	w, err := shared.openWorld(compactEncoder)
	if err != nil {
		return nil, err
	}
	defer w.discard()
	w.Settings.Delay = daemon.NoPause
	if _, err := w.AddSources(options, source); err != nil {
		return nil, err
	}
	if err := w.learn(daemon.LearnOptions{}); err != nil {
		return nil, err
	}
	tsv, err := w.export(daemon.ExportOptions{Predicates: predicates})
	if err != nil {
		return nil, err
	}
	table, err := shared.score(tsv)
	return pool(string(table)), err
}

// pool sums the rows of bench/score's table. Its own mean of precisions counts a
// predicate with no beliefs as 0, and a few hundred pages leave many so.
func pool(table string) map[string]float64 {
	var confirmed, judged float64
	for line := range strings.Lines(table) {
		var name string
		var learned, right, precision float64
		if _, err := fmt.Sscan(line, &name, &learned, &right, &precision); err == nil && precision > 0 {
			confirmed, judged = confirmed+right, judged+right/precision
		} else if err == nil {
			judged += learned
		}
	}
	return map[string]float64{"confirmed": confirmed, "precision": confirmed / max(1, judged)}
}

// site crawls the Factbook from its first page.
func (*crawlCommand) site(_ context.Context, shared sharedDir, pages []extract.Input, figures map[string]any) error {
	server := newReplay()
	defer server.Close()
	for _, page := range pages {
		if path, ok := strings.CutPrefix(page.URL, factbookHost); ok {
			server.add(path, page)
		}
	}
	s, err := learnFrom(shared, server.start()+factbookStart, kb.SourceOptions{}, "country_capital")
	if err != nil {
		return err
	}
	fetched, variants, again := server.served()
	fmt.Printf("Factbook: %d pages fetched, %d URLs fetched twice, %d pages under a further query, %d dead links tried\n", fetched, again, variants, server.missed.Load())
	fmt.Printf("country_capital: %.0f confirmed at precision %.2f\n\n", s["confirmed"], s["precision"])
	figures["pages"], figures["urls_fetched_twice"], figures["query_variants"] = fetched, again, variants
	figures["capitals_confirmed"], figures["capitals_precision"] = s["confirmed"], s["precision"]
	return nil
}

// search compares the pages that searches find with as many random ones. Both
// come from the pages that the service has indexed, so every one has English text.
func (c *crawlCommand) search(ctx context.Context, shared sharedDir, pages []extract.Input, figures map[string]any) error {
	server := newReplay()
	defer server.Close()
	engine, err := newSearchEngine(ctx, pages, server)
	if err != nil {
		return err
	}
	address := server.start()
	row := func(name string, s map[string]float64) float64 {
		fetched, _, _ := server.served()
		fmt.Printf("%-10s %6d %10.0f %10.2f\n", name, fetched, s["confirmed"], s["precision"])
		return s["confirmed"]
	}
	fmt.Printf("%-10s %6s %10s %10s\n", "reading", "pages", "confirmed", "precision")
	s, err := learnFrom(shared, "searxng+"+address, kb.SourceOptions{Pages: c.Pages})
	if err != nil {
		return err
	}
	directed, byChance := row("searched", s), 0.0
	for draw := range c.Draws {
		list, err := os.CreateTemp("", "pages-*.txt")
		if err != nil {
			return err
		}
		defer os.Remove(list.Name())
		for _, i := range rand.New(rand.NewPCG(uint64(draw), 0)).Perm(len(engine.pages))[:min(c.Pages, len(engine.pages))] {
			fmt.Fprintln(list, address+engine.pages[i].path)
		}
		if err := list.Close(); err != nil {
			return err
		}
		if s, err = learnFrom(shared, list.Name(), kb.SourceOptions{}); err != nil {
			return err
		}
		byChance += row("random", s)
	}
	fmt.Printf("%d searches over %d indexed pages\n\n", engine.searches.Load(), len(engine.pages))
	figures["searched_confirmed"], figures["searches"] = directed, engine.searches.Load()
	if byChance > 0 {
		figures["random_confirmed"] = byChance / float64(c.Draws)
		figures["searched_over_random"] = directed * float64(c.Draws) / byChance
	}
	return nil
}
