package workers_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"nell/daemon"
	"nell/internal/extract/store"
	"nell/internal/fiction"
	"nell/internal/service/annotate/annotatetest"
	"nell/kb"
	"nell/workers"
)

func newEncodingWorker(address string, extractor *annotatetest.Extractor) *workers.Worker {
	w := newWorker(address)
	w.AddExtractor(extractor)
	return w
}

// countCorpusSentences leaves out the ontology's names and patterns, which the daemon always encodes itself.
func countCorpusSentences(extractor *annotatetest.Extractor, corpusText string) (count int) {
	for sentence := range extractor.TakeCounts() {
		if strings.HasSuffix(sentence, ".") && strings.Contains(corpusText, sentence) {
			count++
		}
	}
	return count
}

func TestDaemonEncodesThroughWorkersOrElseLocally(t *testing.T) {
	for name, test := range map[string]struct {
		workerModelID string
		workerError   error
		isRemote      bool
	}{
		"same model":     {workerModelID: "compact-1", isRemote: true},
		"another model":  {workerModelID: "compact-2"},
		"failing worker": {workerModelID: "compact-1", workerError: errors.New("out of memory")},
	} {
		t.Run(name, func(t *testing.T) {
			s, hub, articleDirectory := newJetStream(t), annotatetest.StartHub(t), t.TempDir()
			var corpusText strings.Builder
			for n := range 60 {
				corpusText.WriteString(fiction.Text(n, 0))
				noError(os.WriteFile(filepath.Join(articleDirectory, fiction.Country(n)+".txt"), []byte(fiction.Text(n, 0)), 0o600))
			}
			settings := daemon.Settings{PoolSettings: s.settings(time.Minute)}
			d := must(daemon.Open(daemon.Options{Dir: t.TempDir(), Create: true, Settings: settings, Catalog: hub.Catalog}))
			defer d.Close()
			must(d.AddSources(kb.SourceOptions{}, articleDirectory))
			remote := &annotatetest.Extractor{ModelID: test.workerModelID, BeforeBatch: func(context.Context, []string) error { return test.workerError }}
			employ(t, newEncodingWorker(s.address(), remote))
			awaitWorkers(t, d, 1)
			noError(learn(t, d)())
			localCount, remoteCount, status := countCorpusSentences(hub.Compact, corpusText.String()), countCorpusSentences(remote, corpusText.String()), must(d.Status())
			if (remoteCount > 0) != test.isRemote || (localCount > 0) == test.isRemote || !status.Settled || status.Annotation.FormatShare() != "100%" {
				t.Errorf("%d sentences were encoded locally and %d remotely: %+v", localCount, remoteCount, status.Annotation)
			}
		})
	}
}

func TestInvalidAnnotationsDismissTheWorker(t *testing.T) {
	s, extractor := newJetStream(t), &annotatetest.Extractor{ModelID: "model"}
	pool, faulty := newPool(t, s.settings(time.Minute)), newEncodingWorker(s.address(), extractor)
	faulty.ReplaceEncoding("model", func(ctx context.Context, _ []byte) ([]byte, error) {
		other := []string{"Other text."}
		return store.EncodeBatch(other, must(extractor.Annotate(ctx, other)))
	})
	stopFaulty, _ := employ(t, faulty)
	await(t, "the faulty worker", func() bool { return pool.CountEncoderCores("model") == 1 })
	sentences := []string{"Invalid \xff UTF-8."}
	if _, err := pool.Annotate(t.Context(), "model", sentences); !errors.Is(err, workers.ErrNoWorker) || !strings.Contains(err.Error(), "another sentence") {
		t.Fatalf("Annotate: %v", err)
	}
	stopFaulty()

	employ(t, newEncodingWorker(s.address(), extractor))
	await(t, "the second worker", func() bool { return pool.CountEncoderCores("model") == 1 })
	if annotations := must(pool.Annotate(t.Context(), "model", sentences)); !reflect.DeepEqual(annotations[0], annotatetest.ComputeAnnotation("model", sentences[0])) {
		t.Error("the annotation changed in transit")
	}
}
