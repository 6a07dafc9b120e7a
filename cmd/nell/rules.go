package main

import (
	"context"
	"fmt"
	"slices"

	"nell/daemon"
	"nell/inference"
	"nell/inference/horn"
)

type rulesCommand struct {
	Relation string   `arg:"" optional:"" help:"List only the rules that conclude this relation."`
	Accept   []string `sep:"none" placeholder:"RULE" help:"Trust this rule, written as it is listed."`
	Reject   []string `sep:"none" placeholder:"RULE" help:"Never use this rule again."`
	JSON     bool     `help:"Print JSON."`
}

func (*rulesCommand) Help() string {
	return `Each rule has its confidence, and the numbers of its conclusions that are known, contradicted and new.

Examples:

	nell rules city_in_country
	nell rules --reject 'team_in_league(x, "NBA") <- team_plays_sport(x, "basketball")'`
}

func (c *rulesCommand) execute(_ context.Context, s *session) error {
	if len(c.Accept)+len(c.Reject) > 0 {
		return c.judge(s)
	}
	rules, err := s.daemon.Rules(c.Relation)
	if err != nil {
		return err
	}
	if c.JSON {
		return s.printJSON(rules)
	}
	for _, r := range rules {
		standing := ""
		if r.Verdict != nil {
			standing = map[bool]string{true: "; accepted by ", false: "; rejected by "}[r.Verdict.True] + r.Verdict.Who
		}
		fmt.Fprintf(s.out, "%.2f  %s\n      %s\n      %d known, %d contradicted, %d new%s\n",
			r.Precision, plain(r.Key), plain(r.Words), r.Positive, r.Negative, r.Unlabelled, plain(standing))
	}
	if len(rules) == 0 {
		fmt.Fprintln(s.err, "No rules yet. `nell learn` finds them, once a relation has a few dozen facts.")
	}
	return nil
}

func (c *rulesCommand) judge(s *session) error {
	var judgements []daemon.Judgement
	for i, key := range slices.Concat(c.Accept, c.Reject) {
		clause, err := horn.Parse(key)
		if err != nil {
			return err
		}
		claim := daemon.Claim{Predicate: clause.Head.Predicate, View: inference.ViewHorn, Pattern: key}
		judgements = append(judgements, daemon.Judgement{Claim: claim, True: i < len(c.Accept)})
	}
	verdicts, err := s.daemon.Judge("", judgements...)
	if err != nil {
		return err
	}
	if c.JSON {
		return s.printJSON(verdicts)
	}
	fmt.Fprintf(s.out, "Recorded %s.\n", count(len(verdicts), "verdict"))
	s.remindToLearn()
	return nil
}
