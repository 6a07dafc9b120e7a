package workers

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/rs/zerolog"

	"nell/corpus"
	"nell/crawler"
)

// pullFor is how long one request for a job stays open.
const pullFor = 5 * time.Second

// WorkerSettings are the flags of a worker.
type WorkerSettings struct {
	Server
	Cores        int  `placeholder:"N" help:"Batches to analyse or encode at once (default: one for each core)."`
	PrivateHosts bool `help:"Also crawl the private and loopback hosts that are named as sources, which the daemon otherwise fetches itself. Their addresses must mean the same here."`
}

// handler does the work of a job.
type handler func(ctx context.Context, input []byte) ([]byte, error)

// Worker does jobs for every daemon of its version on a server.
type Worker struct {
	settings WorkerSettings
	member   Member
	log      zerolog.Logger
	agent    crawler.Agent
	handlers map[queue]handler
	done     atomic.Int64

	link *link
	// quit ends Run, with an error.
	quit context.CancelCauseFunc
}

// NewWorker returns a worker that is not connected yet.
func NewWorker(settings WorkerSettings, version string, log zerolog.Logger) *Worker {
	host, _ := os.Hostname() // the name is only for people
	w := &Worker{settings: settings, log: log, member: Member{
		ID: rand.Text(), Name: fmt.Sprintf("%s/%d", host, os.Getpid()), Build: buildOf(version),
		Cores: cmp.Or(max(settings.Cores, 0), runtime.GOMAXPROCS(0)), Private: settings.PrivateHosts,
	}}
	visit := func(private bool) handler {
		return func(ctx context.Context, order []byte) ([]byte, error) { return w.agent.Serve(ctx, order, private) }
	}
	w.handlers = map[queue]handler{batchQueue: corpus.Analyse, hostQueue: visit(false)}
	if settings.PrivateHosts {
		w.handlers[privateQueue] = visit(true)
	}
	return w
}

// Run works until ctx ends, and then hands back the jobs that it holds. It fails
// if the server cannot be reached at first or turns it away, or a daemon refuses its work.
func (w *Worker) Run(ctx context.Context) (err error) {
	if w.link, err = connect(ctx, w.settings.Server, "nell worker "+w.member.Name, w.log); err != nil {
		return err
	}
	defer w.link.Close()
	defer w.agent.Close()
	if _, err := w.link.Subscribe(rollSubject, func(*nats.Msg) { w.beat(false) }); err != nil {
		return err
	}
	var working context.Context
	working, w.quit = context.WithCancelCause(ctx)
	defer w.quit(nil)
	var running sync.WaitGroup
	for q := range w.handlers {
		running.Go(func() { w.serve(working, q) })
	}
	w.log.Info().Str("worker", w.member.Name).Str("server", w.link.hosts).Int("cores", w.member.Cores).Msg("started")
	for w.beat(false); pause(working, beatEvery); {
		if w.beat(false); w.link.IsClosed() {
			w.quit(fmt.Errorf("the NATS server at %s closed the connection for good: %w", w.link.hosts, w.link.LastError()))
		}
	}
	running.Wait()
	w.beat(true)
	w.log.Info().Int64("jobs", w.done.Load()).Msg("stopped")
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(working)
}

func (w *Worker) beat(leaving bool) {
	m := w.member
	m.Done, m.Leaving = int(w.done.Load()), leaving
	data, _ := json.Marshal(m)            // it holds only strings and numbers
	_ = w.link.Publish(beatSubject, data) // another follows
}

// serve takes an offer from a queue whenever it has room for one.
func (w *Worker) serve(ctx context.Context, q queue) {
	room := make(chan struct{}, crawler.MaxRequests)
	if q == batchQueue || q.isForSentences() {
		room = make(chan struct{}, w.member.Cores)
	}
	var jobs sync.WaitGroup
	defer jobs.Wait()
	for offers := (&offers{Worker: w, name: q.name(w.member.Build)}); ; {
		select {
		case room <- struct{}{}:
		case <-ctx.Done():
			return
		}
		if ctx.Err() != nil || w.link.insist(ctx, offers.next) != nil {
			return
		}
		offer := offers.latest
		jobs.Go(func() {
			defer func() { <-room }()
			w.take(ctx, q, offer)
		})
	}
}

// offers reads one work queue.
type offers struct {
	*Worker
	name     string
	consumer jetstream.Consumer
	latest   jetstream.Msg
	// complaint is the last error that was logged.
	complaint string
}

// next waits for an offer. After an idle pull it makes sure that the consumer is still there.
func (o *offers) next(ctx context.Context) (err error) {
	if o.consumer == nil {
		o.consumer, err = o.link.js.CreateOrUpdateConsumer(ctx, streamName, jetstream.ConsumerConfig{
			Durable: o.name, FilterSubject: jobsSubject + o.name, AckPolicy: jetstream.AckExplicitPolicy, InactiveThreshold: leftovers,
		})
		if err != nil {
			if ctx.Err() == nil && o.link.IsConnected() && err.Error() != o.complaint {
				o.complaint = err.Error()
				o.log.Warn().Err(err).Msg("cannot read the work queue")
			}
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, pullFor)
	defer cancel()
	if o.latest, err = o.consumer.Next(jetstream.FetchContext(ctx)); err != nil {
		o.consumer = nil
		return err
	}
	_ = o.latest.Ack() // from here on the lease counts; a second delivery finds it taken
	return nil
}

// take does the job of an offer, if it gets the lease.
func (w *Worker) take(ctx context.Context, q queue, offer jetstream.Msg) {
	start := time.Now()
	offered, err := termsOf(offer.Headers())
	if err != nil {
		w.log.Warn().Err(err).Str("queue", string(q)).Msg("passed over a message that is no offer")
		return
	}
	c, err := w.claim(ctx, offered)
	if err != nil {
		return // it is another's, or is no longer wanted
	}
	defer c.release()
	if err = c.work(q, offer); err == nil {
		w.done.Add(1)
		w.log.Debug().Str("queue", string(q)).Dur("ms", time.Since(start)).Msg("delivered")
		return
	}
	if err = cmp.Or(context.Cause(c.held), err); ctx.Err() != nil {
		err = errors.New("it is stopping")
	} else if !errors.Is(err, errUnwanted) {
		w.log.Warn().Err(err).Str("queue", string(q)).Msg("gave up a job")
	}
	m := c.message(stepGiveUp)
	m.Data = []byte(err.Error())
	_ = w.link.PublishMsg(m) // or the lease runs out
}
