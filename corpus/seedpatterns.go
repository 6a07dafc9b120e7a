package corpus

import (
	"context"
	"slices"
	"strings"

	"nell/text"
)

// seedPattern is a pattern that a person wrote, as the words around its slots.
type seedPattern struct {
	key   string
	slots []word
	runs  [][]string // one more than slots
}

// compile splits "the mayor of _" or "arg1 flows through arg2" into words.
func compile(pattern string) seedPattern {
	p := seedPattern{key: pattern, runs: [][]string{nil}}
	for field := range strings.FieldsSeq(strings.NewReplacer(",", " , ", "'s", " 's", "’s", " 's", "(", " ( ", ")", " ) ").Replace(strings.ToLower(pattern))) {
		if slot := slices.Index(reservedWords[:wArg2+1], field); slot > 0 {
			p.slots, p.runs = append(p.slots, word(slot)), append(p.runs, nil)
		} else if !slices.Contains(reservedWords[wThe:wAn+1], field) {
			p.runs[len(p.runs)-1] = append(p.runs[len(p.runs)-1], field)
		}
	}
	slices.Reverse(p.runs[0])
	return p
}

// follow matches words from token i on, in the direction step, passing over
// articles, adjectives and adverbs. It returns the next token.
func (t *sentence) follow(words []string, i, step int) (int, bool) {
	for _, w := range words {
		for t.lower(i) != w {
			if step > 0 && t.afterAside(i) > i {
				i = t.afterAside(i)
			} else if tag := t.tag(i); tag == text.DET || tag == text.ADJ || tag == text.ADV {
				i += step
			} else {
				return i, false
			}
		}
		i += step
	}
	return i, true
}

// matches reports whether the pattern's slots can be the mentions first to last.
func (t *sentence) matches(p *seedPattern, first, last int) bool {
	if _, ok := t.follow(p.runs[0], int(t.mentions[first].start)-1, -1); !ok {
		return false
	}
	if first != last {
		start, _ := t.listAround(last)
		if i, ok := t.follow(p.runs[1], int(t.mentions[first].end), +1); !ok || t.startingAt(first, i) != start {
			return false
		}
	}
	_, ok := t.follow(p.runs[len(p.runs)-1], int(t.mentions[last].end), +1)
	return ok && t.asserted(int(t.mentions[last].start))
}

// Matches returns the matrix of name by those of the patterns that it fills.
// Each has one slot, "_".
func (s *Snapshot) Matches(ctx context.Context, patterns []string) (*Matrix, error) {
	// A pattern is tried where the word next to its slot stands next to a mention.
	byWord := map[word][]seedPattern{}
	for _, pattern := range patterns {
		if p := compile(pattern); len(p.slots) == 1 && len(p.runs[0])+len(p.runs[1]) > 0 {
			if w, ok := s.words.byText[slices.Concat(p.runs...)[0]]; ok {
				byWord[w] = append(byWord[w], p)
			}
		}
	}
	return s.newMatrix(ctx, s.Len(), 1, func(name int32, out *sink) {
		if len(byWord) == 0 || s.isLiteral(name) {
			return
		}
		for _, site := range Spread(s.uses.of(name), maxMentions) {
			t := s.sentence(s.mentions[site].sentence)
			k := int(site - t.first)
			out.at(site, t.doc)
			for _, i := range []int{t.before(k), int(t.mentions[k].end)} {
				for _, p := range byWord[t.word(i)] {
					if t.matches(&p, k, k) {
						out.label(p.key)
					}
				}
			}
		}
	}, s.quoteSite)
}
