package extractor

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"nell/text/parse"
)

// Argument is a mention within its sentence.
type Argument struct {
	Start, End int
	// Head is the word that the others depend on.
	Head   int
	Type   string
	Entity int
}

// Passage is a parsed sentence with its arguments, in order.
type Passage struct {
	*parse.Tree
	Arguments []Argument
	// owner holds the innermost argument that covers each word, or -1.
	owner []int
}

// NewPassage orders the arguments of a sentence, and finds their heads.
func NewPassage(tree *parse.Tree, arguments []Argument) *Passage {
	p := &Passage{tree, arguments, slices.Repeat([]int{-1}, len(tree.Tokens))}
	slices.SortStableFunc(arguments, func(a, b Argument) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	for k := range arguments {
		a := &arguments[k]
		a.Head = tree.HeadOf(a.Start, a.End)
		for i := a.Start; i < a.End; i++ {
			p.owner[i] = k
		}
	}
	return p
}

// Word returns word i in lower case, and "|" beyond the sentence's ends.
func (p *Passage) Word(i int) string {
	if i < 0 || i >= len(p.Tokens) {
		return "|"
	}
	return p.Tokens[i].Word.Lower
}

// Tag returns the name of word i's part of speech, and "|" beyond the sentence's ends.
func (p *Passage) Tag(i int) string {
	if i < 0 || i >= len(p.Tokens) {
		return "|"
	}
	return p.Tokens[i].Tag.String()
}

// TypeAt returns the type of the argument that covers word i, if there is one.
func (p *Passage) TypeAt(i int) string {
	if i < 0 || i >= len(p.Tokens) || p.owner[i] < 0 {
		return ""
	}
	return p.Arguments[p.owner[i]].Type
}

// Stem returns that of word i. A word within a typed argument gives that type.
func (p *Passage) Stem(i int) string { return cmp.Or(p.TypeAt(i), Stem(p.Word(i))) }

// Stem returns the first five letters of a word, which in most languages its inflections share.
func Stem(word string) string { return prefix(word, 5) }

func prefix(word string, letters int) string {
	for i := range word {
		if letters--; letters < 0 {
			return word[:i]
		}
	}
	return word
}

// Suffix returns the last letters of a word.
func Suffix(word string, letters int) string {
	return word[len(prefix(word, max(0, utf8.RuneCountInString(word)-letters))):]
}

// Candidate is two arguments of a passage, in the order of the text. Which is
// the subject is part of its label.
type Candidate struct {
	*Passage
	First, Second Argument
	// Allowed are the labels that the arguments' types allow, in order. No other is asked for.
	Allowed []int
}

// Steps returns the shortest dependency path from the first argument to the second.
func (c *Candidate) Steps() []parse.Step { return c.Path(c.First.Head, c.Second.Head) }

// arc spells a step: "<nsubj" goes up to a head, and ">obj" down.
func arc(s parse.Step) string {
	if s.Up {
		return "<" + s.Label
	}
	return ">" + s.Label
}

// Marker returns the preposition or conjunction that introduces word i, if any.
// Universal Dependencies hangs it below the word, and so off every path.
func (p *Passage) Marker(i int) string {
	for k := min(i+1, len(p.Heads)-1); k >= 0; k-- {
		if p.Heads[k] == i && (p.Labels[k] == "case" || p.Labels[k] == "mark") {
			return p.Word(k)
		}
	}
	return ""
}

// arguments returns the mentions by sentence, given the type of each entity.
func (d *Document) arguments(types []string) [][]Argument {
	bySentence := make([][]Argument, len(d.Sentences))
	for i, e := range d.Entities {
		for _, m := range e.Mentions {
			if types[i] != unwanted {
				bySentence[m.Sentence] = append(bySentence[m.Sentence], Argument{Start: m.Start, End: m.End, Type: types[i], Entity: i})
			}
		}
	}
	return bySentence
}

// types returns the types that the entities came with.
func (d *Document) types() []string {
	types := make([]string, len(d.Entities))
	for i, e := range d.Entities {
		types[i] = e.Type
	}
	return types
}

// maxApart is the most arguments that may stand between the two of a candidate.
// It keeps a long list from costing its square.
const maxApart = 24

// eachCandidate yields the pairs of different entities within a sentence, with its number.
func eachCandidate(d *Document, types []string, yield func(sentence int, c *Candidate)) {
	for n, arguments := range d.arguments(types) {
		if len(arguments) < 2 {
			continue
		}
		p := NewPassage(d.Sentences[n].Tree, arguments)
		for i, first := range arguments {
			for _, second := range arguments[i+1 : min(len(arguments), i+2+maxApart)] {
				if first.Entity != second.Entity {
					yield(n, &Candidate{Passage: p, First: first, Second: second})
				}
			}
		}
	}
}

// markerOf returns the Marker of the dependent of a step from a word.
func (p *Passage) markerOf(from int, s parse.Step) string {
	if s.Up {
		return p.Marker(from)
	}
	return p.Marker(s.To)
}

// Pattern spells the dependency path for people: "arg1 <nsubj town >nmod in arg2".
func (c *Candidate) Pattern() string {
	spell := func(i int) string { return cmp.Or(c.TypeAt(i), c.Word(i)) }
	from, words := c.First.Head, []string{spell(c.First.Head)}
	for _, s := range c.Steps() {
		from, words = s.To, append(words, strings.TrimSpace(arc(s)+" "+c.markerOf(from, s)), spell(s.To))
	}
	return strings.Join(words, " ")
}
