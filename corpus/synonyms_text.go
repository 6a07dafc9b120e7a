package corpus

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"nell/internal/parallel"
	"nell/text"
)

// cue is a way in which text gives a name another.
type cue uint8

const (
	noCue      cue = iota
	inBrackets     // "Lyon (France)": no sign by itself
	byOr           // "East Timor or Timor-Leste is a country"
	byWords        // "Russia, officially the Russian Federation"
	byInitials     // "National Hockey League (NHL)"
	byOpening      // a document titled "Peru" opens with "The Republic of Peru is"
)

// hint is one place where text may give a name another.
type hint struct {
	of, other Name
	cue       cue
	opening   bool // the sentence defines its document's subject
	sites     [2]int32
}

var (
	aliasWords = wordSet(`known called referred officially formally abbreviated abbreviation shortened simply aka a.k.a.
		alias colloquially informally alternatively spelled spelt`)
	// aliasFillers may stand among those.
	aliasFillers = wordSet(`also as the to by its just often commonly sometimes usually generally popularly better more most
		widely locally alternately frequently name short short-form full official and is`)
	// pastWords make a name a predecessor's, or that of a part.
	pastWords = wordSet(`formerly previously originally once historically then former later now until not`)
)

// findHints returns the hints of the whole corpus, in its order.
func (s *Snapshot) findHints(ctx context.Context) ([]hint, error) {
	chunks := make([][]hint, parallel.Count(len(s.sentences), sentenceChunk))
	err := s.eachSentence(ctx, func(chunk int, t *sentence) {
		for k, m := range t.mentions {
			if m.flags&(common|literal|anaphor) == 0 {
				chunks[chunk] = s.readHints(chunks[chunk], t, k)
			}
		}
	})
	return slices.Concat(chunks...), err
}

// maxQualifiedUses is how often a name may be used and still be taken to mean the
// subject of a document whose title had to qualify it.
const maxQualifiedUses = 30

// readHints appends the other names that follow mention k. A document's opening
// sentence may list many before its verb; elsewhere one must follow at once.
func (s *Snapshot) readHints(hints []hint, t *sentence, k int) []hint {
	m := t.mentions[k]
	opening := m.flags&subject != 0 && t.rank == 0 && t.copulaAfter(int(m.end)) &&
		!slices.ContainsFunc(t.mentions[:k], func(o mention) bool { return o.flags&subject != 0 })
	if w := t.word(int(m.end)); !opening && w != wOpen && w != wComma {
		return hints
	}
	// "Paris (mythology)" is not about what the name usually means.
	d := &s.docs[t.doc]
	opening = opening && (!strings.HasSuffix(d.labels.at(d.record().title), ")") || s.Count(m.name) <= maxQualifiedUses)
	add := func(other Name, j int, how cue) {
		h := hint{m.name, other, how, opening, [2]int32{t.first + int32(k), t.first + int32(j)}}
		if !s.isProper(other) || other == m.name || strings.HasPrefix(s.Text(m.name), s.Text(other)+", ") {
			return
		}
		if how == byInitials && isAcronym(s.Text(m.name)) && !opening {
			h.of, h.other = h.other, h.of
		}
		hints = append(hints, h)
	}
	if opening {
		add(s.Exact(t.spelling(int(m.start), int(m.end))), k, byOpening)
	}
	// In "the mayor of Lyon, known as" and "Lyon, France, known as", it is unclear who is.
	governed := t.tag(t.before(k)) == text.ADP || k > 0 && t.mentions[k-1].end+1 == m.start && t.mentions[k-1].flags&common == 0
	how, barred := noCue, false
	for i, j := int(m.end), k+1; j < len(t.mentions) && (!opening || !isCopula(t.lower(i))); i++ {
		next := t.mentions[j]
		switch w := t.lower(i); {
		case int(next.start) == i && next.flags&(common|literal|anaphor) == 0:
			bracketed := how == inBrackets && t.closes(int(next.end))
			switch {
			case barred || !t.endsName(int(next.end)):
			case (how > inBrackets || bracketed) && (abbreviates(s.Text(next.name), s.Text(m.name)) || abbreviates(s.Text(m.name), s.Text(next.name))):
				add(next.name, j, byInitials)
			case how == byOr && opening, how == byWords && (opening || !governed):
				add(next.name, j, how)
			}
			if !opening {
				return hints
			}
			if i = int(next.end) - 1; t.lower(i+1) == ":" {
				barred = true // "French: Maroc"
			}
			how = noCue
		case t.word(i) == wOpen:
			how, barred = inBrackets, false
		case t.word(i) == wClose || t.word(i) == wSemicolon:
			how, barred = noCue, false
		case t.word(i) == wOr:
			how = max(how, byOr)
		case aliasWords[w] || w == "name" && how != noCue:
			how = byWords
		case t.word(i) == wComma || t.word(i) == wQuote || w == ":" || aliasFillers[w]:
		case !opening:
			return hints
		default:
			how, barred = noCue, barred || pastWords[w] || t.tag(i) == text.ADP || t.tag(i) == text.VERB
		}
		if int(next.end) <= i+1 {
			for j++; j < len(t.mentions) && int(t.mentions[j].start) <= i; j++ {
			}
		}
	}
	return hints
}

