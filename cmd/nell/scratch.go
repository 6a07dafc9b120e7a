package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"nell/daemon"
	"nell/kb"
)

// reportCommand writes something about a corpus, and changes nothing.
type reportCommand interface {
	dataCommand
	writesFile
	opener
}

// Sampling is the setting of a reportCommand. It is exported so that kong and JSON reach its field.
type Sampling struct {
	Memory daemon.Bytes `default:"4GB" placeholder:"SIZE" help:"Work within about this much memory, from a sample if need be (default ${default})."`
}

func (s *Sampling) configure(options *daemon.Options) { options.Settings.Memory = s.Memory }

// report runs a command on the given sources, which it reads into a temporary
// folder, or on the data folder if there are none.
func report(ctx context.Context, g *globals, name string, command reportCommand, sources []location, c console) error {
	if len(sources) == 0 {
		return dispatch(ctx, g, name, command, c)
	}
	dir, err := os.MkdirTemp("", "nell-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	options := daemon.Options{Dir: dir, Create: true}
	command.configure(&options)
	d, err := daemon.Open(options)
	if err != nil {
		return err
	}
	defer d.Close()
	if err := readSources(ctx, &session{c, d}, sources); err != nil {
		return err
	}
	run := func(out io.Writer) error {
		c.out = out
		return command.execute(ctx, &session{c, d})
	}
	if namesFile(command.outputFile()) {
		return writeFile(command.outputFile(), run)
	}
	return run(c.out)
}

// readSources names on standard error what it could not read.
func readSources(ctx context.Context, s *session, sources []location) error {
	if _, err := s.daemon.StoreSources(kb.SourceOptions{}, asStrings(sources)...); err != nil {
		return err
	}
	stop := s.showProgress(ctx)
	read, err := s.daemon.Read(ctx)
	if stop(); err != nil {
		return err
	}
	status, err := s.daemon.Status()
	if err != nil {
		return err
	}
	for _, source := range status.Sources {
		if source.Problem != "" || len(source.Fates) > 0 && daemon.IsURL(source.Location) {
			fmt.Fprintf(s.err, "%s: %s\n", plain(source.Location), plain(sourceState(source)))
		}
	}
	for _, item := range read.Troubled[:min(len(read.Troubled), shown)] {
		printItem(s.err, item)
	}
	if more := len(read.Troubled) - shown; more > 0 {
		fmt.Fprintf(s.err, "Not read whole either: %s.\n", count(more, "file"))
	}
	if status.Documents == 0 {
		return errors.New("no document could be read")
	}
	return nil
}
