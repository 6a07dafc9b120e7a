package kb

import (
	"bytes"
	"iter"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// scan yields the entries whose keys start with prefix and come after the key
// after, if that is given. They are valid until the transaction ends. A nil
// bucket is empty.
func scan(b *bolt.Bucket, prefix, after []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		if b == nil {
			return
		}
		start := prefix
		if len(after) > 0 && bytes.Compare(after, prefix) >= 0 {
			start = append(bytes.Clone(after), 0)
		}
		c := b.Cursor()
		for k, v := c.Seek(start); k != nil && bytes.HasPrefix(k, prefix); k, v = c.Next() {
			if !yield(k, v) {
				return
			}
		}
	}
}

// follower looks up keys in rising order. For most keys of a bucket that is much
// cheaper than a search for each.
type follower struct {
	cursor     *bolt.Cursor
	key, value []byte
}

func follow(b *bolt.Bucket) *follower {
	f := &follower{cursor: b.Cursor()}
	f.key, f.value = f.cursor.First()
	return f
}

func (f *follower) get(key []byte) []byte {
	for f.key != nil && bytes.Compare(f.key, key) < 0 {
		f.key, f.value = f.cursor.Next()
	}
	if !bytes.Equal(f.key, key) {
		return nil
	}
	return f.value
}

// batch gathers writes to one bucket and applies them in key order, because
// bbolt splits pages only at commit and unsorted inserts take quadratic time.
// A key may be written once.
type batch []entry

// entry with a nil value is a deletion.
type entry struct{ key, value []byte }

// present is the value of an index entry, whose key says everything.
var present = []byte{}

// put doubles a full batch: append alone would copy a large one five times over.
func (w *batch) put(key, value []byte) {
	if len(*w) == cap(*w) {
		*w = slices.Grow(*w, len(*w))
	}
	*w = append(*w, entry{key, value})
}

func (w *batch) delete(key []byte) { w.put(bytes.Clone(key), nil) }

// move replaces one index entry with another. Either may be nil.
func (w *batch) move(from, to []byte) {
	if bytes.Equal(from, to) {
		return
	}
	if from != nil {
		w.delete(from)
	}
	if to != nil {
		w.put(to, present)
	}
}

func (w batch) sort() {
	slices.SortFunc(w, func(x, y entry) int { return bytes.Compare(x.key, y.key) })
}

func (w batch) apply(b *bolt.Bucket) error {
	w.sort()
	if first, _ := b.Cursor().First(); first == nil {
		b.FillPercent = 0.9 // a first load would otherwise leave every page half empty
	}
	for _, e := range w {
		var err error
		if e.value == nil {
			err = b.Delete(e.key)
		} else {
			err = b.Put(e.key, e.value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// replaceAll makes the bucket hold exactly want, and writes only what differs.
func replaceAll(b *bolt.Bucket, want map[string][]byte) error {
	var writes batch
	for key := range scan(b, nil, nil) {
		if want[string(key)] == nil {
			writes.delete(key)
		}
	}
	for key, value := range want {
		if !bytes.Equal(b.Get([]byte(key)), value) {
			writes.put([]byte(key), value)
		}
	}
	return writes.apply(b)
}
