package reader

import (
	"slices"
	"strings"

	"nell/reader/openie"
	"nell/text"
)

// pronoun is the kind of mention that text.Kind lacks.
const pronoun = text.Date + 1

// mention is a token of a tree that stands for something.
type mention struct {
	*sentence
	token int
	span  Span
	kind  text.Kind
	// name is the graph's if known; otherwise as written, or a value's canonical form.
	name  string
	known bool
	score float64
}

// sentence is parsed with each name as one token, so that no name is torn apart.
type sentence struct {
	openie.Sentence
	// number counts the sentences of the whole text.
	number int
	// at holds each token's mention, or nil.
	at    []*mention
	stems []string
}

func (s *sentence) extent() Span {
	return Span{int(s.Tokens[0].Start), int(s.Tokens[len(s.Tokens)-1].End)}
}

func (m *mention) isValue() bool { return m.kind == text.Number || m.kind == text.Date }

// isThing holds for a mention that names something, or gives a value.
func (m *mention) isThing() bool {
	return m != nil && (m.known || m.kind == text.Proper || m.isValue())
}

// layout is a passage with its entities linked, and parsed.
type layout struct {
	*passage
	sentences []*sentence
	mentions  []*mention
	// discourses keeps the work that pipelines share, by coreference resolver.
	discourses map[string]*discourse
}

func (r *Reader) layout(p *passage, linker string) *layout {
	if l := p.layouts[linker]; l != nil {
		return l
	}
	var linked []spot
	if link := entityLinkers[linker]; link != nil {
		linked = link(r, p)
	}
	l := &layout{passage: p, discourses: map[string]*discourse{}}
	pending := p.complete(linked)
	var tokens []text.Token
	var spotted []*spot
	for i := 0; i < len(p.tokens); {
		token, at := p.tokens[i], (*spot)(nil)
		if i++; len(pending) > 0 && pending[0].from == i-1 {
			at, pending = &pending[0], pending[1:]
			token, i = p.collapse(at), at.to
		}
		if tag, ok := r.retag(p, i-1, at); ok {
			token.Tag, at = tag, nil
		}
		tokens, spotted = append(tokens, token), append(spotted, at)
		if p.opensSentence(i) { // a stop within a name ends no sentence
			l.addSentence(r, tokens, spotted)
			tokens, spotted = tokens[:0], spotted[:0]
		}
	}
	if p.layouts == nil {
		p.layouts = map[string]*layout{}
	}
	p.layouts[linker] = l
	return l
}

// retag corrects the tag of a word that the ontology uses, where the tagger had no
// way to know: the "CEO" of "its CEO" is no name, and "Io orbits Mars" has a verb.
func (r *Reader) retag(p *passage, i int, at *spot) (text.Tag, bool) {
	word := p.tokens[i].Word
	if at != nil && at.entity == "" && at.from == i && p.opensSentence(i) && p.word(i+1) == "are" && text.Singulars(word.Lower) != nil &&
		slices.ContainsFunc(r.vocabulary.categoriesOf([]string{p.word(i + 2)}), func(c classNoun) bool { return r.vocabulary.takesNouns(c.category) }) {
		return text.NOUN, true // "Kiwis are birds"
	}
	if tag := p.tokens[i].Tag; at != nil && (at.entity != "" || at.to > at.from+1) || tag != text.NOUN && tag != text.PROPN || !r.vocabulary.signals(word.Lower) {
		return 0, false
	}
	tagged := func(i int, tag text.Tag) bool { return i >= 0 && i < len(p.tokens) && p.tokens[i].Tag == tag }
	if word.Text == word.Lower && strings.HasSuffix(word.Text, "s") && tagged(i-1, text.PROPN) && !p.opensSentence(i) && !tagged(i-2, text.DET) &&
		(tagged(i+1, text.PROPN) || tagged(i+1, text.DET)) && r.vocabulary.byStem[stem(word.Lower)] == nil {
		return text.VERB, true
	}
	return text.NOUN, tagged(i, text.PROPN) || at != nil
}

// collapse returns the one token that stands for a spot.
func (p *passage) collapse(s *spot) text.Token {
	head := s.to - 1
	for head > s.from && !slices.Contains([]text.Tag{text.PROPN, text.NOUN, text.NUM}, p.tokens[head].Tag) {
		head--
	}
	token := p.tokens[head]
	switch {
	case s.to == s.from+1 && (token.Tag == text.ADJ || s.kind != text.Proper):
	case s.kind == text.Proper:
		token.Tag = text.PROPN
	case s.kind == text.Common:
		token.Tag = text.NOUN
	}
	token.Start, token.End = p.tokens[s.from].Start, p.tokens[s.to-1].End
	return token
}

func (l *layout) addSentence(r *Reader, tokens []text.Token, spotted []*spot) {
	s := &sentence{Sentence: openie.NewSentence(r.parser.Parse(tokens)), number: r.story.past + len(l.sentences), at: make([]*mention, len(tokens))}
	l.sentences = append(l.sentences, s)
	for i, token := range s.Tokens {
		m := &mention{sentence: s, token: i, span: Span{int(token.Start), int(token.End)}, name: token.Word.Text}
		switch at := spotted[i]; {
		case at != nil && at.entity != "":
			m.kind, m.name, m.known, m.score = at.kind, at.entity, true, at.score
		case at != nil:
			m.kind, m.name = at.kind, canonical(l.spell(at.from, at.to), at.kind)
		case pronouns[token.Word.Lower] != 0:
			m.kind = pronoun
		case isCapitalised(m.name) && (token.Tag == text.PROPN || token.Tag == text.ADJ && i > 0 && s.Is(i, "amod")):
			m.kind = text.Proper
		case token.Tag == text.NOUN || token.Tag == text.PROPN:
			m.kind = text.Common
			m.span[0], m.name = s.nounAt(i)
		default:
			continue
		}
		s.at[i], l.mentions = m, append(l.mentions, m)
	}
}

// nounAt returns the start and the singular of the compound that ends with token i.
func (s *sentence) nounAt(i int) (start int, name string) {
	name = singular(s.Lower(i))
	for s.Tagged(i-1, text.NOUN) && s.Is(i-1, "compound") {
		i--
		name = s.Lower(i) + " " + name
	}
	return int(s.Tokens[i].Start), name
}

func singular(word string) string {
	singulars := text.Singulars(word)
	switch root, aches := strings.CutSuffix(word, "aches"); {
	case aches && !strings.HasSuffix(root, "e") && !strings.HasSuffix(root, "o"): // not "beaches" or "coaches"
		return root + "ache"
	case singulars != nil:
		return singulars[0]
	}
	return word
}

// canonical spells a value as the knowledge base does.
func canonical(written string, kind text.Kind) string {
	value, ok := "", false
	switch kind {
	case text.Number:
		value, ok = text.ParseNumber(written)
	case text.Date:
		value, ok = text.ParseDate(written)
	}
	if !ok {
		return strings.ReplaceAll(written, "’", "'")
	}
	return value
}
