package workers

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"

	"nell/crawler"
)

const (
	defaultWait  = time.Minute
	defaultLease = 15 * time.Second
	minLease     = 100 * time.Millisecond
	// maxAttempts is how many workers may be lost on one batch.
	maxAttempts = 6
	// The batches under way are in the daemon's memory, at about 25 MB each.
	minBatches, maxBatches = 8, 64
	// rollCall is how long workers get to answer before their absence is reported.
	rollCall = time.Second
)

// PoolSettings are a daemon's settings for its workers. Zero stands for each default.
type PoolSettings struct {
	Server
	WorkerWait  time.Duration `placeholder:"TIME" help:"How long reading waits with no worker before it fails (default 1m). The daemon then tries again."`
	WorkerLease time.Duration `placeholder:"TIME" help:"How long a worker may be out of touch before it drops its job (default 15s)."`
}

// Pool has jobs done by the workers on a server. It is a crawler.Remote, and is
// safe for concurrent use.
type Pool struct {
	roster
	link        *link
	id          string
	wait, lease time.Duration
	started     time.Time
	stop        context.CancelFunc
	watching    sync.WaitGroup

	jobsMu sync.Mutex
	jobs   map[string]*job
	// asked is when a worker last held a job.
	asked time.Time
}

// NewPool connects to the server, for the workers of the same version of nell. Close it.
func NewPool(ctx context.Context, settings PoolSettings, version string, log zerolog.Logger) (*Pool, error) {
	l, err := connect(ctx, settings.Server, "nell daemon", log)
	if err != nil {
		return nil, err
	}
	p := &Pool{
		roster: roster{build: buildOf(version), log: log, members: map[string]Member{}, dismissed: map[string]string{}},
		link:   l, id: rand.Text(), jobs: map[string]*job{}, started: time.Now(),
		wait: cmp.Or(max(settings.WorkerWait, 0), defaultWait), lease: max(cmp.Or(settings.WorkerLease, defaultLease), minLease),
	}
	_, unheard := l.Subscribe(beatSubject, p.hear)
	_, unanswered := l.Subscribe(poolSubject+p.id, func(m *nats.Msg) { _ = m.Respond([]byte(p.answer(m))) })
	if err := errors.Join(unheard, unanswered, l.Publish(rollSubject, nil)); err != nil {
		l.Close()
		return nil, err
	}
	ctx, p.stop = context.WithCancel(context.WithoutCancel(ctx))
	p.watching.Go(func() { p.watch(ctx) })
	return p, nil
}

// Close disconnects. Every job must have returned.
func (p *Pool) Close() {
	p.stop()
	p.watching.Wait()
	p.link.Close()
}

// watch keeps the roster, and logs each new trouble.
func (p *Pool) watch(ctx context.Context) {
	for last := ""; pause(ctx, rollCall); {
		p.forgetTheSilent()
		if err := p.Trouble(); err == nil {
			last = ""
		} else if err.Error() != last {
			last = err.Error()
			p.log.Warn().Msg(last)
		}
	}
}

// Trouble says why no job can be done now, or returns nil.
func (p *Pool) Trouble() error {
	switch {
	case !p.link.IsConnected():
		return fmt.Errorf("%w: the NATS server at %s cannot be reached", ErrNoWorker, p.link.hosts)
	case p.staff().workers == 0 && time.Since(p.started) >= rollCall:
		return fmt.Errorf("%w at %s: %s", ErrNoWorker, p.link.hosts, p.remedy())
	}
	return nil
}

// Stalled returns the Trouble if jobs are waiting, and when the oldest began to.
func (p *Pool) Stalled() (since time.Time, why error) {
	why = p.Trouble()
	p.jobsMu.Lock()
	defer p.jobsMu.Unlock()
	if why == nil || len(p.jobs) == 0 {
		return since, nil
	}
	for _, j := range p.jobs {
		if since.IsZero() || j.began.Before(since) {
			since = j.began
		}
	}
	return since, why
}

// Await returns when some worker is alive, or with the Trouble if none comes in time.
func (p *Pool) Await(ctx context.Context) error {
	waiting := &job{id: rand.Text(), began: time.Now()} // so that Stalled tells
	defer p.enter(waiting)()
	for p.staff().workers == 0 || !p.link.IsConnected() {
		if err := p.Trouble(); err != nil && time.Since(waiting.began) > p.wait {
			return err
		}
		if !pause(ctx, retryPause) {
			return ctx.Err()
		}
	}
	return nil
}

// Batches is how many to have under way: one for each core, and one waiting for it.
func (p *Pool) Batches() int { return min(max(2*p.staff().cores, minBatches), maxBatches) }

// Hosts is how many visits the workers can make at once.
func (p *Pool) Hosts() int { return p.staff().workers * crawler.MaxRequests }

// ReachesPrivate reports whether some worker may visit private hosts.
func (p *Pool) ReachesPrivate() bool { return p.staff().private > 0 }

// Analyse is a corpus.Analyser.
func (p *Pool) Analyse(ctx context.Context, pack []byte, check func(index []byte) error) (index []byte, err error) {
	for attempt := range maxAttempts {
		if index, err = p.do(ctx, batchQueue, pack, attempt, check); !errors.Is(err, crawler.ErrLost) {
			return index, err
		}
		p.log.Warn().Err(err).Msg("a batch goes to another worker")
	}
	return nil, fmt.Errorf("%d times on one batch, %w; see the workers' logs", maxAttempts, err)
}

// Visit makes one attempt at a crawler's order.
func (p *Pool) Visit(ctx context.Context, order []byte, private bool, attempt int, accept func(report []byte) error) error {
	q := hostQueue
	if private {
		q = privateQueue
	}
	_, err := p.do(ctx, q, order, attempt, accept)
	return err
}
