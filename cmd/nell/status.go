package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"nell/daemon"
)

type statusCommand struct {
	JSON       bool `help:"Print everything as JSON."`
	Predicates bool `help:"List each category and relation, with its state."`
}

func (*statusCommand) Help() string {
	return `Examples:

	nell status
	nell status --predicates     which predicates are learning, and which are stuck
	nell status --json`
}

func (c *statusCommand) execute(_ context.Context, s *session) error {
	status, err := s.daemon.Status()
	if err != nil {
		return err
	}
	if c.JSON {
		return s.printJSON(status)
	}
	t := newTable(s.out)
	t.row("Data", fmt.Sprintf("%s (%s)", status.Dir, daemon.Bytes(status.DiskBytes)))
	t.row("Daemon", doing(status))
	for _, w := range status.Workers {
		t.row("Worker", fmt.Sprintf("%s: %s, %s done", plain(w.Name), count(w.Cores, "core"), count(w.Done, "job")))
	}
	t.row("Ontology", ontologyPlace(status))
	if status.Sample {
		t.row("Documents", fmt.Sprintf("%d, of the built-in sample", status.Documents))
	} else {
		t.row("Documents", fmt.Sprintf("%s, from %s", humanize.Comma(int64(status.Documents)), count(len(status.Sources), "source")))
	}
	if annotation := status.Annotation; annotation.TotalWords > 0 {
		t.row("Encoder", describeEncoder(annotation))
		t.row("Sentences", describeCoverage(annotation, status.Running))
	}
	t.row("Beliefs", fmt.Sprintf("%s, with %s", humanize.Comma(int64(status.Beliefs)), count(status.Seeds, "seed")))
	t.row("Candidates", status.Candidates)
	t.row("Iteration", learningState(status))
	if line, err := describeProposals(s.daemon); err != nil {
		return err
	} else if line != "" {
		t.row("Proposed", line)
	}
	for _, problem := range status.Problems {
		t.row("Problem", problem)
	}
	for _, source := range status.Sources {
		if source.Problem != "" {
			t.row("Problem", source.Location+": "+source.Problem)
		}
	}
	if c.Predicates {
		t.row()
		t.row("PREDICATE", "BELIEFS", "SEEDS", "CANDIDATES", "STATE")
		for _, p := range status.Predicates {
			t.row(p.Predicate, p.Beliefs, p.Seeds, p.Candidates, strings.TrimSuffix(p.State+": "+p.Reason, ": "))
		}
	}
	return t.Flush()
}

func ontologyPlace(status *daemon.Status) string {
	switch {
	case status.BuiltIn:
		return "built in"
	case status.Ontology == "":
		return "in the data folder, from imports or edits: `nell export --ontology` prints it"
	}
	return status.Ontology
}

func doing(status *daemon.Status) string {
	var activities []string
	for _, a := range status.Activities {
		activities = append(activities, describeActivity(a))
	}
	switch {
	case len(activities) > 0:
		return strings.Join(activities, "; ")
	case status.Running:
		return "running, idle"
	}
	return "not running"
}

func learningState(status *daemon.Status) string {
	state := "not settled: `nell learn` goes on"
	switch {
	case status.Settled:
		state = "settled"
	case status.Running:
		state = "not settled yet"
	}
	if status.Iteration == 0 {
		return "0, " + state
	}
	return fmt.Sprintf("%d (%s), %s", status.Iteration, humanize.Time(status.Learned), state)
}