func (t *sentence) copulaAfter(i int) bool {
	for ; i < len(t.tokens); i++ {
		if isCopula(t.lower(i)) {
			return true
		}
	}
	return false
}

// closes reports whether an aside ends at token i.
func (t *sentence) closes(i int) bool {
	if t.word(i) == wQuote {
		i++
	}
	return t.word(i) == wClose || t.word(i) == wSemicolon
}

// endsName reports whether a name that stops before token i is all there is to
// it: "also known as Dutch elm disease" gives no name "Dutch".
func (t *sentence) endsName(i int) bool {
	switch t.tag(i) {
	case text.PUNCT:
		return t.lower(i) != "-" && t.lower(i) != "/" && t.lower(i) != ":"
	case text.CCONJ:
		return t.word(i) == wOr || t.tag(i+1) != text.PROPN && t.word(i+1) != wThe
	case text.AUX:
		return true
	}
	return false
}

// isAcronym holds for "NHL", "U.S." and "DoD".
func isAcronym(name string) bool {
	upper, lower := 0, 0
	for _, r := range name {
		switch {
		case unicode.IsUpper(r):
			upper++
		case unicode.IsLower(r):
			lower++
		case r != '.' && r != '&':
			return false
		}
	}
	return upper >= 2 && lower < upper && lower < 2 && upper <= maxAcronymBytes
}

// abbreviates reports whether an acronym's letters are found in a longer name in
// order, from its first letter on (Schwartz and Hearst, 2003), and take in all of
// its capitals but one.
func abbreviates(acronym, name string) bool {
	if !isAcronym(acronym) || isAcronym(name) || !strings.Contains(name, " ") {
		return false
	}
	wanted, initials := spellingKey(acronym), spellingKey(capitals(name))
	whole := spellingKey(name)
	return wanted[0] == whole[0] && missing(wanted, whole) == 0 && missing(initials, wanted) <= (len(initials)-1)/3
}

// missing counts the letters of some that are not found, in order, in all.
func missing(some, all string) (n int) {
	for _, r := range some {
		if _, rest, ok := strings.Cut(all, string(r)); ok {
			all = rest
		} else {
			n++
		}
	}
	return n
}

// spellingKey is a name's letters, digits and symbols, without accents or case.
func spellingKey(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		name = text.Fold(name)
	}
	return strings.Map(func(r rune) rune {
		switch r {
		case ' ', '.', ',', '\'', '-':
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// undotted are the abbreviations that news writes without a full stop.
var undotted = wordSet("Co Corp Inc Ltd Plc")

// fullWords counts the words of a name but for articles and abbreviations.
func fullWords(name string) (n int) {
	for word := range strings.FieldsSeq(name) {
		if word != "The" && !undotted[word] && !isAcronym(word) && !strings.HasSuffix(word, ".") {
			n++
		}
	}
	return n
}
