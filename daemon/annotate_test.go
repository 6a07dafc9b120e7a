package daemon

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"nell/engine"
	"nell/internal/extract"
	"nell/internal/fiction"
	"nell/internal/service/annotate"
	"nell/internal/service/annotate/annotatetest"
	"nell/kb"
)

// encodingFixture is a gazetteer whose models come from a loopback hub. An article has 15 sentences, of about 130 words in all.
type encodingFixture struct {
	*gazetteer
	hub      *annotatetest.Hub
	settings Settings
}

func newEncodingFixture(t *testing.T, articleCount int, configure func(*encodingFixture)) *encodingFixture {
	f := &encodingFixture{hub: annotatetest.StartHub(t), gazetteer: newGazetteer(t, articleCount)}
	if f.settings.Model = annotate.ModelAuto; configure != nil {
		configure(f)
	}
	f.reopen()
	return f
}

func (f *encodingFixture) reopen() {
	noError(f.Close())
	f.Daemon = must(Open(Options{Dir: f.Dir, Create: true, Settings: f.settings, Catalog: f.hub.Catalog}))
}

func (f *encodingFixture) getAnnotationStatus() annotate.Status { return must(f.Status()).Annotation }

// takeEncoded returns the corpus sentences that extractor has encoded since the last call,
// and fails if it encoded one twice. A predicate's name has no final period.
func (f *encodingFixture) takeEncoded(extractor *annotatetest.Extractor) []string {
	f.t.Helper()
	counts := extractor.TakeCounts()
	maps.DeleteFunc(counts, func(sentence string, count int) bool {
		isSentence := strings.HasSuffix(sentence, ".")
		if isSentence && count > 1 {
			f.t.Errorf("%q was encoded %d times", sentence, count)
		}
		return !isSentence
	})
	return slices.Sorted(maps.Keys(counts))
}

// listPassSentences runs a pass, checks its annotations against modelID's, and returns their texts.
func (f *encodingFixture) listPassSentences(modelID string) (texts []string) {
	f.t.Helper()
	must(f.Learn(f.t.Context(), LearnOptions{Tune: func(in *engine.Input) {
		texts = nil
		for i, sentence := range in.Sentences {
			if sentence.Text != in.Corpus.SentenceText(sentence.Index) || i > 0 && sentence.Index <= in.Sentences[i-1].Index ||
				!reflect.DeepEqual(sentence.Annotation, annotatetest.ComputeAnnotation(modelID, sentence.Text)) {
				f.t.Fatalf("sentence %d, %q, has the wrong index or annotation", i, sentence.Text)
			}
			texts = append(texts, sentence.Text)
		}
	}}))
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}

func (f *encodingFixture) assertIdle() {
	f.t.Helper()
	f.reopen()
	loadCount := f.hub.LoadCount.Load()
	if summary := f.settle(); len(summary.Iterations) > 0 || f.learner.held != nil || f.hub.LoadCount.Load() != loadCount || !must(f.Status()).Settled {
		f.t.Errorf("Learn with nothing new did work, or is not settled: %+v", summary)
	}
}

func (f *encodingFixture) listBatchFiles() []string {
	return must(filepath.Glob(filepath.Join(f.Dir, annotationsName, "*.batches")))
}

func containsText(sentences []string, text string) bool {
	return slices.ContainsFunc(sentences, func(sentence string) bool { return strings.Contains(sentence, text) })
}

func TestSentencesAreEncodedOnce(t *testing.T) {
	f := newEncodingFixture(t, 30, nil)
	f.settle()
	encoded, status := f.takeEncoded(f.hub.Pretrained), f.getAnnotationStatus()
	if status.Model != annotatetest.Repository || status.ReadWords != status.TotalWords || status.TotalWords < 3000 || status.FallbackReason != "" {
		t.Fatalf("status: %+v", status)
	}
	f.assertIdle()

	f.hub.IsDown.Store(true)
	fact := must(f.Fact(fiction.City(15), "is a", "City"))
	must(f.KB.Judge(kb.Verdict{Fact: &fact, Who: "ann"}))
	f.settle()
	if loadCount := f.hub.LoadCount.Load(); loadCount != 1 {
		t.Errorf("the model was loaded %d times, expected only for the first pass", loadCount)
	}
	noError(f.ChangeOntology(func(text []byte) ([]byte, error) {
		return []byte(strings.Replace(string(text), "relations:", "  lake:\n    seeds: [Baikal]\nrelations:", 1)), nil
	}, nil))
	if inPass := f.listPassSentences("pretrained-1"); !slices.Equal(inPass, encoded) || len(f.takeEncoded(f.hub.Pretrained)) > 0 {
		t.Error("a verdict or an ontology edit changed the annotations")
	}

	f.write(30, 0)
	f.settle()
	if added := f.takeEncoded(f.hub.Pretrained); !containsText(added, fiction.City(30)) || len(added) > 15 {
		t.Errorf("for one new article: %q", added)
	}
}

