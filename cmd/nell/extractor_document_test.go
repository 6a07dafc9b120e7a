package main

import (
	"fmt"
	"strings"
	"testing"
)

// birthplaces returns DocRED's JSON for documents whose one fact spans two sentences.
func birthplaces(people ...string) string {
	var file strings.Builder
	for _, person := range people {
		fmt.Fprintf(&file, `{"title": %[1]q, "sents": [[%[1]q, "paints", "in", "%[1]sby", "."], ["She", "was", "born", "in", "%[1]ston", "."]],
			"vertexSet": [[{"sent_id": 0, "pos": [0, 1], "type": "PER"}], [{"sent_id": 0, "pos": [3, 4], "type": "LOC"}], [{"sent_id": 1, "pos": [4, 5], "type": "LOC"}]],
			"labels": [{"h": 0, "t": 2, "r": "P19"}]}`, person)
	}
	return file.String()
}

func TestDocumentCoreFindsFactsAcrossSentences(t *testing.T) {
	sh := newShell(t)
	sh.write("train.json", birthplaces("Ada", "Bel", "Cora"))
	sh.write("tune.json", birthplaces("Edda", "Fay"))
	sh.write("new.json", birthplaces("Gil"))
	sh.write("names.json", `{"P19": "place of birth"}`)
	sh.ok("extractor", "train", "--core", "document", "--names", "names.json", "--tune", "tune.json", "-o", "births.model", "train.json")
	table := sh.ok("extractor", "apply", "births.model", "new.json")
	if wantAll(t, table, "\twikidata\tname\trule\nGil\tP19\tGilton\t", "\tP19\tplace of birth\t\n"); strings.Count(table, "\n") != 2 {
		t.Errorf("more than one fact:\n%s", table)
	}
	wantAll(t, sh.ok("extractor", "apply", "--json", "births.model", "new.json"), `"wikidata":"P19","name":"place of birth"`)
	sh.write("plain.txt", "Gil was born in Gilton.")
	sh.fails(`trained on, ["LOC" "PER"]`, "extractor", "apply", "births.model", "plain.txt")
	sh.fails("would replace", "extractor", "train", "--core", "document", "--tune", "tune.json", "-o", "tune.json", "train.json")
	sh.fails("need --core document", "extractor", "train", "--tune", "tune.json", "-o", "other.model", "train.json")
	sh.write("names.json", `{"P19": 4}`)
	sh.fails("neither a name nor", "extractor", "train", "--core", "document", "--names", "names.json", "-o", "other.model", "train.json")
}
