package main

import (
	"os"
	"testing"

	"nell/text/conllu"
)

func TestOnlyCommercialGenresAreLearned(t *testing.T) {
	for document, want := range map[string]bool{"GUM_fiction_tale": true, "GUM_news_rain": false, "weblog-1": false} {
		if got := nonCommercial(conllu.Sentence{Document: document}); got != want {
			t.Errorf("%s: non-commercial is %v", document, got)
		}
	}
}

func TestEmbeddedTaggerOnEWT(t *testing.T) {
	const shared = "../../../shared"
	if _, err := os.Stat(shared + "/data/ud"); err != nil {
		t.Skip("needs the treebanks in ../shared/data/ud")
	}
	accuracy, err := ewtUPOS(shared)
	if err != nil || accuracy < 0.94 {
		t.Errorf("UPOS %.4f, %v; want at least 0.94", accuracy, err)
	}
	t.Logf("UPOS %.4f", accuracy)
}
