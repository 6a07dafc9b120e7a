package extend

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"nell/corpus"
	"nell/internal/linear"
	"nell/internal/parallel"
	"nell/learners/classnoun"
	"nell/text"
)

// unfitNouns name no kind of thing. The first say how a thing stands to another
// ("the son of"), and the rest fit things of any kind.
var unfitNouns = strings.Fields(`son daughter child father mother parent brother sister sibling wife husband spouse widow
	cousin uncle aunt nephew niece grandson granddaughter grandfather grandmother ancestor descendant relative heir
	friend ally enemy rival opponent partner colleague teammate neighbour neighbor successor predecessor follower supporter
	founder co-founder owner leader head chief boss chairman winner champion runner-up finalist nominee recipient holder
	favourite favorite victim subsidiary tributary suburb capital seat centre center heart hub base host side component
	version variant edition sequel alternative replacement equivalent cause consequence symptom basis origin
	man woman boy girl figure giant legend hero icon hit success pioneer veteran resident native
	group set series system area point piece unit object entity body structure process method technique activity event
	concept idea act measure function feature property aspect product good material service program programme project
	line field order family class division level stage period style model range site location option criterion topic
	species genus variety work study effect action practice approach role position character
	century decade year month day age content information data theme facility exhibit market maker female male corp inc ltd tier
	present-day modern-day life purchase`)

// described is a name, and how a class noun describes it.
type described struct {
	name corpus.Name
	classnoun.Class
	// total is the weight of all that the name is called, and first that of its commonest noun.
	total, first float64
}

// share is the noun's part of all that the name is called. A famous name collects
// stray statements, so its commonest noun has a half at least.
func (d described) share() float64 {
	return max(d.Weight/d.total, d.Weight/(d.first+0.5)*ramp(d.Weight, 0.5, 2.5)/2)
}

// kindsOfNouns returns a kind for each class noun that seems to name one, best first.
func (c *census) kindsOfNouns(ctx context.Context) ([]*kind, error) {
	byNoun, byHead := map[corpus.Name][]described{}, map[corpus.Name][]thing{}
	for name := range corpus.Name(c.Corpus.Len()) {
		if c.Corpus.Kind(name) > text.Common || !c.Corpus.InProse(name) {
			continue
		}
		classes, total := c.classes(name)
		first := classnoun.Heaviest(classes)
		for _, class := range classes {
			byNoun[class.Noun] = append(byNoun[class.Noun], described{name, class, total, first})
		}
		if head := c.headNoun(name); head != corpus.NoName && total == 0 {
			byHead[head] = append(byHead[head], thing{name: name, sureness: 0.6})
		}
	}
	maps.DeleteFunc(byNoun, func(noun corpus.Name, all []described) bool { return len(all) < minCategorySeeds || !c.fitNoun(noun) })
	nouns := slices.Sorted(maps.Keys(byNoun))
	kinds := make([]*kind, len(nouns))
	err := parallel.For(ctx, len(nouns), func(i int) { kinds[i] = c.kindOfNoun(nouns[i], byNoun[nouns[i]], byHead[nouns[i]]) })
	kinds = slices.DeleteFunc(kinds, func(k *kind) bool { return k == nil || k.score < minCategoryScore })
	sortKinds(kinds)
	return kinds[:min(len(kinds), 4*maxCategories)], err
}

// fewDocuments is the size of a corpus that cannot show which nouns are titles.
const fewDocuments = 1000

// classes returns what the text calls a name. In a small corpus "striker Craig
// Bellamy" counts, though no other sentence calls anyone a striker.
func (c *census) classes(name corpus.Name) ([]classnoun.Class, float64) {
	about := c.statements.About(name)
	if c.Corpus.Documents() < fewDocuments {
		about = slices.Clone(about)
		for i := range about {
			about[i].Doubtful = about[i].Doubtful && (about[i].Form != corpus.Title || !c.takesArticle(about[i].Head))
		}
	}
	return classnoun.Classes(about)
}

// headNoun returns the "river" of "Hudson River" and the "bank" of "Bank of
// England", or NoName.
func (c *census) headNoun(name corpus.Name) corpus.Name {
	if c.Corpus.Kind(name) != text.Proper || !c.familiar(name) || c.people[name] > 0 {
		return corpus.NoName
	}
	spelling := c.Corpus.Text(name)
	start, _, _ := strings.Cut(spelling, " of ")
	if head := corpus.LastWord(start); head != spelling {
		return c.Corpus.Exact(strings.ToLower(head))
	}
	return corpus.NoName
}

// minSentences keeps one long list from making a category.
const minSentences = 3

func (c *census) statedOften(things []thing) bool {
	sentences := map[string]bool{}
	for i := 0; i < len(things) && len(sentences) < minSentences; i++ {
		sentences[c.statements.Quote(things[i].statement).Text] = true
	}
	return len(sentences) == minSentences
}

// fitNoun also rules out "French city", which is a city and a relation.
func (c *census) fitNoun(noun corpus.Name) bool {
	spelling := c.Corpus.Text(noun)
	return len(spelling) > 2 && spelling == strings.ToLower(spelling) && !strings.ContainsAny(spelling, "0123456789") &&
		!slices.Contains(unfitNouns, spelling)
}

