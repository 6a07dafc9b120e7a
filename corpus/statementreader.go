package corpus

import (
	"strings"

	"nell/text"
)

var (
	// transparentNouns pass their place on: "a kind of cheese" is a cheese.
	transparentNouns = wordSet(`kind type sort form species subspecies genus family variety breed style class
		group order name term word subfamily superfamily suborder genre branch example`)
	// collectiveNouns do so only to a plural: "a group of birds".
	collectiveNouns = wordSet("group order class")
	vagueNouns      = wordSet(`thing one part name term word example kind type sort form way member number other
		result lot use case time year problem issue factor item note total title place home source subject
		first second third last same list link category page section feature addition exception`)
	namingVerbs = wordSet("called named known termed")
)

// statementReader finds the statements of one sentence.
type statementReader struct {
	*sentence
	snapshot *Snapshot
	found    []Statement
}

func (r *statementReader) read() {
	var buffer [16]int
	for k := 0; k < len(r.mentions); k++ {
		m := r.mentions[k]
		if m.flags&literal != 0 {
			continue
		}
		if d := &r.snapshot.docs[r.doc]; m.flags&subject != 0 && r.rank == 0 && d.qualifier != NoName && r.snapshot.Kind(d.qualifier) == text.Common &&
			strings.HasSuffix(d.labels.at(d.record().title), ")") {
			r.found = append(r.found, Statement{Name: m.name, Noun: d.qualifier, Form: Qualifier, site: r.first + int32(k)})
		}
		r.predication(k)
		if m.flags&anaphor != 0 {
			continue
		}
		if m.flags&common != 0 {
			r.instances(k, buffer[:])
			r.compound(k)
		}
		r.others(r.list(buffer[:], k))
	}
}

func (r *statementReader) add(name, noun int, form Form) {
	n := r.mentions[noun]
	if n.flags&(common|anaphor) != common || r.mentions[name].flags&literal != 0 || r.word(int(n.end)) == wPossessive ||
		vagueNouns[r.snapshot.names.texts[n.name]] || !r.asserted(int(max(n.start, r.mentions[name].start))) {
		return
	}
	r.found = append(r.found, Statement{Name: r.mentions[name].name, Noun: n.name, Form: form, site: r.first + int32(name)})
}

// predication reads "X is a river" and "X, a river".
func (r *statementReader) predication(k int) {
	m, i := r.mentions[k], r.after(k)
	opening := m.flags&subject != 0 && r.rank <= 1
	if opening {
		// Other names and asides may stand between a document's subject and its verb.
		for i < len(r.tokens) && !isCopula(r.lower(i)) && (r.word(r.after(k)) == wComma || r.word(r.after(k)) == wOr || r.tag(i) != text.VERB && m.flags&anaphor == 0) {
			i = r.afterAside(i + 1)
		}
		if i == len(r.tokens) {
			i = r.after(k)
		}
	}
	governed := !opening && (r.tag(r.before(k)) == text.ADP || r.tag(r.before(k)) == text.VERB || r.tag(r.before(k)) == text.CCONJ)
	possessive := m.flags&anaphor != 0 && r.tag(i) != text.AUX && r.tag(i) != text.ADV
	switch {
	case possessive:
	case isCopula(r.lower(i)) && !governed:
		form, noun := Copula, m.flags&(common|subject) == common
		switch {
		case noun && (r.before(k) >= 0 || r.rank > 0 && m.core > m.start):
			return
		case noun && r.rank > 0 && r.word(0) == wThe:
			form = Generic
		case opening && r.rank == 0:
			form = Definition
		}
		r.predicate(k, i+1, form)
	case r.word(i) == wComma && m.flags&common == 0 && (r.word(i+1).isArticle() || r.lower(i+1) == "one") && r.word(r.before(k)) != wComma:
		r.predicate(k, i+1, Apposition)
	}
}

// predicate adds the class nouns of the noun phrase at token i.
func (r *statementReader) predicate(k, i int, form Form) {
	for r.tag(i) == text.ADV {
		i++
	}
	noun := r.nounFrom(k, i)
	if noun < 0 || r.tag(i) != text.DET && r.lower(i) != "one" && r.tag(i) != text.PROPN && r.lower(i-1) != "are" && r.lower(i-1) != "were" {
		return
	}
	// "The Nile, the Congo basin and ..." is a list.
	if next, _ := r.nextItem(noun); form == Apposition && next >= 0 && r.word(i) == wThe {
		return
	}
	for range 2 {
		if inner := r.throughTransparent(noun); inner >= 0 {
			noun = inner
		}
	}
	for n := 0; noun >= 0 && n < 5; n++ {
		r.add(k, noun, form)
		next, _ := r.nextItem(noun)
		if form == Apposition || next >= 0 && (r.tag(r.after(next)) == text.AUX || r.word(int(r.mentions[next].start)-1) == wThe && r.word(r.after(noun)) == wComma) {
			return
		}
		noun = next
	}
}

