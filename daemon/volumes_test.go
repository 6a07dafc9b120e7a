package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"nell/corpus"
	"nell/internal/fiction"
	"nell/kb"
)

// cramped leaves room for about half of a gazetteer's 80 articles.
const crampedArticles, cramped = 80, 55 * 45 * mentionBytes

func newCrampedGazetteer(t *testing.T) *gazetteer {
	g := newGazetteer(t, crampedArticles)
	g.Settings.Memory = cramped
	return g
}

func (g *gazetteer) inFirstVolume(name string) (found bool) {
	noError(g.WithCorpus(g.t.Context(), func(s *corpus.Snapshot) error {
		found = s.Exact(name) != corpus.NoName
		return nil
	}))
	return found
}

// laterArticles returns those whose places only a further volume mentions.
func (g *gazetteer) laterArticles() (later []int) {
	for n := range crampedArticles {
		if !g.inFirstVolume(fiction.City(n)) {
			later = append(later, n)
		}
	}
	if len(later) < 10 {
		g.t.Fatalf("only %d articles are beyond the first volume", len(later))
	}
	return later
}

func TestACorpusTooLargeForMemoryIsLearnedWhole(t *testing.T) {
	g := newCrampedGazetteer(t)
	g.settle()
	for _, n := range g.laterArticles() {
		found := must(g.KB.Find(kb.Query{Subject: fiction.Country(n), Predicate: "country_capital", Evidence: true})).Beliefs
		if !g.knowsCity(n) || len(found) != 1 || found[0].Object.Name != fiction.City(n) || found[0].Evidence[0].Witnesses[0].Quote == "" {
			t.Errorf("article %d gave %+v", n, found)
		}
	}
	status := must(g.Status())
	if !status.Settled || len(g.settle().Iterations) > 0 {
		t.Error("it did not come to rest")
	}
	for _, state := range must(g.KB.Predicates()) {
		if len(state.MissingSeeds) > 0 {
			t.Errorf("%s is said to lack %q", state.Predicate, state.MissingSeeds)
		}
	}
	noError(os.WriteFile(filepath.Join(g.Dir, "corpus", "killed.volume"), nil, 0o600))
	g.restart()
	if left := must(filepath.Glob(filepath.Join(g.Dir, "corpus", "*.volume"))); len(left) > 0 {
		t.Errorf("left %q", left)
	}
}

func TestVolumesGiveTheSameBeliefsWhateverTheOrder(t *testing.T) {
	whole := newCrampedGazetteer(t)
	whole.settle()
	portions := whole.twin()
	portions.Settings.Memory = cramped
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for n := range crampedArticles {
		noError(os.Remove(portions.article(n)))
	}
	for n := crampedArticles + 19; n >= 0; n-- {
		if portions.write(n, 0); n%35 == 0 {
			portions.settle()
		}
	}
	for n := range 20 {
		noError(os.Remove(portions.article(crampedArticles + n)))
	}
	portions.settle()
	portions.wantBeliefs(false, whole.beliefs(false))
}

func TestRelearningVolumesChangesOnlyWhatAVerdictDoes(t *testing.T) {
	g := newCrampedGazetteer(t)
	g.settle()
	later := g.laterArticles()
	fact := must(g.Fact(fiction.River(later[0]), "is a", "river"))
	must(g.KB.Judge(kb.Verdict{Fact: &fact, Who: "ann"}))
	for _, iteration := range g.settle().Iterations {
		if iteration.Promoted+iteration.Demoted > 0 {
			t.Errorf("committed %+v", iteration)
		}
	}
	if g.believes(fact.Subject.Name, kb.IsA, "river") || !g.believes(fiction.River(later[1]), kb.IsA, "river") {
		t.Errorf("beliefs: %q", g.beliefs(false))
	}
}

