package daemon

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nell/corpus"
	"nell/kb"
)

func (g *gazetteer) backup() []byte {
	var backup bytes.Buffer
	noError(g.Backup(g.t.Context(), &backup))
	return backup.Bytes()
}

func (g *gazetteer) corpusFile(suffix string) string {
	return must(filepath.Glob(filepath.Join(g.Dir, corpusName, "*"+suffix)))[0]
}

func TestHotRestoreGoesBackAndCanBeUndone(t *testing.T) {
	g := newGazetteer(t, 20)
	g.settle()
	noError(g.PauseSource(1, true))
	g.run(Schedules{})
	want, backup := g.beliefs(true), g.backup()
	noError(g.RemoveSource(1))
	await(t, "the beliefs fall", func() bool { return !g.knowsCity(15) })

	saved := must(g.Restore(t.Context(), bytes.NewReader(backup)))
	g.wantBeliefs(true, want)
	must(g.Check(t.Context()))
	must(g.Restore(t.Context(), bytes.NewReader(must(os.ReadFile(saved)))))
	if g.knowsCity(15) || g.documents() > 0 {
		t.Error("the restore was not undone")
	}
}

func TestDamagedBackupChangesNothing(t *testing.T) {
	g := newGazetteer(t, 12)
	g.readAll()
	sound := g.backup()
	g.write(12, 0)
	g.readAll()
	flipped := bytes.Clone(sound)
	flipped[len(flipped)/2] ^= 1
	for name, backup := range map[string][]byte{"empty": nil, "cut": sound[:len(sound)-3], "flipped": flipped, "text": []byte("hello")} {
		if _, err := g.Restore(t.Context(), bytes.NewReader(backup)); err == nil || !strings.Contains(err.Error(), "not a whole backup") || g.documents() != 13 {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestDamagedStoreIsReportedAndRestored(t *testing.T) {
	for name, damage := range map[string]func(path string) error{
		"truncated": func(path string) error { return os.Truncate(path, 3*int64(os.Getpagesize())) },
		"deleted":   os.Remove,
	} {
		t.Run(name, func(t *testing.T) {
			g := newGazetteer(t, 15)
			g.settle()
			want, backup, pack := g.beliefs(true), g.backup(), filepath.Base(g.corpusFile(".zst"))
			noError(errors.Join(g.Close(), damage(filepath.Join(g.Dir, storeName))))
			if _, err := Open(Options{Dir: g.Dir, Create: true}); !errors.Is(err, kb.ErrDamaged) {
				t.Fatalf("Open: %v", err)
			}
			aside := must(RestoreClosed(t.Context(), g.Dir, bytes.NewReader(backup)))
			if !exists(filepath.Join(aside, corpusName, pack)) || exists(filepath.Join(aside, storeName)) != (name == "truncated") {
				t.Errorf("%s lacks what was there before", aside)
			}
			g.restart()
			g.wantBeliefs(true, want)
		})
	}
}

func TestDamagedIndexIsRebuilt(t *testing.T) {
	g := newGazetteer(t, 15)
	g.readAll()
	noError(os.Truncate(g.corpusFile(".index"), 100))
	if summary := must(g.Check(t.Context())); summary.Rebuilt != 1 {
		t.Errorf("Check: %+v", summary)
	}
	noError(os.Remove(g.corpusFile(".index")))
	if g.settle(); !g.knowsCity(14) {
		t.Error("learning did not rebuild it")
	}
}

func TestDamagedPackIsReportedAndReadAgain(t *testing.T) {
	g := newGazetteer(t, 5)
	g.readAll()
	noError(os.Truncate(g.corpusFile(".zst"), 100))
	if _, err := g.Check(t.Context()); !errors.Is(err, corpus.ErrPackDamaged) {
		t.Errorf("Check: %v", err)
	}
	if _, err := g.SaveBackup(t.Context()); err == nil || len(Backups(g.Dir)) > 0 {
		t.Errorf("a damaged folder was backed up: %v", err)
	}
	if lost := must(g.Repair(t.Context())); lost != 5 {
		t.Errorf("%d documents lost", lost)
	}
	g.wantDocuments("after the repair", 5)
}

func TestBackupsRotateAndRestWhenNothingChanges(t *testing.T) {
	g := newGazetteer(t, 0)
	own := must(g.SaveBackup(t.Context()))
	for n := range 4 {
		g.write(n, 0)
		g.readAll()
		noError(g.rotateBackups(t.Context(), 2))
	}
	before := Backups(g.Dir)
	noError(g.rotateBackups(t.Context(), 2))
	if after := Backups(g.Dir); len(after) != 3 || after[0] != own || after[2] != before[2] {
		t.Errorf("backups: %v, then %v", before, after)
	}
}

func TestANewModelIsBackedUpAndAReplacedOneKept(t *testing.T) {
	g := newGazetteer(t, 0)
	install := func(content string) {
		noError(g.saveReaderFile(extractorName, func(w io.Writer) error { _, err := io.WriteString(w, content); return err }))
	}
	noError(g.rotateBackups(t.Context(), 2))
	install("first")
	noError(g.rotateBackups(t.Context(), 2))
	backups := Backups(g.Dir)
	if len(backups) != 2 {
		t.Fatalf("backups: %v", backups)
	}
	install("second")
	noError(g.Close())
	for i, want := range []string{"second", "first"} {
		aside := must(RestoreClosed(t.Context(), g.Dir, bytes.NewReader(must(os.ReadFile(backups[i])))))
		if got := must(os.ReadFile(g.readerFile(extractorName))); string(got) != want || exists(filepath.Join(aside, extractorName)) != (i == 1) {
			t.Errorf("backup %d left %q", i, got)
		}
	}
	g.restart()
}
