package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"nell/text/conllu"
	"nell/text/parse"
)

type trainCommand struct {
	Treebanks []string `arg:"" type:"path" name:"treebank" help:"CoNLL-U files to learn from, perhaps gzipped."`
	Output    string   `short:"o" required:"" type:"path" placeholder:"FILE" help:"The language model to write."`
	Test      string   `type:"path" placeholder:"TREEBANK" help:"A CoNLL-U file to score the model on."`
	Epochs    int      `default:"30" placeholder:"N" help:"Passes over the treebanks (default ${default})."`
}

func (*trainCommand) Help() string {
	return `Treebanks of many languages are at https://universaldependencies.org.

Examples:

  nell train -o russian.model ru_taiga-ud-train.conllu --test ru_taiga-ud-dev.conllu
  nell extractor train --language russian.model -o news.model labelled/`
}

func (c *trainCommand) Validate() error {
	if c.Epochs < 1 {
		return errors.New("--epochs is at least 1")
	}
	return nil
}

// checkOutput finds, before minutes of training, the mistakes that would lose its result or an input.
func (c *trainCommand) checkOutput() error {
	if _, err := os.Stat(filepath.Dir(c.Output)); err != nil {
		return fmt.Errorf("the folder of --output: %w", err)
	}
	output, err := os.Stat(c.Output)
	if err != nil {
		return nil
	}
	if output.IsDir() {
		return fmt.Errorf("--output %s is a folder: name a file", c.Output)
	}
	for _, path := range append([]string{c.Test}, c.Treebanks...) {
		if input, err := os.Stat(path); err == nil && os.SameFile(input, output) {
			return fmt.Errorf("--output %s is one of the treebanks: name another file", c.Output)
		}
	}
	return nil
}

func (c *trainCommand) runHere(ctx context.Context, _ *globals, con console) (err error) {
	if err := c.checkOutput(); err != nil {
		return err
	}
	var sentences, test []conllu.Sentence
	for _, path := range c.Treebanks {
		more, err := conllu.ReadFile(path)
		if err != nil {
			return err
		}
		sentences = append(sentences, more...)
	}
	if c.Test != "" {
		if test, err = conllu.ReadFile(c.Test); err != nil {
			return err
		}
	}
	model, err := parse.Train(ctx, sentences, parse.Training{Epochs: c.Epochs, Progress: func(done int) {
		fmt.Fprintf(con.err, "pass %d of %d\n", done, c.Epochs)
	}})
	if err != nil {
		return err
	}
	if err := writeFile(c.Output, model.Write); err != nil {
		return err
	}
	_, err = fmt.Fprintf(con.out, "Learned a tagger and parser from %s, and wrote %s.\n", count(len(sentences), "sentence"), c.Output)
	if err == nil && test != nil {
		s, _ := model.Evaluate(test)
		_, err = fmt.Fprintf(con.out, "Right of %s: %.1f%% of tags (UPOS), %.1f%% of heads (UAS), %.1f%% of heads with their labels (LAS).\n", count(s.Words, "word"), s.UPOS, s.UAS, s.LAS)
	}
	return err
}
