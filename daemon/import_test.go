package daemon

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nell/importer"
	"nell/kb"
	"nell/ontology"
	"nell/seeds"
)

func emptyDaemon(t *testing.T) *Daemon {
	d := must(Open(Options{Dir: t.TempDir(), Create: true}))
	t.Cleanup(func() { _ = d.Close() })
	return d
}

func importAndLearn(t *testing.T, d *Daemon, name, content string, options ImportOptions) {
	t.Helper()
	options.Name = name
	if _, err := d.Import(t.Context(), strings.NewReader(content), options); err != nil {
		t.Fatal(err)
	}
	must(d.Learn(t.Context(), LearnOptions{}))
}

func exportedFacts(d *Daemon) (facts []kb.Fact) {
	for b, err := range d.KB.All(kb.Query{}) {
		noError(err)
		facts = append(facts, b.Fact)
	}
	return facts
}

func TestAFailedOrDryImportChangesNothing(t *testing.T) {
	g := newGazetteer(t, 0)
	file, revision := must(os.ReadFile(g.ontologyPath)), must(g.KB.Revision())
	const good = "subject,predicate,object\nAtlantis,is_a,city\n"
	_, err := g.Import(t.Context(), strings.NewReader(good+"Mu,is_a,contry\n"), ImportOptions{Name: "dir/lost.csv", As: "seeds"})
	if faults := new(importer.Error); !errors.As(err, &faults) || !strings.Contains(err.Error(), "\nlost.csv:3: ") {
		t.Errorf("got %v", err)
	}
	if result, err := g.Import(t.Context(), strings.NewReader(good), ImportOptions{As: "seeds", DryRun: true}); err != nil || result.Seeds != 1 {
		t.Errorf("got %+v, %v", result, err)
	}
	if !bytes.Equal(file, must(os.ReadFile(g.ontologyPath))) || revision != must(g.KB.Revision()) {
		t.Error("something was stored")
	}
}

func TestImportsAreBelievedUntilRemoved(t *testing.T) {
	g := newGazetteer(t, 0)
	importAndLearn(t, g.Daemon, "facts.csv", "Atlantis,is_a,city\n", ImportOptions{})
	importAndLearn(t, g.Daemon, "seeds.csv", "category,seed\ncity,Ys\n", ImportOptions{})
	importAndLearn(t, g.Daemon, "llm.jsonl", `{"subject": "Camelot", "predicate": "is_a", "object": "city", "confidence": 0.9, "quote": "Camelot was a city."}`, ImportOptions{})
	if !g.believes("Atlantis", kb.IsA, "city") || !g.believes("Ys", kb.IsA, "city") || !bytes.Contains(must(os.ReadFile(g.ontologyPath)), []byte("Ys")) {
		t.Errorf("got %q", g.beliefs(false))
	}
	proposed := must(g.KB.Find(kb.Query{Subject: "Camelot", Status: kb.Both, Evidence: true})).Beliefs
	if len(proposed) != 1 || !strings.Contains(fmt.Sprint(proposed[0].Evidence), "Camelot was a city.") {
		t.Errorf("the other extractor's candidate is %+v", proposed)
	}
	noError(g.RemoveImport("facts.csv"))
	if g.settle(); g.believes("Atlantis", kb.IsA, "city") {
		t.Error("a withdrawn fact stays")
	}
}

func TestFactsComeAndGoAtOnceAndVerdictsOutrankThem(t *testing.T) {
	g := newGazetteer(t, 0)
	rejected := must(g.Fact("Mu", kb.IsA, "city"))
	must(g.KB.Judge(kb.Verdict{Fact: &rejected, Who: "Ana"}))
	must(g.Import(t.Context(), strings.NewReader("Ys,is_a,city\nMu,is_a,city\nOz,is_a,city\n"), ImportOptions{Name: "a.csv"}))
	must(g.Import(t.Context(), strings.NewReader("Oz,is_a,city\n"), ImportOptions{Name: "b.csv"}))
	if got := fmt.Sprint(exportedFacts(g.Daemon)); got != "[Oz is_a city Ys is_a city]" {
		t.Errorf("got %s", got)
	}
	noError(g.RemoveImport("a.csv"))
	if got := fmt.Sprint(exportedFacts(g.Daemon)); got != "[Oz is_a city]" {
		t.Errorf("got %s", got)
	}
}

func TestTheBuiltInOntologyGivesWayOnlyWhileUnused(t *testing.T) {
	d := emptyDaemon(t)
	must(d.Import(t.Context(), strings.NewReader("Ys,is_a,city\n"), ImportOptions{}))
	if _, err := d.Import(t.Context(), strings.NewReader("Ys,sank_near,Douarnenez\n"), ImportOptions{}); err == nil || !bytes.Equal(d.OntologyFile().Text, seeds.Ontology) {
		t.Errorf("got %v", err)
	}
}

