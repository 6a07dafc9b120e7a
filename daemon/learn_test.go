package daemon

import (
	"context"
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"nell/engine"
	"nell/internal/fiction"
	"nell/kb"
)

func TestLearnsOnceAndThenRests(t *testing.T) {
	g := newGazetteer(t, 30)
	g.settle()
	if !g.knowsCity(25) || !g.believes(fiction.Country(25), "country_capital", fiction.City(25)) || !must(g.Status()).Settled {
		t.Fatalf("beliefs: %q", g.beliefs(true))
	}
	g.restart()
	if again := g.settle(); len(again.Iterations)+again.Read.Files > 0 || g.learner.held != nil {
		t.Errorf("with nothing new: %+v", again)
	}
}

func TestSameBeliefsWhateverTheCoresRestartsAndOrder(t *testing.T) {
	whole := newGazetteer(t, 30)
	whole.settle()

	restarted := whole.twin()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for i := 1; !must(restarted.Status()).Settled; i++ {
		if done := must(restarted.Learn(t.Context(), LearnOptions{Iterations: 1})).Iterations; len(done) != 1 || done[0].Number != i {
			t.Fatalf("call %d committed %+v", i, done)
		}
		restarted.restart()
	}
	restarted.wantBeliefs(true, whole.beliefs(true))

	portions := whole.twin()
	for n := range 30 {
		noError(os.Remove(portions.article(n)))
	}
	for n := 39; n >= 0; n-- {
		if portions.write(n, 0); n%10 == 0 {
			portions.settle()
		}
	}
	for n := 30; n < 40; n++ {
		noError(os.Remove(portions.article(n)))
	}
	portions.settle()
	portions.wantBeliefs(false, whole.beliefs(false))
}

func TestForcedIterationsGoPastSettling(t *testing.T) {
	g := newGazetteer(t, 15)
	must(g.Learn(t.Context(), LearnOptions{Iterations: engine.MaxRounds + 2}))
	g.write(15, 0)
	must(g.Learn(t.Context(), LearnOptions{Iterations: 3}))
	if status := must(g.Status()); status.Iteration != engine.MaxRounds+5 || !g.knowsCity(15) {
		t.Errorf("iteration %d", status.Iteration)
	}
}

func TestRelearningDoesNotMakeBeliefsVanishAndReturn(t *testing.T) {
	g := newGazetteer(t, 30)
	g.settle()
	g.write(30, 0)
	g.restart()
	if done := g.settle().Iterations; len(done) != 1 || done[0].Demoted > 0 || !g.knowsCity(30) {
		t.Errorf("committed %+v", done)
	}
}

