package engine

import (
	"context"

	"nell/inference"
	"nell/learners"
	"nell/learners/arguments"
	"nell/learners/classnoun"
	"nell/learners/cmc"
	"nell/learners/company"
	"nell/learners/contexts"
	"nell/learners/cpl"
	"nell/learners/embedding"
	"nell/learners/kin"
	"nell/learners/micro"
	"nell/learners/neighbours"
	"nell/learners/seal"
)

// newLearners lists the learners. Class nouns come first, for they find the
// rivals that the others train against. Kin are measured by the contexts before
// them, and the slowest to vote come last.
func newLearners(ctx context.Context, in Input) ([]learners.Learner, error) {
	nouns, err := classnoun.New(ctx, in.Corpus)
	if err != nil {
		return nil, err
	}
	vectors, err := embedding.New(ctx, in.Corpus)
	if err != nil {
		return nil, err
	}
	profiles, err := contexts.New(ctx, in.Corpus)
	if err != nil {
		return nil, err
	}
	patterns := &cpl.Learner{}
	for _, c := range in.Ontology.Categories {
		patterns.SeedPatterns = append(patterns.SeedPatterns, c.Patterns...)
	}
	return []learners.Learner{
		nouns,
		vectors,
		profiles,
		kin.Learner{},
		neighbours.Learner{},
		seal.Learner{},
		arguments.Learner{},
		patterns,
		cmc.New(in.Corpus),
		company.Learner{},
	}, nil
}

// outsideViews vote after the learners. They come with their own evidence.
var outsideViews = []learners.View{
	{Name: "imported", Family: learners.Outside},
	{Name: inference.ViewHorn, Family: learners.Outside},
	micro.View,
	{Name: ViewTime, Family: learners.Usage},
	{Name: ViewStatement, Family: learners.Reading},
}

// The places of the outside views, after the learners.
const (
	importedView = iota
	ruleView
	microView
	timeView
	statementView
)
