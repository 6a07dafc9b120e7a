package statement

import (
	"slices"
	"strings"
	"unicode"
)

// Abbreviation is a short form that the text defines, as in "acute renal failure (ARF)".
type Abbreviation struct {
	// ShortID and LongID are the caller's IDs of the two names.
	ShortID, LongID int32
	Citation        Citation
}

// resolveAbbreviations gives a short form's mentions the name of its long form: in the
// document that defines it, and everywhere if the corpus defines it in one way only.
func (c *corpus) resolveAbbreviations() {
	const ambiguous = -1
	local := make([]map[int32]int32, len(c.documents))
	global := map[int32]int32{}
	for i, d := range c.documents {
		for k := range d.sentences {
			s := &d.sentences[k]
			for _, short := range s.mentions {
				long, ok := s.findLongForm(short)
				if !ok || c.names[long.name].isLiteral() || c.names[short.name].isLiteral() {
					continue
				}
				// A name that people gave stays a name of its own.
				if c.names[short.name].isKnown && c.names[long.name].isKnown {
					continue
				} else if c.names[short.name].isKnown {
					short, long = long, short
				}
				if local[i] == nil {
					local[i] = map[int32]int32{}
				}
				local[i][short.name] = long.name
				if earlier, ok := global[short.name]; !ok {
					global[short.name] = long.name
					citation := Citation{s.Index, s.Text, [][2]int{s.getByteRange(long.Range), s.getByteRange(short.Range)}}
					c.abbreviations = append(c.abbreviations, Abbreviation{c.names[short.name].id, c.names[long.name].id, citation})
				} else if earlier != long.name {
					global[short.name] = ambiguous
				}
			}
		}
	}
	c.abbreviations = slices.DeleteFunc(c.abbreviations, func(a Abbreviation) bool { return global[c.nameIndexes[a.ShortID]] == ambiguous })
	for i, d := range c.documents {
		for _, s := range d.sentences {
			for k := range s.mentions {
				m := &s.mentions[k]
				if long, ok := local[i][m.name]; ok {
					m.name = long
				} else if long, ok := global[m.name]; ok && long != ambiguous {
					m.name = long
				}
			}
		}
	}
}

// findLongForm returns the best mention that ends before a short form in parentheses and spells it.
func (s *sentence) findLongForm(short mention) (long mention, found bool) {
	if s.getWord(int(short.Start)-1) != "(" || !slices.Contains([]string{")", ";", ","}, s.getWord(int(short.End))) {
		return long, false
	}
	for _, m := range s.mentions {
		if m.End == short.Start-1 && m.name != short.name && (!found || m.quality > long.quality) && abbreviates(s.getText(short.Range), s.getText(m.Range)) {
			long, found = m, true
		}
	}
	return long, found
}

// abbreviates is the test of Schwartz and Hearst (2003): short's letters occur in long
// in order, and both begin alike.
func abbreviates(short, long string) bool {
	const minLength, maxLength = 2, 10
	if len(short) < minLength || len(short) > maxLength || 2*len(short) > len(long) || strings.Contains(short, " ") || !strings.ContainsFunc(short, unicode.IsUpper) {
		return false
	}
	rest, isFirst := strings.ToLower(strings.TrimPrefix(long, "The ")), true
	for _, r := range strings.ToLower(strings.TrimSuffix(short, "s")) {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			continue
		}
		before, after, ok := strings.Cut(rest, string(r))
		if !ok || isFirst && strings.ContainsFunc(before, unicode.IsLetter) {
			return false
		}
		rest, isFirst = after, false
	}
	return true
}
