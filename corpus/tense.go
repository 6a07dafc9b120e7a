package corpus

import (
	"slices"
	"strings"

	"nell/text"
)

// Tense is what a sentence says of when a relation holds.
type Tense uint8

// The tenses.
const (
	Untensed  Tense = iota // "Bonn, the capital of"
	Present                // "is the capital of", "has been the capital since 1990"
	Event                  // "was founded in": it happened, and may hold still
	Begun                  // "became the capital in 1949"
	Preterite              // "was the capital of", which a story says of the present one too
	Ended                  // "was the capital until 1990", "the former capital of"
)

// When is a tense with the dates that go with it, as text.ParseDate spells them.
type When struct {
	Tense       Tense
	From, Until string
}

var (
	presentAuxiliaries = wordSet("is are am has have does do 's")
	pastAuxiliaries    = wordSet("was were had did")
	irregularPasts     = wordSet("became held led won ran went made took left sat stood lay began kept spent wrote built taught sold bought")
	// startVerbs begin a state, at the date that "in" or "on" gives.
	startVerbs = wordSet("became become moved relocated joined appointed elected named made")
	// stateParticiples are passive in form only.
	stateParticiples = wordSet("based located headquartered situated married owned employed")
	endAdverbs       = wordSet("formerly previously once originally")
	formerWords      = wordSet("former erstwhile onetime one-time ex")
	clauseOpeners    = wordSet("and but that which who then")
	untilWords       = wordSet("until till")
	rangeWords       = wordSet("to until till through – — -")
)

// when reads the time of what joins mention a to the later mention b. It takes
// only what can belong to nothing else: a date that stands right after b, after
// the last verb before b, or at the start of a sentence that has no other verb.
func (t *sentence) when(a, b int) (w When) {
	lo, hi := int(t.mentions[a].end), int(t.mentions[b].start)
	tense, last, finite := t.tenseBetween(lo, hi)
	// Without a verb, only a noun in apposition has a time: "Bonn, capital of Germany until 1990".
	if last < 0 && (b != a+2 || t.word(t.after(a)) != wComma) && !t.formerRole(a, b) {
		return w
	}
	if last >= 0 && !t.direct(a, b, last) {
		if tense == Present {
			w.Tense = Present
		}
		return w
	}
	w.Tense = tense
	from := max(lo, last+1)
	starts := last >= 0 && startVerbs[t.lower(last)]
	for i := from; i < hi; i = t.afterAside(i + 1) {
		t.readDates(&w, i, starts)
	}
	next := t.afterArgument(b)
	if t.word(next) == wComma && last >= 0 && t.lower(next+1) != "from" {
		next++
	}
	t.readDates(&w, next, starts)
	if finite == 1 && t.opensWithDate(a) {
		t.readDates(&w, 0, starts)
	}
	switch {
	case w.From != "" && w.Until != "" && text.CompareDates(w.From, w.Until) > 0:
		return When{Tense: tense}
	case t.formerRole(a, b) || last >= 0 && t.saysFormerly(max(lo, last-3), b):
		w.Tense = Ended
	case w.Until != "" && tense != Present:
		w.Tense = Ended
	case w.Tense != Ended && tense != Present && (starts || w.From != ""):
		w.Tense = Begun
	case w.Tense == Preterite && finite > 1:
		w.Tense = Event // a story goes on: "was founded in 1900 and played in"
	}
	return w
}

// maxComplement is how many noun phrases may stand between a verb and the argument that it dates.
const maxComplement = 2

var singlingWords = wordSet("first last only second third top")

