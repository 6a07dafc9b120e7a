package corpus

import (
	"reflect"
	"sync"
)

// derived holds what learners have computed from a snapshot, one value of each type.
type derived struct{ slots sync.Map }

type slot[T any] struct {
	mu    sync.Mutex
	owner any
	value T
}

// Derive builds a value from a snapshot once for its owner, and lets it live only
// as long as the snapshot does. Another owner's value of that type replaces it.
func Derive[T any](s *Snapshot, owner any, build func() (T, error)) (_ T, err error) {
	stored, _ := s.derived.slots.LoadOrStore(reflect.TypeFor[T](), &slot[T]{})
	kept := stored.(*slot[T])
	kept.mu.Lock()
	defer kept.mu.Unlock()
	if kept.owner != owner {
		kept.owner = nil
		if kept.value, err = build(); err == nil {
			kept.owner = owner
		}
	}
	return kept.value, err
}
