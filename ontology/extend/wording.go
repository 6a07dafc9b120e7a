package extend

import (
	"slices"
	"strings"

	"nell/corpus"
	"nell/ontology"
	"nell/text"
)

var (
	// lightVerbs say nothing without a noun, or only that two things are alike,
	// were mentioned together, or are one.
	lightVerbs = stems(`be have has had do does did done make made take took taken get got give gave given go goes went gone
		come came put see saw seen say said tell told become became remain include call name know known refer mean meant
		consider describe mention list compare follow precede begin began begun start end continue keep kept
		similar different such other due able likely famous important popular large larger small smaller`)
	// phrasalVerbs are the light verbs that a preposition gives a meaning.
	phrasalVerbs = []string{"made from", "made of", "made with", "made by", "comes from", "come from", "named after"}
	// vaguePrepositions place a thing in time or in an argument, not in a relation.
	vaguePrepositions = strings.Fields("as than like after before since until during between about despite because including per via")
	// vagueHeads are nouns that stand for any other.
	vagueHeads = strings.Fields("one name word term example kind type sort form thing result rest number lot time year")
	// plainPrepositions mean the same after any noun: a town in, a village in.
	plainPrepositions = strings.Fields("in from on at near for with within")
)

func stems(words string) []string {
	var list []string
	for word := range strings.FieldsSeq(words) {
		list = append(list, verbStem(word))
	}
	return list
}

// verbStem makes "plays", "played" and "playing" one word, which need not be English.
func verbStem(verb string) string {
	for _, ending := range []string{"ing", "ed", "es", "s", "e"} {
		if stem, ok := strings.CutSuffix(verb, ending); ok && len(stem) > 1 {
			verb = stem
			break
		}
	}
	if n := len(verb); n > 2 && verb[n-1] == verb[n-2] {
		return verb[:n-1]
	}
	return verb
}

// gist is what wordings that differ only in tense, or in a noun that does not
// matter, have in common. It is empty for a vague wording.
func gist(w corpus.Wording) string {
	noun := verbStem(w.Noun)
	switch {
	case slices.Contains(phrasalVerbs, w.Verb+" "+w.Preposition) && w.Noun == "":
	case slices.Contains(vaguePrepositions, w.Preposition), slices.Contains(vagueHeads, w.Noun):
		return ""
	case w.Modifies():
		return "is _"
	case w.Verb == "" && slices.Contains(plainPrepositions, w.Preposition):
		return "is " + w.Preposition
	case w.Noun == "" && slices.Contains(lightVerbs, verbStem(w.Verb)):
		return ""
	}
	return verbStem(w.Verb) + " " + noun + " " + w.Preposition
}

// isIn is the gist of "is a town in".
const isIn = "is in"

// gists holds the gist of each wording.
type gists struct {
	wordings   []corpus.Wording
	categories []*ontology.Category
	byWording  []string
}

func newGists(links *corpus.Links, o *ontology.Ontology) *gists {
	g := &gists{wordings: links.Wordings, categories: o.Categories}
	for _, w := range links.Wordings {
		g.byWording = append(g.byWording, gist(w))
	}
	return g
}

// of returns a wording's gist for one kind of subject. Said of a city, "is a
// city of" is no more than "is in".
func (g *gists) of(wording int32, subject int) string {
	if w := g.wordings[wording]; w.Verb == "" && w.Preposition == "of" && isClassNoun(w.Noun, g.categories[subject]) {
		return isIn
	}
	return g.byWording[wording]
}

func isClassNoun(noun string, c *ontology.Category) bool {
	return slices.ContainsFunc(c.Names, func(name string) bool {
		head := strings.ToLower(name[strings.LastIndexByte(name, ' ')+1:])
		return noun == head || slices.Contains(text.Singulars(noun), head)
	})
}

// relationName puts a wording between its types: river_flows_through_city.
func relationName(w corpus.Wording, domain, target *ontology.Category) string {
	words := []string{w.Verb, w.Noun, w.Preposition}
	switch {
	case w.Modifies():
		words = []string{"has"}
	case w.Verb == "" && (slices.Contains(plainPrepositions, w.Preposition) || isClassNoun(w.Noun, domain)):
		words = []string{w.Preposition}
	}
	return ontology.Identifier(domain.Name + " " + strings.Join(words, " ") + " " + target.Name)
}
