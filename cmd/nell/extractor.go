package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"nell/extractor"
	"nell/text/parse"
)

type extractorCommands struct {
	Train    extractorTrainCommand    `cmd:"" help:"Train an extractor on labelled files, or on the knowledge base."`
	Eval     extractorEvalCommand     `cmd:"" help:"Score an extractor on labelled files."`
	Apply    extractorApplyCommand    `cmd:"" help:"Print the facts that an extractor finds."`
	Examples extractorExamplesCommand `cmd:"" help:"Label sentences with the knowledge base's beliefs, in DocRED's format."`
}

type extractorTrainCommand struct {
	Files    []string `arg:"" optional:"" type:"path" help:"Files in SemEval's or DocRED's format, or brat's files or folders."`
	KB       bool     `name:"kb" help:"Learn from the sentences that name the beliefs in the data folder."`
	Relation []string `short:"r" placeholder:"NAME" help:"With --kb, only these relations."`
	Output   string   `short:"o" required:"" type:"path" placeholder:"MODEL" help:"The model file to write."`
	Core     string   `default:"linear" help:"How to learn: linear, path or subsequence; or document, which also reads across sentences."`
	Language string   `type:"path" placeholder:"FILE" help:"A tagger and parser from nell train (default English)."`
	documentFlags
}

func (*extractorTrainCommand) Help() string {
	return `Examples:

	nell extractor train -o relations.model annotated/
	nell extractor train -o news.model --language russian.model train.json
	nell extractor train -o capitals.model --kb --relation capital_of`
}

func (c *extractorTrainCommand) Validate() error {
	if !c.KB && (len(c.Files) == 0 || len(c.Relation) > 0) {
		return errors.New("name labelled files, or give --kb, with any --relation, to learn from the knowledge base")
	}
	if slices.Contains(slices.Concat(c.Files, c.Tune, []string{c.Names}), c.Output) {
		return errors.New("the model would replace a labelled file: give --output another name")
	}
	return nil
}

func (c *extractorTrainCommand) runHere(ctx context.Context, g *globals, out console) error {
	language, err := parse.Load(c.Language)
	if err != nil {
		return err
	}
	var documents []extractor.Document
	if len(c.Files) > 0 {
		if documents, err = readLabelled(c.Files, language); err != nil {
			return err
		}
	}
	if c.KB {
		examples, err := examplesFromKB(ctx, g, c.Relation, out)
		if err != nil {
			return err
		}
		documents = append(documents, examples...)
	}
	model, err := c.train(ctx, c.Core, documents, language)
	if err != nil {
		return err
	}
	if err := writeFile(c.Output, model.Save); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out.out, "Learned %s from %s, and wrote %s.\n", count(len(model.Relations()), "relation"), count(len(documents), "document"), c.Output)
	return err
}

func readLabelled(files []string, language *parse.Model) (all []extractor.Document, err error) {
	for _, file := range files {
		documents, err := extractor.Read(file, language)
		if err != nil {
			return nil, err
		}
		all = append(all, documents...)
	}
	if !slices.ContainsFunc(all, func(d extractor.Document) bool { return len(d.Facts) > 0 }) {
		return nil, errors.New("these files label no relation")
	}
	return all, nil
}

type extractorEvalCommand struct {
	Model string   `arg:"" type:"path" help:"A model from nell extractor train."`
	Files []string `arg:"" type:"path" help:"Labelled files that it was not trained on."`
	JSON  bool     `help:"Print JSON."`
}

func (*extractorEvalCommand) Help() string {
	return `Example:

	nell extractor eval relations.model held-out/`
}

func (c *extractorEvalCommand) runHere(ctx context.Context, _ *globals, out console) error {
	model, err := extractor.Load(c.Model)
	if err != nil {
		return err
	}
	documents, err := readLabelled(c.Files, model.Language())
	if err != nil {
		return err
	}
	found, err := extractor.ApplyAll(ctx, model, documents)
	if err != nil {
		return err
	}
	scores := extractor.Evaluate(documents, found)
	if c.JSON {
		return (&session{console: out}).printJSON(map[string]any{"relations": scores, "micro_f1": scores.Micro().F1(), "macro_f1": scores.MacroF1()})
	}
	table := newTable(out.out)
	row := func(name string, t extractor.Tally) {
		table.row(name, t.Labelled, t.Predicted, fmt.Sprintf("%.3f", t.Precision()), fmt.Sprintf("%.3f", t.Recall()), fmt.Sprintf("%.3f", t.F1()))
	}
	table.row("RELATION", "LABELLED", "FOUND", "PRECISION", "RECALL", "F1")
	for _, relation := range slices.Sorted(maps.Keys(scores)) {
		row(relation, scores[relation])
	}
	row("all (micro)", scores.Micro())
	table.row("mean (macro)", "", "", "", "", fmt.Sprintf("%.3f", scores.MacroF1()))
	return table.Flush()
}
