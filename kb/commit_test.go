package kb

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"
)

var oddNames = []string{"Paris", "paris", "Côte d'Ivoire", "a\x00b", "a\x01", "a", "a b", "東京", "city", "]%\\\"\n"}

func randomOutcome(r *rand.Rand) (outcome Outcome, want map[Fact]Belief) {
	want = map[Fact]Belief{}
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	for range r.IntN(60) {
		fact := member(pick(oddNames...), pick("city", "river"))
		if r.IntN(2) == 0 {
			fact.Predicate, fact.Object = pick("near", "in"), Value{Kind: KindEntity, Name: pick(oddNames...)}
		}
		fact.Subject.Sense = pick("", "", "river")
		want[fact] = learned(fact, float64(80+r.IntN(21))/100)
	}
	return Outcome{Beliefs: slices.Collect(maps.Values(want))}, want
}

// Every query, through whichever index, agrees with a filter over a map.
func TestCommitsAndQueriesAgreeWithAModel(t *testing.T) {
	s, r := newStore(t), rand.New(rand.NewPCG(1, 2))
	since, fromFeed, lastChange := map[Fact]int{}, map[Fact]bool{}, uint64(0)
	for iteration := 1; iteration <= 40; iteration++ {
		outcome, want := randomOutcome(r)
		must(s.Commit(outcome, Basis{}))
		must(s.Check())
		maps.DeleteFunc(since, func(f Fact, _ int) bool { return !want[f].Promoted })
		for fact, b := range want {
			if b.Promoted {
				since[fact] = cmp.Or(since[fact], iteration)
			}
			b.Iteration = since[fact]
			want[fact] = b
		}
		for _, change := range must(s.Changes(lastChange, 1000)) {
			fromFeed[change.Fact], lastChange = change.Promoted, change.ID
		}
		for fact, promoted := range fromFeed {
			if promoted != want[fact].Promoted {
				t.Fatalf("the feed has %q wrong", fact)
			}
		}
		for range 30 {
			pick := func(from ...string) string { return append(from, make([]string, len(from))...)[r.IntN(2*len(from))] }
			compareQuery(t, s, want, Query{
				Subject: pick(oddNames...), Predicate: pick("city", "near", IsA), Object: pick(oddNames...),
				Status: Status(r.IntN(3)), MinConfidence: float64(75+r.IntN(25)) / 100, Evidence: true, Limit: 1 + r.IntN(5),
			})
		}
	}
}

func compareQuery(t *testing.T, s *Store, model map[Fact]Belief, q Query) {
	t.Helper()
	want, got := maps.Clone(model), map[Fact]Belief{}
	maps.DeleteFunc(want, func(_ Fact, b Belief) bool { return !q.matches(&b) })
	for more := true; more; more = q.After != "" {
		page := must(s.Find(q))
		for _, b := range page.Beliefs {
			if _, twice := got[b.Fact]; twice {
				t.Fatalf("%+v gives %q twice", q, b.Fact)
			}
			got[b.Fact] = b
		}
		q.After = page.Next
	}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%+v:\n got %v\nwant %v", q, got, want)
	}
}

func TestCommitWritesOnlyWhatChanged(t *testing.T) {
	s, outcome := newStore(t), cities(5000)
	pagesWritten := func() int64 {
		before := s.db.Stats()
		must(s.Commit(outcome, Basis{}))
		after := s.db.Stats()
		return after.TxStats.GetPageCount() - before.TxStats.GetPageCount()
	}
	first := pagesWritten()
	for i := range outcome.Beliefs {
		outcome.Beliefs[i].Confidence += 0.001
	}
	outcome.Beliefs[7].Confidence = 0.99
	if second := pagesWritten(); second > 25 || first < 250 {
		t.Errorf("the commits wrote %d and %d pages", first, second)
	}
}

func TestFailedCommitChangesNothing(t *testing.T) {
	s := newStore(t)
	must(s.Commit(cities(10), Basis{}))
	s.db.MaxSize = 2 << 20
	if _, err := s.Commit(cities(20000), Basis{}); err == nil {
		t.Fatal("the commit fitted")
	}
	if n, state := len(all(s.Reader, Query{})), must(s.State()); n != 10 || state.Iteration != 1 {
		t.Errorf("%d beliefs at iteration %d", n, state.Iteration)
	}
}

