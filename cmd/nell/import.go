package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"nell/daemon"
	"nell/importer"
	"nell/kb"
)

type importCommand struct {
	File          string `arg:"" optional:"" help:"The file, or - for standard input."`
	As            string `enum:",facts,seeds,candidates" default:"" placeholder:"ROLE" help:"Take the rows as facts, seeds or candidates (default: by the format)."`
	Ontology      string `type:"path" xor:"ontology" placeholder:"FILE" help:"Use this ontology file from now on, and write seeds and predicates to it."`
	NewPredicates bool   `help:"Add the predicates that the ontology lacks, rather than report them."`
	DryRun        bool   `xor:"ontology,mode" help:"Check and count, and store nothing."`
	List          bool   `xor:"mode" help:"List earlier imports."`
	Remove        bool   `xor:"mode" help:"Withdraw the facts and candidates that came from a file of this name."`
	JSON          bool   `name:"json" help:"Print JSON."`
}

func (*importCommand) Help() string {
	return `All of the file is imported, or nothing. It may be packed with gzip or Zstandard.

Examples:

  nell import facts.csv               subject, predicate, object; also TSV and xlsx
  nell import --as seeds examples.xlsx
  nell import candidates.jsonl        another extractor's, weighed as one more learner
  nell import schema.owl              RDFS or OWL, in Turtle, N-Triples or RDF/XML
  nell import categories.tsv          NELL's own sheets and belief exports
  nell import --remove facts.csv`
}

func (c *importCommand) Validate() error {
	if (c.File == "") != c.List {
		return errors.New("give one file, or --list")
	}
	return nil
}

func (c *importCommand) configure(options *daemon.Options) { options.Create = !c.List && !c.Remove }

func (c *importCommand) inputFile() string {
	if c.Remove {
		return ""
	}
	return c.File
}

func (*importCommand) inputLimit() int64 { return importer.MaxBytes }

func (c *importCommand) execute(ctx context.Context, s *session) error {
	if c.File == "-" {
		c.File = "stdin"
	}
	switch {
	case c.List:
		return c.list(s)
	case c.Remove:
		err := s.daemon.RemoveImport(c.File)
		if errors.Is(err, kb.ErrNotFound) {
			return fmt.Errorf("%w: `nell import --list` shows the names", err)
		} else if err == nil {
			fmt.Fprintf(s.out, "Withdrew the facts and candidates of %s. Its seeds and predicates stay in the ontology.\n", plain(c.File))
		}
		return err
	case c.Ontology != "":
		if err := s.daemon.UseOntology(c.Ontology); err != nil {
			return err
		}
	}
	result, err := s.daemon.Import(ctx, s.in, daemon.ImportOptions{Name: c.File, As: c.As, NewPredicates: c.NewPredicates, DryRun: c.DryRun})
	if err != nil {
		return err
	}
	if c.JSON {
		return s.printJSON(result)
	}
	c.print(s, result)
	return nil
}

func (c *importCommand) print(s *session, r daemon.ImportResult) {
	for _, note := range r.Notes {
		fmt.Fprintln(s.err, plain(note.In(r.Name)))
	}
	var parts []string
	for _, part := range []struct {
		n    int
		noun string
	}{
		{r.Facts, "fact"}, {r.Candidates, "candidate"}, {len(r.Categories), "new category"}, {len(r.Relations), "new relation"},
		{r.Seeds, "new seed"}, {r.Negatives, "new negative"}, {r.Patterns, "new pattern"},
	} {
		if part.n > 0 {
			parts = append(parts, count(part.n, part.noun))
		}
	}
	verb := "Imported"
	if c.DryRun {
		verb = "Would import"
	}
	if parts == nil {
		parts = []string{"no fact, and no new predicate or seed"}
	}
	fmt.Fprintf(s.out, "%s %s.\n", verb, strings.Join(parts, ", "))
	if len(r.Categories) > 0 {
		fmt.Fprintln(s.out, "New categories:", plain(some(r.Categories, 8)))
	}
	if len(r.Relations) > 0 {
		fmt.Fprintln(s.out, "New relations:", plain(some(r.Relations, 8)))
	}
	if !c.DryRun && !s.daemon.Running() {
		fmt.Fprintln(s.err, "Next, `nell learn` learns from it, with any sources that you name.")
	}
}

func (c *importCommand) list(s *session) error {
	imports, err := s.daemon.KB.Imports()
	if err != nil {
		return err
	}
	if c.JSON {
		return s.printJSON(append([]kb.ImportSummary{}, imports...))
	}
	table := newTable(s.out)
	table.row("NAME", "FACTS", "CANDIDATES", "WHEN")
	for _, in := range imports {
		table.row(in.Name, in.Facts, in.Proposed, in.When.Format(time.DateTime))
	}
	return table.Flush()
}
