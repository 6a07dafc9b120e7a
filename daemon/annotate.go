package daemon

import (
	"context"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"nell/internal/extract"
	"nell/internal/service/annotate"
	"nell/kb"
	"nell/ontology"
)

const (
	// maxDownloadInterval caps the exponential backoff of Run's download attempts.
	maxDownloadInterval = time.Hour
	// Run relearns after encoding for minEncodingPeriod, or for encodingPeriodFactor times
	// the last pass's duration, if the words read have grown by a quarter.
	minEncodingPeriod    = 20 * time.Second
	encodingPeriodFactor = 4
)

func (d *Daemon) openAnnotator(catalog *annotate.Catalog) {
	config := annotate.Config{
		Model: d.Settings.Model, Offline: d.Settings.Offline, Catalog: catalog, Log: d.Log,
		WordBudget: int64(d.Settings.WordBudget), SizeLimit: int64(min(d.Settings.AnnotationLimit, math.MaxInt64)),
		GetDiskRoom: func() int64 {
			if d.Settings.DiskBudget == 0 {
				return math.MaxInt64
			}
			return int64(min(d.Settings.DiskBudget, math.MaxInt64)) - int64(d.diskUse())
		},
		StartProgress: func(stage, unit string, total int64, notice string) annotate.Progress {
			t := d.beginActivity(Activity{Stage: stage, Unit: unit, Total: total, Notice: notice})
			return annotate.Progress{Update: t.set, End: t.end}
		},
	}
	if d.pool != nil {
		config.Remote = d.pool
	}
	d.annotator = annotate.Open(filepath.Join(d.Dir, annotationsName), config)
}

func hasUserDocuments(in *kb.Inputs) bool { return !in.Sample && len(in.Documents) > 0 }

// GetExtractor returns the model that learning uses. It downloads nothing, stores
// nothing, and loads the weights at the first Annotate.
func (d *Daemon) GetExtractor(ctx context.Context) (extract.Extractor, error) {
	sources, err := d.KB.Sources()
	if err != nil {
		return nil, err
	}
	return d.annotator.GetExtractor(ctx, !isSample(sources))
}

// backlog is an annotation plan, with the lease of the snapshot that it reads.
type backlog struct {
	*annotate.Plan
	corpus *lease
}

// planAnnotation replaces the learner's backlog. It needs the learner's turn.
func (d *Daemon) planAnnotation(ctx context.Context, corpus *lease, in *kb.Inputs, schema *ontology.Ontology) error {
	plan, err := d.annotator.NewPlan(ctx, annotate.Corpus{
		Snapshot: corpus.Snapshot, Share: corpus.volumes.FirstShare(), Ontology: schema, HasUserDocuments: hasUserDocuments(in),
	})
	if err != nil {
		return err
	}
	corpus.users.Add(1)
	d.learner.dropBacklog()
	d.learner.backlog = &backlog{plan, corpus}
	return nil
}

func (l *learner) dropBacklog() {
	if l.backlog != nil {
		l.backlog.corpus.release()
		l.backlog = nil
	}
}

// isAnnotationCurrent reports whether unchanged inputs need no further encoding. If beliefs
// exist and the pretrained encoder is missing, a call of Learn first tries the download again.
func (d *Daemon) isAnnotationCurrent(ctx context.Context, in *kb.Inputs, state kb.State, inBackground bool) (bool, error) {
	isCurrent, err := d.annotator.IsCurrent(ctx, hasUserDocuments(in))
	if err != nil || inBackground || state.Rounds == 0 || !hasUserDocuments(in) || !d.annotator.NeedsDownload() {
		return isCurrent, err
	}
	if err := d.annotator.Download(ctx); err != nil {
		return false, err
	}
	return d.annotator.IsCurrent(ctx, true)
}

