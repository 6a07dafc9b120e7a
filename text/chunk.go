package text

import "strings"

// maxPhraseTokens is the longest phrase kept. Longer ones are headlines in title
// case, or lists that have lost their commas.
const maxPhraseTokens = 9

// chunker finds the phrases of one tagged sentence, from left to right. Its
// methods named ...End return where a thing that starts at i ends, or i if none
// starts there.
type chunker struct {
	tokens  []Token
	tagger  *Tagger
	phrases []Phrase
}

func chunk(phrases []Phrase, tokens []Token, tagger *Tagger) []Phrase {
	if !readable(tokens) {
		return phrases
	}
	c := chunker{tokens, tagger, phrases}
	for i := 0; i < len(tokens); {
		i = max(c.phraseAt(i), i+1)
	}
	return c.phrases
}

func (c *chunker) word(i int) *Word {
	if uint(i) >= uint(len(c.tokens)) {
		return c.tagger.edge
	}
	return c.tokens[i].Word
}

// tag is PUNCT beyond the ends of the sentence.
func (c *chunker) tag(i int) Tag {
	if uint(i) >= uint(len(c.tokens)) {
		return PUNCT
	}
	return c.tokens[i].Tag
}

func (c *chunker) tagIn(i int, set tagSet) bool { return set.has(c.tag(i)) }

func (c *chunker) add(kind Kind, start, core, end int) int {
	if end-start <= maxPhraseTokens {
		c.phrases = append(c.phrases, Phrase{int32(start), int32(core), int32(end), kind})
	}
	return end
}

// phraseAt adds the phrases that start at i, and returns where to go on.
func (c *chunker) phraseAt(i int) int {
	w := c.word(i)
	if w.is(numeral) && (c.isBeforeChrist(i+1) || c.word(i+1).Text == "'s") {
		return i + 2 // "1200 BC" and "the 1980's" are neither counts nor dates that we can store
	}
	if w.is(month | day | year | isoDate) {
		if end, whole := c.dateEnd(i); whole {
			return c.add(Date, i, i, end)
		} else if end > i {
			return end
		}
	}
	if w.is(numeral|currency) && (!w.is(capitalised) || !c.word(i+1).is(capitalised)) {
		if end := c.numberEnd(i); end > i {
			return c.add(Number, i, i, end)
		}
	}
	name := c.nameEnd(i)
	if core, end := c.commonEnd(i, name); end > i {
		return c.add(Common, i, core, end)
	}
	if name > i {
		if start := c.afterTitle(i, name); start > i {
			i = c.add(Common, i, start-1, start)
		}
		return c.add(Proper, i, i, name)
	}
	if c.standsAsNoun(i) {
		return c.add(Common, i, i, i+1)
	}
	return i
}

// commonEnd finds modifiers followed by common nouns. The name that starts at i,
// if any, ends at name.
func (c *chunker) commonEnd(i, name int) (core, end int) {
	core = name
	if name > i {
		if c.word(name).Lower == "'s" && c.word(name+1).is(eponymHead) && !c.word(name+1).is(capitalised) &&
			(c.word(name+1).Lower != "law" || !c.isNoun(name+2)) {
			return name + 1, name + 2
		}
		// "the Welsh national team" is one phrase; "gave Wales new hope" is not.
		if !c.isNoun(name) && c.tag(name-1) != ADJ && c.tag(i-1) != DET {
			return i, i
		}
	}
	for core-i < maxPhraseTokens && !c.isNoun(core) {
		if end := c.nameEnd(core); end > core {
			core = end
		} else if c.isModifier(core, core > i) {
			core++
		} else {
			return i, i
		}
	}
	for end = core; c.isNoun(end); {
		end++
	}
	if end == core {
		return i, i
	}
	return core, end
}