func TestInterruptedPassLeavesTheBeliefsAlone(t *testing.T) {
	g := newGazetteer(t, 20)
	g.settle()
	before := g.beliefs(true)
	g.write(20, 0)
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := g.Learn(ctx, LearnOptions{Tune: func(*engine.Input) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("Learn: %v", err)
	}
	g.wantBeliefs(true, before)
	if g.settle(); !g.knowsCity(20) {
		t.Error("the next pass did not go on")
	}
}

func TestVerdictDuringAPassHolds(t *testing.T) {
	g := newGazetteer(t, 20)
	fact := must(g.Fact(fiction.City(15), "is a", "City"))
	must(g.Learn(t.Context(), LearnOptions{Tune: func(*engine.Input) { must(g.KB.Judge(kb.Verdict{Fact: &fact, Who: "ann"})) }}))
	if g.knowsCity(15) || !g.knowsCity(16) {
		t.Errorf("beliefs: %q", g.beliefs(false))
	}
}

func TestSampleTeachesAndNeverMixes(t *testing.T) {
	d := must(Open(Options{Dir: t.TempDir(), Create: true}))
	defer d.Close()
	if !must(d.OfferSample()) {
		t.Fatal("a new folder does not get the sample")
	}
	must(d.Learn(t.Context(), LearnOptions{}))
	if status := must(d.Status()); !status.Sample || status.Beliefs < status.Seeds+20 {
		t.Errorf("from the sample: %+v", status.Counts)
	}
	source := must(d.AddSources(kb.SourceOptions{}, t.TempDir()))[0]
	if status := must(d.Status()); status.Sample || status.Beliefs != status.Seeds || status.Documents+status.Candidates > 0 {
		t.Errorf("with a source of the user's: %+v", status.Counts)
	}
	if noError(d.RemoveSource(source.ID)); must(d.OfferSample()) {
		t.Error("the sample came back")
	}
}

func TestLoopFollowsFilesOntologyAndSources(t *testing.T) {
	g := newGazetteer(t, 20)
	g.run(Schedules{ScanSchedule: "@every 1s", BackupSchedule: "@every 1s", KeepBackups: 1})
	await(t, "the first beliefs", func() bool { return g.knowsCity(19) })

	g.write(20, 0)
	noError(os.Remove(g.article(19)))
	noError(os.WriteFile(g.ontologyPath, []byte("categories:\n  city: {parent: nowhere}\n"), 0o600))
	await(t, "beliefs follow the folder", func() bool { return g.knowsCity(20) && !g.knowsCity(19) })
	await(t, "the broken edit is reported", func() bool { return strings.Contains(strings.Join(must(g.Status()).Problems, ""), "world.yaml:2") })
	if g.Ontology().Category("river") == nil {
		t.Error("the last good ontology is not in force")
	}

	mended := strings.Replace(string(fiction.Ontology()), "relations:", "  lake:\n    seeds: [Baikal]\nrelations:", 1)
	noError(os.WriteFile(g.ontologyPath, []byte(mended), 0o600))
	await(t, "the edit is in force", func() bool { return g.believes("Baikal", kb.IsA, "lake") && len(must(g.Status()).Problems) == 0 })
	if !g.knowsCity(20) {
		t.Error("the edit lost what was learned")
	}

	noError(g.RemoveSource(1))
	await(t, "beliefs fall with their source", func() bool { return !g.knowsCity(20) && len(Backups(g.Dir)) == 1 })
}

func TestOntologyEditsDoNotOverwriteEachOther(t *testing.T) {
	g := newGazetteer(t, 0)
	comment := func(text []byte) ([]byte, error) { return append([]byte("# page\n"), text...), nil }
	noError(os.WriteFile(g.ontologyPath, append(fiction.Ontology(), "# file\n"...), 0o600))
	noError(g.ChangeOntology(comment, nil))
	if text := string(must(os.ReadFile(g.ontologyPath))); !strings.HasPrefix(text, "# page") || !strings.HasSuffix(text, "# file\n") {
		t.Errorf("the file is now:\n%s", text)
	}
	noError(os.WriteFile(g.ontologyPath, []byte("categories: [half typed"), 0o600))
	if err := g.ChangeOntology(comment, nil); !errors.Is(err, ErrOntologyConflict) {
		t.Errorf("over a broken file: %v", err)
	}
}

func TestQuickPassShowsANewPageUntilTheFullPassJudgesIt(t *testing.T) {
	g := newGazetteer(t, 60)
	g.settle()
	settled, held := g.beliefs(false), g.learner.held
	g.learner.cost.Store(int64(time.Hour))
	l := loop{Daemon: g.Daemon}
	g.write(60, 0)
	g.readAll()
	if noError(l.turn(t.Context())); !g.knowsCity(60) || g.learner.held != held || must(g.Status()).Settled {
		t.Fatalf("after a quick pass: %q", g.beliefs(false))
	}
	noError(os.Remove(g.article(60)))
	g.readAll()
	g.passDue.Store(true)
	noError(l.turn(t.Context()))
	g.wantBeliefs(false, settled)
}

func TestPageThatArrivesDuringAPassSurvivesItsCommit(t *testing.T) {
	g := newGazetteer(t, 30)
	g.readAll()
	noError(g.learn(t.Context(), LearnOptions{Tune: func(*engine.Input) { g.write(30, 0); g.readAll() }}))
	if !g.knowsCity(30) || must(g.Status()).Settled {
		t.Errorf("beliefs: %q", g.beliefs(false))
	}
}
