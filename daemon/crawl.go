package daemon

import (
	"context"
	"errors"
	"sync"
	"time"

	"nell/crawler"
	"nell/kb"
)

const (
	// crawlTurn is how often the crawler looks for changes to the sources.
	crawlTurn = 500 * time.Millisecond
	// storeEvery bounds what a crash makes us fetch again, and spaces small segments.
	storeEvery = 5 * time.Second
	// lastStore is how long a stop waits for what was fetched to be stored.
	lastStore = 2 * time.Second
)

// CrawlSummary is what one crawl did.
type CrawlSummary struct {
	// Fates counts the visits to pages, and Searches those to search services.
	Fates    map[kb.Fate]int
	Searches int
}

// crawling is the daemon's one crawler. Learn and Run take turns at it, so a
// host is never asked by both.
type crawling struct {
	// again holds the ids of known sources that were added once more.
	again sync.Map

	mu       sync.Mutex
	users    int
	crawler  *crawler.Crawler
	stored   time.Time
	progress *task
	steering
}

// crawl fetches what is due in the sources on the web, and stores it. Unless
// forever is set, it returns when only recrawls and hosts that are down remain.
func (d *Daemon) crawl(ctx context.Context, forever bool) (summary CrawlSummary, err error) {
	c := &d.crawling
	summary.Fates = map[kb.Fate]int{}
	c.mu.Lock()
	c.users++
	if c.asked = (time.Time{}); forever {
		c.again.Clear() // a restart names its sources again, and is no reason to refetch them
	}
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.users--; c.users == 0 && c.crawler != nil {
			last, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastStore)
			defer cancel()
			if failed := d.storeCrawled(last, &summary); !errors.Is(failed, context.DeadlineExceeded) {
				err = errors.Join(err, failed)
			}
			c.close()
		}
	}()
	for ctx.Err() == nil {
		busy, err := d.crawlAWhile(ctx, forever, &summary)
		if !forever && (err != nil || !busy) {
			return summary, err
		}
		if d.report("crawl", err); err != nil {
			select {
			case <-ctx.Done():
			case <-time.After(retryPause):
			}
		}
	}
	return summary, ctx.Err()
}

// halt stops the crawler while the store is changed under it. After resume it
// starts again from what is stored.
func (c *crawling) halt() (resume func()) {
	c.mu.Lock()
	c.close()
	return c.mu.Unlock
}

func (c *crawling) close() {
	if c.crawler != nil {
		c.crawler.Close()
		c.crawler = nil
	}
	c.endProgress()
}

func (c *crawling) endProgress() {
	if c.progress != nil {
		c.progress.end()
		c.progress = nil
	}
}

// crawlAWhile takes one turn. After an error the crawler starts again from what is stored.
func (d *Daemon) crawlAWhile(ctx context.Context, forever bool, summary *CrawlSummary) (busy bool, err error) {
	c := &d.crawling
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.crawler == nil {
		c.crawler, c.stored, c.steering = crawler.New(d.KB, d.crawlOptions()), time.Now(), steering{}
	}
	defer func() {
		if err != nil {
			c.close()
		}
	}()
	if err := d.followSources(ctx, summary); err != nil {
		return false, err
	}
	if err := d.steer(forever, summary); err != nil {
		return false, err
	}
	if busy = c.crawler.Busy(); busy {
		if err := d.readyToCrawl(ctx); err != nil {
			return false, err
		}
	}
	if busy || forever {
		if err := c.crawler.Work(ctx, crawlTurn); err != nil {
			return false, err
		}
	}
	if busy = c.crawler.Busy(); !busy {
		c.endProgress()
	} else {
		if c.progress == nil {
			c.progress = new(d.begin("crawling", "pages", 0))
		}
		done, total := c.crawler.Progress()
		c.progress.set(int64(done), int64(total))
	}
	if ctx.Err() == nil && (!busy || c.crawler.Full() || time.Since(c.stored) >= d.Settings.storeInterval()) {
		err = d.storeCrawled(ctx, summary)
	}
	return busy, err
}

func (d *Daemon) followSources(ctx context.Context, summary *CrawlSummary) error {
	c := &d.crawling
	sources, err := d.KB.Sources()
	if err != nil {
		return err
	}
	if !c.crawler.Follows(sources) {
		if err := d.storeCrawled(ctx, summary); err != nil {
			return err
		}
		if err := c.crawler.Follow(sources); err != nil {
			return err
		}
		c.steering = steering{}
	}
	c.wanted = false
	for _, source := range sources {
		c.wanted = c.wanted || source.Kind.Fetched() && !source.Paused
		if _, again := c.again.LoadAndDelete(source.ID); again {
			c.crawler.Recheck(source.ID)
		}
	}
	return nil
}

// storeCrawled stores the documents before the frontier, so a crash between the
// two costs only a second fetch.
func (d *Daemon) storeCrawled(ctx context.Context, summary *CrawlSummary) error {
	batch := d.crawling.crawler.Take()
	d.crawling.stored = time.Now()
	inputs, read := make([]Input, len(batch.Visits)), 0
	for i, v := range batch.Visits {
		if inputs[i], read = (Input{Reading: v.Reading, Docs: v.Docs}), read+len(v.Docs); !v.Gone {
			d.Log.Debug().Str("url", v.URL).Str("fate", string(v.Fate)).Str("reason", v.Reason).Msg("visited")
		}
		if v.Page {
			summary.Fates[v.Fate]++
		}
	}
	if len(inputs) > 0 {
		if err := d.Ingest(ctx, inputs...); err != nil {
			return err
		}
	}
	if read > 0 {
		d.Log.Info().Int("visits", len(inputs)).Int("documents", read).Msg("crawled")
	}
	if err := d.KB.RecordLinks(batch.Links); err != nil {
		return err
	}
	for id, problem := range batch.Problems {
		source, err := d.KB.UpdateSource(id, func(s *kb.Source) { s.Problem = problem })
		if err != nil && !errors.Is(err, kb.ErrNotFound) {
			return err
		}
		if err == nil && problem != "" {
			d.Log.Warn().Str("source", source.Location).Msg(problem)
		}
	}
	return nil
}
