package daemon

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"nell/internal/fiction"
	"nell/kb"
)

func (g *gazetteer) put(name, text string) {
	path := filepath.Join(g.folder, name)
	noError(os.MkdirAll(filepath.Dir(path), 0o700))
	noError(os.WriteFile(path, []byte(text), 0o600))
}

func (g *gazetteer) wantDocuments(when string, want int) {
	g.t.Helper()
	if g.readAll(); g.documents() != want {
		g.t.Errorf("%s: %d documents, want %d", when, g.documents(), want)
	}
}

func TestSourceGivenTwiceIsReadOnce(t *testing.T) {
	g := newGazetteer(t, 3)
	link := filepath.Join(t.TempDir(), "link")
	noError(os.Symlink(g.folder, link))
	must(g.AddSources(kb.SourceOptions{}, g.folder+"/", link, "file://"+filepath.ToSlash(g.folder), g.article(1)))
	if read := g.readAll(); read.Files != 3 || g.documents() != 3 || len(must(g.KB.Sources())) != 2 {
		t.Errorf("%+v, %d documents", read, g.documents())
	}
	if read := g.readAll(); read.Files != 0 {
		t.Errorf("read again: %+v", read)
	}
	noError(g.RemoveSource(1))
	g.wantDocuments("with only the file left as a source", 1)
}

func TestBadSourceAddsNothing(t *testing.T) {
	g := newGazetteer(t, 1)
	for _, bad := range []string{"", filepath.Join(g.folder, "missing"), "ftp://127.0.0.1/", g.Dir, filepath.Join(g.Dir, corpusName)} {
		if _, err := g.AddSources(kb.SourceOptions{}, g.article(0), bad); err == nil || len(must(g.KB.Sources())) != 1 {
			t.Errorf("%q: %v, or a source was added", bad, err)
		}
	}
}

func TestDataFolderInsideASourceIsNotRead(t *testing.T) {
	g := newGazetteer(t, 2)
	g.readAll()
	must(g.SaveBackup(t.Context()))
	home := must(g.AddSources(kb.SourceOptions{}, filepath.Dir(g.Dir)))[0]
	g.readAll()
	for _, item := range must(g.KB.Items(kb.ItemQuery{Source: home.ID})) {
		if strings.Contains(item.URL, "/data/") {
			t.Errorf("read %s", item.URL)
		}
	}
}

func TestBadDocumentsAreCountedAndNamed(t *testing.T) {
	g := newGazetteer(t, 1)
	g.put("empty.txt", "")
	g.put("news.jsonl", `{"url":"a","text":"The Nile is a river."}`+"\n{broken\n"+`{"url":"b","text":"Lyon is a city."}`+"\n")
	g.put("photo.png", "\x89PNG\r\n\x1a\n\x00\x00")
	g.put("torn.txt.gz", "\x1f\x8b\x08\x00")
	fates := map[string]kb.Fate{}
	for _, item := range g.readAll().Troubled {
		fates[filepath.Base(item.URL)] = item.Fate
		if item.Fate == kb.FateRead && (item.Skipped != 1 || !strings.Contains(item.Problems[0], "news.jsonl:2")) || item.Fate != kb.FateRead && item.Reason == "" {
			t.Errorf("not explained: %+v", item)
		}
	}
	want := map[string]kb.Fate{"empty.txt": kb.FateNoText, "news.jsonl": kb.FateRead, "photo.png": kb.FateUnsupported, "torn.txt.gz": kb.FateFailed}
	if !reflect.DeepEqual(fates, want) || g.documents() != 3 {
		t.Errorf("%v, %d documents", fates, g.documents())
	}
}

func TestCopyIsADuplicateWhileItsOriginalLasts(t *testing.T) {
	g := newGazetteer(t, 1)
	g.put("copy/0.txt", fiction.Text(0, 0))
	g.readAll()
	if fates := must(g.KB.Source(1)).Fates; fates[kb.FateDuplicate] != 1 || fates[kb.FateRead] != 1 {
		t.Errorf("fates: %v", fates)
	}
	noError(os.Remove(g.article(0)))
	g.wantDocuments("the original is gone", 1)
	if fates := must(g.KB.Source(1)).Fates; !reflect.DeepEqual(fates, map[kb.Fate]int{kb.FateRead: 1}) {
		t.Errorf("fates: %v", fates)
	}
}

