package crawler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"nell/kb"
)

const (
	// triesPerPage bounds the addresses tried, dead links and redirects included, by the page budget.
	triesPerPage = 5
	// minWaiting is how many addresses may wait for their first visit, if twice
	// the budget is not more. Links found beyond that are dropped.
	minWaiting = 50_000
	// startPromise puts a source's start before its other pages: it has the new links, and shows an outage.
	startPromise = 20
)

// source is a fetched source and its frontier.
type source struct {
	kb.Source
	filter Filter
	links  map[string]*link
	// sites are where the source starts, after any redirects.
	sites map[string]bool
	// open says that the source has no end, so its default budget is larger.
	open bool
	// dropped tells links that are still queued, and answers under way, that they are stale.
	dropped bool

	// waiting counts the links never tried, and tried the others. Of these,
	// counted use a page of the budget. pending are requests that may yet do so.
	waiting, tried, counted, pending int
	// parked are the links that the budget holds back.
	parked []*link
	visits int

	copies   copies
	series   map[string]*series
	searched []time.Time
	// listVersion is the size and time of a list of URLs when it was read.
	listVersion string
	// problem is what was wrong with the start or the service, at the time troubled.
	problem  string
	troubled time.Time
}

// link is an address of a source.
type link struct {
	kb.Link
	source   *source
	priority float64
	order    int
	// ticket tells the link's latest place in a queue from stale ones.
	ticket int
	// losses counts the workers that were lost on it in a row.
	losses int
}

func (l *link) isListing() bool { return l.Role != kb.RolePage && l.Role != kb.RoleLeaf }

func (s *source) budget() int {
	if s.open {
		return cmp.Or(max(s.Pages, 0), DefaultOpenPages)
	}
	return cmp.Or(max(s.Pages, 0), DefaultPages)
}

func (s *source) hasRoom() bool {
	return s.counted+s.pending < s.budget() && s.tried/triesPerPage < max(s.budget(), DefaultPages)
}

const budgetProblem = "its budget of"

// state says what keeps the source from being read whole, or returns "".
func (s *source) state() string {
	if s.problem == "" && s.waiting > 0 && s.pending == 0 && !s.hasRoom() {
		return fmt.Sprintf("%s %d pages is used up; raise it with `nell source add --pages`", budgetProblem, s.budget())
	}
	return s.problem
}

// scope hashes the options that decide which links are followed.
func (s *source) scope() uint64 {
	return xxhash.Sum64String(fmt.Sprintf("%q %q %d", s.Include, s.Exclude, s.Depth))
}

func isWanted(s kb.Source) bool { return s.Kind.Fetched() && !s.Paused }

// Follows reports whether the crawler has exactly these sources, with these options.
func (c *Crawler) Follows(sources []kb.Source) bool {
	sources = slices.DeleteFunc(slices.Clone(sources), func(s kb.Source) bool { return !isWanted(s) })
	return len(sources) == len(c.sources) && !slices.ContainsFunc(sources, func(s kb.Source) bool { return !c.follows(s) })
}

func (c *Crawler) follows(stored kb.Source) bool {
	s := c.sources[stored.ID]
	return s != nil && isWanted(stored) && fmt.Sprint(s.SourceOptions) == fmt.Sprint(stored.SourceOptions) && s.listVersion == listVersion(stored)
}

// Follow makes the crawler read these sources, and no others. It loads their
// frontiers, so every batch must have been taken and stored.
func (c *Crawler) Follow(sources []kb.Source) error {
	for id, s := range c.sources {
		if !slices.ContainsFunc(sources, func(stored kb.Source) bool { return stored.ID == id && c.follows(stored) }) {
			s.dropped = true
			delete(c.sources, id)
		}
	}
	c.sweep()
	for _, stored := range sources {
		if isWanted(stored) && c.sources[stored.ID] == nil {
			if err := c.load(stored); err != nil {
				return fmt.Errorf("load the frontier of %s: %w", stored.Location, err)
			}
		}
	}
	return nil
}

