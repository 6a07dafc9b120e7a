package main

// The commands in the manual are run in a real shell, each block in a new folder that
// has the files of testdata/manual. A block starts with a knowledge base learned from
// the sample, unless its first command would make one. The tutorial is one long block.
//
// A command is left to docs_test.go, which only parses it, if it needs another program,
// a host, an absolute path or a file that testdata/manual lacks, or if its block is
// fenced as "sh parse-only".

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"nell/seeds"
)

// The addresses that the manual writes.
const (
	exampleSite   = "https://example.org"
	exampleDaemon = "http://127.0.0.1:8080"
)

var (
	// shellCommand is a line with its quotations and continuations, or a here-document.
	shellCommand = regexp.MustCompile(`(?m)^.*<<'EOF'\n(?s:.*?)^EOF$|(?:'[^']*'|"[^"]*"|\\\n| #.*|.)+`)
	runsHere     = regexp.MustCompile(`^(nell|curl|cat|mkdir) `)
	needsOutside = regexp.MustCompile(`\w\.(org|com|net)\b|://|localhost|--nats|[ =]/\w|unzip `)
	makesData    = regexp.MustCompile(`^nell (learn|run|import|source add)\b`)
	lacksAFile   = regexp.MustCompile(`no such file|there is no file`)
	loopback     = regexp.MustCompile(`127\.0\.0\.1:\d+`)
	number       = regexp.MustCompile(`\d[\d.,]*`)
)

// example is a command, and lines that it must print. Their numbers may differ.
type example struct {
	command string
	output  []string
}

// examples reads a script, or a session whose commands follow "$ ".
func (b block) examples() (examples []example) {
	if strings.HasPrefix(b.text, "$ ") {
		for _, part := range strings.Split("\n"+b.text, "\n$ ")[1:] {
			lines := strings.Split(part, "\n")
			examples = append(examples, example{lines[0], lines[1:]})
		}
	} else if b.language == "sh" || strings.HasPrefix(b.text, "nell ") {
		for _, command := range shellCommand.FindAllString(b.text, -1) {
			examples = append(examples, example{command: command})
		}
	}
	return examples
}

// terminal is a reader's shell, in which this test binary is nell.
type terminal struct {
	t   *testing.T
	dir string
	// site and daemon stand in for exampleSite and exampleDaemon.
	site, daemon string
	stop         func()
}

func newTerminal(t *testing.T, files fs.FS) *terminal {
	for _, program := range []string{"sh", "curl"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("it needs " + program)
		}
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Lyon is a city in France.") }))
	m := &terminal{t: t, dir: t.TempDir(), site: site.URL, stop: func() {}}
	t.Cleanup(func() { m.stop(); site.Close() })
	m.copy(".", files)
	return m
}

func (m *terminal) copy(to string, files fs.FS) {
	if err := os.CopyFS(filepath.Join(m.dir, to), files); err != nil {
		m.t.Fatal(err)
	}
}

func (m *terminal) shell(script string) (*exec.Cmd, *output) {
	self, err := os.Executable()
	if err != nil {
		m.t.Fatal(err)
	}
	command, out := exec.Command("sh", "-ec", `nell() { "$0" "$@"; }; curl() { command curl --fail "$@"; }`+"\n"+script, self), &output{}
	command.Env = append(os.Environ(), asProgram+"=1", "HOME="+m.dir, "NELL_LISTEN=127.0.0.1:0", "NO_PROXY=*", "no_proxy=*")
	command.Dir, command.Stdout, command.Stderr = m.dir, out, out
	return command, out
}

// start leaves `nell run` running, as if in a second terminal, until the next.
func (m *terminal) start(line string) {
	m.stop()
	command, out := m.shell(`exec "$0"` + loopback.ReplaceAllString(strings.TrimPrefix(line, "nell"), "127.0.0.1:0"))
	if err := command.Start(); err != nil {
		m.t.Fatal(err)
	}
	m.stop = sync.OnceFunc(func() {
		if err := errors.Join(command.Process.Signal(os.Interrupt), command.Wait()); err != nil {
			m.t.Errorf("%s\n%v:\n%s", line, err, out)
		}
	})
	m.daemon = out.await(m.t, `Browse and train at (http://127\.0\.0\.1:\d+)`)[1]
}

