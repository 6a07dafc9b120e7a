package main

import (
	"fmt"
	"strings"
	"testing"

	"nell/daemon"
	"nell/internal/fiction"
)

func TestCorrectionsFromTheCommandLineStick(t *testing.T) {
	sh := newShell(t)
	sh.invent()
	sh.ok("learn", "--ontology", "world.yaml", "articles")
	city := fiction.City(15)
	wantAll(t, sh.ok("why", city, "is_a", "city"), "class_noun (class nouns): score")
	wantAll(t, sh.ok("reject", strings.ToLower(city), "is_a", "city", "--instead", "river"),
		"Verdict 1: "+city+" is_a city is wrong", "Verdict 2: "+city+" is_a river is right")
	if _, stderr, _ := sh.try("accept", "Atlantis", "is_a", "country"); !strings.Contains(stderr, "check its spelling") {
		t.Errorf("an unknown name gave %q", stderr)
	}
	sh.ok("learn")
	wantAll(t, sh.ok("why", city, "is_a", "city"), "rejected by a verdict", "nell undo 1")
	wantAll(t, sh.ok("export"), city+"\tis_a\triver", "Atlantis\tis_a\tcountry")
	sh.ok("undo", "1", "2")
	wantAll(t, sh.ok("verdicts"), "undone    "+city+" is_a city is wrong", "in force  Atlantis is_a country is right")
	sh.ok("learn")
	wantAll(t, sh.ok("why", city, "is_a", "city"), ": believed")

	if _, stderr, _ := sh.try("reject", fiction.Country(15), "country_capital", city, "--instead", "Eldorado"); !strings.Contains(stderr, `"Eldorado": check`) {
		t.Errorf("an unknown name in the correction gave %q", stderr)
	}
	sh.fails("did you mean river", "reject", city, "is_a", "city", "--instead", "rivr")
	sh.fails("see `nell reject --help`", "reject", city)
	if learned := sh.ok("export", "--no-seeds"); strings.Contains(learned, "\tseed\t") || !strings.Contains(learned, city) {
		t.Errorf("without seeds:\n%s", learned)
	}
}

func TestReviewInTheTerminal(t *testing.T) {
	for _, running := range []bool{false, true} {
		t.Run(fmt.Sprint("daemon running: ", running), func(t *testing.T) {
			sh := newShell(t)
			sh.invent()
			sh.ok("learn", "--ontology", "world.yaml", "articles")
			if running {
				sh.start()
			}
			sh.stdin = "s\nmaybe\nY\nu\nn\nq\ny\n"
			stdout, stderr, code := sh.try("review", "city")
			if code != 0 || strings.Count(stdout, "Verdict ") != 2 {
				t.Errorf("exit code %d:\n%s%s", code, stdout, stderr)
			}
			wantAll(t, stderr, `"maybe" does nothing`, " is_a city” right?")
			wantAll(t, stdout, "file://")
			wantAll(t, sh.ok("verdicts"), "undone", "is right", "in force", "is wrong")
			sh.stdin = ""
			sh.ok("review")
			sh.fails("did you mean city", "review", "citty")
		})
	}
}

func TestImportsAloneAreNotCalledLearnedOrUnread(t *testing.T) {
	sh := newShell(t)
	sh.write("facts.tsv", "Ann\tparent_of\tBob\nBob\tparent_of\tCy\n")
	sh.ok("import", "facts.tsv")
	wantAll(t, sh.ok("learn"), "0 beliefs beyond", "imported facts")
	wantAll(t, sh.ok("why", "Ann", "parent_of", "Cy"), "too little evidence", "nell predict")
	wantAll(t, sh.ok("why", "Ann", "parent_of", "Dee"), `no fact mentions "Dee"`)
}

func TestLearnWaitsForACommandThatHasNoSettings(t *testing.T) {
	sh := newShell(t)
	sh.invent()
	sh.ok("source", "add", "articles")
	d, err := daemon.Open(daemon.Options{Dir: defaultData, Settings: daemon.Settings{Memory: 1e9}}) // as discover does
	if err != nil {
		t.Fatal(err)
	}
	held, log, ended := listenForCommands(t.Context(), d), &output{}, make(chan int)
	go func() {
		ended <- nell(t.Context(), []string{"learn", "--ontology", "world.yaml"}, console{out: log, err: log})
	}()
	log.await(t, "waiting for another nell")
	held.drain()
	if err, code := d.Close(), <-ended; err != nil || code != 0 {
		t.Errorf("%v, exit code %d", err, code)
	}
	wantAll(t, log.String(), "Read 20 documents", "Settled")
}
