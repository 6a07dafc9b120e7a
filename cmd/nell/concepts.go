package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"nell/daemon"
	"nell/kb"
)

type namesCommand struct {
	Name string `arg:"" optional:"" help:"Any name of a thing. Without one, the merges and splits in force are listed."`
	JSON bool   `help:"Print JSON."`
}

func (*namesCommand) Help() string {
	return `Examples:

	nell names USA
	nell names`
}

func (c *namesCommand) execute(_ context.Context, s *session) (err error) {
	var names daemon.Names
	if c.Name == "" {
		names.NameVerdicts, err = s.daemon.NameVerdicts()
	} else {
		names, err = s.daemon.Names(c.Name)
	}
	switch {
	case err != nil:
		return err
	case c.JSON && c.Name == "":
		return s.printJSON(names.NameVerdicts)
	case c.JSON:
		return s.printJSON(names)
	case c.Name != "":
		fmt.Fprintln(s.out, plain(names.Name))
	case len(names.NameVerdicts) == 0:
		fmt.Fprintln(s.err, "No trainer has merged or split a name. `nell export --format names` lists the learned merges.")
	}
	for _, a := range names.Aliases {
		fmt.Fprintf(s.out, "  %s: %s\n", plain(a.Name), plain(a.Reason))
		if a.Witness != nil {
			printWitness(s.out, *a.Witness)
		}
	}
	if len(names.Namesakes) > 0 {
		fmt.Fprintf(s.out, "Namesakes: %s\n", plain(strings.Join(names.Namesakes, "; ")))
	}
	for _, v := range names.NameVerdicts {
		pending := ""
		if v.Pending {
			pending = ", from the next pass on"
		}
		fmt.Fprintf(s.out, "Verdict %d by %s: %s%s\n", v.ID, plain(v.Who), plain(v.Sentence), pending)
	}
	return nil
}

type mergeCommand struct {
	Name  string `arg:"" help:"A name."`
	Other string `arg:"" help:"Another name of the same thing."`
	JSON  bool   `help:"Print JSON."`
}

func (*mergeCommand) Help() string {
	return `Example:

	nell merge Holland Netherlands`
}

func (c *mergeCommand) execute(_ context.Context, s *session) error {
	v, err := s.daemon.Merge("", c.Name, c.Other)
	return s.reportVerdict(v, err, c.JSON)
}

type splitCommand struct {
	Name  string `arg:"" help:"A name."`
	Other string `arg:"" optional:"" help:"The name to part it from (default: the one that it was merged into)."`
	By    string `placeholder:"NAME" help:"Make a second thing of the name, wherever this one goes with it."`
	JSON  bool   `help:"Print JSON."`
}

func (*splitCommand) Help() string {
	return `Examples:

	nell split Bosnia
	nell split Cambridge --by Ontario`
}

func (c *splitCommand) Validate() error {
	if c.Other != "" && c.By != "" {
		return errors.New("give a second name or --by, not both")
	}
	return nil
}

func (c *splitCommand) execute(ctx context.Context, s *session) error {
	if c.By != "" {
		v, err := s.daemon.SplitBy(ctx, "", c.Name, c.By)
		return s.reportVerdict(v, err, c.JSON)
	}
	v, err := s.daemon.Split("", c.Name, c.Other)
	return s.reportVerdict(v, err, c.JSON)
}

type dateCommand struct {
	Subject   string `arg:"" help:"A name."`
	Predicate string `arg:"" help:"A relation."`
	Object    string `arg:"" help:"A name or a value."`
	From      string `placeholder:"DATE" help:"When it began."`
	Until     string `placeholder:"DATE" help:"When it ended."`
	Past      bool   `xor:"state" help:"It holds no longer (default, with --until)."`
	Current   bool   `xor:"state" help:"It holds now (default, without --until)."`
	JSON      bool   `help:"Print JSON."`
}

func (*dateCommand) Help() string {
	return `Examples:

	nell date Germany country_capital Bonn --from 1949 --until 1990
	nell date Germany country_capital Berlin --current`
}

func (c *dateCommand) execute(_ context.Context, s *session) error {
	dating := daemon.Dating{Subject: c.Subject, Predicate: c.Predicate, Object: c.Object, From: c.From, Until: c.Until}
	if c.Past {
		dating.State = "past"
	} else if c.Current {
		dating.State = "current"
	}
	v, err := s.daemon.Date("", dating)
	return s.reportVerdict(v, err, c.JSON)
}

type undoCommand struct {
	IDs []uint64 `arg:"" name:"id" help:"The numbers of the verdicts, as 'nell verdicts' lists them."`
}

func (*undoCommand) Help() string {
	return `Example:

	nell undo 7`
}

func (c *undoCommand) execute(_ context.Context, s *session) error {
	if err := s.daemon.Undo("", c.IDs...); err != nil {
		return err
	}
	fmt.Fprintf(s.out, "Took back %s.\n", count(len(c.IDs), "verdict"))
	s.remindToLearn()
	return nil
}

// reportVerdict prints a verdict on names or on a time, or returns its failure.
func (s *session) reportVerdict(v kb.Verdict, failure error, asJSON bool) error {
	if failure != nil {
		return failure
	}
	if asJSON {
		return s.printJSON(v)
	}
	s.printVerdict(v)
	s.remindToLearn()
	return nil
}

// heldText follows a fact, and is empty if nothing is known of its time.
func heldText(held kb.Interval) string {
	if held == (kb.Interval{}) {
		return ""
	}
	return ", " + held.String()
}