// follow returns how many of the examples it could run.
func (m *terminal) follow(examples []example) (ran int) {
	for _, e := range examples {
		words, _, _ := strings.Cut(strings.NewReplacer(exampleSite, "site", exampleDaemon, "daemon").Replace(e.command), " #")
		if !runsHere.MatchString(words) || needsOutside.MatchString(words) {
			m.t.Log("not run:", e.command)
			continue
		}
		if m.daemon == "" && strings.Contains(e.command, exampleDaemon) {
			m.start("nell run")
		}
		line := strings.NewReplacer(exampleSite, m.site, exampleDaemon, m.daemon).Replace(e.command)
		if ran++; strings.HasPrefix(line+" ", "nell run ") {
			m.start(line)
			continue
		}
		command, out := m.shell(line)
		if err := command.Run(); err != nil && lacksAFile.MatchString(out.String()) {
			m.t.Log("not run, nor the rest of its block:", e.command)
			return ran - 1
		} else if err != nil {
			m.t.Errorf("%s\n%v:\n%s", e.command, err, out)
		}
		for _, want := range e.output {
			if !strings.Contains(number.ReplaceAllString(out.String(), "0"), number.ReplaceAllString(want, "0")) {
				m.t.Errorf("%s\ndid not print %q in:\n%s", e.command, want, out)
			}
		}
	}
	return ran
}

// A text block of the tutorial has lines that the sh block before it prints.
func TestTheTutorialRunsAsWritten(t *testing.T) {
	var examples []example
	for _, b := range blocksOf(t, "../../docs/tutorial.md") {
		switch b.language {
		case "text":
			examples[len(examples)-1].output = strings.Split(b.text, "\n")
		case "sh":
			examples = append(examples, example{command: b.text})
		}
	}
	m := newTerminal(t, fstest.MapFS{})
	if ran := m.follow(examples); ran != len(examples) {
		t.Errorf("only %d of its %d blocks ran", ran, len(examples))
	}
	wantAll(t, (&shell{t: t}).read(filepath.Join(m.dir, "beliefs.tsv")), "heron\teats\teel", "grebe\tis_a\tbird")
}

func TestTheOtherPagesRunAsWritten(t *testing.T) {
	files := newTerminal(t, os.DirFS("testdata/manual"))
	files.copy("articles", seeds.Sample)
	files.follow([]example{{command: `cat notes.txt > report.txt; cp notes.txt book.txt; cp facts.tsv train.tsv; cp ru_taiga-ud-train.conllu ru_taiga-ud-dev.conllu
		for folder in held-out labelled new; do cp -R annotated $folder; done`}})
	learned := newTerminal(t, os.DirFS(files.dir))
	learned.follow([]example{{command: "nell learn articles notes"}})

	var ran atomic.Int64
	t.Cleanup(func() {
		if t.Logf("%d commands ran", ran.Load()); ran.Load() < 70 && !strings.Contains(flag.Lookup("test.run").Value.String(), "/") {
			t.Error("that is too few")
		}
	})
	for _, page := range pages() {
		for _, b := range blocksOf(t, page) {
			examples := slices.DeleteFunc(b.examples(), func(e example) bool { return !runsHere.MatchString(e.command) })
			if len(examples) == 0 || b.option == "parse-only" || filepath.Base(page) == "tutorial.md" {
				continue
			}
			t.Run(b.place, func(t *testing.T) {
				t.Parallel()
				from := learned
				if first := examples[0].command; makesData.MatchString(first) && !strings.Contains(first, defaultData) {
					from = files
				}
				ran.Add(int64(newTerminal(t, os.DirFS(from.dir)).follow(examples)))
			})
		}
	}
}
