package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"nell/daemon"
	"nell/internal/atomicfile"
	"nell/kb"
)

type backupCommand struct {
	File   string `arg:"" optional:"" type:"path" help:"Where to write it, or - for standard output (default: a new file in DIR/backups)."`
	Output string `short:"o" type:"path" hidden:""`
}

func (*backupCommand) Help() string {
	return `It holds the store, every document and the reader models that you installed, and is safe to take while the daemon runs.

Examples:

	nell backup
	nell backup /mnt/safe/nell.tar.zst`
}

func (c *backupCommand) outputFile() string { return cmp.Or(c.File, c.Output) }

func (c *backupCommand) execute(ctx context.Context, s *session) error {
	if c.outputFile() != "" {
		return s.daemon.Backup(ctx, s.out)
	}
	file, err := s.daemon.SaveBackup(ctx)
	if err == nil {
		fmt.Fprintln(s.out, file)
	}
	return err
}

type restoreCommand struct {
	File string `arg:"" optional:"" type:"path" help:"A backup, or - for standard input (default: the latest in DIR/backups)."`
}

func (*restoreCommand) Help() string {
	return `The backup is checked first, and what it replaces is kept in the data folder. A running daemon goes on from the restored state.

Examples:

	nell restore
	nell restore --data new-folder /mnt/safe/nell.tar.zst`
}

// runHere is needed because a damaged or absent store cannot be opened.
func (c *restoreCommand) runHere(ctx context.Context, g *globals, con console) error {
	if c.File == "" {
		backups := daemon.Backups(g.Data)
		if len(backups) == 0 {
			return fmt.Errorf("%s holds no backup: name one", g.Data)
		}
		c.File = backups[len(backups)-1]
	}
	return withInput(c.File, con, func(con console) error {
		d, owner, err := reach(ctx, daemon.Options{Dir: g.Data})
		switch {
		case owner != nil:
			return owner.forward(ctx, "nell restore", c, con)
		case d != nil && atomicfile.OpenFilesStay:
			_ = d.Close() // if another process opens the store meanwhile, it cannot be moved aside
		case d != nil:
			defer d.Close() // its lock keeps others out until the new store is in place
		case !errors.Is(err, daemon.ErrNoData) && !errors.Is(err, kb.ErrDamaged):
			return err
		}
		aside, err := daemon.RestoreClosed(ctx, g.Data, con.in)
		return c.report(con.out, aside, err)
	})
}

func (c *restoreCommand) execute(ctx context.Context, s *session) error {
	saved, err := s.daemon.Restore(ctx, s.in)
	return c.report(s.out, saved, err)
}

func (c *restoreCommand) report(out io.Writer, before string, err error) error {
	if err == nil {
		fmt.Fprintf(out, "Restored %s.\n", c.File)
	}
	if before != "" {
		fmt.Fprintf(out, "What was there before is in %s.\n", before)
	}
	return err
}
