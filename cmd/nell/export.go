package main

import (
	"context"
	"fmt"
	"strings"

	"nell/daemon"
	"nell/kb/export"
)

type exportCommand struct {
	Format        string   `short:"f" placeholder:"NAME" help:"One of the formats above (default: by the extension of --output, or else tsv)."`
	Output        string   `short:"o" placeholder:"FILE" help:"Write this file, whole or not at all; compressed if it ends in .gz (default: standard output)."`
	Predicate     []string `short:"p" placeholder:"NAME" help:"Only these categories and relations, with their descendants; is_a for all categories."`
	MinConfidence float64  `placeholder:"0..1" help:"Only beliefs at least this sure."`
	Candidates    bool     `help:"The candidates that lack only evidence, in place of the beliefs."`
	NoSeeds       bool     `help:"Leave out the ontology's seeds."`
	At            string   `placeholder:"DATE" help:"The beliefs that held at this date, or at all times with all (default: those that hold now)."`
	Base          string   `placeholder:"IRI" help:"Start RDF's IRIs with this (default urn:nell:)."`
	Ontology      bool     `help:"The ontology file, in place of the beliefs."`
}

func (*exportCommand) Help() string {
	var help strings.Builder
	help.WriteString(`Examples:

  nell export > beliefs.tsv
  nell export -o cities.csv --predicate city --min-confidence 0.9
  nell export -o kb.ttl.gz --base https://example.org/kb/

Formats:

`)
	table := newTable(&help)
	for _, f := range export.Formats {
		table.row("  "+f.Name, f.Extension, f.Description)
	}
	_ = table.Flush()
	return help.String()
}

func (c *exportCommand) outputFile() string { return c.Output }

func (c *exportCommand) execute(ctx context.Context, s *session) error {
	if c.Ontology {
		_, err := s.out.Write(s.daemon.OntologyFile().Text)
		return err
	}
	name, packed := strings.CutSuffix(strings.ToLower(c.Output), ".gz")
	if c.Format == "" {
		c.Format = export.ForFile(name).Name
	}
	err := s.daemon.Export(ctx, s.out, daemon.ExportOptions{
		Format: c.Format, Predicates: c.Predicate, MinConfidence: c.MinConfidence, Candidates: c.Candidates, NoSeeds: c.NoSeeds,
		Base: c.Base, At: c.At, Gzip: packed,
	})
	if err != nil || c.Candidates || len(c.Predicate) > 0 || c.Format == "names" {
		return err
	}
	return c.noteSurprises(s)
}

// noteSurprises says what a whole export holds that the documents did not give, and what it lacks.
func (c *exportCommand) noteSurprises(s *session) error {
	status, err := s.daemon.Status()
	if err != nil {
		return err
	}
	if status.BuiltIn && status.Seeds > 0 && !c.NoSeeds {
		fmt.Fprintf(s.err, "That includes %s of the built-in ontology, which --no-seeds leaves out.\n", count(status.Seeds, "seed"))
	}
	onTrial, err := s.daemon.BeliefsOnTrial()
	if onTrial > 0 {
		fmt.Fprintf(s.err, "It lacks %s of self-added predicates, until you accept those: `nell proposals beliefs` writes them.\n", count(onTrial, "belief"))
	}
	return err
}
