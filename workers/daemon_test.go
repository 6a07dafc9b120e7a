package workers_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"nell/daemon"
	"nell/internal/fiction"
	"nell/kb"
	"nell/workers"
)

// victimsServer makes the test binary a worker that stops in its first batch, to be killed.
const victimsServer = "TEST_VICTIMS_SERVER"

func TestMain(m *testing.M) {
	if address := os.Getenv(victimsServer); address != "" {
		noError(doing(address, func(context.Context, []byte) ([]byte, error) {
			fmt.Println("in a batch")
			_, _ = io.Copy(io.Discard, os.Stdin)
			os.Exit(1) // the test is gone
			return nil, nil
		}).Run(context.Background()))
	}
	os.Exit(m.Run())
}

// world is a folder of articles and some sites, all on the invented countries.
type world struct {
	sources []string
	// overlaps counts the requests that reached a site while it was answering another.
	overlaps, requests atomic.Int32
}

const articles, sites, pagesOfASite = 24, 3, 6

func newWorld(t *testing.T) *world {
	w := &world{sources: []string{t.TempDir()}}
	for n := range articles {
		// The padding makes several batches of them.
		text := fiction.Text(n, 0) + strings.Repeat("It was so.\n\n", 3000)
		noError(os.WriteFile(filepath.Join(w.sources[0], fmt.Sprint(n, ".txt")), []byte(text), 0o600))
	}
	for first := articles; first < articles+sites*pagesOfASite; first += pagesOfASite {
		var answering atomic.Int32
		site := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			if w.requests.Add(1); answering.Add(1) > 1 {
				w.overlaps.Add(1)
			}
			defer answering.Add(-1) // a short answer is sent after this
			if n := 0; r.URL.Path == "/" {
				for n := range pagesOfASite {
					fmt.Fprintf(out, `<a href="/%d"></a>`, first+n)
				}
			} else if _, err := fmt.Sscanf(r.URL.Path, "/%d", &n); err == nil {
				fmt.Fprint(out, fiction.Text(n, 0))
			}
		}))
		t.Cleanup(site.Close)
		w.sources = append(w.sources, site.URL)
	}
	return w
}

func (w *world) open(t *testing.T, pool workers.PoolSettings) *daemon.Daemon {
	settings := daemon.Settings{PoolSettings: pool, CrawlSettings: daemon.CrawlSettings{Delay: daemon.NoPause}}
	d := must(daemon.Open(daemon.Options{Dir: t.TempDir(), Create: true, Settings: settings}))
	t.Cleanup(func() { noError(d.Close()) })
	path := filepath.Join(t.TempDir(), "world.yaml")
	noError(os.WriteFile(path, fiction.Ontology(), 0o600))
	noError(d.UseOntology(path))
	must(d.AddSources(kb.SourceOptions{}, w.sources...))
	return d
}

func learn(t *testing.T, d *daemon.Daemon) (wait func() error) {
	return inBackground(func() error {
		_, err := d.Learn(t.Context(), daemon.LearnOptions{})
		return err
	})
}

// settled lists the beliefs with their confidence and evidence.
func settled(t *testing.T, d *daemon.Daemon) (lines []string) {
	must(d.Check(t.Context()))
	if status := must(d.Status()); !status.Settled || status.Documents != articles+sites*pagesOfASite || status.Beliefs <= status.Seeds {
		t.Fatalf("settled: %v, with %d documents and %d beliefs", status.Settled, status.Documents, status.Beliefs)
	}
	for b, err := range d.KB.All(kb.Query{Evidence: true}) {
		noError(err)
		lines = append(lines, fmt.Sprint(b.Fact, b.Confidence, b.Evidence))
	}
	return lines
}

func (w *world) wantTheBeliefsOfOneMachine(t *testing.T, d *daemon.Daemon) {
	alone := w.open(t, workers.PoolSettings{})
	noError(learn(t, alone)())
	if got, want := settled(t, d), settled(t, alone); !slices.Equal(got, want) {
		t.Errorf("beliefs:\n got %q\nwant %q", got, want)
	}
}

func awaitWorkers(t *testing.T, d *daemon.Daemon, n int) {
	await(t, "the workers", func() bool { return len(must(d.Status()).Workers) >= n })
}

