package workers

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

var (
	errUnwanted   = errors.New("the daemon no longer wants the job")
	errOutOfTouch = errors.New("the daemon could not be reached for the length of the lease")
)

// claim is a worker's hold on a job.
type claim struct {
	*Worker
	terms
	id string
	// held ends with the lease, which is counted from before each request. So it
	// ends earlier here than at the pool.
	held     context.Context
	end      context.CancelCauseFunc
	expiry   *time.Timer
	cancels  *nats.Subscription
	renewing sync.WaitGroup
}

// claim takes the lease of an offered job, and keeps it until release.
func (w *Worker) claim(ctx context.Context, offered terms) (_ *claim, err error) {
	c := &claim{Worker: w, terms: offered, id: rand.Text()}
	c.held, c.end = context.WithCancelCause(ctx)
	c.expiry = time.AfterFunc(c.lease, func() { c.end(errOutOfTouch) })
	if c.cancels, err = w.link.Subscribe(cancelSubject+c.job, func(*nats.Msg) { c.end(errUnwanted) }); err == nil {
		err = w.link.try(c.held, c.hold)
	}
	if err != nil {
		c.release()
		return nil, err
	}
	c.renewing.Go(func() {
		for pause(c.held, c.lease/5) {
			_ = w.link.try(c.held, c.hold) // four may fail
		}
	})
	return c, nil
}

func (c *claim) release() {
	c.end(nil)
	c.renewing.Wait()
	c.expiry.Stop()
	_ = c.cancels.Unsubscribe()
}

func (c *claim) hold(ctx context.Context) error {
	asked := time.Now()
	err := c.ask(ctx, c.message(stepHold))
	if err == nil {
		c.expiry.Reset(c.lease - time.Since(asked))
	}
	return err
}

func (c *claim) message(step string) *nats.Msg {
	return &nats.Msg{Subject: poolSubject + c.pool, Header: request{step, c.job, c.id, c.member.ID}.header()}
}

// ask makes a request of the pool, and ends the claim if that refuses.
func (c *claim) ask(ctx context.Context, m *nats.Msg) error {
	answer, err := c.link.RequestMsgWithContext(ctx, m)
	if err != nil || string(answer.Data) == answerYes {
		return err
	}
	if string(answer.Data) != answerNo {
		c.quit(errors.New(string(answer.Data)))
	}
	c.end(errUnwanted)
	return errUnwanted
}

// work does the job, and delivers its output.
func (c *claim) work(q queue, offer jetstream.Msg) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("it crashed: %v", p)
		}
	}()
	input, err := c.link.detach(c.held, offer.Headers(), offer.Data())
	if err != nil {
		return err
	}
	output, err := c.handlers[q](c.held, input)
	if err != nil {
		return err
	}
	// A full store must not keep the lease for ever.
	ctx, cancel := context.WithTimeout(c.held, stepLimit)
	defer cancel()
	delivery := c.message(stepDeliver)
	if err := c.link.insist(ctx, func(ctx context.Context) error { return c.link.attach(ctx, delivery, q, c.id, output) }); err != nil {
		return fmt.Errorf("store the output: %w", err)
	}
	return c.link.insist(ctx, func(ctx context.Context) error { return c.ask(ctx, delivery) })
}
