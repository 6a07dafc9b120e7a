package openie

import (
	"slices"

	"nell/text"
)

// repairVerblessClause corrects a sentence "NAME VERB NAME" that was parsed as one noun
// phrase, with the verb as a modifier of the root. It makes the verb the root.
func (s Sentence) repairVerblessClause() {
	object := s.Root()
	verb, subject := object-1, object-2
	if !s.Tagged(subject, text.PROPN) || !s.Tagged(verb, text.VERB) || !s.Tagged(object, text.PROPN) ||
		s.Heads[verb] != object || s.Heads[subject] != object || s.Has(object, "cop", "det", "case") {
		return
	}
	s.Heads[verb], s.Labels[verb] = -1, "root"
	s.Heads[subject], s.Labels[subject] = verb, "nsubj"
	s.Heads[object], s.Labels[object] = verb, "obj"
}

// repairObjects corrects the dependents of a verb that was parsed as if it were a noun. A
// name that follows it is its object, and a noun that is coordinated with it is a
// conjunct of that object.
func (s Sentence) repairObjects() {
	for i, verb := range s.Heads {
		if !s.Tagged(verb, text.VERB) || i < verb || !s.Tagged(i, text.PROPN, text.NOUN) {
			continue
		}
		switch object := s.Child(verb, "obj"); {
		case object < 0 && i == verb+1 && s.Is(i, "flat", "appos"):
			s.Labels[i] = "obj"
		case object > verb && object < i && s.Is(i, "conj") && s.Tagged(object, s.Tokens[i].Tag) && !s.Has(i, "nsubj", "cop", "case", "nmod", "obl"):
			isSeparated := slices.ContainsFunc(s.Children(verb), func(child int) bool { return object < child && child < i && !s.Is(child, "punct") })
			if !isSeparated {
				s.Heads[i] = object
			}
		}
	}
}
