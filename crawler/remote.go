package crawler

// A crawler may have its visits made on other machines. It keeps the frontier, the
// robots rules and each host's delay, and gives out a host's next visit only when
// the last is over. So a host is with one worker at a time, as politely as ever.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"time"

	"nell/corpus"
	"nell/crawler/fetch"
	"nell/crawler/robots"
	"nell/kb"
)

const (
	// maxRemoteRequests is how many hosts all workers together ask at once.
	maxRemoteRequests = 4096
	// maxLosses is how many workers may be lost on a page before it gets the blame.
	maxLosses = 5
)

// ErrLost means that a worker took a job and gave no result. The job may be tried again.
var ErrLost = errors.New("the worker was lost")

// Remote hands visits to the Agents of other machines.
type Remote interface {
	// Hosts is how many visits they can make at once.
	Hosts() int
	// ReachesPrivate reports whether any of them may visit a private host that the user named.
	ReachesPrivate() bool
	// Visit has one agent serve the order, and passes its report to accept. It does
	// not return ErrLost while that agent may still be at it.
	Visit(ctx context.Context, order []byte, private bool, attempt int, accept func(report []byte) error) error
}

// order asks for a visit.
type order struct {
	kb.Link
	ForRobots bool
	UserAgent string
	Timeout   time.Duration
}

// orderOf reads an order, unless no crawler could have given it.
func orderOf(data []byte) (o order, err error) {
	if err := json.Unmarshal(data, &o); err != nil {
		return o, err
	}
	if address, err := url.Parse(o.URL); err != nil || !isURL(o.URL) || address.Host != hostOf(o.URL) || o.Role == kb.RoleSearch {
		return o, fmt.Errorf("the order for %.200q is not one to carry out", o.URL)
	}
	return o, nil
}

// report is the outcome of an order: the fields of visit that running it sets.
type report struct {
	Fate                           kb.Fate
	Reason                         string
	Doc                            corpus.Document
	Role                           kb.Role
	ETag, Modified, Redirect       string
	Keep, Outage, Answered, Public bool
	Took, RetryAfter               time.Duration
	Robots                         []byte
	Found                          []reportedLink
	Print                          kb.Fingerprint
	Wording                        uint64
}

type reportedLink struct {
	URL     string    `json:"u"`
	Text    string    `json:"t,omitempty"`
	Role    kb.Role   `json:"r"`
	Changed time.Time `json:"c,omitzero"`
}

func (c *Crawler) maxActive() int {
	if c.Remote == nil {
		return MaxRequests
	}
	return min(max(c.Remote.Hosts(), MaxRequests), maxRemoteRequests)
}

// perform makes a visit, here or through Remote. A private address means something
// else on another machine, so a named host stays here until it has shown a public
// one. From then on it is held to that everywhere. Searches are few, and stay here too.
func (c *Crawler) perform(v *visit, attempt int) {
	named := v.Named
	defer func() { v.Named = named }()
	v.Named = named && !v.public
	if c.Remote == nil || v.Role == kb.RoleSearch || v.Named && !c.Remote.ReachesPrivate() {
		c.local <- struct{}{}
		defer func() { <-c.local }()
		v.run(c.requests, c.visitor)
		return
	}
	data, err := json.Marshal(order{v.Link, v.forRobots, c.UserAgent, c.Timeout})
	if err == nil {
		err = c.Remote.Visit(c.requests, data, v.Named, attempt, v.takeReport)
	}
	v.unmade = err
}

// weighLoss reports whether a visit had no outcome, and is to be made again. Its
// host may have been asked, so it rests as after a failure.
func (c *Crawler) weighLoss(v *visit) (again bool) {
	switch v.link.losses++; {
	case v.unmade == nil:
	case !errors.Is(v.unmade, ErrLost):
		c.failure = v.unmade
		return true
	case v.link.losses < maxLosses:
		v.outage = true
		return true
	default:
		v.end(kb.FateFailed, fmt.Sprintf("%d times in a row, %v", maxLosses, v.unmade))
		v.keep = true
	}
	v.link.losses = 0
	return false
}

