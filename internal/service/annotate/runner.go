package annotate

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"nell/internal/extract"
	"nell/internal/extract/store"
)

const (
	// batchWordCount is under a second of the pretrained encoder's work. That bounds what
	// a kill loses on each core, and how long background work takes to yield.
	batchWordCount = 2000
	// checkpointInterval is the time between syncs of the store and the state.
	checkpointInterval = 3 * time.Second
	// maxRemoteBatches bounds the memory of the batches under way.
	maxRemoteBatches = 256
)

// EncodeDue encodes the due sentences on all cores. Reaching a size limit is no
// error, and shows in the Status.
func (p *Plan) EncodeDue(ctx context.Context) error {
	count := 0
	for count < len(p.queue) && p.queue[count].isDue {
		count++
	}
	return p.encodeBatches(ctx, count, runtime.GOMAXPROCS(0), func() bool { return false })
}

// EncodeBacklog encodes on coreCount local cores until shouldYield, which is called
// before each batch. It also returns when it has finished the due sentences.
func (p *Plan) EncodeBacklog(ctx context.Context, coreCount int, shouldYield func() bool) error {
	count := len(p.queue)
	if firstLater := slices.IndexFunc(p.queue, func(b batch) bool { return !b.isDue }); firstLater > 0 {
		count = firstLater
	}
	return p.encodeBatches(ctx, count, coreCount, shouldYield)
}

// run is one call of encodeBatches.
type run struct {
	*Plan
	localCores   *semaphore.Weighted
	progress     Progress
	remoteFailed atomic.Bool

	// mu guards the fields below, and the plan's word counts.
	mu                    sync.Mutex
	isStored              []bool // by index in the queue
	doneWords, totalWords int64
	// requiredBytes is the size of a batch that did not fit because of stopReason.
	requiredBytes  int64
	stopReason     string
	lastCheckpoint time.Time
}

// encodeBatches encodes and stores the first count batches of the queue, and removes those that it stored.
func (p *Plan) encodeBatches(ctx context.Context, count, coreCount int, shouldYield func() bool) error {
	if count == 0 {
		return nil
	}
	r := &run{Plan: p, localCores: semaphore.NewWeighted(int64(coreCount)), isStored: make([]bool, count), lastCheckpoint: time.Now()}
	for _, b := range p.queue[:count] {
		r.totalWords += b.wordCount
	}
	r.progress = p.service.startProgress("reading sentences", "words", r.totalWords, "")
	defer r.progress.End()
	group, groupCtx := errgroup.WithContext(ctx)
	finished, runningCount := make(chan struct{}, count), 0
	var roomErr error
	for index := range count {
		size := p.queue[index].estimateSize()
		// Near a size limit, only the real size of the running batches can tell whether this one fits.
		for ; runningCount >= r.computeConcurrency(coreCount) || runningCount > 0 && r.isNearLimit(size, runningCount); runningCount-- {
			<-finished
		}
		if groupCtx.Err() != nil || shouldYield() {
			break
		}
		var fits bool
		if fits, roomErr = r.admitBatch(size); !fits {
			break
		}
		runningCount++
		group.Go(func() error {
			defer func() { finished <- struct{}{} }()
			return r.encodeBatch(groupCtx, index)
		})
	}
	err := errors.Join(group.Wait(), roomErr)
	var remaining []batch
	for index, b := range p.queue {
		if index >= count || !r.isStored[index] {
			remaining = append(remaining, b)
		}
	}
	if p.queue = remaining; err == nil {
		err = ctx.Err()
	}
	return errors.Join(err, r.writeCheckpoint(), p.finishDueWork())
}

// countRemoteCores returns 0 once a batch has failed remotely, so that unresponsive workers cost one timeout.
func (r *run) countRemoteCores() int {
	if r.service.config.Remote == nil || r.remoteFailed.Load() {
		return 0
	}
	return r.service.config.Remote.CountEncoderCores(r.model.id)
}

// computeConcurrency gives each remote core one batch to work on and one to wait.
func (r *run) computeConcurrency(coreCount int) int {
	if remoteCores := r.countRemoteCores(); remoteCores > 0 {
		return min(2*remoteCores, maxRemoteBatches)
	}
	return coreCount
}

// isNearLimit reports whether a batch of size bytes may not fit after runningCount others.
func (r *run) isNearLimit(size int64, runningCount int) bool {
	room, _ := r.service.computeRoom()
	return room < size+int64(runningCount)*store.EstimateBatchSize(0, 2*batchWordCount)
}

// admitBatch reports whether a batch of about size bytes is to be encoded.
func (r *run) admitBatch(size int64) (bool, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopReason != "" {
		return false, nil
	}
	return r.checkRoom(size)
}

// checkRoom reports whether size bytes fit, and else sets stopReason. It needs mu.
func (r *run) checkRoom(size int64) (fits bool, err error) {
	room, stopReason := r.service.computeRoom()
	if room < size {
		if wereRemoved, err := r.removeCompactAnnotations(); err != nil {
			return false, err
		} else if wereRemoved {
			room, stopReason = r.service.computeRoom()
		}
	}
	if room < size {
		r.stopReason, r.requiredBytes = stopReason, size
		return false, nil
	}
	return true, nil
}

func (r *run) encodeBatch(ctx context.Context, index int) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	b := r.queue[index]
	sentences := make([]string, len(b.sentences))
	for i, sentence := range b.sentences {
		sentences[i] = r.corpus.Snapshot.SentenceText(sentence)
	}
	annotations, err := r.annotateSentences(ctx, sentences)
	if err != nil {
		return fmt.Errorf("encode sentences: %w", err)
	}
	encoded, err := store.EncodeBatch(sentences, annotations)
	if err != nil {
		return fmt.Errorf("encode sentences: %w", err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if fits, err := r.checkRoom(int64(len(encoded))); !fits {
		return err
	}
	if err := r.service.store.Append(r.model.id, encoded); err != nil {
		return err
	}
	r.isStored[index], r.doneWords, r.queuedWords = true, r.doneWords+b.wordCount, r.queuedWords-b.wordCount
	if b.isDue {
		r.dueWords -= b.wordCount
	}
	r.progress.Update(r.doneWords, r.totalWords)
	if time.Since(r.lastCheckpoint) < checkpointInterval {
		return nil
	}
	return r.writeCheckpoint()
}

// annotateSentences prefers the workers, and falls back to this machine.
func (r *run) annotateSentences(ctx context.Context, sentences []string) ([]extract.Annotation, error) {
	if r.countRemoteCores() > 0 {
		annotations, err := r.service.config.Remote.Annotate(ctx, r.model.id, sentences)
		if err == nil || ctx.Err() != nil {
			return annotations, err
		}
		if !r.remoteFailed.Swap(true) {
			r.service.config.Log.Warn().Err(err).Msg("the workers failed, so sentences are encoded locally")
		}
	}
	if err := r.localCores.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer r.localCores.Release(1)
	return r.model.Annotate(ctx, sentences)
}

// writeCheckpoint needs mu while batches are under way.
func (r *run) writeCheckpoint() error {
	r.lastCheckpoint = time.Now()
	if err := r.service.store.Sync(); err != nil {
		return err
	}
	return r.service.updateState(func(next *state) {
		r.copyCounts(next)
		next.StopReason, next.RequiredBytes = r.stopReason, r.requiredBytes
	})
}
