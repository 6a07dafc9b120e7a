package main

import (
	"fmt"
	"os"
	"slices"

	"nell/daemon"
	"nell/engine"
	"nell/kb"
)

// learnCommand learns world.yaml. Without flags it uses the product's defaults.
type learnCommand struct {
	Files      []string     `help:"Patterns under data/ to read instead, such as 'web/*.warc.*'." placeholder:"GLOB"`
	Uncoupled  bool         `help:"Learn each predicate alone."`
	Without    []string     `help:"Leave out these views, such as seal or horn." placeholder:"VIEW"`
	Iterations int          `help:"After settling, force this many more iterations and score again." placeholder:"N"`
	Portions   int          `help:"Feed the files in N portions, learning after each." default:"1" placeholder:"N"`
	Memory     daemon.Bytes `help:"Learn within this much memory, and so in volumes." placeholder:"SIZE"`
	carelessUser
	Misses   int    `help:"Show N beliefs of each predicate that were judged wrong." placeholder:"N"`
	Unjudged int    `help:"Show N of each predicate that no list could judge." placeholder:"N"`
	Samples  string `help:"Write random unjudged beliefs and explanations to this folder, to label." type:"existingdir" placeholder:"DIR"`
	Out      string `help:"Keep the TSV export." type:"path" placeholder:"FILE"`
}

type smallCommand struct{ learnCommand }

func (c *smallCommand) Run(shared sharedDir) error {
	c.Files = smallCorpus
	return c.learnCommand.Run(shared)
}

func (c *learnCommand) Run(shared sharedDir) error {
	if c.Files == nil {
		c.Files = fullCorpus
	}
	files, err := shared.files(c.Files...)
	if err != nil {
		return err
	}
	world, err := os.ReadFile(shared.world())
	if err != nil {
		return err
	}
	if world, err = c.edit(world); err != nil {
		return err
	}
	w, err := newWorkbench(world)
	if err != nil {
		return err
	}
	defer w.discard()
	w.Settings.Trials, w.Settings.Memory = daemon.DefaultTrials, c.Memory

	options := daemon.LearnOptions{Tune: func(in *engine.Input) { in.Options = engine.Options{Uncoupled: c.Uncoupled, Without: c.Without} }}
	spent := startCost()
	for portion := range slices.Chunk(files, (len(files)-1)/max(1, c.Portions)+1) {
		if err := w.learn(options, portion...); err != nil {
			return err
		}
	}
	took := spent()
	figures := map[string]float64{"seconds": took.wall, "cpu_seconds": took.cpu, "peak_gb": peakGigabytes()}
	if err := c.judge(shared, w, figures); err != nil {
		return err
	}
	if options.Iterations = c.Iterations; c.Iterations > 0 {
		if err := w.learn(options); err != nil {
			return err
		}
		tsv, err := w.export(daemon.ExportOptions{})
		if err == nil {
			err = shared.addScore(figures, "forced_", tsv)
		}
		if err != nil {
			return err
		}
	}
	return printFigures(figures)
}

func (c *learnCommand) judge(shared sharedDir, w workbench, figures map[string]float64) error {
	tsv, err := w.export(daemon.ExportOptions{})
	if err != nil {
		return err
	}
	if c.Out != "" {
		if err := os.WriteFile(c.Out, tsv, 0o644); err != nil {
			return err
		}
	}
	table, err := shared.score(tsv, "--misses", fmt.Sprint(c.Misses), "--unjudged", fmt.Sprint(c.Unjudged))
	if err != nil {
		return err
	}
	fmt.Printf("%s", table)
	lists, err := readGold(shared)
	if err != nil {
		return err
	}
	var beliefs []kb.Belief
	for b, err := range w.KB.All(kb.Query{Status: kb.Both, Evidence: c.Samples != ""}) {
		if err != nil {
			return err
		}
		beliefs = append(beliefs, b)
	}
	figures["calibration_gap"] = lists.printCalibration(beliefs)
	if c.Samples != "" {
		if err := lists.writeSamples(c.Samples, beliefs); err != nil {
			return err
		}
	}
	if err := shared.addScore(figures, "", tsv); err != nil {
		return err
	}
	// What inference adds is what the score loses without it, which leaves out repeats.
	read := map[string]float64{}
	err = shared.addScore(read, "", tsvOf(beliefs, func(b kb.Belief) bool { return b.Promoted && b.Origin != kb.OriginInferred }))
	figures["inferred_confirmed"] = figures["relations_confirmed"] - read["relations_confirmed"]
	figures["inferred_precision"] = lists.tally(beliefs, func(b kb.Belief) bool { return b.Promoted && b.Origin == kb.OriginInferred }).precision()
	return err
}
