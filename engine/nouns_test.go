package engine

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"nell/corpus"
	"nell/integrator"
	"nell/kb"
	"nell/learners"
	"nell/ontology"
)

// pantry describes three kinds of thing, and never says what any of them is.
var pantry = []struct{ nouns, sentences string }{
	{"beer wine tea coffee cider rum brandy vodka lemonade whisky gin cocoa", "She poured some $ into the cup. They drank the $ slowly. He sipped the $. We spilled the $ at lunch. A bottle of $ stood there."},
	{"bread cheese pasta soup butter pizza beef cake bacon toast rice stew", "She cooked the $ in the kitchen. They ate the $ quickly. He chewed the $. We spilled the $ at lunch. A plate of $ stood there."},
	{"hammer chisel shovel drill rake wrench axe spade knife sickle ladder rope", "She sharpened the $ in the shed. They borrowed the $ yesterday. He dropped the $. The handle of the $ broke."},
}

func TestCommonNounsAreLearnedFromUseAlone(t *testing.T) {
	var docs []corpus.Document
	for _, kind := range pantry {
		nouns := strings.Fields(kind.nouns)
		for i, noun := range nouns {
			text := strings.ReplaceAll(kind.sentences, "$", noun) + fmt.Sprintf(" They bought %s, %s and %s.", noun, nouns[(i+1)%len(nouns)], nouns[(i+5)%len(nouns)])
			docs = append(docs, corpus.Document{URL: "test:" + noun, Text: text})
		}
	}
	drinks := strings.Fields(pantry[0].nouns)
	o := must(ontology.Parse("test.yaml", []byte("categories:\n  drink:\n    seeds: ["+strings.Join(drinks[:7], ", ")+"]\n")))
	p, outcome := settle(t, Input{Corpus: snapshotOf(t, docs...), Ontology: o})
	learned := 0
	for _, b := range outcome.Beliefs {
		if !b.Promoted || b.Origin == kb.OriginSeed {
			continue
		}
		if learned++; !strings.Contains(pantry[0].nouns, b.Subject.Name) {
			t.Errorf("%s is a drink: %+v", b.Subject.Name, b.Evidence)
		}
		quoted := map[string]bool{}
		for _, e := range b.Evidence {
			quoted[e.View] = len(e.Witnesses) > 0 && strings.Contains(e.Witnesses[0].Quote, b.Subject.Name)
		}
		if !quoted["contexts"] || !quoted["kin"] {
			t.Errorf("%s lacks a quote of its contexts or kin: %+v", b.Subject.Name, b.Evidence)
		}
	}
	if learned < 4 {
		t.Errorf("learned %d of 5", learned)
	}
	fresh := snapshotOf(t, corpus.Document{URL: "test:new", Text: strings.ReplaceAll(pantry[0].sentences+" They bought beer, $ and wine.", "$", "juice")})
	_, judged, err := p.apply(t.Context(), fresh, true, 0)
	if b := find(judged, "juice", kb.IsA, "drink"); err != nil || b.Confidence < 0.8 {
		t.Errorf("a quick pass missed a new drink, at %.2f: %+v", b.Confidence, b.Evidence)
	}
}

func TestANameHoldsItsClassNounOnlyIfTheSeedsDo(t *testing.T) {
	text := "He studied at Harvard University and Yale University. She left Leeds University in May. He was named World Player in May. She met Roger Federer."
	o := must(ontology.Parse("test.yaml", []byte(`categories:
  university: {seeds: [Harvard University, Yale University]}
  athlete: {names: [player], seeds: [Roger Federer]}
`)))
	_, outcome := settle(t, Input{Corpus: snapshotOf(t, corpus.Document{URL: "test:a", Text: text + " A player left the university."}), Ontology: o})
	stated := func(name, category string) bool {
		evidence := find(outcome.Beliefs, name, kb.IsA, category).Evidence
		return len(evidence) > 0 && evidence[0].View == "class_noun" && evidence[0].Score > 0.5
	}
	if !stated("Leeds University", "university") || stated("World Player", "athlete") {
		t.Errorf("%+v", outcome.Beliefs)
	}
}

func TestADriftingCategoryGoesBackToItsBestModels(t *testing.T) {
	pr := &predicate{}
	round := func(odds float64, models int) bool {
		pr.models = make([]learners.Model, models)
		seeds := make([]integrator.Candidate, 5)
		for i := range seeds {
			seeds[i] = integrator.Candidate{Status: integrator.Trusted, RedundancyOdds: odds}
		}
		return pr.watchSeeds(seeds)
	}
	if round(8, 1) || round(3, 2) || round(1.5, 3) {
		t.Fatal("seeds that stay near the bar are no drift")
	}
	if state, _ := pr.state(1, 0, 0); !round(0.5, 4) || len(pr.models) != 2 || state != "growing" {
		t.Errorf("it kept the models of round %d", len(pr.models))
	}
	if state, _ := pr.state(1, 0, 0); state != "drifting" {
		t.Error(state)
	}
}

func TestEveryScoreIsANumberInAUniformCorpus(t *testing.T) {
	_, outcome := settle(t, towns(t))
	if _, err := json.Marshal(outcome.Beliefs); err != nil || len(outcome.Beliefs) == 0 {
		t.Error(len(outcome.Beliefs), err)
	}
}