func (c *chunker) isNoun(i int) bool {
	w := c.word(i)
	if !c.tagIn(i, 1<<NOUN|1<<PROPN) || !mayBeNoun(w) {
		return false
	}
	if c.tag(i+1) == ADJ && (strings.Contains(w.Text, "-") || strings.HasSuffix(w.Text, "ing")) && c.tagIn(i+2, 1<<NOUN) {
		return false // a modifier: "present-day Moldovan territory"
	}
	if w.is(hasCapital) {
		return c.opens(i) && !c.startsName(i)
	}
	// The tagger takes "drew" for a name, for writers on the web leave out capitals.
	return c.tag(i) == NOUN || !w.usage.tags.has(VERB)
}

func mayBeNoun(w *Word) bool {
	return w.is(lettered) && !w.is(function|timeWord|nonLatin|numeral|derived) && len(w.Text) > 1 &&
		!strings.HasSuffix(w.Text, ".") && (!w.is(hasDigit) || strings.Contains(w.Text, "-"))
}

// isModifier holds for an adjective, and for a participle where no verb can stand.
func (c *chunker) isModifier(i int, afterModifier bool) bool {
	w := c.word(i)
	if !w.is(lettered) || w.is(function|quantifier|nonLatin) {
		return false
	}
	switch c.tag(i) {
	case ADJ:
		return true
	case NOUN, PROPN:
		return w.is(derived) || c.tag(i+1) == ADJ && mayBeNoun(w)
	case VERB:
		if afterModifier && c.tag(i-1) == ADJ || c.isArticle(i-1) {
			return isParticiple(w)
		}
		return c.tag(i-1) == ADP && strings.HasSuffix(w.Lower, "ed")
	}
	return false
}

func (c *chunker) isArticle(i int) bool {
	switch c.word(i).Lower {
	case "a", "an", "the", "its", "their", "his":
		return true
	}
	return false
}

func isParticiple(w *Word) bool {
	return strings.HasSuffix(w.Lower, "ed") || strings.HasSuffix(w.Lower, "ing") || strings.HasSuffix(w.Lower, "en")
}

// standsAsNoun holds for a word that was not tagged as a noun, but can be one and
// stands alone where one belongs: "boxing and cycling", "mint, basil and olive".
func (c *chunker) standsAsNoun(i int) bool {
	w := c.word(i)
	if !c.tagIn(i, 1<<VERB|1<<ADJ|1<<ADV|1<<INTJ) || !mayBeNoun(w) || w.is(quantifier) {
		return false
	}
	gerund := c.tag(i) == VERB && len(w.Lower) > len("bring") && strings.HasSuffix(w.Lower, "ing") && w.Lower != "including"
	unknown := w.usage.tags == 0 && !strings.HasSuffix(w.Lower, "ed") && !strings.HasSuffix(w.Lower, "ly")
	if !gerund && !unknown && !w.usage.tags.has(NOUN) {
		return false
	}
	if c.tag(i+1) == AUX && (i == 0 || c.isArticle(i-1)) {
		return true
	}
	if !c.tagIn(i+1, 1<<PUNCT|1<<CCONJ|1<<AUX) || c.word(i+1).Text == `"` || c.word(i+1).Text == ":" {
		return false
	}
	if c.tag(i-1) != CCONJ && c.word(i-1).Text != "," {
		opensList := c.word(i-1).Lower == "including" || c.word(i-2).Lower == "such" && c.word(i-1).Lower == "as"
		return opensList && !c.modifiesLater(i) || gerund && (i == 0 || c.tagIn(i-1, 1<<ADP|1<<SCONJ|1<<VERB|1<<DET))
	}
	// In a list, it is a noun if the item before it was.
	item := i - 1
	if c.word(item-1).Text == "," {
		item--
	}
	if len(c.phrases) == 0 || c.modifiesLater(i) {
		return false
	}
	before := c.phrases[len(c.phrases)-1]
	return int(before.End) == item && before.Kind == Common
}

// modifiesLater holds for the first adjective of "social and economic reform".
func (c *chunker) modifiesLater(i int) bool {
	return c.tag(i) == ADJ && c.tag(i+2) == ADJ && c.word(i+1).Text != "."
}

