package kb

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func addSource(s *Store, location string, kind SourceKind) uint64 {
	source, _, err := s.AddSource(Source{Location: location, Kind: kind})
	return must(source, err).ID
}

func hold(source uint64, url string, ids ...uint64) Reading {
	return Reading{Source: source, Item: Item{URL: url, Fate: FateRead}, IDs: ids}
}

var tenDocuments = []Segment{{ID: "s", Documents: []uint64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}}}

func TestDocumentLivesWhileAnItemHoldsIt(t *testing.T) {
	s := newStore(t)
	a, b, long := addSource(s, "/a", SourceFiles), addSource(s, "/b", SourceFiles), strings.Repeat("u", 40_000)
	for _, step := range []struct {
		name     string
		readings []Reading
		want     []uint64
	}{
		{"read", []Reading{hold(a, "x", 2, 1), hold(a, long, 3), hold(b, "x", 2)}, []uint64{1, 2, 3}},
		{"edited", []Reading{hold(a, "x", 4)}, []uint64{2, 3, 4}},
		{"outage", []Reading{{Source: a, Item: Item{URL: "x", Fate: FateFailed}, Keep: true}}, []uint64{2, 3, 4}},
		{"deleted", []Reading{{Source: a, Item: Item{URL: long}, Gone: true}}, []uint64{2, 4}},
		{"unknown source", []Reading{hold(99, "x", 9)}, []uint64{2, 4}},
	} {
		check(s.Record(Intake{Segments: tenDocuments, Readings: step.readings}))
		if got := must(s.Contents()).Documents; !slices.Equal(got, step.want) {
			t.Errorf("%s: %v, want %v", step.name, got, step.want)
		}
	}
	if source := must(s.Source(a)); source.Documents != 1 || !reflect.DeepEqual(source.Fates, map[Fate]int{FateFailed: 1}) {
		t.Errorf("summary: %+v", source)
	}
	check(s.RemoveSource(a))
	if got := must(s.Contents()).Documents; !slices.Equal(got, []uint64{2}) {
		t.Errorf("after removal: %v", got)
	}
}

func TestRereadingTheSameTextWakesNothing(t *testing.T) {
	s := newStore(t)
	in := Intake{Segments: tenDocuments, Readings: []Reading{hold(addSource(s, "/a", SourceFiles), "x", 1)}}
	check(s.Record(in))
	revision := must(s.Revision())
	check(s.Record(in))
	if must(s.Revision()) != revision {
		t.Error("the revision moved")
	}
}

func TestQuoteOfAWithdrawnDocumentVanishesAndStaysAway(t *testing.T) {
	s, b := newStore(t), learned(lyon, 0.95)
	source := addSource(s, "/a", SourceFiles)
	b.Evidence[0].Witnesses = []Witness{{Document: 1}, {Document: 2}, {Pattern: "shape"}}
	check(s.Record(Intake{Segments: tenDocuments, Readings: []Reading{hold(source, "x", 1, 2)}}))
	basis := must(s.Inputs()).Basis()
	must(s.Commit(Outcome{Beliefs: []Belief{b}}, basis))
	check(s.Record(Intake{Readings: []Reading{hold(source, "x", 2)}}))
	check(s.Retract())
	for range 2 {
		if got := must(s.Belief(lyon)).Evidence[0].Witnesses; !reflect.DeepEqual(got, b.Evidence[0].Witnesses[1:]) {
			t.Fatalf("witnesses: %v", got)
		}
		must(s.Commit(Outcome{Beliefs: []Belief{b}}, basis)) // a pass that began before the edit
	}
}

func TestSampleLeavesWithAllItTaught(t *testing.T) {
	for name, arrive := range map[string]func(*Store){
		"source": func(s *Store) { addSource(s, "/a", SourceFiles) },
		"import": func(s *Store) { check(s.Import(Import{Name: "facts.csv", Facts: []Fact{gotham}})) },
	} {
		s, outcome := newStore(t), cities(3)
		check(s.Record(Intake{Segments: tenDocuments, Readings: []Reading{hold(addSource(s, "sample:", SourceSample), "x", 1)}}))
		basis := must(s.Inputs()).Basis()
		must(s.Commit(outcome, basis))
		arrive(s)
		if _, err := s.Commit(outcome, basis); !errors.Is(err, ErrSampleGone) {
			t.Errorf("%s: a pass over the sample committed: %v", name, err)
		}
		if in := must(s.Inputs()); in.Sample || len(in.Documents)+len(all(s.Reader, Query{Status: Both})) > len(in.Imported) {
			t.Errorf("%s: something of the sample is left", name)
		}
	}
}
