package kb

import "testing"

func TestAnImportIsShownUnderItsMergedName(t *testing.T) {
	s := newStore(t)
	must(s.Commit(Outcome{Beliefs: []Belief{learned(member("Mumbai", "city"), 0.9)}, Aliases: []Alias{{Name: "Bombay", Of: "Mumbai"}}}, Basis{}))
	check(s.Import(Import{Name: "ports", Facts: []Fact{member("Bombay", "port"), member("Mumbai", "port")}}))
	if got := all(s.Reader, Query{Predicate: "port"}); len(got) != 1 || got[0].Subject.Name != "Mumbai" {
		t.Errorf("after the import: %v", got)
	}
	check(s.RemoveImport("ports"))
	if got := all(s.Reader, Query{Predicate: "port"}); len(got) != 0 {
		t.Errorf("after its removal: %v", got)
	}
}

func TestAnImportOutlastsThePassThatItInterrupted(t *testing.T) {
	s := newStore(t)
	check(s.SetOntology(OntologyFile{Text: []byte("categories: {}")}))
	basis := must(s.Inputs()).Basis()
	check(s.Import(Import{Name: "birds", Facts: []Fact{member("grebe", "bird"), member("coot", "bird")}}))
	doubted := Belief{Fact: member("coot", "bird"), Confidence: 0.4, Origin: OriginRead}
	must(s.Commit(Outcome{Beliefs: []Belief{doubted}}, basis))
	if got := all(s.Reader, Query{Predicate: "bird"}); len(got) != 2 {
		t.Errorf("believed: %v", got)
	}
}
