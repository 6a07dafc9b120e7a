package extend

import (
	"maps"
	"slices"

	"nell/corpus"
)

// pairSet counts how often each pair is stated.
type pairSet map[corpus.Pair]int

func swapPair(p corpus.Pair) corpus.Pair { return corpus.Pair{Subject: p.Object, Object: p.Subject} }

func (s pairSet) swapped() pairSet {
	swapped := make(pairSet, len(s))
	for pair, n := range s {
		swapped[swapPair(pair)] = n
	}
	return swapped
}

// fans returns how many objects each subject has, and how many subjects each object.
func (s pairSet) fans() (bySubject, byObject map[corpus.Name]int) {
	bySubject, byObject = map[corpus.Name]int{}, map[corpus.Name]int{}
	for pair := range s {
		bySubject[pair.Subject]++
		byObject[pair.Object]++
	}
	return bySubject, byObject
}

// surest returns the pairs, the most often stated first.
func (s pairSet) surest() []corpus.Pair {
	pairs := slices.SortedFunc(maps.Keys(s), corpus.Pair.Compare)
	slices.SortStableFunc(pairs, func(a, b corpus.Pair) int { return s[b] - s[a] })
	return pairs
}

// extension is a pairSet that is ready to be compared.
type extension struct {
	pairs pairSet
	// fans has the counts by subject, then by object.
	fans [2]map[corpus.Name]int
	// collisions is, for each side, the chance that two pairs share it. Unlike a
	// mean fan, it does not depend on how many pairs have been seen.
	collisions [2]float64
}

func newExtension(pairs pairSet) *extension {
	e := &extension{pairs: pairs}
	e.fans[0], e.fans[1] = pairs.fans()
	for side, fans := range e.fans {
		shared := 0
		for _, n := range fans {
			shared += n * (n - 1)
		}
		e.collisions[side] = float64(shared) / float64(max(1, len(pairs)*(len(pairs)-1)))
	}
	return e
}

// agreement returns the share of pairs that two extensions have in common, out
// of the chances that they have: two wordings can agree only about the names
// that both speak of. The side that tells more decides.
func (e *extension) agreement(other *extension) (share float64, chances int) {
	if len(other.pairs) < len(e.pairs) {
		e, other = other, e
	}
	common := 0
	for pair := range e.pairs {
		if other.pairs[pair] > 0 {
			common++
		}
	}
	var bySide [2]int
	for side, fans := range e.fans {
		for name, n := range fans {
			bySide[side] += min(n, other.fans[side][name])
		}
	}
	chances = min(bySide[0], bySide[1])
	return float64(common) / float64(chances+2), chances
}

// narrower reports whether e picks out one thing where wider has many, as
// "capital of" does among the cities of a country.
func (e *extension) narrower(wider *extension) bool {
	const minExpected, factor = 15, 5
	for side, rate := range wider.collisions {
		expected := rate * float64(len(e.pairs)*(len(e.pairs)-1)/2)
		if expected >= minExpected && factor*e.collisions[side] < rate && len(e.fans[side])*2 > len(e.pairs) {
			return true
		}
	}
	return false
}

// single reports whether nearly every name on one side has one value, among
// those that are spoken of often enough to show a second.
func (e *extension) single(side int) bool {
	const minRepeated, minShare = 5, 0.85
	stated, most := map[corpus.Name]int{}, map[corpus.Name]int{}
	for pair, n := range e.pairs {
		name := [2]corpus.Name{pair.Subject, pair.Object}[side]
		stated[name], most[name] = stated[name]+n, max(most[name], n)
	}
	repeated, agreeing := 0, 0
	for name, n := range stated {
		if n > 1 {
			if repeated++; 3*most[name] >= 2*n {
				agreeing++
			}
		}
	}
	return repeated >= minRepeated && float64(agreeing) >= minShare*float64(repeated)
}

// symmetric reports whether pairs come back the other way round, where their
// objects are spoken of as subjects at all.
func (e *extension) symmetric() bool {
	const minChances, minShare = 6, 0.3
	share, chances := e.agreement(newExtension(e.pairs.swapped()))
	return chances >= minChances && share >= minShare
}
