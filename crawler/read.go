package crawler

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"runtime"
	"sync"

	"nell/corpus"
	"nell/crawler/extract"
	"nell/internal/bounded"
	"nell/kb"
)

// batchBytes is how much input a worker takes at a time.
const batchBytes = 256 << 10

// job is the work of turning one input, already in memory, into its result.
type job struct {
	size int
	run  func(context.Context) Result

	file   int
	offset int64
}

func settled(r Result) job { return job{size: 100, run: func(context.Context) Result { return r }} }

type batch struct {
	jobs    []job
	results chan []Result
}

// Read returns the results of files, at least one for each, in the order of the
// files and of their records. One goroutine unpacks, and one for each core
// extracts. The sequence ends early if ctx does.
func Read(ctx context.Context, files []File) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var running sync.WaitGroup
		defer running.Wait()
		defer cancel()

		workers := runtime.GOMAXPROCS(0)
		work, inOrder := make(chan batch), make(chan batch, 2*workers)
		running.Go(func() {
			defer close(work)
			defer close(inOrder)
			batchJobs(files, func(b batch) bool {
				select {
				case inOrder <- b:
					work <- b
					return ctx.Err() == nil
				case <-ctx.Done():
					return false
				}
			})
		})
		for range workers {
			running.Go(func() {
				for b := range work {
					results := make([]Result, len(b.jobs))
					for i, j := range b.jobs {
						results[i] = j.run(ctx)
						results[i].File, results[i].Offset = j.file, j.offset
					}
					b.results <- results
				}
			})
		}
		for b := range inOrder {
			for _, r := range <-b.results {
				if ctx.Err() != nil || !yield(r) {
					return
				}
			}
		}
	}
}

// batchJobs sends the jobs of all files in batches, until send returns false.
func batchJobs(files []File, send func(batch) bool) {
	var jobs []job
	size, more := 0, true
	flush := func() {
		more = send(batch{jobs, make(chan []Result, 1)})
		jobs, size = nil, 0
	}
	for i, f := range files {
		counter, count := &countedFile{}, 0
		emit := func(j job) bool {
			j.file, j.offset = i, counter.count
			count++
			if jobs, size = append(jobs, j), size+j.size; size >= batchBytes {
				flush()
			}
			return more
		}
		err := splitFile(f, counter, emit)
		if err == nil && count == 0 {
			err = fmt.Errorf("%w: it holds no document", extract.ErrNoText)
		}
		if err != nil && more {
			r := failure(f.Path, err)
			r.Partial, counter.count = r.Fate == kb.FateFailed, f.Size
			emit(settled(r))
		}
		if !more {
			return
		}
	}
	flush()
}

// splitFile emits a job for each document in f, which it reads through counter.
func splitFile(f File, counter *countedFile, emit func(job) bool) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("its parser crashed: %v", p)
		}
	}()
	file, err := f.fsys.Open(f.name)
	if err != nil {
		return err
	}
	defer file.Close()
	counter.File = file
	r, err := bounded.Unpack(counter)
	if err != nil {
		return err
	}
	defer r.Close()
	start, err := r.Peek(512)
	if err != nil && len(start) == 0 && !errors.Is(err, io.EOF) {
		return err
	}
	kind, err := formatOf("", f.name, start)
	if err != nil {
		return err
	}
	if kind.split != nil {
		return kind.split(f, r.Reader, emit)
	}
	body, err := bounded.Read(r, extract.MaxBytes)
	if err != nil {
		return err
	}
	emit(job{size: len(body), run: func(ctx context.Context) Result {
		return resultOf(f.Path, func() (corpus.Document, error) { return kind.extract(ctx, extract.Input{URL: f.URL, Body: body}) })
	}})
	return nil
}

type countedFile struct {
	fs.File
	count int64
}

func (c *countedFile) Read(p []byte) (int, error) {
	n, err := c.File.Read(p)
	c.count += int64(n)
	return n, err
}
