package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/sync/errgroup"

	"nell/daemon"
	"nell/kb"
)

// stopGrace is how long a stop waits for work to end. Every write is atomic, so
// leaving without it loses nothing that was acknowledged.
const stopGrace = 3 * time.Second

type runCommand struct {
	Material
	Serving
	daemon.Schedules
	Logging
}

// Logging is how a command that runs for ever logs. It is exported so that kong
// reaches its fields.
type Logging struct {
	LogLevel  string `enum:"debug,info,warn,error" default:"info" help:"debug, info, warn or error."`
	LogFormat string `enum:"auto,text,json" default:"auto" help:"text or json; auto is text on a terminal."`
}

func (*runCommand) Help() string {
	return `Examples:

	nell run                                   the built-in sample
	nell run ~/notes https://example.org/      watch a folder and crawl a site
	nell run --ontology birds.yaml --learn-schedule @hourly`
}

func (c *runCommand) runHere(ctx context.Context, g *globals, con console) error {
	options := daemon.Options{Dir: g.Data, Log: c.logger(con)}
	c.configure(&options)
	d, owner, err := reach(ctx, options)
	if owner != nil {
		_ = owner.Close()
		return fmt.Errorf("another nell is using %s: stop it, give it sources with `nell source add`, or choose another --data", g.Data)
	}
	if err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- errors.Join(c.serve(ctx, &session{con, d}), d.Close()) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	select {
	case err = <-ended:
	case <-time.After(stopGrace):
	}
	return err
}

func (c *Logging) logger(con console) zerolog.Logger {
	level, _ := zerolog.ParseLevel(c.LogLevel) // kong has checked it
	out := con.err
	if c.LogFormat == "text" || c.LogFormat == "auto" && con.terminal {
		out = zerolog.ConsoleWriter{Out: out, TimeFormat: time.TimeOnly, NoColor: !con.terminal || os.Getenv("NO_COLOR") != ""}
	}
	return zerolog.New(zerolog.SyncWriter(out)).Level(level).With().Timestamp().Logger()
}

func (c *runCommand) serve(ctx context.Context, s *session) error {
	d := s.daemon
	site, err := c.listen(d)
	if err != nil {
		return err
	}
	defer site.close()
	if err := c.takeUp(s); err != nil {
		return err
	}
	state, err := d.KB.State()
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	control := listenForCommands(ctx, d)
	defer control.drain()
	if control.err != nil {
		d.Log.Warn().Err(control.err).Msg("other nell commands cannot reach this daemon")
	}
	d.Log.Info().Str("version", daemon.Version()).Str("data", d.Dir).Stringer("listen", site.listener.Addr()).Msg("started")
	fmt.Fprintf(s.err, "Browse and train at %s\n", site.link)
	group.Go(func() error { return site.serve(ctx) })
	group.Go(func() error { return d.Run(ctx, c.Schedules) })
	group.Go(func() error { announceBeliefs(ctx, s, state.Iteration); return nil })
	err = group.Wait()
	d.Log.Info().Msg("stopped")
	return err
}

// announceBeliefs prints a few of the beliefs of each later iteration.
func announceBeliefs(ctx context.Context, s *session, announced int) {
	for tick := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		state, err := s.daemon.KB.State()
		if err != nil || state.Iteration == announced {
			continue
		}
		page, _ := s.daemon.KB.Recent(kb.Query{Limit: shown}) // the loop reports a failing store
		for _, b := range page.Beliefs {
			if b.Iteration > announced {
				fmt.Fprintf(s.out, "Learned: %s (%.2f)\n", plain(b.String()), b.Confidence)
			}
		}
		announced = state.Iteration
	}
}
