package workers

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"

	"nell/crawler"
)

// job is one attempt at a piece of work, as the pool sees it.
type job struct {
	id    string
	queue queue
	lease time.Duration
	began time.Time
	// ended gets the holder's delivery, or its giving up.
	ended chan *nats.Msg

	// These need jobsMu. claim is that of the holder, or "" until there is one.
	claim   string
	renewed time.Time
}

// do has one worker do a job, and returns its output if that passes check. The
// lease doubles with each attempt, in case the last worker was only slow.
func (p *Pool) do(ctx context.Context, q queue, input []byte, attempt int, check func([]byte) error) ([]byte, error) {
	j := &job{id: rand.Text(), queue: q, lease: p.lease << attempt, began: time.Now(), ended: make(chan *nats.Msg, 1)}
	leave := p.enter(j)
	offer := &nats.Msg{Subject: jobsSubject + q.name(p.build), Header: terms{j.id, p.id, j.lease}.header()}
	end, err := p.await(ctx, j, offer, input)
	leave()
	defer p.link.discard(ctx, offer.Header)
	if err != nil {
		_ = p.link.Publish(cancelSubject+j.id, nil) // or its lease runs out
		return nil, err
	}
	defer p.link.discard(ctx, end.Header)
	if end.Header.Get(stepHeader) == stepGiveUp {
		return nil, fmt.Errorf("%w: it gave up: %.200s", crawler.ErrLost, end.Data)
	}
	output, err := p.link.detach(ctx, end.Header, end.Data)
	if err == nil {
		if err = check(output); err == nil {
			return output, nil
		}
		p.dismiss(end.Header.Get(workerHeader), err)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, fmt.Errorf("%w: %w", crawler.ErrLost, err)
}

// enter lists a job until leave is called.
func (p *Pool) enter(j *job) (leave func()) {
	p.jobsMu.Lock()
	defer p.jobsMu.Unlock()
	p.jobs[j.id] = j
	return func() {
		p.jobsMu.Lock()
		defer p.jobsMu.Unlock()
		delete(p.jobs, j.id)
	}
}

// await offers a job until it is claimed, and returns the message that ends it.
func (p *Pool) await(ctx context.Context, j *job, offer *nats.Msg, input []byte) (*nats.Msg, error) {
	var offered time.Time
	var spell context.Context
	var refusal error
	for attached := false; ; {
		// An offer is lost with the server's store, or with a worker that has just taken it.
		if claimed, _ := p.progress(j); !claimed && (time.Since(offered) > p.lease || spell.Err() != nil) {
			spell = p.link.currentSpell()
			refusal = p.link.try(ctx, func(ctx context.Context) error {
				if !attached {
					if err := p.link.attach(ctx, offer, j.queue, j.id, input); err != nil {
						return err
					}
				}
				attached = true
				_, err := p.link.js.PublishMsg(ctx, offer)
				return err
			})
			if offered = time.Now(); refusal != nil {
				offered = time.Time{}
				_ = p.link.try(ctx, p.link.provide) // the next offer will tell
			}
		}
		select {
		case end := <-j.ended:
			return end, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(retryPause):
		}
		switch claimed, lapsed := p.progress(j); {
		case lapsed && len(j.ended) == 0:
			return nil, fmt.Errorf("%w: it was out of touch for over %s", crawler.ErrLost, j.lease)
		case claimed:
		case j.queue == privateQueue && !p.ReachesPrivate() && p.withdraw(j):
			return nil, fmt.Errorf("%w: none that is left visits private hosts", crawler.ErrLost)
		case j.queue.isForSentences() && p.countQueueCores(j.queue) == 0 && p.withdraw(j):
			return nil, fmt.Errorf("%w: none that is left has the model", crawler.ErrLost)
		default:
			if err := p.despair(j, refusal); err != nil {
				return nil, err
			}
		}
	}
}

// despair returns why an unclaimed job is not worth waiting for, or nil while it is.
func (p *Pool) despair(j *job, refusal error) error {
	p.jobsMu.Lock()
	idle := min(time.Since(j.began), time.Since(p.asked))
	p.jobsMu.Unlock()
	if idle < p.wait {
		return nil
	}
	switch trouble := p.Trouble(); {
	case trouble != nil:
		return trouble
	case refusal != nil:
		return fmt.Errorf("the NATS server at %s takes no job: %w", p.link.hosts, refusal)
	case idle > p.wait+2*p.lease: // busy workers renew their leases, and a lost offer has been repeated
		return fmt.Errorf("the workers at %s are alive, but take no job: see their logs", p.link.hosts)
	}
	return nil
}

// progress tells whether a job is claimed, and whether its holder has surely
// stopped, in which case no renewal can revive it.
func (p *Pool) progress(j *job) (claimed, lapsed bool) {
	p.jobsMu.Lock()
	defer p.jobsMu.Unlock()
	if lapsed = j.claim != "" && time.Since(j.renewed) > j.lease*4/3; lapsed {
		delete(p.jobs, j.id)
	}
	return j.claim != "", lapsed
}

// withdraw takes a job back, unless it has been claimed.
func (p *Pool) withdraw(j *job) bool {
	p.jobsMu.Lock()
	defer p.jobsMu.Unlock()
	if j.claim == "" {
		delete(p.jobs, j.id)
	}
	return j.claim == ""
}

// answer handles a worker's request. Repeating one does no harm.
func (p *Pool) answer(m *nats.Msg) string {
	r, ok := requestOf(m.Header)
	if !ok {
		return answerNo
	}
	if fault := p.faultOf(r.worker); fault != "" {
		return fault
	}
	p.jobsMu.Lock()
	defer p.jobsMu.Unlock()
	j := p.jobs[r.job]
	if j == nil || j.claim != "" && j.claim != r.claim {
		return answerNo
	}
	j.claim, j.renewed, p.asked = r.claim, time.Now(), time.Now()
	if r.step != stepHold {
		select {
		case j.ended <- m:
		default: // it is a repeat
		}
	}
	return answerYes
}
