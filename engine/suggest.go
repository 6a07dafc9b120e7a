package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"nell/corpus"
	"nell/integrator"
	"nell/learners"
	"nell/learners/classnoun"
	"nell/learners/neighbours"
	"nell/ontology"
	"nell/text"
)

// Suggest returns up to n likely seeds for a new category, given the nouns that
// name it and any examples. It asks only the views that need no training.
func Suggest(ctx context.Context, snapshot *corpus.Snapshot, nouns, examples []string, n int) ([]string, error) {
	task := &learners.Task{Corpus: snapshot, Nouns: ontology.Nouns(nouns, snapshot.Frequency), Believed: learners.NewSet(snapshot.Len()), Negative: learners.NewSet(snapshot.Len())}
	task.Plausible, task.Taken = task.Negative, task.Negative
	for _, name := range slices.Sorted(slices.Values(snapshot.FindAll(examples))) {
		if name != corpus.NoName && !task.Believed.Has(name) {
			task.Believed.Add(name)
			task.Members = append(task.Members, learners.Member{Item: name, Trusted: true})
		}
	}
	pr := &predicate{}
	for _, l := range []learners.Learner{&classnoun.Learner{}, neighbours.Learner{}} {
		model, err := l.Learn(ctx, task)
		if err != nil {
			return nil, fmt.Errorf("suggest seeds: %w", err)
		}
		pr.models = append(pr.models, model)
	}
	var ranked []integrator.Candidate
	votes := make([]float32, len(pr.models))
	for _, name := range pr.proposals(snapshot.Len(), nil) {
		// A good seed is also common: the learners need its contexts.
		if pr.vote(votes, name, false); sum(votes) > 1 && !task.Believed.Has(name) && snapshot.Kind(name) <= text.Common {
			ranked = append(ranked, integrator.Candidate{Item: name, Odds: float64(sum(votes)) + float64(min(snapshot.Count(name), 100))/50})
		}
	}
	slices.SortStableFunc(ranked, func(a, b integrator.Candidate) int { return cmp.Compare(b.Odds, a.Odds) })
	seeds := make([]string, min(max(n, 0), len(ranked)))
	for i := range seeds {
		seeds[i] = snapshot.Text(ranked[i].Item)
	}
	return seeds, nil
}
