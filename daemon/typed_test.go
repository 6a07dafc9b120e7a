package daemon

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nell/internal/fiction"
	"nell/kb"
)

func TestAnImportedNameWithACurlyApostropheIsTheOneInTheText(t *testing.T) {
	g := newGazetteer(t, 20)
	noError(os.WriteFile(filepath.Join(g.folder, "odd.txt"), []byte(strings.ReplaceAll(fiction.Text(30, 0), fiction.City(30), "N'Dola")), 0o600))
	g.readAll()
	spellings := func() (found []string) {
		for _, f := range exportedFacts(g.Daemon) {
			if strings.HasSuffix(f.Subject.Name, "Dola") && f.Object.Name == "city" {
				found = append(found, f.Subject.Name)
			}
		}
		return found
	}
	if g.settle(); len(spellings()) != 1 {
		t.Fatalf("from the text alone: %q", spellings())
	}
	importAndLearn(t, g.Daemon, "facts.csv", "N’Dola,is_a,city\n", ImportOptions{})
	if got := spellings(); len(got) != 1 || got[0] != "N’Dola" {
		t.Errorf("with the import: %q", got)
	}
}

func TestAStoredOntologyWithASlipThatIsNowRefusedStillLearns(t *testing.T) {
	g := newGazetteer(t, 20)
	text := bytes.Replace(fiction.Ontology(), []byte("categories:\n"), []byte("categories:\n  planet:\n    seeds:\n      Mars\n      Venus\n"), 1)
	noError(os.WriteFile(g.ontologyPath, text, 0o600))
	if err := g.ReloadOntology(); err == nil {
		t.Fatal("the slip was taken")
	}
	noError(g.KB.SetOntology(kb.OntologyFile{Path: g.ontologyPath, Text: text}))
	g.restart()
	g.readAll()
	if g.settle(); !g.believes("Mars Venus", kb.IsA, "planet") {
		t.Errorf("got %q", g.beliefs(false))
	}
}