// direct reports whether a is the subject of the verb at last, and b closely
// follows that. Otherwise the verb's time is that of something else.
func (t *sentence) direct(a, b, last int) bool {
	if before := t.before(a); t.tag(before) == text.ADP && t.lower(before) != "of" || t.tag(before) == text.VERB {
		return false
	}
	following := 0
	for _, m := range t.mentions[a+1 : b] {
		if int(m.start) > last && m.flags&literal == 0 {
			following++
		}
	}
	verbs := 0
	for i := t.afterAside(int(t.mentions[a].end)); i < int(t.mentions[b].start); i = t.afterAside(i + 1) {
		switch word, tag := t.lower(i), t.tag(i); {
		case tag == text.VERB || tag == text.AUX:
			// A later verb with a subject of its own, or a purpose: "wanted to be".
			own := t.tag(i-1) == text.PRON && !clauseOpeners[t.lower(i-1)] || tag == text.AUX && (t.tag(i-1) == text.PROPN || t.tag(i-1) == text.NOUN)
			if verbs++; verbs > 1 && (own || t.lower(i-1) == "to" && t.lower(i-2) != "used") {
				return false
			}
		case (word == "which" || word == "who") && verbs > 0 && (t.tag(i-1) == text.PROPN || t.tag(i-2) == text.PROPN && t.word(i-1) == wComma):
			return false
		case i > last && (singlingWords[word] || tag == text.ADJ && strings.HasSuffix(word, "est") || tag == text.SCONJ && !timeWords[word] && word != "as"):
			return false // "the largest city of" ends without the city leaving
		}
	}
	return following <= maxComplement
}

// tenseBetween returns the tense of the last finite verb in [lo, hi), the place
// of the last verb of any form or else -1, and how many are finite.
func (t *sentence) tenseBetween(lo, hi int) (tense Tense, last, finite int) {
	last = -1
	for i := t.afterAside(lo); i < hi; i = t.afterAside(i + 1) {
		if tag := t.tag(i); tag != text.VERB && tag != text.AUX {
			continue
		}
		before := i - 1
		for t.tag(before) == text.ADV && !clauseOpeners[t.lower(before)] {
			before--
		}
		word, helped := t.lower(i), last >= 0 && before == last
		switch last = i; {
		case helped:
			if tense == Preterite && t.tag(i) == text.VERB && isCopula(t.lower(before)) && !stateParticiples[word] {
				tense = Event
			}
			continue
		case presentAuxiliaries[word]:
			tense = Present
		case pastAuxiliaries[word]:
			tense = Preterite
		case t.tag(i) == text.AUX || t.tag(before) == text.PART || t.tag(before) == text.DET || strings.HasSuffix(word, "ing"):
			if tense == Preterite && t.lower(before-1) != "used" {
				tense = Event // "was the first to play in"
			}
			continue
		case strings.HasSuffix(word, "ed") || irregularPasts[word]:
			// In "is a club based in" and "Acme, based in", it is a participle.
			if (finite > 0 || t.word(before) == wComma && before == t.afterAside(lo)) && !clauseOpeners[t.lower(before)] {
				if tense == Preterite {
					tense = Event // "launched an appeal set by"
				}
				continue
			}
			tense = Preterite
		case finite > 0 && !strings.HasSuffix(word, "s"):
			continue
		default:
			tense = Present
		}
		finite++
	}
	return tense, last, finite
}

// afterArgument returns the token after mention k and what only completes it:
// "Germany's capital", "Bonn, Germany". It is past the end if k is in a list,
// whose dates may be those of the last item or of all together.
func (t *sentence) afterArgument(k int) int {
	if t.next[k] != 0 {
		return len(t.tokens)
	}
	i := t.after(k)
	if k+1 < len(t.mentions) && int(t.mentions[k+1].start) == i+1 {
		if flags := t.mentions[k+1].flags; t.word(i) == wPossessive || t.word(i) == wComma && flags&(common|literal) == 0 {
			return t.after(k + 1)
		}
	}
	return i
}

// opensWithDate reports whether no verb comes before mention k.
func (t *sentence) opensWithDate(k int) bool {
	for i := range int(t.mentions[k].start) {
		if tag := t.tag(i); tag == text.VERB || tag == text.AUX {
			return false
		}
	}
	return t.mentions[k].start > 1
}

