package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nell/internal/atomicfile"
)

// microParts are the parts of bench micro, by name. Each has a file of its own,
// which adds it here from init.
var microParts = map[string]func(context.Context, *microRun) error{}

type microCommand struct {
	Parts       []string `arg:"" optional:"" help:"The data sets to run; by default all."`
	Dev         bool     `help:"Score the development splits, which are for tuning, and not the test splits."`
	Quick       bool     `help:"Train on a sample."`
	Russian     string   `type:"existingfile" placeholder:"FILE" help:"A Russian model from nell train; by default one is trained on data/ud."`
	Predictions string   `type:"path" placeholder:"DIR" help:"Folder for the predictions (default: a new temporary one)."`
}

// microRun is what a part works with. It prints its own table.
type microRun struct {
	microCommand
	shared sharedDir
	// figures receives the part's figures, under keys that start with its name.
	figures map[string]float64
}

func (c microCommand) Run(shared sharedDir) (err error) {
	known := slices.Sorted(maps.Keys(microParts))
	if len(c.Parts) == 0 {
		c.Parts = known
	}
	for _, part := range c.Parts {
		if microParts[part] == nil {
			return fmt.Errorf("there is no part %q: choose from %s", part, strings.Join(known, ", "))
		}
	}
	if c.Predictions, err = predictionsFolder(c.Predictions); err != nil {
		return err
	}
	run := &microRun{c, shared, map[string]float64{}}
	for _, part := range c.Parts {
		fmt.Printf("== %s\n", part)
		spent := startCost()
		if err := microParts[part](context.Background(), run); err != nil {
			return fmt.Errorf("%s: %w", part, err)
		}
		run.figures[part+"_cpu_seconds"] = spent().cpu
	}
	fmt.Printf("The predictions are in %s\n", c.Predictions)
	return printFigures(run.figures)
}

// split names the split to score.
func (r *microRun) split() string {
	if r.Dev {
		return "dev"
	}
	return "test"
}

// writePredictions writes NAME.jsonl, with a line for each prediction.
func writePredictions[T any](r *microRun, name string, predictions []T) error {
	return atomicfile.WriteShared(filepath.Join(r.Predictions, name+".jsonl"), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		for _, p := range predictions {
			if err := encoder.Encode(p); err != nil {
				return err
			}
		}
		return nil
	})
}

// predictionsFolder makes the folder given, or else a temporary one.
func predictionsFolder(given string) (string, error) {
	if given == "" {
		return os.MkdirTemp("", "nell-predictions-")
	}
	return given, os.MkdirAll(given, 0o777)
}
