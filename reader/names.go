package reader

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"nell/reader/openie"
	"nell/text"
)

var smallWords = openie.Set("a an the of in on at to for by from with and or de la s is as")

// foldedWords splits text into words without case, accents or punctuation.
// Initials make one word: "A.F.C." is "afc".
func foldedWords(s string) (words []string) {
	if strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		s = text.Fold(s)
	}
	initials := false
	for word := range strings.FieldsFuncSeq(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }) {
		letter := len(word) == 1 && word[0] >= 'a'
		if letter && initials {
			words[len(words)-1] += word
		} else {
			words = append(words, word)
		}
		initials = letter
	}
	return words
}

func isCapitalised(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(first)
}

// mainPart returns a name without its qualifier: "Queen (band)", "Paris, Texas".
func mainPart(name string) string {
	if i := strings.LastIndex(name, "("); i > 0 && strings.HasSuffix(name, ")") {
		name = strings.TrimSpace(name[:i])
	}
	if main, rest, ok := strings.Cut(name, ", "); ok && isCapitalised(rest) && strings.Count(rest, ",") < 2 && !strings.Contains(rest, " and ") {
		return main
	}
	return name
}

// Alike reports whether two names are likely to be one thing's: "U.S." and "United
// States", "New York" and "New York City", "association football" and "football".
func Alike(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	short, long := foldedWords(a), foldedWords(b)
	if len(short) == 0 || len(short) > len(long) {
		return false
	}
	initials := splitName(b).initials()
	switch rest := long[len(short):]; {
	case a == strings.ToLower(a):
		return slices.Equal(short, long[len(rest):])
	case a == strings.ToUpper(a) && len(short) == 1 && len(initials) > 1:
		return strings.HasPrefix(short[0], initials) && len(short[0]) <= len(initials)+1 || strings.HasPrefix(initials, short[0]) && len(short[0]) > 1
	default:
		return slices.Equal(short, long[:len(short)]) && (len(rest) == 0 || rest[0] == "of" && len(short) > 1 || a == mainPart(b) || len(rest) == 1 && rest[0] == "city")
	}
}

// name is a graph's name, taken apart for loose matching.
type name struct {
	text string
	// words[:main] are the name itself, and the rest its qualifier or unit.
	words []string
	main  int
	// value is the key of the number or date that it is, if it is one.
	value string
}

var quantity = regexp.MustCompile(`^[-−+$£€]?(\d[\d,]*(?:\.\d+)?(?:[eE]\d+)?)($| ?\(| ?\p{Ll})`)

func splitName(s string) *name {
	n := &name{text: s, words: foldedWords(s)}
	n.main = min(len(n.words), len(foldedWords(mainPart(s))))
	if n.value = dateKey(s); n.value == "" {
		if match := quantity.FindStringSubmatch(s); match != nil {
			n.value, n.main = numberKey(match[1]), min(len(n.words), len(foldedWords(match[1])))
		}
	}
	return n
}

// numberKey is the same for "3,500" and "3500.0", and "" for what is no number.
func numberKey(s string) string {
	x, err := strconv.ParseFloat(strings.ReplaceAll(s, ",", ""), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return ""
	}
	return "#" + strconv.FormatFloat(math.Abs(x), 'g', -1, 64)
}

// dateKey is "" for a bare year, which goes as a number.
func dateKey(s string) string {
	if date, ok := text.ParseDate(s); ok && len(date) > len("2000") {
		return "@" + date
	}
	return ""
}

// wordKey is the start of a word, which most of its forms and misspellings share.
func wordKey(word string) string {
	const letters = 4
	if runes := []rune(word); len(runes) > letters {
		return string(runes[:letters])
	}
	return word
}

func initialsKey(letters string) string { return "^" + letters }

func isWordKey(key string) bool { return !strings.ContainsAny(key, "#@^") }

func (n *name) initials() (letters string) {
	for _, word := range n.words[:n.main] {
		if !smallWords[word] {
			letters += word[:1]
		}
	}
	return letters
}

// keys returns those under which Graph.Holding finds the name.
func (n *name) keys() (keys []string) {
	if n.value != "" {
		return []string{n.value}
	}
	for _, word := range n.words[:n.main] {
		if !smallWords[word] || n.main == 1 {
			keys = append(keys, wordKey(word))
		}
	}
	if initials := n.initials(); len(initials) > 1 {
		keys = append(keys, initialsKey(initials))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// likeness is 1 for equal words, less for an inflection, a misspelling or a
// derived word ("Italian"), and 0 for the rest.
func likeness(a, b string) float64 {
	if a == b {
		return 1
	}
	if len(a) > len(b) {
		a, b = b, a
	}
	shared := 0
	for shared < len(a) && a[shared] == b[shared] {
		shared++
	}
	switch {
	case shared == 0 || len(a) < 3 || a[0] <= '9':
		return 0
	case shared == len(a) && (b[shared:] == "s" || b[shared:] == "es"):
		return 0.9
	case len(a) > 4 && len(b)-len(a) < 3 && levenshtein.ComputeDistance(a, b) <= 1+len(a)/9:
		return 0.8
	case shared >= 4 && len(a)-shared <= 2 && len(b)-shared <= 4:
		return 0.6
	}
	return 0
}
