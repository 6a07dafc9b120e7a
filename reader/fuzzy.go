package reader

import (
	"cmp"
	"slices"
	"strings"

	"nell/internal/linear"
	"nell/text"
)

const (
	// maxGap is how many other words may stand between two words of a name.
	maxGap = 2
	// rareKey is the most names that a word may be in, and still stand for one by itself.
	rareKey = 14
	// minLinkScore was the best on WebNLG's development texts.
	minLinkScore = 0.3
)

// candidate is a place where a passage may mention a name.
type candidate struct {
	spot
	name *name
	// how is the way in which it was found.
	how string
	// cover is the share of the name that is there, and matched its number of words.
	cover         float64
	matched, gaps int
	// qualified is 2 if the qualifier stands beside it, and 1 if elsewhere in the passage.
	qualified int
	first     bool // the name's first word is there
	last      bool
	rivals    int // how many names share its rarest word
}

// textWord is a folded word of a passage, and the token that holds it.
type textWord struct {
	text  string
	token int
}

// linkFuzzy finds the names that share words, initials or a value with the
// passage, and takes the best of those that overlap.
func (r *Reader) linkFuzzy(p *passage) []spot {
	candidates := r.candidates(p)
	for i := range candidates {
		c := &candidates[i]
		if r.model.Entities != nil {
			c.score = linear.Sigmoid(r.model.Entities.Margin(r.describeCandidate(p, candidates, c).vector()))
		} else if c.kind != text.Common || c.cover == 1 {
			c.score = c.cover * c.cover * (0.8 + 0.02*float64(min(c.matched, 5)+c.qualified+2*count(len(r.facts(c.entity)) > 0)))
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	s := spots{taken: make([]bool, len(p.tokens))}
	for _, c := range candidates {
		if c.score >= minLinkScore {
			s.add(c.spot)
		}
	}
	return s.all
}

func (p *passage) words() (words []textWord) {
	for i, token := range p.tokens {
		for _, word := range foldedWords(token.Word.Text) {
			// Initials that the text spaces out make one word, as they do in a name.
			if n := len(words); n > 0 && isInitial(token.Word.Text) && isInitial(p.word(i-1)) {
				words[n-1].text += word
			} else {
				words = append(words, textWord{word, i})
			}
		}
	}
	return words
}

func isInitial(s string) bool { return len(strings.TrimSuffix(s, ".")) == 1 && isCapitalised(s) }

func (r *Reader) name(s string) *name {
	if r.names[s] == nil {
		r.names[s] = splitName(s)
	}
	return r.names[s]
}

func (r *Reader) holding(key string) []string {
	names, ok := r.holders[key]
	if !ok {
		names = r.graph.Holding(key)
		r.holders[key] = names
	}
	return names
}

func (r *Reader) candidates(p *passage) (candidates []candidate) {
	words := p.words()
	add := func(c candidate) {
		c.entity, c.kind = c.name.text, p.kindOf(c.from, c.to)
		for _, word := range c.name.words[c.name.main:] {
			if c.qualified == 0 && !smallWords[word] && slices.ContainsFunc(words, func(w textWord) bool { return likeness(w.text, word) > 0 }) {
				c.qualified = 1
			}
		}
		candidates = append(candidates, c)
	}
	reached := map[*name]int{} // the token up to which each name has been aligned
	for i, word := range words {
		token := word.token
		whole := func(how string, names []string) {
			for _, s := range names {
				if n := r.name(s); reached[n] <= token {
					add(candidate{spot: spot{from: token, to: token + 1}, name: n, how: how, cover: 0.6, rivals: len(names)})
				}
			}
		}
		if !smallWords[word.text] {
			names := r.holding(wordKey(word.text))
			for _, s := range names {
				n := r.name(s)
				if reached[n] > token || n.value != "" {
					continue
				}
				if c := align(n, words, i); c.cover > 0.55 || c.cover > 0.3 && c.matched > 1 || c.matched == 1 && len(names) <= rareKey && n.main < 6 {
					c.rivals, reached[n] = len(names), c.to
					add(c)
				}
			}
		}
		if written := p.word(token); written == strings.ToUpper(written) && len(word.text) > 1 {
			whole("initials", r.holding(initialsKey(word.text)))
		}
		if isCapitalised(p.word(token)) {
			whole("alias", r.model.Aliases[word.text])
		}
	}
	for _, v := range p.values() {
		names := r.holding(v.entity)
		for _, s := range names {
			add(candidate{spot: v, name: r.name(s), how: "value" + v.entity[:1], cover: 1, matched: v.to - v.from, rivals: len(names)})
		}
	}
	return candidates
}

// values returns the numbers and dates of a passage, each with its key as entity.
func (p *passage) values() (values []spot) {
	const maxDateTokens = 6
	for from, token := range p.tokens {
		digits := strings.TrimRightFunc(strings.TrimLeft(token.Word.Text, "-−+$£€"), func(r rune) bool { return r < '0' || r > '9' })
		if key := numberKey(digits); key != "" {
			values = append(values, spot{from: from, to: from + 1, entity: key})
		} else if value, ok := text.ParseNumber(token.Word.Text); ok && token.Tag == text.NUM {
			values = append(values, spot{from: from, to: from + 1, entity: numberKey(strings.Fields(value)[0])})
		}
		for to := min(from+maxDateTokens, len(p.tokens)); to > from && (digits != "" || isCapitalised(token.Word.Text)); to-- {
			if last := p.word(to - 1); last[len(last)-1] > '9' || last[len(last)-1] < '0' || len(last) < 4 {
				continue
			}
			if key := dateKey(p.spell(from, to)); key != "" {
				values = append(values, spot{from: from, to: to, entity: key})
				break
			}
		}
	}
	for _, phrase := range p.phrases {
		if from, to := int(phrase.Start), int(phrase.End); phrase.Kind == text.Number && to > from+1 {
			value, _, _ := strings.Cut(canonical(p.spell(from, to), text.Number), " ")
			if key := numberKey(value); !slices.ContainsFunc(values, func(v spot) bool { return v.entity == key && v.from >= from && v.to <= to }) {
				values = append(values, spot{from: from, to: to, entity: key})
			}
		}
	}
	return values
}

// align matches the words of a name, in any order, to those from words[anchor] on.
func align(n *name, words []textWord, anchor int) candidate {
	c := candidate{name: n, how: "words"}
	likes := make([]float64, len(n.words))
	match := func(w textWord) int {
		best, most := -1, 0.0
		for k, word := range n.words {
			if like := likeness(word, w.text); likes[k] == 0 && like > most {
				best, most = k, like
			}
		}
		if best >= 0 {
			likes[best] = most
		}
		return best
	}
	first, last := anchor, anchor
	if k := match(words[anchor]); k < 0 || k >= n.main {
		return c
	}
	c.matched = 1
	for _, step := range []int{1, -1} {
		for i, gap := anchor+step, 0; i >= 0 && i < len(words) && gap <= maxGap; i += step {
			switch k := match(words[i]); {
			case k < 0:
				gap++
			case k >= n.main:
				c.qualified = max(c.qualified, 2*count(!smallWords[n.words[k]]))
			case !smallWords[n.words[k]] || gap == 0 && (k == 0 && step < 0 || k == n.main-1 && step > 0):
				first, last, c.matched, c.gaps, gap = min(first, i), max(last, i), c.matched+1, c.gaps+gap, 0
			}
		}
	}
	total := 0.0
	for k, word := range n.words[:n.main] {
		weight := 1.0
		if smallWords[word] || len(word) < 3 && word[0] > '9' {
			weight = 0.2
		}
		c.cover, total = c.cover+weight*likes[k], total+weight
	}
	c.cover, c.first, c.last = c.cover/total, likes[0] > 0, likes[n.main-1] > 0
	c.from, c.to = words[first].token, words[last].token+1
	return c
}
