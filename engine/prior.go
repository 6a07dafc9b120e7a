package engine

import (
	"math"
	"slices"
	"strings"

	"nell/corpus"
	"nell/learners"
	"nell/text"
)

// prior is what a name's own record says of its being in a category, before any
// view has looked at it.
type prior struct {
	corpus *corpus.Snapshot
	base   float64
	// kind says whether the members are proper names or common nouns.
	kind text.Kind
	// seedCount is how often a lesser-known seed is mentioned: a third are rarer.
	seedCount float64
	// tail is the share of the plainly defined members that are rare. As in Good
	// and Turing's estimate, it tells how much of the category is still unseen.
	tail float64
	// defined is how many members tail was measured on.
	defined int
	// calendar says that some seed is a month or a day of the week.
	calendar bool
}

const (
	// neutralNames is the size of corpus that the views' weights were set for.
	neutralNames = 1_600_000
	maxSizePrior = 1.8
	// With fewNames, no view learns enough for a lower bar to be safe.
	fewNames = 20_000
	// A member is rare with at most rareCount mentions.
	rareCount = 5
	// defaultTail is assumed, with the weight of tailExamples members.
	defaultTail, tailExamples = 0.65, 15
	// obscurityCost is the doubt, in a category without a tail, for each factor
	// of e by which a name is less known than the seeds.
	obscurityCost = 0.88
	// volumeDoubt allows for what a further volume does not know against a name.
	volumeDoubt = 0.3
)

// sizePrior allows for the size of the corpus: the more names there are, the more
// will have good evidence by chance.
func (p *Pass) sizePrior() float64 {
	if p.settledFrom != nil {
		return p.settledFrom.sizePrior()
	}
	return learners.Clamp(0.68*math.Log(neutralNames/float64(p.in.Corpus.Len()+1)), -1, maxSizePrior)
}

// smallness is 1 for a small corpus, and falls to 0 as it grows.
func (p *Pass) smallness() float64 { return max(0, p.sizePrior()) / maxSizePrior }

func (p *Pass) prior(pr *predicate, task *learners.Task) prior {
	s := p.in.Corpus
	if p.settledFrom != nil {
		// New documents say too little of how well known a name is. A further volume,
		// with the first, says enough.
		settled := pr.settled.prior
		pr.prior = prior{corpus: s, base: settled.base, kind: settled.kind, calendar: settled.calendar, seedCount: 1}
		if p.volumes > 0 {
			pr.prior.base, pr.prior.seedCount, pr.prior.tail = settled.base-volumeDoubt, settled.seedCount, settled.tail
		}
		return pr.prior
	}
	var counts []int
	rare, defined := defaultTail*tailExamples, 0
	for _, name := range task.Seeds() {
		counts = append(counts, s.Count(name))
	}
	// Candidates count too, or doubting the rare ones would seem to be right.
	for i := range pr.candidates {
		if c := &pr.candidates[i]; c.OwnSense && s.Titled(c.Item) {
			if defined++; s.Count(c.Item) <= rareCount {
				rare++
			}
		}
	}
	pr.prior = prior{
		corpus: s, base: p.sizePrior(), kind: task.Kind(),
		seedCount: 1, tail: rare / float64(defined+tailExamples), defined: defined,
	}
	pr.prior.calendar = slices.ContainsFunc(task.Seeds(), pr.prior.tellsTime)
	if pr.drifted {
		pr.prior.base -= driftPenalty
	}
	if slices.Sort(counts); len(counts) > 0 {
		pr.prior.seedCount = float64(max(1, counts[len(counts)/3]))
	}
	return pr.prior
}

// of doubts a phrase that may be no name at all, unless a document is about it.
// It has so many mentions elsewhere.
func (p prior) of(name corpus.Name, elsewhere int) float64 {
	count := float64(max(1, p.corpus.Count(name)+elsewhere))
	if p.kind == text.Common {
		return p.ofNoun(name, count)
	}
	return p.ofName(name, count)
}

// ofName also doubts one that is far less known than the seeds.
func (p prior) ofName(name corpus.Name, count float64) float64 {
	s := p.corpus
	cost := obscurityCost * min(1, 2*math.Pow(1-p.tail, 4))
	odds := 1.1*p.base + 0.25 - cost*max(0, math.Log(p.seedCount/count))
	if s.Titled(name) {
		return odds
	}
	if !s.InProse(name) {
		odds--
	}
	if s.Kind(name) == text.Common && strings.Contains(s.Text(name), " ") {
		return odds - 2 - 2/math.Sqrt(count)
	}
	return odds - 0.8/math.Sqrt(count)
}

// compoundCost is the doubt about a noun of several words, which is often a
// description ("farm horse"). It counts twice if no document is about it.
const compoundCost = 1.6

func (p prior) ofNoun(name corpus.Name, count float64) float64 {
	odds, cost := p.base+0.5, 0.0
	if strings.Contains(p.corpus.Text(name), " ") {
		cost = compoundCost
	}
	if p.corpus.Titled(name) {
		return odds - cost
	}
	return odds - 2*cost - 1.8/math.Sqrt(count)
}

// overlapCost is what a name loses if an overlapping category explains how it is
// used: a scientist is "born in" a city just as a writer is.
const overlapCost = 3

// unstated returns the further doubt about a name that no class noun puts in the
// category. A common noun also forgoes some of a small corpus's bonus, since its
// few contexts are shared by many kinds of thing.
func (p prior) unstated(name corpus.Name, otherwise bool) (doubt float64) {
	if otherwise || !p.calendar && p.tellsTime(name) {
		doubt = overlapCost
	}
	if p.corpus.Kind(name) == text.Common {
		doubt += 0.1 * max(0, p.base)
	}
	return doubt
}

// tellsTime marks the names that are used much as places are: "in November".
func (p prior) tellsTime(name corpus.Name) bool { return text.IsCalendarName(p.corpus.Text(name)) }
