package kb

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	bolt "go.etcd.io/bbolt"
)

func TestSkimIsAllWithoutTheProse(t *testing.T) {
	s, outcome, random := newStore(t), cities(300), rand.New(rand.NewPCG(1, 1))
	for i := range outcome.Beliefs {
		b := &outcome.Beliefs[i]
		b.Promoted, b.Evidence = i%3 > 0, make([]Evidence, random.IntN(4))
		for v := range b.Evidence {
			for range random.IntN(3) {
				b.Evidence[v].Witnesses = append(b.Evidence[v].Witnesses, Witness{
					Pattern: fmt.Sprint(random.IntN(5)), Quote: "a quote", URL: "test:", Spans: [][2]int{{0, 1}},
					Document: random.Uint64(), Premises: slices.Repeat([]Fact{b.Fact}, random.IntN(2)),
				})
			}
		}
	}
	must(s.Commit(outcome, Basis{}))
	var want, got []string
	for _, b := range all(s.Reader, Query{Status: Both, Evidence: true}) {
		for _, e := range b.Evidence {
			for i, w := range e.Witnesses {
				e.Witnesses[i] = Witness{Pattern: w.Pattern, Document: w.Document, Premises: w.Premises}
			}
		}
		b.Reason = ""
		want = append(want, fmt.Sprintf("%#v", b.Fact)+fmt.Sprint(b.Promoted, b.Confidence, b.Origin, b.Reason, b.Evidence))
	}
	for b, err := range s.Skim() {
		check(err)
		got = append(got, fmt.Sprintf("%#v", b.Fact)+fmt.Sprint(b.Promoted, b.Confidence, b.Origin, b.Reason, b.Evidence))
	}
	if len(got) != 300 || !slices.Equal(got, want) {
		t.Errorf("got  %.600q\nwant %.600q", got, want)
	}
}

func TestCheckFindsAnIndexEntryThatIsAnothers(t *testing.T) {
	s := newStore(t)
	must(s.Commit(cities(50), Basis{}))
	for _, index := range []bucket{objectsBucket, ranksBucket, recentBucket, evidenceBucket} {
		key, value := index.first(s)
		other := append(slices.Clone(key), 'x')
		move := func(from, to []byte) {
			check(s.update(func(tx *bolt.Tx) error { return errors.Join(index.in(tx).Delete(from), index.in(tx).Put(to, value)) }))
		}
		move(key, other)
		if _, err := s.Check(); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s: %v", index, err)
		}
		move(other, key)
	}
}

func (b bucket) first(s *Store) (key, value []byte) {
	check(s.view(func(tx *bolt.Tx) error {
		k, v := b.in(tx).Cursor().First()
		key, value = slices.Clone(k), slices.Clone(v)
		return nil
	}))
	return key, value
}

func TestImportsCountAsTheSetOfTheirFacts(t *testing.T) {
	whole, parts, random := newStore(t), newStore(t), rand.New(rand.NewPCG(2, 2))
	var facts []Fact
	for i := range 6 {
		part := Import{Name: fmt.Sprint(i)}
		for range i * 7 {
			part.Facts = append(part.Facts, member(fmt.Sprint("Town ", random.IntN(60)), "city"))
		}
		check(parts.Import(part))
		facts = append(facts, part.Facts...)
	}
	check(whole.Import(Import{Name: "all", Facts: facts}))
	want, got, brief := must(whole.Inputs()), must(parts.Inputs()), must(parts.BriefInputs())
	if len(want.Imported) != len(all(whole.Reader, Query{})) || !slices.Equal(got.Imported, want.Imported) {
		t.Errorf("got  %v\nwant %v", got.Imported, want.Imported)
	}
	if brief.Fingerprint != want.Fingerprint || brief.Imported != nil {
		t.Errorf("in brief: %+v", brief)
	}
	check(parts.Import(Import{Name: "more", Proposed: cities(1).Beliefs}))
	if must(parts.BriefInputs()).Fingerprint == want.Fingerprint {
		t.Error("a candidate leaves the fingerprint as it was")
	}
}

func TestChangesThatCancelAreNoNetChange(t *testing.T) {
	s := newStore(t)
	must(s.Commit(cities(3), Basis{}))
	second := must(s.Commit(cities(1), Basis{}))
	third := must(s.Commit(cities(2), Basis{}))
	for _, c := range []struct{ after, through, want uint64 }{
		{0, second.LastChange, 1}, {0, third.LastChange, 2}, {second.ChangesAfter, third.LastChange, 1}, {third.LastChange, third.LastChange, 0},
	} {
		if changes, partial, err := s.NetChanges(c.after, c.through); err != nil || partial || uint64(len(changes)) != c.want {
			t.Errorf("%+v: %v, %t, %v", c, changes, partial, err)
		}
	}
}
