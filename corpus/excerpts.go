package corpus

import "strings"

// Use is one place where prose mentions a name. Sentences and documents are
// numbered through the snapshot.
type Use struct {
	Site, Sentence, Document int32
	// Own says that the document is about the name.
	Own bool
}

// Uses returns up to limit uses of a name in the documents that are about it,
// earliest first, and then up to limit spread over the others.
func (s *Snapshot) Uses(name Name, limit int) (uses []Use) {
	var others []int32
	last := int32(-1)
	for _, site := range s.uses.of(name) {
		sentence, doc := s.mentions[site].sentence, s.docOf(site)
		switch {
		case sentence == last:
		case s.docs[doc].subject != name:
			others = append(others, site)
		case len(uses) < limit:
			uses = append(uses, Use{site, sentence, doc, true})
		}
		last = sentence
	}
	for _, site := range Spread(others, limit) {
		uses = append(uses, Use{site, s.mentions[site].sentence, s.docOf(site), false})
	}
	return uses
}

// Sentences returns the sentences [from, to) of a document.
func (s *Snapshot) Sentences(document int32) (from, to int32) {
	if int(document)+1 < len(s.docs) {
		return s.docs[document].sentence, s.docs[document+1].sentence
	}
	return s.docs[document].sentence, int32(len(s.sentences) - 1)
}

// Excerpt is one sentence, for close reading.
type Excerpt struct{ t sentence }

// Excerpt returns a sentence by its number.
func (s *Snapshot) Excerpt(sentence int32) Excerpt { return Excerpt{s.sentence(sentence)} }

// Mention is a name at the words [Start, End) of an excerpt.
type Mention struct {
	Name       Name
	Site       int32
	Start, End int
	// Common marks a common noun, and Anaphor a pronoun or "the city".
	Common, Anaphor bool
}

// Mentions returns how many mentions there are.
func (e *Excerpt) Mentions() int { return len(e.t.mentions) }

// Mention returns the kth mention.
func (e *Excerpt) Mention(k int) Mention {
	m := e.t.mentions[k]
	return Mention{m.name, e.t.first + int32(k), int(m.start), int(m.end), m.flags&common != 0, m.flags&anaphor != 0}
}

// Len returns the number of words.
func (e *Excerpt) Len() int { return len(e.t.tokens) }

// Lower returns word i in lower case.
func (e *Excerpt) Lower(i int) string { return e.t.lower(i) }

// Words returns the words as they are written.
func (e *Excerpt) Words() []string {
	words := make([]string, len(e.t.tokens))
	for i, token := range e.t.tokens {
		words[i] = strings.Clone(e.t.source.words.at(token.word()))
	}
	return words
}

// Asserts reports whether the sentence states its words before end, and does not
// ask, deny or suppose them.
func (e *Excerpt) Asserts(end int) bool { return e.t.asserted(end) }

// QuoteMentions quotes the sentences of two mentions in one document.
func (s *Snapshot) QuoteMentions(first, second int32) Quote { return s.quoteSites(first, second) }