func TestThreeWorkersOneKilledAndTheServerRestarted(t *testing.T) {
	s, w := newJetStream(t), newWorld(t)
	d := w.open(t, s.settings(2*time.Second))

	// While it is the only worker, the victim is sure to get a batch.
	victim := exec.CommandContext(t.Context(), os.Args[0])
	victim.Env, victim.Stderr = append(os.Environ(), victimsServer+"="+s.address()), os.Stderr
	defer must(victim.StdinPipe()).Close()
	said := bufio.NewReader(must(victim.StdoutPipe()))
	noError(victim.Start())
	wait := learn(t, d)
	must(said.ReadString('\n'))

	// The others keep their first batches until the server has been restarted.
	var batches, visits atomic.Int32
	restarted := make(chan struct{})
	for range 2 {
		other := newWorker(s.address())
		other.AroundBatches(func(analyse workers.Handler) workers.Handler {
			return func(ctx context.Context, pack []byte) ([]byte, error) {
				batches.Add(1)
				<-restarted
				return analyse(ctx, pack)
			}
		})
		other.AroundVisits(func(visit workers.Handler) workers.Handler {
			return func(ctx context.Context, order []byte) ([]byte, error) { visits.Add(1); return visit(ctx, order) }
		})
		employ(t, other)
	}
	await(t, "a batch with each of the others", func() bool { return batches.Load() == 2 })
	noError(victim.Process.Kill())
	_ = victim.Wait()
	s.stop()
	s.start()
	close(restarted)

	noError(wait())
	if w.wantTheBeliefsOfOneMachine(t, d); visits.Load() == 0 {
		t.Error("the workers crawled nothing")
	}
}

func TestAHostIsWithOneWorkerAtATime(t *testing.T) {
	s, w := newJetStream(t), newWorld(t)
	w.sources = w.sources[1:]
	d := w.open(t, s.settings(time.Hour))
	for range 3 {
		employ(t, newWorker(s.address()))
	}
	awaitWorkers(t, d, 3)
	if summary := must(d.Read(t.Context())); summary.Web.Fates[kb.FateRead] != sites*pagesOfASite || w.overlaps.Load() > 0 {
		t.Errorf("got %v, with %d overlapping requests", summary.Web.Fates, w.overlaps.Load())
	}
}

func TestAWorkerWhoseSegmentIsRefusedIsDismissed(t *testing.T) {
	s, w := newJetStream(t), newWorld(t)
	d := w.open(t, s.settings(time.Second))
	faulty := newWorker(s.address())
	faulty.AroundBatches(func(analyse workers.Handler) workers.Handler {
		return func(ctx context.Context, pack []byte) ([]byte, error) {
			index, err := analyse(ctx, pack)
			if err == nil {
				index[len(index)/2]++
			}
			return index, err
		}
	})
	_, ended := employ(t, faulty)
	wait := learn(t, d)
	if err := <-ended; err == nil || !strings.Contains(err.Error(), "refused its work") {
		t.Errorf("it ended with %v", err)
	}
	employ(t, newWorker(s.address()))
	noError(wait())
	w.wantTheBeliefsOfOneMachine(t, d)
}

func TestNoPageIsFetchedWhileNoWorkerCouldReadIt(t *testing.T) {
	w, impatient := newWorld(t), newJetStream(t).settings(time.Second)
	w.sources, impatient.WorkerWait = w.sources[1:], time.Millisecond
	if err := learn(t, w.open(t, impatient))(); !errors.Is(err, workers.ErrNoWorker) || w.requests.Load() > 0 {
		t.Errorf("%d requests, and then %v", w.requests.Load(), err)
	}
}

func TestADaemonWithNoWorkerSaysSo(t *testing.T) {
	s, w := newJetStream(t), newWorld(t)
	impatient := s.settings(time.Second)
	impatient.WorkerWait = time.Millisecond
	if err := learn(t, w.open(t, impatient))(); !errors.Is(err, workers.ErrNoWorker) || !strings.Contains(err.Error(), "start `nell worker`") {
		t.Errorf("learning ended with %v", err)
	}

	d := w.open(t, s.settings(time.Second))
	wait := learn(t, d)
	await(t, "the status to say so", func() bool {
		status := must(d.Status())
		return strings.Contains(fmt.Sprint(status.Problems), "no worker is alive") && strings.Contains(fmt.Sprint(status.Activities), "waiting: no worker")
	})
	employ(t, newWorker(s.address()))
	noError(wait())
}