// annotateForPass encodes the due sentences of p, unless that is long work which the
// loop will do between passes. showFirstBeliefs is called at most once, before long work.
func (d *Daemon) annotateForPass(ctx context.Context, p *pass, schema *ontology.Ontology, inBackground bool, showFirstBeliefs func() error) error {
	if err := d.planAnnotation(ctx, p.corpus, p.inputs, schema); err != nil {
		return err
	}
	needsDownload := hasUserDocuments(p.inputs) && d.annotator.NeedsDownload()
	isLong := d.learner.backlog.IsDueWorkLong()
	if inBackground && isLong {
		return nil
	}
	if !inBackground && (isLong || needsDownload && !d.Settings.Offline) {
		if err := showFirstBeliefs(); err != nil {
			return err
		}
	}
	if !inBackground && needsDownload {
		if err := d.annotator.Download(ctx); err != nil {
			return err
		}
	}
	if !inBackground && d.learner.backlog.IsOutdated(ctx) {
		if err := d.planAnnotation(ctx, p.corpus, p.inputs, schema); err != nil {
			return err
		}
	}
	return d.learner.backlog.EncodeDue(ctx)
}

// keepDownloading gets the pretrained encoder once the loop has missed it.
func (d *Daemon) keepDownloading(ctx context.Context) {
	for interval := annotate.MinDownloadInterval; ; {
		delay := time.Second
		if d.annotator.NeedsDownload() {
			if d.annotator.Download(ctx) != nil {
				return
			}
			d.Wake()
			delay, interval = interval, min(2*interval, maxDownloadInterval)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
	}
}

// encodeBacklog encodes sentences until the loop has something else to do, and
// schedules a pass when enough have been added.
func (l *loop) encodeBacklog(ctx context.Context) error {
	if !l.annotator.HasBacklog() {
		return nil
	}
	if l.learner.backlog == nil || l.learner.backlog.IsOutdated(ctx) {
		if err := l.replanAnnotation(ctx); err != nil {
			return err
		}
	}
	before, start := l.annotator.GetStatus(), time.Now()
	period := max(minEncodingPeriod, encodingPeriodFactor*time.Duration(l.learner.cost.Load()))
	isPassWorthwhile := func() bool {
		return l.encodingTime+time.Since(start) >= period && 4*l.annotator.GetStatus().ReadWords >= 5*l.learnedWords
	}
	isResting, coreCount := l.behind && start.Before(l.rested), l.countBackgroundCores(before)
	err := l.learner.backlog.EncodeBacklog(ctx, coreCount, func() bool {
		revision, err := l.KB.Revision()
		return err != nil || revision != l.inputs.Revision || l.learner.waiterCount.Load() > 0 || l.learner.backlog.IsOutdated(ctx) ||
			isResting && time.Now().After(l.rested) || l.passDue.Load() || isPassWorthwhile() || l.countBackgroundCores(before) != coreCount
	})
	if err != nil {
		return err
	}
	defer l.Wake()
	hasFinishedDueWork := before.HasDueWork() && !l.annotator.GetStatus().HasDueWork()
	if !l.annotator.HasBacklog() || hasFinishedDueWork || isPassWorthwhile() {
		l.passDue.Store(true)
	}
	l.behind, l.encodingTime = l.behind || l.passDue.Load(), l.encodingTime+time.Since(start)
	return nil
}

// countBackgroundCores leaves cores to the requests, and more of them to reading and crawling.
func (l *loop) countBackgroundCores(status annotate.Status) int {
	coreCount := runtime.GOMAXPROCS(0)
	isIngesting := slices.ContainsFunc(l.Activities(), func(a Activity) bool { return a.Stage == "reading" || a.Stage == "crawling" })
	switch {
	case isIngesting:
		return max(1, coreCount/4)
	case status.HasDueWork():
		return coreCount
	}
	return max(1, coreCount/2)
}

// replanAnnotation uses the held pass's snapshot if there is one, since there may be no memory for a second.
func (l *loop) replanAnnotation(ctx context.Context) error {
	defer l.begin("preparing the corpus", "", 0).end()
	if held := l.learner.held; held != nil {
		return l.planAnnotation(ctx, held.corpus, held.inputs, l.Ontology())
	}
	return l.withIndexes(ctx, func(contents *kb.Contents) error {
		corpus, err := l.leaseCorpus(ctx, contents, l.inputs.Verdicts, l.Ontology())
		if err != nil {
			return err
		}
		defer corpus.release()
		return l.planAnnotation(ctx, corpus, l.inputs, l.Ontology())
	})
}