// nounFrom returns the common noun that heads the phrase at token i, past its
// modifiers and "one of the", or -1.
func (r *statementReader) nounFrom(k, i int) int {
	for k++; k < len(r.mentions); k++ {
		m := r.mentions[k]
		if int(m.start) < i {
			continue
		}
		for ; i < int(m.start); i++ {
			switch r.tag(i) {
			case text.DET, text.ADJ, text.ADV, text.NUM, text.PROPN, text.CCONJ, text.PART, text.NOUN:
			case text.ADP:
				if r.lower(i) != "of" || r.tag(i-1) != text.NUM && r.lower(i-1) != "one" && r.lower(i-1) != "any" {
					return -1
				}
			case text.PUNCT:
				if r.tag(i-1) != text.ADJ && r.lower(i) != "-" && r.word(i) != wQuote {
					return -1
				}
			case text.VERB:
				if before := r.tag(i - 1); before != text.DET && before != text.ADJ && before != text.ADV && before != text.PUNCT {
					return -1
				}
			default:
				return -1
			}
		}
		// The phrase goes on in "an ice hockey left wing" and "Peru's capital".
		next := r.tag(int(m.end))
		goesOn := r.word(int(m.end)) == wPossessive || r.lower(int(m.end)) == "-" ||
			k+1 < len(r.mentions) && r.mentions[k+1].start == m.end && r.mentions[k+1].flags&common != 0 && next != text.VERB
		if m.flags&(common|anaphor) == common && !goesOn {
			return k
		}
		if i = int(m.end); m.flags&literal == 0 && !goesOn && next != text.ADJ {
			return -1
		}
	}
	return -1
}

// throughTransparent returns the "cheese" of "a kind of cheese", or -1.
func (r *statementReader) throughTransparent(noun int) int {
	head, i := LastWord(r.snapshot.names.texts[r.mentions[noun].name]), r.after(noun)
	if !transparentNouns[head] {
		return -1
	}
	if r.lower(i) == "given" || r.lower(i) == "used" {
		i++
	}
	if w := r.lower(i); w != "of" && (w != "for" && w != "to" || !vagueNouns[head]) {
		return -1
	}
	inner := r.nounFrom(noun, i+1)
	if inner >= 0 && collectiveNouns[head] && !r.plural(inner) {
		return -1
	}
	return inner
}

func (r *statementReader) plural(k int) bool {
	m := r.mentions[k]
	return !strings.HasSuffix(r.snapshot.names.texts[m.name], r.lower(int(m.end)-1))
}

// instances reads the forms in which the class noun k comes first.
func (r *statementReader) instances(k int, buffer []int) {
	end := int(r.mentions[k].end)
	i := end
	if r.word(i) == wComma || r.word(i) == wOpen {
		i++
	}
	form, plural := Forms, r.plural(k)
	switch w := r.lower(i); {
	case w == "such" && r.lower(i+1) == "as":
		form, i = Example, i+2
	case w == "like" && plural || w == "as" && r.lower(int(r.mentions[k].start)-1) == "such":
		form, i = Example, i+1
	case plural && (w == "including" || w == "include" || w == "especially" || w == "particularly" || w == "notably" || w == ":" || w == "namely" || w == "e.g."):
		form, i = Inclusion, i+1
	case namingVerbs[w]:
		if form, i = Called, i+1; r.lower(i) == "as" {
			i++
		}
	case w == "of" && i == end && r.word(int(r.mentions[k].start)-1) == wThe:
		form, i = Of, i+1
	case i == end:
		form = Title
	}
	first := r.startingAt(k, i)
	if form == Forms || first < 0 {
		return
	}
	if (form == Title || form == Of) && (r.mentions[first].flags&common != 0 || int(r.mentions[first].start) != i) {
		return
	}
	items := r.list(buffer, first)
	if (form == Title || form == Of || form == Called) && !plural {
		items = items[:1]
	} else if form == Of && len(items) == 1 {
		return // "the cities of France"
	}
	// With no verb in "Birds such as the owl and the curlew nest here", the last item has swallowed it.
	if last := r.mentions[items[len(items)-1]]; plural && k == 0 && last.end-last.start > 1 && last.flags&common != 0 && !r.hasVerb() {
		items = items[:len(items)-1]
	}
	// In "the diet of animals such as ...", the last noun is usually the class.
	for _, item := range items {
		if next := r.lower(int(r.mentions[item].end)); next != "'s" && (next != "of" || r.mentions[item].flags&common == 0) {
			r.add(item, k, form)
		}
	}
}

// others reads "X, Y and other rivers".
func (r *statementReader) others(items []int) {
	last := items[len(items)-1]
	i := r.after(last)
	if r.word(i) == wComma {
		i++
	}
	if r.word(i) != wAnd && r.word(i) != wOr {
		return
	}
	if i++; r.word(i+1) == wOther {
		i++
	}
	if r.word(i) == wOther {
		if noun := r.nounFrom(last, i); noun >= 0 {
			if inner := r.throughTransparent(noun); inner >= 0 {
				noun = inner
			}
			r.add(items[0], noun, Other)
		}
	}
}

// compound reads "the Aube river", where the name is no mention of its own.
func (r *statementReader) compound(k int) {
	m := r.mentions[k]
	if m.end-m.start < 2 || r.word(int(m.start)-1) != wThe || r.plural(k) || r.tag(int(m.end)-2) == text.NOUN {
		return
	}
	name, noun := r.snapshot.Exact(r.spelling(int(m.start), int(m.end)-1)), r.snapshot.Head(m.name)
	if name != NoName && r.snapshot.Kind(name) == text.Proper && !vagueNouns[r.snapshot.names.texts[noun]] {
		r.found = append(r.found, Statement{Name: name, Noun: noun, Form: Compound, site: r.first + int32(k)})
	}
}

// spelling returns the tokens [from, to) as they were written.
func (t *sentence) spelling(from, to int) string {
	s := t.source.words.at(t.tokens[from].word())
	for _, token := range t.tokens[from+1 : to] {
		if token.spaced() {
			s += " "
		}
		s += t.source.words.at(token.word())
	}
	return s
}