func TestPredicateNamesAreStoredWithoutChangingTheFingerprint(t *testing.T) {
	f := newEncodingFixture(t, 12, nil)
	f.settle()
	names := []string{"a name", "another name"}
	annotateNames := func(extractor extract.Extractor) {
		if annotations := must(extractor.Annotate(t.Context(), names)); !reflect.DeepEqual(annotations[1], annotatetest.ComputeAnnotation("pretrained-1", names[1])) {
			t.Error("a name has the wrong annotation")
		}
	}
	annotateNames(f.learner.held.annotated.Extractor)
	f.assertIdle()
	must(f.Learn(t.Context(), LearnOptions{Tune: func(in *engine.Input) { annotateNames(in.Extractor) }}))
	if loadCount := f.hub.LoadCount.Load(); loadCount != 1 {
		t.Errorf("the model was loaded %d times, expected 1", loadCount)
	}
}

func TestWithdrawnDocumentsLoseTheirAnnotations(t *testing.T) {
	f := newEncodingFixture(t, 20, nil)
	f.settle()
	f.takeEncoded(f.hub.Pretrained)
	size := f.getAnnotationStatus().DiskBytes
	noError(os.Remove(f.article(19)))
	if f.settle(); f.getAnnotationStatus().DiskBytes > size-100*extract.VectorSize {
		t.Errorf("the annotations went from %d to %d bytes", size, f.getAnnotationStatus().DiskBytes)
	}
	f.assertIdle()
	f.write(19, 0)
	if f.settle(); !containsText(f.takeEncoded(f.hub.Pretrained), fiction.City(19)) {
		t.Error("the withdrawn document's annotations were still stored")
	}
}

func TestDamagedAnnotationsAreComputedAgain(t *testing.T) {
	f := newEncodingFixture(t, 60, nil)
	f.settle()
	all, beliefs, random := f.takeEncoded(f.hub.Pretrained), f.beliefs(false), rand.New(rand.NewPCG(1, 1))
	findLargestFile := func() string {
		return slices.MaxFunc(f.listBatchFiles(), func(a, b string) int { return int(must(os.Stat(a)).Size() - must(os.Stat(b)).Size()) })
	}
	f.reopen()
	path := findLargestFile()
	noError(os.Truncate(path, must(os.Stat(path)).Size()-1-random.Int64N(1000)))
	if must(f.Status()).Settled {
		t.Error("the status is settled after a truncation")
	}
	f.settle()
	if again := f.takeEncoded(f.hub.Pretrained); len(again) == 0 || len(again) > len(all)/2 {
		t.Errorf("%d of %d sentences were encoded again, expected one batch", len(again), len(all))
	}
	f.assertIdle()

	noError(os.RemoveAll(filepath.Join(f.Dir, annotationsName)))
	f.reopen()
	if f.settle(); !slices.Equal(f.takeEncoded(f.hub.Pretrained), all) {
		t.Error("a deleted directory was not rebuilt")
	}
	f.wantBeliefs(false, beliefs)
}

func TestInterruptedEncodingKeepsFirstBeliefsAndFinishedBatches(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	ctx, cancel := context.WithCancel(t.Context())
	var batchCount atomic.Int32
	f := newEncodingFixture(t, 60, func(f *encodingFixture) {
		f.hub.Catalog.PretrainedSpeed = 1
		f.hub.Pretrained.BeforeBatch = func(ctx context.Context, _ []string) error {
			if batchCount.Add(1) == 3 {
				cancel()
			}
			return ctx.Err()
		}
	})
	if _, err := f.Learn(ctx, LearnOptions{}); !errors.Is(err, context.Canceled) {
		t.Fatalf("Learn: %v", err)
	}
	f.reopen()
	if status := must(f.Status()); status.Settled || status.Beliefs <= status.Seeds || status.Annotation.ReadWords < 4000 || !status.Annotation.HasDueWork() {
		t.Errorf("after the interruption: %+v, %+v", status.Counts, status.Annotation)
	}
	f.settle()
	f.takeEncoded(f.hub.Pretrained)
	if status := f.getAnnotationStatus(); status.ReadWords != status.TotalWords {
		t.Errorf("after the second Learn: %+v", status)
	}
	f.assertIdle()
}