// nounProfile sums up how a noun is used. Each field but size is a share.
type nounProfile struct {
	// size counts its things, each by how surely it is one.
	size float64
	// purity is the share of the commoner sort, proper names or common nouns.
	purity float64
	// dominance is its share of what its things are called, where there are several statements.
	dominance float64
	// exemplified are the things given as its examples, and defined those that it opens a document on.
	exemplified, defined float64
}

// profile leaves in all only the things of the commoner sort.
func (c *census) profile(all []described) (p nounProfile, sort text.Kind, kept []described) {
	var sizes [text.Common + 1]float64
	for _, d := range all {
		sizes[c.Corpus.Kind(d.name)] += min(1, d.Weight) * d.share()
	}
	if sizes[text.Common] > sizes[text.Proper] {
		sort = text.Common
	}
	kept = slices.DeleteFunc(all, func(d described) bool { return c.Corpus.Kind(d.name) != sort })
	p.size, p.purity = sizes[sort], sizes[sort]/(sizes[text.Proper]+sizes[text.Common])
	shares, several := 3*0.4, 3.0 // the usual share, until there is evidence
	for _, d := range kept {
		if d.total > min(d.Weight, 1)+0.01 {
			weight := min(max(d.Weight, 1), 4)
			shares, several = shares+weight*d.share(), several+weight
		}
		switch d.Best.Form {
		case corpus.Example, corpus.Inclusion, corpus.Other:
			p.exemplified += 1 / float64(len(kept))
		case corpus.Definition, corpus.Qualifier:
			p.defined += 1 / float64(len(kept))
		}
	}
	p.dominance = shares / several
	return p, sort, kept
}

// kindOfNoun returns nil if too few things bear the noun out.
func (c *census) kindOfNoun(noun corpus.Name, all []described, namesakes []thing) *kind {
	p, sort, all := c.profile(all)
	k := &kind{nouns: []corpus.Name{noun}, label: c.Corpus.Text(noun), sort: sort, size: p.size}
	for _, d := range all {
		if d.share() >= 0.1 && !onCalendar(c.Corpus.Text(d.name)) {
			k.things = append(k.things, thing{d.name, c.sureness(d), d.Best})
		}
	}
	if len(k.things) < minCategorySeeds || !c.statedOften(k.things) {
		return nil
	}
	sortThings(k.things)
	if sort == text.Proper {
		k.add(namesakes)
	}
	// The second round judges by a centre that the first has freed of other senses.
	stated := slices.Clone(k.things)
	cohesion := c.weed(k, stated)
	if cohesion = (cohesion + c.weed(k, stated)) / 2; len(k.things) < minCategorySeeds {
		return nil
	}
	c.portray(k)
	// A vague noun is neither the usual word for its things, nor are they alike.
	k.validity = linear.Sigmoid(0.3+12*(min(cohesion, 0.38)-0.19)+13*(p.dominance-0.34)) * ramp(cohesion, 0.02, 0.12)
	k.score = c.importance(k) * k.validity * ramp(p.purity, 0.2, 0.62)
	// "An American television and film actor" is no television.
	if p.exemplified < 0.025 && p.defined > 0.7 && 2*len(all) < c.Corpus.Count(noun) {
		k.score = 0
	}
	k.reason = fmt.Sprintf("The text calls %d things “%s”, and their likeness in use is %.2f.", len(all), k.label, cohesion)
	return k
}

// sureness takes one plain statement for enough, unless many others drown it, or
// the name's own document calls it something else.
func (c *census) sureness(d described) float64 {
	sureness := math.Sqrt(d.Weight / (d.Weight + 0.5) * min(1, 2*d.share()))
	if d.Best.Form != corpus.Definition && c.Corpus.Titled(d.name) {
		sureness *= 0.8
	}
	return sureness
}

// importance grows towards 1 with the sure things of a kind, and with their uses.
func (c *census) importance(k *kind) float64 {
	mass := 0.0
	for _, t := range k.things {
		mass += t.sureness * math.Sqrt(float64(min(c.Corpus.Count(t.name), 400)))
	}
	return 1 - math.Pow(1+mass/12, -0.45)
}

// weed makes a kind's things those of the stated that are used like its present
// ones. It returns the cohesion of the present ones.
func (c *census) weed(k *kind, stated []thing) (cohesion float64) {
	sample := c.onlyFamiliar(k.names(2 * centreSample))
	if sample = slices.Sorted(slices.Values(c.bestKnown(sample, centreSample))); len(sample) < 3 {
		return 0
	}
	mean, n := c.mean(sample), float64(len(sample))
	alike, chance := c.likeness(sample)
	k.things = slices.Clone(stated)
	for i := range k.things {
		t := &k.things[i]
		if !c.familiar(t.name) {
			t.sureness *= 0.5
			continue
		}
		likeness := float64(linear.Dot(mean, c.Vector(t.name)))
		if _, inMean := slices.BinarySearch(sample, t.name); inMean { // it must not vouch for itself
			likeness = (n*likeness - 1) / (n - 1)
		}
		t.sureness *= ramp((likeness-chance)/max(alike-chance, 0.05), 0.1, 1.1)
	}
	sortThings(k.things)
	least := 0.55 * k.things[2].sureness
	k.things = slices.DeleteFunc(k.things, func(t thing) bool { return t.sureness <= least })
	// The vectors of rare names are mostly noise, which hides their likeness.
	return c.cohesion(c.bestKnown(sample, max(20, len(sample)/2)))
}
