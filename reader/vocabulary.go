package reader

import (
	"slices"
	"strings"

	"nell/kb"
	"nell/ontology"
)

// A learned pattern is used if it has been right this often, and this reliably.
const (
	minPatternSupport   = 5
	minPatternPrecision = 0.8
)

// Reliable reports whether a vocabulary would use a learned pattern.
func Reliable(p kb.Pattern) bool {
	return p.Positive >= minPatternSupport && p.Precision >= minPatternPrecision
}

// Vocabulary is the predicates that a text is linked to, with the words for each.
// It is safe for concurrent use.
type Vocabulary struct {
	ontology   *ontology.Ontology
	predicates []*predicate
	byName     map[string]int
	// byWord finds the predicates that have a stem in their name.
	byWord map[string][]int
	// byStart lists those stems by their first three letters.
	byStart map[string][]string
	// patterns are kept for with.
	patterns []kb.Pattern
	phrases  phrases
	nouns    map[string][]classNoun
	// byStem finds the categories whose own class nouns end in a stem.
	byStem map[string][]int
	// personal and places hold the categories of people and of places.
	personal, places map[int]bool
}

// predicate is a relation.
type predicate struct {
	name string
	// relation is nil for a predicate that no ontology declares.
	relation *ontology.Relation
	words    []string // the stems of its name
}

// classNoun says that a noun names a category.
type classNoun struct {
	category int
	learned  bool
}

// NewVocabulary takes the predicates of an ontology, which may be nil, with the
// patterns learned for them; and further relations, of which only the name is known.
func NewVocabulary(o *ontology.Ontology, patterns []kb.Pattern, relations []string) *Vocabulary {
	if o == nil {
		o = &ontology.Ontology{}
	}
	v := &Vocabulary{ontology: o, byName: map[string]int{}, byWord: map[string][]int{}, nouns: map[string][]classNoun{},
		byStem: map[string][]int{}, byStart: map[string][]string{}, patterns: patterns, phrases: phrases{}, personal: map[int]bool{}, places: map[int]bool{}}
	for _, c := range o.Categories {
		for _, noun := range append(slices.Clip(c.Names), strings.Join(ontology.NameParts(c.Name), " ")) {
			v.addNoun(noun, classNoun{category: c.Index})
			if placeNouns[stem(strings.ToLower(noun))] {
				v.places[c.Index] = true
			}
			if personalNouns[strings.ToLower(noun)] {
				v.personal[c.Index] = true
			}
		}
	}
	for _, r := range o.Relations {
		v.addRelation(r.Name, r)
	}
	for _, name := range relations {
		if declared, _ := o.Canonical(name); declared == nil && name != isA {
			v.addRelation(name, nil)
		}
	}
	for _, p := range patterns {
		if Reliable(p) {
			v.addLearned(p)
		}
	}
	return v
}

// with returns a vocabulary that has further relations. v may be nil.
func (v *Vocabulary) with(relations []string) *Vocabulary {
	if v == nil {
		return NewVocabulary(nil, nil, relations)
	}
	for _, p := range v.predicates {
		relations = append(relations, p.name)
	}
	slices.Sort(relations)
	return NewVocabulary(v.ontology, v.patterns, slices.Compact(relations))
}

func nounKey(words []string) string {
	last := len(words) - 1
	return strings.Join(append(slices.Clip(words[:last]), singular(words[last])), " ")
}

func (v *Vocabulary) addNoun(noun string, c classNoun) {
	if words := strings.Fields(strings.ToLower(noun)); len(words) > 0 {
		if key := nounKey(words); !slices.Contains(v.nouns[key], c) && (!c.learned || v.nouns[key] == nil) {
			v.nouns[key] = append(v.nouns[key], c)
		}
		if last := stem(words[len(words)-1]); !c.learned {
			v.byStem[last] = append(v.byStem[last], c.category)
		}
	}
}

// vagueParts add nothing to a relation's name that a text would say: "birth date".
var vagueParts = stems("date year place name location time")

func (v *Vocabulary) addRelation(name string, r *ontology.Relation) {
	if _, known := v.byName[name]; known {
		return
	}
	p := &predicate{name: name, relation: r}
	for _, part := range ontology.NameParts(strings.ReplaceAll(name, "/", " ")) {
		if word := stem(part); !emptyWords[part] && !prepositions[part] && word != stem("have") && !slices.Contains(p.words, word) {
			if len(word) >= 3 && v.byWord[word] == nil {
				v.byStart[word[:3]] = append(v.byStart[word[:3]], word)
			}
			p.words, v.byWord[word] = append(p.words, word), append(v.byWord[word], len(v.predicates))
		}
	}
	v.byName[name], v.predicates = len(v.predicates), append(v.predicates, p)
	all := []phrase{v.phraseOfName(name, false)}
	if r != nil {
		all = v.declaredPhrases(r, all[0])
	}
	for _, given := range all {
		v.phrases.add(name, given)
	}
}

