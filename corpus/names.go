package corpus

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nell/text"
)

// Name numbers a canonical noun phrase, number or date within one Snapshot.
type Name = int32

// NoName stands for a name that the corpus lacks.
const NoName Name = -1

type nameSet struct {
	texts  []string // literals begin with their mark
	kinds  []text.Kind
	titled []bool
	byText map[string]Name
}

func (n *nameSet) intern(s string) Name {
	id, ok := n.byText[s]
	if !ok {
		s, id = strings.Clone(s), Name(len(n.texts))
		n.byText[s] = id
		n.texts, n.kinds, n.titled = append(n.texts, s), append(n.kinds, kindOf(s)), append(n.titled, false)
	}
	return id
}

// Len returns how many names there are.
func (s *Snapshot) Len() int { return len(s.names.texts) }

// Text returns a name's spelling, which for a common noun is the singular.
func (s *Snapshot) Text(n Name) string {
	if s.isLiteral(n) {
		return s.names.texts[n][len(numberMark):]
	}
	return s.names.texts[n]
}

// Kind says whether a name is proper, common, a number or a date.
func (s *Snapshot) Kind(n Name) text.Kind { return s.names.kinds[n] }

func kindOf(spelling string) text.Kind {
	switch last := LastWord(spelling); {
	case spelling[:1] == numberMark:
		return text.Number
	case spelling[:1] == dateMark:
		return text.Date
	case startsSmall(last) && !strings.ContainsFunc(last, unicode.IsUpper):
		return text.Common
	}
	return text.Proper
}

// Count returns how often a name occurs, in prose and in lists and tables.
func (s *Snapshot) Count(n Name) int { return len(s.uses.of(n)) + len(s.grids.byName.of(n)) }

// Titled reports whether some document is about the name.
func (s *Snapshot) Titled(n Name) bool { return s.names.titled[n] }

// Exact returns the name that Text spells so or that has this alias, or NoName.
func (s *Snapshot) Exact(spelling string) Name {
	if n, ok := s.names.byText[spelling]; ok {
		return n
	}
	if s.settled != nil && s.settled.IsAlias(spelling) {
		return s.Exact(s.settled.names.texts[s.settled.Exact(spelling)])
	}
	return NoName
}

// Capitalized returns the name that is spelt as a common noun is, but with capitals, or NoName.
func (s *Snapshot) Capitalized(noun Name) Name { return s.Exact(titleCase(s.Text(noun))) }

// IsAlias reports whether a spelling is a further name of something.
func (s *Snapshot) IsAlias(spelling string) bool {
	n := s.Exact(spelling)
	return n != NoName && s.names.texts[n] != spelling
}

// FindsAlias reports whether Find takes what was typed for another name of found,
// rather than for its plural or another letter case.
func (s *Snapshot) FindsAlias(typed string, found Name) bool {
	return found != NoName && (s.IsAlias(typed) || !strings.EqualFold(typed, s.Text(found)) &&
		slices.ContainsFunc(letterCases, func(recase func(string) string) bool {
			return s.IsAlias(recase(typed)) && s.Exact(recase(typed)) == found
		}))
}

// Literal returns the name of a number or date as people write it, or NoName.
func (s *Snapshot) Literal(written string, kind text.Kind) Name {
	if spelling, ok := spellLiteral(written, kind); ok {
		return s.Exact(spelling)
	}
	return NoName
}

func spellLiteral(written string, kind text.Kind) (string, bool) {
	mark, parse := numberMark, text.ParseNumber
	if kind == text.Date {
		mark, parse = dateMark, text.ParseDate
	}
	canonical, ok := parse(written)
	return mark + canonical, ok
}

// Find returns the name for what a person typed, perhaps as a plural, with an
// article or in another letter case; or NoName.
func (s *Snapshot) Find(typed string) Name { return s.FindAll([]string{typed})[0] }

// Frequency counts the mentions of what Find finds.
func (s *Snapshot) Frequency(typed string) int {
	if n := s.Find(typed); n != NoName {
		return s.Count(n)
	}
	return 0
}

