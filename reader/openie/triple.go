// Package openie finds the triples that a sentence states, in its own words and
// without an ontology. It has three extractors: [Verbs] reads tags alone,
// [Clauses] reads the clauses of the dependency tree, and [Nouns] the relations
// that have no verb. All work on English.
package openie

import (
	"slices"
	"strings"

	"nell/text"
	"nell/text/parse"
)

// Part is some tokens of a sentence, in order.
type Part struct {
	Tokens []int
	// Head is the token that the others describe, or -1 in an empty part.
	Head int
	// Link is the preposition that governs an argument, in lower case. Its token
	// is in the relation if this is the first argument, and otherwise in Tokens.
	Link string
}

// Triple is a statement with any number of arguments after its relation.
type Triple struct {
	Subject Part
	// Implied is a verb that the relation needs and the sentence leaves out: "is".
	Implied  string
	Relation Part
	// Arguments are the object, and then the times, places and other details.
	Arguments []Part
	// Rule names the construction that it was read from.
	Rule string
	Mood Mood
}

// Spell returns the part as source has it, which is the text that the tokens
// point into.
func (p Part) Spell(t *parse.Tree, source string) string {
	var runs []string
	for i := 0; i < len(p.Tokens); i++ {
		first := p.Tokens[i]
		for i+1 < len(p.Tokens) && p.Tokens[i+1] == p.Tokens[i]+1 {
			i++
		}
		runs = append(runs, strings.Fields(source[t.Tokens[first].Start:t.Tokens[p.Tokens[i]].End])...)
	}
	return strings.Join(runs, " ")
}

// Set returns a lookup table of the words in a list.
func Set(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// Sentence is a tree with accessors that are safe beyond its ends.
type Sentence struct{ *parse.Tree }

// Lower returns token i in lower case, or "" if there is none.
func (s Sentence) Lower(i int) string {
	if i < 0 || i >= len(s.Tokens) {
		return ""
	}
	return s.Tokens[i].Word.Lower
}

// Tagged reports whether there is a token i with one of the tags.
func (s Sentence) Tagged(i int, tags ...text.Tag) bool {
	return i >= 0 && i < len(s.Tokens) && slices.Contains(tags, s.Tokens[i].Tag)
}

// Has reports whether token i has a dependent with one of the labels.
func (s Sentence) Has(i int, labels ...string) bool { return s.Child(i, labels...) >= 0 }

// Conjuncts returns token i and those that are coordinated with it.
func (s Sentence) Conjuncts(i int) []int {
	all := []int{i}
	for _, c := range s.Children(i, "conj") {
		if !s.isPredicate(c) || s.Tagged(i, text.VERB) {
			all = append(all, s.Conjuncts(c)...)
		}
	}
	return all
}

// Preposition returns the last word that marks the case of token i or of the
// first of its list, or "".
func (s Sentence) Preposition(i int) string {
	for {
		if marks := s.Children(i, "case"); marks != nil {
			last := marks[len(marks)-1]
			if fixed := s.Children(last, "fixed"); fixed != nil {
				return s.Lower(last) + " " + s.Lower(fixed[len(fixed)-1])
			}
			return s.Lower(last)
		}
		if !s.Is(i, "conj") {
			return ""
		}
		i = s.Heads[i]
	}
}

func (s Sentence) isNominal(i int) bool {
	return s.Tagged(i, text.NOUN, text.PROPN, text.PRON, text.NUM)
}

// isPredicate holds for the head of a clause.
func (s Sentence) isPredicate(i int) bool {
	if s.Is(i, "aux", "cop", "case", "amod", "compound", "fixed", "mark") {
		return false
	}
	return s.Tagged(i, text.VERB, text.AUX) || s.Has(i, "cop", "nsubj")
}

// subtree returns token i and its descendants, but for the branches that skip cuts off.
func (s Sentence) subtree(i int, skip func(child int) bool) []int {
	tokens := []int{i}
	for k := 0; k < len(tokens); k++ {
		for child, head := range s.Heads {
			if head == tokens[k] && !skip(child) {
				tokens = append(tokens, child)
			}
		}
	}
	slices.Sort(tokens)
	return tokens
}

var looseEnds = Set(", . ; : - -- – — ! ? ... … and or but")

// trim drops the punctuation and conjunctions at both ends, and the commas that
// set off what has been cut out.
func (s Sentence) trim(tokens []int) []int {
	var kept []int
	for k, i := range tokens {
		beside := k > 0 && tokens[k-1] != i-1 || k+1 < len(tokens) && tokens[k+1] != i+1
		if !beside || s.Lower(i) != "," {
			kept = append(kept, i)
		}
	}
	for len(kept) > 1 && looseEnds[s.Lower(kept[0])] {
		kept = kept[1:]
	}
	for len(kept) > 1 && looseEnds[s.Lower(kept[len(kept)-1])] {
		kept = kept[:len(kept)-1]
	}
	return s.balance(kept)
}

// balance drops the brackets around a whole part, and any that have lost their partner.
func (s Sentence) balance(tokens []int) []int {
	var open, loose []int
	for k, i := range tokens {
		switch n := len(open); {
		case s.Lower(i) == "(":
			open = append(open, i)
		case s.Lower(i) != ")":
		case n == 0:
			loose = append(loose, i)
		default:
			if open[n-1] == tokens[0] && k == len(tokens)-1 || open[n-1] == tokens[k-1] {
				loose = append(loose, open[n-1], i)
			}
			open = open[:n-1]
		}
	}
	if len(open)+len(loose) == len(tokens) {
		return tokens
	}
	return slices.DeleteFunc(tokens, func(i int) bool { return slices.Contains(open, i) || slices.Contains(loose, i) })
}

func run(start, end int) (tokens []int) {
	for i := start; i < end; i++ {
		tokens = append(tokens, i)
	}
	return tokens
}
