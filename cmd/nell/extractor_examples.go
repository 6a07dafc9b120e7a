package main

import (
	"bytes"
	"context"

	"nell/extractor"
)

type extractorExamplesCommand struct {
	Relation []string `short:"r" placeholder:"NAME" help:"Only these relations."`
	Output   string   `short:"o" placeholder:"FILE" help:"Write this file (default: standard output)."`
}

func (*extractorExamplesCommand) Help() string {
	return `These are the sentences that "train --kb" learns from. Correct them, and train on the file.

Example:

	nell extractor examples --relation capital_of -o capitals.json`
}

func (c *extractorExamplesCommand) outputFile() string { return c.Output }

func (c *extractorExamplesCommand) execute(ctx context.Context, s *session) error {
	documents, err := s.daemon.Examples(ctx, c.Relation)
	if err != nil {
		return err
	}
	return extractor.WriteDocRED(s.out, documents)
}

// examplesFromKB fetches the examples, so that training never keeps a daemon busy.
func examplesFromKB(ctx context.Context, g *globals, relations []string, c console) ([]extractor.Document, error) {
	var examples bytes.Buffer
	c.out = &examples
	if err := dispatch(ctx, g, "nell extractor examples", &extractorExamplesCommand{Relation: relations}, c); err != nil {
		return nil, err
	}
	return extractor.ReadDocRED(examples.Bytes())
}