func TestConstraintsHoldAcrossVolumes(t *testing.T) {
	g := newCrampedGazetteer(t)
	// Each country gets a second capital, in an article of its own.
	for n := range crampedArticles {
		rival := fmt.Sprintf("%[1]s is a city on the coast. The mayor of %[1]s opened a park. %[2]s is a country in the south. "+
			"The capital of %[2]s is %[1]s. %[1]s is the capital of %[2]s.", fiction.City(500+n), fiction.Country(n))
		if n%4 == 0 {
			noError(os.WriteFile(g.article(500+n), []byte(rival), 0o600))
		}
	}
	g.settle()
	parted := 0
	for n := 0; n < crampedArticles; n += 4 {
		if g.inFirstVolume(fiction.City(n)) == g.inFirstVolume(fiction.City(500+n)) {
			continue
		}
		if parted++; len(must(g.KB.Find(kb.Query{Subject: fiction.Country(n), Predicate: "country_capital"})).Beliefs) != 1 {
			t.Errorf("%s does not have one capital", fiction.Country(n))
		}
	}
	if parted == 0 {
		t.Error("no two rivals fell into different volumes")
	}
}

func TestQuickPassesTakeManyNewDocumentsInTurns(t *testing.T) {
	g := newGazetteer(t, 30)
	g.settle()
	g.learner.cost.Store(int64(time.Hour))
	g.Settings.Memory = mentionBytes // room for one segment
	added := []int{30, 31, 32}
	for _, n := range added {
		g.write(n, 0)
		g.readAll()
	}
	for known := range added {
		g.learner.held.quick.rested = time.Time{}
		noError(g.quickPass(t.Context(), g.learner.held))
		if unknown := slices.DeleteFunc(slices.Clone(added), g.knowsCity); len(unknown) != len(added)-known-1 {
			t.Fatalf("after %d quick passes, %v are unknown", known+1, unknown)
		}
	}
}

// stopAt learns until so many iterations have been committed, and then restarts.
// It reports whether that cut the pass short.
func (g *gazetteer) stopAt(iterations int) bool {
	ctx, cancel := context.WithCancel(g.t.Context())
	defer cancel()
	g.Log = zerolog.New(io.Discard).Hook(zerolog.HookFunc(func(_ *zerolog.Event, _ zerolog.Level, message string) {
		if message == "learned" {
			if iterations--; iterations == 0 {
				cancel()
			}
		}
	}))
	if _, err := g.Learn(ctx, LearnOptions{}); !errors.Is(err, context.Canceled) {
		noError(err)
	}
	g.restart()
	g.Settings.Memory = cramped
	must(g.Check(g.t.Context()))
	return !must(g.Status()).Settled
}

// everything lists the beliefs and candidates with their evidence, but not their iterations.
func (g *gazetteer) everything() (all []kb.Belief) {
	for b, err := range g.KB.All(kb.Query{Status: kb.Both, Evidence: true, At: kb.Always}) {
		noError(err)
		b.Iteration = 0
		all = append(all, b)
	}
	return all
}

func TestAStopBetweenVolumesChangesNoBelief(t *testing.T) {
	calm := newCrampedGazetteer(t)
	stopped := calm.twin()
	stopped.Settings.Memory = cramped
	compare := func(when string) {
		calm.settle()
		if stopped.settle(); !reflect.DeepEqual(stopped.everything(), calm.everything()) {
			t.Errorf("%s:\n got %q\nwant %q", when, stopped.beliefs(false), calm.beliefs(false))
		}
	}
	// The first round and the first volume come before the second volume.
	if !stopped.stopAt(3) || !stopped.stopAt(1) {
		t.Fatal("the first pass ended before it could be stopped twice")
	}
	partial := len(stopped.beliefs(false))
	if compare("after the first pass"); partial >= len(calm.beliefs(false)) {
		t.Fatal("the stop came after the last volume")
	}

	gone := calm.laterArticles()[:5]
	for i, n := range gone {
		noError(os.Remove(calm.article(n)))
		calm.write(crampedArticles+i, 0)
	}
	if !stopped.stopAt(1) || !slices.ContainsFunc(gone, stopped.knowsCity) {
		t.Fatal("the second pass was not stopped while it held outdated beliefs")
	}
	compare("after relearning")
}
