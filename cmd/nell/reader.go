package main

import (
	"context"
	"fmt"
	"strings"
)

type readerCommands struct {
	List  listReader  `cmd:"" help:"List the components of 'nell read', and the pipelines that it chooses from."`
	Train trainReader `cmd:"" help:"Train the linkers and the chooser on texts with their triples."`
	Use   useReader   `cmd:"" help:"Add a trained extractor to the components."`
	Reset resetReader `cmd:"" help:"Remove what train and use installed."`
}

type listReader struct {
	Pipelines bool `help:"Print every valid pipeline, one a line."`
	JSON      bool `help:"Print JSON."`
}

func (*listReader) Help() string {
	return `Examples:

	nell reader list
	nell reader list --pipelines`
}

func (c *listReader) execute(ctx context.Context, s *session) error {
	info, err := s.daemon.ReaderInfo(ctx)
	switch {
	case err != nil:
		return err
	case c.JSON:
		return s.printJSON(info)
	case c.Pipelines:
		_, err = fmt.Fprintln(s.out, strings.Join(info.Pipelines, "\n"))
		return err
	}
	table := newTable(s.out)
	table.row("COMPONENT", "TASK", "WHAT IT DOES")
	for _, component := range info.Components {
		table.row(component.Name, component.Task, component.Description)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	fmt.Fprintf(s.out, "\nTrained on %s. %s can run. The usual one is %s.\n", info.TrainedOn, count(len(info.Pipelines), "pipeline"), info.Usual)
	if len(info.Rivals) > 0 {
		fmt.Fprintf(s.out, "Where it expects more, the chooser takes one of: %s.\n", some(info.Rivals, 4))
	}
	return nil
}

type trainReader struct {
	creates
	File string `arg:"" help:"JSON Lines, perhaps packed, or - for standard input."`
}

func (*trainReader) Help() string {
	return `A line is {"text": "...", "triples": [["subject", "predicate", "object"]]}, and lists all that its text states.
The model is kept in the data folder, and reads in place of the one that NELL trains from its own evidence.

Examples:

	nell reader train examples.jsonl`
}

func (c *trainReader) inputFile() string { return c.File }

func (c *trainReader) execute(ctx context.Context, s *session) error {
	examples, err := s.daemon.TrainReader(ctx, s.in)
	if err == nil {
		fmt.Fprintf(s.out, "Trained the reader on %s. `nell reader list` shows what it chooses.\n", count(examples, "example"))
	}
	return err
}

type useReader struct {
	creates
	File string `arg:"" help:"A model that 'nell extractor train' wrote."`
}

func (*useReader) Help() string {
	return `Each of its labels is linked to the relation of that name.

Examples:

	nell reader use relations.model`
}

func (c *useReader) inputFile() string { return c.File }

func (c *useReader) execute(_ context.Context, s *session) error {
	relations, err := s.daemon.UseExtractor(s.in)
	if err == nil {
		fmt.Fprintf(s.out, "The component trained now finds: %s.\n", plain(some(relations, 8)))
	}
	return err
}

type resetReader struct{}

func (*resetReader) Help() string {
	return `Examples:

	nell reader reset`
}

func (*resetReader) execute(_ context.Context, s *session) error {
	err := s.daemon.ResetReader()
	if err == nil {
		fmt.Fprintln(s.out, "The reader trains itself from the knowledge base again.")
	}
	return err
}
