package daemon

import (
	"fmt"
	"strings"
	"testing"

	"nell/internal/fiction"
	"nell/kb"
	"nell/learners/statement"
)

// explainWithoutCandidate returns the explanation that a fact would get if no view had proposed it.
func explainWithoutCandidate(t *testing.T, d *Daemon, subject, predicate, object string) *Explanation {
	e := &Explanation{Fact: must(d.Fact(subject, predicate, object))}
	noError(d.whyNoCandidate(t.Context(), d.Ontology(), e))
	return e
}

func TestWhyUsesTheMentionIndex(t *testing.T) {
	g := newGazetteer(t, 10)
	g.put("odd.txt", "Zelda Quorn sang loudly. Ruritania thanked Strelsau. Everybody thanked Zenda. Nobody liked Tarlenheim.")
	g.settle()
	if index := g.readerStore.LoadMentionIndex(); len(index.FindName(fiction.City(0)).Sentences) == 0 || !index.HasSentence("Zelda Quorn sang loudly.") {
		t.Fatal("the pass stored no index with a seed and a sentence")
	}
	index := &statement.MentionIndex{Forms: map[uint64][]int32{}, Categories: []string{"country", "city"}, Names: []statement.IndexedName{
		{Sentences: []int32{0}},
		{Sentences: []int32{1, 2}, ArgumentTypes: []int32{0}},
		{Sentences: []int32{1}},
		{Sentences: []int32{2}, ArgumentTypes: []int32{1}},
	}}
	for i, name := range []string{"sang loudly", "Ruritania", "Strelsau", "Zenda"} {
		index.AddForm(name, int32(i))
	}
	for _, c := range []struct {
		subject, predicate, object string
		withoutIndex, withIndex    Stage
	}{
		{"sang loudly", kb.IsA, "city", StageNotANounPhrase, StageTooLittle},
		{"Ruritania", "country_capital", "Zenda", StageNeverTogether, StageTooLittle},
		{"Ruritania", "country_capital", "Strelsau", StageWrongType, StageWrongType},
		{"Ruritania", "country_capital", "Tarlenheim", StageNeverTogether, StageNeverTogether},
	} {
		for stored, expected := range map[*statement.MentionIndex]Stage{nil: c.withoutIndex, index: c.withIndex} {
			noError(g.readerStore.SavePass(nil, "test", &statement.Model{}, stored))
			if e := explainWithoutCandidate(t, g.Daemon, c.subject, c.predicate, c.object); e.Stage != expected {
				t.Errorf("%s, with index %t: got %q (%s), expected %q", e.Fact, stored != nil, e.Stage, e.Reason, expected)
			}
		}
	}
}

func TestWhyReportsUnencodedSentences(t *testing.T) {
	f := newEncodingFixture(t, 10, func(f *encodingFixture) { f.settings.WordBudget = 200 })
	const sentenceCount = 40
	var text strings.Builder
	for i := range sentenceCount {
		fmt.Fprintf(&text, "Nobody liked Zenda%c%c very much. ", 'a'+i/26, 'a'+i%26)
	}
	f.put("odd.txt", text.String())
	f.settle()
	lastName := fmt.Sprintf("Zenda%c%c", 'a'+(sentenceCount-1)/26, 'a'+(sentenceCount-1)%26)
	if e := explainWithoutCandidate(t, f.Daemon, lastName, kb.IsA, "city"); e.Stage != StageNotLearnedYet || !strings.Contains(e.Reason, "1 sentence that") {
		t.Errorf("beyond the budget: got %q (%s)", e.Stage, e.Reason)
	}
	f.settings.WordBudget = 0
	f.reopen()
	f.settle()
	if e := explainWithoutCandidate(t, f.Daemon, lastName, kb.IsA, "city"); e.Stage == StageNotLearnedYet {
		t.Errorf("within the budget: got %q (%s)", e.Stage, e.Reason)
	}
}
