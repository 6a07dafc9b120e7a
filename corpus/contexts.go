package corpus

import (
	"context"
	"slices"
	"strings"

	"nell/text"
)

// maxMentions is how many of a name's mentions make its row of a matrix. More
// change little, and cost time.
const maxMentions = 400

// topicReach is how many mentions on each side are a common noun's company.
const topicReach = 2

// maxContextTokens is how far a context reaches.
const maxContextTokens = 4

// Contexts returns the matrix of name by text pattern: "mayor of _", "_ flows
// into". A name that occurs once has a row only if a class noun describes it.
func (s *Snapshot) Contexts(ctx context.Context) (*Matrix, error) {
	return s.contexts.get(ctx, func(ctx context.Context) (*Matrix, error) {
		statements, err := s.Statements(ctx)
		if err != nil {
			return nil, err
		}
		compounds := groupBy(s.Len(), s.Len(), s.modifierOf)
		return s.newMatrix(ctx, s.Len(), s.minRows(), func(name int32, out *sink) {
			uses := s.uses.of(name)
			if len(uses) == 0 || s.mentions[uses[0]].flags&literal != 0 || s.Count(name) < 2 && len(statements.About(name)) == 0 && s.minRows() > 1 {
				return
			}
			for _, site := range Spread(uses, maxMentions) {
				t := s.sentence(s.mentions[site].sentence)
				out.at(site, t.doc)
				t.contexts(int(site-t.first), out)
			}
			for _, compound := range Spread(compounds.of(name), maxMentions/8) {
				for _, site := range Spread(s.uses.of(compound), maxMentions/40) {
					out.at(site, s.docOf(site))
					out.label("_ " + LastWord(s.names.texts[compound]))
				}
			}
		}, s.quoteSite)
	})
}

// modifierOf returns the "knee" of "knee injury", or NoName.
func (s *Snapshot) modifierOf(i int) Name {
	first, rest, ok := strings.Cut(s.names.texts[i], " ")
	if !ok || s.names.kinds[i] != text.Common || strings.Contains(rest, " ") || !startsSmall(first) {
		return NoName
	}
	return s.Exact(first)
}

// minRows is how many names must share a feature for it to be kept. A small
// snapshot keeps them all, for models that were learned from a larger one.
func (s *Snapshot) minRows() uint8 {
	if len(s.mentions) < 200_000 {
		return 1
	}
	return 4
}

// contexts emits the patterns around mention k.
func (t *sentence) contexts(k int, out *sink) {
	m := t.mentions[k]
	if m.flags&anaphor != 0 {
		if w := t.lower(int(m.start)); w == "he" || w == "she" || w == "his" || w == "her" {
			out.label("_ … he or she")
		}
		if w := t.lower(int(m.start)); w == "its" || w == "his" || w == "her" {
			if k+1 < len(t.mentions) && t.mentions[k+1].start == m.end {
				out.words(wSlot, wPossessive, t.word(int(t.mentions[k+1].end)-1))
			}
			return
		}
	}
	var left, right [maxContextTokens + 1]word
	before, after := left[:0], t.reach(append(right[:0], wSlot), t.after(k), +1)
	if m.flags&anaphor == 0 {
		at := int(m.start) - 1
		if m.core > m.start {
			out.words(t.general(int(m.core)-1), wSlot)
		} else if t.word(at).isArticle() {
			out.words(t.word(at), wSlot)
		}
		if t.tag(at) == text.DET {
			at--
		}
		before = t.reach(append(before, wSlot), at, -1)
		slices.Reverse(before)
		if len(before) > 1 {
			out.words(before...)
		}
		if n := len(before); n > 2 {
			out.words(before[n-2:]...)
		}
	}
	// What a thing is mentioned with tells a hammer from a sofa better than grammar does.
	for j := max(0, k-topicReach); j <= k+topicReach && j < len(t.mentions) && m.flags&common != 0; j++ {
		if other := t.mentions[j]; other.flags&(common|anaphor) == common && other.name != m.name {
			out.words(wSlot, wGap, t.word(int(other.end)-1))
		}
	}
	if len(after) > 1 {
		out.words(after...)
	}
	if len(after) > 2 {
		out.words(after[:2]...)
	}
}