// dateEnd finds a date. One without a year is not whole: it makes no phrase, but
// neither is it a number and a name.
func (c *chunker) dateEnd(i int) (end int, whole bool) {
	w := c.word(i)
	switch {
	case w.is(isoDate):
		// "2004-05" is a season more often than a month.
		if len(w.Text) < len("1/1/2000") {
			return i, false
		}
		return i + 1, true
	case w.is(year):
		counts := c.numberEnd(i) > i+1 && !c.word(i+1).is(capitalised) ||
			c.isNoun(i+1) && c.tag(i-1) != DET && c.word(i-1).Lower != "in" &&
				Singulars(c.word(i+1).Lower) != nil
		if counts {
			return i, false
		}
		return i + 1, true
	case w.is(month):
		if end = i + 1; c.word(end).is(day) {
			end++
		}
	default:
		if end = i + 1; c.word(end).Text == "of" {
			end++
		}
		if !c.word(end).is(month) {
			return i, false
		}
		end++
	}
	last := end
	if s := c.word(last).Text; s == "," || s == "of" {
		last++
	}
	if y := c.word(last); y.is(year) || len(y.Text) == 3 && allDigits(y.Text) && end > i+1 && !c.isNoun(last+1) {
		if _, ok := ParseDate(c.join(i, last+1)); ok {
			return last + 1, !c.isBeforeChrist(last + 1)
		}
	}
	if end == i+1 {
		return i, false
	}
	return end, false
}

func (c *chunker) isBeforeChrist(i int) bool { return c.word(i).is(era) && c.word(i).Lower[0] == 'b' }

// numberEnd finds a number with its currency sign, scale and unit.
func (c *chunker) numberEnd(i int) int {
	end := i
	if c.word(i).is(currency) {
		end++
	}
	w := c.word(end)
	if !w.is(numeral) && (end == i || !w.is(hasDigit)) {
		return i
	}
	for end++; c.word(end).is(scale) && !w.is(measure) && end-i < 4; {
		end++
	}
	if c.word(end).is(unitStart) && !w.is(measure) {
		for last := min(end+maxUnitWords, len(c.tokens)); last > end; last-- {
			if units[strings.ToLower(c.join(end, last))] != "" && c.isNumber(i, last) {
				return last
			}
		}
	}
	// A bare "one" is mostly a pronoun.
	if end == i+1 && w.Lower == "one" || end > i+1 && !c.isNumber(i, end) {
		return i
	}
	return end
}

func (c *chunker) isNumber(start, end int) bool {
	_, ok := ParseNumber(c.join(start, end))
	return ok
}

func (c *chunker) join(start, end int) string {
	s := c.word(start).Text
	for i := start + 1; i < end; i++ {
		s += " " + c.word(i).Text
	}
	return s
}

// readable is false for a sentence in capitals or in another language, where
// neither case nor tags mean what the chunker takes them to. Anything shorter
// than a clause, such as a table cell, gets the benefit of the doubt.
func readable(tokens []Token) bool {
	var words, shouted, otherScript, small, known, english, foreign, commas int
	for i := range tokens {
		w := tokens[i].Word
		switch {
		case w.Text == ",":
			commas++
			continue
		case !w.is(lettered):
			continue
		case w.is(nonLatin):
			otherScript++
		case !w.is(hasSmall):
			shouted++
		case w.is(foreignFunction) && !w.is(capitalised):
			foreign++
		case w.is(function) && len(w.Text) > 1:
			english++
		case !w.is(capitalised):
			if small++; w.usage.tags != 0 {
				known++
			}
		}
		words++
	}
	const clause = 5
	isList := commas*3 >= words
	switch {
	case words < clause:
		return true
	case shouted == words:
		return commas*2 >= words
	case otherScript*2 > words && english < 2:
		return false
	case known*2 > small:
		return true
	}
	return (foreign <= english || foreign < 2 || small == 0) && (english > 0 || small < clause-1 || isList)
}
