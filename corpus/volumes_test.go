package corpus

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A volume must be just what a snapshot of its documents alone would be, however
// they were batched, and the volumes together must hold each document once.
func TestVolumesPartTheDocumentsWhateverTheBatches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	name := func() string { return strings.Fields("Oslo Lima Paris Rome wolves oaks 1984")[random.IntN(7)] }
	var docs []Document
	for i := range 40 {
		d := Document{URL: fmt.Sprint("test:", i), Title: name() + " (town)", Text: fmt.Sprintf("%s is a town near %s. We saw %s on day %d.", name(), name(), name(), i)}
		if i%3 == 0 {
			d.Tables = []Table{{Heading: "Places", Header: []string{"Town", "Near"}, Rows: [][]string{{name(), name()}, {name(), name()}}}}
		}
		docs = append(docs, d)
	}
	gone := Document{URL: "test:gone", Text: "Berlin is a town near Oslo."}
	var want [][]DocID
	for range 4 {
		mixed := append(slices.Clone(docs), gone, docs[7])
		random.Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
		store := must(Open(t.TempDir()))
		var ids []SegmentID
		for batch := range slices.Chunk(mixed, 1+random.IntN(12)) {
			ids = append(ids, must(store.Write(t.Context(), batch)))
		}
		volumes := must(store.Divide(t.Context(), ids, func(id DocID) bool { return id != gone.ID() }, Division{Whole: 120, First: 80, Further: 40, Subjects: map[string]bool{"oslo": true}}))
		var got [][]DocID
		for i := range volumes.Len() {
			volume := must(volumes.Snapshot(t.Context(), i, Naming{}))
			var held []DocID
			for _, d := range volume.docs {
				if held = append(held, d.record().id); i > 0 && d.labels.at(d.record().title) == "Oslo (town)" {
					t.Errorf("volume %d has a document about a subject", i)
				}
			}
			direct := must(store.Snapshot(t.Context(), ids, func(id DocID) bool { return slices.Contains(held, id) }))
			if a, b := describeAll(t, volume), describeAll(t, direct); !slices.Equal(a, b) || !slices.Equal(cellQuotes(volume), cellQuotes(direct)) {
				t.Errorf("volume %d:\n got %q\nwant %q", i, a, b)
			}
			got = append(got, held)
			volume.Close()
			direct.Close()
		}
		volumes.Close()
		if all := slices.Concat(got...); len(got) < 3 || len(all) != len(docs) || len(slices.Compact(slices.Sorted(slices.Values(all)))) != len(docs) {
			t.Fatalf("%d volumes hold %d documents", len(got), len(all))
		}
		if want != nil && !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("got  %v\nwant %v", got, want)
		}
		want = got
	}
}

func cellQuotes(s *Snapshot) (quotes []string) {
	for i := range s.grids.cells {
		quotes = append(quotes, fmt.Sprint(s.quoteSite(cellSite(int32(i)))))
	}
	return quotes
}
