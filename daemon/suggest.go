package daemon

import (
	"context"
	"errors"
	"slices"
	"strings"

	"nell/corpus"
	"nell/engine"
	"nell/ontology"
)

// SuggestSeeds returns up to n names from the corpus that go by the class nouns
// or resemble the examples.
func (d *Daemon) SuggestSeeds(ctx context.Context, nouns, examples []string, n int) (found []string, err error) {
	nouns = slices.Clone(nouns)
	for i, noun := range nouns {
		nouns[i] = ontology.CleanName(strings.ReplaceAll(noun, "_", " "))
	}
	if nouns = slices.DeleteFunc(nouns, func(noun string) bool { return noun == "" }); len(nouns)+len(examples) == 0 {
		return nil, errors.New("give the category's name, or a few seeds, to go by")
	}
	err = d.WithCorpus(ctx, func(snapshot *corpus.Snapshot) (err error) {
		found, err = engine.Suggest(ctx, snapshot, nouns, examples, n)
		return err
	})
	return append([]string{}, found...), err
}
