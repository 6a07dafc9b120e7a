package main

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"nell/daemon"
	"nell/internal/fiction"
	"nell/kb"
)

func TestLearnSumsUpAndRemembers(t *testing.T) {
	sh := newShell(t)
	sh.invent()
	sh.write("world.yaml", strings.Replace(sh.read("world.yaml"), "seeds: [", "seeds: [Atlantis, ", 1))
	sh.write("articles/bad.jsonl", "{broken\n")
	stdout, stderr, code := sh.try("learn", "--ontology", "world.yaml", "articles", "articles/")
	if code != 0 {
		t.Fatal(stderr)
	}
	wantAll(t, stdout, "Read 20 documents from 21 files", "Settled", "country: Atlantis", "nell why")
	wantAll(t, stderr, "bad.jsonl:1")
	wantAll(t, sh.ok("export"), fiction.City(15)+"\tis_a\tcity\t", fiction.City(1)+"\tis_a\tcity\t")
	wantAll(t, sh.ok("why", fiction.City(15), "is_a", "city"), ": believed", "["+fiction.City(15)+"]", "15.txt")
	wantAll(t, sh.ok("why", "Gotham", "is_a", "city"), "never read", "Remedy:")
	wantAll(t, sh.ok("learn"), "Nothing has changed")
	wantAll(t, sh.ok("check"), "ok: ")

	sh.write("world.yaml", "categories:\n  city: {parent: plaice}\n")
	sh.fails("world.yaml:2", "learn")
	if err := os.Remove("world.yaml"); err != nil {
		t.Fatal(err)
	}
	wantAll(t, sh.ok("learn"), "Nothing has changed")
}

func TestMistakesNameCauseAndRemedy(t *testing.T) {
	sh := newShell(t)
	for _, command := range []string{"status", "check", "export", "backup"} {
		sh.fails("nell learn", command)
	}
	if entries, _ := os.ReadDir("."); len(entries) > 0 {
		t.Errorf("looking created %s", entries[0].Name())
	}
	sh.fails(`did you mean "learn"`, "lern")
	sh.fails("negative", "learn", "--iterations=-1")
	sh.fails("no file or folder", "learn", "missing")
	sh.fails("not a size", "learn", "--disk-budget", "lots")
	sh.fails("never comes", "run", "--learn-schedule", "0 0 30 2 *")
	sh.fails("nell source list", "source", "remove", "7")
	sh.fails("no backup", "restore")
	sh.write("empty/photo.png", "\x89PNG\r\n\x1a\n")
	sh.fails("no document could be read", "learn", "empty")
}

func TestFirstRunLearnsFromTheSample(t *testing.T) {
	sh := newShell(t)
	address, log := sh.start()
	log.await(t, `(?s)built-in sample.*nell source add.*Learned: `)
	for path, want := range map[string]string{"/healthz": "ok", "/metrics": "\nnell_beliefs "} {
		response, err := http.Get(address + path)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		wantAll(t, response.Status+string(body), "200", want)
	}
	if info, err := os.Stat("nell-data/token"); err != nil || info.Size() < 20 || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("token: %v, %v", info, err)
	}
}

func TestCommandsGiveTheSameResultThroughADaemon(t *testing.T) {
	sh := newShell(t)
	t.Setenv("NELL_DATA", strings.Repeat("longer-than-a-socket-path/", 5))
	sh.invent()
	sh.ok("learn", "--ontology", "world.yaml", "articles")
	results := func() (all []string) {
		for _, line := range []string{
			"export", "why " + fiction.City(15) + " is_a city", "why Gotham is_a city --json", "why a b c",
			"check", "source list", "source list articles", "source pause 9",
		} {
			stdout, stderr, code := sh.try(strings.Fields(line)...)
			all = append(all, line+":\n"+stdout+stderr+strconv.Itoa(code))
		}
		return all
	}
	alone := results()
	sh.start("--scan-schedule", "never")
	for i, through := range results() {
		if through != alone[i] {
			t.Errorf("%s\nbut alone, %s", through, alone[i])
		}
	}
	sh.fails("another nell is using", "run", "--listen", "127.0.0.1:0")

	sh.ok("backup", "before.tar.zst")
	sh.write("more/20.txt", fiction.Text(20, 0))
	wantAll(t, sh.ok("learn", "more"), "Read 1 document from 1 file")
	sh.ok("export", "-o", "beliefs.tsv")
	wantAll(t, sh.read("beliefs.tsv"), fiction.City(20))
	sh.stdin = sh.read("before.tar.zst")
	sh.ok("restore", "-")
	var status daemon.Status
	if err := json.Unmarshal([]byte(sh.ok("status", "--json")), &status); err != nil || !status.Running || status.Documents != 20 {
		t.Errorf("after the restore: %+v, %v", status, err)
	}
}

// As when systemd restarts it with the same command line.
func TestRestartSurvivesABrokenOntologyAndAnAbsentSource(t *testing.T) {
	sh := newShell(t)
	sh.invent()
	sh.write("more/20.txt", fiction.Text(20, 0))
	args := []string{"--ontology", "world.yaml", "articles", "more"}
	sh.ok(append([]string{"learn"}, args...)...)
	sh.ok("source", "pause", "more")
	beliefs := sh.ok("export")
	sh.write("world.yaml", "categories: [half typed")
	if err := os.Rename("articles", "unmounted"); err != nil {
		t.Fatal(err)
	}
	_, log := sh.start(args...)
	log.await(t, "its documents are kept")
	wantAll(t, sh.ok("status")+sh.ok("source", "list"), "world.yaml:", "not there now", "paused")
	if sh.ok("export") != beliefs {
		t.Error("the beliefs changed")
	}
}

