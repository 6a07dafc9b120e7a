package reader

import (
	"slices"

	"nell/reader/openie"
	"nell/text"
)

// claim is a triple cut down to two mentions, for a relation linker.
type claim struct {
	left, right *mention
	wording     wording
	// modifiers are the stems of the words that qualify the wording's nouns.
	modifiers []string
	// role means that the left argument is said to be the wording's first word, a noun.
	role bool
	// loose means that the right argument only holds what was named: France, in "born in Lyon, France".
	// A loose class noun may only be a manner of speaking: "the club Palermo".
	loose bool
	// class is set in place of a wording if left is said to be right, a class noun.
	class []string
	// label is the relation that a trained extractor saw.
	label string
	mood  openie.Mood
	// triple is the one that it came from.
	triple *Triple
}

// holder returns the mention that the noun at token n is said to be, or nil: "Lyon
// is a city", "Lyon, a city", "the capital is Lima", "the painter Rembrandt".
func (s *sentence) holder(n int) *mention {
	if s.at[n] == nil || s.at[n].kind != text.Common {
		return nil
	}
	head := s.Heads[n]
	others := s.Children(n, "appos", "flat")
	switch {
	case s.Has(n, "cop") && !s.Has(n, "case") && s.Has(n, "nsubj"):
		if subject := s.Child(n, "nsubj"); s.IsRelative(subject) {
			return s.at[s.Antecedent(subject)]
		} else if m := s.at[subject]; m != nil && m.kind == text.Common && !m.known && s.Has(subject, "appos") {
			return s.at[s.Child(subject, "appos")]
		} else {
			return m
		}
	case s.Is(n, "nsubj") && s.Has(head, "cop") && !s.Has(head, "case") && !s.at[n].known && s.at[head] != nil && s.at[head].kind != text.Common:
		others = append(others, head)
	case s.Is(n, "appos"), s.Is(n, "compound", "nmod:desc") && s.Tagged(head, text.PROPN):
		others = append(others, head)
	case s.Is(n, "conj") && !s.Has(n, "nsubj") && head < n && (s.Has(head, "cop") || s.Is(head, "appos")):
		return s.holder(head)
	}
	if name := s.NamedAfterOf(n); name >= 0 {
		others = append(others, name)
	}
	for _, other := range others {
		if m := s.at[other]; m != nil && m.kind != text.Common {
			return m
		}
	}
	return nil
}

// claimer cuts one triple down to claims.
type claimer struct {
	*sentence
	*discourse
	from   found
	claims []claim
}

var (
	// copulas say that their subject is their object.
	copulas = stems("be become remain")
	// leadIns add nothing to an infinitive: "is used to treat".
	leadIns = stems("use know continue begin start manage")
)

func (c *claimer) read() {
	t := c.from.parts
	var verbs []string
	role := false // the relation is "is a city in"
	for _, i := range t.Relation.Tokens {
		if word := stem(c.Lower(i)); c.Tagged(i, text.VERB, text.NOUN, text.ADJ) && !copulas[word] && (!leadIns[word] || c.Lower(i+1) != "to") {
			role, verbs = !c.Tagged(i, text.VERB) && (role || verbs == nil), append(verbs, word)
		}
	}
	if t.Implied == "has" {
		c.possessive(t.Arguments[0].Head)
		return
	}
	for _, subject := range c.heads(t.Subject) {
		actor, object := c.thing(subject), -1
		for _, argument := range t.Arguments {
			for _, head := range c.heads(argument) {
				switch w := (claim{left: actor, wording: wording{verbs, argument.Link}, role: role}); {
				case len(verbs) == 0 && c.at[head] != nil && c.at[head].isValue() && c.Tagged(head+1, text.ADJ, text.ADV):
					c.add(claim{left: actor, wording: wording{Words: c.stemsOf(head + 1)}}, c.at[head]) // "is 5 km long"
				case len(verbs) == 0 && argument.Link == "" && c.at[head] != nil, len(verbs) == 0 && c.Lower(head) == "one":
					c.equate(subject, head)
				case argument.Link == "" && slices.Equal(verbs, []string{stem("include")}) && singular(c.Lower(subject)) != c.Lower(subject) && c.at[head].isThing():
					c.describe(c.at[head], subject, true) // "its cities include Lyon"
				case argument.Link == "" && c.Tagged(head, text.ADJ, text.ADV):
					w.wording.Words = append(slices.Clip(verbs), stem(c.Lower(head)))
					c.dependents(w, head, 0)
					verbs = w.wording.Words
				case object >= 0:
					c.detail(w, object, head)
				default:
					if c.reach(w, head, 0); argument.Link == "as" {
						c.equate(subject, head)
					}
				}
			}
			if object < 0 && argument.Link == "" && len(verbs) > 0 && c.at[argument.Head] != nil && !c.at[argument.Head].isValue() {
				object = argument.Head
			}
		}
	}
}

