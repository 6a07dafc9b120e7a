package micro

import (
	"slices"

	"nell/corpus"
	"nell/extractor"
	"nell/internal/linear"
)

const (
	folds, epochs = 3, 8
	// exampleWeight is that of a reading against the regulariser.
	exampleWeight = 0.3
	// minExamples is how many examples, and how many counterexamples, a reader needs.
	minExamples = 25
	// minKnown is how many subjects with a value it needs.
	minKnown = 100
)

// independent drops each use that holds the only statement of a belief. The
// belief came from there, so the use would be right whatever it says.
func (t *Task) independent(readings []*reading) []*reading {
	statements := map[corpus.Pair]int{}
	for _, r := range readings {
		if r.stated() {
			statements[r.pair()]++
		}
	}
	sole := map[int32]bool{}
	for _, r := range readings {
		if r.stated() && statements[r.pair()] == 1 && slices.Contains(t.Known[r.subject], r.object) && !t.Trusted[r.pair()] {
			sole[r.Site] = true
		}
	}
	return slices.DeleteFunc(readings, func(r *reading) bool { return sole[r.Site] })
}

// label says whether a reading is right, if that is known.
func (t *Task) label(g *glossary, r *reading) (right, known bool) {
	values := t.Known[r.subject]
	if right = slices.Contains(values, r.object); right || t.Rejected[r.pair()] {
		return right, true
	}
	return false, len(values) > 0 && !slices.ContainsFunc(values, func(v corpus.Name) bool { return g.compatible(t.Corpus, v, r.object) })
}

func (t *Task) teachable(g *glossary) bool {
	counts := map[bool]int{}
	for _, r := range t.taught {
		if right, known := t.label(g, r); known {
			counts[right]++
		}
	}
	return len(t.Known) >= minKnown && min(counts[true], counts[false]) >= minExamples
}

// classifier gives a reading its log odds.
type classifier struct {
	vocabulary extractor.Vocabulary
	mean       linear.Model
	// shifts are added for an open subject, by whether the object is stated.
	shifts map[bool]float64
}

// train fits a regression for each fold of the subjects, and scores each taught
// reading by the one that did not see it.
func train(t *Task, g *glossary) *classifier {
	c := &classifier{vocabulary: extractor.Vocabulary{}}
	var examples [folds][]linear.Example
	for _, r := range slices.Concat(t.taught, t.open) {
		if right, known := t.label(g, r); known {
			c.vocabulary.Add(r.features.List)
			fold := &examples[t.hash(r.subject)%folds]
			*fold = append(*fold, linear.Example{Vector: c.vocabulary.Vector(r.features.List), Positive: right, Weight: exampleWeight})
		}
	}
	c.mean.Weights = make([]float32, len(c.vocabulary))
	for fold := range uint64(folds) {
		fit := linear.Fit(slices.Concat(examples[(fold+1)%folds], examples[(fold+2)%folds]), len(c.vocabulary), epochs)
		for _, r := range t.taught {
			if t.hash(r.subject)%folds == fold {
				r.odds = fit.Margin(c.vocabulary.Vector(r.features.List))
			}
		}
		linear.AddScaled(c.mean.Weights, 1.0/folds, fit.Weights)
		c.mean.Bias += fit.Bias / folds
	}
	c.weigh(t.open)
	c.shifts = map[bool]float64{true: priorShift(t, true), false: priorShift(t, false)}
	return c
}

func (c *classifier) weigh(open []*reading) {
	for _, r := range open {
		r.odds = c.mean.Margin(c.vocabulary.Vector(r.features.List)) + c.shifts[r.stated()]
	}
}

// shiftGain allows for a mean's showing only part of a change in the prior. An
// object that is merely hinted at suffers most, for nothing hints at an unknown one.
var shiftGain = map[bool]float64{true: 1.5, false: 3}

// priorShift is how much less often the readings of open subjects are right than
// those of known ones, in log odds. Every known subject has a value among the
// believed objects, but an open one may have none: most of the world's towns lie
// in no province that is believed. It is the first step of Saerens et al. (2002).
func priorShift(t *Task, stated bool) float64 {
	mean := func(readings []*reading) float64 {
		sum, n := 1.0, 2.0
		for _, r := range readings {
			if r.stated() == stated {
				sum, n = sum+linear.Sigmoid(r.odds), n+1
			}
		}
		return linear.Logit(sum / n)
	}
	return min(0, shiftGain[stated]*(mean(t.open)-mean(t.taught)))
}
