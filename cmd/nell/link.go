package main

// Whichever process has a data folder open runs the commands of all others,
// which reach it through a Unix socket in the folder. Only the folder's owner
// can connect. Both sides send gob-encoded frames:
//
//	owner:  hello
//	client: command
//	owner:  stdout, stderr and wantInput, in any order, then done
//	client: after wantInput, stdin until it ends, then done
//
// Hanging up cancels the command.

import (
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const socketName = "control.sock"

type frameKind int

const (
	frameHello frameKind = iota + 1
	frameCommand
	frameStdout
	frameStderr
	frameWantInput
	frameStdin
	frameDone
)

type frame struct {
	Kind frameKind
	// Text is a command's name, or the error with which a
	// command or its input ended.
	Text string
	// Data is a piece of a stream, or a command's fields as JSON.
	Data     []byte
	Terminal bool
}

// link is one end of a connection. Any goroutine may send.
type link struct {
	net.Conn
	decoder *gob.Decoder
	sending sync.Mutex
	encoder *gob.Encoder
}

func newLink(conn net.Conn) *link {
	return &link{Conn: conn, decoder: gob.NewDecoder(conn), encoder: gob.NewEncoder(conn)}
}

func (l *link) send(f frame) error {
	l.sending.Lock()
	defer l.sending.Unlock()
	return l.encoder.Encode(f)
}

func (l *link) receive() (f frame, err error) {
	err = l.decoder.Decode(&f)
	return f, err
}

func (l *link) finish(err error) error {
	if err != nil {
		return l.send(frame{Kind: frameDone, Text: err.Error()})
	}
	return l.send(frame{Kind: frameDone})
}

func (f frame) failure() error {
	if f.Text == "" {
		return nil
	}
	return errors.New(f.Text)
}

// stream writes frames of one kind.
type stream struct {
	link *link
	kind frameKind
}

func (s stream) Write(data []byte) (int, error) {
	if err := s.link.send(frame{Kind: s.kind, Data: data}); err != nil {
		return 0, err
	}
	return len(data), nil
}

// maxSocketPath is the shortest limit of any system on a socket's path.
const maxSocketPath = 103

// atSocket calls use with a path to the folder's socket that is short enough,
// through a temporary link if need be. A relative one is tried first, since
// Windows lets few users make links.
func atSocket[T any](dir string, use func(network, path string) (T, error)) (result T, err error) {
	tooLong := func() bool { return len(filepath.Join(dir, socketName)) > maxSocketPath }
	if here, err := os.Getwd(); err == nil && tooLong() {
		if below, err := filepath.Rel(here, dir); err == nil && filepath.IsLocal(below) && len(filepath.Join(below, socketName)) <= maxSocketPath {
			dir = below
		}
	}
	if tooLong() {
		temporary, err := os.MkdirTemp("", "nell")
		if err != nil {
			return result, err
		}
		defer os.RemoveAll(temporary)
		short := filepath.Join(temporary, "d")
		if err := os.Symlink(dir, short); err != nil {
			return result, err
		}
		dir = short
	}
	return use("unix", filepath.Join(dir, socketName))
}

// dialOwner returns a link on which the owner has promised to run a command.
func dialOwner(dir string) (*link, error) {
	conn, err := atSocket(dir, net.Dial)
	if err != nil {
		return nil, err
	}
	l := newLink(conn)
	_ = conn.SetReadDeadline(time.Now().Add(patience))
	if _, err := l.receive(); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, conn.SetReadDeadline(time.Time{})
}

// forward has the owner run a command, and closes the link.
func (l *link) forward(ctx context.Context, name string, command dataCommand, c console) error {
	defer l.Close()
	defer context.AfterFunc(ctx, func() { _ = l.Close() })()
	fields, err := json.Marshal(command)
	if err != nil {
		return err
	}
	if err := l.send(frame{Kind: frameCommand, Text: name, Data: fields, Terminal: c.terminal}); err != nil {
		return err
	}
	for {
		f, err := l.receive()
		if err != nil {
			return errors.New("the running nell stopped before this command ended: try again")
		}
		switch f.Kind {
		case frameStdout:
			_, err = c.out.Write(f.Data)
		case frameStderr:
			_, err = c.err.Write(f.Data)
		case frameWantInput:
			// Not waited for: a read of standard input cannot be interrupted.
			go func() {
				_, err := io.Copy(stream{l, frameStdin}, c.in)
				_ = l.finish(err)
			}()
		default:
			return f.failure()
		}
		if err != nil {
			return err
		}
	}
}
