package fetch

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"nell/internal/bounded"
)

func serve(t *testing.T, handler http.HandlerFunc) (*Client, Request) {
	server, client := httptest.NewServer(handler), New("nell/test", 20*time.Second)
	t.Cleanup(server.Close)
	t.Cleanup(client.Close)
	return client, Request{URL: server.URL + "/a.xml.gz", Named: true}
}

func packed(size int) []byte {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	_, _ = w.Write(make([]byte, size))
	_ = w.Close()
	return b.Bytes()
}

func TestALargeBodyIsAnErrorAndNeverCutShort(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"plain": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, MaxPageBytes+1)) },
		"compressed": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = w.Write(packed(MaxPageBytes + 1))
		},
		"announced": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9000000000") },
	} {
		client, request := serve(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			handler(w, r)
		})
		if response, err := client.Get(t.Context(), request); !errors.Is(err, bounded.ErrTooLarge) || response.Body != nil {
			t.Errorf("%s: %d bytes, %v", name, len(response.Body), err)
		}
	}
}

func TestBodiesArriveAsSent(t *testing.T) {
	for contentType, body := range map[string][]byte{"application/gzip": packed(1 << 20), "text/html; charset=iso-8859-1": []byte("caf\xe9")} {
		client, request := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", contentType)
			w.WriteHeader(http.StatusNonAuthoritativeInfo)
			_, _ = w.Write(body)
		})
		response, err := client.Get(t.Context(), request)
		if err != nil || !bytes.Equal(response.Body, body) || response.Header.Get("Content-Type") != contentType {
			t.Errorf("%s: %d bytes, %v", contentType, len(response.Body), err)
		}
	}
}

func TestEveryStatusIsAnAnswer(t *testing.T) {
	for _, status := range []int{204, 301, 304, 404, 429, 503} {
		client, request := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.Header().Set("Retry-After", "99999999999999999999")
			w.WriteHeader(status)
		})
		response, err := client.Get(t.Context(), request)
		if err != nil || response.Status != status || response.RetryAfter(time.Now()) != MaxRetryAfter {
			t.Errorf("%d: %+v, %v", status, response, err)
		}
	}
}

func TestNoCookieProxyOrVariableHasASay(t *testing.T) {
	_, proxy := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the proxy was used") })
	cache := t.TempDir()
	for name, value := range map[string]string{
		"HTTP_PROXY": proxy.URL, "COLLY_USER_AGENT": "other", "COLLY_MAX_BODY_SIZE": "1", "COLLY_CACHE_DIR": cache, "COLLY_ALLOWED_DOMAINS": "none",
	} {
		t.Setenv(name, value)
	}
	client, request := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "visitor", Value: "1"})
		_, _ = io.WriteString(w, r.UserAgent()+r.Header.Get("Cookie"))
	})
	for range 2 {
		if response, err := client.Get(t.Context(), request); err != nil || string(response.Body) != "nell/test" {
			t.Errorf("got %q, %v", response.Body, err)
		}
	}
	// net/http never proxies loopback, so a request alone does not show this.
	if cached, _ := os.ReadDir(cache); len(cached) > 0 || client.found.Transport.(capped).Proxy != nil {
		t.Error("there is a cache or a proxy")
	}
}

func TestAStalledBodyEndsWithTheTimeoutOrTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var cancelling atomic.Bool
	client, request := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		if cancelling.Load() {
			cancel()
		}
		<-r.Context().Done()
	})
	if _, err := New("nell", 50*time.Millisecond).Get(ctx, request); err == nil || !strings.Contains(err.Error(), "within 50ms") {
		t.Errorf("got %v", err)
	}
	cancelling.Store(true)
	if _, err := client.Get(ctx, request); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAnOpenConnectionServesOnlyTheNamed(t *testing.T) {
	var requests atomic.Int32
	client, request := serve(t, func(http.ResponseWriter, *http.Request) { requests.Add(1) })
	_, named := client.Get(t.Context(), request)
	request.Named = false
	if _, found := client.Get(t.Context(), request); named != nil || !errors.Is(found, ErrPrivate) || requests.Load() != 1 {
		t.Errorf("named: %v; found: %v; %d requests", named, found, requests.Load())
	}
}

// Nothing here is dialled: check only compares numbers.
func TestTheAddressCheck(t *testing.T) {
	for _, address := range []string{
		"127.0.0.1", "127.9.9.9", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1", "255.255.255.255",
		"::", "::1", "::ffff:10.0.0.1", "fe80::1%eth0", "fd00::1", "64:ff9b::a00:1", "2002:a00:1::",
	} {
		g := newGuard()
		if g.check("host", netip.MustParseAddr(address), false) == nil || g.check("host", netip.MustParseAddr(address), true) != nil {
			t.Errorf("%s should be open if named, and only then", address)
		}
	}
	g := newGuard()
	for _, address := range []string{"93.184.0.1", "::ffff:93.184.0.1", "2a00::1"} {
		if g.check("host", netip.MustParseAddr(address), false) != nil || g.check("host", netip.MustParseAddr(address), true) != nil {
			t.Errorf("%s is public", address)
		}
	}
	if g.check("host", netip.MustParseAddr("10.0.0.1"), true) == nil {
		t.Error("a public host's DNS may point it at a private address")
	}
}
