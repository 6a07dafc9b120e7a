package text

import (
	"iter"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxTokens is the length at which a sentence is cut. Longer ones are lists or
// text without stops.
const maxTokens = 250

// Analyzer splits, tags and chunks text. Its memory grows with the vocabulary it
// has seen, so make a new one for each batch of about 8 MB. It is not safe for
// concurrent use, and runs one loop over Sentences at a time.
type Analyzer struct {
	tagger *Tagger
	words  []*Word
	byText map[string]*Word
	spare  []Word // allocated in blocks

	// Each run of characters between spaces is tokenised once.
	runs   map[string]run
	pieces []piece

	sentence Sentence
}

// NewAnalyzer returns an Analyzer that knows no words yet.
func NewAnalyzer() *Analyzer { return BuiltinTagger().NewAnalyzer() }

// NewAnalyzer returns an Analyzer that tags with t. Tokens and phrases follow
// the rules for English, whatever language t has learned.
func (t *Tagger) NewAnalyzer() *Analyzer {
	return &Analyzer{tagger: t, byText: map[string]*Word{}, runs: map[string]run{}}
}

// Words returns the words seen so far, by ID.
func (a *Analyzer) Words() []*Word { return a.words }

func (a *Analyzer) intern(s string) *Word {
	if w, ok := a.byText[s]; ok {
		return w
	}
	if len(a.spare) == 0 {
		a.spare = make([]Word, min(len(a.words)+8, 1024))
	}
	w := &a.spare[0]
	a.spare = a.spare[1:]
	w.ID, w.Text = int32(len(a.words)), s
	a.tagger.prepare(w)
	a.words = append(a.words, w)
	a.byText[s] = w
	return w
}

// Sentences yields the sentences of text, of which it reads at most 2 GiB. A
// line break always ends one. The Sentence and its slices are reused, so copy
// what must outlive a step.
func (a *Analyzer) Sentences(text string) iter.Seq[*Sentence] {
	text = text[:min(len(text), math.MaxInt32)]
	return func(yield func(*Sentence) bool) {
		s := &a.sentence
		s.Tokens = s.Tokens[:0]
		flush := func() bool {
			if len(s.Tokens) == 0 {
				return true
			}
			a.tagger.tag(s.Tokens)
			restoreVerb(s.Tokens, a.tagger.lexicon)
			s.Phrases = chunk(s.Phrases[:0], s.Tokens, a.tagger)
			more := yield(s)
			s.Tokens = s.Tokens[:0]
			return more
		}
		for start, end, _ := nextRun(text, 0); start < end; {
			nextStart, nextEnd, lineEnds := nextRun(text, end)
			r := a.tokenise(text[start:end])
			pieces, ends := a.pieces[r.from:r.to], lineEnds
			if r.stops {
				next := ""
				if !lineEnds {
					next = text[nextStart:nextEnd]
				}
				pieces, ends = a.atStop(pieces, text[start:end], next)
			}
			for _, p := range pieces {
				if len(s.Tokens) == maxTokens && !flush() {
					return
				}
				s.Tokens = append(s.Tokens, Token{Word: p.word, Start: int32(start) + p.start, End: int32(start) + p.end})
			}
			if ends && !flush() {
				return
			}
			start, end = nextStart, nextEnd
		}
	}
}

// nextRun finds the first run of characters other than space at or after from.
// lineEnds says that a line break or the end of the text comes first.
func nextRun(text string, from int) (start, end int, lineEnds bool) {
	for start = from; start < len(text); {
		if c := text[start]; c > ' ' && c < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(text[start:])
		if !isSpace(r) {
			break
		}
		lineEnds = lineEnds || r == '\n' || r == '\u2029'
		start += size
	}
	for end = start; end < len(text); {
		if c := text[end]; c > ' ' && c < utf8.RuneSelf {
			end++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[end:])
		if isSpace(r) {
			break
		}
		end += size
	}
	return start, end, lineEnds || start == len(text)
}

func isSpace(r rune) bool { return r <= ' ' || r == '\u200b' || unicode.IsSpace(r) }

// tokenise returns where in a.pieces the tokens of a run are.
func (a *Analyzer) tokenise(s string) run {
	r, ok := a.runs[s]
	if !ok {
		// Clone: the key and the words must not keep the whole document alive.
		s = strings.Clone(s)
		r = a.split(s)
		a.runs[s] = r
	}
	return r
}
