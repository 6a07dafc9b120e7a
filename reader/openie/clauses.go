package openie

import (
	"slices"
	"strings"

	"nell/text"
)

// maxCopies bounds the triples that the lists of one clause multiply into.
const maxCopies = 24

// Clauses makes a triple of each clause in the tree, in the manner of ClausIE (Del
// Corro and Gemulla, 2013). Where that drops optional adverbials into triples of
// their own, here they follow the object. A list gives a triple for each item.
func Clauses(s Sentence) (triples []Triple) {
	for v := range s.Tokens {
		if !s.isPredicate(v) || s.continuesChain(v) {
			continue
		}
		subject, rule := s.subjectOf(v)
		if subject.Head < 0 {
			continue
		}
		relation, last, heads := s.predicate(v)
		triple := Triple{Subject: subject, Relation: Part{Tokens: relation, Head: last}, Rule: rule, Mood: s.MoodOf(last)}
		if !s.isFinite(v, relation) {
			triple.Implied = "is"
		}
		triples = append(triples, s.multiply(triple, heads)...)
	}
	return triples
}

// continuesChain holds for the "buy" of "wants to buy".
func (s Sentence) continuesChain(v int) bool {
	return s.Is(v, "xcomp") && s.Tagged(s.Heads[v], text.VERB) && !s.Has(s.Heads[v], "obj", "iobj") && s.Child(s.Heads[v], "xcomp") == v
}

func (s Sentence) isFinite(v int, relation []int) bool {
	for s.Is(v, "conj") && !s.Has(v, "nsubj") {
		v = s.Heads[v]
	}
	return s.Has(v, "nsubj", "csubj") || slices.ContainsFunc(relation, func(i int) bool { return s.Tagged(i, text.AUX) || s.Lower(i) == "to" })
}

// Antecedent returns the noun that the relative clause around token i describes, or -1.
func (s Sentence) Antecedent(i int) int {
	for ; i >= 0; i = s.Heads[i] {
		if s.Is(i, "acl", "advcl:relcl") {
			return s.Heads[i]
		}
	}
	return -1
}

// IsRelative holds for the pronoun that opens a relative clause.
func (s Sentence) IsRelative(i int) bool {
	return relativeWords[s.Lower(i)] && s.Lower(i) != "there" && s.Antecedent(i) >= 0
}

// subjectOf returns the subject of a predicate, its own or one that it shares.
func (s Sentence) subjectOf(v int) (subject Part, rule string) {
	head := s.Heads[v]
	switch own := s.Child(v, "nsubj", "csubj"); {
	case own >= 0 && s.IsRelative(own):
		return s.bare(s.Antecedent(own), s.clauseOn(own)), "relative clause"
	case own >= 0:
		return s.phrase(own, false), "clause"
	case head < 0:
	case s.Is(v, "acl"):
		return s.bare(head, v), "participle"
	case s.Is(v, "xcomp") && s.Has(head, "obj", "iobj"):
		return s.phrase(s.Child(head, "obj", "iobj"), false), "complement"
	case s.Is(v, "conj", "parataxis"):
		subject, _ = s.subjectOf(head)
		return subject, "coordinated verb"
	case s.Is(v, "advcl", "xcomp"):
		subject, _ = s.subjectOf(head)
		return subject, "adverbial clause"
	}
	return Part{Head: -1}, ""
}

// clauseOn returns the head of the relative clause around token i.
func (s Sentence) clauseOn(i int) int {
	for !s.Is(i, "acl", "advcl:relcl") {
		i = s.Heads[i]
	}
	return i
}

// inVerbGroup holds for the auxiliaries and particles of a predicate, and the
// adverbs among them.
func (s Sentence) inVerbGroup(c int) bool {
	head := s.Heads[c]
	if s.Is(c, "aux", "cop", "compound:prt") {
		return true
	}
	if !s.Is(c, "advmod") || relativeWords[s.Lower(c)] || s.Has(c) && !s.Has(c, "advmod") {
		return false
	}
	if s.Tagged(head, text.VERB) {
		return c < head && c > s.Child(head, "nsubj") && s.Lower(c+1) != "," || c == head+1
	}
	return s.denies(c) || s.Tagged(c+1, text.AUX, text.DET) && c > s.Child(head, "nsubj")
}

var connectives = Set(`however also then thus therefore moreover furthermore nevertheless meanwhile instead so yet still
	indeed how why where when even too`)