func (v *visit) report() report {
	r := report{
		Fate: v.result.Fate, Reason: v.result.Reason, Doc: v.result.Doc, Role: v.Role, ETag: v.ETag, Modified: v.Modified, Redirect: v.redirect,
		Keep: v.keep, Outage: v.outage, Answered: v.answered, Public: v.public, Took: v.took, RetryAfter: v.retryAfter,
		Robots: v.robotsFile, Print: v.print, Wording: v.wording,
	}
	for _, f := range v.found {
		r.Found = append(r.Found, reportedLink{f.url, f.text, f.role, f.changed})
	}
	return r
}

// takeReport makes a report the visit's outcome, unless no visit could have had it.
// Its links then meet the checks of any other.
func (v *visit) takeReport(data []byte) error {
	var r report
	if err := json.Unmarshal(data, &r); err != nil {
		return err
	}
	if err := r.check(v); err != nil {
		return fmt.Errorf("its report on %s %w", v.URL, err)
	}
	v.result = Result{Name: v.URL, Fate: r.Fate, Reason: r.Reason, Doc: r.Doc}
	v.Role, v.ETag, v.Modified, v.redirect = r.Role, r.ETag, r.Modified, r.Redirect
	v.keep, v.outage, v.answered, v.public = r.Keep, r.Outage, r.Answered, v.public || r.Public
	v.took, v.retryAfter = r.Took, min(r.RetryAfter, fetch.MaxRetryAfter)
	v.rules, v.print, v.wording = robots.Parse(r.Robots, Token), r.Print, r.Wording
	for _, f := range r.Found {
		if to, err := resolve(nil, f.URL); err == nil {
			v.found = append(v.found, foundLink{to.String(), f.Text, f.Role, f.Changed})
		}
	}
	return nil
}

func (r *report) check(v *visit) error {
	listing := r.Role == kb.RoleSitemap || r.Role == kb.RoleFeed
	switch {
	case !slices.Contains(kb.Fates, r.Fate) && (r.Fate != "" || !v.forRobots):
		return errors.New("has no known fate")
	case r.Role != v.Role && (v.Depth > 0 || !listing):
		return errors.New("changes its role")
	case r.Doc.URL != "" && (r.Doc.URL != v.URL || r.Doc.Digest() != r.Print.Whole):
		return errors.New("holds another document")
	case slices.ContainsFunc(r.Found, func(f reportedLink) bool {
		return f.Role != kb.RolePage && (!listing || f.Role != kb.RoleLeaf && f.Role != kb.RoleSitemap)
	}):
		return errors.New("lists what it cannot")
	case r.Redirect != "":
		to, err := resolve(nil, r.Redirect)
		if err != nil {
			return fmt.Errorf("has a bad redirect: %w", err)
		}
		r.Redirect = to.String()
	}
	return nil
}

// Agent makes visits for crawlers on other machines. Its zero value is ready, and
// is safe for concurrent use.
type Agent struct {
	mu       sync.Mutex
	visitors map[string]*visitor
}

// Serve makes the visit of an order, and returns the report. Unless private is
// set it dials only public addresses, whatever the order says.
func (a *Agent) Serve(ctx context.Context, data []byte, private bool) ([]byte, error) {
	o, err := orderOf(data)
	if err != nil {
		return nil, err
	}
	v := &visit{Link: o.Link, forRobots: o.ForRobots}
	v.Named = v.Named && private
	v.run(ctx, a.visitor(o.UserAgent, o.Timeout))
	if err := ctx.Err(); err != nil {
		return nil, err // the page is not to blame
	}
	return json.Marshal(v.report())
}

func (a *Agent) visitor(userAgent string, timeout time.Duration) *visitor {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := fmt.Sprint(userAgent, timeout)
	if a.visitors == nil {
		a.visitors = map[string]*visitor{}
	}
	if a.visitors[key] == nil {
		a.visitors[key] = newVisitor(Options{UserAgent: userAgent, Timeout: timeout, Now: time.Now})
	}
	return a.visitors[key]
}

// Close closes the idle connections.
func (a *Agent) Close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, v := range a.visitors {
		v.client.Close()
	}
}
