package main

import (
	"fmt"
	"os"
	"testing"

	"nell/internal/fiction"
)

func TestADraftedOntologyLearnsTheWorld(t *testing.T) {
	sh := newShell(t)
	const countries = 40
	for n := range countries {
		sh.write(fmt.Sprintf("articles/%d.txt", n), fiction.Text(n, 0)+fmt.Sprintf("The %s flows through %s.\n", fiction.River(n), fiction.Country(n)))
	}
	sh.ok("discover", "-o", "draft.yaml", "articles")
	draft := sh.read("draft.yaml")
	wantAll(t, draft, "# An ontology drafted", "  # For example: ", "  # A trial run learned ", "\n  river:\n", "\n  river_flows_through_country:\n")
	if _, err := os.Stat(defaultData); err == nil {
		t.Error("it made a data folder")
	}

	sh.ok("learn", "--ontology", "draft.yaml", "articles")
	beliefs := sh.ok("export")
	for n := range countries {
		wantAll(t, beliefs, fiction.Country(n)+"\tis_a\tcountry\t", fiction.City(n)+"\tis_a\tcity\t", fiction.River(n)+"\tis_a\triver\t",
			fiction.River(n)+"\triver_flows_through_country\t"+fiction.Country(n))
	}
	if sh.ok("discover") != draft {
		t.Error("the data folder's documents give another draft")
	}
}

func TestDiscoverKeepsAnEditedDraftAndExplainsAnEmptyOne(t *testing.T) {
	sh := newShell(t)
	sh.invent()
	sh.write("draft.yaml", "# mine\n")
	sh.fails("--force", "discover", "-o", "draft.yaml", "articles")
	sh.write("note.txt", "It rained all day, and we stayed at home with the cat.")
	sh.fails("show no category", "discover", "--force", "-o", "draft.yaml", "note.txt")
	if draft := sh.read("draft.yaml"); draft != "# mine\n" {
		t.Error(draft)
	}
	sh.write("empty.txt", "")
	sh.fails("no document", "discover", "empty.txt")
	sh.fails("at least 1", "discover", "--categories", "0", "articles")
}
