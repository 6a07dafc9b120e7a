// Package fetch makes one HTTP request through colly, within limits of size and
// time, and never to a private address that the user did not name.
//
// It follows no redirect, keeps no cookie and uses no proxy. Robots rules, delays
// and retries are its caller's: colly's own are not per host, or not by RFC 9309.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/gocolly/colly/v2"

	"nell/crawler/extract"
	"nell/internal/bounded"
)

const (
	// MaxPageBytes bounds HTML after decompression. Other types have extract.MaxBytes.
	MaxPageBytes = 16 << 20
	// MaxRetryAfter is the longest Retry-After that is taken at its word.
	MaxRetryAfter = 7 * 24 * time.Hour
)

// Request is one GET.
type Request struct {
	URL string
	// Named says that the user named the host, which may then be a private one.
	Named bool
	// ETag and Modified make the request conditional.
	ETag, Modified string
	// Prefix, if set, reads only that many bytes of the body.
	Prefix int
	// Accept, if set, may refuse a successful answer by its type, before the body comes.
	Accept func(contentType string) error
}

// Response is an answer of any status. Only a successful one has a Body, which
// is in the charset in which it was sent.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Client is safe for concurrent use.
type Client struct {
	agent   string
	timeout time.Duration
	guard   *guard
	// The two share no connection, so one made for a named host serves no other link.
	named, found *http.Client
}

// New returns a client that gives each request, body included, so much time.
func New(userAgent string, timeout time.Duration) *Client {
	g := newGuard()
	client := func(named bool) *http.Client {
		return &http.Client{
			Timeout:       timeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
			Transport: capped{&http.Transport{
				DialContext: g.dialer(named), ForceAttemptHTTP2: true,
				MaxIdleConns: 128, MaxIdleConnsPerHost: 1, IdleConnTimeout: 30 * time.Second, MaxResponseHeaderBytes: 256 << 10,
			}},
		}
	}
	return &Client{agent: userAgent, timeout: timeout, guard: g, named: client(true), found: client(false)}
}

// Close closes the idle connections.
func (c *Client) Close() {
	c.named.CloseIdleConnections()
	c.found.CloseIdleConnections()
}

// capped limits bodies after decompression. Colly's own limit cuts them short in
// silence, and applies before it unpacks.
type capped struct{ *http.Transport }

func (t capped) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.Transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	limit := int64(extract.MaxBytes)
	if strings.Contains(response.Header.Get("Content-Type"), "html") {
		limit = MaxPageBytes
	}
	response.Body, response.Uncompressed = http.MaxBytesReader(nil, response.Body, limit), true
	return response, nil
}

// Get makes the request. Its error wraps ErrPrivate or bounded.ErrTooLarge, is
// that of Accept, or else says that the host could not be reached.
func (c *Client) Get(ctx context.Context, request Request) (Response, error) {
	// NewCollector would let COLLY_ variables change all this. A collector has one context.
	collector := &colly.Collector{}
	collector.Init()
	collector.Context, collector.UserAgent, collector.MaxBodySize = ctx, c.agent, request.Prefix
	collector.AllowURLRevisit, collector.ParseHTTPErrorResponse = true, true
	if collector.SetClient(c.found); request.Named {
		collector.SetClient(c.named)
	}
	var response Response
	var refused error
	collector.OnResponseHeaders(func(r *colly.Response) {
		response.Status, response.Header = r.StatusCode, r.Headers.Clone()
		r.Headers.Del("Content-Type") // or colly would transcode the body
		length, _ := strconv.Atoi(response.Header.Get("Content-Length"))
		if r.StatusCode/100 == 2 && request.Accept != nil {
			refused = request.Accept(response.Header.Get("Content-Type"))
		}
		if r.StatusCode/100 == 2 && length > extract.MaxBytes && request.Prefix == 0 && refused == nil {
			refused = bounded.TooLarge(extract.MaxBytes)
		}
		// A short error page is read, which keeps the connection open.
		if refused != nil || r.StatusCode/100 != 2 && (length == 0 || length > 64<<10) && r.StatusCode != http.StatusNotModified {
			r.Request.Abort()
		}
	})
	collector.OnResponse(func(r *colly.Response) {
		if r.StatusCode/100 == 2 {
			response.Body = r.Body
		}
	})
	header := http.Header{"Accept-Language": {"en, *;q=0.1"}}
	if request.ETag != "" {
		header.Set("If-None-Match", request.ETag)
	}
	if request.Modified != "" {
		header.Set("If-Modified-Since", request.Modified)
	}
	err := collector.Request(http.MethodGet, request.URL, nil, nil, header)
	if err == nil || errors.Is(err, colly.ErrAbortedAfterHeaders) {
		return response, refused
	}
	return response, c.explain(err)
}

func (c *Client) explain(err error) error {
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return bounded.TooLarge(large.Limit)
	}
	if errors.Is(err, ErrPrivate) {
		return ErrPrivate
	}
	if slow, ok := errors.AsType[net.Error](err); ok && slow.Timeout() {
		return fmt.Errorf("no whole answer within %s", c.timeout)
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}

// Redirect returns where the answer sends us, as it spells it, or "".
func (r Response) Redirect() string {
	if r.Status/100 != 3 || r.Status == http.StatusNotModified {
		return ""
	}
	return r.Header.Get("Location")
}

// Unavailable reports whether the server is in trouble, or wants fewer requests.
func (r Response) Unavailable() bool {
	return r.Status >= 500 || r.Status == http.StatusTooManyRequests || r.Status == http.StatusRequestTimeout
}

// RetryAfter returns how long the server asks us to wait, in seconds or by date.
func (r Response) RetryAfter(now time.Time) time.Duration {
	value := r.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return min(time.Duration(seconds)*time.Second, MaxRetryAfter)
	}
	if until, err := http.ParseTime(value); err == nil {
		return min(max(until.Sub(now), 0), MaxRetryAfter)
	}
	return 0
}

// Problem describes the status.
func (r Response) Problem() string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", r.Status, http.StatusText(r.Status)))
}