// reach appends the words from i outwards, up to the first that has content,
// and to the right a verb's preposition. It leaves out articles and adverbs,
// and stops short of a class noun, which is another view's evidence.
func (t *sentence) reach(words []word, i, step int) []word {
	for ; len(words) < maxContextTokens && uint(i) < uint(len(t.tokens)); i += step {
		switch tag := t.tag(i); tag {
		case text.DET:
			if step > 0 && isCopula(t.lower(i-1)) {
				return words
			}
		case text.ADV:
		case text.PUNCT:
			if w := t.word(i); len(words) > 1 || w != wComma && t.word(i) != wOpen {
				return words
			}
			words = append(words, t.word(i))
		case text.ADJ:
			if t.lower(i) == "such" {
				return words
			}
			if next := t.tag(i + 1); step < 0 || next != text.NOUN && next != text.ADJ {
				return append(words, t.word(i))
			}
		case text.NOUN, text.PROPN, text.NUM, text.VERB:
			for step > 0 && tag == text.NOUN && t.tag(i+1) == text.NOUN {
				i++
			}
			words = append(words, t.general(i))
			if step > 0 && tag == text.VERB && t.tag(i+1) == text.ADP {
				words = append(words, t.word(i+1))
			}
			return words
		default:
			words = append(words, t.word(i))
		}
	}
	return words
}

// general returns the word at i, or a stand-in for a number.
func (t *sentence) general(i int) word {
	if t.tag(i) == text.NUM {
		return wNumber
	}
	return t.word(i)
}

// Neighbours returns the matrix of name by the names that share a list with it
// in prose. A neighbour's feature is its Name, and has no text.
func (s *Snapshot) Neighbours(ctx context.Context) (*Matrix, error) {
	return s.neighbours.get(ctx, func(ctx context.Context) (*Matrix, error) {
		next := s.next
		return s.newMatrix(ctx, s.Len(), namedFeatures, func(name int32, out *sink) {
			for _, site := range Spread(s.uses.of(name), 4*maxMentions) {
				out.at(site, s.docOf(site))
				for other := site + int32(next[site]); other != site; other += int32(next[other]) {
					if m := s.mentions[other]; m.name != name && (m.flags^s.mentions[site].flags)&common == 0 {
						out.keep(uint64(m.name))
					}
				}
			}
		}, s.quoteSite)
	})
}

// maxAppearances is how many of a name's mentions show where it appears.
const maxAppearances = 40

// Appearances returns the matrix of common noun by the documents that mention it.
// A feature has no text.
func (s *Snapshot) Appearances(ctx context.Context) (*Matrix, error) {
	return s.appearances.get(ctx, func(ctx context.Context) (*Matrix, error) {
		return s.newMatrix(ctx, s.Len(), min(3, s.minRows()), func(name int32, out *sink) {
			if s.Kind(name) != text.Common {
				return
			}
			for _, site := range Spread(s.uses.of(name), maxAppearances) {
				out.at(site, 0)
				out.keep(uint64(s.docOf(site)))
			}
		}, s.quoteSite)
	})
}

// Classes returns the matrix of common noun by the heads of its class nouns. A
// feature has no text.
func (s *Snapshot) Classes(ctx context.Context) (*Matrix, error) {
	return s.classes.get(ctx, func(ctx context.Context) (*Matrix, error) {
		statements, err := s.Statements(ctx)
		if err != nil {
			return nil, err
		}
		return s.newMatrix(ctx, s.Len(), min(3, s.minRows()), func(name int32, out *sink) {
			for _, st := range statements.About(name) {
				if !st.Doubtful && s.Kind(name) == text.Common {
					out.at(st.site, 0)
					out.keep(uint64(st.Head))
				}
			}
		}, s.quoteSite)
	})
}

// Heads returns the matrix of name by its head word: "_ river" for "Hudson
// River", "university of _" for "University of Toronto", "lake _".
func (s *Snapshot) Heads(ctx context.Context) (*Matrix, error) {
	return s.heads.get(ctx, func(ctx context.Context) (*Matrix, error) {
		return s.newMatrix(ctx, s.Len(), min(3, s.minRows()), func(name int32, out *sink) {
			spelling := s.names.texts[name]
			if !strings.Contains(spelling, " ") || spelling[0] < ' ' || s.Count(name) == 0 {
				return
			}
			out.at(s.firstSite(name), 0)
			lower := strings.ToLower(spelling)
			if head, _, ok := strings.Cut(lower, " of "); ok {
				out.label(LastWord(head) + " of _")
				return
			}
			out.label("_ " + LastWord(lower))
			if s.Kind(name) == text.Proper {
				out.label(lower[:strings.IndexByte(lower, ' ')] + " _")
			}
		}, s.quoteSite)
	})
}

// firstSite returns where a name first occurs, in prose if it does.
func (s *Snapshot) firstSite(name Name) int32 {
	if uses := s.uses.of(name); len(uses) > 0 {
		return uses[0]
	}
	return cellSite(s.grids.byName.of(name)[0])
}

// Example quotes the first use of a name, which must have one.
func (s *Snapshot) Example(name Name) Quote { return s.quoteSites(s.firstSite(name)) }