// heads returns the items of the list that a part holds.
func (c *claimer) heads(p openie.Part) []int {
	return slices.DeleteFunc(c.Conjuncts(p.Head), func(i int) bool { return !slices.Contains(p.Tokens, i) })
}

// thing returns the mention that token i stands for, or nil.
func (c *claimer) thing(i int) *mention {
	m := c.at[i]
	if m == nil || m.kind != text.Common || c.referent(m) != m {
		return m
	}
	if holder := c.holder(i); holder != nil {
		return holder
	}
	return m
}

var (
	// appointing verbs make their object what follows "as": "has Lima as its capital".
	appointing = stems("have use choose chose chosen name adopt regard recognise recognize designate")
	// transparentNouns pass their place on: "a kind of cheese" is a cheese.
	transparentNouns = openie.Set("one kind type sort form species genus variety breed")
	// partNouns do so after "in": what is in the south of France is in France.
	partNouns = stems("north south east west northeast northwest southeast southwest centre center middle heart part coast region area")
	// unreal modifiers deny that the noun applies now.
	unreal = map[string]openie.Mood{
		"former": openie.Former, "ex": openie.Former, "previous": openie.Former, "onetime": openie.Former,
		"future": openie.Hypothetical, "proposed": openie.Hypothetical, "planned": openie.Hypothetical, "possible": openie.Hypothetical,
		"potential": openie.Hypothetical, "would-be": openie.Hypothetical, "fictional": openie.Hypothetical, "imaginary": openie.Hypothetical,
		"fake": openie.Negated, "alleged": openie.Reported, "supposed": openie.Reported, "so-called": openie.Reported,
	}
)

// equate reads "A is B" in whichever direction names something.
func (c *claimer) equate(a, b int) {
	if m := c.at[b]; m == nil || m.kind == text.Common {
		c.describe(c.thing(a), b, true)
	}
	if m := c.at[a]; m != nil && m.kind == text.Common && c.referent(m) == m && c.at[b] != nil && c.holder(a) != c.at[a] &&
		(c.at[b].kind != text.Common || c.Has(a, "nmod")) {
		c.describe(c.at[b], a, c.at[b].kind != text.Common)
	}
}

// possessive reads "Peru's capital Lima".
func (c *claimer) possessive(n int) {
	if holder := c.holder(n); holder != nil && !c.Has(n, "cop") && !c.Is(n, "nsubj") {
		c.describe(holder, n, false)
	}
}

// describe reads what follows from holder's being the noun at token n.
func (c *claimer) describe(holder *mention, n int, classify bool) {
	if inner := c.Child(n, "nmod"); transparentNouns[singular(c.Lower(n))] && inner >= 0 && c.Preposition(inner) == "of" {
		for _, other := range c.Children(n, "nmod")[1:] {
			c.reach(claim{left: holder, wording: wording{[]string{stem(c.Lower(inner))}, c.Preposition(other)}, role: true}, other, 1)
		}
		n = inner
	}
	if holder == nil || c.at[n] == nil || c.at[n].kind != text.Common || holder == c.at[n] {
		return
	}
	w := claim{left: holder, wording: wording{Words: c.stemsOf(n)}, role: true}
	class := foldedWords(c.at[n].span.In(c.source))
	for _, m := range slices.Backward(c.Children(n, "amod", "compound")) {
		if w.mood = unreal[c.Lower(m)]; w.mood != "" {
			break
		}
		if int(c.Tokens[m].End) <= c.at[n].span[0] && m < n {
			class = append(foldedWords(c.Lower(m)), class...)
		}
	}
	if loose := holder.token > n && c.from.parts.Relation.Head < 0 && c.from.parts.Rule != "example"; classify && len(class) > 0 {
		c.add(claim{left: holder, class: class, mood: w.mood, loose: loose}, c.at[n])
	}
	c.dependents(w, n, 0)
	// In "the capital and largest city of France", both nouns have the "of".
	if !c.Has(n, "nmod") {
		first := n
		if c.Is(n, "conj") {
			first = c.Heads[n]
		}
		for _, other := range c.Conjuncts(first) {
			for _, shared := range c.Children(other, "nmod") {
				if w.wording.Link = c.Preposition(shared); other != n && (shared > n || c.Is(shared, "nmod:poss")) && (other < n || !c.Has(other, "det")) {
					c.reach(c.qualified(w, n), shared, 1)
				}
			}
		}
	}
}

// stemsOf returns the stem of token i, as the words of a wording.
func (c *claimer) stemsOf(i int) []string { return []string{stem(c.Lower(i))} }

