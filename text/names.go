package text

import (
	"slices"
	"strings"
)

// opens reports whether token i stands where any word would take a capital.
func (c *chunker) opens(i int) bool {
	quoted := false
	for ; i > 0 && !c.word(i-1).is(lettered|hasDigit); i-- {
		switch c.word(i - 1).Text {
		case `"`, "'":
			quoted = true
		case ".", "!", "?", ":", "--":
			return true
		case ",":
			return quoted && c.word(i+1).is(hasSmall) && !c.word(i+1).is(capitalised)
		}
	}
	return i == 0
}

// isNameWord trusts a capital over the tagger.
func (c *chunker) isNameWord(i int) bool {
	w := c.word(i)
	return w.is(hasCapital) && !w.is(nonLatin|currency|derived) && !strings.HasPrefix(w.Text, "°") && w.Text != "'S"
}

func (c *chunker) startsName(i int) bool {
	w, next := c.word(i), c.word(i+1)
	if !c.isNameWord(i) {
		return w.Text == "1."
	}
	if next.is(hasDigit) && (w.is(era) || w.Text == "No.") || w.is(era) && c.word(i-1).is(hasDigit) {
		return false
	}
	if !w.is(capitalised) || !w.is(hasSmall) && len(w.Text) > 1 {
		return true // "eBay", "US"
	}
	if w.is(function) || len(w.Text) == 1 && c.tagIn(i, 1<<PRON|1<<DET) {
		// "the band No Doubt"
		return !c.opens(i) && w.is(hasSmall) && !c.isArticle(i) && next.is(capitalised) && c.word(i-1).is(lettered)
	}
	return !c.opens(i) || c.openerIsName(i)
}

// openerIsName judges a word whose capital says nothing, by how the treebanks
// write it elsewhere and by what follows.
func (c *chunker) openerIsName(i int) bool {
	w, next := c.word(i), c.word(i+1)
	known := w.usage.tags != 0
	nominal := c.tagIn(i, 1<<PROPN|1<<NOUN|1<<ADJ)
	switch {
	case w.is(timeWord | quantifier):
		return false
	case w.usage.capitals == mostly && (nominal || c.isNameWord(i+1)):
		return true
	case c.isLabel() && (len(c.tokens) > 1 || c.tag(i) != NOUN):
		return true
	case c.isNameWord(i+1) && (!next.is(function) || next.is(initial)):
		if c.tag(i) == PROPN || w.is(title|nameLikeTitle|takesOf|opensWithOf|nameEnding|nameAdjective) {
			return true
		}
		if c.tag(i) == AUX { // "Will Smith", unless it opens a question
			return c.word(len(c.tokens)-1).Text != "?"
		}
		// An ordinary word after it has a capital only because both are in a name: "Snow Patrol".
		goesOn := next.is(nameEnding) || next.usage.tags != 0 && next.usage.capitals == seldom && !next.is(title|nameLikeTitle)
		return nominal && (!known || w.usage.capitals == sometimes || goesOn) || w.is(numeral) && goesOn
	case c.linkEnd(i, i+1) > i+1 && nominal:
		return true
	case !known && (next.Text == "is" || next.Text == "was" || next.Text == "("):
		return c.tag(i) != NOUN || !strings.HasSuffix(w.Lower, "ing")
	}
	return c.tag(i) == PROPN && (!known || w.usage.tags.has(PROPN) || !c.tagIn(i+1, 1<<NOUN))
}

// isLabel holds for a few capitalised words with no stop, as in a table cell.
func (c *chunker) isLabel() bool {
	return len(c.tokens) <= 4 && !slices.ContainsFunc(c.tokens, func(t Token) bool { return !t.Word.is(capitalised) })
}

// nameEnd finds a name, with any title before it.
func (c *chunker) nameEnd(i int) int {
	if !c.startsName(i) {
		return i
	}
	for end := i + 1; ; {
		next := c.linkEnd(i, end)
		// News writes "met Tony Blair Monday", but "Palm Sunday" is a name.
		if !c.continuesName(next) || c.word(next).is(weekday) && end-i > 1 {
			if c.endsName(end) {
				end++
			}
			return end
		}
		end = next + 1
	}
}

