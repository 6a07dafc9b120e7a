package daemon

import (
	"context"
	"fmt"

	"nell/corpus"
	"nell/crawler"
	"nell/kb"
)

const (
	// maxProblems is how many of an archive's bad records are named.
	maxProblems = 10
	// minBatchBytes keeps a small folder from being spread over many segments.
	minBatchBytes = 256 << 10
)

// ReadSummary is what one reading of the files did.
type ReadSummary struct {
	// Files were new or changed, and gave Documents. Gone files were withdrawn.
	Files, Documents, Gone int
	// Troubled are the files that were not read whole.
	Troubled []kb.Item
	Web      CrawlSummary
}

// Read takes in what is new or changed in every source that is not paused.
func (d *Daemon) Read(ctx context.Context) (ReadSummary, error) {
	summary, err := d.readFiles(ctx, true)
	if err == nil {
		summary.Web, err = d.crawl(ctx, false)
	}
	return summary, err
}

// readFiles looks at every folder if thorough, or else at those that are due.
func (d *Daemon) readFiles(ctx context.Context, thorough bool) (summary ReadSummary, err error) {
	if err := d.watcher.turn.Acquire(ctx, 1); err != nil {
		return summary, err
	}
	defer d.watcher.turn.Release(1)
	plan, err := d.planReading(ctx, thorough)
	if err != nil {
		return summary, err
	}
	if len(plan.gone) > 0 {
		if err := d.KB.Record(kb.Intake{Readings: plan.gone}); err != nil {
			return summary, err
		}
		summary.Gone = len(plan.gone)
		d.Wake()
	}
	if len(plan.files) > 0 {
		if err := d.withinBudget(); err != nil {
			return summary, err
		}
		if err := d.readPlanned(ctx, plan, &summary); err != nil {
			return summary, err
		}
	}
	d.watcher.remember(plan)
	return summary, nil
}

func (d *Daemon) readPlanned(ctx context.Context, plan *readingPlan, summary *ReadSummary) error {
	var total, done int64
	for _, file := range plan.files {
		total += file.Size
	}
	progress := d.begin("reading", "bytes", total)
	defer progress.end()
	batchBytes := min(max(total/int64(d.batchesAtOnce()), minBatchBytes), corpus.BatchBytes)
	return d.takeIn(ctx, int(batchBytes), func(in *intake) error {
		var current fileResults
		finish := func() {
			file := plan.files[current.index]
			reading := current.reading(file, plan.originals)
			for _, holder := range plan.holders[file.URL] {
				reading.Source, reading.Place = holder.source, holder.place
				in.finish(reading)
			}
			summary.add(reading)
			done += file.Size
		}
		for result := range crawler.Read(in.ctx, plan.files) {
			if result.File != current.index {
				finish()
				current = fileResults{index: result.File}
			}
			if result.Fate == kb.FateRead {
				current.ids = append(current.ids, in.add(result.Doc))
				current.digest += result.Doc.Digest()
				current.remark(result)
			} else {
				current.fail(result)
			}
			progress.set(min(done+result.Offset, total), total)
		}
		if err := in.ctx.Err(); err != nil {
			return err
		}
		finish()
		return nil
	})
}

func (s *ReadSummary) add(reading kb.Reading) {
	s.Files++
	s.Documents += len(reading.IDs)
	if reading.Documents = len(reading.IDs); reading.Fate != kb.FateRead || len(reading.Problems) > 0 {
		s.Troubled = append(s.Troubled, reading.Item)
	}
}

// fileResults gathers the results of one file.
type fileResults struct {
	index    int
	ids      []uint64
	digest   uint64
	failures int
	first    []crawler.Result
	// remarked is the first record that was read, but not whole.
	remarked *crawler.Result
	// cut is the failure that kept the file from being read to its end.
	cut *crawler.Result
}

func (f *fileResults) remark(result crawler.Result) {
	if result.Reason != "" && f.remarked == nil {
		f.remarked = &crawler.Result{Name: result.Name, Fate: result.Fate, Reason: result.Reason}
	}
}

func (f *fileResults) fail(result crawler.Result) {
	if result.Partial {
		f.cut = &result
	} else if f.failures++; len(f.first) < maxProblems {
		f.first = append(f.first, result)
	}
}

// reading settles the file's fate. A duplicate holds its documents all the same,
// so that they outlive the original; the corpus counts their text once.
func (f *fileResults) reading(file crawler.File, originals map[uint64]string) kb.Reading {
	r := kb.Reading{Item: kb.Item{URL: file.URL, Fate: kb.FateRead, Version: versionOf(file), Digest: f.digest}, IDs: f.ids}
	switch {
	case f.cut != nil:
		r.Fate, r.Reason, r.Keep = f.cut.Fate, f.cut.Reason, true
	case len(f.ids) == 0 && f.failures == 1 && f.first[0].Name == file.Path:
		r.Fate, r.Reason = f.first[0].Fate, f.first[0].Reason
		return r
	case len(f.ids) == 0:
		r.Fate, r.Reason = f.first[0].Fate, "none of its records could be read"
	case originals[f.digest] != "" && originals[f.digest] != file.URL:
		r.Fate, r.Reason = kb.FateDuplicate, "the same text as "+originals[f.digest]
	default:
		originals[f.digest] = file.URL
	}
	if r.Skipped = f.failures; f.remarked != nil {
		f.first = append(f.first, *f.remarked)
	}
	for _, failure := range f.first {
		r.Problems = append(r.Problems, fmt.Sprintf("%s: %s: %s", failure.Name, failure.Fate, failure.Reason))
	}
	return r
}
