package openie

import (
	"slices"

	"nell/text"
)

// ofClause lists what belongs to the clause that a noun or adjective heads, and not to its phrase.
var ofClause = []string{"nsubj", "csubj", "cop", "aux", "mark", "advcl", "obl", "ccomp", "xcomp", "expl", "parataxis", "discourse", "cc"}

// phrase returns the phrase that token head heads, without asides. With alone
// it leaves out the other items of its list.
func (s Sentence) phrase(head int, alone bool) Part {
	if s.Tagged(head, text.VERB) || s.isPredicate(head) && !s.Has(head, "cop") {
		return s.whole(head)
	}
	copula := s.Child(head, "cop")
	tokens := s.subtree(head, func(c int) bool {
		if s.Heads[c] != head {
			return s.isAside(c)
		}
		switch {
		case copula >= 0 && (s.Is(c, ofClause...) || c < copula || s.inVerbGroup(c)):
			return true
		case s.Is(c, "conj"):
			return alone || s.isPredicate(c)
		case s.Is(c, "cc"):
			return true
		}
		return s.isAside(c)
	})
	return Part{Tokens: s.trim(tokens), Head: head, Link: s.Preposition(head)}
}

// whole returns a clause that serves as an argument.
func (s Sentence) whole(head int) Part {
	tokens := s.subtree(head, func(c int) bool { return s.Is(c, "parataxis") })
	return Part{Tokens: s.trim(tokens), Head: head}
}

// isAside holds for what is set off from a noun, and makes a triple of its own.
func (s Sentence) isAside(i int) bool {
	if !s.Is(i, "appos", "acl", "parataxis", "advcl:relcl") {
		return false
	}
	if s.Is(i, "appos") && s.Tagged(i, text.PROPN, text.NUM) && s.Tagged(s.Heads[i], text.PROPN, text.NUM) {
		return false // "Hoboken, New Jersey"
	}
	start, _ := s.Span(i)
	return looseEnds[s.Lower(start)] || looseEnds[s.Lower(start-1)] || s.Lower(start) == "("
}

// bare returns the phrase of a noun without its preposition, and without the
// branch that token without heads, unless that is -1.
func (s Sentence) bare(head, without int) Part {
	part := s.phrase(head, false)
	part.Tokens = s.trim(slices.DeleteFunc(part.Tokens, func(i int) bool {
		return i != head && (without >= 0 && s.Under(i, without) || s.marksCase(i, head))
	}))
	part.Link = ""
	return part
}

// marksCase holds for the words of the preposition that governs head.
func (s Sentence) marksCase(i, head int) bool {
	if s.Is(i, "fixed") {
		i = s.Heads[i]
	}
	return s.Heads[i] == head && s.Is(i, "case", "mark")
}

// items returns a phrase for each item of the list that head starts. The later
// ones borrow the first one's preposition.
func (s Sentence) items(head int) []Part {
	conjuncts := s.Conjuncts(head)
	if len(conjuncts) == 1 || s.isPredicate(head) && !s.Has(head, "cop") || s.Preposition(head) == "between" {
		return []Part{s.phrase(head, false)}
	}
	parts := make([]Part, len(conjuncts))
	for k, c := range conjuncts {
		parts[k] = s.phrase(c, true)
		if k > 0 && !s.Has(c, "case") {
			parts[k].Tokens = append(slices.DeleteFunc(run(0, head), func(i int) bool { return !s.marksCase(i, head) }), parts[k].Tokens...)
		}
	}
	return parts
}
