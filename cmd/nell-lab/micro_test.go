package main

import (
	"math"
	"testing"

	"nell/reader"
)

func TestCaRBsMeasure(t *testing.T) {
	gold := []tuple{newTuple("was born in", []string{"Ann", "Ulm", "in 1900"}), newTuple("said", []string{"Ann", "it rains"})}
	s := carbSentence{gold: gold, Predicted: []reader.Triple{
		{Subject: "Ann", Relation: "be born", Object: "Ulm", Confidence: 0.9},   // 4 of its 4 words, 4 of gold's 7
		{Subject: "it rains", Relation: "said", Object: "Ann", Confidence: 0.8}, // right when swapped
		{Subject: "Ann", Relation: "was born in", Object: "Ulm", Confidence: 0.1},
		{Subject: "Ann", Relation: "said", Confidence: 0.1}, // lacks an argument
	}}
	best, last, _ := sweepCaRB([]carbSentence{s})
	for i, pair := range [][2]float64{{best.precision, 1}, {best.recall, (4.0/7 + 1) / 2}, {last.precision, 0.5}, {last.recall, (5.0/7 + 1) / 2}} {
		if math.Abs(pair[0]-pair[1]) > 1e-9 {
			t.Errorf("figure %d is %v, want %v", i, pair[0], pair[1])
		}
	}
}

func TestWholeTripleF1(t *testing.T) {
	var tally f1Tally
	gold := webText{Triples: [][3]string{{"New_York", "leaderTitle", `"Mayor"`}, {"a", "b", "c"}}}
	tally.add(gold.facts(), []reader.Fact{{Subject: "new york", Predicate: "leader_title", Object: "mayor"}, {Subject: "c", Predicate: "b", Object: "a"}})
	if tally != (f1Tally{1, 2, 2}) {
		t.Errorf("%+v", tally)
	}
}
