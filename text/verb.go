package text

import (
	"slices"
	"strings"
)

// restoreVerb mends a sentence that the tagger left without a main verb. Seeing
// five words at a time, it reads "Turkey borders Greece" as a row of nouns, and
// such short statements are the ones that relations are learned from.
func restoreVerb(tokens []Token, lex lexicon) {
	if tokens[len(tokens)-1].Word.Text != "." {
		return
	}
	end := slices.IndexFunc(tokens, func(t Token) bool { return t.Tag == VERB || t.Tag == AUX })
	switch {
	case end < 0:
		end = len(tokens) - 1
	case end == 0 || tokens[end-1].Tag != CCONJ:
		return
	}
	for i := 1; i < end-1; i++ {
		subject, verb := &tokens[i-1], &tokens[i]
		if verb.Tag != NOUN || verb.Word.is(hasCapital) || subject.Tag != NOUN && subject.Tag != PROPN ||
			tagSet(1<<PUNCT|1<<CCONJ|1<<PART).has(tokens[i+1].Tag) || tokens[i+1].Word.Text == "of" {
			continue
		}
		stem, singular := strings.CutSuffix(verb.Word.Lower, "s")
		mayBeVerb := (verb.Word.usage.tags | lex[stem].tags).has(VERB)
		plural := subject.Tag == NOUN && Singulars(subject.Word.Lower) != nil
		if singular && !plural && (mayBeVerb || subject.Word.is(capitalised)) || !singular && plural && (mayBeVerb || i == 1) {
			verb.Tag = VERB
			return
		}
	}
}
