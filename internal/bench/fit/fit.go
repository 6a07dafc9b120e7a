// Package fit fits the weights of the statement view to the judged claims of the
// development domains.
//
// The features of a later round depend on the weights, so fitting alternates between
// running a pass on every domain and a logistic regression on what the passes saw.
package fit

import (
	"context"
	"errors"
	"fmt"

	"nell/daemon"
	"nell/engine"
	"nell/internal/bench/recall"
	"nell/learners/statement"
)

// Precisions are the mean precisions, by the gold, that the thresholds are set for.
type Precisions struct{ Category, Relation float64 }

// Samples are one domain's judged claims, in the first round and in the last.
type Samples struct{ initial, trained kindSamples }

type kindSamples struct{ categories, relations []sample }

// Collect runs a pass on a domain, whose annotations dataDirectory keeps between calls. Nil
// weights mean the embedded ones.
func Collect(ctx context.Context, domain recall.Domain, dataDirectory string, settings daemon.Settings, weights *statement.Weights) (samples Samples, err error) {
	g, err := loadGold(domain.Directory)
	if err != nil {
		return samples, err
	}
	instance, _, err := recall.OpenDomain(domain, dataDirectory, settings)
	if err != nil {
		return samples, err
	}
	defer func() { err = errors.Join(err, instance.Close()) }()
	// The daemon's own pass only annotates, and keeps the input open.
	var input engine.Input
	capture := func(in *engine.Input) { input, in.Without = *in, []string{engine.ViewStatement} }
	if _, err := instance.Learn(ctx, daemon.LearnOptions{Iterations: 1, Tune: capture}); err != nil {
		return samples, err
	}
	input.StatementWeights = weights
	pass, err := engine.NewPass(ctx, input)
	if err != nil {
		return samples, err
	}
	samples.initial = g.judgeRows(pass.ListStatementFeatures())
	for isSettled := false; !isSettled; {
		if isSettled, err = pass.Step(ctx); err != nil {
			return samples, err
		}
	}
	if _, err := pass.Known(ctx); err != nil {
		return samples, err
	}
	samples.trained = g.judgeRows(pass.ListStatementFeatures())
	return samples, nil
}

func (g *gold) judgeRows(rows []engine.StatementFeatures) (samples kindSamples) {
	for _, row := range rows {
		isTrue, isJudged := g.judge(row.Predicate, row.Subject, row.Object)
		if !isJudged || row.Typical == nil {
			continue
		}
		s := sample{predicate: row.Predicate, features: make([]float64, len(row.Features)), typical: row.Typical, isTrue: isTrue}
		for k, value := range row.Features {
			s.features[k] = float64(value)
		}
		if row.Object == "" {
			samples.categories = append(samples.categories, s)
		} else {
			samples.relations = append(samples.relations, s)
		}
	}
	return samples
}

// Fit returns the weights for some domains' samples.
func Fit(domains []Samples, precisions Precisions) (*statement.Weights, error) {
	w := new(statement.Weights)
	for stage, weights := range []*statement.StageWeights{&w.Initial, &w.Trained} {
		var categorySamples, relationSamples [][]sample
		for _, domain := range domains {
			own := []kindSamples{domain.initial, domain.trained}[stage]
			if len(own.categories) > 0 {
				categorySamples = append(categorySamples, own.categories)
			}
			if len(own.relations) > 0 {
				relationSamples = append(relationSamples, own.relations)
			}
		}
		if len(categorySamples) == 0 || len(relationSamples) == 0 {
			return nil, errors.New("the domains need judged claims of both categories and relations")
		}
		category, err := fitWeights(categorySamples, statement.CategoryFeatures, precisions.Category)
		if err != nil {
			return nil, fmt.Errorf("fit the categories' weights: %w", err)
		}
		relation, err := fitWeights(relationSamples, statement.RelationFeatures, precisions.Relation)
		if err != nil {
			return nil, fmt.Errorf("fit the relations' weights: %w", err)
		}
		*weights = statement.StageWeights{Category: category.weights, Relation: relation.weights, CategoryLevel: category.defaultLevel, RelationLevel: relation.defaultLevel}
		// Those of the last stage stand.
		w.CategoryThreshold, w.RelationThreshold = category.threshold, relation.threshold
	}
	return w, nil
}
