package workers_test

import (
	"io"
	"net"
	"sync"
	"testing"
)

// relay is a loopback port that leads to a server, or nowhere.
type relay struct {
	listener net.Listener
	mu       sync.Mutex
	target   string
	open     []net.Conn
}

func newRelay(t *testing.T) *relay {
	r := &relay{listener: must(net.Listen("tcp", "127.0.0.1:0"))}
	t.Cleanup(func() { _ = r.listener.Close(); r.leadTo("") })
	go func() {
		for client, err := r.listener.Accept(); err == nil; client, err = r.listener.Accept() {
			r.connect(client)
		}
	}()
	return r
}

func (r *relay) address() string { return r.listener.Addr().String() }

func (r *relay) connect(client net.Conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.target == "" {
		_ = client.Close()
		return
	}
	server := must(net.Dial("tcp", r.target))
	r.open = append(r.open, client, server)
	pump := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go pump(client, server)
	go pump(server, client)
}

// leadTo cuts every connection.
func (r *relay) leadTo(target string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.open {
		_ = conn.Close()
	}
	r.target, r.open = target, nil
}
