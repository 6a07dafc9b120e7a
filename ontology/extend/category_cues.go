package extend

import (
	"slices"
	"strings"
	"time"

	"nell/corpus"
	"nell/text"
)

// English marks people and places in ways that even a small corpus shows.
var (
	personCues = []string{"_ … he or she", "mr _", "mrs _", "ms _", "dr _", "sir _", "said _", "says _", "_ told",
		"_ was born in", "_ was born on", "_ died in", "_ died on", "_ married"}
	placeCues = []string{"in _", "near _"}
	// nearPlaceCues tell places from the languages and wars that things are "in" too.
	nearPlaceCues = []string{"to _", "from _", "at _", "near _", "_ 's", "across _", "throughout _"}
	// landmarkCues mark rivers and mountains, which things are seldom in.
	landmarkCues = []string{"near _", "along _", "across _"}
)

// cueFeatures returns the contexts that the corpus has of these.
func (c *census) cueFeatures(cues []string) (features []int32) {
	for _, cue := range cues {
		if f, ok := c.contexts.Feature(corpus.Key(cue)); ok {
			features = append(features, f)
		}
	}
	return features
}

// cueShare returns the share of a name's contexts that are cues, damped for a rare name.
func (c *census) cueShare(name corpus.Name, cues []int32) float64 {
	cued, total := 0.0, 6.0
	for _, e := range c.contexts.Row(name) {
		if total += float64(e.Count); slices.Contains(cues, e.Feature) {
			cued += float64(e.Count)
		}
	}
	return cued / total
}

// isFullName reports whether a name has the shape of "Ada Lovelace", and returns its first word.
func isFullName(spelling string) (first string, ok bool) {
	words := strings.Fields(spelling)
	return words[0], len(words) >= 2 && len(words) <= 3 && !slices.ContainsFunc(words, func(w string) bool {
		return w == strings.ToLower(w) || len(w) > 2 && w == strings.ToUpper(w)
	})
}

// minPersonCues is the share of a person's contexts that say so.
const minPersonCues = 0.015

// findPeople notes the names that are used as people's, and their first names.
func (c *census) findPeople() {
	cues, all := c.cueFeatures(personCues), map[string]int{}
	c.people, c.firstNames = map[corpus.Name]float64{}, map[string]int{}
	for name := range corpus.Name(c.Corpus.Len()) {
		if c.Corpus.Kind(name) != text.Proper || len(c.contexts.Row(name)) == 0 {
			continue
		}
		first, full := isFullName(c.Corpus.Text(name))
		share := c.cueShare(name, cues)
		if share >= minPersonCues {
			c.people[name] = share
		}
		if full {
			if all[first]++; share >= minPersonCues {
				c.firstNames[first]++
			}
		}
	}
	for first, n := range c.firstNames {
		if 8*n < all[first] {
			delete(c.firstNames, first)
		}
	}
}

// personal reports whether some names seem to be people's. Fewer need show it if
// nearly all have the shape, and none if they also follow titles.
func (c *census) personal(names []corpus.Name) bool {
	shaped := shareOf(names, func(name corpus.Name) bool {
		first, full := isFullName(c.Corpus.Text(name))
		return full && c.Corpus.Exact(strings.ToLower(first)) == corpus.NoName
	})
	titled := shareOf(names, func(name corpus.Name) bool {
		return slices.ContainsFunc(c.statements.About(name), func(st corpus.Statement) bool { return st.Form == corpus.Title })
	})
	shown := shareOf(names, func(name corpus.Name) bool {
		first, full := isFullName(c.Corpus.Text(name))
		return c.people[name] > 0 || full && c.firstNames[first] > 0
	})
	return shown >= 0.35 || shown >= 0.2 && shaped >= 0.7 || titled >= 0.7 && shaped >= 0.65
}

// personalNoun reports whether a noun is followed by "who", and seldom by "which".
func (c *census) personalNoun(noun corpus.Name) bool {
	return c.cueShare(noun, c.cueFeatures([]string{"_ who"})) > 2*c.cueShare(noun, c.cueFeatures([]string{"_ which", "_ that"}))
}

// takesArticle tells a noun from a word that is only ever put before a name.
func (c *census) takesArticle(noun corpus.Name) bool {
	return c.cueShare(noun, c.cueFeatures([]string{"a _", "an _", "the _"})) > 0
}

// kindOfPeople gathers the full names that are most plainly people's.
func (c *census) kindOfPeople() *kind {
	k := &kind{label: "person", reason: "These names are used as those of people are, with “he”, “she”, “Mr” or “said”."}
	for name := range corpus.Name(c.Corpus.Len()) {
		if share := c.people[name]; share > 0 {
			if first, full := isFullName(c.Corpus.Text(name)); full {
				k.things = append(k.things, thing{name: name, sureness: ramp(share, 0, 0.08) * ramp(float64(c.firstNames[first]), -1, 2)})
			}
		}
	}
	return c.cued(k)
}

// kindOfPlaces gathers the names that things are most often in.
func (c *census) kindOfPlaces() *kind {
	k := &kind{label: "place", reason: "These names are used as those of places are, after “in”, “to” and “from”."}
	in, near := c.cueFeatures(placeCues), c.cueFeatures(nearPlaceCues)
	for _, name := range c.familiarNames(text.Proper) {
		if share := c.cueShare(name, in); share >= 0.04 && c.people[name] == 0 && !c.articled(name) && !onCalendar(c.Corpus.Text(name)) {
			k.things = append(k.things, thing{name: name, sureness: ramp(share, 0, 0.1) * ramp(c.cueShare(name, near), -0.02, 0.05)})
		}
	}
	return c.cued(k)
}

// articled reports whether a name mostly has "the" before it.
func (c *census) articled(name corpus.Name) bool {
	return c.cueShare(name, c.cueFeatures([]string{"the _"})) >= 0.1
}

// cuedShare returns the share of the familiar of some names that have so large a share of cues.
func (c *census) cuedShare(names []corpus.Name, cues []string, least float64) float64 {
	features := c.cueFeatures(cues)
	return shareOf(c.onlyFamiliar(names), func(name corpus.Name) bool { return c.cueShare(name, features) >= least })
}

func (c *census) cued(k *kind) *kind {
	sortThings(k.things)
	k.parent, k.size, k.score = -1, float64(len(k.things)), c.importance(k)
	c.portray(k)
	return k
}

// onCalendar reports whether a name is that of a month or a weekday.
func onCalendar(spelling string) bool {
	_, notMonth := time.Parse("January", spelling)
	_, notDay := time.Parse("Monday", spelling)
	return notMonth == nil || notDay == nil
}