// qualified adds the modifiers of the noun at token n.
func (c *claimer) qualified(w claim, n int) claim {
	for _, m := range c.Children(n, "amod", "compound") {
		if unreal[c.Lower(m)] == "" && (!c.at[m].isThing() || c.at[m].kind == text.Common) {
			for _, word := range foldedWords(Span{int(c.Tokens[m].Start), int(c.Tokens[m].End)}.In(c.source)) {
				w.modifiers = append(slices.Clip(w.modifiers), stem(word))
			}
		}
	}
	return w
}

// maxDepth is how many nouns may stand between a verb and an argument.
const maxDepth = 2

// dependents reaches for the arguments that hang on token n, the wording's last word.
func (c *claimer) dependents(w claim, n, depth int) {
	plain := w
	w = c.qualified(w, n)
	for _, d := range c.Children(n, "nmod", "nummod", "obl:npmod", "obl:unmarked", "compound", "amod", "appos", "dep") {
		switch w.wording.Link = c.Preposition(d); {
		case c.Lower(d) == "whose" && c.IsRelative(d):
			w.wording.Link = "of"
			c.add(w, c.thing(c.Antecedent(d)))
		case c.Is(d, "nmod:poss"):
			w.wording.Link = "of"
			c.add(w, c.thing(d))
		case c.Is(d, "compound", "amod"):
			if plain.wording.Link = asModifier; depth == 0 && c.at[d].isThing() {
				c.add(plain, c.at[d])
			}
		case w.wording.Link != "" || c.at[d] != nil && c.at[d].isValue():
			for _, item := range c.Conjuncts(d) {
				c.reach(w, item, depth+1)
			}
		}
	}
}

// reach ends a claim at token i, or goes on through it if it is a common noun.
func (c *claimer) reach(w claim, i, depth int) {
	m := c.thing(i)
	if m == nil || depth > maxDepth {
		return
	}
	if w.wording.Link == "'s" || w.wording.Link == "'" {
		w.wording.Link = "of"
	}
	c.add(w, m)
	if m.isValue() && m.sentence == c.sentence { // in "founded in 1865 by Acme", the agent is the verb's
		for _, d := range c.Children(i, "nmod") {
			if agent := w; c.Preposition(d) == "by" {
				agent.wording.Link = "by"
				c.reach(agent, d, depth+1)
			}
		}
	}
	inside := w.wording.Link == "in" || w.wording.Link == "at" || w.role && w.wording.Link == "of"
	if inside && m.sentence == c.sentence && !m.isValue() {
		// What is in Lyon, France, is in France; and what is a city of Texas in the US is in the US.
		holders := c.Children(i, "nmod", "appos", "flat")
		if m.token != i {
			holders = append(holders, c.Children(m.token, "appos")...)
		}
		for _, d := range holders {
			link, wider := c.Preposition(d), w
			if wider.loose, wider.wording.Link = true, "in"; d > max(i, m.token) && (link == "in" || link == "" && m.kind == text.Proper && c.Tagged(d, text.PROPN) ||
				link == "of" && w.wording.Link == "in" && (partNouns[stem(c.Lower(i))] || m.kind == text.Proper)) {
				c.reach(wider, d, depth)
			}
		}
	}
	if c.at[i].kind == text.Common && c.at[i] == m {
		w.wording.Words = append(slices.Clip(w.wording.Words), c.stemsOf(i)...)
		c.dependents(w, i, depth+1)
	}
}

// detail reads an argument after the object. In "founded Acme in 1975" it is
// about the object, and in "plays football in Spain" about the subject.
func (c *claimer) detail(w claim, object, i int) {
	if w.wording.Link == "" {
		return
	}
	if w.wording.Link == "as" && appointing[w.wording.Words[0]] {
		c.equate(object, i)
	}
	passive := w
	if passive.left = c.thing(object); w.wording.Words[0] != stem("have") {
		c.reach(passive, i, 0)
	}
	if c.at[object].kind == text.Common {
		w.wording.Words = append(slices.Clip(w.wording.Words), c.stemsOf(object)...)
		c.reach(c.qualified(w, object), i, 1)
	}
}

func (c *claimer) add(w claim, right *mention) {
	if w.left == nil || right == nil || w.left == right {
		return
	}
	w.right, w.triple = right, c.from.Triple
	if c.from.Mood != openie.Asserted || w.mood == "" {
		w.mood = c.from.Mood
	}
	for _, m := range []*mention{w.left, right} {
		if w.mood == openie.Asserted && m.sentence == c.sentence {
			w.mood = c.ArgumentMood(m.token)
		}
	}
	if first, last := min(w.left.token, right.token), max(w.left.token, right.token); w.mood == openie.Asserted && c.from.parts.Implied == "" {
		w.mood = c.MoodBetween(max(first, min(last, c.from.parts.Relation.Head)), last)
	}
	var turned bool
	if w.wording, turned = w.wording.turned(); turned {
		w.left, w.right, w.role = w.right, w.left, w.wording.Link == "of"
	}
	c.claims = append(c.claims, w)
}
