package corpus

import (
	"context"
	"slices"

	"nell/text"
)

// afterAside returns the first token at or after i that is not in brackets.
func (t *sentence) afterAside(i int) int {
	for t.word(i) == wOpen {
		end := i + 1
		for depth := 1; depth > 0; end++ {
			switch {
			case end >= len(t.tokens):
				return i
			case t.word(end) == wOpen:
				depth++
			case t.word(end) == wClose:
				depth--
			}
		}
		i = end
	}
	return i
}

// after returns the token that follows mention k and its aside.
func (t *sentence) after(k int) int {
	i := int(t.mentions[k].end)
	if t.word(i) == wQuote {
		i++
	}
	return t.afterAside(i)
}

// before returns the token that precedes mention k and its article.
func (t *sentence) before(k int) int {
	i := int(t.mentions[k].start) - 1
	if t.word(i) == wQuote {
		i--
	}
	if t.word(i).isArticle() {
		i--
	}
	return i
}

// startingAt returns the first mention after k that starts at token i, perhaps
// after an article or a quotation mark; or -1.
func (t *sentence) startingAt(k, i int) int {
	for k++; k < len(t.mentions) && int(t.mentions[k].start) <= i+2; k++ {
		if int(t.mentions[k].start) >= i {
			if t.before(k) < i {
				return k
			}
			break
		}
	}
	return -1
}

// nextItem returns the mention that follows k in a list, or -1, and whether a
// conjunction joins them.
func (t *sentence) nextItem(k int) (next int, joined bool) {
	from := t.after(k)
	i := from
	if t.word(i) == wComma || t.word(i) == wSemicolon {
		i++
	}
	if joined = t.word(i) == wAnd || t.word(i) == wOr; joined {
		i++
	}
	if next = t.startingAt(k, i); i == from || next < 0 || (t.mentions[next].flags|t.mentions[k].flags)&(literal|anaphor) != 0 {
		return -1, false
	}
	if t.word(int(t.mentions[next].start)) == wOther || t.word(int(t.mentions[next].end)) == wPossessive {
		return -1, false
	}
	return next, joined
}

// list appends the mentions of the list that starts with k. Two names with a
// comma between ("Lyon, France") are no list, and neither is one alone.
func (t *sentence) list(items []int, k int) []int {
	items = append(items[:0], k)
	for {
		next, joined := t.nextItem(items[len(items)-1])
		if next < 0 {
			if i := t.after(items[len(items)-1]); len(items) < 4 && t.word(i) != wAnd && t.word(i+1) != wAnd {
				return items[:1]
			}
			return items
		}
		// In "He left Rome, and Paris fell", Paris starts a clause.
		if tag := t.tag(t.after(next)); joined && len(items) == 1 && t.word(t.after(k)) == wComma && (tag == text.VERB || tag == text.AUX) {
			return items
		}
		if items = append(items, next); joined {
			return items
		}
	}
}

// asserted reports whether the sentence states what stands before token end: it
// is no question, and nothing before that denies or supposes.
func (t *sentence) asserted(end int) bool {
	if t.word(len(t.tokens)-1) == wQuestion {
		return false
	}
	for i := range min(end, len(t.tokens)) {
		if t.word(i).isDoubt() && t.tag(i) != text.PROPN && t.lower(i+1) != "only" {
			return false
		}
	}
	return true
}

func (t *sentence) hasVerb() bool {
	return slices.ContainsFunc(t.tokens, func(k token) bool { return k.tag() == text.VERB || k.tag() == text.AUX })
}

// findLists links the items of each list in a ring: the mention at i is followed
// by the one at i+next[i], and next[i] is 0 outside lists.
func (s *Snapshot) findLists(ctx context.Context) error {
	s.next = make([]int8, len(s.mentions))
	return s.eachSentence(ctx, func(_ int, t *sentence) {
		var buffer [16]int
		for k := 0; k < len(t.mentions); k++ {
			if items := t.list(buffer[:], k); len(items) > 1 && items[len(items)-1]-k < 128 {
				for i, item := range items {
					t.next[item] = int8(items[(i+1)%len(items)] - item)
				}
				k = items[len(items)-1]
			}
		}
	})
}

// listAround returns the first and last items of the list that holds mention k.
func (t *sentence) listAround(k int) (first, last int) {
	for last = k; t.next[last] > 0; {
		last += int(t.next[last])
	}
	return last + int(t.next[last]), last
}
