package daemon

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"nell/kb"
)

// newLibrary is a gazetteer whose list of segments claims much text.
func newLibrary(t *testing.T) *gazetteer {
	g := newGazetteer(t, 30)
	g.readAll()
	large := must(g.KB.Contents()).Segments[0]
	large.Bytes = 2 * promptTaxonomy
	noError(g.KB.ReplaceSegments([]kb.Segment{large}, large))
	return g
}

func (g *gazetteer) wantView(when string, exact, tree, outdated, building bool) TaxonomyView {
	g.t.Helper()
	v := must(g.ViewTaxonomy(g.t.Context(), 50, exact))
	if (v.Taxonomy != nil) != tree || v.Outdated != outdated || v.Building != building {
		g.t.Fatalf("%s: %+v", when, v)
	}
	return v
}

func TestNoPageWaitsForALargeTaxonomy(t *testing.T) {
	g := newLibrary(t)
	g.segments.inUse.Lock() // holds the building up
	first, err := g.ViewTaxonomy(t.Context(), 50, false)
	g.segments.inUse.Unlock()
	if err != nil || first.Taxonomy != nil || !first.Building {
		t.Fatalf("the first visit: %+v, %v", first, err)
	}
	built := must(g.Taxonomy(t.Context(), 50))
	g.restart()
	if kept := g.wantView("after a restart", true, true, false, false); !reflect.DeepEqual(kept.Taxonomy, built) {
		t.Error("the kept tree is not the one that was built")
	}

	g.write(30, 0)
	g.readAll()
	g.wantView("after one more document", false, true, true, false)
	g.wantView("asked to rebuild", true, true, true, true)
	if got := must(g.Taxonomy(t.Context(), 50)).Documents; got != 31 {
		t.Errorf("the new tree is of %d documents", got)
	}
	g.wantView("once it is rebuilt", true, true, false, false)

	noError(g.RemoveSource(1))
	if v, _ := g.ViewTaxonomy(t.Context(), 50, false); v.Taxonomy != nil || exists(filepath.Join(g.Dir, taxonomyName)) {
		t.Error("the words of a removed source are still there")
	}
}

func TestAnUnusableTaxonomyFileIsBuiltAgain(t *testing.T) {
	g := newLibrary(t)
	for _, content := range []string{`{"version": 1, "tr`, `{"version": 2, "tree": {"root": {}}}`, `{"version": 1, "tree": {}}`} {
		g.restart() // which must also end a job under way
		noError(os.WriteFile(filepath.Join(g.Dir, taxonomyName), []byte(content), 0o600))
		g.wantView(content, false, false, true, true)
	}
}

func TestAFailedTaxonomyIsBuiltAgain(t *testing.T) {
	g := newLibrary(t)
	files, away := filepath.Join(g.Dir, corpusName), filepath.Join(g.Dir, "away")
	noError(os.Rename(files, away))
	await(t, "the failure is shown", func() bool {
		_, err := g.ViewTaxonomy(t.Context(), 50, false)
		return err != nil
	})
	noError(os.Rename(away, files))
	await(t, "the tree is shown", func() bool { return must(g.ViewTaxonomy(t.Context(), 50, false)).Taxonomy != nil })
}
