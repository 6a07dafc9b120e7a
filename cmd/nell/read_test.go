package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"nell/internal/fiction"
)

func TestReadNeedsNoKnowledgeBase(t *testing.T) {
	sh := newShell(t)
	const text = "Rembrandt painted The Storm on the Sea of Galilee. It was painted in 1633."
	wantAll(t, sh.ok("read", text, "Rome is a river."), "(Rembrandt; painted; The Storm on the Sea of Galilee)",
		"(The Storm on the Sea of Galilee; was painted in; 1633)", "I disagree, because I believe that Rome is a city")
	wantAll(t, sh.ok("read", "--only", "sieve", text), "It", "The Storm on the Sea of Galilee")
	sh.write("my book.txt", strings.Repeat(text+"\r\n\r\n", 50))
	sh.ok("read", "--csv", "my book.txt", "-o", "book.csv")
	if table := sh.read("book.csv"); strings.Count(table, "\nThe Storm on the Sea of Galilee,was painted in,1633,,asserted,") != 50 {
		t.Errorf("%.1000s", table)
	}
	if _, err := os.Stat(defaultData); err == nil {
		t.Error("reading made a data folder")
	}
	sh.fails("no such file", "read", "notes.txt")
	sh.fails("no knowledge base", "read", "--accept", text)
	sh.fails("no knowledge base", "read", "--data", "elsewhere", text)
}

func TestReadAcceptAndUndoThroughTheDaemon(t *testing.T) {
	sh := newShell(t)
	sh.invent()
	sh.ok("learn", "--ontology", "world.yaml", "articles")
	sh.stdin = fmt.Sprintf("%s is a city. Zorvath is a city.", fiction.City(15))
	alone := sh.ok("read", "-")
	wantAll(t, alone, "I knew that.", "Zorvath is_a city: I did not know that, and accept it.", "Nothing was stored")
	sh.start()
	if served := sh.ok("read", "-"); served != alone {
		t.Errorf("the daemon answers\n%s\nand not\n%s", served, alone)
	}
	undo := regexp.MustCompile(`nell (undo .+)`).FindStringSubmatch(sh.ok("read", "--accept", "-"))[1]
	wantAll(t, sh.ok("why", "Zorvath", "is_a", "city"), ": believed", "Zorvath is a city.")
	sh.ok(strings.Fields(undo)...)
	wantAll(t, sh.ok("why", "Zorvath", "is_a", "city"), "not believed")
}

func TestTrainTheReaderAgainstAnImportedGraph(t *testing.T) {
	sh := newShell(t)
	sh.write("graph.csv", "subject,predicate,object\nUlm,rival,Lima\nLima,rival,Quito\n")
	sh.ok("import", "--new-predicates", "graph.csv")
	var examples strings.Builder
	for n := range 20 {
		fmt.Fprintf(&examples, `{"text": "%[1]s competes with %[2]s.", "triples": [["%[1]s", "rival", "%[2]s"]]}`+"\n", fiction.City(n), fiction.City(n+100))
	}
	sh.write("examples.jsonl", examples.String())
	const text = "Ulm competes with Lima."
	wantAll(t, sh.ok("read", text), "0 statements")
	sh.ok("reader", "train", "examples.jsonl")
	wantAll(t, sh.ok("read", text), "Ulm rival Lima: I knew that.")
	wantAll(t, sh.ok("reader", "list"), "Trained on examples", "sieve")
	sh.fails("line 1 is no example", "reader", "train", "graph.csv")
	sh.fails("not a model", "reader", "use", "graph.csv")
	sh.ok("backup", "trained.tar.zst")
	sh.ok("reader", "reset")
	wantAll(t, sh.ok("read", text), "0 statements")

	// A backup brings the model back, to a new folder and to a running daemon.
	sh.ok("restore", "--data", "new", "trained.tar.zst")
	wantAll(t, sh.ok("read", "--data", "new", text), "I knew that.")
	sh.start()
	wantAll(t, sh.ok("read", text), "0 statements")
	sh.ok("restore", "trained.tar.zst")
	wantAll(t, sh.ok("read", text), "I knew that.")
}