func TestCommandsAtOnceAllSucceed(t *testing.T) {
	sh := newShell(t)
	sh.invent()
	var running sync.WaitGroup
	for n := range 12 {
		running.Go(func() {
			if _, stderr, code := sh.try("source", "add", "articles/"+strconv.Itoa(n)+".txt"); code != 0 {
				t.Error(stderr)
			}
		})
	}
	running.Wait()
	if list := sh.ok("source", "list"); strings.Count(list, ".txt") != 12 {
		t.Errorf("sources:\n%s", list)
	}
}

func TestDamagedStoreHasAWayBack(t *testing.T) {
	sh := newShell(t)
	sh.invent()
	sh.ok("learn", "--ontology", "world.yaml", "articles")
	sh.ok("backup")
	beliefs, store := sh.ok("export"), filepath.Join(defaultData, "kb.db")
	damaged := sh.read(store)[:3*os.Getpagesize()]
	sh.write(store, damaged)
	sh.fails("nell restore", "run", "--listen", "127.0.0.1:0")
	for _, command := range []string{"learn", "check", "status"} {
		sh.fails("nell restore", command)
	}
	if sh.read(store) != damaged {
		t.Error("the damaged store was overwritten")
	}
	wantAll(t, sh.ok("learn", "--data", "new", "--ontology", "world.yaml", defaultData+"/corpus"), "Read 20 documents")
	wantAll(t, sh.ok("restore"), "replaced-")
	if sh.ok("export") != beliefs {
		t.Error("the restored beliefs differ")
	}
}

func TestSIGTERMStopsCleanly(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	sh, log := newShell(t), &output{}
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	process := exec.CommandContext(t.Context(), program, "run", "--listen", "127.0.0.1:0")
	process.Env, process.Stderr = append(os.Environ(), asProgram+"=1"), log
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	log.await(t, `"message":"read"`)
	if err := errors.Join(process.Process.Signal(syscall.SIGTERM), process.Wait()); err != nil {
		t.Errorf("%v\n%s", err, log)
	}
	wantAll(t, sh.ok("check"), "ok: ")
}

func TestHelpVersionAndCompletion(t *testing.T) {
	sh := newShell(t)
	wantAll(t, sh.ok(), "learn", "source add")
	wantAll(t, sh.ok("help", "learn"), "Examples:", "NELL_ONTOLOGY")
	wantAll(t, sh.ok("version"), "store format", sh.ok("--version"))
	wantAll(t, sh.ok("completion", "bash"), "complete ")
	t.Setenv("COMP_LINE", "nell source re")
	wantAll(t, sh.ok(), "remove\n", "resume\n")
}

func TestEveryCommandCanRun(t *testing.T) {
	for _, node := range commandNodes(newParser(&cli{}, io.Discard, io.Discard).Model.Node) {
		switch command := node.Target.Addr().Interface().(type) {
		case dataCommand:
			if fields, err := json.Marshal(command); err != nil || json.Unmarshal(fields, command) != nil {
				t.Errorf("%s cannot travel to a daemon", node.FullPath())
			}
		case localCommand:
		default:
			if node.Leaf() {
				t.Errorf("%s has nothing to run", node.FullPath())
			}
		}
	}
}

func TestProgressSaysWhatIsLeft(t *testing.T) {
	var screen output
	reading := daemon.Activity{Stage: "reading", Unit: "bytes", Done: 1e6, Total: 4e6, Since: time.Now().Add(-time.Hour)}
	for _, terminal := range []bool{true, false} {
		display := progressDisplay{console: console{err: &screen, terminal: terminal}}
		display.show(reading)
		wantAll(t, screen.String(), "reading: 1.0 MB of 4.0 MB, about 3h0m")
		if strings.Contains(screen.String(), "\r") != terminal {
			t.Errorf("terminal %v: %q", terminal, screen.String())
		}
		screen.text.Reset()
	}
}

func TestDocumentsCannotDriveTheTerminal(t *testing.T) {
	var screen strings.Builder
	printWitness(&screen, kb.Witness{Quote: "Lyon\x1b[2J\u009b\u202e", URL: "a\rb", Spans: [][2]int{{9, 99}, {0, 4}, {2, 3}}})
	if got := screen.String(); strings.ContainsAny(got, "\x1b\u009b\u202e\r") || !strings.Contains(got, "[Lyon]") {
		t.Errorf("%q", got)
	}
}

func TestADeepWorkingFolderNeedsNoLinkToReachTheSocket(t *testing.T) {
	deep := filepath.Join(t.TempDir(), strings.Repeat("d", maxSocketPath))
	newShell(t).write(filepath.Join(deep, "note.txt"), "")
	t.Chdir(deep)
	path, err := atSocket(filepath.Join(deep, defaultData), func(_, path string) (string, error) { return path, nil })
	if err != nil || path != filepath.Join(defaultData, socketName) {
		t.Errorf("%s, %v", path, err)
	}
}

func TestAdviceFitsWhatWasGiven(t *testing.T) {
	sh := newShell(t)
	sh.write("facts.tsv", "Ann\tparent_of\tBob\nBob\tparent_of\tCy\n")
	if out := sh.ok("learn", "--data", "read", "facts.tsv"); !strings.Contains(out, "nell import") || strings.Contains(out, "never mention") {
		t.Errorf("a table as a source gave:\n%s", out)
	}
	wantAll(t, sh.ok("status", "--data", "read"), "built in")
	sh.ok("import", "facts.tsv")
	wantAll(t, sh.ok("learn"), "nell predict")
	wantAll(t, sh.ok("status"), "from imports or edits")
}
