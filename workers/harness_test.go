package workers_test

import (
	"context"
	"net"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/rs/zerolog"

	"nell/daemon"
	"nell/workers"
)

func must[T any](value T, err error) T {
	noError(err)
	return value
}

func noError(err error) {
	if err != nil {
		panic(err)
	}
}

// await polls. Its limit only turns a hang into a failure.
func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for limit := time.Now().Add(3 * time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

// natsServer is the real server, in this process. Clients reach it through a port
// that the test holds throughout, so that nothing else can take it during a restart.
type natsServer struct {
	*relay
	options server.Options
	running *server.Server
}

func newServer(t *testing.T, options server.Options) *natsServer {
	options.Host, options.Port, options.NoSigs, options.StoreDir = "127.0.0.1", server.RANDOM_PORT, true, t.TempDir()
	options.AuthTimeout = 60
	s := &natsServer{relay: newRelay(t), options: options}
	s.start()
	t.Cleanup(s.stop)
	return s
}

func newJetStream(t *testing.T) *natsServer { return newServer(t, server.Options{JetStream: true}) }

func (s *natsServer) start() {
	s.running = must(server.NewServer(s.options.Clone()))
	if s.running.Start(); !s.running.ReadyForConnections(3 * time.Minute) {
		panic("the NATS server did not start")
	}
	s.leadTo(s.running.Addr().(*net.TCPAddr).String())
}

func (s *natsServer) stop() {
	s.leadTo("")
	s.running.Shutdown()
	s.running.WaitForShutdown()
}

// settings never give up. A lease that runs out on a slow machine costs only a second attempt.
func (s *natsServer) settings(lease time.Duration) workers.PoolSettings {
	return workers.PoolSettings{Server: workers.Server{NATS: s.address()}, WorkerWait: time.Hour, WorkerLease: lease}
}

func newPool(t *testing.T, settings workers.PoolSettings) *workers.Pool {
	p := must(workers.NewPool(t.Context(), settings, daemon.Version(), zerolog.Nop()))
	t.Cleanup(p.Close)
	return p
}

func newWorker(address string) *workers.Worker {
	return workers.NewWorker(workers.WorkerSettings{Server: workers.Server{NATS: address}, Cores: 1, PrivateHosts: true}, daemon.Version(), zerolog.Nop())
}

// employ runs a worker until stop is called or the test ends.
func employ(t *testing.T, w *workers.Worker) (stop func(), ended <-chan error) {
	ctx, cancel := context.WithCancel(context.Background())
	result, over := make(chan error, 1), make(chan struct{})
	go func() {
		result <- w.Run(ctx)
		close(over)
	}()
	stop = func() { cancel(); <-over }
	t.Cleanup(stop)
	return stop, result
}

// doing is a worker whose every batch is handled by do.
func doing(address string, do workers.Handler) *workers.Worker {
	w := newWorker(address)
	w.AroundBatches(func(workers.Handler) workers.Handler { return do })
	return w
}

func echo(_ context.Context, input []byte) ([]byte, error) { return input, nil }

func anything([]byte) error { return nil }

// inBackground returns a function that waits for do's error.
func inBackground(do func() error) (wait func() error) {
	ended := make(chan error, 1)
	go func() { ended <- do() }()
	return func() error { return <-ended }
}
