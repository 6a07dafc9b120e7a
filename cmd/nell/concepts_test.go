package main

import (
	"strings"
	"testing"

	"nell/internal/fiction"
)

func TestMergeSplitDateAndUndo(t *testing.T) {
	sh := newShell(t)
	sh.invent()
	sh.ok("learn", "--ontology", "world.yaml", "articles")
	country, city := fiction.Country(15), fiction.City(15)
	wantAll(t, sh.ok("merge", strings.ToLower(country), "Brenland"), "Verdict 1", "are one thing", "nell undo 1")
	wantAll(t, sh.ok("names"), "from the next pass on")
	sh.ok("learn")
	wantAll(t, sh.ok("names", "Brenland"), country+"\n", "a trainer merged it")
	wantAll(t, sh.ok("why", "Brenland", "country_capital", city), country+" country_capital "+city+": believed")

	wantAll(t, sh.ok("date", "Brenland", "country_capital", city, "--from", "1949", "--until", "1990"), "from 1949 until 1990")
	wantAll(t, sh.ok("why", country, "country_capital", city), "held in the past (from 1949 until 1990)")
	wantAll(t, sh.ok("query", "--at", "1970", country+" country_capital ?c"), "held\n", city, "from 1949 until 1990")
	if now := sh.ok("query", country+" country_capital ?c") + sh.ok("export", "-p", "country_capital"); strings.Contains(now, city) {
		t.Errorf("the past is shown as current:\n%s", now)
	}
	wantAll(t, sh.ok("export", "--at", "all", "-p", "country_capital"), city)

	wantAll(t, sh.ok("split", "Brenland"), "are different things")
	wantAll(t, sh.ok("verdicts"), "are different things", "from 1949 until 1990")
	sh.ok("undo", "2")
	sh.ok("learn")
	sh.fails("not found", "names", "Brenland")
	wantAll(t, sh.ok("query", country+" country_capital ?c"), city)

	sh.fails("not a clear date", "query", "--at", "soon", "?x is_a river")
	sh.fails("merged into nothing", "split", country)
	sh.fails("not both", "split", country, city, "--by", city)
	sh.fails("not found", "undo", "99")
}