// predicate returns the words of the relation, its main word, and the heads of
// its arguments: objects first.
func (s Sentence) predicate(v int) (relation []int, last int, heads []int) {
	if first := s.Heads[v]; s.Is(v, "conj") && s.Tagged(v, text.VERB) && !s.Has(v, "nsubj", "aux") {
		relation = s.sharedAuxiliaries(first, v)
	}
	var fronted []int
	for next := v; next >= 0; {
		last, next = next, -1
		if s.Has(last, "cop") && !s.Tagged(last, text.VERB) {
			heads = append(heads, last)
		} else {
			relation = append(relation, last)
		}
		for _, c := range s.Children(last) {
			switch {
			case s.inVerbGroup(c):
				relation = append(relation, s.subtree(c, func(int) bool { return false })...)
			case s.Is(c, "mark") && s.Lower(c) == "to":
				relation = append(relation, c)
			case s.isPredicate(c) && s.continuesChain(c):
				next = c
			case !s.isArgument(c):
			case c < last && !s.Is(c, "ccomp", "obj"):
				fronted = append(fronted, c)
			default:
				heads = append(heads, c)
			}
		}
	}
	// In "painted and sold it", the object is both verbs'.
	if c := s.Child(last, "conj"); len(heads) == 0 && c == last+2 {
		heads = s.Children(c, "obj", "obl")
	}
	slices.Sort(relation)
	return relation, last, append(heads, fronted...)
}

// sharedAuxiliaries returns the "was" of "was built and sold".
func (s Sentence) sharedAuxiliaries(first, v int) []int {
	for s.Is(first, "conj") && !s.Has(first, "aux", "nsubj") {
		first = s.Heads[first]
	}
	if s.Has(first, "aux:pass") && (s.Has(v, "obj") || s.Lower(first) == "born" || strings.HasSuffix(s.Lower(v), "s")) {
		return nil
	}
	return s.Children(first, "aux")
}

func (s Sentence) isArgument(c int) bool {
	switch {
	case s.Is(c, "obj", "iobj", "xcomp", "ccomp", "obl"):
		return true
	case s.Is(c, "advmod"):
		return s.Tagged(s.Heads[c], text.VERB) && (!connectives[s.Lower(c)] || s.Lower(c) == "where" && s.IsRelative(c))
	case s.Is(c, "advcl"):
		start, _ := s.Span(c)
		return c > s.Heads[c] && s.Lower(start) != "," && s.Lower(start-1) != ","
	}
	return false
}

// multiply returns a triple for each item in the lists among the arguments.
func (s Sentence) multiply(triple Triple, heads []int) []Triple {
	triples := []Triple{triple}
	for _, head := range heads {
		var items []Part
		switch {
		case s.IsRelative(head):
			items = []Part{s.bare(s.Antecedent(head), s.clauseOn(head))}
			if items[0].Link = s.Preposition(head); s.Lower(head) == "where" {
				items[0].Link = "in"
			}
		case s.Is(head, "ccomp", "advcl") && head != triple.Relation.Head:
			items = []Part{s.whole(head)}
		default:
			if items = s.items(head); len(items)*len(triples) > maxCopies {
				items = []Part{s.phrase(head, false)}
			}
		}
		var more []Triple
		for _, t := range triples {
			for _, item := range items {
				more = append(more, s.withArgument(t, item))
			}
		}
		triples = more
	}
	return triples
}

// withArgument adds an argument. The first one's preposition joins the relation.
func (s Sentence) withArgument(t Triple, argument Part) Triple {
	if t.Mood == Negated && s.Lower(s.Child(argument.Head, "cc")) == "but" && s.isNominal(argument.Head) && !s.Has(argument.Head, "cop") {
		t.Relation.Tokens = slices.DeleteFunc(slices.Clone(t.Relation.Tokens), s.denies) // "not a city but a river"
		t.Mood = s.MoodOf(argument.Head)
	}
	for len(t.Arguments) == 0 && len(argument.Tokens) > 1 && argument.Tokens[0] < argument.Head && s.opensArgument(argument) {
		t.Relation.Tokens = append(slices.Clone(t.Relation.Tokens), argument.Tokens[0])
		argument.Tokens = argument.Tokens[1:]
	}
	t.Arguments = append(slices.Clone(t.Arguments), argument)
	return t
}

func (s Sentence) opensArgument(argument Part) bool {
	first, head := argument.Tokens[0], argument.Head
	for s.Is(head, "conj") && !s.marksCase(first, head) {
		head = s.Heads[head]
	}
	return s.marksCase(first, head)
}
