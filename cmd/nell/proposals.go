package main

import (
	"context"
	"fmt"
	"strings"

	"nell/daemon"
)

type proposalCommands struct {
	List    listProposals   `cmd:"" default:"withargs" help:"List the self-added predicates and the proposed ones."`
	Show    showProposal    `cmd:"" help:"Show a proposal's seeds, patterns and evidence."`
	Beliefs trialBeliefs    `cmd:"" help:"Write the beliefs of the self-added predicates."`
	Accept  acceptProposal  `cmd:"" help:"Write a proposal into your ontology."`
	Rename  renameProposal  `cmd:"" help:"Give a proposal another name."`
	Reject  rejectProposals `cmd:"" help:"Keep proposals away, and take back what they learned on trial."`
	Restore restoreProposal `cmd:"" help:"Take a rejection back."`
}

type listProposals struct {
	Kind   string `enum:",category,relation" default:"" placeholder:"KIND" help:"List only one kind: category or relation."`
	Status string `enum:",self-added,open,rejected" default:"" placeholder:"STATUS" help:"List only the self-added, open or rejected ones."`
	JSON   bool   `help:"Print JSON."`
}

func (*listProposals) Help() string {
	return examples("nell proposals", "nell proposals list --kind relation", "nell proposals --status rejected")
}

func (c *listProposals) execute(_ context.Context, s *session) error {
	proposals, err := s.daemon.SelectProposals(c.Kind, c.Status)
	if err != nil {
		return err
	}
	if c.JSON {
		return s.printJSON(proposals)
	}
	if len(proposals) == 0 {
		fmt.Fprintln(s.err, "There are none. `nell learn` proposes what a handful of sentences agree on.")
		return nil
	}
	t := newTable(s.out)
	t.row("NAME", "KIND", "STATUS", "SCORE", "SEEDS")
	for _, p := range proposals {
		t.row(p.Name, p.Kind, p.Status, fmt.Sprintf("%.2f", p.Score), some(seedsOf(p), 2))
	}
	return t.Flush()
}

func seedsOf(p daemon.Proposal) []string {
	if !p.IsRelation() {
		return p.Seeds
	}
	var seeds []string
	for _, pair := range p.SeedPairs {
		seeds = append(seeds, pair[0]+" → "+pair[1])
	}
	return seeds
}

type showProposal struct {
	Name string `arg:"" help:"The proposal."`
	JSON bool   `help:"Print JSON, with all its instances."`
}

func (*showProposal) Help() string { return examples("nell proposals show river_flows_through_city") }

func (c *showProposal) execute(_ context.Context, s *session) error {
	p, err := s.daemon.Proposal(c.Name)
	if err != nil {
		return err
	}
	if c.JSON {
		return s.printJSON(p)
	}
	status := p.Status
	if p.Beliefs > 0 {
		status += ", with " + count(p.Beliefs, "belief") + " on trial"
	}
	t := newTable(s.out)
	for _, row := range [][2]string{
		{"Name", p.Name}, {"Status", status}, {"Why", p.Reason}, {"Parents", strings.Join(p.Parents, ", ")}, {"Overlaps", strings.Join(p.Overlaps, ", ")},
		{"Domain", p.Domain}, {"Range", p.Range}, {"Constraints", constraintsOf(p)},
		{"Seeds", strings.Join(seedsOf(p), "; ")}, {"Patterns", strings.Join(p.Patterns, "; ")},
	} {
		if row[1] != "" {
			t.row(row[0], row[1])
		}
	}
	for _, w := range p.Evidence {
		t.row("Evidence", "“"+w.Quote+"” "+w.URL)
	}
	return t.Flush()
}

func constraintsOf(p daemon.Proposal) string {
	var names []string
	for i, holds := range []bool{p.Functional, p.InverseFunctional, p.Symmetric} {
		if holds {
			names = append(names, []string{"functional", "inverse_functional", "symmetric"}[i])
		}
	}
	return strings.Join(names, ", ")
}

type trialBeliefs struct {
	Name   string `arg:"" optional:"" help:"One self-added predicate."`
	Format string `default:"tsv" help:"tsv, csv, or jsonl with the evidence."`
}

