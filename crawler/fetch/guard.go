package fetch

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"sync"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

// ErrPrivate means that a host's address is not on the public internet.
var ErrPrivate = errors.New("its address is private, and you did not name its host as this source")

// guard checks each address after it is resolved and before it is dialled, so no
// spelling, redirect or DNS answer gets past it.
type guard struct {
	public *ssrf.Guardian
	// wasPublic holds the named hosts that have had a public address. Naming a
	// public site does not let its DNS point us at a private one later.
	wasPublic sync.Map
}

func newGuard() *guard { return &guard{public: ssrf.New()} }

func (g *guard) check(host string, address netip.Addr, named bool) error {
	if g.public.SafeAddr(address.Unmap()) == nil {
		if named {
			g.wasPublic.Store(host, true)
		}
		return nil
	}
	if _, wasPublic := g.wasPublic.Load(host); named && !wasPublic {
		return nil
	}
	return ErrPrivate
}

// WasPublic reports whether a named request to this URL's host has found a public address.
func (c *Client) WasPublic(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	port := cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	_, was := c.guard.wasPublic.Load(net.JoinHostPort(u.Hostname(), port))
	return was
}

func (g *guard) dialer(named bool) func(ctx context.Context, network, host string) (net.Conn, error) {
	return func(ctx context.Context, network, host string) (net.Conn, error) {
		dialer := net.Dialer{Timeout: 15 * time.Second, Control: func(_, resolved string, _ syscall.RawConn) error {
			address, err := netip.ParseAddrPort(resolved)
			if err != nil {
				return err
			}
			return g.check(host, address.Addr(), named)
		}}
		return dialer.DialContext(ctx, network, host)
	}
}
