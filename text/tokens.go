package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jdkato/prose/v3/tokenize"
)

// maxWordBytes is the length past which a stretch is kept whole as one token.
// It is an address or noise, and prose takes quadratic time on trailing marks.
const maxWordBytes = 100

// run locates the tokens of one run of characters between spaces.
type run struct {
	from, to int32 // in Analyzer.pieces
	stops    bool  // it ends as a sentence may
}

// piece is a token with offsets into its run.
type piece struct {
	word       *Word
	start, end int32
}

var clitics = []string{"'s", "'S", "n't", "'ll", "'re", "'ve", "'m", "'d"}

// tokenizer takes clitics as suffixes, because prose's own rule splits them
// anywhere in a word: "O'Sullivan" at its "'S".
var tokenizer = func() *tokenize.Tokenizer {
	suffixes := strings.Fields(", . : ! ? ' ’ ` % * - /")
	for _, c := range clitics {
		suffixes = append(suffixes, c, strings.ReplaceAll(c, "'", "’"))
	}
	return tokenize.New(
		tokenize.UsingSplitCases(nil),
		tokenize.UsingPrefixes(strings.Fields("US$ $ £ € ¥ ₹ ' ‘ ’ ` ¿ ¡ # * ~ , : /")),
		tokenize.UsingSuffixes(suffixes),
		tokenize.UsingSpecialTest(keepsWhole))
}()

// keepsWhole holds for an initial, a listed abbreviation or a clitic by itself.
func keepsWhole(s string) bool {
	if strings.HasSuffix(s, ".") {
		return spellingTraits(normalise(s))&initial != 0 || abbreviations[s]
	}
	return s == "'s" || s == "’s"
}

// split appends the tokens of a run to a.pieces.
func (a *Analyzer) split(s string) run {
	from := len(a.pieces)
	start := 0
	for i := 0; i < len(s); {
		if c := s[i] | 0x20; 'a' <= c && c <= 'z' {
			i++
			continue
		}
		size := separatorAt(s, i)
		if size == 0 {
			i++
			continue
		}
		a.splitWord(s[start:i], start)
		a.addPiece(s[i:i+size], i)
		i += size
		start = i
	}
	a.splitWord(s[start:], start)
	return run{int32(from), int32(len(a.pieces)), stopIn(a.pieces[from:]) >= 0}
}

// separatorAt returns the length of the mark at s[i] if it is a token even in
// the middle of a run, which prose does not split, and otherwise 0.
func separatorAt(s string, i int) int {
	r, size := utf8.DecodeRuneInString(s[i:])
	if (r == '-' || r == '–') && i >= 4 && isYear(s[i-4:i]) && isYear(strings.TrimRight(s[i+size:min(len(s), i+size+5)], ").,;:")) {
		return size // "1770–1827"
	}
	switch r {
	case '(', ')', '[', ']', '{', '}', '<', '>', '"', '“', '”', '„', '«', '»', ';', '|', '—', '―', '…', '•', '·', '®', '™', '†':
		return size
	case '-', '.':
		if n := len(s[i:]) - len(strings.TrimLeft(s[i:], string(r))); n > 2 || n == 2 && r == '-' {
			return n
		}
	case '–', ',', '/':
		// These stay inside "1990–91", "1,200", "km/h" and addresses.
		before, _ := utf8.DecodeLastRuneInString(s[:i])
		after, _ := utf8.DecodeRuneInString(s[i+size:])
		if unicode.IsDigit(before) && unicode.IsDigit(after) {
			return 0
		}
		if r != '/' || i >= 3 && len(s)-i > 3 && !strings.Contains(s[:min(len(s), maxWordBytes)], "://") {
			return size
		}
	}
	return 0
}

// splitWord takes the punctuation and clitics off a stretch without separators.
func (a *Analyzer) splitWord(s string, at int) {
	// Most stretches are bare words, or have one comma or stop; prose would spend
	// more on them than the tagger does.
	marks := strings.TrimLeftFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	switch {
	case marks == "" || len(s) > maxWordBytes:
		a.addPiece(s, at)
	case marks == "," || marks == "." && !keepsWhole(s):
		a.addPiece(s[:len(s)-1], at)
		a.addPiece(marks, at+len(s)-1)
	default:
		for _, t := range tokenizer.Tokenize(s) {
			// prose takes any short capitalised word for an abbreviation: "War."
			if stem, ok := strings.CutSuffix(t.Text, "."); ok && !strings.Contains(stem, ".") && !keepsWhole(t.Text) {
				a.addPiece(stem, at+t.Start)
				a.addPiece(".", at+t.Start+len(stem))
			} else {
				a.addPiece(t.Text, at+t.Start)
			}
		}
	}
}

func (a *Analyzer) addPiece(s string, at int) {
	if text := normalise(s); text != "" {
		a.pieces = append(a.pieces, piece{a.intern(text), int32(at), int32(at + len(s))})
	}
}
