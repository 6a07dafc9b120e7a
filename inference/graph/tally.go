package graph

// Tally holds a value for a few of many numbered keys, such as the nodes that
// a walk reached. It is as quick as an array, and clearing it costs only what
// was touched.
type Tally[K ~int32, V any] struct {
	// Keys are those touched since the last Clear, in the order of first touch.
	Keys []K
	// Values are those of Keys.
	Values []V
	place  []int32 // by key: its index in Keys, plus one
}

// NewTally makes a tally for the keys below size.
func NewTally[K ~int32, V any](size int) *Tally[K, V] {
	return &Tally[K, V]{place: make([]int32, size)}
}

// At touches a key. The pointer is good until another key is touched.
func (t *Tally[K, V]) At(key K) *V {
	if t.place[key] == 0 {
		t.Keys = append(t.Keys, key)
		t.Values = append(t.Values, *new(V))
		t.place[key] = int32(len(t.Keys))
	}
	return &t.Values[t.place[key]-1]
}

// Index is a key's place in Keys, or -1 if it is untouched.
func (t *Tally[K, V]) Index(key K) int { return int(t.place[key]) - 1 }

// Get is a key's value, or zero if it is untouched.
func (t *Tally[K, V]) Get(key K) (value V) {
	if i := t.place[key]; i != 0 {
		value = t.Values[i-1]
	}
	return value
}

// Clear forgets every key.
func (t *Tally[K, V]) Clear() {
	for _, key := range t.Keys {
		t.place[key] = 0
	}
	t.Keys, t.Values = t.Keys[:0], t.Values[:0]
}
