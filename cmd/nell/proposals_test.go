package main

import (
	"fmt"
	"strings"
	"testing"

	"nell/daemon"
	"nell/internal/fiction"
)

func TestProposalsFromLearnToTheOntologyFile(t *testing.T) {
	sh := newShell(t)
	sh.write("world.yaml", string(fiction.Ontology()))
	for n := range 40 {
		sh.write(fmt.Sprintf("articles/%d.txt", n), fiction.Text(n, 0)+
			fmt.Sprintf("The %s flows through %s. In spring the %[1]s still flows through %[2]s.", fiction.River(n), fiction.Country(n)))
	}
	const name = "river_flows_through_country"
	wantAll(t, sh.ok("learn", "--ontology", "world.yaml", "articles"), "self-added on trial", name)
	wantAll(t, sh.ok("status"), "Proposed", name)
	wantAll(t, sh.ok("proposals", "--kind", "relation"), name, "self-added")
	wantAll(t, sh.ok("proposals", "show", name), "40 beliefs on trial", "functional", "arg1 flows through arg2", "“The ")
	wantAll(t, sh.ok("proposals", "beliefs"), fiction.River(20)+"\t"+name+"\t"+fiction.Country(20), "\tself-added\t")
	if stdout, stderr, _ := sh.try("export"); strings.Contains(stdout, name) || !strings.Contains(stderr, "of self-added predicates") {
		t.Errorf("the export holds a self-added predicate, or does not say that it lacks it: %s", stderr)
	}
	for _, args := range [][]string{{"why", "a", name, "b"}, {"query", "?x " + name + " ?y"}, {"export", "-p", name}, {"predict", "a", name}, {"review", name}, {"extractor", "examples", "-r", name}} {
		sh.fails("`nell proposals accept "+name+"`", args...)
	}
	sh.fails("tsv, csv or jsonl", "proposals", "beliefs", "--format", "turtle")
	sh.fails("`nell proposals` lists them", "proposals", "reject", name, "nothing")
	wantAll(t, sh.ok("proposals", "reject", name), "took back its 40 beliefs")
	wantAll(t, sh.ok("proposals", "--status", "rejected", "--json"), name)
	sh.ok("proposals", "restore", name)
	sh.ok("proposals", "rename", name, "flows")
	sh.fails("has a predicate called city", "proposals", "accept", "flows", "--as", "city")
	wantAll(t, sh.ok("proposals", "accept", "flows"), "world.yaml")
	wantAll(t, sh.read("world.yaml"), "  flows:\n    domain: river\n")
	if got := parseRun(t).Run.Trials; got != daemon.DefaultTrials {
		t.Errorf("the flag's default is %d", got)
	}
}

func TestAcceptingACategorySaysWhatItExcludes(t *testing.T) {
	var p daemon.Proposal
	wantAll(t, placeOf(p), "no parent", "every other category.")
	p.Parents, p.Overlaps = []string{"person"}, []string{"composer"}
	wantAll(t, placeOf(p), "a kind of person", "but for composer")
}
