package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Word is one spelling, interned by an [Analyzer].
type Word struct {
	ID    int32  // dense from 0 within its Analyzer
	Text  string // in NFC, with straight quotes and apostrophes
	Lower string

	traits trait
	usage  usage
	keys   wordKeys
	votes  [window]scores // what the word adds to the scores of the tokens around it
}

// trait is a set of facts about a word that hold wherever it stands.
type trait uint64

const (
	// From the spelling.
	lettered    trait = 1 << iota // has a letter
	capitalised                   // its first letter is a capital
	hasCapital                    // also "eBay" and "al-Qaeda"
	hasSmall                      // has a lower-case letter
	hasDigit
	nonLatin // has letters, none of them Latin
	numeral  // "1,200", "three", "10km"
	measure  // a numeral that has its unit attached
	year
	day     // "5", "21st"
	isoDate // a whole date in one token
	initial // "J."
	derived // "London-based"

	// From the lists in wordlists.go.
	function
	foreignFunction
	quantifier
	title
	nameLikeTitle
	takesOf
	opensWithOf
	takesFor
	nameAdjective
	adjectiveEnding
	weekday
	era
	closingAbbreviation
	nameEnding
	particle
	ownsName
	eponymHead
	timeWord
	month
	scale
	unitStart
	currency
	prefixAbbreviation
)

func (w *Word) is(t trait) bool { return w.traits&t != 0 }

// straighten unifies the marks that have several spellings and drops the
// invisible ones.
func straighten(r rune) rune {
	switch r {
	case '‘', '’', '‚', '‛', 'ʼ', '`', '´':
		return '\''
	case '“', '”', '„', '‟', '«', '»':
		return '"'
	case '‐', '‑':
		return '-'
	case '\u00ad', '\u200e', '\u200f', '\u2060', '\ufeff':
		return -1
	}
	return r
}

func normalise(s string) string { return norm.NFC.String(strings.Map(straighten, s)) }

// unaccented covers the Latin letters that Unicode does not decompose.
var unaccented = strings.NewReplacer(
	"ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "ı", "i",
	"ß", "ss", "æ", "ae", "œ", "oe", "þ", "th", "ς", "σ")

// Fold returns s in lower case, without accents, with straight quotes and
// single spaces, for search and loose matching.
func Fold(s string) string {
	s = strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(straighten(r))
	}, norm.NFKD.String(strings.Map(straighten, s)))
	return strings.Join(strings.Fields(norm.NFC.String(unaccented.Replace(s))), " ")
}

// describe fills in all that follows from w.Text and the lexicon.
func (w *Word) describe(lex lexicon) {
	w.Lower = strings.ToLower(w.Text)
	w.usage = lex[w.Lower]
	w.traits = spellingTraits(w.Text) | listedTraits[w.Lower]
	if w.is(hasDigit) {
		w.traits |= digitTraits(w.Text)
	}
	if !w.is(capitalised) {
		w.traits &^= month
	}
	if i := strings.LastIndexByte(w.Text, '-'); i > 0 && listedTraits[w.Text[i+1:]]&adjectiveEnding != 0 {
		w.traits |= derived
	}
	w.keys = keysOf(w)
}

func spellingTraits(s string) trait {
	var t trait
	latin := false
	for i, r := range s {
		switch {
		case '0' <= r && r <= '9':
			t |= hasDigit
		case unicode.IsLetter(r):
			t |= lettered
			latin = latin || r < utf8.RuneSelf || unicode.Is(unicode.Latin, r)
			if unicode.IsLower(r) {
				t |= hasSmall
			} else if unicode.IsUpper(r) {
				t |= hasCapital
				if i == 0 {
					t |= capitalised
				}
			}
		}
	}
	if t&lettered != 0 && !latin {
		t |= nonLatin
	}
	if _, size := utf8.DecodeRuneInString(s); t&capitalised != 0 && s[size:] == "." {
		t |= initial
	}
	return t
}

func digitTraits(s string) trait {
	var t trait
	if _, ok := parseDay(s); ok {
		t |= day
	}
	if isYear(s) {
		t |= year
	} else if _, ok := parseNumericDate(s); ok {
		return isoDate
	}
	// "1990s" and "747s" are plurals, and "3M" is a name.
	if n, ok := ParseNumber(s); ok && !strings.HasSuffix(s, "s") && s == strings.ToLower(s) {
		t |= numeral
		if strings.Contains(n, " ") {
			t |= measure
		}
	}
	return t
}

// shape writes capitals as X, other letters as x and digits as d, and keeps at
// most two of a run: "McDonald's" is "XxXxx'x".
func shape(buf []byte, s string) []byte {
	var last rune
	run := 0
	for _, r := range s {
		switch {
		case unicode.IsUpper(r):
			r = 'X'
		case unicode.IsLetter(r):
			r = 'x'
		case unicode.IsDigit(r):
			r = 'd'
		}
		if r != last {
			last, run = r, 0
		}
		if run++; run <= 2 {
			buf = utf8.AppendRune(buf, r)
		}
	}
	return buf
}
