package web

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
)

// Access says who may read and who may change the knowledge base.
type Access struct {
	// Token is the trainer's. If it is empty, nobody is.
	Token  string
	Listen net.Addr
	// Publish lets anyone who can connect read the beliefs.
	Publish bool
	// Hosts are further names of this server, such as a proxy's. With any, even
	// a loopback listener counts as reachable from elsewhere.
	Hosts []string
}

// role is what a request may do. Each role includes those before it.
type role int

const (
	// stranger may only sign in.
	stranger role = iota
	// reader sees the beliefs and their evidence.
	reader
	// insider also sees the sources, the verdicts and the trainer's queues.
	insider
	trainer
)

type roleKey struct{}

func roleOf(ctx context.Context) role {
	granted, _ := ctx.Value(roleKey{}).(role)
	return granted
}

// contentPolicy lets a page load and run only this server's own files, so that
// crawled text would stay inert even if it were ever written unescaped.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Link is the address that signs the trainer in.
func (a Access) Link() string {
	host, port, _ := net.SplitHostPort(a.Listen.String())
	if ip, err := netip.ParseAddr(host); err != nil || ip.IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port) + "/?token=" + url.QueryEscape(a.Token)
}

// Guard lets through the requests that may see the daemon's inner workings:
// the trainer's, and on loopback anyone's.
func (a Access) Guard(next http.Handler) http.Handler { return a.admit(require(insider, next)) }

func require(needed role, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if roleOf(r.Context()) < needed {
			writeProblem(w, errNeedsToken)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// admit refuses foreign hosts and cross-site requests, and gives the rest a role.
func (a Access) admit(next http.Handler) http.Handler {
	names := a.names()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		host := hostName(r.Host)
		// Only a name can be rebound by a foreign site, so any address may reach
		// a server that is open to the network, through NAT for one.
		_, notAddress := netip.ParseAddr(host)
		switch {
		case !isLoopback(host) && !slices.Contains(names, host) && (notAddress != nil || a.private()):
			writeProblem(w, errForeignHost)
		case crossSite(r):
			writeProblem(w, errCrossSite)
		default:
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), roleKey{}, a.role(r))))
		}
	})
}

// names returns the host names, other than loopback's, that this server has.
func (a Access) names() (names []string) {
	for _, host := range a.Hosts {
		if u, err := url.Parse(host); err == nil && u.Host != "" {
			host = u.Host
		}
		names = append(names, hostName(host))
	}
	if machine, err := os.Hostname(); err == nil && !isLoopback(hostName(a.Listen.String())) {
		names = append(names, hostName(machine))
	}
	return names
}

// private reports whether only this machine can connect.
func (a Access) private() bool {
	return len(a.Hosts) == 0 && isLoopback(hostName(a.Listen.String()))
}

func hostName(hostPort string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: hostPort}).Hostname()), ".")
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

var origins = http.NewCrossOriginProtection()

// crossSite reports a request that another site made. Following a link here is
// not one. The library passes every GET, so it is asked as if for a POST.
func crossSite(r *http.Request) bool {
	if r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document" {
		return false
	}
	unsafe := *r
	unsafe.Method = http.MethodPost
	return origins.Check(&unsafe) != nil
}

func (a Access) role(r *http.Request) role {
	scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") && a.accepts(bearer) {
		return trainer
	}
	if len(r.Header["Cookie"]) > 0 && a.Token != "" {
		session := a.session(r)
		if cookie, err := r.Cookie(session.Name); err == nil && equal(cookie.Value, session.Value) {
			return trainer
		}
	}
	proxied := r.Header.Get("Forwarded") != "" || r.Header.Get("X-Forwarded-For") != ""
	switch {
	case a.private() && !proxied:
		return insider
	case a.Publish:
		return reader
	}
	return stranger
}

func (a Access) accepts(token string) bool {
	return a.Token != "" && equal(strings.TrimSpace(token), a.Token)
}

func equal(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// session returns the trainer's cookie. Browsers share cookies between ports,
// so its name differs from one daemon to the next, and it does not hold the token.
func (a Access) session(r *http.Request) *http.Cookie {
	derive := func(purpose string) string {
		mac := hmac.New(sha256.New, []byte(a.Token))
		mac.Write([]byte(purpose))
		return hex.EncodeToString(mac.Sum(nil))
	}
	const days = 30
	return &http.Cookie{
		Name: "nell-" + derive("name")[:8], Value: derive("session"), Path: "/", MaxAge: days * 24 * 60 * 60,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: r.Header.Get("X-Forwarded-Proto") == "https",
	}
}
