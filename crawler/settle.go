package crawler

import (
	"fmt"
	"strings"
	"time"

	"nell/kb"
)

// Intervals between visits, as fractions and multiples of Options.Recrawl.
const (
	shortestPart = 24
	longestTimes = 32
	// quickRetries are made at once, after the host's backoff.
	quickRetries = 2
	// maxSitemapDepth lets an index list indexes, which the protocol forbids but sites do.
	maxSitemapDepth = 3
)

// settle takes in a finished visit: the host's rest, the link's fate and next
// visit, and the addresses that it leads to.
func (c *Crawler) settle(v *visit) {
	l, s, now := v.link, v.link.source, c.Now()
	again := c.weighLoss(v)
	v.host.public = v.host.public || v.public
	gotRules := v.forRobots && v.result.Fate == "" && !again
	if gotRules {
		origin, _ := originOf(v.URL)
		v.host.robots[robotsKey{origin, v.Named}] = cachedRobots{v.rules, now.Add(robotsLife + v.rules.Delay)}
	}
	c.release(v, now)
	if v.reserved {
		s.pending--
	}
	switch {
	case s.dropped || s.links[l.URL] != l:
		return
	case again:
		c.enqueue(l)
	case gotRules:
		if v.rules.Delay > delayPatience && l.Depth == 0 {
			s.problem = fmt.Sprintf("its robots.txt sets a Crawl-delay of %s, which only `nell run` waits for", v.rules.Delay)
		}
		c.enqueue(l)
	default:
		c.conclude(v, now)
	}
	if s.hasRoom() {
		parked := s.parked
		s.parked = nil
		for _, p := range parked {
			c.enqueue(p)
		}
	}
}

// refuse settles a link that may not be fetched.
func (c *Crawler) refuse(l *link, reason string) {
	v := &visit{Link: l.Link, link: l, keep: true}
	v.end(kb.FateBlocked, reason)
	c.conclude(v, c.Now())
}

func (c *Crawler) conclude(v *visit, now time.Time) {
	l, s := v.link, v.link.source
	if v.redirect != "" {
		c.followRedirect(v)
	}
	s.tally(l, -1)
	if v.print.Whole != 0 {
		c.compare(v)
	}
	if v.answered && l.Tried.IsZero() && l.Role == kb.RolePage {
		s.extendSeries(v)
	}
	changed := v.result.Fate == kb.FateRead
	if l.Role = v.Role; !v.keep {
		l.Content, l.ETag, l.Modified, l.Counted = kb.Fingerprint{}, "", "", v.answered && !l.isListing()
	}
	// Only what is held is asked for conditionally, so a copy is read if its original goes.
	if v.answered && (changed || v.result.Fate == kb.FateUnchanged) {
		l.Content, l.ETag, l.Modified = v.print, v.ETag, v.Modified
	}
	c.plan(l, v, changed, now)
	s.tally(l, 1)
	s.visits++
	s.noteTrouble(v, now)
	if l.Role == kb.RoleSearch && !changed && !v.outage {
		c.dropSearches(s)
	}
	c.record(l, v.result, v.keep)
	c.save(l)
	c.enqueue(l)
	// A copy's links may all carry its session id.
	if v.result.Fate != kb.FateDuplicate || !strings.Contains(l.URL, "?") {
		c.discover(l, v.found, now)
	} else if canonical := v.print.Canonical; canonical != "" && l.Role == kb.RolePage {
		c.discover(l, []foundLink{{url: canonical, role: kb.RolePage}}, now)
	}
}

