package daemon

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"nell/kb"
)

const (
	// cheapPass is the cost under which every change gets a full pass.
	cheapPass = 5 * time.Second
	// muchChanged: a full pass is due once the documents have grown by a tenth.
	muchChanged = 10
	// retryPause follows a failed reading or pass, so that a full disk costs little CPU.
	retryPause = 30 * time.Second
)

// Run reads, learns and keeps the schedules until ctx ends. A job that fails is
// logged, shown in the status and tried again.
func (d *Daemon) Run(ctx context.Context, schedules Schedules) error {
	scheduler, err := d.newCron(ctx, d.jobs(schedules))
	if err != nil {
		return err
	}
	if !d.running.CompareAndSwap(false, true) {
		return errors.New("the daemon is running already")
	}
	defer d.running.Store(false)
	d.report(reloadJob, d.ReloadOntology())
	scheduler.Start()
	var workers sync.WaitGroup
	scanned := make(chan struct{})
	workers.Go(func() { d.keepReading(ctx, sync.OnceFunc(func() { close(scanned) })) })
	workers.Go(func() { _, _ = d.crawl(ctx, true) }) // it reports its own failures
	workers.Go(func() { d.keepDownloading(ctx) })
	workers.Go(func() { <-scanned; d.keepLearning(ctx) })
	workers.Wait()
	<-scheduler.Stop().Done()
	return nil
}

// keepReading calls scanned after each look at the files.
func (d *Daemon) keepReading(ctx context.Context, scanned func()) {
	for {
		summary, err := d.readFiles(ctx, false)
		d.report("read files", err)
		if summary.Files+summary.Gone > 0 && err == nil {
			d.Log.Info().Int("files", summary.Files).Int("documents", summary.Documents).Int("withdrawn", summary.Gone).Msg("read")
			for _, item := range summary.Troubled[:min(len(summary.Troubled), maxProblems)] {
				d.Log.Warn().Str("file", item.URL).Str("fate", string(item.Fate)).Str("reason", item.Reason).
					Int("skipped", item.Skipped).Strs("records", item.Problems).Msg("not read whole")
			}
		}
		scanned()
		due, retry := d.scanDue, (<-chan time.Time)(nil)
		if err != nil {
			due, retry = nil, time.After(retryPause)
		}
		select {
		case <-ctx.Done():
			return
		case <-due:
		case <-retry:
		}
	}
}

// loop is what keepLearning remembers between turns.
type loop struct {
	*Daemon
	// inputs are the latest that it has looked at.
	inputs *kb.Inputs
	// behind means that no pass has settled on them.
	behind, untidy bool
	// shrunk means that documents have been withdrawn since the last pass.
	shrunk bool
	// cold means that the reader has not been trained since then.
	cold bool
	// No pass starts unscheduled before rested, and nothing before retry.
	rested, retry time.Time
	// encodingRetry follows a failure of background encoding.
	encodingRetry time.Time
	// encodingTime has been spent encoding since the last pass, which had learnedWords annotated.
	encodingTime time.Duration
	learnedWords int64
}

func (d *Daemon) keepLearning(ctx context.Context) {
	l, poll := loop{Daemon: d}, time.NewTicker(time.Second)
	defer poll.Stop()
	for {
		if time.Now().After(l.retry) {
			err := l.turn(ctx)
			if errors.Is(err, kb.ErrSampleGone) {
				continue
			}
			if d.report("learn", err); err != nil && !errors.Is(err, context.Canceled) {
				l.retry = time.Now().Add(retryPause)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-d.wake:
		case <-poll.C:
		}
	}
}

// turn does what is due. When nothing is new it costs one look at the revision.
func (l *loop) turn(ctx context.Context) (err error) {
	if err := l.learner.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer l.learner.turn.Release(1)
	defer l.dropFailedPass(&err)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	l.learner.interrupt.Store(&cancel)
	if err := l.look(); err != nil {
		return err
	}
	if l.untidy {
		tidied, err := l.tidy(ctx)
		l.untidy = !tidied && err == nil
		l.report("merge segments", err)
	}
	if err := l.learnIfDue(ctx); err != nil || time.Now().Before(l.encodingRetry) {
		return err
	}
	failure := l.encodeBacklog(ctx)
	if l.report("encode sentences", failure); failure != nil && ctx.Err() == nil {
		l.encodingRetry = time.Now().Add(retryPause)
	}
	return nil
}

func (l *loop) learnIfDue(ctx context.Context) error {
	due := l.passDue.Swap(false)
	if !l.behind {
		if l.cold { // an idle moment spares the next reading the training
			_, err := l.readerKit(ctx)
			l.cold = false
			l.report("train the reader", err)
		}
		return nil
	}
	if l.learner.held != nil && !l.learner.cheap() {
		if err := l.quickPass(ctx, l.learner.held); err != nil {
			return err
		}
	}
	if !due && !l.urgent() {
		return nil
	}
	start := time.Now()
	if err := l.learn(ctx, LearnOptions{inBackground: true}); err != nil {
		return err
	}
	// Resting as long as it worked leaves half the time to reading and serving.
	l.behind, l.shrunk, l.rested = false, false, time.Now().Add(time.Since(start))
	l.cold, l.encodingTime, l.learnedWords = true, 0, l.annotator.GetStatus().ReadWords
	return nil
}

// look notices changed inputs, and takes withdrawn documents out of view at once.
func (l *loop) look() error {
	revision, err := l.KB.Revision()
	if err != nil || l.inputs != nil && l.inputs.Revision == revision {
		return err
	}
	in, err := l.briefInputs()
	if err != nil {
		return err
	}
	state, err := l.KB.State()
	if err != nil {
		return err
	}
	isLearned := state.Fingerprint == computeFingerprint(in.Fingerprint, l.annotator.ComputeVersion())
	if l.inputs == nil && !isLearned || l.inputs != nil && withdrawn(l.inputs.Documents, &in.Contents) {
		l.shrunk = l.inputs != nil
		if err := l.KB.Retract(); err != nil {
			return err
		}
	}
	l.inputs, l.behind, l.untidy = in, true, true
	return nil
}

func withdrawn(before []uint64, now *kb.Contents) bool {
	return slices.ContainsFunc(before, func(id uint64) bool { return !now.Live(id) })
}

// urgent reports whether a full pass should start ahead of its schedule. A few
// new documents can wait, but a correction has a person waiting for it.
func (l *loop) urgent() bool {
	if time.Now().Before(l.rested) {
		return false
	}
	held := l.learner.held
	if held == nil || !held.basis.Settled || held.inputs.Guidance != l.inputs.Guidance || l.learner.cheap() {
		return true
	}
	known := len(held.inputs.Documents)
	return muchChanged*(len(l.inputs.Documents)-known) > known || l.shrunk
}
