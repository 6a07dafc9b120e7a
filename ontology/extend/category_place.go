package extend

import (
	"fmt"
	"slices"
	"strings"

	"nell/corpus"
	"nell/learners"
	"nell/learners/classnoun"
	"nell/ontology"
)

// knownCategory is a category of the ontology, as the corpus shows it.
type knownCategory struct {
	members learners.Set
	nouns   []corpus.Name
	portrait
	// children are its direct subcategories that have a centre.
	children []int
}

func (c *census) describeKnown() {
	c.known = make([]knownCategory, len(c.Ontology.Categories))
	for i, category := range c.Ontology.Categories {
		k := &c.known[i]
		k.members, k.portrait = learners.NewSet(c.Corpus.Len()), c.portrait(c.bestKnown(c.Members[i], centreSample))
		for _, name := range slices.Concat(c.Members[i], c.Corpus.FindAll(category.Seeds)) {
			if name != corpus.NoName {
				k.members.Add(name)
			}
		}
		for _, noun := range ontology.Nouns(category.Names, c.Corpus.Frequency) {
			if name := c.Corpus.Find(noun); name != corpus.NoName {
				k.nouns = append(k.nouns, name)
			}
		}
		if k.centre != nil {
			for _, parent := range category.Parents {
				above := &c.known[c.Ontology.Category(parent).Index]
				above.children = append(above.children, i)
			}
		}
	}
}

const (
	// A category that believes this share of a kind's best known things holds it.
	holdingShare = 0.5
	// At this share the two overlap.
	overlapShare = 0.06
	// A kind whose centre is this near a category's may be that category.
	sameCentre = 0.8
	// Kinds whose centres are this near are kin.
	kinCentre = 0.3
)

// place finds a kind's parent and overlaps. It reports false if the ontology
// has that category already, perhaps by another name.
func (c *census) place(k *kind) bool {
	if c.Ontology.Category(predicateName(k.label)) != nil || c.Ontology.Relation(predicateName(k.label)) != nil {
		return false
	}
	shares := make([]float64, len(c.known))
	for i := range c.known {
		if shares[i] = shareOf(k.probe, c.known[i].members.Has); c.isKnown(k, &c.known[i], shares[i]) {
			return false
		}
	}
	k.parent = c.deepest(func(i int) bool { return shares[i] >= holdingShare || c.compoundOf(k, i) })
	if k.parent >= 0 {
		k.reason += fmt.Sprintf(" Of the best known, %.0f%% are believed to be of %s.", 100*shares[k.parent], c.Ontology.Categories[k.parent].Name)
		if len(c.Ontology.Categories[k.parent].Seeds) > 0 {
			k.score *= 0.75 // a subcategory only sorts what is known already
		}
	} else if k.parent = c.likelyParent(k); k.parent >= 0 {
		k.reason += fmt.Sprintf(" They are used like the members of %s.", c.Ontology.Categories[k.parent].Name)
	}
	for i := range c.known {
		shared := shares[i] >= overlapShare && shares[i]*float64(len(k.probe)) > 1.5
		if shared && len(c.Ontology.Categories[i].Seeds) > 0 && (k.parent < 0 || c.Ontology.Exclusive(k.parent, i) || c.Ontology.IsA(i, k.parent) && i != k.parent) {
			k.overlaps = append(k.overlaps, i)
		}
	}
	return true
}

// isKnown reports whether a kind is a category, which has that share of it.
func (c *census) isKnown(k *kind, known *knownCategory, share float64) bool {
	nearness := k.centre.cosine(known.centre)
	switch {
	case len(k.nouns) > 0 && slices.Contains(known.nouns, k.nouns[0]):
		return true
	case len(known.children) > 1:
		return false
	case k.clustered: // the members that learning has missed
		return nearness >= 0.55
	case share >= holdingShare && c.calledShare(known.probe, k.nouns) >= 0.4:
		return true
	case nearness >= sameCentre && c.shortens(k.nouns[0], known.nouns):
		return true
	case k.personal || nearness < 0.5 || slices.Contains(known.nouns, c.Corpus.Head(k.nouns[0])):
		return false
	}
	// The nouns are used alike, and so are their things, as with "firm" and "company".
	nouns := c.nounLikeness(k.nouns, known.nouns)
	return nouns >= 0.75 && c.calledShare(k.probe, known.nouns) >= 0.25 ||
		nouns >= 0.5 && share >= holdingShare && nearness >= sameCentre && c.calledShare(known.probe, k.nouns) >= 0.15
}

