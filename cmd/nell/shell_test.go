package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"nell/internal/fiction"
)

// asProgram makes the test binary act as nell, for tests that need a process.
const asProgram = "TEST_AS_NELL"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

// shell runs command lines in this process, in an empty working directory.
type shell struct {
	t     *testing.T
	stdin string
}

func newShell(t *testing.T) *shell {
	t.Chdir(t.TempDir())
	return &shell{t: t}
}

// output can be read while a daemon writes to it.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// await returns the first match of a pattern. Its limit only turns a hang into a failure.
func (o *output) await(t *testing.T, pattern string) []string {
	t.Helper()
	for limit, re := time.Now().Add(time.Minute), regexp.MustCompile(pattern); time.Now().Before(limit); time.Sleep(10 * time.Millisecond) {
		if match := re.FindStringSubmatch(o.String()); match != nil {
			return match
		}
	}
	t.Fatalf("%s never came in:\n%s", pattern, o)
	return nil
}

func (sh *shell) try(args ...string) (stdout, stderr string, code int) {
	var out, err output
	code = nell(sh.t.Context(), args, console{in: strings.NewReader(sh.stdin), out: &out, err: &err})
	return out.String(), err.String(), code
}

// ok returns the standard output of a command that must succeed.
func (sh *shell) ok(args ...string) string {
	sh.t.Helper()
	stdout, stderr, code := sh.try(args...)
	if code != 0 {
		sh.t.Fatalf("nell %s: exit code %d\n%s", strings.Join(args, " "), code, stderr)
	}
	return stdout
}

// fails checks that a command fails with a message that holds want.
func (sh *shell) fails(want string, args ...string) {
	sh.t.Helper()
	if _, stderr, code := sh.try(args...); code == 0 || !strings.Contains(stderr, want) {
		sh.t.Errorf("nell %s: exit code %d, and no %q in:\n%s", strings.Join(args, " "), code, want, stderr)
	}
}

func (sh *shell) write(path, text string) {
	sh.t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		sh.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		sh.t.Fatal(err)
	}
}

func (sh *shell) read(path string) string {
	sh.t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		sh.t.Fatal(err)
	}
	return string(text)
}

// invent writes world.yaml, and articles/ on 20 invented countries.
func (sh *shell) invent() {
	sh.write("world.yaml", string(fiction.Ontology()))
	for n := range 20 {
		sh.write(fmt.Sprintf("articles/%d.txt", n), fiction.Text(n, 0))
	}
}

// start runs the daemon until the test ends, and returns its address and all
// that it prints.
func (sh *shell) start(args ...string) (address string, log *output) {
	sh.t.Helper()
	log = &output{}
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan int)
	go func() {
		ended <- nell(ctx, append([]string{"run", "--listen", "127.0.0.1:0"}, args...), console{out: log, err: log})
	}()
	sh.t.Cleanup(func() {
		if stop(); <-ended != 0 {
			sh.t.Errorf("the daemon failed:\n%s", log)
		}
	})
	return log.await(sh.t, `http://127\.0\.0\.1:\d+`)[0], log
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}