// declaredPhrases returns own, and those of a relation's inverse, patterns and names.
func (v *Vocabulary) declaredPhrases(r *ontology.Relation, own phrase) []phrase {
	all := []phrase{own}
	if r.Inverse != "" {
		all = append(all, v.phraseOfName(r.Inverse, true))
	}
	for _, pattern := range r.Patterns {
		if given, ok := parsePattern(pattern); ok {
			all = append(all, given)
		}
	}
	directed := all
	isActiveVerb := own.Wording.Link == "" && !own.Reversed && !own.EitherWay
	names := make([]phrase, len(r.Names))
	for i, signal := range r.Names {
		names[i] = newPhrase(parseWording(strings.Fields(strings.ToLower(signal))), false)
	}
	// If Names has the passive of the relation's own verb, its other passives are inverses too.
	hasInversePassives := isActiveVerb && slices.ContainsFunc(names, func(p phrase) bool {
		return p.Reversed && slices.Equal(p.Wording.Words, own.Wording.Words)
	})
	for i, signal := range r.Names {
		given := names[i]
		if hasInversePassives && given.Wording.Link == "" {
			given.Reversed = false
		}
		firstWord, _, _ := strings.Cut(strings.ToLower(signal), " ")
		// A bare noun names the object ("wife"), unless the relation's name makes the subject one ("parent of").
		if given.Wording.Link == "" && !names[i].Reversed && !irregularPastForms[firstWord] && strings.HasPrefix(v.ontology.Verb(signal), "has ") {
			given.Reversed, given.isForwardAsVerb = own.Wording.Link != "of" || own.Reversed, isActiveVerb
		}
		// Names hold in either direction, but for words whose direction is known.
		given.EitherWay = true
		if i := slices.IndexFunc(directed, func(p phrase) bool { return slices.Equal(p.Wording.Words, given.Wording.Words) && !p.EitherWay }); i >= 0 {
			given.Reversed, given.EitherWay, given.isForwardAsVerb = directed[i].Reversed, false, false
		}
		all = append(all, given)
	}
	return all
}

func (v *Vocabulary) phraseOfName(name string, reversed bool) phrase {
	p := newPhrase(parseWording(strings.Fields(v.ontology.Verb(name))), reversed)
	if specific := slices.DeleteFunc(slices.Clone(p.Wording.Words), func(word string) bool { return vagueParts[word] }); len(specific) > 0 && len(specific) < len(p.Wording.Words) {
		return phrase{Wording: wording{Words: specific}, EitherWay: true}
	}
	return p
}

func (v *Vocabulary) addLearned(p kb.Pattern) {
	if c := v.ontology.Category(p.Predicate); c != nil {
		if noun, ok := strings.CutPrefix(p.Key, "_ is a "); ok {
			v.addNoun(noun, classNoun{c.Index, true})
		}
	} else if learned, ok := parsePattern(p.Key); ok {
		learned.Precision = p.Precision
		v.phrases.add(p.Predicate, learned)
	}
}

// signals reports whether a word, in lower case, names a category or starts a relation's phrase.
func (v *Vocabulary) signals(word string) bool {
	return v.byStem[stem(word)] != nil || v.phrases[stem(word)] != nil
}

// categoriesOf returns what the longest end of a noun phrase names.
func (v *Vocabulary) categoriesOf(words []string) []classNoun {
	for ; len(words) > 0; words = words[1:] {
		if found := v.nouns[nounKey(words)]; found != nil {
			return found
		}
	}
	return nil
}

// How a thing's categories agree with one that is asked of it.
const (
	excluded = iota
	unknown
	fits
)

func (v *Vocabulary) fit(categories []int, wanted int) int {
	fit := unknown * count(len(categories) == 0)
	for _, c := range categories {
		if v.ontology.IsA(c, wanted) {
			return fits
		} else if !v.ontology.Exclusive(c, wanted) {
			fit = unknown
		}
	}
	return fit
}

var placeNouns = stems("place location continent country nation state province region county district city town village island")

// akin reports whether one of the categories has an ancestor in common with
// wanted, or both are kinds of place.
func (v *Vocabulary) akin(categories []int, wanted int) bool {
	return v.places[wanted] && slices.ContainsFunc(categories, func(c int) bool { return v.places[c] }) || slices.ContainsFunc(v.ontology.Categories, func(a *ontology.Category) bool {
		return v.ontology.IsA(wanted, a.Index) && v.fit(categories, a.Index) == fits
	})
}

func (v *Vocabulary) isPersonal(category int) bool {
	for personal := range v.personal {
		if v.ontology.IsA(category, personal) {
			return true
		}
	}
	return false
}

// takesNouns reports whether a category's members may be common nouns.
func (v *Vocabulary) takesNouns(category int) bool {
	seeded := false
	for _, c := range v.ontology.Categories {
		if v.ontology.IsA(c.Index, category) {
			if seeded = seeded || len(c.Seeds) > 0; slices.ContainsFunc(c.Seeds, func(seed string) bool { return seed == strings.ToLower(seed) }) {
				return true
			}
		}
	}
	return !seeded
}
