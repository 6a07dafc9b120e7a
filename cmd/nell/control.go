package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/alecthomas/kong"

	"nell/daemon"
)

// control runs the commands of other processes on an open data folder.
type control struct {
	daemon   *daemon.Daemon
	listener net.Listener
	// err says why there is no listener. Some file systems have no sockets.
	err     error
	serving sync.WaitGroup
}

// listenForCommands serves until drain. Ending ctx cancels the commands.
func listenForCommands(ctx context.Context, d *daemon.Daemon) *control {
	c := &control{daemon: d}
	if c.listener, c.err = listenPrivately(d.Dir); c.err != nil {
		return c
	}
	c.serving.Go(func() {
		for {
			conn, err := c.listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err != nil { // out of file descriptors, which passes
				time.Sleep(100 * time.Millisecond)
				continue
			}
			c.serving.Go(func() { c.serve(ctx, newLink(conn)) })
		}
	})
	return c
}

func listenPrivately(dir string) (net.Listener, error) {
	path := filepath.Join(dir, socketName)
	_ = os.Remove(path) // left by a process that was killed: we hold the lock
	listener, err := atSocket(dir, net.Listen)
	if err != nil {
		return nil, err
	}
	listener.(*net.UnixListener).SetUnlinkOnClose(false)
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// drain takes no more commands, and waits for those that are running.
func (c *control) drain() {
	if c.listener != nil {
		_ = os.Remove(filepath.Join(c.daemon.Dir, socketName))
		_ = c.listener.Close()
	}
	c.serving.Wait()
}

func (c *control) serve(ctx context.Context, l *link) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = l.Close() })
	if l.send(frame{Kind: frameHello}) != nil {
		return
	}
	request, err := l.receive()
	if err != nil {
		return
	}
	input, feed := io.Pipe()
	defer input.Close()
	c.serving.Go(func() {
		defer cancel()
		relayInput(l, feed)
	})
	in := &lazyReader{Reader: input, ask: sync.OnceValue(func() error { return l.send(frame{Kind: frameWantInput}) })}
	s := &session{console{in, stream{l, frameStdout}, stream{l, frameStderr}, request.Terminal}, c.daemon}
	if err = executeRequest(ctx, request, s); ctx.Err() == nil {
		_ = l.finish(withRemedy(err))
	}
}

// relayInput returns when the client hangs up.
func relayInput(l *link, feed *io.PipeWriter) {
	for {
		f, err := l.receive()
		switch {
		case err != nil:
			feed.CloseWithError(io.ErrUnexpectedEOF)
			return
		case f.Kind == frameDone:
			feed.CloseWithError(f.failure())
		default:
			_, _ = feed.Write(f.Data) // fails only once the command has ended
		}
	}
}

// lazyReader asks for the client's input at the first read, so that a command
// in a shell loop does not swallow the loop's.
type lazyReader struct {
	io.Reader
	ask func() error
}

func (r *lazyReader) Read(data []byte) (int, error) {
	if err := r.ask(); err != nil {
		return 0, err
	}
	return r.Reader.Read(data)
}

// executeRequest keeps a command's panic from taking the daemon with it.
func executeRequest(ctx context.Context, request frame, s *session) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	for _, node := range commandNodes(newParser(&cli{}, io.Discard, io.Discard).Model.Node) {
		if command, ok := node.Target.Addr().Interface().(dataCommand); ok && node.FullPath() == request.Text {
			fields := json.NewDecoder(bytes.NewReader(request.Data))
			if fields.DisallowUnknownFields(); fields.Decode(command) == nil {
				return command.execute(ctx, s)
			}
		}
	}
	return fmt.Errorf("the running nell is another version (%s), and does not know this form of `%s`: restart it", daemon.Version(), request.Text)
}

// commandNodes lists every command below a node, hidden ones too.
func commandNodes(node *kong.Node) (nodes []*kong.Node) {
	for _, child := range node.Children {
		nodes = append(append(nodes, child), commandNodes(child)...)
	}
	return nodes
}
