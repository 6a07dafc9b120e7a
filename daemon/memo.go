package daemon

import (
	"sync"

	"nell/kb"
	"nell/ontology"
)

// memos keep what nearly every page needs, and is slow to decode once there are
// thousands of verdicts or hundreds of predicates.
type memos struct {
	predicates memo[[]Predicate]
	rulings    memo[map[Claim]kb.Verdict]
	names      memo[[]NameVerdict]
	audit      memo[*AuditReport]
	proposals  memo[[]Proposal]
}

// memo holds a result until the next write to the store. Callers share it, and
// must not change it.
type memo[T any] struct {
	mu       sync.Mutex
	write    int
	ontology *ontology.Ontology
	value    T
}

func (m *memo[T]) get(d *Daemon, compute func() (T, error)) (value T, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	write, err := d.KB.LastWrite()
	if o := d.Ontology(); err == nil && (write != m.write || o != m.ontology) {
		if value, err = compute(); err == nil {
			m.write, m.ontology, m.value = write, o, value
		}
	}
	return m.value, err
}
