// Package text turns English text into sentences of tagged tokens and the
// phrases that the learners work on: names, common nouns, numbers and dates.
//
// An [Analyzer] interns every word it meets and does the costly work on a word
// once, so use one for a whole batch of documents. What it yields for a text
// never depends on what it read before. The text is never rewritten: offsets
// point into the caller's string, while [Word.Text] is normalised.
package text

// Version identifies the analysis. Raise it with any change to tokens, tags or
// phrases, the model included, so that stored indexes are rebuilt.
const Version = 1

// Tag is a part of speech of Universal Dependencies (UPOS).
type Tag uint8

// The tags. The tagger never chooses X, which leaves it sixteen to score.
const (
	ADJ Tag = iota
	ADP
	ADV
	AUX
	CCONJ
	DET
	INTJ
	NOUN
	NUM
	PART
	PRON
	PROPN
	PUNCT
	SCONJ
	SYM
	VERB
	X
)

var tagNames = [...]string{
	"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
	"PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
}

func (t Tag) String() string { return tagNames[min(t, X)] }

// ParseTag returns the tag of that name, or X if there is none.
func ParseTag(name string) Tag {
	for t := range X {
		if tagNames[t] == name {
			return t
		}
	}
	return X
}

// tagSet has one bit for each tag in it.
type tagSet uint32

func (s tagSet) has(t Tag) bool { return s>>t&1 != 0 }

// Token is one use of a word. Start and End are byte offsets into the text
// given to [Analyzer.Sentences].
type Token struct {
	Word       *Word
	Start, End int32
	Tag        Tag
}

// Kind says what a phrase stands for.
type Kind uint8

// The kinds of phrase. The text of a Number is accepted by [ParseNumber], and
// that of a Date by [ParseDate].
const (
	Proper Kind = iota
	Common
	Number
	Date
)

func (k Kind) String() string { return [...]string{"Proper", "Common", "Number", "Date"}[k] }

// Phrase is the tokens [Start, End) of a sentence, without any determiner. In a
// Common phrase ("Japanese football player") the tokens before Core are
// modifiers and the rest are nouns. In the other kinds Core equals Start.
type Phrase struct {
	Start, Core, End int32
	Kind             Kind
}

// Sentence has at least one token. Its phrases are in order and never overlap.
type Sentence struct {
	Tokens  []Token
	Phrases []Phrase
}
