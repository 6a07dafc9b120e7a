package corpus

import (
	"iter"

	"nell/text"
)

// Unit is one step of running text: a whole name, number or date, or else a word.
type Unit struct {
	// Name is NoName for a word.
	Name Name
	// Word numbers the word, or the name's last, in lower case. The numbers depend
	// on the segments, so nothing may be ordered by them.
	Word int32
	Tag  text.Tag
	// Listed marks an item of a list such as "owls, hawks and eagles".
	Listed bool
	// Single marks a name that is written as one word here, as a surname may be.
	Single bool
}

// Words returns how many lower-case words there are.
func (s *Snapshot) Words() int { return len(s.words.texts) }

// Word spells the Word of a Unit.
func (s *Snapshot) Word(w int32) string { return s.words.texts[w] }

// Running yields each sentence that has a name, in order. The slice is reused.
// A pronoun stays a word.
func (s *Snapshot) Running() iter.Seq[[]Unit] {
	return func(yield func([]Unit) bool) {
		var units []Unit
		for i := range int32(len(s.sentences) - 1) {
			t := s.sentence(i)
			if units = t.units(units[:0]); !yield(units) {
				return
			}
		}
	}
}

func (t *sentence) units(units []Unit) []Unit {
	at := 0
	wordsUntil := func(end int) {
		for ; at < end; at++ {
			units = append(units, Unit{Name: NoName, Word: int32(t.word(at)), Tag: t.tag(at)})
		}
	}
	for k, m := range t.mentions {
		if m.flags&anaphor == 0 && int(m.core) >= at {
			wordsUntil(int(m.core))
			at = int(m.end)
			units = append(units, Unit{m.name, int32(t.word(at - 1)), t.tag(at - 1), t.next[k] != 0, m.end-m.core == 1})
		}
	}
	wordsUntil(len(t.tokens))
	return units
}
