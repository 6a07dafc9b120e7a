package reader

import (
	"slices"
	"strings"

	"nell/reader/openie"
)

// irregular gives the stems that no ending shows. Some are of the noun that
// names a relation: what is "born" has a birth date.
var irregular = func() map[string]string {
	stems := map[string]string{}
	for group := range strings.SplitSeq(`birth born; death die died dies dead; write wrote written; build built; win won; lead led;
		make made; hold held; speak spoke spoken; find found; buy bought; sell sold; teach taught; sing sang sung; run ran; know knew known;
		grow grew grown; take took taken; give gave given; begin began begun; fight fought; lie lies lay lying; sit sat; stand stood;
		become became; come came; go went gone goes; eat ate eaten; draw drew drawn; have has had having; be is are was were been being;
		height high tall; length long; width wide; depth deep; weigh weight; marry marriage; use used uses; produce production; rise rose risen`, ";") {
		words := strings.Fields(group)
		for _, word := range words[1:] {
			stems[word] = words[0]
		}
	}
	return stems
}()

// irregularPastForms are past tenses that do not end in "ed".
var irregularPastForms = openie.Set(`ate became began bought brought built caught chose drew drove fought gave grew held kept knew led lost
	made met overtook paid ran sang sent sold spoke stole taught took won wrote`)

// stem conflates the forms of a word, and a verb with the nouns made from it:
// "directed", "director" and "directing". A stem need not be a word.
func stem(word string) string {
	if base, ok := irregular[word]; ok {
		word = base
	}
	word = singular(word)
	for range 2 {
		for _, ending := range []string{"ing", "ed", "er", "or", "ation", "ion", "ment", "ship"} {
			if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= 3+len(ending)/4 {
				word = rest
				break
			}
		}
	}
	if n := len(word); n > 3 && (word[n-1] == 'e' || word[n-1] == 'y' || word[n-1] == 'i' || word[n-1] == word[n-2]) {
		word = word[:n-1]
	}
	if rest, ok := strings.CutSuffix(word, "at"); ok && len(rest) > 2 {
		return rest // "locate" as "location"
	}
	return strings.Replace(word, "our", "or", 1)
}

func stems(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[stem(word)] = true
	}
	return set
}

// asModifier is the link of "a football club": the second argument modifies the noun.
const asModifier = "modifier"

// wording is how a text or an ontology joins two arguments, reduced to what
// matters. It reads from left to right: "left is the capital of right", or "left
// borders right". A passive is turned round.
type wording struct {
	// Words are the stems of the verbs and nouns between them.
	Words []string
	// Link is the last preposition, or "".
	Link string
}

func (w wording) String() string { return strings.TrimSpace(strings.Join(w.Words, " ") + " " + w.Link) }

// turned returns the active form of a wording, and whether its arguments change sides.
func (w wording) turned() (wording, bool) {
	switch {
	case w.Link == "by" && len(w.Words) > 0:
		return wording{w.Words, ""}, true
	case len(w.Words) > 1 && w.Words[0] == stem("have") && (w.Link == "" || w.Link == "of"):
		return wording{w.Words[1:], "of"}, true
	}
	return w, false
}

var (
	prepositions = openie.Set(`about after against along among around as at before between by for from in inside into near of on
		onto over through throughout to under upon with within`)
	emptyWords = openie.Set("a an the is are was were be been being its his her their also that which who 's")
)

// parseWording reads the words that an ontology puts between two arguments.
func parseWording(words []string) (w wording) {
	for _, word := range words {
		switch {
		case emptyWords[word]:
		case prepositions[word]:
			w.Link = word
		default:
			w.Words, w.Link = append(w.Words, stem(word)), ""
		}
	}
	return w
}

// phrase is a wording that states a predicate.
type phrase struct {
	Predicate string
	Wording   wording
	// Reversed means that the left argument is the predicate's object.
	Reversed bool
	// EitherWay means that the arguments' types may overrule Reversed.
	EitherWay bool
	// Precision is that of a learned phrase, and 0 for the ontology's own.
	Precision float64
	// isForwardAsVerb means that Reversed applies only where the text uses the word as a noun.
	isForwardAsVerb bool
}

// phrases are found by their first word that is not light, or by "".
type phrases map[string][]phrase

func (all phrases) add(predicate string, p phrase) {
	key := ""
	if i := slices.IndexFunc(p.Wording.Words, func(word string) bool { return !lightWords[word] }); i >= 0 {
		key = p.Wording.Words[i]
	}
	p.Predicate = predicate
	all[key] = append(all[key], p)
}

func newPhrase(w wording, reversed bool) phrase {
	w, turned := w.turned()
	return phrase{Wording: w, Reversed: reversed != turned}
}

// parsePattern reads a pattern such as "arg1 is a city in arg2". It refuses one
// that has a wildcard for a word, or more than one clause.
func parsePattern(pattern string) (phrase, bool) {
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(pattern, "'s", " 's")))
	first, second := slices.Index(words, "arg1"), slices.Index(words, "arg2")
	reversed := second < first
	if reversed {
		first, second = second, first
	}
	if first < 0 || strings.Contains(pattern, "NAME") || strings.Contains(pattern, "NUMBER") {
		return phrase{}, false
	}
	before, between, after := parseWording(words[:first]), words[first+1:second], parseWording(words[second+1:])
	if len(between) > 0 && (between[0] == "…" || between[0] == ",") {
		between = between[1:]
	}
	w := parseWording(between)
	if slices.ContainsFunc(slices.Concat(before.Words, w.Words, after.Words), func(word string) bool {
		return word == "and" || word == "or" || strings.ContainsAny(word, "…,|:;()-–\"")
	}) {
		return phrase{}, false
	}
	switch plain := len(before.Words) == 0 && before.Link == ""; {
	case plain && len(after.Words) == 0 && after.Link == "" && len(between) > 1 && between[0] == "'s":
		return newPhrase(wording{w.Words, "of"}, !reversed), len(w.Words) > 0
	case plain && len(after.Words) == 0 && after.Link == "":
		return newPhrase(w, reversed), w.String() != ""
	case plain && w.String() == "" && after.Link == "":
		return newPhrase(wording{after.Words, asModifier}, reversed), true
	case len(before.Words) > 0 && before.Link != "" && w.String() == "" && after.String() == "" && len(between) > 0:
		return newPhrase(before, !reversed), true // "the capital of arg1 is arg2"
	}
	return phrase{}, false
}