// readDates reads the phrase at token i: "since 1990", "from 1949 to 1990",
// "until his death in 1990"; and "in 1990" after a verb that starts something.
func (t *sentence) readDates(w *When, i int, starts bool) {
	switch word := t.lower(i); {
	case untilWords[word]:
		if date, _ := t.dateAt(i + 1); date != "" {
			w.Until = date
			return
		}
		for j := i + 2; j < i+7 && w.Until == "" && t.tag(j) != text.PUNCT; j++ {
			if t.lower(j) == "in" || t.lower(j) == "on" || t.lower(j-1) == "end" {
				w.Until, _ = t.dateAt(j + 1)
			}
		}
		if w.Tense == Preterite && i > 0 {
			w.Tense = Ended
		}
	case word == "from" || word == "between" && w.Tense != Event:
		if from, until, ok := yearRange(t.lower(i + 1)); ok {
			w.From, w.Until = from, until
			return
		}
		from, end := t.dateAt(i + 1)
		if from == "" {
			return
		}
		until, _ := t.dateAt(end + 1)
		switch ranges := word == "from" && rangeWords[t.lower(end)] || word == "between" && t.word(end) == wAnd; {
		case ranges && until != "":
			w.From, w.Until = from, until
		case word == "from" && (!ranges || t.tag(end+1) != text.NUM):
			w.From = from
			t.readDates(w, end, false)
		}
	case word == "since" || starts && (word == "in" || word == "on"):
		if date, _ := t.dateAt(i + 1); date != "" {
			w.From = date
		}
	}
}

// dateAt returns the date that starts at token i, if one does, and its end.
func (t *sentence) dateAt(i int) (date string, end int) {
	if t.tag(i) != text.NUM && t.tag(i) != text.PROPN {
		return "", i
	}
	end = i + 1
	if k := slices.IndexFunc(t.mentions, func(m mention) bool { return int(m.start) == i && m.flags&literal != 0 }); k >= 0 {
		end = int(t.mentions[k].end)
	}
	if next := t.lower(end); t.tag(end) == text.NOUN || next == "bc" || next == "bce" || next == "b.c." {
		return "", i
	}
	date, _ = text.ParseDate(t.spelling(i, end))
	return date, end
}

// yearRange reads "1949-1990" and "1949–90".
func yearRange(word string) (from, until string, ok bool) {
	from, until, _ = strings.Cut(strings.ReplaceAll(word, "–", "-"), "-")
	if len(from) != 4 || len(until) != 2 && len(until) != 4 {
		return "", "", false
	}
	until = from[:4-len(until)] + until
	_, first := text.ParseDate(from)
	_, second := text.ParseDate(until)
	return from, until, first && second && from < until
}

// formerRole reports whether "former" qualifies the noun that joins a and b:
// "a, the former capital of b", "the former capital of a, b", "a's former capital
// b". In "a former mining town in b" it is not being in b that has ended.
func (t *sentence) formerRole(a, b int) bool {
	former := func(k int) bool {
		if k < 0 || k >= len(t.mentions) || t.mentions[k].flags&(common|anaphor) != common {
			return false
		}
		m := t.mentions[k]
		return (formerWords[t.lower(int(m.start))] || formerWords[t.lower(int(m.start)-1)]) && !strings.HasSuffix(t.lower(int(m.start)+1), "est") ||
			strings.HasPrefix(t.lower(int(m.start)), "ex-")
	}
	roleOf := func(k int) bool {
		return former(k-1) && t.lower(t.before(k)) == "of" && t.before(k) == int(t.mentions[k-1].end)
	}
	owns := func(k int) bool { return t.word(int(t.mentions[k].end)) == wPossessive && former(k+1) }
	return b > a+1 && roleOf(b) || b == a+1 && (roleOf(a) && t.tag(t.after(b)) != text.PROPN || owns(b)) || b == a+2 && owns(a)
}

// saysFormerly looks from token i to mention b for "formerly", "used to" or "no longer".
func (t *sentence) saysFormerly(i, b int) (said bool) {
	for ; i < int(t.mentions[b].start); i = t.afterAside(i + 1) {
		word, next := t.lower(i), t.lower(i+1)
		switch {
		case t.word(i) == wComma || t.word(i) == wAnd || word == "now" || word == "but" || aliasWords[word] || word == "named":
			said = false
		case endAdverbs[word] && t.tag(i) == text.ADV && next != "again" && next != "more", word == "no" && next == "longer":
			said = true
		case word == "used" && next == "to" && !isCopula(t.lower(i-1)):
			said = true
		}
	}
	return said
}
