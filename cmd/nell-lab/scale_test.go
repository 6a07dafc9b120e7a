package main

import (
	"strings"
	"testing"
)

func TestEachCopyHasNewNamesAndSentences(t *testing.T) {
	text := "The Danube flows through Austria. The river is long.\nBoats use the Danube."
	r := respeller{map[string]int{"Austria": commonName, "boats": 5, "river": 5}}
	r.count(text)
	parts, seen := r.cut(text, true), map[string]bool{}
	if got := strings.Join(parts, syllable(0)); got != text {
		t.Errorf("the first copy is %q", got)
	}
	if got, want := strings.Join(parts, syllable(1)), "The Demanube flows through Austria. The river is lemong.\nBoats use the Demanube."; got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	for n := range 30 {
		if seen[syllable(n)] {
			t.Errorf("copy %d repeats another", n)
		}
		seen[syllable(n)] = true
	}
}
