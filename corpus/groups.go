package corpus

import (
	"context"
	"sync"
)

// groups lists the items that have each key.
type groups struct{ starts, items []int32 }

// groupBy sorts the items [0, n) by their key, stably. A negative key leaves an
// item out.
func groupBy(keys, n int, key func(i int) int32) groups {
	g := groups{starts: make([]int32, keys+2)}
	for i := range n {
		if k := key(i); k >= 0 {
			g.starts[k+2]++
		}
	}
	for k := 2; k < len(g.starts); k++ {
		g.starts[k] += g.starts[k-1]
	}
	g.items = make([]int32, g.starts[keys+1])
	for i := range n {
		if k := key(i); k >= 0 {
			g.items[g.starts[k+1]] = int32(i)
			g.starts[k+1]++
		}
	}
	return g
}

func (g groups) of(key int32) []int32 { return g.items[g.starts[key]:g.starts[key+1]] }

// addKey makes room for one more key, which has no items.
func (g *groups) addKey() { g.starts = append(g.starts, int32(len(g.items))) }

// Spread returns at most limit of the items, evenly spaced.
func Spread[T any](items []T, limit int) []T {
	if len(items) <= limit {
		return items
	}
	some := make([]T, limit)
	for i := range some {
		some[i] = items[i*len(items)/limit]
	}
	return some
}

// lazy holds a value that is built on first use. A failure is not kept.
type lazy[T any] struct {
	mu    sync.Mutex
	built bool
	value T
}

func (l *lazy[T]) get(ctx context.Context, build func(context.Context) (T, error)) (_ T, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.built {
		l.value, err = build(ctx)
		l.built = err == nil
	}
	return l.value, err
}
