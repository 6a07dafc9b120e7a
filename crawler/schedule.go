package crawler

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"nell/crawler/robots"
	"nell/kb"
)

const (
	// patience is the longest backoff that still counts as work in hand.
	patience = time.Minute
	// delayPatience is the same for a host's delay.
	delayPatience = 5 * time.Minute
	// robotsLife is how long a robots.txt is trusted (RFC 9309, section 2.4).
	robotsLife = 24 * time.Hour
	// maxBackoff is the longest that failures alone keep us from a host.
	maxBackoff = time.Hour
)

// schedule decides what to fetch next. A link waits in later until it is due, and
// then in its host's queue. A host with due links waits in resting until its delay
// is over, and then in ready, best link first.
type schedule struct {
	hosts   map[string]*host
	later   queue[ticket]
	resting queue[*host]
	ready   queue[*host]
	// retrying are the links that failed a moment ago, and will be tried again in another.
	retrying map[*link]bool
	sequence int
	swept    time.Time
}

// ticket is a link's place in a queue.
type ticket struct {
	*link
	number int
	due    time.Time
}

func (t ticket) stale() bool { return t.number != t.ticket || t.source.dropped }

// host is one server, whichever sources lead to it.
type host struct {
	name string
	due  queue[ticket]
	// next is the earliest time of its next request, and paused that of a backoff's end.
	next, paused time.Time
	// placed says that it is resting, ready or being asked.
	placed bool
	// priority is that of its best link when it became ready.
	priority float64
	failures int
	// public says that it is named, and has had a public address.
	public bool
	robots map[robotsKey]cachedRobots
}

// robotsKey keeps what was learned of a named host from links that only lead there.
type robotsKey struct {
	origin string
	named  bool
}

type cachedRobots struct {
	robots.Rules
	expires time.Time
}

func newSchedule() schedule {
	return schedule{
		hosts: map[string]*host{}, retrying: map[*link]bool{},
		later:   queue[ticket]{before: func(a, b ticket) bool { return a.due.Before(b.due) }},
		resting: queue[*host]{before: func(a, b *host) bool { return a.next.Before(b.next) }},
		ready:   queue[*host]{before: func(a, b *host) bool { return a.priority > b.priority }},
	}
}

func (c *Crawler) host(l *link) *host {
	name := hostOf(l.URL)
	h := c.hosts[name]
	if h == nil {
		h = &host{name: name, robots: map[robotsKey]cachedRobots{}}
		h.due.before = func(a, b ticket) bool {
			return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.order, b.order)) < 0
		}
		c.hosts[name] = h
	}
	return h
}

func (h *host) pause(until time.Time) {
	if until.After(h.paused) {
		h.paused = until
	}
}

// enqueue schedules a link for its Due time, in place of any earlier plan.
func (c *Crawler) enqueue(l *link) {
	l.ticket++
	t := ticket{l, l.ticket, l.Due}
	if l.Due.After(c.Now()) {
		c.later.push(t)
		return
	}
	delete(c.retrying, l)
	l.priority = c.guide.priority(l)
	h := c.host(l)
	h.due.push(t)
	c.place(h)
}

func (c *Crawler) place(h *host) {
	if !h.placed && h.due.Len() > 0 {
		if h.placed = true; h.paused.After(h.next) {
			h.next = h.paused
		}
		c.resting.push(h)
	}
}

// dispatch starts the requests that are due, and returns how long until the next is.
func (c *Crawler) dispatch() time.Duration {
	now := c.Now()
	if now.Sub(c.swept) > time.Hour {
		c.sweep()
	}
	for c.later.Len() > 0 && !c.later.first().due.After(now) {
		if t := c.later.pop(); !t.stale() {
			c.enqueue(t.link)
		}
	}
	for c.resting.Len() > 0 && !c.resting.first().next.After(now) {
		h := c.resting.pop()
		if h.due.Len() > 0 {
			h.priority = h.due.first().priority
		}
		c.ready.push(h)
	}
	for most := c.maxActive(); c.ready.Len() > 0 && c.active < most; {
		if h := c.ready.pop(); h.paused.After(now) || !c.ask(h, now) {
			h.placed = false
			c.place(h)
		}
	}
	wait := time.Hour
	if c.later.Len() > 0 {
		wait = c.later.first().due.Sub(now)
	}
	if c.resting.Len() > 0 {
		wait = min(wait, c.resting.first().next.Sub(now))
	}
	return wait
}

