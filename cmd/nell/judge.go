package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"nell/daemon"
	"nell/kb"
)

// Statement is a fact as three arguments. It is exported so that kong and JSON
// reach its fields.
type Statement struct {
	Subject   string `arg:"" help:"A name, in any letter case."`
	Predicate string `arg:"" help:"A relation, or is_a."`
	Object    string `arg:"" help:"A name, a value or a category."`
}

func (s Statement) claim() daemon.Claim {
	return daemon.Claim{Subject: s.Subject, Predicate: s.Predicate, Object: s.Object}
}

type acceptCommand struct{ Statement }

func (*acceptCommand) Help() string {
	return "It is believed at once, and learned from like a seed.\n\n" +
		examples("nell accept Lyon is_a city", `nell accept Wellington capital_of "New Zealand"`)
}

func (c *acceptCommand) execute(_ context.Context, s *session) error {
	return s.judgeTyped(daemon.Judgement{Claim: c.claim(), True: true})
}

type rejectCommand struct {
	Statement
	Instead string `placeholder:"OBJECT" help:"Accept the fact with this object in its place."`
}

func (*rejectCommand) Help() string {
	return "It is withdrawn at once and never comes back. What rested on it falls with the next pass.\n\n" +
		examples("nell reject Loire is_a city", "nell reject Loire is_a city --instead river")
}

func (c *rejectCommand) execute(_ context.Context, s *session) error {
	return s.judgeTyped(daemon.Judgement{Claim: c.claim(), Instead: c.Instead})
}

// judgeTyped warns of a name that nothing mentions, which may be a slip of the hand.
func (s *session) judgeTyped(j daemon.Judgement) error {
	unknown, err := s.unknownName(j.Claim, j.Object)
	if err == nil && unknown == "" && strings.TrimSpace(j.Instead) != "" {
		unknown, err = s.unknownName(j.Claim, j.Instead)
	}
	if err != nil {
		return err
	}
	if _, err := s.judge(j); err != nil {
		return err
	}
	if unknown != "" {
		fmt.Fprintf(s.err, "No belief or candidate mentioned %q: check its spelling.\n", unknown)
	}
	s.remindToLearn()
	return nil
}

func (s *session) unknownName(claim daemon.Claim, object string) (string, error) {
	fact, err := s.daemon.Fact(claim.Subject, claim.Predicate, object)
	if err != nil {
		return "", err
	}
	return s.daemon.UnknownName(fact)
}

// judge prints the verdicts that a judgement became, and returns their numbers.
func (s *session) judge(j daemon.Judgement) (ids []uint64, err error) {
	verdicts, err := s.daemon.Judge("", j)
	for _, v := range verdicts {
		s.printVerdict(v)
		ids = append(ids, v.ID)
	}
	return ids, err
}

func (s *session) printVerdict(v kb.Verdict) {
	fmt.Fprintf(s.out, "Verdict %d: %s. `nell undo %[1]d` takes it back.\n", v.ID, plain(verdictSentence(v)))
}

func verdictSentence(v kb.Verdict) string {
	answer := " is wrong"
	if v.True {
		answer = " is right"
	}
	switch {
	case v.Pattern != nil:
		return patternText(v.Pattern) + answer
	case v.Fact.OnNames():
		return daemon.NameSentence(v)
	case v.True && v.Held != nil:
		return v.Fact.String() + heldText(*v.Held)
	}
	return v.Fact.String() + answer
}

func patternText(p *kb.Pattern) string {
	return fmt.Sprintf("the pattern “%s” of %s", p.Key, p.Predicate)
}

type verdictsCommand struct {
	JSON bool `help:"Print JSON."`
}

func (*verdictsCommand) Help() string { return examples("nell verdicts") }

func (c *verdictsCommand) execute(_ context.Context, s *session) error {
	history, err := s.daemon.VerdictHistory()
	switch {
	case err != nil:
		return err
	case c.JSON:
		return s.printJSON(history)
	case len(history) == 0:
		fmt.Fprintln(s.err, "There are none. `nell review`, `nell accept` and `nell reject` give them.")
		return nil
	}
	t := newTable(s.out)
	t.row("NUMBER", "DAY", "BY", "STANDING", "VERDICT")
	for _, v := range history {
		t.row(v.ID, v.When.Format(time.DateOnly), v.Who, v.Standing, verdictSentence(v.Verdict))
	}
	return t.Flush()
}
