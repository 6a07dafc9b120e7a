package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"nell/daemon"
	"nell/internal/atomicfile"
	"nell/internal/bounded"
	"nell/kb"
)

// console is a command's standard streams.
type console struct {
	in       io.Reader
	out, err io.Writer
	// terminal means that err is one, and can show progress bars.
	terminal bool
}

func newConsole(in, out, err *os.File) console {
	return console{in: in, out: out, err: err, terminal: term.IsTerminal(int(err.Fd()))}
}

// session is what a dataCommand works with.
type session struct {
	console
	daemon *daemon.Daemon
}

func (s *session) printJSON(value any) error {
	encoder := json.NewEncoder(s.out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// The optional traits of a dataCommand. Files are opened by the user's own
// process, with the user's permissions, wherever the command runs.
type (
	// inputFile's path is what session.in reads, unless it is "" or "-".
	readsFile interface{ inputFile() string }
	// inputLimit is the size past which that file is refused, before any of it travels to a daemon.
	limitsInput interface{ inputLimit() int64 }
	// outputFile's path receives session.out, whole or not at all, unless it is
	// "" or "-".
	writesFile interface{ outputFile() string }
	// An opener says how to open the data folder: whether to create it, and with
	// which settings. A running daemon keeps its own.
	opener interface{ configure(*daemon.Options) }
)

// creates is embedded by a command that may start a new knowledge base.
type creates struct{}

func (creates) configure(options *daemon.Options) { options.Create = true }

func namesFile(path string) bool { return path != "" && path != "-" }

// dispatch opens a command's files, and runs it here or in the daemon.
func dispatch(ctx context.Context, g *globals, name string, command dataCommand, c console) error {
	input := ""
	if reader, ok := command.(readsFile); ok {
		input = reader.inputFile()
	}
	return withInput(input, c, func(c console) error {
		if limited, ok := command.(limitsInput); ok && input != "" {
			if err := bounded.Check(c.in, limited.inputLimit()); err != nil {
				return fmt.Errorf("%s: %w: split it", input, err)
			}
		}
		run := func(out io.Writer) error {
			c.out = out
			return runAnywhere(ctx, g, name, command, c)
		}
		if writer, ok := command.(writesFile); ok && namesFile(writer.outputFile()) {
			return writeFile(writer.outputFile(), run)
		}
		return run(c.out)
	})
}

// withInput has the console read from path, if that names a file.
func withInput(path string, c console, run func(console) error) error {
	if !namesFile(path) {
		return run(c)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	c.in = file
	return run(c)
}

// writeFile replaces a file atomically, with the permissions that a redirection
// would give it, but writes through a link, pipe or device.
func writeFile(path string, write func(io.Writer) error) error {
	if info, err := os.Lstat(path); err != nil || info.Mode().IsRegular() {
		return atomicfile.WriteShared(path, write)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(file)
	return errors.Join(write(buffer), buffer.Flush(), file.Close())
}

func runAnywhere(ctx context.Context, g *globals, name string, command dataCommand, c console) error {
	options := daemon.Options{Dir: g.Data}
	if o, ok := command.(opener); ok {
		o.configure(&options)
	}
	d, owner, err := reach(ctx, options)
	for announce := sync.OnceFunc(func() { fmt.Fprintln(c.err, errWait) }); owner != nil; d, owner, err = reach(ctx, options) {
		// Only an error's text crosses the link.
		if err := owner.forward(ctx, name, command, c); err == nil || err.Error() != errWait.Error() {
			return err
		}
		announce()
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(200 * time.Millisecond):
		}
	}
	if err != nil {
		return err
	}
	// Others wait for a brief command. If it served them, a status could find itself
	// waiting for somebody's learn.
	listening := make(chan *control, 1)
	late := time.AfterFunc(briefCommand, func() { listening <- listenForCommands(ctx, d) })
	err = command.execute(ctx, &session{c, d})
	if !late.Stop() {
		(<-listening).drain()
	}
	return errors.Join(err, d.Close())
}

// errWait is how a command asks to be run again, once the process that has the data folder has left.
var errWait = errors.New("waiting for another nell command on this data folder to end")

// briefCommand is how long a command keeps the data folder to itself.
const briefCommand = 2 * time.Second

// patience is how long a process may hold the folder without answering, as it
// does while it starts and stops.
const patience = 30 * time.Second

// reach opens the data folder, or connects to the process that has it open.
func reach(ctx context.Context, options daemon.Options) (*daemon.Daemon, *link, error) {
	for deadline := time.Now().Add(patience); ; {
		d, err := daemon.Open(options)
		if !errors.Is(err, kb.ErrLocked) {
			return d, nil, err
		}
		owner, silent := dialOwner(options.Dir)
		if silent == nil {
			return nil, owner, nil
		}
		if time.Now().After(deadline) {
			return nil, nil, fmt.Errorf("%w, which does not answer (%w): stop it, or run this as its user", err, silent)
		}
		select {
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}
