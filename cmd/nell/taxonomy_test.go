package main

import (
	"encoding/json"
	"os"
	"testing"

	"nell/internal/fiction"
)

func TestTaxonomyOfSourcesNeedsNoDataFolderAndLeavesNothing(t *testing.T) {
	sh, temporary := newShell(t), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	sh.invent()
	wantAll(t, sh.ok("taxonomy", "articles"), "\nnames (", "\n  river (", fiction.River(7))
	sh.ok("taxonomy", "-o", "tree.HTML", "articles")
	wantAll(t, sh.read("tree.HTML"), "<svg", "Save as SVG")
	wantAll(t, sh.ok("taxonomy", "--format", "csv", "articles"), fiction.Country(4)+",is_a,country,", ",similar_to,")

	sh.write("short.txt", "The cat sat on the mat, and the dog sat beside it.")
	sh.fails("too little", "taxonomy", "-o", "tree.HTML", "short.txt")
	wantAll(t, sh.read("tree.HTML"), "<svg")
	sh.fails("choose from txt, html", "taxonomy", "-o", "tree.png", "articles")
	sh.fails("--terms", "taxonomy", "--terms", "3", "articles")
	sh.fails("absent", "taxonomy", "absent")
	sh.fails("no knowledge base", "taxonomy")
	left, _ := os.ReadDir(temporary)
	if _, err := os.Stat(defaultData); err == nil || len(left) > 0 {
		t.Errorf("a data folder was left: %v", left)
	}
}

func TestTaxonomyOfADataFolderIsThatOfItsSources(t *testing.T) {
	sh := newShell(t)
	sh.invent()
	sh.ok("learn", "--ontology", "world.yaml", "articles")
	sh.start()
	if sh.ok("taxonomy", "-f", "json") != sh.ok("taxonomy", "-f", "json", "articles") {
		t.Error("the trees differ")
	}
}

func TestReportsKeepToTheMemorySetting(t *testing.T) {
	sh := newShell(t)
	sh.invent()
	sh.ok("learn", "--ontology", "world.yaml", "articles")
	documents := func(args ...string) int {
		var tree struct{ Documents int }
		if err := json.Unmarshal([]byte(sh.ok(append([]string{"taxonomy", "-f", "json"}, args...)...)), &tree); err != nil {
			t.Fatal(err)
		}
		return tree.Documents
	}
	whole, byFlag := documents(), documents("--memory", "150KB", "articles")
	sh.write("nell-data/config.yaml", "memory: 150KB")
	if byConfig := documents(); whole != 20 || max(byFlag, byConfig) >= whole {
		t.Errorf("of %d documents, the flag gave a tree of %d and the config file one of %d", whole, byFlag, byConfig)
	}
	sh.write("nell-data/config.yaml", "memory: lots")
	sh.fails("is not a size", "discover")
}
