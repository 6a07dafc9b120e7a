package daemon

import (
	"errors"
	"os"
	"strings"
	"testing"

	"nell/internal/fiction"
	"nell/kb"
)

func TestWhyNamesTheStageAndTheRemedy(t *testing.T) {
	g := newGazetteer(t, 30)
	text := strings.NewReplacer("  city:\n", "  place: {}\n  city:\n    parent: place\n    negatives: [Gotham]\n",
		"    functional: true\n", "    functional: true\n    inverse: capital_of\n").Replace(string(fiction.Ontology()))
	noError(os.WriteFile(g.ontologyPath, []byte(text), 0o600))
	noError(g.ReloadOntology())
	g.put("odd.txt", "Zelda Quorn sang loudly. Ruritania thanked Strelsau. Nobody liked Zenda.")
	rejected := must(g.Fact(fiction.City(21), kb.IsA, "city"))
	must(g.KB.Judge(kb.Verdict{Fact: &rejected, Who: "ann"}))
	g.settle()
	noError(g.readerStore.SavePass(nil, "", nil, nil)) // TestWhyUsesTheMentionIndex covers the statement reader's stages
	for _, c := range []struct {
		subject, predicate, object string
		stage                      Stage
		reason                     string
	}{
		{strings.ToLower(fiction.City(20)), "Is A", "city", StageBelieved, ""},
		{fiction.City(20), kb.IsA, "place", StageBelieved, "follows from"},
		{fiction.City(20), "capital_of", fiction.Country(20), StageBelieved, ""},
		{fiction.City(21), kb.IsA, "city", StageRejected, "ann"},
		{"Gotham", kb.IsA, "city", StageBlocked, "negatives"},
		{fiction.City(20), kb.IsA, "river", StageBlocked, "city"},
		{"Atlantis", kb.IsA, "city", StageNeverRead, "Atlantis"},
		{"sang loudly", kb.IsA, "city", StageNotANounPhrase, "once"},
		{"Zelda Quorn", kb.IsA, "city", StageTooLittle, ""},
		{"Ruritania", "country_capital", "Zenda", StageNeverTogether, "Zenda"},
		{"Ruritania", "country_capital", "Strelsau", StageWrongType, "Ruritania"},
	} {
		e := must(g.Why(t.Context(), c.subject, c.predicate, c.object))
		if e.Stage != c.stage || !strings.Contains(e.Reason, c.reason) || (e.Remedy == "") != (c.stage == StageBelieved) {
			t.Errorf("%s: %s: %s; %s", e.Fact, e.Stage, e.Reason, e.Remedy)
		}
		if c.stage == StageBelieved && len(e.Beliefs[0].Evidence) == 0 {
			t.Errorf("%s has no evidence", e.Fact)
		}
	}
	if _, err := g.Why(t.Context(), "Lyon", kb.IsA, "citty"); !errors.Is(err, ErrBadFact) || !strings.Contains(err.Error(), "did you mean city") {
		t.Errorf("a misspelt category: %v", err)
	}
}
