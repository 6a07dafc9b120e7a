package document

import (
	"cmp"
	"maps"
	"slices"
)

// memory is what the labelled documents say of names, which is the only knowledge
// of the world that a model has. Both lists are sorted.
type memory struct {
	// Facts holds the edges between two names, under a hash of both.
	Facts []recollection
	// Roles holds the edge that most often reaches a name from a subject. It tells a
	// country from a town, where the types do not.
	Roles []recollection
}

type recollection struct {
	Key  uint64
	Edge edge
}

func compareRecollections(a, b recollection) int {
	return cmp.Or(cmp.Compare(a.Key, b.Key), a.Edge-b.Edge)
}

// memoryFolds is the number of parts of the training set. Each is read with the
// memory of the others, as a new document will be.
const memoryFolds = 10

// remember learns from the documents outside a fold; from all if it is -1.
func remember(readings []*reading, facts [][]triple, fold int) *memory {
	m, roles := &memory{}, map[recollection]int{}
	for i, r := range readings {
		if i%memoryFolds == fold {
			continue
		}
		for _, f := range facts[i] {
			for _, object := range r.entities[f.object].names {
				roles[recollection{object, 2 * f.relation}]++
				for _, subject := range r.entities[f.subject].names {
					m.Facts = append(m.Facts, recollection{mix(1, subject, object), 2 * f.relation}, recollection{mix(1, object, subject), 2*f.relation + 1})
				}
			}
		}
	}
	slices.SortFunc(m.Facts, compareRecollections)
	m.Facts = slices.Compact(m.Facts)
	m.Roles = slices.SortedFunc(maps.Keys(roles), func(a, b recollection) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), roles[b]-roles[a], a.Edge-b.Edge)
	})
	m.Roles = slices.CompactFunc(m.Roles, func(a, b recollection) bool { return a.Key == b.Key })
	return m
}

// recall appends the edges under a key that are not there yet.
func recall(edges []edge, from []recollection, key uint64) []edge {
	i, _ := slices.BinarySearchFunc(from, key, func(r recollection, key uint64) int { return cmp.Compare(r.Key, key) })
	for ; i < len(from) && from[i].Key == key; i++ {
		if !slices.Contains(edges, from[i].Edge) {
			edges = append(edges, from[i].Edge)
		}
	}
	return edges
}

// between returns the remembered edges from one entity to another.
func (m *memory) between(a, b *entity) (edges []edge) {
	for _, from := range a.names {
		for _, to := range b.names {
			edges = recall(edges, m.Facts, mix(1, from, to))
		}
	}
	return edges
}

// sortOf refines an entity's type by its remembered role. The role of a year or
// of a number says nothing of it.
func (m *memory) sortOf(e *entity) uint64 {
	for _, name := range e.names {
		if roles := recall(nil, m.Roles, name); roles != nil && !e.numeric {
			return mix(e.kind, uint64(roles[0]))
		}
	}
	return e.kind
}
