package workers

import (
	"context"
	"time"

	"github.com/nats-io/nats.go"
)

// Handler is the work of a job.
type Handler = func(ctx context.Context, input []byte) ([]byte, error)

// AroundBatches lets a test stand between a worker and its analysis of each batch.
func (w *Worker) AroundBatches(wrap func(analyse Handler) Handler) {
	w.handlers[batchQueue] = wrap(w.handlers[batchQueue])
}

// AroundVisits does the same for the visits to private hosts.
func (w *Worker) AroundVisits(wrap func(visit Handler) Handler) {
	w.handlers[privateQueue] = wrap(w.handlers[privateQueue])
}

// Stream is the name of the work queues' stream.
const Stream = streamName

// Offer puts a message with these terms on the queue of batches.
func (p *Pool) Offer(ctx context.Context, job, pool string, lease time.Duration) error {
	_, err := p.link.js.PublishMsg(ctx, &nats.Msg{Subject: jobsSubject + batchQueue.name(p.build), Header: terms{job, pool, lease}.header()})
	return err
}

// Offend makes the server close a running worker's connection.
func (w *Worker) Offend() error {
	_, err := w.link.Subscribe(">.malformed", func(*nats.Msg) {})
	return err
}

// ReplaceEncoding makes handler do the sentence jobs of modelID.
func (w *Worker) ReplaceEncoding(modelID string, handler Handler) {
	w.handlers[makeSentenceQueue(modelID)] = handler
}
