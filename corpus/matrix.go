package corpus

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"nell/internal/parallel"
)

// Matrix counts features by row. Rows are names or pairs. A feature has a
// readable text, and each entry leads back to a sentence or a table row.
type Matrix struct {
	starts  []int32
	entries []Entry
	keys    []uint64
	byKey   map[uint64]int32
	columns groups // rows by feature

	lexicon *lexicon
	extract extractor
	quote   func(site int32) Quote
}

// Entry says in how many documents a row has a feature.
type Entry struct {
	Feature int32
	Count   int32
	site    int32 // the first place where it does
}

// extractor gives a sink the features of one row, in the order of documents.
type extractor func(row int32, out *sink)

// sink takes features. It keeps their keys, or the text of the one sought.
type sink struct {
	lexicon   *lexicon
	found     []found
	site, doc int32
	buffer    []word
	keyOf     func([]word) uint64 // if set, it stands in for the lexicon's key

	spelling bool
	sought   uint64
	text     string
}

type found struct {
	key       uint64
	site, doc int32 // once merged, doc is the number of documents
}

// at says where the features that follow were found.
func (o *sink) at(site, doc int32) { o.site, o.doc = site, doc }

func (o *sink) words(words ...word) {
	if o.keyOf != nil {
		o.keep(o.keyOf(words))
	} else if o.keep(o.lexicon.key(words)) {
		o.text = o.lexicon.spell(words)
	}
}

func (o *sink) label(text string) {
	if o.keep(Key(text)) {
		o.text = text
	}
}

// keep reports whether the feature's text is wanted.
func (o *sink) keep(key uint64) bool {
	if !o.spelling {
		o.found = append(o.found, found{key, o.site, o.doc})
	}
	return o.spelling && key == o.sought && o.text == ""
}

// merge leaves one entry for each feature found since from.
func (o *sink) merge(from int) {
	row := o.found[from:]
	slices.SortFunc(row, func(a, b found) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return cmp.Compare(a.site, b.site)
	})
	o.found = o.found[:from]
	for i, lastDoc := 0, int32(-1); i < len(row); i++ {
		f := row[i]
		if len(o.found) == from || o.found[len(o.found)-1].key != f.key {
			o.found = append(o.found, found{f.key, f.site, 1})
		} else if f.doc != lastDoc {
			o.found[len(o.found)-1].doc++
		}
		lastDoc = f.doc
	}
}

const matrixChunk = 4096

// namedFeatures, as minRows, keeps every feature, and takes its key for a Name.
const namedFeatures = 0

// newMatrix extracts every row, and keeps the features that about minRows have.
func (s *Snapshot) newMatrix(ctx context.Context, rows int, minRows uint8, extract extractor, quote func(int32) Quote) (*Matrix, error) {
	t := &Matrix{starts: make([]int32, rows+1), byKey: map[uint64]int32{}, lexicon: &s.words, extract: extract, quote: quote}
	chunks := make([][]found, parallel.Count(rows, matrixChunk))
	err := parallel.Chunks(ctx, rows, matrixChunk, func(chunk, lo, hi int) {
		out := sink{lexicon: &s.words}
		for row := lo; row < hi; row++ {
			from := len(out.found)
			extract(int32(row), &out)
			out.merge(from)
			t.starts[row+1] = int32(len(out.found) - from)
		}
		chunks[chunk] = slices.Clone(out.found)
	})
	if err != nil {
		return nil, err
	}
	frequent, size := frequentKeys(chunks, minRows)
	number := t.number
	if minRows == namedFeatures {
		t.keys, number = make([]uint64, s.Len()), func(key uint64) int32 { return int32(key) }
	}
	t.entries = make([]Entry, 0, size)
	rowOf := make([]int32, 0, size)
	for row := range rows {
		if row%matrixChunk == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		chunk := &chunks[row/matrixChunk]
		for _, f := range (*chunk)[:t.starts[row+1]] {
			if frequent(f.key) {
				t.entries, rowOf = append(t.entries, Entry{number(f.key), f.doc, f.site}), append(rowOf, int32(row))
			}
		}
		if *chunk = (*chunk)[t.starts[row+1]:]; len(*chunk) == 0 {
			*chunk = nil
		}
		t.starts[row+1] = int32(len(t.entries))
	}
	t.columns = groupBy(len(t.keys), len(t.entries), func(i int) int32 { return t.entries[i].Feature })
	for i, entry := range t.columns.items {
		t.columns.items[i] = rowOf[entry]
	}
	return t, ctx.Err()
}

// frequentKeys counts keys in hashed counters, so a few rare ones pass too. It
// returns the test, and how many entries pass it.
func frequentKeys(chunks [][]found, minRows uint8) (frequent func(uint64) bool, size int) {
	total := 0
	for _, chunk := range chunks {
		total += len(chunk)
	}
	if minRows <= 1 {
		return func(uint64) bool { return true }, total
	}
	width := bits.Len(uint(total)) + 1
	counters := make([]uint8, 1<<width)
	slot := func(key uint64) *uint8 { return &counters[key*0x9e3779b97f4a7c15>>(64-width)] }
	for _, chunk := range chunks {
		for _, f := range chunk {
			switch c := slot(f.key); *c {
			case minRows:
				size++
			case minRows - 1:
				size += int(minRows)
				fallthrough
			default:
				*c++
			}
		}
	}
	return func(key uint64) bool { return *slot(key) == minRows }, size
}

func (t *Matrix) number(key uint64) int32 {
	feature, ok := t.byKey[key]
	if !ok {
		feature = int32(len(t.keys))
		t.byKey[key], t.keys = feature, append(t.keys, key)
	}
	return feature
}

// Rows returns how many rows there are.
func (t *Matrix) Rows() int { return len(t.starts) - 1 }

// Features returns how many features there are.
func (t *Matrix) Features() int { return len(t.keys) }

// Row returns a row's entries.
func (t *Matrix) Row(row int32) []Entry { return t.entries[t.starts[row]:t.starts[row+1]] }

// Column returns the rows that have a feature, in order.
func (t *Matrix) Column(feature int32) []int32 { return t.columns.of(feature) }

// Key returns the Key of a feature's text.
func (t *Matrix) Key(feature int32) uint64 { return t.keys[feature] }

// Feature returns the feature with a Key.
func (t *Matrix) Feature(key uint64) (feature int32, ok bool) {
	feature, ok = t.byKey[key]
	return feature, ok
}

// Text spells a feature. It extracts a row again, so keep what it returns.
func (t *Matrix) Text(feature int32) string {
	out := sink{lexicon: t.lexicon, spelling: true, sought: t.keys[feature]}
	rows := t.Column(feature)
	shortest := slices.MinFunc(rows[max(0, len(rows)-16):], func(a, b int32) int { return len(t.Row(a)) - len(t.Row(b)) })
	t.extract(shortest, &out)
	return out.text
}

// Quote returns the first place where an entry was found.
func (t *Matrix) Quote(e Entry) Quote { return t.quote(e.site) }

// SamePlace reports whether two entries were first found in one place.
func (e Entry) SamePlace(other Entry) bool { return e.site == other.site }
