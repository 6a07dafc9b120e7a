package kb

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"
)

// newStore returns an empty store that must pass Check when the test ends.
func newStore(t testing.TB) *Store {
	t.Helper()
	s := must(Open(filepath.Join(t.TempDir(), "kb.db")))
	t.Cleanup(func() {
		if _, err := s.Check(); err != nil {
			t.Error(err)
		}
		_ = s.Close()
	})
	return s
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func member(name, category string) Fact {
	return Fact{Subject: Entity{Name: name}, Predicate: IsA, Object: Value{Kind: KindCategory, Name: category}}
}

func learned(fact Fact, confidence float64) Belief {
	return Belief{
		Fact: fact, Promoted: confidence >= 0.9, Confidence: confidence, Origin: OriginRead, Reason: "two views agree",
		Evidence: []Evidence{{View: "cpl", Score: confidence, Share: 1, Witnesses: []Witness{{Quote: "cities such as " + fact.Subject.Name}}}},
	}
}

func cities(n int) (outcome Outcome) {
	for i := range n {
		outcome.Beliefs = append(outcome.Beliefs, learned(member(fmt.Sprintf("Town %x", uint32(i)*2654435761), "city"), 0.95))
	}
	return outcome
}

func all(r Reader, q Query) (beliefs []Belief) {
	for b, err := range r.All(q) {
		beliefs = append(beliefs, must(b, err))
	}
	return beliefs
}

// soundFile returns the bytes of a store with some beliefs, and no slack at the end.
func soundFile(t *testing.T) []byte {
	s := newStore(t)
	must(s.Commit(cities(500), Basis{}))
	view := must(s.Snapshot())
	defer view.Close()
	var file bytes.Buffer
	must(view.WriteTo(&file))
	return file.Bytes()
}

func TestDamagedFileIsRefusedAndLeftAlone(t *testing.T) {
	sound, page := soundFile(t), os.Getpagesize()
	for name, damaged := range map[string][]byte{
		"empty":           {},
		"cut in a header": sound[:100],
		"cut to 2 pages":  sound[:2*page],
		"cut in half":     sound[:len(sound)/2],
		"last page gone":  sound[:len(sound)-page],
		"headers zeroed":  append(make([]byte, 2*page), sound[2*page:]...),
		"body zeroed":     append(bytes.Clone(sound[:2*page]), make([]byte, len(sound)-2*page)...),
		"some other file": bytes.Repeat([]byte("not a database\n"), 5000),
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "kb.db")
			check(os.WriteFile(path, damaged, 0o600))
			for range 2 { // the first attempt must not leave it locked
				if _, err := Open(path); !errors.Is(err, ErrDamaged) {
					t.Errorf("Open: %v, want ErrDamaged", err)
				}
			}
			if !bytes.Equal(must(os.ReadFile(path)), damaged) {
				t.Error("the file was changed")
			}
		})
	}
}

// Whichever page is lost, either that is reported or it was a free one.
func TestLostPageIsReported(t *testing.T) {
	sound, page := soundFile(t), os.Getpagesize()
	random, reported := rand.NewChaCha8([32]byte{1}), 0
	for at := 2 * page; at < len(sound); at += page {
		damaged, path := bytes.Clone(sound), filepath.Join(t.TempDir(), "kb.db")
		if clear(damaged[at : at+page]); at/page%2 == 0 {
			must(random.Read(damaged[at : at+page]))
		}
		check(os.WriteFile(path, damaged, 0o600))
		s, err := Open(path)
		if err == nil {
			if _, err = s.Check(); err == nil && len(all(s.Reader, Query{Evidence: true})) != 500 {
				t.Errorf("page %d: beliefs are lost and Check passes", at/page)
			}
			check(s.Close())
		}
		if err != nil {
			reported++
		}
		if err != nil && !errors.Is(err, ErrDamaged) || !bytes.Equal(must(os.ReadFile(path)), damaged) {
			t.Errorf("page %d: %v, or the file was changed", at/page, err)
		}
	}
	if reported < len(sound)/page/2 {
		t.Errorf("only %d of %d pages were missed", reported, len(sound)/page)
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kb.db")
	s := must(Open(path))
	check(s.update(func(tx *bolt.Tx) error { return putJSON(metaBucket.in(tx), versionKey, Version+1) }))
	check(s.Close())
	if _, err := Open(path); !errors.Is(err, ErrNewerFormat) || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("Open: %v", err)
	}
}

func TestSecondOpenFailsRatherThanWaits(t *testing.T) {
	if _, err := Open(newStore(t).path); !errors.Is(err, ErrLocked) {
		t.Errorf("Open: %v, want ErrLocked", err)
	}
}

// With bbolt's default map this would deadlock: growing it waits for the reader.
func TestOpenReaderDoesNotStallTheWriter(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot reserve the map")
	}
	s := newStore(t)
	view := must(s.Snapshot())
	defer view.Close()
	must(s.Commit(cities(5000), Basis{}))
	if then, now := len(all(view.Reader, Query{})), len(all(s.Reader, Query{})); then != 0 || now != 5000 {
		t.Errorf("the snapshot has %d beliefs and the store %d", then, now)
	}
}

// Unsorted inserts are quadratic in bbolt, and leave pages half empty.
func TestFirstLoadFillsItsPages(t *testing.T) {
	s := newStore(t)
	must(s.Commit(cities(5000), Basis{}))
	check(s.view(func(tx *bolt.Tx) error {
		if stats := beliefsBucket.in(tx).Stats(); 10*stats.LeafInuse < 8*stats.LeafAlloc {
			t.Errorf("leaves use %d of %d bytes", stats.LeafInuse, stats.LeafAlloc)
		}
		return nil
	}))
}

func TestCompactGivesSpaceBackAndKeepsTheLock(t *testing.T) {
	s, large := newStore(t), cities(2000)
	for i := range large.Beliefs {
		large.Beliefs[i].Evidence[0].Witnesses[0].Quote = strings.Repeat("long ", 2000)
	}
	must(s.Commit(large, Basis{}))
	must(s.Commit(cities(10), Basis{}))
	revision := must(s.Revision())
	check(s.SetOntology(OntologyFile{Text: []byte("x")}))
	before := must(os.Stat(s.path)).Size()
	check(s.Compact())
	if after := must(os.Stat(s.path)).Size(); after > before/4 {
		t.Errorf("%d bytes became %d", before, after)
	}
	if _, err := Open(s.path); !errors.Is(err, ErrLocked) {
		t.Errorf("Open: %v, want ErrLocked", err)
	}
	if len(all(s.Reader, Query{})) != 10 || must(s.Revision()) != revision+1 {
		t.Error("beliefs or the revision were lost")
	}
}

func TestRestoreReplacesEverything(t *testing.T) {
	path := filepath.Join(t.TempDir(), "copy.db")
	check(os.WriteFile(path, soundFile(t), 0o600))
	s := newStore(t)
	must(s.Judge(Verdict{Fact: new(member("Gotham", "city")), True: true}))
	first, _, err := s.AddSource(Source{Location: "/a"})
	check(err)
	revision := must(s.Revision())
	check(s.Restore(path))
	second, _, err := s.AddSource(Source{Location: "/b"})
	check(err)
	if n := len(all(s.Reader, Query{})); n != 500 || len(must(s.Verdicts())) != 0 || len(must(s.Sources())) != 1 {
		t.Errorf("%d beliefs, or the old verdict or source is left", n)
	}
	if must(s.Revision()) <= revision || second.ID == first.ID {
		t.Error("a revision or a source's id was used twice")
	}
}
