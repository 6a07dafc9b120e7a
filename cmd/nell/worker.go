package main

import (
	"context"
	"errors"

	"nell/daemon"
	"nell/internal/service/annotate"
	"nell/workers"
)

type workerCommand struct {
	workers.WorkerSettings
	daemon.ModelSettings
	Logging
}

func (*workerCommand) Help() string {
	return `A worker needs no data folder, and keeps only the downloaded sentence encoder.
Give the daemon the same server.

Examples:

	nell worker --nats 127.0.0.1:4222
	nell worker --nats tls://nats.example.org --nats-creds worker.creds --cores 4`
}

func (c *workerCommand) runHere(ctx context.Context, _ *globals, con console) error {
	if c.NATS == "" {
		return errors.New("a worker takes its jobs from a NATS server: name it with --nats, as you do to `nell run`")
	}
	log := c.logger(con)
	extractors, err := annotate.ListExtractors(ctx, annotate.Config{Model: c.Model, Offline: c.Offline, Log: log})
	if ctx.Err() != nil {
		return nil
	}
	if err != nil {
		return err
	}
	worker := workers.NewWorker(c.WorkerSettings, daemon.Version(), log)
	for _, extractor := range extractors {
		worker.AddExtractor(extractor)
	}
	return worker.Run(ctx)
}
