package main

import (
	"math"
	"slices"
	"testing"
)

func TestAnyBURLRanks(t *testing.T) {
	answers := "a r b\nHeads: c\t0.9\ta\t0.5\t\nTails: b\t0.7\t\nd r e\nHeads: \nTails: f\t0.1\t\n"
	if got, want := anyBURLRanks(answers), []int{2, 1, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRanksBelowTheTopCountNothing(t *testing.T) {
	var r rankingResult
	r.setRanks([]int{1, 4, 20, 0, topAnswers + 1})
	if math.Abs(r.mrr-1.3/5)+math.Abs(r.hits1-0.2)+math.Abs(r.hits10-0.4) > 1e-9 {
		t.Errorf("got %+v", r)
	}
}
