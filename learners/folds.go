package learners

import (
	"math"
	"slices"

	"nell/corpus"
	"nell/internal/linear"
)

const (
	folds     = 3
	seedShare = 0.25
)

// Classifier is a logistic regression over names, fitted once for each fold so
// that no example is scored by a fit that saw it.
type Classifier struct {
	// Mean is the mean of the fits. It scores every name but the examples.
	Mean *linear.Model
	// HeldOut has the examples' margins.
	HeldOut map[corpus.Name]float64
}

// Training describes one classifier.
type Training struct {
	// Positives are in order.
	Positives, Negatives []corpus.Name
	Vector               func(corpus.Name) linear.Vector
	Dimensions           int
	// Strength is the weight of a lone positive: the higher, the closer the fit.
	Strength float64
	// NegativeShare is the negatives' total weight relative to the positives'.
	NegativeShare float64
}

// Fit trains a classifier. Folds follow the names' spellings.
func (t *Task) Fit(tr Training) Classifier {
	total := tr.Strength * math.Sqrt(float64(len(tr.Positives)))
	var examples []linear.Example
	var names []corpus.Name
	var foldOf []uint64
	add := func(some []corpus.Name, positive bool, weight float64) {
		for _, name := range some {
			examples = append(examples, linear.Example{Vector: tr.Vector(name), Positive: positive, Weight: weight / float64(len(some))})
			names, foldOf = append(names, name), append(foldOf, t.Hash(name)%folds)
		}
	}
	add(tr.Positives, true, total)
	// The seeds keep a veto: however many are learned, they hold a share of the weight.
	seeds := slices.DeleteFunc(t.Seeds(), func(name corpus.Name) bool {
		_, ok := slices.BinarySearch(tr.Positives, name)
		return !ok
	})
	for i := range examples {
		if _, ok := slices.BinarySearch(seeds, names[i]); ok {
			examples[i].Weight = max(examples[i].Weight, total*seedShare/float64(len(seeds)))
		}
	}
	add(tr.Negatives, false, total*tr.NegativeShare)
	// A handful of positives is dealt out evenly, or one fold might hold them all.
	for i := 0; i < len(tr.Positives) && len(tr.Positives) < 10*folds; i++ {
		foldOf[i] = uint64(i % folds)
	}

	c := Classifier{Mean: &linear.Model{Weights: make([]float32, tr.Dimensions)}, HeldOut: make(map[corpus.Name]float64, len(names))}
	train := make([]linear.Example, 0, len(examples))
	for fold := range uint64(folds) {
		train = train[:0]
		for i, e := range examples {
			if foldOf[i] != fold {
				train = append(train, e)
			}
		}
		fit := linear.Fit(train, tr.Dimensions, 4)
		for i, e := range examples {
			if foldOf[i] == fold {
				c.HeldOut[names[i]] = fit.Margin(e.Vector)
			}
		}
		linear.AddScaled(c.Mean.Weights, 1.0/folds, fit.Weights)
		c.Mean.Bias += fit.Bias / folds
	}
	return c
}

// Margin returns a name's log odds. It asks for the vector only if need be.
func (c Classifier) Margin(name corpus.Name, vector func(corpus.Name) linear.Vector) float64 {
	if margin, ok := c.HeldOut[name]; ok {
		return margin
	}
	return c.Mean.Margin(vector(name))
}

// Typical returns how far above base the held-out margin of a typical member lies,
// for each unit of its clarity. Learned members are more alike than the category
// is, so the seeds have a say.
func (c Classifier) Typical(positives, seeds []corpus.Name, base float64, clarity func(corpus.Name) float64) float64 {
	median := func(names []corpus.Name) float64 {
		var heights []float64
		for _, name := range names {
			if margin, ok := c.HeldOut[name]; ok {
				heights = append(heights, (margin-base)/clarity(name))
			}
		}
		if slices.Sort(heights); len(heights) == 0 {
			return math.Inf(1)
		}
		return heights[len(heights)/2]
	}
	all := median(positives)
	return (all + min(all, median(seeds))) / 2
}

// Background returns about n names that are no known members, as a sample of
// what the corpus mentions, from among the eligible.
func (t *Task) Background(eligible []corpus.Name, n int) (names []corpus.Name) {
	for _, name := range corpus.Spread(eligible, n) {
		if !t.Believed.Has(name) && !t.Negative.Has(name) && !t.Plausible.Has(name) {
			names = append(names, name)
		}
	}
	return names
}

// Examples returns, in order, up to limit of the members that a family may train
// on, and up to as many trusted ones.
func (t *Task) Examples(f Family, limit int) []corpus.Name {
	names := slices.Concat(corpus.Spread(t.Positives(f), limit), corpus.Spread(t.Seeds(), limit))
	slices.Sort(names)
	return slices.Compact(names)
}
