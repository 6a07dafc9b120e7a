package workers_test

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/rs/zerolog"

	"nell/crawler"
	"nell/workers"
)

func (s *natsServer) client(t *testing.T) jetstream.JetStream {
	conn := must(nats.Connect(s.address(), nats.Timeout(time.Minute)))
	t.Cleanup(conn.Close)
	return must(jetstream.New(conn, jetstream.WithDefaultTimeout(time.Minute)))
}

// stuck is a handler that says when it has a job, and keeps it until it is made to stop.
func stuck() (h workers.Handler, began, stopped chan struct{}) {
	began, stopped = make(chan struct{}, 100), make(chan struct{}, 100)
	return func(ctx context.Context, _ []byte) ([]byte, error) {
		began <- struct{}{}
		<-ctx.Done()
		stopped <- struct{}{}
		return nil, ctx.Err()
	}, began, stopped
}

func analyse(ctx context.Context, p *workers.Pool) (wait func() error) {
	return inBackground(func() error {
		output, err := p.Analyse(ctx, []byte("batch"), anything)
		if err == nil && string(output) != "batch" {
			err = errors.New("got " + string(output))
		}
		return err
	})
}

func TestJobsOfAnySizeComeBackWhole(t *testing.T) {
	s := newJetStream(t)
	p, w := newPool(t, s.settings(time.Minute)), doing(s.address(), echo)
	w.AroundVisits(func(workers.Handler) workers.Handler { return echo })
	employ(t, w)
	await(t, "the worker", p.ReachesPrivate)
	for _, size := range []int{1, 500_000, 3 << 20} {
		input := bytes.Repeat([]byte("abcdefg"), size)[:size]
		same := func(output []byte) error {
			if !bytes.Equal(input, output) {
				t.Errorf("%d bytes came back as %d", size, len(output))
			}
			return nil
		}
		must(p.Analyse(t.Context(), input, same))
		noError(p.Visit(t.Context(), input, true, 0, same))
	}
}

func TestARepeatedOfferIsDoneOnce(t *testing.T) {
	s := newJetStream(t)
	p := newPool(t, s.settings(time.Hour))
	js := s.client(t)
	stream := must(js.Stream(t.Context(), workers.Stream))
	queued := func() uint64 { return must(stream.Info(t.Context())).State.Msgs }
	wait := analyse(t.Context(), p)
	await(t, "the offer", func() bool { return queued() == 1 })
	offer := must(stream.GetMsg(t.Context(), 1))
	for range 5 {
		must(js.PublishMsg(t.Context(), &nats.Msg{Subject: offer.Subject, Header: offer.Header}))
	}

	var runs atomic.Int32
	finish := make(chan struct{})
	for range 3 {
		employ(t, doing(s.address(), func(_ context.Context, input []byte) ([]byte, error) {
			if runs.Add(1) == 1 {
				<-finish
			}
			return input, nil
		}))
	}
	await(t, "every offer to be taken", func() bool { return queued() == 0 })
	close(finish)
	if err := wait(); err != nil || runs.Load() != 1 {
		t.Errorf("%d runs: %v", runs.Load(), err)
	}
}

func TestAWorkerOutOfTouchStopsAndItsJobMovesOn(t *testing.T) {
	s, path := newJetStream(t), newRelay(t)
	path.leadTo(s.address())
	p := newPool(t, s.settings(time.Second))
	handler, began, stopped := stuck()
	employ(t, doing(path.address(), handler))
	wait := analyse(t.Context(), p)
	<-began
	path.leadTo("")
	<-stopped
	employ(t, doing(s.address(), echo))
	noError(wait())
}

func TestAWorkerThatIsStoppedHandsItsJobBack(t *testing.T) {
	s := newJetStream(t)
	p := newPool(t, s.settings(time.Hour))
	handler, began, _ := stuck()
	stop, ended := employ(t, doing(s.address(), handler))
	wait := analyse(t.Context(), p)
	<-began
	stop()
	noError(<-ended)
	employ(t, doing(s.address(), echo))
	noError(wait())
}

