package daemon

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"nell/engine"
	"nell/kb"
	"nell/seeds"
)

// LearnOptions vary one call of Learn.
type LearnOptions struct {
	// Iterations forces that many rounds, settled or not. 0 means until settled.
	Iterations int
	// Tune, if set, changes the engine's input, for experiments.
	Tune func(*engine.Input)
	// inBackground leaves the download and long encoding to the loop.
	inBackground bool
}

// LearnSummary is what a call of Learn changed.
type LearnSummary struct {
	Read ReadSummary
	// Iterations were committed meanwhile. There is none if nothing was new.
	Iterations []kb.Iteration
	// Before is the size of the knowledge base at the start.
	Before kb.Counts
}

// Learn reads every source and learns until the beliefs settle. If reading stops
// at the disk budget it learns from what was read, and then returns that error.
func (d *Daemon) Learn(ctx context.Context, options LearnOptions) (summary LearnSummary, err error) {
	before, err := d.Status()
	if err != nil {
		return summary, err
	}
	summary.Before = before.Counts
	summary.Read, err = d.Read(ctx)
	if err == nil {
		err = d.searchOn(ctx, options, &summary.Read.Web)
	}
	if err != nil && !errors.Is(err, ErrDiskBudget) {
		return summary, err
	}
	overBudget := err
	if err := d.tidyAndLearn(ctx, options); err != nil {
		return summary, err
	}
	history, err := d.KB.Iterations()
	for _, iteration := range history {
		if iteration.Number > before.Iteration {
			summary.Iterations = append(summary.Iterations, iteration)
		}
	}
	return summary, errors.Join(err, overBudget)
}

func (d *Daemon) tidyAndLearn(ctx context.Context, options LearnOptions) error {
	d.learner.waiterCount.Add(1)
	err := d.learner.turn.Acquire(ctx, 1)
	if d.learner.waiterCount.Add(-1); err != nil {
		return err
	}
	defer d.learner.turn.Release(1)
	if _, err := d.tidy(ctx); err != nil {
		return fmt.Errorf("merge segments: %w", err)
	}
	if err := d.learn(ctx, options); err != nil {
		return fmt.Errorf("learn: %w", err)
	}
	return nil
}

// OfferSample makes the embedded sample the source of a knowledge base that has
// never had anything of its user's. It reports whether the sample is the source.
func (d *Daemon) OfferSample() (bool, error) {
	status, err := d.Status()
	if err != nil {
		return false, err
	}
	imports, err := d.KB.Imports()
	if err != nil || len(status.Sources)+len(imports)+status.Iteration > 0 || !bytes.Equal(d.OntologyFile().Text, seeds.Ontology) {
		return status.Sample, err
	}
	_, _, err = d.KB.AddSource(kb.Source{Location: sampleLocation, Kind: kb.SourceSample})
	return err == nil, err
}
