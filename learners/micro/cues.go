package micro

import (
	"strings"
	"unicode"

	"nell/corpus"
	"nell/extractor"
	"nell/text"
)

// place is where a cue stands, seen from a use of the subject.
type place uint8

const (
	inSentence place = iota
	inName           // within the subject's own name
	inOpening        // in the first sentence of the document
	nearby           // in a sentence just before or after
	places
)

var placeNames = [places]string{"sentence", "name", "opening", "nearby"}

// cue is a name or a word that may point to an object.
type cue struct {
	key uint64
	// name is NoName for a word that is no name by itself.
	name  corpus.Name
	text  string
	site  int32
	word  int // its place in the sentence, or -1 if it is the whole mention
	place place
}

// reach is how many sentences before and after a use are nearby.
const reach = 2

// eachCue yields the cues around a use of a subject, but none that is asked, denied or supposed.
func eachCue(s *corpus.Snapshot, subject corpus.Name, use corpus.Use, yield func(cue)) {
	if e := s.Excerpt(use.Sentence); !e.Asserts(e.Mention(int(use.Site - e.Mention(0).Site)).Start) {
		return
	}
	from, to := s.Sentences(use.Document)
	cuesOf(s, subject, use.Sentence, inSentence, yield)
	if from != use.Sentence {
		cuesOf(s, subject, from, inOpening, yield)
	}
	for n := max(from+1, use.Sentence-reach); n < min(to, use.Sentence+reach+1); n++ {
		if n != use.Sentence {
			cuesOf(s, subject, n, nearby, yield)
		}
	}
}

func cuesOf(s *corpus.Snapshot, subject corpus.Name, sentence int32, where place, yield func(cue)) {
	e := s.Excerpt(sentence)
	asserted := e.Asserts(e.Len())
	for k := range e.Mentions() {
		m, where := e.Mention(k), where
		if !asserted && !e.Asserts(m.Start) {
			return
		}
		if m.Name == corpus.NoName || m.Name == subject && (where != inSentence || m.Anaphor) {
			continue
		}
		if m.Name == subject {
			where = inName
		} else {
			yield(cue{extractor.Key(s.Text(m.Name)), m.Name, s.Text(m.Name), m.Site, -1, where})
		}
		for i := m.Start; i < m.End && m.End-m.Start > 1 && s.Kind(m.Name) <= text.Common && (m.Common || where != nearby); i++ {
			if word := e.Lower(i); strings.ContainsFunc(word, unicode.IsLetter) {
				yield(cue{extractor.Key(word), corpus.NoName, word, m.Site, i, where})
			}
		}
	}
}
