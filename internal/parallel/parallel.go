// Package parallel spreads numbered jobs over the cores. A job writes only to
// its own slot, so results do not depend on how many cores there are.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// For calls job(i) for each i in [0, n). It stops early when ctx ends, and
// returns a job's panic as an error.
func For(ctx context.Context, n int, job func(i int)) error {
	g, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range max(1, min(n, runtime.GOMAXPROCS(0))) {
		g.Go(func() (err error) {
			defer func() {
				if p := recover(); p != nil {
					err = fmt.Errorf("internal error: %v\n%s", p, debug.Stack())
				}
			}()
			for ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= n {
					return nil
				}
				job(i)
			}
			return ctx.Err()
		})
	}
	return g.Wait()
}

// Chunks calls job for consecutive ranges of [0, n), each of at most size.
// There are Count(n, size) of them, and job gets the number of its own.
func Chunks(ctx context.Context, n, size int, job func(chunk, lo, hi int)) error {
	return For(ctx, Count(n, size), func(i int) { job(i, i*size, min(n, (i+1)*size)) })
}

// Count returns how many ranges Chunks makes.
func Count(n, size int) int { return (n + size - 1) / size }
