package openie

import (
	"slices"

	"nell/text"
	"nell/text/parse"
)

// NewSentence takes over a tree, and mends the parser's commonest slips around names.
func NewSentence(t *parse.Tree) Sentence {
	s := Sentence{t}
	s.repairVerblessClause()
	s.repairObjects()
	s.mendLabels()
	s.mendLists()
	s.mendTitles()
	return s
}

// mendLabels gives a clause one subject, and knows a relative clause by its first word.
func (s Sentence) mendLabels() {
	for i, head := range s.Heads {
		switch start, _ := s.Span(i); {
		case s.Is(i, "vocative") && !s.Has(head, "nsubj") && s.Has(head, "cop", "aux"):
			s.Labels[i] = "nsubj"
		case s.Is(i, "nsubj") && s.Tagged(i, text.NOUN) && s.Tagged(i+1, text.PROPN) && s.Is(i+1, "nsubj") && s.Heads[i+1] == head:
			s.Heads[i], s.Labels[i] = i+1, "compound" // "the painter Steen"
		case s.Is(i, "appos") && s.Has(i, "nsubj") && (relativeWords[s.Lower(start)] || s.Lower(start) == "," && relativeWords[s.Lower(start+1)]):
			s.Labels[i] = "acl:relcl"
		}
	}
}

// mendTitles makes the last name the head of "Acme chief Jane Roe".
func (s Sentence) mendTitles() {
	for name := range s.Heads {
		noun, head := name-1, name-2
		if !s.Tagged(name, text.PROPN) || !s.Tagged(noun, text.NOUN) || !s.Tagged(head, text.PROPN, text.ADJ) || !s.Under(name, head) || !s.Under(noun, head) {
			continue
		}
		for _, c := range s.Children(head) {
			s.Heads[c] = name
		}
		s.Heads[name], s.Labels[name] = s.Heads[head], s.Labels[head]
		s.Heads[head], s.Labels[head], s.Heads[noun], s.Labels[noun] = noun, "compound", name, "compound"
	}
}

// mendLists finds the appositions that were taken for the next item of a list, as
// in "Tokyo, the capital of Japan, is ..." and "Lyon, France".
func (s Sentence) mendLists() {
	for i, head := range s.Heads {
		if first := s.Child(head, "appos"); head >= 0 && s.Is(i, "conj") && s.Tagged(first, text.NOUN) && first < i && s.Tagged(i, text.NOUN) && !s.Has(i, "det") {
			s.Heads[i] = first // "the capital and largest city"
			continue
		}
		if !s.Is(i, "conj") || !s.Tagged(head, text.PROPN) || s.Lower(head+1) != "," || s.Has(i, "cc") || s.isPredicate(i) {
			continue
		}
		later := slices.DeleteFunc(s.Children(head, "conj"), func(c int) bool { return c <= i })
		switch article := s.Lower(head + 2); {
		case s.Tagged(i, text.NOUN) && (article == "the" || article == "a" || article == "an") && s.Under(head+2, i) &&
			!slices.ContainsFunc(later, func(c int) bool { return !s.Tagged(c, text.NOUN) || s.Has(c, "det") }):
			for _, c := range later {
				s.Heads[c] = i
			}
			s.Labels[i] = "appos"
		case i == head+2 && s.Tagged(i, text.PROPN) && !slices.ContainsFunc(s.Conjuncts(head)[1:], func(c int) bool { return s.Has(c, "cc") }):
			s.Labels[i] = "appos"
		}
	}
}
