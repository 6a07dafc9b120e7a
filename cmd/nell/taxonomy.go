package main

import (
	"context"
	"fmt"
	"strings"

	"nell/taxonomy"
)

type taxonomyCommand struct {
	Sources []location `arg:"" optional:"" name:"source" help:"A file, a folder or a URL (default: the documents of the data folder)."`
	Output  string     `short:"o" placeholder:"FILE" help:"Write this file, whole or not at all (default: standard output)."`
	Format  string     `short:"f" placeholder:"NAME" help:"One of the formats above (default: by the extension of --output, or else txt)."`
	Terms   int        `default:"1000" placeholder:"N" help:"How many of the most frequent words and phrases to arrange (default ${default})."`
	Sampling
}

func (*taxonomyCommand) Help() string {
	var help strings.Builder
	help.WriteString(`It needs no ontology, and with a source no data folder.

Examples:

  nell taxonomy articles/
  nell taxonomy -o tree.html articles/
  nell taxonomy -o triples.csv --terms 5000

Formats:

`)
	table := newTable(&help)
	for _, f := range taxonomy.Formats {
		table.row("  "+f.Name, f.Description)
	}
	_ = table.Flush()
	return help.String()
}

func (c *taxonomyCommand) format() (taxonomy.Format, error) {
	if c.Format != "" {
		return taxonomy.Lookup(c.Format)
	}
	return taxonomy.ForFile(c.Output)
}

func (c *taxonomyCommand) Validate() error {
	if c.Terms < taxonomy.MinTerms || c.Terms > taxonomy.MaxTerms {
		return fmt.Errorf("--terms is from %d to %d", taxonomy.MinTerms, taxonomy.MaxTerms)
	}
	_, err := c.format()
	return err
}

func (c *taxonomyCommand) outputFile() string { return c.Output }

func (c *taxonomyCommand) runHere(ctx context.Context, g *globals, con console) error {
	return report(ctx, g, "nell taxonomy", c, c.Sources, con)
}

func (c *taxonomyCommand) execute(ctx context.Context, s *session) error {
	format, err := c.format()
	if err != nil {
		return err
	}
	stop := s.showProgress(ctx)
	tree, err := s.daemon.Taxonomy(ctx, c.Terms)
	if stop(); err != nil {
		return err
	}
	return format.Write(tree, s.out)
}
