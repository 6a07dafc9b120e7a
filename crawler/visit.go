package crawler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"runtime"
	"strings"
	"time"

	"nell/crawler/fetch"
	"nell/crawler/robots"
	"nell/kb"
)

// maxRedirects is twice what RFC 9309 asks for robots.txt.
const maxRedirects = 10

// visitor is what visits are made with, by a crawler or for it on another machine.
type visitor struct {
	client *fetch.Client
	// parsers bounds the pages being parsed, whose trees are many times their size.
	parsers chan struct{}
	now     func() time.Time
}

func newVisitor(o Options) *visitor {
	return &visitor{fetch.New(cmp.Or(o.UserAgent, Token), cmp.Or(o.Timeout, DefaultTimeout)), make(chan struct{}, runtime.GOMAXPROCS(0)), o.Now}
}

// visit is one request and what came of it. While it runs, it touches nothing
// that the schedule does.
type visit struct {
	// Link is a copy of link's record. The visit updates its role and validators.
	kb.Link
	link *link
	host *host
	// service is the source's location, which for a search names the back end.
	service string
	// forRobots asks for the link's robots.txt in place of the link.
	forRobots bool
	// reserved says that a page of the budget is set aside.
	reserved bool
	// public says that its host, though named, has had a public address.
	public bool
	// unmade is why the workers gave no outcome.
	unmade error

	result Result
	// keep says that nothing speaks against the page's earlier document, and outage
	// that the host is in trouble.
	keep, outage     bool
	answered         bool // with content
	took, retryAfter time.Duration
	robotsFile       []byte
	rules            robots.Rules
	redirect         string
	found            []foundLink
	print            kb.Fingerprint
	wording          uint64
}

// foundLink is an address that an answer leads to.
type foundLink struct {
	url, text string
	role      kb.Role
	changed   time.Time
}

func (v *visit) end(fate kb.Fate, reason string) {
	v.result = Result{Name: v.URL, Fate: fate, Reason: reason}
}

func (v *visit) run(ctx context.Context, by *visitor) {
	defer func() {
		if p := recover(); p != nil {
			v.end(kb.FateFailed, fmt.Sprint("its parser crashed: ", p))
			v.keep = true
		}
	}()
	if v.forRobots {
		v.readRobots(ctx, by)
		return
	}
	address, _ := url.Parse(v.URL) // resolve has spelt it
	request := fetch.Request{URL: v.URL, Named: v.Named, ETag: v.ETag, Modified: v.Modified}
	if v.Depth > 0 && (v.Role == kb.RolePage || v.Role == kb.RoleLeaf) {
		request.Accept = func(contentType string) error {
			_, err := formatOf(contentType, address.Path, nil)
			return err
		}
	}
	response, ok := v.get(ctx, by, request)
	switch status := response.Status; {
	case !ok:
	case status == http.StatusNotModified && (v.ETag != "" || v.Modified != ""):
		v.end(kb.FateUnchanged, "")
		v.keep = true
	case response.Redirect() != "":
		v.follow(address, response)
	case status == http.StatusNotFound || status == http.StatusGone:
		v.end(kb.FateFailed, response.Problem())
	case status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusUnavailableForLegalReasons:
		if v.end(kb.FateBlocked, response.Problem()); v.Role == kb.RoleSearch && strings.HasPrefix(v.service, "searxng") {
			v.result.Reason += "; add json to search.formats in SearXNG's settings.yml"
		}
		v.keep = true
	case status/100 != 2 || status == http.StatusAccepted:
		v.end(kb.FateFailed, response.Problem())
		v.keep = true
	default:
		v.answered, v.ETag, v.Modified = true, response.Header.Get("ETag"), response.Header.Get("Last-Modified")
		by.parsers <- struct{}{}
		defer func() { <-by.parsers }()
		v.read(ctx, address, response)
	}
}

// get makes a request, and settles the visit if it got no usable answer.
func (v *visit) get(ctx context.Context, by *visitor, request fetch.Request) (_ fetch.Response, ok bool) {
	start := time.Now()
	response, err := by.client.Get(ctx, request)
	v.took, v.retryAfter = time.Since(start), response.RetryAfter(by.now())
	v.public = v.public || request.Named && by.client.WasPublic(request.URL)
	if err == nil && response.Unavailable() {
		err = errors.New(response.Problem())
	}
	if err == nil {
		return response, true
	}
	if v.result = failure(v.URL, err); errors.Is(err, fetch.ErrPrivate) {
		v.result.Fate, v.keep = kb.FateBlocked, true
	}
	if v.result.Fate == kb.FateFailed {
		v.keep, v.outage = true, true
	}
	return response, false
}

// readRobots fetches a robots.txt (RFC 9309, section 2.3.1). One that is missing
// allows everything, and one that cannot be reached nothing.
func (v *visit) readRobots(ctx context.Context, by *visitor) {
	origin, _ := originOf(v.URL)
	address, _ := url.Parse(origin + "/robots.txt")
	for range maxRedirects {
		named := v.Named && address.Host == hostOf(v.URL)
		response, ok := v.get(ctx, by, fetch.Request{URL: address.String(), Named: named, Prefix: robots.MaxBytes + 1})
		if !ok {
			if response.Status != 0 || address.Host != hostOf(v.URL) {
				v.end(kb.FateBlocked, "its robots.txt cannot be read, so nothing is allowed: "+v.result.Reason)
			}
			return
		}
		next, err := resolve(address, response.Redirect())
		if response.Redirect() == "" || err != nil {
			v.robotsFile, v.rules = response.Body, robots.Parse(response.Body, Token)
			return
		}
		address = next
	}
}

func (v *visit) follow(from *url.URL, response fetch.Response) {
	// A passing redirect may lead to a notice of maintenance.
	v.keep = response.Status != http.StatusMovedPermanently && response.Status != http.StatusPermanentRedirect
	to, err := resolve(from, response.Redirect())
	switch {
	case err != nil:
		v.end(kb.FateFailed, "its redirect cannot be followed: "+err.Error())
	case to.String() == v.URL || to.String() == v.Referrer && v.Redirects > 0 || v.Redirects >= maxRedirects:
		v.end(kb.FateFailed, "its redirects go round in a circle, or it needs cookies")
	default:
		v.redirect = to.String()
		v.end(kb.FateDuplicate, "it redirects to "+v.redirect)
	}
}