func TestDeletionWithdrawsAndAnOutageDoesNot(t *testing.T) {
	g := newGazetteer(t, 3)
	g.put("sub/9.txt", fiction.Text(9, 0))
	g.wantDocuments("at first", 4)
	away := g.folder + ".away"
	noError(os.Rename(g.folder, away))
	g.wantDocuments("the folder is missing", 4)
	noError(os.Mkdir(g.folder, 0o700))
	if runtime.GOOS != "windows" {
		g.wantDocuments("a bare mount point is in its place", 4)
		if problem := must(g.KB.Source(1)).Problem; !strings.Contains(problem, "unmounted") {
			t.Errorf("problem: %q", problem)
		}
	}
	noError(errors.Join(os.Remove(g.folder), os.Rename(away, g.folder)))
	if read := g.readAll(); read.Files > 0 || must(g.KB.Source(1)).Problem != "" {
		t.Errorf("back again: %+v", read)
	}
	noError(os.Remove(filepath.Join(g.folder, "sub/9.txt")))
	g.wantDocuments("the last file of a subfolder is deleted", 3)
	g.put("0.txt", "")
	g.wantDocuments("a file is emptied", 2)
	for _, entry := range must(os.ReadDir(g.folder)) {
		noError(os.Remove(filepath.Join(g.folder, entry.Name())))
	}
	g.wantDocuments("every file is deleted", 0)
}

func TestFileThatCannotBeReadKeepsItsDocuments(t *testing.T) {
	g := newGazetteer(t, 2)
	g.readAll()
	noError(errors.Join(os.Remove(g.article(1)), os.Symlink(filepath.Join(g.folder, "offline/1.txt"), g.article(1))))
	g.wantDocuments("a link leads nowhere", 2)
}

func TestPausedSourceIsLeftAsItIs(t *testing.T) {
	g := newGazetteer(t, 2)
	g.readAll()
	noError(g.PauseSource(1, true))
	noError(os.Remove(g.article(0)))
	g.wantDocuments("paused", 2)
	noError(g.PauseSource(1, false))
	g.wantDocuments("resumed", 1)
}

func TestDiskBudgetStopsReadingButNotWithdrawal(t *testing.T) {
	g := newGazetteer(t, 3)
	g.readAll()
	g.Settings.DiskBudget = g.diskUse()
	g.write(3, 0)
	noError(os.Remove(g.article(0)))
	if _, err := g.Learn(t.Context(), LearnOptions{}); !errors.Is(err, ErrDiskBudget) || g.documents() != 2 || !must(g.Status()).Settled {
		t.Errorf("%v, with %d documents", err, g.documents())
	}
	g.Settings.DiskBudget *= 10
	g.wantDocuments("with a higher budget", 3)
}

func TestMergingBoundsTheSegmentsAndDropsWithdrawnText(t *testing.T) {
	g := newGazetteer(t, 0)
	for step := range 60 {
		g.write(step%25, step)
		g.readAll()
		must(g.tidy(t.Context()))
	}
	contents := must(g.KB.Contents())
	files := must(os.ReadDir(filepath.Join(g.Dir, corpusName)))
	stored := 0
	for _, segment := range contents.Segments {
		stored += len(segment.Documents)
	}
	if n := len(contents.Segments); n >= mergeFanIn || len(files) != 2*n || len(contents.Documents) != 25 || stored > 25*3/2 {
		t.Errorf("%d segments in %d files store %d documents, of which %d live", n, len(files), stored, len(contents.Documents))
	}
	g.write(0, 0) // its first edition has been merged away
	g.wantDocuments("an old edition returns", 25)
}

func TestFileURLsOnWindows(t *testing.T) {
	for address, want := range map[string]string{
		"file:///C:/My%20notes/a.txt": `C:\My notes\a.txt`,
		"file://server/share/a.txt":   `\\server\share\a.txt`,
		"file:////server/share/a.txt": `\\server\share\a.txt`,
	} {
		if got := localPath(must(url.Parse(address)), "windows"); got != want {
			t.Errorf("%s is %s", address, got)
		}
	}
}
