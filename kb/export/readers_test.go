package export

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nell/kb"
)

var awkwardNames = []string{
	`the "Big" Apple`, `back\slash\`, "100%", "50%25", "a]]>b]", "two\nlines", "tab\there", "<b>&amp;</b>",
	"Côte d'Ivoire", "東京", "Москва", "القاهرة", "🙂", "New York", "New_York", "-dash", "St. Louis Inc.", "..",
	"=1+1", "a;=1", "a,b", "a:b#c?d/e", "line\u2028separator", `"""`, `\u0041`,
}

// awkwardBeliefs has each name as a subject, as an object only, and as text.
func awkwardBeliefs() (beliefs []kb.Belief) {
	for _, name := range awkwardNames {
		near := relate(name, "near", kb.KindEntity, "by "+name)
		near.Evidence = []kb.Evidence{{View: "a view", Score: 0.9, Share: 1, Witnesses: []kb.Witness{
			{Pattern: "arg1 near arg2", Quote: name, URL: "https://example.org/" + name},
			{URL: "notes/" + name, Premises: []kb.Fact{member(name, "city").Fact}},
		}}}
		beliefs = append(beliefs, member(name, "city"), near, relate(name, "motto", kb.KindText, name))
	}
	return append(beliefs, relate("Lima", "odd/name.", kb.KindNumber, "154 m²"), relate("Lima", "odd/name.", kb.KindNumber, "-1.5"),
		relate("Lima", "founded", kb.KindDate, "1535-01-18"), relate("Lima", "founded", kb.KindDate, "1535"))
}

func exportFile(t *testing.T, store *kb.Store, f Format) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "beliefs"+f.Extension)
	if err := os.WriteFile(path, []byte(export(t, store, f.Name, Options{})), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func output(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	out, err := exec.Command(program, args...).Output()
	if failure := new(exec.ExitError); errors.As(err, &failure) {
		t.Fatalf("%s: %v\n%s", program, err, failure.Stderr)
	} else if err != nil {
		t.Fatal(err)
	}
	return out
}

// python is $NELL_TEST_PYTHON, or else python3, if it has the readers.
func python(t *testing.T) string {
	t.Helper()
	program := cmp.Or(os.Getenv("NELL_TEST_PYTHON"), "python3")
	if err := exec.Command(program, "-c", "import rdflib, networkx").Run(); err != nil {
		t.Skipf("no Python with rdflib and networkx (set NELL_TEST_PYTHON): %v", err)
	}
	return program
}

func checkLoaded(t *testing.T, program, format, path string) {
	t.Helper()
	var got, want [][3]string
	if err := json.Unmarshal(output(t, program, "testdata/load.py", format, path), &got); err != nil {
		t.Fatal(err)
	}
	spell := func(name string) string { return name }
	switch format {
	case "tsv", "nell", "neo4j":
		spell = strings.NewReplacer("\n", " ", "\t", " ", "\u2028", " ").Replace
	case "csv":
		spell = strings.NewReplacer("\n", "\r\n", "=1+1", "'=1+1", "a;=", "a;'=", "-dash", "'-dash").Replace
	}
	for _, b := range awkwardBeliefs() {
		object := strings.Replace(spell(b.Object.Name), "by '", "by ", 1) // a formula starts a cell
		want = append(want, [3]string{spell(b.Subject.Name), b.Predicate, object})
	}
	for _, facts := range [][][3]string{got, want} {
		slices.SortFunc(facts, func(a, b [3]string) int { return slices.Compare(a[:], b[:]) })
	}
	if !slices.Equal(got, want) {
		t.Errorf("read back\n%q\nwant\n%q", got, want)
	}
}

func TestPythonReadsBackEveryFormat(t *testing.T) {
	program, store := python(t), storeOf(t, awkwardBeliefs()...)
	for _, f := range Formats {
		if f.Name == "names" {
			continue // it holds no beliefs
		}
		t.Run(f.Name, func(t *testing.T) { checkLoaded(t, program, f.Name, exportFile(t, store, f)) })
	}
}

func TestRaptorReadsTheRDF(t *testing.T) {
	if _, err := exec.LookPath("rapper"); err != nil {
		t.Skip("no rapper: install raptor2-utils")
	}
	store := storeOf(t, awkwardBeliefs()...)
	statements := map[string][]string{}
	for _, name := range []string{"ntriples", "turtle", "nquads"} {
		f, _ := Lookup(name)
		// rapper exits with 2 on a mere warning.
		text := output(t, "rapper", "-q", "-i", name, "-o", "ntriples", exportFile(t, store, f))
		statements[name] = slices.Sorted(strings.Lines(string(text)))
	}
	if written := strings.Count(export(t, store, "ntriples", Options{}), "\n"); len(statements["ntriples"]) != written {
		t.Errorf("read %d of %d triples", len(statements["ntriples"]), written)
	}
	if !slices.Equal(statements["ntriples"], statements["turtle"]) {
		t.Error("Turtle and N-Triples state different graphs")
	}
	for _, triple := range statements["ntriples"] {
		if _, found := slices.BinarySearch(statements["nquads"], triple); !found {
			t.Errorf("N-Quads lacks %s", triple)
		}
	}
}
