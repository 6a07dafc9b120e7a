package crawler

import (
	"cmp"
	"context"
	"sync"
	"time"

	"nell/corpus"
	"nell/kb"
)

// The defaults of Options and of kb.SourceOptions.
const (
	DefaultDelay   = time.Second
	DefaultRecrawl = 24 * time.Hour
	DefaultTimeout = time.Minute
	DefaultDepth   = 10
	// DefaultPages is the budget of a site or a sitemap, and DefaultOpenPages that
	// of a feed, a list or a search service.
	DefaultPages     = 1000
	DefaultOpenPages = 100_000
	// LoopbackDelay is the default delay for the user's own machine.
	LoopbackDelay = 20 * time.Millisecond
)

const (
	// Token is the name by which robots.txt and robots tags address this crawler.
	Token = "nell"
	// MaxRequests is how many hosts one process asks at once, each for one page.
	MaxRequests  = 32
	ballastBytes = 48 << 20
)

// Options tune a Crawler. A zero field has its default.
type Options struct {
	// UserAgent should begin with Token.
	UserAgent string
	// Delay is the least pause between two requests to a host. If negative, there is none.
	Delay time.Duration
	// Recrawl is when a page is first checked for changes. All later intervals are multiples of it.
	Recrawl time.Duration
	Timeout time.Duration
	// Now tells the time; tests move it on.
	Now func() time.Time
	// Remote, if set, makes the visits on other machines.
	Remote Remote
}

// Frontier is where the links of earlier runs are kept.
type Frontier interface {
	Links(source uint64) ([]kb.Link, error)
	Items(kb.ItemQuery) ([]kb.Item, error)
}

// Visit is what became of one address.
type Visit struct {
	kb.Reading
	Docs []corpus.Document
	// Page says that this is the outcome for a page: not for a sitemap, a feed, a
	// list or a search, and not of an attempt that is about to be repeated.
	Page bool
}

// Batch is what the crawler has done since the last one. Its visits must be
// stored before its links, or with them. If that fails, start a new Crawler.
type Batch struct {
	Visits []Visit
	Links  []kb.LinkChange
	// Problems has, for each source whose state changed, what is wrong with it or "".
	Problems map[uint64]string
}

// Crawler fetches the sources on the web, politely. It holds a copy of their
// frontiers in memory, and hands back each change in a Batch.
//
// Its methods are for one goroutine. Requests run in others, and go on between calls of Work.
type Crawler struct {
	Options
	frontier Frontier
	visitor  *visitor
	sources  map[uint64]*source
	guide    guide
	schedule

	requests context.Context
	cancel   context.CancelFunc
	running  sync.WaitGroup
	active   int
	answers  chan *visit
	// local bounds the visits that this process makes itself.
	local chan struct{}
	// failure is why Remote can make no more visits.
	failure error
	// ballast is held, and never touched, while there is work. Page trees die young,
	// and on a small heap the collector would run for every other one.
	ballast []byte

	batch   Batch
	changed map[*link]struct{}
	size    int
}

// New returns a crawler with no sources. Close it.
func New(frontier Frontier, options Options) *Crawler {
	options.Recrawl = cmp.Or(max(options.Recrawl, 0), DefaultRecrawl)
	if options.Now == nil {
		options.Now = time.Now
	}
	c := &Crawler{
		Options: options, frontier: frontier, sources: map[uint64]*source{}, schedule: newSchedule(), changed: map[*link]struct{}{},
		visitor: newVisitor(options), answers: make(chan *visit, maxRemoteRequests), local: make(chan struct{}, MaxRequests),
	}
	c.requests, c.cancel = context.WithCancel(context.Background())
	return c
}

// Close abandons the requests under way. A later crawler makes them again.
func (c *Crawler) Close() {
	c.cancel()
	c.running.Wait()
	c.visitor.client.Close()
}

// Work crawls until the time is up, ctx ends, the batch is full or work that was
// in hand is done. It fails only if Remote does; start a new Crawler then.
func (c *Crawler) Work(ctx context.Context, limit time.Duration) error {
	over := time.NewTimer(limit)
	defer over.Stop()
	wasBusy := c.Busy()
	if !wasBusy {
		c.ballast = nil
	} else if c.ballast == nil {
		c.ballast = make([]byte, ballastBytes)
	}
	for ctx.Err() == nil && !c.Full() && c.failure == nil {
		next := time.NewTimer(min(c.dispatch(), limit))
		if wasBusy && !c.Busy() {
			return nil
		}
		select {
		case v := <-c.answers:
			c.active--
			c.settle(v)
		case <-next.C:
		case <-over.C:
			return nil
		case <-ctx.Done():
		}
		next.Stop()
	}
	return c.failure
}

// Full reports whether the batch is as large as it should get.
func (c *Crawler) Full() bool { return c.size >= corpus.BatchBytes }

// Take returns the batch, and starts another.
func (c *Crawler) Take() Batch {
	batch := c.batch
	for l := range c.changed {
		// A link that was forgotten and found again is stored as found.
		if current := l.source.links[l.URL]; current == l || current == nil {
			batch.Links = append(batch.Links, kb.LinkChange{Source: l.source.ID, Link: l.Link, Forget: current == nil})
		}
	}
	for _, s := range c.sources {
		if state := s.state(); state != s.Problem {
			if s.Problem = state; batch.Problems == nil {
				batch.Problems = map[uint64]string{}
			}
			batch.Problems[s.ID] = state
		}
	}
	c.batch, c.changed, c.size = Batch{}, map[*link]struct{}{}, 0
	return batch
}

// Progress returns how many addresses have been visited, and about how many will be.
func (c *Crawler) Progress() (done, total int) {
	for _, s := range c.sources {
		done += s.visits
		total += s.visits + max(0, min(s.waiting, s.budget()-s.counted))
	}
	return done, total
}

// record adds the fate of an address to the batch.
func (c *Crawler) record(l *link, r Result, keep bool) {
	v := Visit{Reading: kb.Reading{Source: l.source.ID, Item: kb.Item{URL: l.URL, Fate: r.Fate, Reason: r.Reason}, Keep: keep}, Page: !l.isListing() && !c.retrying[l]}
	if r.Fate == kb.FateRead && r.Doc.URL != "" {
		v.Docs = []corpus.Document{r.Doc}
	}
	c.batch.Visits, c.size = append(c.batch.Visits, v), c.size+r.Doc.Size()+200
}

// save adds a link, as it will be when the batch is taken, to the batch.
func (c *Crawler) save(l *link) { c.changed[l] = struct{}{} }
