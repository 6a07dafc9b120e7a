package main

import (
	"context"
	"fmt"

	"nell/corpus"
	"nell/engine"
	"nell/kb"
)

// heldOutCommand asks whether NELL reads better for having learned.
type heldOutCommand struct {
	Learn []string `help:"Patterns under data/ to learn from." default:"text/enwiki-*-01.jsonl.zst,text/simplewiki-01.jsonl.zst" placeholder:"GLOB"`
	Test  []string `help:"Patterns under data/ to hold out." default:"text/enwiki-topics-02.jsonl.zst,text/simplewiki-02.jsonl.zst" placeholder:"GLOB"`
}

func (c *heldOutCommand) Run(shared sharedDir) error {
	world, err := shared.parseWorld()
	if err != nil {
		return err
	}
	lists, err := readGold(shared)
	if err != nil {
		return err
	}
	ctx, figures := context.Background(), map[string]float64{}
	err = withSnapshot(shared, c.Learn, func(learned *corpus.Snapshot) error {
		return withSnapshot(shared, c.Test, func(heldOut *corpus.Snapshot) error {
			pass, err := engine.NewPass(ctx, engine.Input{Corpus: learned, Ontology: world})
			for round, settled := 1, false; !settled && err == nil; round++ {
				if settled, err = pass.Step(ctx); err != nil || round > 1 && !settled {
					continue
				}
				var beliefs []kb.Belief
				beliefs, err = pass.Extract(ctx, heldOut)
				v, name := lists.tally(beliefs, func(b kb.Belief) bool { return b.Promoted }), map[bool]string{false: "first", true: "last"}[settled]
				fmt.Printf("round %d: %.0f confirmed at %.2f\n", round, v.right, v.precision())
				figures[name+"_confirmed"], figures[name+"_precision"] = v.right, v.precision()
			}
			return err
		})
	})
	if err != nil {
		return err
	}
	return printFigures(figures)
}

func withSnapshot(shared sharedDir, patterns []string, use func(*corpus.Snapshot) error) error {
	return shared.withRead(patterns, func(w workbench) error { return w.WithCorpus(context.Background(), use) })
}