func (c *Crawler) load(stored kb.Source) error {
	links, err := c.frontier.Links(stored.ID)
	if err != nil {
		return err
	}
	failed, err := c.frontier.Items(kb.ItemQuery{Source: stored.ID, Fate: kb.FateFailed})
	if err != nil {
		return err
	}
	// A repair of the corpus may have lost a page's document.
	lost := map[string]bool{}
	for _, item := range failed {
		lost[item.URL] = item.Documents == 0
	}
	s := &source{
		Source: stored, filter: NewFilter(stored.SourceOptions), open: stored.Kind != kb.SourceWeb, listVersion: listVersion(stored),
		links: make(map[string]*link, len(links)), sites: map[string]bool{}, series: map[string]*series{}, copies: copies{},
	}
	c.sources[s.ID] = s
	rescoped := slices.ContainsFunc(links, func(l kb.Link) bool { return l.Depth == 0 && l.Role != kb.RoleSearch && l.Scope != s.scope() })
	for _, l := range links {
		if lost[l.URL] && l.Content.Whole != 0 {
			l.Content, l.ETag, l.Modified, l.Due = kb.Fingerprint{}, "", "", time.Time{}
		}
		c.restore(s, l, rescoped)
	}
	slices.SortFunc(s.searched, time.Time.Compare)
	switch {
	case s.Kind == kb.SourceList:
		c.readList(s)
	case s.Kind == kb.SourceWeb && s.links[s.Location] == nil:
		c.add(s, kb.Link{URL: s.Location, Role: kb.RolePage, Named: true, Promise: startPromise})
	}
	return nil
}

// restore takes up a stored link. If the source's scope has changed, one that is
// now outside it is withdrawn, and one that leads further is read again.
func (c *Crawler) restore(s *source, stored kb.Link, rescoped bool) {
	l := c.insert(s, stored)
	if l.Role == kb.RoleSearch && !l.Tried.IsZero() {
		s.searched = append(s.searched, l.Tried)
	}
	if l.Depth == 0 && !strings.HasPrefix(s.Problem, budgetProblem) {
		if s.problem = s.Problem; l.Tried.After(s.troubled) {
			s.troubled = l.Tried
		}
	}
	if !s.covers(l.Link) {
		c.forget(l)
		return
	}
	if rescoped && l.Role != kb.RoleLeaf && l.Role != kb.RoleSearch {
		l.Scope, l.Due, l.ETag, l.Modified = s.scope(), time.Time{}, "", ""
		c.save(l)
	}
	if l.Throttled.After(c.Now()) {
		c.host(l).pause(l.Throttled)
	}
	c.enqueue(l)
}

// covers reports whether a link is within the source's depth and patterns.
func (s *source) covers(l kb.Link) bool {
	if l.Depth == 0 || l.Role == kb.RoleSitemap {
		return true
	}
	return s.filter.Allows(l.URL) && (l.Role != kb.RolePage || l.Depth <= cmp.Or(max(s.Depth, 0), DefaultDepth))
}

func (c *Crawler) insert(s *source, stored kb.Link) *link {
	c.sequence++
	l := &link{Link: stored, source: s, order: c.sequence}
	s.links[l.URL] = l
	s.tally(l, 1)
	if l.Depth == 0 {
		s.sites[siteOf(hostOf(l.URL))] = true
	}
	return l
}

// tally adds a link to the source's counts and indexes, or with -1 takes it out.
func (s *source) tally(l *link, n int) {
	if l.Tried.IsZero() {
		s.waiting += n
	} else if l.Role != kb.RoleSearch {
		s.tried += n
	}
	if l.Counted {
		s.counted += n
	}
	s.open = s.open || l.Role == kb.RoleFeed
	s.copies.index(l, n > 0)
}

// add puts a new address in the frontier.
func (c *Crawler) add(s *source, found kb.Link) {
	if found.Depth == 0 {
		found.Scope = s.scope()
	}
	l := c.insert(s, found)
	c.size += 200
	c.save(l)
	c.enqueue(l)
}

// forget takes an address out of the frontier, and withdraws its document.
func (c *Crawler) forget(l *link) {
	l.source.tally(l, -1)
	delete(l.source.links, l.URL)
	l.ticket++
	c.save(l)
	c.batch.Visits = append(c.batch.Visits, Visit{Reading: kb.Reading{Source: l.source.ID, Item: kb.Item{URL: l.URL}, Gone: true}})
}

// Recheck makes every address of a source due now, unless its first crawl is
// still under way.
func (c *Crawler) Recheck(id uint64) {
	s := c.sources[id]
	if s == nil || s.waiting > 0 && s.hasRoom() {
		return
	}
	for _, l := range s.links {
		if !l.Tried.IsZero() && (s.Kind != kb.SourceSearch || l.Failures > 0) {
			l.Due, l.Failures = time.Time{}, 0
			c.enqueue(l)
		}
	}
}
