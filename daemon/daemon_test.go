package daemon

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"nell/internal/fiction"
	"nell/kb"
)

func must[T any](value T, err error) T {
	noError(err)
	return value
}

func noError(err error) {
	if err != nil {
		panic(err)
	}
}

// gazetteer is a daemon on the invented world, with one watched folder.
type gazetteer struct {
	*Daemon
	t            *testing.T
	folder       string
	ontologyPath string
}

// newGazetteer has articles on countries 0 to n-1, which are not read yet. Its
// data folder must pass Check when the test ends.
func newGazetteer(t *testing.T, n int) *gazetteer {
	home := must(filepath.EvalSymlinks(t.TempDir()))
	g := &gazetteer{t: t, folder: filepath.Join(home, "articles"), ontologyPath: filepath.Join(home, "world.yaml")}
	noError(os.WriteFile(g.ontologyPath, fiction.Ontology(), 0o600))
	noError(os.Mkdir(g.folder, 0o700))
	for i := range n {
		g.write(i, 0)
	}
	return g.start(filepath.Join(home, "data"))
}

// twin is a new data folder on the same files.
func (g gazetteer) twin() *gazetteer { return g.start(g.t.TempDir()) }

func (g *gazetteer) start(dir string) *gazetteer {
	g.Daemon = must(Open(Options{Dir: dir, Create: true}))
	g.t.Cleanup(func() {
		if _, err := g.Check(context.Background()); err != nil {
			g.t.Error(err)
		}
		_ = g.Close()
	})
	noError(g.UseOntology(g.ontologyPath))
	must(g.AddSources(kb.SourceOptions{}, g.folder))
	return g
}

func (g *gazetteer) article(n int) string { return filepath.Join(g.folder, fmt.Sprintf("%d.txt", n)) }

// write gives each edition its own time, which a coarse clock would not.
func (g *gazetteer) write(n, edition int) {
	noError(os.WriteFile(g.article(n), []byte(fiction.Text(n, edition)), 0o600))
	noError(os.Chtimes(g.article(n), time.Time{}, time.Unix(1e9+int64(edition), 0)))
}

func (g *gazetteer) restart() {
	noError(g.Close())
	g.Daemon = must(Open(Options{Dir: g.Dir, Create: true}))
}

func (g *gazetteer) readAll() ReadSummary { return must(g.Read(g.t.Context())) }

func (g *gazetteer) settle() LearnSummary { return must(g.Learn(g.t.Context(), LearnOptions{})) }

func (g *gazetteer) documents() int { return must(g.Status()).Documents }

func (g *gazetteer) believes(subject, predicate, object string) bool {
	return len(must(g.KB.Find(kb.Query{Subject: subject, Predicate: predicate, Object: object})).Beliefs) > 0
}

func (g *gazetteer) knowsCity(n int) bool { return g.believes(fiction.City(n), kb.IsA, "city") }

// beliefs lists each with its confidence, and with its iteration if asked.
func (g *gazetteer) beliefs(iterations bool) (lines []string) {
	for b, err := range g.KB.All(kb.Query{}) {
		if noError(err); !iterations {
			b.Iteration = 0
		}
		lines = append(lines, fmt.Sprint(b.Fact, " ", b.Confidence, b.Iteration))
	}
	return lines
}

func (g *gazetteer) wantBeliefs(iterations bool, want []string) {
	g.t.Helper()
	if got := g.beliefs(iterations); !slices.Equal(got, want) {
		g.t.Errorf("beliefs:\n got %q\nwant %q", got, want)
	}
}

// run keeps the loop going until the test ends.
func (g *gazetteer) run(schedules Schedules) {
	ended := make(chan error)
	go func() { ended <- g.Run(g.t.Context(), schedules) }()
	g.t.Cleanup(func() { noError(<-ended) })
}

// await polls. Its limit only turns a hang into a failure.
func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for limit := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("never happened: %s", what)
		}
	}
}
