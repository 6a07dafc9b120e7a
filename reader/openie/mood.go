package openie

import (
	"slices"
	"strings"

	"nell/text"
)

// Mood says whether a sentence stands behind a statement.
type Mood string

// The moods. Only Asserted claims that the statement holds.
const (
	Asserted     Mood = "asserted"
	Negated      Mood = "negated"
	Hypothetical Mood = "hypothetical"
	Questioned   Mood = "questioned"
	// Reported is somebody's claim or belief.
	Reported Mood = "reported"
	// Former is said to have ended.
	Former Mood = "former"
)

var (
	negators = Set("not n't never no neither nor none nobody nothing cannot hardly scarcely falsely wrongly mistakenly erroneously incorrectly")
	hedges   = Set(`may might could would should must will shall 'll 'd wo ought
		perhaps maybe possibly probably likely unlikely presumably hypothetically almost either`)
	conditions = Set("if unless whether suppose supposing assume assuming imagine provided lest")
	hearsay    = Set("allegedly reportedly supposedly purportedly")
	ended      = Set("formerly previously once until till originally")
	denials    = Set("false untrue wrong myth lie deny denies denied")
	// Factive verbs commit the writer to what they embed: "we know that ...".
	factives = Set(`know knows knew known realise realised realize realized note notes noted remember recall
		discover discovered learn learned confirm confirms confirmed prove proves proved true fact clear`)
	// Implicative verbs commit the writer to their infinitive: "managed to ...".
	implicatives = Set("manage managed manages begin began begun begins start started starts continue continues continued went came used known")
)

// IsQuestion reports whether the sentence asks something.
func (s Sentence) IsQuestion() bool {
	last := len(s.Tokens) - 1
	for last > 0 && s.Tagged(last, text.PUNCT) && s.Lower(last) != "?" {
		last--
	}
	return s.Lower(last) == "?" || s.Tagged(0, text.AUX) && s.Lower(0) != "being" && s.Lower(0) != "having"
}

// MoodOf returns the mood of the clause that token i heads or stands in.
func (s Sentence) MoodOf(i int) Mood {
	if s.IsQuestion() {
		return Questioned
	}
	for ; i >= 0; i = s.Heads[i] {
		if mood := s.ownMood(i); mood != Asserted {
			return mood
		}
		head := s.Heads[i]
		switch {
		case head < 0:
		case s.Is(i, "ccomp", "csubj") || s.Is(i, "acl") && s.Lower(s.Child(i, "mark")) == "that":
			if denials[s.Lower(head)] {
				return Negated
			} else if !factives[s.Lower(head)] {
				return s.unlessSupposed(head, Reported)
			}
		case s.Is(i, "xcomp", "advcl", "acl") && s.Lower(i-1) == "to" || s.Is(i, "xcomp") && s.isPredicate(i):
			if s.Lower(head) == "used" && !s.Has(head, "aux") && !s.Is(head, "acl") {
				return Former
			} else if !implicatives[s.Lower(head)] {
				return Hypothetical
			}
		case s.Is(i, "acl", "appos", "advcl", "parataxis") || s.Is(i, "conj") && (s.Has(i, "nsubj") || s.Lower(s.Child(i, "cc")) == "but"):
			// An aside stands even if its clause is denied, though not if it is supposed.
			return s.unlessSupposed(head, Asserted)
		}
	}
	return Asserted
}

func (s Sentence) unlessSupposed(i int, mood Mood) Mood {
	for ; i >= 0; i = s.Heads[i] {
		if s.supposes(i) {
			return Hypothetical
		}
	}
	return mood
}

func (s Sentence) supposes(i int) bool {
	return conditions[s.Lower(i)] || slices.ContainsFunc(s.Children(i, "mark", "case"), func(c int) bool { return conditions[s.Lower(c)] })
}

// ownMood looks at the words that depend on token i directly.
func (s Sentence) ownMood(i int) Mood {
	if s.supposes(i) {
		return Hypothetical
	}
	for _, c := range s.Children(i) {
		word := s.Lower(c)
		switch {
		case s.Tagged(c, text.PROPN, text.NOUN) && !s.Is(c, "nsubj", "obj", "obl"):
		case s.denies(c), s.Is(c, "nsubj", "obj", "advmod") && slices.ContainsFunc(s.Children(c, "det", "cc", "advmod"), s.denies):
			return Negated
		case hedges[word] && !s.Tagged(c, text.PROPN, text.NOUN), s.Is(c, "advcl") && s.supposes(c):
			return Hypothetical
		case hearsay[word], s.Is(c, "obl") && s.Preposition(c) == "according to", s.Is(c, "parataxis") && s.Has(c, "nsubj") && !s.Has(c, "obj", "cop", "obl", "ccomp"):
			return Reported
		case ended[word] && s.Is(c, "advmod"), s.Is(c, "obl", "nmod") && ended[s.Preposition(c)]:
			return Former
		}
	}
	return Asserted
}

func (s Sentence) denies(i int) bool {
	return negators[s.Lower(i)] && !s.Tagged(i, text.PROPN) && s.Lower(i+1) != "only" && s.Lower(i+1) != "just"
}

// MoodBetween judges by the words alone, from the start of the clause that holds
// token first to token last. It catches what a wrong tree hides.
func (s Sentence) MoodBetween(first, last int) Mood {
	if s.IsQuestion() {
		return Questioned
	}
	for first > 0 && !looseEnds[s.Lower(first-1)] {
		first--
	}
	mood := Asserted
	for i := first; i <= last; i++ {
		switch word := s.Lower(i); {
		case s.Tagged(i, text.PROPN, text.NOUN):
		case conditions[word]:
			return Hypothetical
		case s.denies(i):
			mood = Negated
		case word == "used" && s.Lower(i+1) == "to" && s.Lower(i+2) == "be":
			mood = Former
		case hedges[word] && mood == Asserted:
			mood = Hypothetical
		case word == "but" || word == "," && mood == Negated:
			mood = Asserted
		}
	}
	return mood
}

// ArgumentMood judges one argument of a clause: "in Spain, not France" denies
// France, and "in Spain or France" asserts neither. A subject's "or" mostly gives another name.
func (s Sentence) ArgumentMood(i int) Mood {
	if slices.ContainsFunc(s.Children(i, "advmod", "cc", "det"), s.denies) && !s.Has(i, "cop") {
		return Negated
	}
	if link := s.Preposition(i); link == "instead of" || link == "rather than" || link == "unlike" || link == "except" {
		return Negated
	}
	first := i
	if s.Is(i, "conj") {
		first = s.Heads[i]
	}
	for _, item := range s.Conjuncts(first) {
		switch word := s.Lower(s.Child(item, "cc")); {
		case word == "or" && s.Is(item, "conj") && (!s.Is(first, "nsubj") || s.Has(first, "cc:preconj")):
			return Hypothetical
		case word == "nor", item == i && (word == "rather" || word == "instead"):
			return Negated
		}
	}
	return Asserted
}

// IsPast reports whether the nearest clause around token i that has a tense is in the past.
func (s Sentence) IsPast(i int) bool {
	for ; i >= 0; i = s.Heads[i] {
		if helper := s.Child(i, "aux", "cop"); helper >= 0 {
			return slices.Contains([]string{"was", "were", "had", "did"}, s.Lower(helper))
		} else if word := s.Lower(i); s.Tagged(i, text.VERB) && s.Has(i, "nsubj") {
			return strings.HasSuffix(word, "ed") || word == "became" || word == "had"
		}
	}
	return false
}