func TestFallbackToTheCompactEncoderKeepsThePretrainedAnnotations(t *testing.T) {
	f := newEncodingFixture(t, 20, func(f *encodingFixture) { f.hub.IsDown.Store(true) })
	f.settle()
	if status := f.getAnnotationStatus(); status.Model != annotate.CompactModelName || !strings.Contains(status.FallbackReason, "404") || status.FallbackRemedy == "" {
		t.Fatalf("without a hub: %+v", status)
	}
	f.assertIdle()

	f.hub.IsDown.Store(false)
	f.reopen()
	f.settle()
	if status := f.getAnnotationStatus(); status.Model != annotatetest.Repository || status.FallbackReason != "" || status.DiskBytes > 300*status.TotalWords {
		t.Fatalf("with a hub, expected only the pretrained annotations: %+v", status)
	}
	f.takeEncoded(f.hub.Pretrained)

	noError(os.RemoveAll(f.hub.CacheDirectory))
	f.settings.Offline = true
	f.assertIdle()
	requestCount := f.hub.RequestCount.Load()
	f.write(20, 0)
	f.listPassSentences("compact-1")
	if f.hub.RequestCount.Load() != requestCount || f.getAnnotationStatus().FallbackReason == "" {
		t.Errorf("offline: %d new requests, %+v", f.hub.RequestCount.Load()-requestCount, f.getAnnotationStatus())
	}

	f.settings.Offline = false
	f.reopen()
	f.settle()
	if encoded := f.takeEncoded(f.hub.Pretrained); len(encoded) == 0 || len(encoded) > 15 {
		t.Errorf("%d sentences were encoded, expected those of one article", len(encoded))
	}
}

func TestModelChoicesThatNeverDownload(t *testing.T) {
	for name, test := range map[string]struct {
		choice        annotate.ModelChoice
		hfOffline     string
		expectedModel string
		isFallback    bool
	}{
		"none":           {choice: annotate.ModelNone, expectedModel: "compact-1"},
		"unset":          {expectedModel: "compact-1", isFallback: true},
		"HF_HUB_OFFLINE": {choice: annotate.ModelAuto, hfOffline: "1", expectedModel: "compact-1", isFallback: true},
		"directory":      {choice: annotate.ModelChoice(annotatetest.WriteLocalCopy(t)), expectedModel: "pretrained-1"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newEncodingFixture(t, 12, func(f *encodingFixture) { f.settings.Model = test.choice })
			t.Setenv("HF_HUB_OFFLINE", test.hfOffline)
			f.listPassSentences(test.expectedModel)
			if status := f.getAnnotationStatus(); f.hub.RequestCount.Load() > 0 || (status.FallbackReason != "") != test.isFallback {
				t.Errorf("%d requests, %+v", f.hub.RequestCount.Load(), status)
			}
			f.settings = Settings{} // as for `nell read`
			if f.reopen(); must(f.GetExtractor(t.Context())).ID() != test.expectedModel {
				t.Errorf("GetExtractor does not return %s", test.expectedModel)
			}
		})
	}
}

func TestWrongModelDirectoryIsAnError(t *testing.T) {
	f := newEncodingFixture(t, 1, func(f *encodingFixture) { f.settings.Model = annotate.ModelChoice(t.TempDir()) })
	if _, err := f.Learn(t.Context(), LearnOptions{}); err == nil || !strings.Contains(err.Error(), "--model") {
		t.Errorf("Learn: %v", err)
	}
}

func TestSampleUsesTheCompactEncoder(t *testing.T) {
	hub, settings := annotatetest.StartHub(t), Settings{}
	settings.Model = annotate.ModelAuto
	d := must(Open(Options{Dir: t.TempDir(), Create: true, Settings: settings, Catalog: hub.Catalog}))
	defer d.Close()
	must(d.OfferSample())
	must(d.Learn(t.Context(), LearnOptions{}))
	if status := must(d.Status()).Annotation; hub.RequestCount.Load() > 0 || status.Model != annotate.CompactModelName || status.FallbackReason != "" {
		t.Errorf("%d requests, %+v", hub.RequestCount.Load(), status)
	}
}