func TestExportsImportAgain(t *testing.T) {
	const triples = "subject,predicate,object\n\"\"\"Big\"\" Apple\",is_a,town\n=1+1,is_a,town\n東京,is_a,town\nTurkey,is_a,land\nturkey,is_a,bird\n" +
		"50%_\\off],near,東京\n\"\"\"Big\"\" Apple\",near,=1+1\n東京,area,2194 km²\n東京,founded,1457-04\n"
	d := emptyDaemon(t)
	importAndLearn(t, d, "t.csv", triples, ImportOptions{})
	want := exportedFacts(d)
	if len(want) < 9 {
		t.Fatalf("got %q", want)
	}
	for _, format := range []string{"tsv", "csv", "jsonl", "turtle", "ntriples", "nquads"} {
		var file strings.Builder
		noError(d.Export(t.Context(), &file, ExportOptions{Format: format, Gzip: true}))
		copied := emptyDaemon(t)
		importAndLearn(t, copied, "", file.String(), ImportOptions{As: "facts"})
		if got := exportedFacts(copied); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", format, got, want)
		}
	}
}

// commitTowns makes n towns, named after their generation, the only beliefs.
func commitTowns(d *Daemon, generation, n int) {
	var outcome kb.Outcome
	for i := range n {
		fact := kb.Fact{Subject: kb.Entity{Name: fmt.Sprintf("%d of generation %d", i, generation)}, Predicate: kb.IsA, Object: kb.Value{Kind: kb.KindCategory, Name: "city"}}
		outcome.Beliefs = append(outcome.Beliefs, kb.Belief{Fact: fact, Promoted: true, Confidence: 1, Origin: kb.OriginRead})
	}
	must(d.KB.Commit(outcome, kb.Basis{}))
}

func TestAnExportIsOfOneMoment(t *testing.T) {
	d := emptyDaemon(t)
	commitTowns(d, 1, 5000)
	r, w := io.Pipe()
	go func() { w.CloseWithError(d.Export(t.Context(), w, ExportOptions{Format: "graphml"})) }()
	must(r.Read(make([]byte, 1)))
	commitTowns(d, 2, 5000)
	if rest := string(must(io.ReadAll(r))); strings.Count(rest, "generation 1") != 5000 || strings.Count(rest, "<edge ") != 5000 || strings.Contains(rest, "generation 2") {
		t.Error("the export mixes two iterations")
	}
}

func TestSnapshotsAreRotated(t *testing.T) {
	d := emptyDaemon(t)
	dir := filepath.Join(d.Dir, snapshotsName)
	noError(os.Mkdir(dir, 0o700))
	noError(os.WriteFile(filepath.Join(dir, "beliefs-0-mine.tsv.gz"), nil, 0o600))
	for _, generation := range []int{1, 2, 3, 3, 3} {
		commitTowns(d, generation, 1)
		noError(d.rotateSnapshots(t.Context(), Snapshots{SnapshotFormat: []ExportFormat{"tsv", "nell", "neo4j"}, KeepSnapshots: 2}))
	}
	if files := must(os.ReadDir(dir)); len(files) != 7 {
		t.Errorf("got %v", files)
	}
	for i, path := range must(filepath.Glob(filepath.Join(dir, "*Z.tsv.gz"))) {
		if text := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(path))))))); !bytes.Contains(text, fmt.Append(nil, "generation ", i+2)) {
			t.Errorf("%s holds %s", path, text)
		}
	}
}

func TestEditingTheOntologyKeepsWhatWasLearned(t *testing.T) {
	g := newGazetteer(t, 40)
	g.settle()
	before := g.beliefs(true)
	importAndLearn(t, g.Daemon, "more.csv", "category,seed\ninstrument,theremin\n", ImportOptions{NewPredicates: true})
	text := must(os.ReadFile(g.ontologyPath))
	editor := must(ontology.NewEditor("", text))
	city, _ := editor.Category("city")
	city.Parents = append(city.Parents, "settlement")
	editor.SetCategory(ontology.Category{Name: "settlement"})
	editor.SetCategory(city)
	text, _, err := editor.Result()
	noError(err)

	noError(os.WriteFile(g.ontologyPath, nil, 0o600))
	if g.ReloadOntology() == nil || g.Ontology().Category("city") == nil {
		t.Error("a file in the middle of being saved was put in force")
	}
	noError(os.WriteFile(g.ontologyPath, text, 0o600))
	noError(g.ReloadOntology())
	g.settle()
	confidence := regexp.MustCompile(`(?m) [\d.]+ (\d+)$`)
	after := confidence.ReplaceAllString(strings.Join(g.beliefs(true), "\n"), " $1")
	for _, belief := range before {
		if belief = confidence.ReplaceAllString(belief, " $1"); !strings.Contains(after, belief) {
			t.Errorf("lost %s", belief)
		}
	}
	if len(before) < 60 || !g.believes("theremin", kb.IsA, "instrument") {
		t.Errorf("got %s", after)
	}
}
