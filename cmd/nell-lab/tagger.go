package main

import (
	"fmt"
	"os"

	"nell/text"
	"nell/text/conllu"
)

type trainTagger struct {
	Output string `short:"o" help:"Where to write the model." default:"text/model/tagger.bin" placeholder:"FILE"`
}

func (c trainTagger) Run(shared sharedDir) error {
	sentences, err := englishTraining(shared)
	if err != nil {
		return err
	}
	examples := conllu.Examples(sentences)
	model := text.TrainTagger(examples)
	tagger, err := text.LoadTagger(model)
	if err != nil {
		return err
	}
	figures := map[string]any{"sentences": len(examples), "model_bytes": len(model)}
	for _, name := range englishTreebanks {
		if figures[name+"_dev_upos"], err = upos(tagger, shared, name, "dev"); err != nil {
			return err
		}
	}
	if err := os.WriteFile(c.Output, []byte(model), 0o644); err != nil {
		return fmt.Errorf("write the model (run from the repository's root, or give --output): %w", err)
	}
	return printFigures(figures)
}

// ewtUPOS returns the share, from 0 to 1, of the words of EWT's test set that
// the embedded tagger gets right, given gold tokens.
func ewtUPOS(shared sharedDir) (float64, error) {
	return upos(text.BuiltinTagger(), shared, "en_ewt", "test")
}

func upos(tagger *text.Tagger, shared sharedDir, name, split string) (float64, error) {
	trees, err := readTreebank(shared, name, split)
	if err != nil {
		return 0, err
	}
	right, all := 0, 0
	for _, t := range trees {
		e := t.Example()
		for i, tag := range tagger.Tag(e.Words) {
			if all++; tag == e.Tags[i] {
				right++
			}
		}
	}
	return float64(right) / float64(max(all, 1)), nil
}
