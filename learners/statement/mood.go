package statement

import (
	snapshot "nell/corpus"
	"nell/internal/extract/encoder"
)

// adjustMood overrules the encoder where the words are explicit: in a question, and where one of the
// words [start, end) denies or supposes. Every other view draws the line at the same words.
func (s *sentence) adjustMood(mood encoder.Mood, start, end int) encoder.Mood {
	if s.getWord(len(s.words)-1) == "?" {
		mood.Unasserted = 1
	}
	for i := start; i < min(end, len(s.words)) && mood.Unasserted < 1; i++ {
		word := s.getWord(i)
		if i == 0 {
			word = s.getLowerWord(i)
		} else if word == "t" && i > 1 && (s.getWord(i-1) == "'" || s.getWord(i-1) == "’") {
			word = "n't"
		}
		if snapshot.IsDoubtWord(word) && s.getWord(i+1) != "only" && !s.isInProperName(i) {
			mood.Unasserted = 1
		}
	}
	return mood
}

// isInProperName recognizes the "If" of a title such as "If Tomorrow Comes".
func (s *sentence) isInProperName(index int) bool {
	for _, m := range s.mentions {
		if m.role == primary && int(m.Start) <= index && index < int(m.End) && s.classifyCase(m.Range) == capitalized {
			return true
		}
	}
	return false
}

// copulaWords is how many words after a mention may deny its type, as in "is not a".
const copulaWords = 3