// ask starts a request for the best of a host's links that may be fetched, and
// reports whether there was one.
func (c *Crawler) ask(h *host, now time.Time) bool {
	for h.due.Len() > 0 {
		t := h.due.pop()
		if t.stale() || !c.admit(t.link, now) {
			continue
		}
		l, s := t.link, t.source
		v := &visit{Link: l.Link, link: l, host: h, service: s.Location, public: h.public}
		origin, target := originOf(l.URL)
		// A search API is one that the user chose to call, and no page to crawl.
		if rules := h.robots[robotsKey{origin, l.Named}]; l.Role == kb.RoleSearch {
			s.searched = append(s.searched, now)
		} else if v.forRobots = !rules.expires.After(now); !v.forRobots && !rules.Allows(target) {
			c.refuse(l, "robots.txt disallows it")
			continue
		}
		if !l.Counted && !l.isListing() {
			v.reserved = true
			s.pending++
		}
		c.active++
		attempt := l.losses
		c.running.Go(func() {
			c.perform(v, attempt)
			c.answers <- v
		})
		return true
	}
	return false
}

// admit reports whether a due link is within its source's budgets, and otherwise puts it aside.
func (c *Crawler) admit(l *link, now time.Time) bool {
	s := l.source
	switch {
	case l.Role == kb.RoleSearch && !l.Tried.IsZero() && l.Failures == 0:
		c.forget(l) // so that it may be asked again
	case l.Role == kb.RoleSearch && s.nextSearch(now).After(now):
		l.Due = s.nextSearch(now)
		c.enqueue(l)
	case !l.Counted && (l.Tried.IsZero() || !l.isListing()) && !s.hasRoom():
		s.parked = append(s.parked, l)
	case l.Tried.IsZero() && l.Role == kb.RolePage && s.series[shapeOf(l.URL)].barren():
		c.refuse(l, "the pages with such addresses repeat each other, as those of a calendar do")
	default:
		return true
	}
	return false
}

// release frees a host after a request, for the next one after its delay.
func (c *Crawler) release(v *visit, now time.Time) {
	h, delay := v.host, c.Delay
	if delay == 0 {
		if delay = DefaultDelay; isLoopback(h.name) {
			delay = LoopbackDelay
		}
	}
	if delay > 0 {
		// A slow server gets as long a rest as it took to answer.
		delay = max(delay, min(v.took, 30*delay))
	}
	for _, rules := range h.robots {
		delay = max(delay, rules.Delay)
	}
	if h.next = now.Add(delay); !v.outage {
		if !v.forRobots {
			h.failures = 0
		}
	} else {
		h.failures++
		h.pause(now.Add(max(v.retryAfter, min(max(delay, LoopbackDelay)<<min(h.failures, 16), maxBackoff))))
	}
	h.placed = false
	c.place(h)
}

// Busy reports whether there is work in hand, rather than only recrawls to come
// and hosts that are down.
func (c *Crawler) Busy() bool {
	now := c.Now()
	if c.active > 0 || c.ready.Len() > 0 || c.later.Len() > 0 && !c.later.first().due.After(now) {
		return true
	}
	for l := range c.retrying {
		if !l.source.dropped {
			return true
		}
	}
	return slices.ContainsFunc(c.resting.items, func(h *host) bool { return h.paused.Sub(now) <= patience && h.next.Sub(now) <= delayPatience })
}

// sweep frees what belongs to dropped sources, and hosts that need no remembering.
func (c *Crawler) sweep() {
	c.swept = c.Now()
	c.later.items = slices.DeleteFunc(c.later.items, ticket.stale)
	c.later.reorder()
	maps.DeleteFunc(c.retrying, func(l *link, _ bool) bool { return l.source.dropped })
	for name, h := range c.hosts {
		h.due.items = slices.DeleteFunc(h.due.items, ticket.stale)
		h.due.reorder()
		if !h.placed && c.swept.Sub(h.next) > robotsLife && h.paused.Before(c.swept) {
			delete(c.hosts, name)
		}
	}
}