// letterCases are the ways in which a typed name may be meant, likeliest first.
var letterCases = []func(string) string{strings.Clone, strings.ToLower, titleCase, strings.ToUpper}

// FindAll is Find for a list of things of one kind. The list decides the letter
// case, so that "Turkey" is a bird among "Owls" and "Ducks".
func (s *Snapshot) FindAll(typed []string) []Name {
	found := make([][]Name, len(letterCases))
	best, bestCover := 0, 0.0
	for c, recase := range letterCases {
		cover := 0.0
		for _, t := range typed {
			n := s.FindSingular(recase(Straight(t)))
			if found[c] = append(found[c], n); n != NoName {
				cover += math.Log1p(float64(s.Count(n)))
			}
		}
		// The case as typed stands unless another fits far better.
		if len(typed) > 2 && cover > 1.5*bestCover {
			best, bestCover = c, cover
		}
	}
	for i := range typed {
		for c := 0; c < len(found) && found[best][i] == NoName; c++ {
			found[best][i] = found[c][i]
		}
	}
	return found[best]
}

// FindSingular is Find for one letter case.
func (s *Snapshot) FindSingular(typed string) Name {
	last := LastWord(typed)
	spellings := []string{typed}
	if startsSmall(last) {
		for _, singular := range text.Singulars(last) {
			spellings = append(spellings, strings.TrimSuffix(typed, last)+singular)
		}
	}
	best := NoName
	for _, spelling := range spellings {
		if n := s.Exact(spelling); n != NoName && (best == NoName || s.Count(n) > s.Count(best)) {
			best = n
		}
	}
	if article, rest, ok := strings.Cut(typed, " "); ok && best == NoName && strings.EqualFold(article, "the") {
		return s.FindSingular(rest)
	}
	return best
}

// Alike reports whether one name looks like a short form of the other, as "US"
// and "United States of America" are of "United States".
func (s *Snapshot) Alike(a, b Name) bool {
	short, long := s.Text(a), s.Text(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	if kind := s.Kind(a); kind == text.Number || kind == text.Date {
		return a == b || kind == text.Date && strings.HasPrefix(long, short)
	}
	if len(short) <= maxAcronymBytes && !strings.ContainsFunc(short, unicode.IsLower) {
		x, y := capitals(short), capitals(long)
		return len(x) > 1 && len(y) > 1 && (strings.HasPrefix(x, y) || strings.HasPrefix(y, x))
	}
	before, isEnd := strings.CutSuffix(long, short)
	after, isStart := strings.CutPrefix(long, short)
	return a == b || isStart && strings.HasPrefix(after, " ") || isEnd && strings.HasSuffix(before, " of ")
}

const maxAcronymBytes = 10

func capitals(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsUpper(r) {
			return r
		}
		return -1
	}, s)
}

// Straight returns s with its apostrophes as the corpus spells them.
func Straight(s string) string { return strings.ReplaceAll(s, "’", "'") }

// LastWord returns the last word of a name's spelling.
func LastWord(s string) string { return s[strings.LastIndexByte(s, ' ')+1:] }

func startsSmall(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLower(r)
}

func mapFirst(s string, change func(rune) rune) string {
	r, size := utf8.DecodeRuneInString(s)
	if changed := change(r); changed != r {
		return string(changed) + s[size:]
	}
	return s
}

var smallInTitles = wordSet("of and the de la upon for")

func titleCase(s string) string {
	words := strings.Fields(strings.ToLower(s))
	for i, w := range words {
		if i == 0 || !smallInTitles[w] {
			words[i] = mapFirst(w, unicode.ToUpper)
		}
	}
	return strings.Join(words, " ")
}

func (s *Snapshot) isLiteral(n Name) bool { return s.Kind(n) > text.Common }

// InProse reports whether a sentence mentions the name.
func (s *Snapshot) InProse(n Name) bool { return len(s.uses.of(n)) > 0 }
