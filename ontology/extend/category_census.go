package extend

import (
	"cmp"
	"context"
	"math"
	"slices"

	"nell/corpus"
	"nell/internal/linear"
	"nell/text"
)

// census is what the proposer of categories knows of a corpus and an ontology.
type census struct {
	Input
	statements *corpus.Statements
	contexts   *corpus.Matrix
	// known holds the ontology's categories, by index.
	known []knownCategory
	// usual holds the mean vector of proper names and of common nouns, by band.
	usual [text.Common + 1][bands][]float32
	// broad gives each broad context its place, from 1.
	broad      []int16
	usualHabit []float32
	// people holds the share of each person's contexts that mark one, and
	// firstNames how many of them have each.
	people     map[corpus.Name]float64
	firstNames map[string]int
}

func takeCensus(ctx context.Context, in Input) (c *census, err error) {
	c = &census{Input: in}
	if c.statements, err = in.Corpus.Statements(ctx); err != nil {
		return nil, err
	}
	if c.contexts, err = in.Corpus.Contexts(ctx); err != nil {
		return nil, err
	}
	var sample []corpus.Name
	for sort := range c.usual {
		names := c.familiarNames(text.Kind(sort))
		c.measureUsual(text.Kind(sort), names)
		sample = append(sample, corpus.Spread(names, 5000)...)
	}
	c.findBroadContexts(sample)
	c.findPeople()
	c.describeKnown()
	return c, nil
}

// minContexts is how many contexts give a name a vector that means something.
const minContexts = 6

func (c *census) familiar(name corpus.Name) bool {
	return len(c.contexts.Row(name)) >= minContexts && c.Corpus.Kind(name) <= text.Common && c.Vector(name) != nil
}

func (c *census) familiarNames(sort text.Kind) (names []corpus.Name) {
	for name := range corpus.Name(c.Corpus.Len()) {
		if c.Corpus.Kind(name) == sort && c.familiar(name) {
			names = append(names, name)
		}
	}
	return names
}

// bestKnown returns the n most frequent of some names, in that order.
func (c *census) bestKnown(names []corpus.Name, n int) []corpus.Name {
	names = slices.Clone(names)
	slices.SortStableFunc(names, func(a, b corpus.Name) int { return cmp.Compare(c.Corpus.Count(b), c.Corpus.Count(a)) })
	return names[:min(n, len(names))]
}

// onlyFamiliar returns the familiar ones of some names.
func (c *census) onlyFamiliar(names []corpus.Name) []corpus.Name {
	return slices.DeleteFunc(slices.Clone(names), func(name corpus.Name) bool { return !c.familiar(name) })
}

// mean returns the mean vector of some familiar names, or nil.
func (c *census) mean(names []corpus.Name) (mean []float32) {
	for _, name := range names {
		if mean == nil {
			mean = make([]float32, len(c.Vector(name)))
		}
		linear.AddScaled(mean, 1/float32(len(names)), c.Vector(name))
	}
	return mean
}

// Names fall into bands by their number of contexts, because frequent names are
// more alike than rare ones, whatever they mean.
const bands = 4

func (c *census) band(name corpus.Name) int {
	return min(bands-1, int(math.Log(float64(len(c.contexts.Row(name)))/minContexts)))
}

func (c *census) measureUsual(sort text.Kind, familiar []corpus.Name) {
	var byBand [bands][]corpus.Name
	for _, name := range familiar {
		byBand[c.band(name)] = append(byBand[c.band(name)], name)
	}
	for band, names := range byBand {
		// The mean of a few names would be their meaning, and not their frequency.
		if len(names) < 200 {
			names = c.bestKnown(familiar, 200)
		}
		c.usual[sort][band] = c.mean(corpus.Spread(names, 3000))
	}
}

// chance returns the mean vector of any names as frequent as these, which are familiar.
func (c *census) chance(names []corpus.Name) []float32 {
	mean := make([]float32, len(c.Vector(names[0])))
	for _, name := range names {
		linear.AddScaled(mean, 1/float32(len(names)), c.usual[c.Corpus.Kind(name)][c.band(name)])
	}
	return mean
}

// likeness returns the mean cosine between two of some familiar names, and what
// chance would give.
func (c *census) likeness(names []corpus.Name) (alike, chance float64) {
	mean, usual, n := c.mean(names), c.chance(names), float64(len(names))
	return (n*float64(linear.Dot(mean, mean)) - 1) / (n - 1), float64(linear.Dot(usual, usual))
}

// cohesion is how far some familiar names are more alike than by chance, from 0
// to 1. A few names count for less.
func (c *census) cohesion(names []corpus.Name) float64 {
	alike, chance := c.likeness(names)
	return (alike - chance) / max(1-chance, 0.1) * float64(len(names)) / float64(len(names)+2)
}

// shareOf returns the share of some names that pass a test.
func shareOf(names []corpus.Name, passes func(corpus.Name) bool) float64 {
	n := 0
	for _, name := range names {
		if passes(name) {
			n++
		}
	}
	return float64(n) / float64(max(1, len(names)))
}