func TestACancelledJobIsStoppedAtItsWorker(t *testing.T) {
	s := newJetStream(t)
	p := newPool(t, s.settings(time.Hour))
	handler, began, stopped := stuck()
	employ(t, doing(s.address(), handler))
	ctx, cancel := context.WithCancel(t.Context())
	wait := analyse(ctx, p)
	<-began
	cancel()
	if <-stopped; !errors.Is(wait(), context.Canceled) {
		t.Error("it did not end with its context")
	}
}

func TestJobsOutliveAServerThatLosesItsStore(t *testing.T) {
	s := newJetStream(t)
	p := newPool(t, s.settings(time.Second))
	js := s.client(t)
	stream := must(js.Stream(t.Context(), workers.Stream))
	wait := analyse(t.Context(), p)
	await(t, "the offer", func() bool { return must(stream.Info(t.Context())).State.Msgs > 0 })
	s.stop()
	await(t, "the pool to say so", func() bool {
		_, why := p.Stalled()
		return why != nil && strings.Contains(why.Error(), "cannot be reached")
	})
	s.options.StoreDir = t.TempDir()
	s.start()
	employ(t, doing(s.address(), echo))
	noError(wait())
	s.stop() // before its folder goes
}

func TestABatchThatCrashesEveryWorkerFails(t *testing.T) {
	s := newJetStream(t)
	p := newPool(t, s.settings(time.Minute))
	employ(t, doing(s.address(), func(context.Context, []byte) ([]byte, error) { panic("bad batch") }))
	if err := analyse(t.Context(), p)(); !errors.Is(err, crawler.ErrLost) || !strings.Contains(err.Error(), "bad batch") {
		t.Errorf("got %v", err)
	}
}

func TestAWorkerOfAnotherBuildGetsNoJobAndIsNamed(t *testing.T) {
	s := newJetStream(t)
	settings := s.settings(time.Minute)
	settings.WorkerWait = time.Millisecond
	p := newPool(t, settings)
	employ(t, workers.NewWorker(workers.WorkerSettings{Server: settings.Server}, "v0.0.1", zerolog.Nop()))
	await(t, "the pool to name the build", func() bool { err := p.Trouble(); return err != nil && strings.Contains(err.Error(), "v0.0.1") })
	if err := analyse(t.Context(), p)(); !errors.Is(err, workers.ErrNoWorker) {
		t.Errorf("got %v", err)
	}
}

func TestAPrivateVisitIsHandedBackIfNoWorkerMayMakeIt(t *testing.T) {
	p := newPool(t, newJetStream(t).settings(time.Minute))
	if err := p.Visit(t.Context(), []byte("order"), true, 0, anything); !errors.Is(err, crawler.ErrLost) {
		t.Errorf("got %v", err)
	}
}

func TestAMalformedOfferCostsOnlyItself(t *testing.T) {
	s := newJetStream(t)
	p := newPool(t, s.settings(time.Minute))
	noError(errors.Join(p.Offer(t.Context(), ">.A", "B", time.Minute), p.Offer(t.Context(), "A", strings.Repeat("B", 5000), time.Minute), p.Offer(t.Context(), "", "", 0)))
	_, ended := employ(t, doing(s.address(), echo))
	done := make(chan error, 1)
	go func() { done <- analyse(t.Context(), p)() }()
	select {
	case err := <-ended:
		t.Errorf("the worker ended with %v", err)
	case err := <-done:
		noError(err)
	}
}

func TestAWorkerThatTheServerTurnsAwayEndsWithTheReason(t *testing.T) {
	s := newJetStream(t)
	var w *workers.Worker
	w = doing(s.address(), func(ctx context.Context, _ []byte) ([]byte, error) {
		err := w.Offend()
		<-ctx.Done()
		return nil, err
	})
	_, ended := employ(t, w)
	ctx, cancel := context.WithCancel(t.Context())
	wait := analyse(ctx, newPool(t, s.settings(time.Minute)))
	if err := <-ended; err == nil || !strings.Contains(err.Error(), "closed the connection for good: nats: Invalid Subject") {
		t.Errorf("got %v", err)
	}
	cancel()
	_ = wait()
}