func TestWordBudget(t *testing.T) {
	const unrelatedText = "The weather was mild in the valley, and the farmers were glad of the rain."
	f := newEncodingFixture(t, 60, func(f *encodingFixture) { f.settings.WordBudget = 1000 })
	noError(os.WriteFile(f.article(100), []byte("In the old days, "+strings.ToLower(unrelatedText)), 0o600))
	f.settle()
	encoded, status := f.takeEncoded(f.hub.Pretrained), f.getAnnotationStatus()
	if status.ReadWords < 1000 || status.ReadWords > 1100 || status.QueuedWords != status.TotalWords-status.ReadWords || status.DueWords > 0 {
		t.Errorf("status: %+v", status)
	}
	if !containsText(encoded, "The capital of "+fiction.Country(3)) || containsText(encoded, "weather") {
		t.Errorf("expected the seeds' sentences and not the unrelated one: %q", encoded)
	}
	f.assertIdle()

	twin := &encodingFixture{gazetteer: f.twin(), hub: f.hub, settings: f.settings}
	twin.reopen()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if twin.settle(); !slices.Equal(twin.takeEncoded(f.hub.Pretrained), encoded) {
		t.Error("another data directory chose other sentences")
	}

	noError(os.WriteFile(f.article(101), []byte(unrelatedText), 0o600))
	if f.settle(); !slices.Equal(f.takeEncoded(f.hub.Pretrained), []string{unrelatedText}) {
		t.Error("expected exactly the added document to be read")
	}
	f.assertIdle()

	f.settings.WordBudget = uint32(status.TotalWords / 2)
	f.reopen()
	if f.settle(); f.getAnnotationStatus().FormatShare() != "100%" {
		t.Errorf("a corpus of twice the budget was not read whole: %+v", f.getAnnotationStatus())
	}
}

func TestEncodingStopsAtTheSizeLimits(t *testing.T) {
	const limit = 600_000
	f := newEncodingFixture(t, 60, func(f *encodingFixture) { f.settings.AnnotationLimit = limit })
	f.settle()
	if status := f.getAnnotationStatus(); status.DiskBytes > limit || status.ReadWords == 0 || !strings.Contains(status.StopReason, "--annotation-limit") {
		t.Errorf("at the annotation limit: %+v", status)
	}
	f.assertIdle()

	f.settings.AnnotationLimit, f.settings.DiskBudget = 0, f.diskUse()+1000
	f.reopen()
	f.write(0, 1)
	if f.settle(); !strings.Contains(f.getAnnotationStatus().StopReason, "--disk-budget") {
		t.Errorf("at the disk budget: %+v", f.getAnnotationStatus())
	}

	f.settings.DiskBudget = 0
	f.reopen()
	if f.settle(); f.getAnnotationStatus().FormatShare() != "100%" || f.getAnnotationStatus().StopReason != "" {
		t.Errorf("without limits: %+v", f.getAnnotationStatus())
	}
}

func TestRunReadsTheRestAndServesEditsMeanwhile(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	f := newEncodingFixture(t, 120, func(f *encodingFixture) { f.settings.WordBudget = 1000 })
	f.settle()
	permits, batchStarted := make(chan struct{}), make(chan struct{}, 1)
	f.hub.Pretrained.BeforeBatch = func(ctx context.Context, sentences []string) error {
		if len(sentences) < 100 { // predicate names, or the few sentences that the edit made due
			return nil
		}
		signal(batchStarted)
		select {
		case <-permits:
		case <-ctx.Done():
		}
		return ctx.Err()
	}
	f.reopen()
	f.run(Schedules{})
	<-batchStarted
	f.write(120, 0)
	f.readAll()
	permits <- struct{}{}
	await(t, "the new document's beliefs", func() bool { return f.knowsCity(120) })
	if f.getAnnotationStatus().QueuedWords == 0 {
		t.Error("the pass waited for the whole backlog")
	}
	close(permits)
	await(t, "a settled pass over all sentences", func() bool {
		status := must(f.Status())
		return status.Settled && status.Annotation.FormatShare() == "100%"
	})
	f.takeEncoded(f.hub.Pretrained)
}

func TestRunKeepsTheCompactAnnotationsUntilTheDownloadedModelHasRead(t *testing.T) {
	f := newEncodingFixture(t, 60, func(f *encodingFixture) { f.hub.IsDown.Store(true); f.hub.Catalog.PretrainedSpeed = 1 })
	f.settle()
	f.hub.IsDown.Store(false)
	f.reopen()
	l := loop{Daemon: f.Daemon}
	noError(l.turn(t.Context()))
	noError(f.annotator.Download(t.Context()))
	noError(f.learn(t.Context(), LearnOptions{inBackground: true}))
	if annotated := f.learner.held.annotated; annotated.Extractor.ID() != "compact-1" || len(annotated.Sentences) == 0 || must(f.Status()).Settled {
		t.Errorf("the pass has %d sentences of %s", len(annotated.Sentences), annotated.Extractor.ID())
	}
	noError(l.turn(t.Context()))
	noError(l.turn(t.Context()))
	if id := f.learner.held.annotated.Extractor.ID(); id != "pretrained-1" || !must(f.Status()).Settled {
		t.Errorf("the last pass used %s: %+v", id, f.getAnnotationStatus())
	}
}

func TestRunDownloadsTheModel(t *testing.T) {
	f := newEncodingFixture(t, 20, nil)
	f.run(Schedules{})
	await(t, "a settled pass with the pretrained encoder", func() bool {
		status := must(f.Status())
		return status.Settled && status.Annotation.Model == annotatetest.Repository
	})
}
