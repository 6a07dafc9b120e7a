package workers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/rs/zerolog"
)

const (
	// maxObjectBytes bounds a batch or its index: several times the largest there can be.
	maxObjectBytes = 1 << 30
	// stepLimit bounds one request or transfer.
	stepLimit  = 2 * time.Minute
	retryPause = 200 * time.Millisecond
	// leftovers is how long the server keeps what a process that died left on it.
	leftovers = time.Hour
)

// link is a connection that outlasts restarts of the server.
type link struct {
	*nats.Conn
	js      jetstream.JetStream
	objects jetstream.ObjectStore
	// hosts names the server, without secrets.
	hosts string

	mu sync.Mutex
	// spell ends whenever the connection is lost or made again, because no answer
	// to an earlier request will come.
	spell    context.Context
	endSpell context.CancelFunc
}

func connect(ctx context.Context, server Server, name string, log zerolog.Logger) (*link, error) {
	hosts, local, err := server.hosts()
	if err != nil {
		return nil, err
	}
	options, err := server.security(local)
	if err != nil {
		return nil, err
	}
	l := &link{hosts: hosts}
	l.spell, l.endSpell = context.WithCancel(context.Background())
	l.Conn, err = nats.Connect(server.NATS, append(options,
		nats.Name(name), nats.Timeout(20*time.Second), nats.PingInterval(10*time.Second), nats.NoCallbacksAfterClientClose(),
		nats.MaxReconnects(-1), nats.ReconnectWait(retryPause), nats.ReconnectBufSize(-1), nats.IgnoreAuthErrorAbort(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			log.Warn().Err(err).Str("server", hosts).Msg("lost the NATS server")
			l.newSpell()
		}),
		nats.ReconnectHandler(func(*nats.Conn) {
			log.Info().Str("server", hosts).Msg("the NATS server is back")
			l.newSpell()
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Warn().Err(err).Msg("NATS") }),
	)...)
	if err == nil {
		if err = l.open(ctx); err != nil {
			l.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the NATS server at %s: %w", hosts, withRemedy(err))
	}
	return l, nil
}

func (l *link) open(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, stepLimit/4)
	defer cancel()
	if l.js, err = jetstream.New(l.Conn); err != nil {
		return err
	}
	if err := l.provide(ctx); err != nil {
		return errors.Join(err, l.LastError()) // which has a refused permission
	}
	l.objects, err = l.js.ObjectStore(ctx, bucketName)
	return err
}

// provide makes the stream and the bucket if they are missing. It leaves alone
// what an operator has set, such as replicas.
func (l *link) provide(ctx context.Context) error {
	_, err := l.js.Stream(ctx, streamName)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		_, err = l.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: streamName, Subjects: []string{jobsSubject + ">"}, Retention: jetstream.WorkQueuePolicy, MaxAge: leftovers,
		})
	}
	if err != nil {
		return err
	}
	if _, err = l.js.ObjectStore(ctx, bucketName); errors.Is(err, jetstream.ErrBucketNotFound) {
		_, err = l.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucketName, TTL: leftovers})
	}
	return err
}

func (l *link) newSpell() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.endSpell()
	l.spell, l.endSpell = context.WithCancel(context.Background())
}

func (l *link) currentSpell() context.Context {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.spell
}

// try makes one attempt at a step, which ends early if the connection does.
func (l *link) try(ctx context.Context, step func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	defer context.AfterFunc(l.currentSpell(), cancel)()
	return step(ctx)
}

// insist tries a step until it succeeds or ctx ends, and then returns its last error.
func (l *link) insist(ctx context.Context, step func(context.Context) error) error {
	for {
		err := l.try(ctx, step)
		if err == nil || !pause(ctx, retryPause) {
			return err
		}
		_ = l.try(ctx, l.provide) // the step's own error will tell
	}
}

// pause reports whether ctx outlasted it.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}

// attach makes data a message's, through the object store if it is a batch's or too large.
func (l *link) attach(ctx context.Context, m *nats.Msg, q queue, name string, data []byte) error {
	if q != batchQueue && int64(len(data)) <= l.MaxPayload()/2 {
		m.Data = data
		return nil
	}
	if _, err := l.objects.PutBytes(ctx, name, data); err != nil {
		return err
	}
	m.Header.Set(objectHeader, name)
	return nil
}

// detach returns what was attached to a message.
func (l *link) detach(ctx context.Context, header nats.Header, data []byte) ([]byte, error) {
	name := header.Get(objectHeader)
	if name == "" {
		return data, nil
	}
	var loaded []byte
	err := l.try(ctx, func(ctx context.Context) error {
		// An object's reader notices only the deadline, so it is left to run into that.
		done := make(chan error, 1)
		go func() {
			var err error
			loaded, err = l.load(ctx, name)
			done <- err
		}()
		select {
		case err := <-done:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	if err != nil {
		return nil, fmt.Errorf("get an object from NATS: %w", err)
	}
	return loaded, nil
}

func (l *link) load(ctx context.Context, name string) ([]byte, error) {
	info, err := l.objects.GetInfo(ctx, name)
	if err != nil {
		return nil, err
	}
	if info.Size > maxObjectBytes {
		return nil, errors.New("it is over the limit of 1 GiB")
	}
	object, err := l.objects.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	defer object.Close()
	return io.ReadAll(io.LimitReader(object, int64(info.Size)+1)) // the end checks the digest
}

// discard deletes what was attached to a message. If that fails, it expires.
func (l *link) discard(ctx context.Context, header nats.Header) {
	if name := header.Get(objectHeader); name != "" {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = l.objects.Delete(ctx, name)
	}
}