func (c *chunker) continuesName(i int) bool {
	w := c.word(i)
	switch {
	case !c.isNameWord(i):
		return false
	case w.is(month):
		end, _ := c.dateEnd(i)
		return end == i
	case w.Text == "I":
		// "Charles I was" against "In Paris I met".
		return c.tag(i) != PRON || !c.tagIn(i+1, 1<<VERB|1<<AUX|1<<ADV) || c.tag(i-2) != ADP
	}
	return true
}

// linkEnd finds the small words at i that tie the name begun at start to a
// further capitalised word.
func (c *chunker) linkEnd(start, i int) int {
	w, last, end := c.word(i), c.word(i-1), i
	switch {
	case w.is(hasCapital):
	case w.Text == "&":
		end++
	case w.Text == "of" && (last.is(takesOf) || last.is(opensWithOf) && i == start+1), w.Text == "for" && last.is(takesFor):
		if end++; c.word(end).Text == "the" {
			end++
		}
	case w.Text == "'s" || w.Text == "'":
		saint := c.word(i-2).Lower == "st." || c.word(i-2).Lower == "st"
		if last.is(ownsName) || saint && i-2 == start {
			end++
		}
	case w.Text == "the":
		// "Alexander the Great", but not "In France the King".
		if i == start+1 && c.tag(start) == PROPN && c.word(i+1).usage.tags.has(ADJ) && c.word(i+1).usage.capitals != mostly &&
			!c.tagIn(i+2, 1<<NOUN|1<<PROPN|1<<ADJ) {
			end++
		}
	default:
		for end < i+2 && c.word(end).is(particle) && !c.word(end).is(hasCapital) {
			end++
		}
	}
	if end > i && (!c.continuesName(end) || c.word(end).Text == "I") {
		return i
	}
	return end
}

// endsName holds for the number that closes "Apollo 11" or "San Francisco 49ers".
func (c *chunker) endsName(i int) bool {
	w, last := c.word(i), c.word(i-1)
	if !w.is(hasDigit) || last.is(month) {
		return false
	}
	if digits, ok := strings.CutSuffix(w.Text, "ers"); ok {
		return allDigits(digits)
	}
	if len(w.Text) > 3 || !allDigits(w.Text) || c.tag(i-1) == ADJ {
		return false
	}
	next := c.word(i + 1)
	return !c.tagIn(i+1, 1<<NOUN|1<<PROPN|1<<ADJ|1<<NUM|1<<SYM) && !next.is(unitStart|scale|month) &&
		next.Text != "-" && next.Text != "–" && next.Text != "to"
}

// afterTitle returns where a person's own name starts within [start, end):
// after "President" in "U.S. President Barack Obama", or else at start.
func (c *chunker) afterTitle(start, end int) int {
	if c.word(end - 1).is(nameEnding | takesOf | opensWithOf | title) {
		return start
	}
	own := start
	for i := start; i < end-1 && c.word(i).is(capitalised); i++ {
		w, next := c.word(i), c.word(i+1)
		if w.is(title) || w.is(nameLikeTitle) && (i == own || c.tag(i-1) == ADJ || c.word(i-1).usage.usual == NOUN) {
			if !next.is(capitalised) || next.is(function) && !next.is(initial) {
				break
			}
			own = i + 1
		}
	}
	// "Major League Baseball" goes on with an ordinary word, and "Queen Victoria"
	// or "Lady Gaga" is not known by the one word left.
	if c.word(own).is(takesOf) || c.word(own-1).is(nameLikeTitle) && (end-own == 1 || c.isOrdinary(c.word(own))) {
		return start
	}
	return own
}

// isOrdinary holds for a known noun or adjective, or the plural of one.
func (c *chunker) isOrdinary(w *Word) bool {
	tags := w.usage.tags | c.tagger.lexicon[strings.TrimSuffix(w.Lower, "s")].tags
	return tags&(1<<NOUN|1<<ADJ) != 0
}