// plan sets a link's next visit. The interval halves when the page has changed,
// and doubles when it has not.
func (c *Crawler) plan(l *link, v *visit, changed bool, now time.Time) {
	shortest, longest := c.Recrawl/shortestPart, c.Recrawl*longestTimes
	if l.isListing() {
		longest = c.Recrawl
	}
	l.Tried, l.Throttled = now, time.Time{}
	if v.outage {
		wait := min(shortest<<min(2*max(0, l.Failures-quickRetries), 10), longest)
		if v.retryAfter > 0 {
			l.Throttled = now.Add(v.retryAfter)
		}
		if l.Failures++; l.Failures <= quickRetries {
			wait = 0
		}
		if l.Due = now.Add(max(wait, v.retryAfter)); l.Failures <= quickRetries && v.retryAfter <= patience {
			c.retrying[l] = true
		}
		return
	}
	switch l.Failures = 0; {
	case l.Role == kb.RoleSearch && changed:
		l.Due = now.Add(searchMemory)
		return
	case l.Role == kb.RoleSearch:
		l.Failures, l.Interval = 1, longest
	case l.Interval == 0 && (l.Depth == 0 || l.isListing()):
		l.Interval = shortest
	case l.Interval == 0 && (l.Counted || v.keep):
		l.Interval = c.Recrawl
	case l.Interval == 0:
		l.Interval = longest
	case changed:
		l.Interval = min(l.Interval/2, 4*c.Recrawl)
	default:
		l.Interval *= 2
	}
	l.Interval = min(max(l.Interval, shortest), longest)
	l.Due = now.Add(l.Interval)
}

// noteTrouble makes a failure of the source's start, or of its search service, that of the source.
func (s *source) noteTrouble(v *visit, now time.Time) {
	if v.Depth > 0 {
		return
	}
	switch s.problem = ""; v.result.Fate {
	case kb.FateRead, kb.FateUnchanged, kb.FateDuplicate:
	default:
		if len(v.found) == 0 {
			s.problem, s.troubled = fmt.Sprintf("%s: %s", v.result.Fate, v.result.Reason), now
		}
	}
}

// followRedirect puts a redirect's target in the frontier, where it meets every
// check that a link does.
func (c *Crawler) followRedirect(v *visit) {
	s := v.link.source
	to := kb.Link{
		URL: v.redirect, Role: v.Role, Referrer: v.URL, Depth: v.Depth, Redirects: v.Redirects + 1, Promise: v.Promise,
		Named: v.Named && hostOf(v.redirect) == hostOf(v.URL),
	}
	switch {
	case v.Role == kb.RoleSearch:
		// A query goes only to the address that the user gave.
		v.end(kb.FateFailed, "the service has moved to "+folderOf(to.URL)+"; add it under its new address")
	case len(to.URL) > MaxURLBytes:
		v.end(kb.FateBlocked, "it redirects to an address that is too long")
	// A site moves with its start, but not for a passing redirect once it has been read.
	case !s.covers(to) || to.Role == kb.RolePage && (to.Depth > 0 || v.keep && s.counted > 0) && !s.sites[siteOf(hostOf(to.URL))]:
		v.end(kb.FateBlocked, "it redirects to "+to.URL+", which is outside the source")
	case s.links[to.URL] == nil:
		c.add(s, to)
	}
}

// discover adds the addresses that a page or a listing leads to.
func (c *Crawler) discover(from *link, found []foundLink, now time.Time) {
	s, host := from.source, hostOf(from.URL)
	for rank, f := range found {
		if known := s.links[f.url]; known != nil {
			c.meetAgain(known, from, f, now)
			continue
		}
		to := kb.Link{URL: f.url, Role: f.role, Referrer: from.URL, Depth: from.Depth + 1, Named: hostOf(f.url) == host && from.Named}
		if to.Role == kb.RolePage && !s.sites[siteOf(hostOf(to.URL))] || to.Role == kb.RoleSitemap && to.Depth > maxSitemapDepth ||
			len(to.URL) > MaxURLBytes || s.waiting >= max(minWaiting, 2*s.budget()) || !s.covers(to) {
			continue
		}
		to.Promise = c.guide.promise(from, f, rank)
		if c.add(s, to); to.Role == kb.RolePage {
			if reason := endless(to.URL, now); reason != "" {
				c.refuse(s.links[to.URL], reason)
			}
		}
	}
}

// meetAgain updates a known link that was found once more: by a shorter way, or
// with the news that it has changed.
func (c *Crawler) meetAgain(l, from *link, f foundLink, now time.Time) {
	if l.Depth > from.Depth+1 {
		l.Depth = from.Depth + 1
		c.save(l)
	}
	if !l.Tried.IsZero() && f.changed.After(l.Tried) && !f.changed.After(now) && l.Due.After(now) {
		l.Due = now
		c.save(l)
		c.enqueue(l)
	}
}
