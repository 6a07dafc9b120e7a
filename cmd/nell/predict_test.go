package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nell/daemon"
)

const sportRule = "plays_sport(x, y) <- plays_for(x, z), team_sport(z, y)"

// newLeague has imported a triples file, and read nothing. It lacks the sport of
// every sixth player.
func newLeague(t *testing.T) *shell {
	sh := newShell(t)
	triples := "subject\tpredicate\tobject\n"
	for p := range 180 {
		triples += fmt.Sprintf("Player %d\tplays_for\tTeam %d\nTeam %[2]d\tteam_sport\tSport %d\n", p, p/6, p/6%10)
		if p%6 != 5 {
			triples += fmt.Sprintf("Player %d\tplays_sport\tSport %d\n", p, p/6%10)
		}
	}
	sh.write("league.tsv", triples)
	sh.ok("import", "league.tsv")
	return sh
}

func TestPredictFromImportedFactsAlone(t *testing.T) {
	sh := newLeague(t)
	first, _, _ := strings.Cut(sh.ok("predict", "player 11", "Plays sport"), "\n")
	wantAll(t, first, "Player 11 plays_sport Sport 1")
	wantAll(t, sh.ok("predict", "?", "plays_sport", "Sport 1", "--limit", "3"),
		"known  Player 10 plays_sport Sport 1", "because Player 71 plays_for Team 11")
	wantAll(t, sh.ok("predict", "Nobody", "plays_sport"), "No fact mentions Nobody.")
	sh.fails("did you mean plays_sport", "predict", "Player 11", "plays_spor")
	sh.fails("either the subject or the object", "predict", "Player 11", "plays_sport", "Sport 1")
	sh.fails("give a subject and a relation", "predict")
	sh.fails("1 to 100 answers", "predict", "Player 11", "plays_sport", "--limit", "0")
}

func TestQuestionFilesAsPeopleSaveThem(t *testing.T) {
	sh := newLeague(t)
	sh.write("clean.tsv", "Player 11\tplays_sport\t?\n?\tplays_sport\tSport 2\n")
	want := sh.ok("predict", "--file", "clean.tsv", "--limit", "1")
	wantAll(t, want, "Player 11 plays_sport ?\t1\tSport 1\t")
	for name, text := range map[string]string{
		"empty cells": "Player 11,plays_sport,\r\n\r\n,plays_sport,Sport 2\r\n",
		"titled":      "\uFEFFQuestions;;\n\nObject;Predicate;Subject\n?;plays_sport;Player 11\nSport 2;plays_sport;?\n",
	} {
		if sh.write("saved.csv", text); sh.ok("predict", "--file", "saved.csv", "--limit", "1") != want {
			t.Errorf("%s gives other answers", name)
		}
	}
	sh.write("bad.tsv", "Player 11\tplays_sport\t?\nPlayer 12\n")
	sh.fails("line 2 has no predicate", "predict", "--file", "bad.tsv")
}

func TestRulesInferUntilRejected(t *testing.T) {
	sh := newLeague(t)
	sh.ok("learn")
	wantAll(t, sh.ok("rules", "plays_sport"), sportRule, "150 known, 0 contradicted, 30 new")
	wantAll(t, sh.ok("why", "Player 11", "plays_sport", "Sport 1"), ": believed", "inferred", "because Player 11 plays_for Team 1")
	// What was inferred is no support in the next pass.
	sh.ok("learn", "--iterations", "2")
	wantAll(t, sh.ok("rules", "plays_sport"), "150 known, 0 contradicted, 30 new")

	sh.fails("is not a rule", "rules", "--reject", "plays_sport")
	sh.ok("rules", "--reject", sportRule)
	sh.ok("learn")
	wantAll(t, sh.ok("rules"), "rejected by trainer")
	if why := sh.ok("why", "Player 11", "plays_sport", "Sport 1"); strings.Contains(why, sportRule) {
		t.Errorf("the rejected rule is still cited:\n%s", why)
	}
}

func FuzzQuestions(f *testing.F) {
	f.Add("Questions\nObject;Predicate;Subject\n?;near;Lima\nCusco;near")
	f.Fuzz(func(t *testing.T, file string) {
		if gaps, err := readGaps(strings.NewReader(file)); err == nil && slices.ContainsFunc(gaps, func(g daemon.Gap) bool { return g.Predicate == "" }) {
			t.Errorf("got %+v", gaps)
		}
	})
}
