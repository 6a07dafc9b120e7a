package main

import (
	"fmt"
	"strings"

	"github.com/jdkato/prose/v3"
)

type readCommand struct {
	Files []string `help:"Patterns under data/ to read." default:"text/*-01.jsonl.zst" placeholder:"GLOB"`
}

func (c *readCommand) Run(shared sharedDir) error {
	files, err := shared.files(c.Files...)
	if err != nil {
		return err
	}
	ours, err := timeReading(files)
	if err != nil {
		return err
	}
	words, theirs, err := timeProse(files)
	if err != nil {
		return err
	}
	accuracy, err := ewtUPOS(shared)
	if err != nil {
		return err
	}
	fmt.Printf("%-44s %8s %8s %14s\n", fmt.Sprintf("%d words", words), "CPU s", "wall s", "words a CPU s")
	fmt.Printf("%-44s %8.1f %8.1f %14.0f\n", "NELL: unpack, tag, chunk, index, store", ours.cpu, ours.wall, float64(words)/ours.cpu)
	fmt.Printf("%-44s %8.1f %8.1f %14.0f\n", "prose/v3: sentences, tokens, tags", theirs.cpu, theirs.wall, float64(words)/theirs.cpu)
	return printFigures(map[string]float64{
		"ratio_to_prose": theirs.cpu / ours.cpu, "ewt_upos": accuracy, "words_per_cpu_second": float64(words) / ours.cpu, "cores_used": ours.cpu / ours.wall,
	})
}

func timeReading(files []string) (cost, error) {
	w, err := newWorkbench(nil)
	if err != nil {
		return cost{}, err
	}
	defer w.discard()
	spent := startCost()
	err = w.read(files)
	return spent(), err
}

// timeProse times prose on the same documents, which it is handed ready in memory.
func timeProse(files []string) (words int, took cost, err error) {
	var texts []string
	for _, path := range files {
		all, err := textsOf(path)
		if err != nil {
			return 0, cost{}, err
		}
		for text := range all {
			texts, words = append(texts, text), words+len(strings.Fields(text))
		}
	}
	spent := startCost()
	for _, text := range texts {
		if _, err := prose.NewDocument(text, prose.WithExtraction(false)); err != nil {
			return 0, cost{}, err
		}
	}
	return words, spent(), nil
}
