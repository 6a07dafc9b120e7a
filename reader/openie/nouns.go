package openie

import (
	"slices"

	"nell/text"
)

// Nouns reads the relations that have no verb: "Lyon, a city", "the painter
// Rembrandt", "Peru's capital", "Lyon, France", "rivers such as the Nile" and
// "the Nile and other rivers".
func Nouns(s Sentence) (triples []Triple) {
	for i, head := range s.Heads {
		add := func(rule, verb string, subject, object Part) {
			mood := s.unlessSupposed(i, Asserted)
			if s.IsQuestion() {
				mood = Questioned
			}
			triples = append(triples, Triple{Subject: subject, Implied: verb, Relation: Part{Head: -1}, Arguments: []Part{object}, Rule: rule, Mood: mood})
		}
		for _, item := range s.examples(i) {
			add("example", "is", item, s.upTo(i))
		}
		if name := s.NamedAfterOf(i); name >= 0 {
			add("name after of", "is", s.word(name, ""), s.upTo(i))
		}
		named, headNamed := s.Tagged(i, text.PROPN), s.Tagged(head, text.PROPN)
		switch preposition := s.Preposition(i); {
		case head < 0:
		case named && headNamed && head == i-2 && s.Lower(i-1) == "," && s.Is(i, "appos", "nmod", "flat"):
			add("place", "is in", s.word(head, ""), s.word(i, "in"))
		case s.Is(i, "appos") && s.isPredicate(i):
		case s.Is(i, "appos") && named && !headNamed:
			for _, item := range s.items(i) {
				add("name after noun", "is", item, s.bare(head, i))
			}
		case s.Is(i, "appos"):
			for _, item := range s.items(i) {
				add("apposition", "is", s.bare(head, i), item)
			}
		case s.Is(i, "compound", "nmod:desc", "flat") && headNamed && s.Tagged(i, text.NOUN) && i < head:
			add("title", "is", s.word(head, ""), s.title(i, head))
		case s.Is(i, "flat", "nmod") && named && s.Tagged(head, text.NOUN) && i == head+1:
			add("title", "is", s.word(i, ""), s.bare(head, i))
		case s.Is(i, "nmod:poss") && !s.IsRelative(i):
			add("possessive", "has", s.bare(i, -1), s.bare(head, i))
		case s.Is(i, "nmod") && named && preposition == "in" && s.isNominal(head):
			add("location", "is in", s.bare(head, i), s.word(i, "in"))
		case s.Is(i, "conj") && slices.ContainsFunc(s.Children(i, "amod"), func(c int) bool { return s.Lower(c) == "other" }):
			for _, item := range s.items(head) {
				if item.Head < i {
					add("example", "is", s.withoutPreposition(item), s.bare(i, -1))
				}
			}
		}
	}
	return triples
}

// upTo returns a noun with the words that lead up to it.
func (s Sentence) upTo(n int) Part {
	start := n
	for s.inPhrase(start-1) && !s.Tagged(start, text.DET) {
		start--
	}
	return Part{Tokens: run(start, n+1), Head: n}
}

func (s Sentence) word(i int, link string) Part { return Part{Tokens: []int{i}, Head: i, Link: link} }

// title returns the words before a name, up to the noun that describes it.
func (s Sentence) title(noun, name int) Part {
	start, _ := s.Span(name)
	for start < noun && (s.marksCase(start, name) || s.Tagged(start, text.PUNCT, text.CCONJ)) {
		start++
	}
	if s.Has(name, "cop") {
		start = max(start, min(noun, s.Child(name, "cop")+1))
	}
	return Part{Tokens: run(start, noun+1), Head: noun}
}

func (s Sentence) withoutPreposition(p Part) Part {
	for len(p.Tokens) > 1 && p.Tokens[0] < p.Head && s.Is(p.Tokens[0], "case", "fixed") {
		p.Tokens = p.Tokens[1:]
	}
	p.Link = ""
	return p
}

// examples returns the list that follows the noun at token n after "such as",
// "including" or "like". It goes by the words, for a parser often loses a list's end.
func (s Sentence) examples(n int) (items []Part) {
	i := n + 1
	if s.Lower(i) == "," || s.Lower(i) == "(" {
		i++
	}
	switch word := s.Lower(i); {
	case !s.Tagged(n, text.NOUN):
		return nil
	case word == "such" && s.Lower(i+1) == "as":
		i++
	case word != "including" && word != "especially" && (word != "like" || s.Tagged(i, text.VERB)) || text.Singulars(s.Lower(n)) == nil:
		return nil
	}
	for last := false; ; {
		item := s.phraseAt(i + 1)
		if k := slices.IndexFunc(item.Tokens, func(i int) bool { return s.Tagged(i, text.PROPN) }); k >= 0 && s.Lower(item.Tokens[k]+1) != "'s" {
			item = Part{Tokens: item.Tokens[:k+1], Head: item.Tokens[k]}
		}
		if item.Head < 0 || s.Tagged(item.Head, text.PRON) || len(items) > 0 && !last && s.Tagged(item.Head+1, text.VERB, text.AUX) {
			return items
		}
		if items, i = append(items, item), item.Head+1; s.Lower(i) == "," && s.Tagged(i+1, text.CCONJ) {
			i++
		}
		if last || s.Lower(i) != "," && !s.Tagged(i, text.CCONJ) {
			return items
		}
		last = s.Lower(i) != ","
	}
}

// namingNouns are those after which "of" gives a name.
var namingNouns = Set("city town village state province county island kingdom republic municipality port region district")

// NamedAfterOf returns the Lyon of "the city of Lyon", or -1.
func (s Sentence) NamedAfterOf(n int) int {
	name := n + 2
	if !namingNouns[s.Lower(n)] || !s.Tagged(n, text.NOUN) || s.Lower(n+1) != "of" || !s.Tagged(name, text.PROPN) || s.Lower(s.Child(n, "det")) != "the" ||
		s.Has(n, "cop", "appos", "compound") || s.Is(n, "appos", "conj") {
		return -1
	}
	// "The largest city of Peru" is not called Peru, but "the Belgian city of Ypres" is called Ypres.
	if slices.ContainsFunc(s.Children(n, "amod"), func(c int) bool { return s.Tokens[c].Word.Text == s.Lower(c) }) {
		return -1
	}
	return name
}
