package main

import (
	"context"
	"fmt"

	"nell/internal/atomicfile"
	"nell/text/parse"
)

type trainParser struct {
	Output string `short:"o" help:"Where to write the model." default:"text/parse/model/english.bin" placeholder:"FILE"`
	Epochs int    `help:"Passes over the treebanks." default:"24"`
}

func (c trainParser) Run(shared sharedDir) error {
	sentences, err := englishTraining(shared)
	if err != nil {
		return err
	}
	model, err := parse.Train(context.Background(), sentences, parse.Training{Epochs: c.Epochs, BuiltinTagger: true})
	if err != nil {
		return err
	}
	if err := atomicfile.WriteShared(c.Output, model.Write); err != nil {
		return fmt.Errorf("write the model (run from the repository's root, or give --output): %w", err)
	}
	figures := map[string]any{"sentences": len(sentences)}
	for _, name := range englishTreebanks {
		dev, err := readTreebank(shared, name, "dev")
		if err != nil {
			return err
		}
		scores, _ := model.Evaluate(dev)
		figures[name+"_dev_las"] = scores.LAS
	}
	return printFigures(figures)
}
