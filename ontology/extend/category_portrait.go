package extend

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"nell/corpus"
	"nell/internal/linear"
	"nell/text"
)

const (
	// centreSample is how many members make the centre of a kind.
	centreSample = 300
	// probeSize is how many of the best known members stand for it in a comparison.
	probeSize = 60
)

// portrait sums up some names, for comparison with others.
type portrait struct {
	// probe are the best known.
	probe         []corpus.Name
	centre, habit direction
	personal      bool
}

// portrait takes the names that matter most first.
func (c *census) portrait(names []corpus.Name) portrait {
	probe := c.bestKnown(names, probeSize)
	return portrait{probe, c.direction(names[:min(len(names), centreSample)]), c.habit(probe), c.personal(probe)}
}

func (c *census) portray(k *kind) {
	k.portrait = c.portrait(k.names(2 * MaxInstances))
	k.personal = k.personal || k.sort == text.Proper && len(k.nouns) > 0 && c.personalNoun(k.nouns[0]) && shareOf(k.probe, c.articled) < 0.25
}

// direction is what sets some names apart from others of their sort, at unit
// length. It is nil if none of them is familiar.
type direction []float32

func (c *census) direction(names []corpus.Name) direction {
	if names = c.onlyFamiliar(names); len(names) == 0 {
		return nil
	}
	mean := c.mean(names)
	linear.AddScaled(mean, -0.7, c.chance(names))
	linear.Normalize(mean)
	return mean
}

func (d direction) cosine(other []float32) float64 {
	if d == nil || other == nil {
		return 0
	}
	return float64(linear.Dot(d, other))
}

// broadContexts is how many of the most widely shared contexts make a habit.
const broadContexts = 600

// findBroadContexts numbers those contexts, and measures the habit of all names.
func (c *census) findBroadContexts(names []corpus.Name) {
	sharers := map[int32]int{}
	for _, name := range names {
		for _, e := range c.contexts.Row(name) {
			sharers[e.Feature]++
		}
	}
	features := slices.SortedFunc(maps.Keys(sharers), func(a, b int32) int { return cmp.Or(sharers[b]-sharers[a], int(a-b)) })
	features = features[:min(len(features), broadContexts)]
	c.broad = make([]int16, slices.Max(append(features, 0))+1)
	for i, f := range features {
		c.broad[f] = int16(i + 1)
	}
	c.usualHabit = c.frequencies(names)
}

// frequencies returns the roots of how often some names stand in each broad context.
func (c *census) frequencies(names []corpus.Name) []float32 {
	sums := make([]float32, broadContexts+1) // the first takes all other contexts
	for _, name := range names {
		row, total := c.contexts.Row(name), float32(20)
		for _, e := range row {
			total += float32(e.Count)
		}
		for _, e := range row {
			if int(e.Feature) < len(c.broad) {
				sums[c.broad[e.Feature]] += float32(e.Count) / total
			}
		}
	}
	for i, sum := range sums {
		sums[i] = float32(math.Sqrt(float64(sum)))
	}
	linear.Normalize(sums[1:])
	return sums[1:]
}

// habit is how some names differ from all others in the commonest contexts. It
// tells places from people, where an embedding tells lakes from rivers.
func (c *census) habit(names []corpus.Name) direction {
	if len(names) == 0 {
		return nil
	}
	habit := c.frequencies(names)
	linear.AddScaled(habit, -linear.Dot(habit, c.usualHabit), c.usualHabit)
	linear.Normalize(habit)
	return habit
}
