package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"nell/daemon"
	"nell/web"
)

// Serving is how run offers its pages and API. It is exported so that kong
// reaches its fields.
type Serving struct {
	Listen  string   `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"Address of the pages and the API (default ${default})."`
	Publish bool     `help:"Let anyone who can connect read the beliefs, without the token."`
	Host    []string `placeholder:"NAME" help:"A host name by which it is reached, such as a proxy's. Repeatable."`
}

// site is the daemon's HTTP server.
type site struct {
	listener net.Listener
	server   *http.Server
	// link lets a local user in.
	link string
}

func (c *Serving) listen(d *daemon.Daemon) (*site, error) {
	token, err := d.Token()
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address, as in --listen 127.0.0.1:8081", err)
	}
	access := web.Access{Token: token, Listen: listener.Addr(), Publish: c.Publish, Hosts: c.Host}
	mux := http.NewServeMux()
	mux.Handle("/", web.New(d, access))
	mux.Handle("GET /healthz", d.Health())
	mux.Handle("GET /metrics", access.Guard(d.Metrics()))
	server := &http.Server{
		Handler: mux, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, ErrorLog: log.New(d.Log, "", 0),
	}
	return &site{listener, server, access.Link()}, nil
}

// serve answers requests until ctx ends, and then gives them a second to finish.
func (s *site) serve(ctx context.Context) error {
	s.server.BaseContext = func(net.Listener) context.Context { return ctx }
	failed := make(chan error, 1)
	go func() { failed <- s.server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serve HTTP: %w", err)
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = s.server.Shutdown(grace) // close cuts off what is left
	if err := <-failed; !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *site) close() {
	_ = s.server.Close()
	_ = s.listener.Close()
}