func TestOversizedFactCostsOnlyItself(t *testing.T) {
	s, outcome := newStore(t), cities(3)
	outcome.Beliefs[1].Subject.Name = strings.Repeat("x", 50_000)
	if iteration := must(s.Commit(outcome, Basis{})); iteration.Beliefs != 2 {
		t.Errorf("%d beliefs", iteration.Beliefs)
	}
}

func TestHistoryIsBounded(t *testing.T) {
	s := newStore(t)
	for i := range 30 {
		must(s.Commit(cities(i%2*5), Basis{Advance: MaxIterations / 10}))
	}
	history, changes := must(s.Iterations()), must(s.Changes(0, 1000))
	if len(history) != 10 || len(must(s.Growth("city"))) != 10 || history[9].Number != 3*MaxIterations {
		t.Errorf("history: %+v", history)
	}
	if len(changes) != 50 || changes[0].ID != history[0].ChangesAfter+1 {
		t.Errorf("%d changes, from %+v", len(changes), changes[0])
	}
}

func TestSearchIsBlindToCaseAndAccents(t *testing.T) {
	s := newStore(t)
	must(s.Commit(Outcome{Beliefs: []Belief{learned(member("Côte d'Ivoire", "country"), 1), learned(member("São Paulo", "city"), 1)}}, Basis{}))
	for query, want := range map[string]string{"cote D": "Côte d'Ivoire", "IVOI": "Côte d'Ivoire", "paul": "São Paulo"} {
		if found := must(s.Search(query, 5)); len(found) != 1 || found[0].Name != want {
			t.Errorf("%s: %v", query, found)
		}
	}
	must(s.Commit(Outcome{}, Basis{}))
	if found := must(s.Search("paul", 5)); len(found) > 0 {
		t.Errorf("a forgotten name is found: %v", found)
	}
}

func TestForeignCursorIsRefused(t *testing.T) {
	if _, err := newStore(t).Find(Query{Subject: "Paris", After: "bm9uc2Vuc2U"}); !errors.Is(err, ErrBadCursor) {
		t.Errorf("Find: %v", err)
	}
}

// The example of docs/formats.md.
func TestStoredFormOfABelief(t *testing.T) {
	s := newStore(t)
	must(s.Commit(Outcome{Beliefs: []Belief{learned(member("Lyon", "city"), 0.97)}}, Basis{}))
	check(s.view(func(tx *bolt.Tx) error {
		key, record := beliefsBucket.in(tx).Cursor().First()
		if string(key) != "Lyon\x00is_a\x00city\x00category\x00\x00\x00" || string(record) != "\x01\x00\x61\x01\x04read\x0ftwo views agree\x00\x00" {
			t.Errorf("%q: %q", key, record)
		}
		return nil
	}))
}

func FuzzDecodeWhole(f *testing.F) {
	b := learned(member("Lyon", "city"), 0.97)
	b.Evidence[0].Witnesses[0] = Witness{Spans: [][2]int{{1, 2}}, Date: time.Unix(1e9, 0), Premises: []Fact{b.Fact}, Document: 7}
	f.Add(b.key(), encodeWhole(&b))
	f.Fuzz(func(t *testing.T, key, data []byte) {
		_, _ = decodeChange(numberKey(1), data) // it must not crash
		first, err := decodeWhole(key, data)
		if err != nil {
			return
		}
		if again, err := decodeWhole(first.key(), encodeWhole(&first)); err != nil || again.Fact != first.Fact || len(again.Evidence) != len(first.Evidence) {
			t.Errorf("%+v came back as %+v, %v", first, again, err)
		}
	})
}

func BenchmarkCommit(b *testing.B) {
	for _, n := range []int{10_000, 100_000, 1_000_000} {
		outcome := cities(n)
		b.Run(fmt.Sprint("first/", n), func(b *testing.B) {
			for b.Loop() {
				must(newStore(b).Commit(outcome, Basis{}))
			}
		})
		b.Run(fmt.Sprint("unchanged/", n), func(b *testing.B) {
			s := newStore(b)
			must(s.Commit(outcome, Basis{}))
			for b.Loop() {
				must(s.Commit(outcome, Basis{}))
			}
		})
	}
}
