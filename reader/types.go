package reader

import (
	"slices"
	"strings"

	"nell/reader/openie"
	"nell/text"
)

// mayBelong reports whether a mention names something that could be in a category.
// A common noun does if it means its kind, and the category holds such nouns.
func (r *Reader) mayBelong(m *mention, category int) bool {
	if m.kind != text.Common {
		return m.kind == text.Proper
	}
	if m.Has(m.token, "nmod:poss", "nummod") {
		return false
	}
	if len(r.categories(m.name)) > 0 {
		return r.vocabulary.takesNouns(category) || m.Child(m.token, "det") < 0
	}
	article := m.Lower(m.Child(m.token, "det"))
	return r.vocabulary.takesNouns(category) && r.vocabulary.categoriesOf([]string{m.name}) == nil && !m.Has(m.token, "nmod") &&
		(article == "" || m.Is(m.token, "nsubj") && (article == "a" || article == "an" || article == "the" && m.number == 0))
}

// types returns the categories of what a mention stands for: the graph's, or
// else those that the text gives it, or else that of a class noun in its name.
func (r *Reader) types(d *discourse, m *mention) []int {
	name := d.referent(m).name
	categories, nouns := r.categories(name), d.nouns[name]
	if len(categories) > 0 {
		return categories
	}
	if words := r.name(name).words; len(nouns) == 0 && len(words) > 1 && d.referent(m).kind == text.Proper {
		nouns = []string{words[len(words)-1], words[0]}
	}
	for _, noun := range nouns {
		for _, c := range r.vocabulary.categoriesOf(strings.Fields(noun)) {
			if !c.learned || len(categories) == 0 {
				categories = append(categories, c.category)
			}
		}
	}
	return categories
}

// origin returns the place that an adjective is made from, if the graph has it,
// and otherwise m: Italy for "Italian".
func (r *Reader) origin(d *discourse, m *mention) *mention {
	if !m.Tagged(m.token, text.ADJ) {
		return m
	}
	word := m.span.In(d.source)
	names := slices.Clone(r.model.Aliases[strings.ToLower(word)])
	for _, ending := range []string{"n", "an", "ian", "ese", "ish", "i"} {
		if root, ok := strings.CutSuffix(word, ending); ok && len(root) > 3 {
			names = append(names, root, root+"a", root+"y", root+"o", root+"e")
		}
	}
	for _, name := range names {
		if len(r.categories(name)) > 0 {
			place := *m
			place.name, place.known = name, true
			return &place
		}
	}
	return m
}

// classify links the claims that give something a class noun, and notes the nouns.
func (r *Reader) classify(d *discourse, claims []claim, learned bool) (links []link) {
	for _, c := range claims {
		to := d.referent(c.left)
		if noun := strings.Join(c.class, " "); noun != "" && c.mood == openie.Asserted {
			d.noteNoun(to.name, noun)
		}
		for _, noun := range r.vocabulary.categoriesOf(c.class) {
			fit := r.vocabulary.fit(r.categories(to.name), noun.category)
			// A noun of several categories, or one that was only learned, is no ground for a quarrel.
			// Nor is "state", which English also calls a country.
			doubtful := noun.learned || c.loose || len(r.vocabulary.categoriesOf(c.class)) > 1 ||
				singular(c.class[len(c.class)-1]) == "state" && slices.ContainsFunc(r.vocabulary.byStem[stem("country")], func(country int) bool {
					return r.vocabulary.fit(r.categories(to.name), country) == fits
				})
			// "Scientist" speaks for a profession, and yet Liebig the scientist is none.
			unfit := noun.learned && (!learned || to.kind == text.Proper && r.vocabulary.takesNouns(noun.category))
			if r.mayBelong(to, noun.category) && !unfit && (fit != excluded || !doubtful) {
				category := r.vocabulary.ontology.Categories[noun.category].Name
				links = append(links, link{claim: c, predicate: isA, category: category, subject: c.left, object: c.right, score: 0.95 - 0.15*float64(count(doubtful))})
			}
		}
	}
	return links
}
