package main

import (
	"fmt"
	"slices"
	"strings"

	"nell/text/conllu"
)

// englishTreebanks are those that the embedded models learn from.
var englishTreebanks = []string{"en_ewt", "en_gum"}

// readTreebank reads a file of data/ud, such as ("en_ewt", "dev").
func readTreebank(shared sharedDir, name, split string) ([]conllu.Sentence, error) {
	sentences, err := conllu.ReadFile(shared.data("ud/" + name + "-ud-" + split + ".conllu.gz"))
	if err != nil {
		return nil, fmt.Errorf("%w (is --shared right?)", err)
	}
	return sentences, nil
}

// englishTraining returns the sentences that the embedded models learn from.
func englishTraining(shared sharedDir) ([]conllu.Sentence, error) {
	var all []conllu.Sentence
	for _, name := range englishTreebanks {
		sentences, err := readTreebank(shared, name, "train")
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(sentences, nonCommercial)...)
	}
	return all, nil
}

// nonCommercial reports whether the licence of the sentence's text forbids
// commercial use. GUM's genres differ in that; all of EWT allows it.
func nonCommercial(s conllu.Sentence) bool {
	rest, isGUM := strings.CutPrefix(s.Document, "GUM_")
	genre, _, _ := strings.Cut(rest, "_")
	return isGUM && !slices.Contains([]string{
		"academic", "bio", "conversation", "court", "interview", "news", "speech", "textbook", "vlog", "voyage",
	}, genre)
}
