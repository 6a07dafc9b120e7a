package daemon

import (
	"context"
	"runtime"

	"nell/crawler"
	"nell/workers"
)

// hireWorkers hands reading and crawling to other machines, if a NATS server is named.
func (d *Daemon) hireWorkers() (err error) {
	if d.Settings.NATS == "" {
		return nil
	}
	if d.pool, err = workers.NewPool(context.Background(), d.Settings.PoolSettings, Version(), d.Log); err != nil {
		return err
	}
	d.segments.analyser = d.pool.Analyse
	return nil
}

// batchesAtOnce is how many batches of documents may be under way.
func (d *Daemon) batchesAtOnce() int {
	if d.pool == nil {
		return runtime.GOMAXPROCS(0)
	}
	return d.pool.Batches()
}

func (d *Daemon) crawlOptions() crawler.Options {
	options := d.Settings.options()
	if d.pool != nil {
		options.Remote = d.pool
	}
	return options
}

// readyToCrawl keeps us from fetching pages that could not be stored, and would be fetched again.
func (d *Daemon) readyToCrawl(ctx context.Context) error {
	if err := d.withinBudget(); err != nil || d.pool == nil {
		return err
	}
	return d.pool.Await(ctx)
}

func (d *Daemon) describeWorkers(s *Status) {
	if d.pool == nil {
		return
	}
	s.Workers = d.pool.Members()
	if err := d.pool.Trouble(); err != nil {
		s.Problems = append(s.Problems, err.Error())
	}
}

// waitingForWorkers is an activity while there are jobs and nobody to do them.
func (d *Daemon) waitingForWorkers() []Activity {
	if d.pool == nil {
		return nil
	}
	if since, why := d.pool.Stalled(); why != nil {
		return []Activity{{Stage: "waiting: " + why.Error(), Since: since.UTC()}}
	}
	return nil
}
