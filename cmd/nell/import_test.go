package main

import (
	"strings"
	"testing"
)

func TestATriplesFileAloneBecomesAKnowledgeBase(t *testing.T) {
	sh := newShell(t)
	sh.write("data/train.tsv", "Ana\tsang in\tLima\nBo\tsang in\tQuito\n")
	if out := sh.ok("import", "data/train.tsv"); !strings.Contains(out, "2 facts") || !strings.Contains(out, "sang_in") {
		t.Errorf("got %s", out)
	}
	sh.ok("learn")
	sh.ok("export", "-o", "kb.ttl", "--base", "https://example.org/")
	if turtle := sh.read("kb.ttl"); !strings.Contains(turtle, "relation:sang_in entity:Lima") || !strings.Contains(turtle, "<https://example.org/entity/>") {
		t.Errorf("got %s", turtle)
	}
	sh.fails("did you mean sang_in?", "export", "-o", "kb.ttl", "--predicate", "sang_im")
	if sh.read("kb.ttl") == "" || !strings.Contains(sh.ok("export", "--ontology"), "sang_in:") {
		t.Error("a failed export emptied its file, or the ontology lacks the relation")
	}
	sh.ok("import", "--remove", "train.tsv")
	sh.fails("--list", "import", "--remove", "train.tsv")
	sh.fails("give one file", "import")
}

func TestImportAndExportGoThroughTheDaemon(t *testing.T) {
	sh := newShell(t)
	sh.invent()
	sh.start("--ontology", "world.yaml", "--snapshot-format", "csv,ttl", "articles")
	sh.stdin = "subject,predicate,object\nYs,is_a,ctiy\n"
	sh.fails("stdin:2: there is no category", "import", "-")
	sh.stdin = "subject,predicate,object\nYs,is_a,city\n"
	sh.ok("import", "--as", "seeds", "-")
	if !strings.Contains(sh.read("world.yaml"), "Ys") || !strings.Contains(sh.ok("import", "--list"), "stdin") {
		t.Error("the import was not stored")
	}
	if out := sh.ok("export", "--format", "neo4j"); !strings.HasPrefix(out, "PK") {
		t.Errorf("got %.20q", out)
	}
	sh.fails("there is no export format", "run", "--snapshot-format", "xml")
}
