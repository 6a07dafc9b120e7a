package text

import (
	"slices"
	"strings"
	"sync"

	"github.com/jdkato/prose/v3/segment"
)

var punkt = sync.OnceValue(func() *segment.Segmenter { return must(segment.New()) })

// stopIn returns the index of the piece that may end a sentence, or -1. Closing
// marks and a footnote ("[3]") may follow it.
func stopIn(pieces []piece) int {
	for i := len(pieces) - 1; i >= 0; i-- {
		s := pieces[i].word.Text
		switch last := s[len(s)-1]; {
		case last == '.' || last == '!' || last == '?' || s == "…":
			return i
		case s == "]" && i > 2 && pieces[i-2].word.Text == "[":
			i -= 2
		case s != `"` && s != "'" && s != ")" && s != "]":
			return -1
		}
	}
	return -1
}

// atStop decides whether the sentence ends with this run, given the next one on
// the line, if any. That also settles whose the stop is, so it returns the run's
// pieces anew: "World War I." loses it, and "1. FC Köln" gains it.
//
// Punkt judges the doubtful stops. It is not asked about the plain ones, for
// speed, nor about our abbreviations, since it ends a sentence at "Mr. Brown".
func (a *Analyzer) atStop(pieces []piece, this, next string) (_ []piece, ends bool) {
	at := stopIn(pieces)
	stop, following := pieces[at], a.firstWord(next)
	switch {
	case next == "":
		ends = true
	case stop.word.is(lettered) && at == len(pieces)-1:
		ends = following.is(capitalised) && a.abbreviationEnds(stop.word, following)
	case len(pieces) == 2 && pieces[0].word.Text == "1" && this == "1." && isClubInitials(following):
		return []piece{{a.intern("1."), 0, 2}}, false
	case stop.word.Text == "." && at > 0 && following.is(capitalised):
		ends = true
	case following.is(hasSmall) && !following.is(hasCapital) && (at < len(pieces)-1 || stop.word.Text != "."):
		ends = false // `"Why?" he asked.`
	case at > 0 && len(pieces[at-1].word.Text) == 1 && pieces[at-1].word.is(hasSmall):
		ends = false // "e. g."
	case len(this)+len(next) > 2*maxWordBytes:
		ends = true
	default:
		ends = len(punkt().Segment(this+" "+next)) > 1
	}
	if ends && stop.word.is(initial) {
		letter := piece{a.intern(strings.TrimSuffix(stop.word.Text, ".")), stop.start, stop.end - 1}
		pieces = slices.Concat(pieces[:at], []piece{letter, {a.intern("."), stop.end - 1, stop.end}}, pieces[at+1:])
	}
	return pieces, ends
}

// abbreviationEnds judges an abbreviation or initial before a capitalised word:
// "J. A. Smith" goes on, and "in the U.S. The" does not.
func (a *Analyzer) abbreviationEnds(w, following *Word) bool {
	tokens := a.sentence.Tokens
	switch {
	case w.is(prefixAbbreviation):
		return false
	case following.is(function) && (following.is(hasSmall) || following.Text == "A"):
		return true
	case w.Text == "I." && len(tokens) > 0:
		// After a name it is far more often a numeral than an initial.
		last := tokens[len(tokens)-1].Word
		return last.is(capitalised) && !last.is(initial|function)
	}
	return w.is(closingAbbreviation) && following.usage.tags != 0 && following.usage.capitals == seldom && !following.is(title|nameEnding)
}

// firstWord returns the first word of a run after any opening marks.
func (a *Analyzer) firstWord(s string) *Word {
	r := a.tokenise(s)
	for _, p := range a.pieces[r.from:r.to] {
		if p.word.is(lettered | hasDigit) {
			return p.word
		}
	}
	return a.tagger.edge
}

// isClubInitials holds for the "FC" or "FSV" that follows a German ordinal.
func isClubInitials(w *Word) bool {
	s := w.Text
	return len(s) >= 2 && len(s) <= 3 && !w.is(hasSmall) && strings.Contains("FS", s[:1]) && strings.Contains("CVK", s[len(s)-1:])
}
