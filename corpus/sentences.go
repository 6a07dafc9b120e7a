package corpus

import "strings"

// SentenceCount returns the number of distinct sentences. They are in document order.
func (s *Snapshot) SentenceCount() int { return len(s.sentences) - 1 }

// SentenceText returns the sentence at index, with single spaces.
func (s *Snapshot) SentenceText(index int32) string {
	t := s.sentence(index)
	return t.source.formatTokens(t.tokens)
}

func (g *segment) formatTokens(tokens []token) string {
	var b strings.Builder
	b.Grow(6 * len(tokens))
	for _, token := range tokens {
		if token.spaced() {
			b.WriteByte(' ')
		}
		b.WriteString(g.words.at(token.word()))
	}
	return b.String()
}

// SentenceDocument returns the index of the document that holds the sentence at index.
func (s *Snapshot) SentenceDocument(index int32) int32 { return s.sentences[index].doc }

// DocumentID returns the ID of the document at index.
func (s *Snapshot) DocumentID(index int32) DocID { return s.docs[index].record().id }

// QuoteDocument returns a Quote that has the metadata of a document, and no text.
func (s *Snapshot) QuoteDocument(document int32) Quote { return s.newQuote(document) }
