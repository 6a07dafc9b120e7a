package extractor

import (
	"context"
	"math"
	"slices"
	"sync"

	"nell/internal/linear"
	"nell/internal/parallel"
)

func init() { Register("linear", func() Core { return &linearCore{} }) }

const (
	linearCost   = 4 // the weight of an example against the regulariser
	linearEpochs = 8
	// negligible is the size below which a weight is dropped.
	negligible = 0.02
)

// linearCore has a logistic regression for each label.
type linearCore struct {
	// Keys and Weights are by feature.
	Keys    []uint64
	Weights [][]weight
	Bias    []float64
	// Mentions marks the core of a typer.
	Mentions bool

	vocabulary Vocabulary
	indexed    sync.Once
}

type weight struct {
	Label int32
	Value float32
}

// within reports whether every weight is for one of so many labels.
func within(weights []weight, labels int) bool {
	return !slices.ContainsFunc(weights, func(w weight) bool { return w.Label < 0 || int(w.Label) >= labels })
}

// fits reports whether what was loaded can score so many labels.
func (l *linearCore) fits(labels int) bool {
	return len(l.Weights) == len(l.Keys) && len(l.Bias) == labels && !slices.ContainsFunc(l.Weights, func(row []weight) bool { return !within(row, labels) })
}

func (l *linearCore) generators() []Generator {
	if l.Mentions {
		return []Generator{mentionTraits}
	}
	return append([]Generator{ArgumentWords, WordsBetween, Sequence, Surroundings, DependencyPath, Rivals}, meanings...)
}

func (l *linearCore) Train(ctx context.Context, examples []Example, labels int) error {
	vocabulary, vectors := Vocabulary{}, make([]linear.Vector, len(examples))
	var f Features
	for i, e := range examples {
		f.Generate(e.Candidate, l.generators()...)
		vocabulary.Add(f.List)
		vectors[i] = vocabulary.Vector(f.List)
	}
	models := make([]*linear.Model, labels)
	err := parallel.For(ctx, labels, func(label int) {
		var own []linear.Example
		for i, e := range examples {
			if slices.Contains(e.Allowed, label) {
				own = append(own, linear.Example{Vector: vectors[i], Positive: slices.Contains(e.Labels, label), Weight: linearCost})
			}
		}
		models[label] = linear.Fit(own, len(vocabulary), linearEpochs)
	})
	if err != nil {
		return err
	}
	l.Keys, l.Weights = vocabulary.keys(), make([][]weight, len(vocabulary))
	for label, m := range models {
		l.Bias = append(l.Bias, m.Bias)
		for feature, w := range m.Weights {
			if math.Abs(float64(w)) >= negligible {
				l.Weights[feature] = append(l.Weights[feature], weight{int32(label), w})
			}
		}
	}
	return nil
}

func (l *linearCore) Score(c *Candidate, scores []float64) {
	l.indexed.Do(func() { l.vocabulary = newVocabulary(l.Keys) })
	var f Features
	f.Generate(c, l.generators()...)
	copy(scores, l.Bias)
	for _, x := range f.List {
		if feature, ok := l.vocabulary[x.Key]; ok {
			for _, w := range l.Weights[feature] {
				scores[w.Label] += float64(w.Value * x.Value)
			}
		}
	}
}