// shortens reports whether a noun is a word of one of the others, as "party" is of "political party".
func (c *census) shortens(noun corpus.Name, others []corpus.Name) bool {
	return slices.ContainsFunc(others, func(other corpus.Name) bool {
		return slices.Contains(strings.Fields(c.Corpus.Text(other)), c.Corpus.Text(noun))
	})
}

// compoundOf reports whether a kind's noun ends in a category's, as "rugby club" does.
func (c *census) compoundOf(k *kind, category int) bool {
	known := &c.known[category]
	return len(k.nouns) > 0 && slices.Contains(known.nouns, c.Corpus.Head(k.nouns[0])) && k.centre.cosine(known.centre) >= kinCentre
}

// deepest returns a category that passes a test while none below it does, or -1.
func (c *census) deepest(passes func(category int) bool) int {
	deepest := -1
	for i := range c.known {
		if passes(i) && (deepest < 0 || c.Ontology.IsA(i, deepest)) {
			deepest = i
		}
	}
	return deepest
}

// nounLikeness is the greatest cosine between a noun of each list, beyond chance.
func (c *census) nounLikeness(a, b []corpus.Name) (likeness float64) {
	for _, x := range a {
		for _, y := range b {
			if c.familiar(x) && c.familiar(y) {
				alike, chance := c.likeness([]corpus.Name{x, y})
				likeness = max(likeness, (alike-chance)/max(1-chance, 0.1))
			}
		}
	}
	return likeness
}

// kinship is 1 or more between kinds that belong under one parent, as rivers and
// countries do. Their things, their habits and their nouns must all be alike.
func (c *census) kinship(a, b *portrait, aNouns, bNouns []corpus.Name) float64 {
	if a.personal != b.personal {
		return 0
	}
	things, nouns := a.centre.cosine(b.centre), c.nounLikeness(aNouns, bNouns)
	if len(aNouns) == 0 {
		nouns = things
	}
	if a.personal {
		return 1 + max(0, things)
	}
	return (things/2 + a.habit.cosine(b.habit) + nouns) / 0.92 * ramp(nouns, 0, 0.4)
}

// likelyParent returns the category whose children are most like a kind, or -1.
// The nearest category of all must be among them: a fruit is like a fish, but
// more like a spice.
func (c *census) likelyParent(k *kind) (parent int) {
	all, nearest := make([]float64, len(c.known)), -1
	for i := range c.known {
		known := &c.known[i]
		if all[i] = c.kinship(&k.portrait, &known.portrait, k.nouns, known.nouns); len(known.children) == 0 && (nearest < 0 || all[i] > all[nearest]) {
			nearest = i
		}
	}
	parent, best := -1, 1.0
	for i, known := range c.known {
		var kinships []float64
		for _, child := range known.children {
			kinships = append(kinships, all[child])
		}
		score := 0.0
		if n := len(kinships); n > 0 && c.Ontology.IsA(nearest, i) && len(c.Ontology.Categories[i].Seeds) == 0 {
			// The two nearest count, so that one likeness is not enough.
			slices.Sort(kinships)
			score = 0.7*kinships[n-1] + 0.3*kinships[max(0, n-2)]
		}
		if k.personal == known.personal && (k.personal || k.habit.cosine(known.habit) >= 0.5) && c.statedKindOf(k, known.nouns) {
			score = max(score, 1) + 0.3
		}
		if score >= best {
			parent, best = i, score
		}
	}
	return parent
}

// statedKindOf reports whether the text says of a kind what "a party is an
// organization" does.
func (c *census) statedKindOf(k *kind, nouns []corpus.Name) bool {
	return slices.ContainsFunc(c.superclasses(k), func(noun corpus.Name) bool { return slices.Contains(nouns, noun) })
}

// superclasses returns what the text plainly calls a kind's noun.
func (c *census) superclasses(k *kind) (nouns []corpus.Name) {
	if len(k.nouns) > 0 {
		classes, total := classnoun.Classes(c.statements.About(k.nouns[0]))
		for _, class := range classes {
			if class.Weight >= max(0.5, 0.025*total) {
				nouns = append(nouns, class.Noun)
			}
		}
	}
	return nouns
}

// excluded reports whether a name is believed of a category that excludes the kind.
func (c *census) excluded(k *kind, name corpus.Name) bool {
	for i := range c.known {
		if c.known[i].members.Has(name) && !compatibleWith(c.Ontology, k, i) {
			return true
		}
	}
	return false
}

func compatibleWith(o *ontology.Ontology, k *kind, category int) bool {
	return k.parent >= 0 && o.IsA(k.parent, category) ||
		slices.ContainsFunc(k.overlaps, func(other int) bool { return o.IsA(other, category) || o.IsA(category, other) })
}
