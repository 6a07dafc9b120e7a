package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"nell/daemon"
	"nell/ontology"
)

type discoverCommand struct {
	Sources    []location `arg:"" optional:"" name:"source" help:"A file, a folder or a URL (default: the documents of the data folder)."`
	Output     string     `short:"o" placeholder:"FILE" help:"Write this file, which must not exist yet (default: standard output)."`
	Force      bool       `help:"Replace the file if it exists."`
	Categories int        `default:"40" placeholder:"N" help:"Draft at most this many categories, besides their parents (default ${default})."`
	Relations  int        `default:"20" placeholder:"N" help:"Draft at most this many relations (default ${default})."`
	Sampling
}

func (*discoverCommand) Help() string {
	return `The draft has seeds, and comments that give the evidence. With a source it needs no data folder.

Examples:

	nell discover -o draft.yaml articles/
	nell learn --ontology draft.yaml articles/`
}

func (c *discoverCommand) Validate() error {
	if c.Categories < 1 || c.Relations < 0 {
		return errors.New("--categories must be at least 1, and --relations at least 0")
	}
	return nil
}

func (c *discoverCommand) outputFile() string { return c.Output }

func (c *discoverCommand) runHere(ctx context.Context, g *globals, con console) error {
	// A draft is made to be edited, and a second run must not undo that.
	if info, err := os.Stat(c.Output); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !c.Force {
		return fmt.Errorf("%s exists: name another file, or replace it with --force", c.Output)
	}
	return report(ctx, g, "nell discover", c, c.Sources, con)
}

func (c *discoverCommand) execute(ctx context.Context, s *session) error {
	stop := s.showProgress(ctx)
	file, err := s.daemon.Discover(ctx, daemon.DiscoverOptions{Categories: c.Categories, Relations: c.Relations})
	if stop(); err != nil {
		return err
	}
	o, err := ontology.Parse("the draft", file)
	if err != nil {
		return err
	}
	fmt.Fprintf(s.err, "Categories drafted: %d. Relations: %d. Edit the file, then give it to `nell learn --ontology`.\n", len(o.Categories), len(o.Relations))
	_, err = s.out.Write(file)
	return err
}
