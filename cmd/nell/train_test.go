package main

import (
	"strings"
	"testing"

	"nell/text/parse"
)

func TestTrainWritesALanguageThatLoads(t *testing.T) {
	sh := newShell(t)
	treebank := strings.Repeat("1\tдождь\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tидёт\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n", 20)
	sh.write("rain.conllu", treebank)
	wantAll(t, sh.ok("train", "rain.conllu", "-o", "rain.model", "--epochs", "3", "--test", "rain.conllu"), "20 sentences", "100.0% of heads with their labels")
	model, err := parse.Load("rain.model")
	if err != nil {
		t.Fatal(err)
	}
	if got := model.ParseWords([]string{"дождь", "идёт"}).String(); got != "nsubj(идёт, дождь) root(идёт)" {
		t.Errorf("parsed %s", got)
	}
	sh.write("notes.txt", "It rains.")
	sh.fails("where CoNLL-U has 10", "train", "notes.txt", "-o", "notes.model")
	sh.fails("the folder of --output", "train", "rain.conllu", "-o", "absent/rain.model")
	sh.fails("is one of the treebanks", "train", "rain.conllu", "-o", "rain.conllu")
}
