package main

import (
	"context"
	"fmt"
)

type checkCommand struct {
	Repair bool `help:"Set damaged document packs aside, so that their sources are read again."`
}

func (*checkCommand) Help() string {
	return `A damaged index is rebuilt. Any other damage is reported, with a non-zero exit code.

Examples:

	nell check
	nell check --repair     have the documents of damaged packs read again`
}

func (c *checkCommand) execute(ctx context.Context, s *session) error {
	if c.Repair {
		lost, err := s.daemon.Repair(ctx)
		if err != nil {
			return err
		}
		if lost > 0 {
			fmt.Fprintf(s.out, "Gave up %s in damaged packs. Their sources will be read again.\n", count(lost, "document"))
			s.remindToLearn()
		}
	}
	stop := s.showProgress(ctx)
	summary, err := s.daemon.Check(ctx)
	stop()
	if summary.Rebuilt > 0 {
		fmt.Fprintf(s.out, "Rebuilt %s.\n", count(summary.Rebuilt, "damaged or outdated index segment"))
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(s.out, "ok: %s, %s, %s in %s\n", count(summary.Beliefs, "belief"), count(summary.Candidates, "candidate"),
		count(summary.Documents, "document"), count(summary.Segments, "segment"))
	return nil
}