func (*trialBeliefs) Help() string {
	return examples("nell proposals beliefs", "nell proposals beliefs river_flows_through_city --format jsonl")
}

func (c *trialBeliefs) execute(_ context.Context, s *session) error {
	return s.daemon.ExportTrials(s.out, c.Format, c.Name)
}

type acceptProposal struct {
	Name string `arg:"" help:"The proposal."`
	As   string `placeholder:"NAME" help:"Its name in the ontology."`
}

func (*acceptProposal) Help() string {
	return examples("nell proposals accept lake", "nell proposals accept river_tributary_of_river --as tributary_of")
}

func (c *acceptProposal) execute(_ context.Context, s *session) error {
	p, err := s.daemon.AcceptProposal("", c.Name, c.As)
	if err != nil {
		return err
	}
	home := s.daemon.OntologyFile().Path
	if home == "" {
		home = "the ontology"
	}
	fmt.Fprintf(s.out, "Added %s to %s.\n", plain(p.Name), home)
	if !p.IsRelation() {
		fmt.Fprintln(s.out, plain(placeOf(p)))
	}
	s.remindToLearn()
	return nil
}

// placeOf warns of a new category's exclusions, which can cost other categories their members.
func placeOf(p daemon.Proposal) string {
	place := "It has no parent, and excludes every other category"
	if len(p.Parents) > 0 {
		place = "It is a kind of " + strings.Join(p.Parents, " and ") + ", and excludes every category that is not above it"
	}
	if len(p.Overlaps) > 0 {
		place += ", but for " + strings.Join(p.Overlaps, " and ")
	}
	return place + ". If that is wrong, change its parent or overlaps."
}

type renameProposal struct {
	Name    string `arg:"" help:"The proposal."`
	NewName string `arg:"" help:"Its new name."`
}

func (*renameProposal) Help() string {
	return examples("nell proposals rename athlete_has_sport athlete_plays_sport")
}

func (c *renameProposal) execute(_ context.Context, s *session) error {
	p, err := s.daemon.RenameProposal("", c.Name, c.NewName)
	if err == nil {
		fmt.Fprintf(s.out, "It is now %s.\n", plain(p.Name))
	}
	return err
}

type rejectProposals struct {
	Names []string `arg:"" name:"name" sep:"none" help:"The proposals."`
}

func (*rejectProposals) Help() string { return examples("nell proposals reject country_beat_country") }

func (c *rejectProposals) execute(_ context.Context, s *session) error {
	for _, name := range c.Names {
		if _, err := s.daemon.Proposal(name); err != nil {
			return err
		}
	}
	for _, name := range c.Names {
		p, err := s.daemon.RejectProposal("", name)
		if err != nil {
			return err
		}
		if fmt.Fprintf(s.out, "Rejected %s", plain(p.Name)); p.Beliefs > 0 {
			fmt.Fprintf(s.out, ", and took back its %s", count(p.Beliefs, "belief"))
		}
		fmt.Fprintln(s.out, ".")
	}
	return nil
}

type restoreProposal struct {
	Name string `arg:"" help:"The rejected proposal."`
}

func (*restoreProposal) Help() string { return examples("nell proposals restore country_beat_country") }

func (c *restoreProposal) execute(_ context.Context, s *session) error {
	p, err := s.daemon.RestoreProposal("", c.Name)
	if err == nil {
		fmt.Fprintf(s.out, "Restored %s.\n", plain(p.Name))
	}
	return err
}

// describeProposals sums them up in a line, which is empty if there are none.
func describeProposals(d *daemon.Daemon) (string, error) {
	proposals, err := d.SelectProposals("", "")
	if len(proposals) == 0 {
		return "", err
	}
	var selfAdded []string
	for _, p := range proposals {
		if p.Status == daemon.ProposalSelfAdded {
			selfAdded = append(selfAdded, plain(p.Name))
		}
	}
	line := count(len(proposals), "new predicate") + ", which `nell proposals` lists"
	if len(selfAdded) > 0 {
		line += "; self-added on trial, and in no query or export until accepted: " + strings.Join(selfAdded, ", ")
	}
	return line, nil
}
