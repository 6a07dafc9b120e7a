package extend

import (
	"slices"

	"nell/corpus"
	"nell/learners/classnoun"
)

// strayShare is the weight, beside a name's commonest noun, below which another is chance.
const strayShare = 0.25

// calledShare returns the share of some names that the text calls by one of the nouns.
func (c *census) calledShare(names, nouns []corpus.Name) float64 {
	return shareOf(names, func(name corpus.Name) bool {
		if !slices.ContainsFunc(c.statements.About(name), func(st corpus.Statement) bool {
			return slices.Contains(nouns, st.Noun) || slices.Contains(nouns, st.Head)
		}) {
			return false
		}
		classes, _ := c.classes(name)
		least := strayShare * classnoun.Heaviest(classes)
		return slices.ContainsFunc(classes, func(class classnoun.Class) bool { return class.Weight >= least && slices.Contains(nouns, class.Noun) })
	})
}

// mergeSynonyms joins "film" to "movie": the nouns are used alike, and the best
// known things of each go by the other too.
func (c *census) mergeSynonyms(kinds []*kind) (merged []*kind) {
	for _, k := range kinds {
		at := slices.IndexFunc(merged, func(better *kind) bool { return c.synonyms(better, k) })
		if at < 0 {
			merged = append(merged, k)
			continue
		}
		into := merged[at]
		into.nouns = append(into.nouns, k.nouns...)
		into.add(k.things)
		into.size += k.size
	}
	return merged
}

func (c *census) synonyms(a, b *kind) bool {
	// A poet is often a playwright, yet the words differ.
	if a.sort != b.sort || a.personal || c.Corpus.Head(a.nouns[0]) == c.Corpus.Head(b.nouns[0]) || a.centre.cosine(b.centre) < 0.85 {
		return false
	}
	nouns := c.nounLikeness(a.nouns[:1], b.nouns)
	if nouns < 0.67 {
		return false
	}
	there, back := c.calledShare(a.probe, b.nouns), c.calledShare(b.probe, a.nouns[:1])
	return min(there, back) >= 0.2 && (nouns >= 0.8 && there+back >= 0.55 || back >= 0.9)
}

// add takes in the things that are new.
func (k *kind) add(things []thing) {
	had := map[corpus.Name]bool{}
	for _, t := range k.things {
		had[t.name] = true
	}
	for _, t := range things {
		if !had[t.name] {
			k.things = append(k.things, t)
		}
	}
	sortThings(k.things)
}

// nest finds, for each kind, the narrowest of the others that holds it.
func (c *census) nest(kinds []*kind) {
	for _, k := range kinds {
		for _, other := range kinds {
			if other.size > k.size && c.holds(other, k) && (k.within == nil || other.size < k.within.size) {
				k.within = other
			}
		}
	}
}

func (c *census) holds(broad, narrow *kind) bool {
	if broad.sort != narrow.sort || broad.centre.cosine(narrow.centre) < 0.4 || broad.score < narrow.score/2 {
		return false
	}
	compound := len(narrow.nouns) > 0 && slices.Contains(broad.nouns, c.Corpus.Head(narrow.nouns[0]))
	return compound || c.calledShare(narrow.probe, broad.nouns) >= 0.6
}

// favourVariety lowers the score of each kind that resembles a better one, so
// that the tenth position in a ball game does not outrank the first disease.
func favourVariety(kinds []*kind) []*kind {
	for i, k := range kinds {
		crowding := 0.0
		for _, better := range kinds[:i] {
			if better.within == k.within {
				crowding += ramp(k.centre.cosine(better.centre), 0.55, 0.95)
			}
		}
		k.score *= 0.5 + 0.5/(1+crowding/2)
	}
	sortKinds(kinds)
	return slices.DeleteFunc(kinds, func(k *kind) bool { return k.score < minCategoryScore })
}
