package corpus

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"nell/text"
)

// maxBetween is the longest pattern between two arguments, once generalised.
const maxBetween = 7

// describe builds the four matrices.
func (p *Pairs) describe(ctx context.Context, patterns []string) error {
	var seeds []seedPattern
	for _, pattern := range patterns {
		if c := compile(pattern); len(c.slots) == 2 {
			seeds = append(seeds, c)
		}
	}
	var err error
	build := func(extract extractor) (m *Matrix) {
		if err == nil {
			m, err = p.snapshot.newMatrix(ctx, len(p.All), 1, extract, p.quote)
		}
		return m
	}
	p.Patterns = build(p.eachMeeting(func(m meeting, out *sink) { p.patterns(m, seeds, out) }))
	p.Wrappers = build(p.eachMeeting(p.wrappers))
	p.Shapes = build(p.eachMeeting(p.shapes))
	p.Company = build(p.company())
	return err
}

func (p *Pairs) eachMeeting(describe func(meeting, *sink)) extractor {
	return func(row int32, out *sink) {
		for i := p.starts[row]; i < p.starts[row+1]; i++ {
			out.at(i, p.snapshot.docOfSite(p.meetings[i].subject))
			describe(p.meetings[i], out)
		}
	}
}

// argument is a mention as one side of a pattern.
type argument struct {
	k     int
	words []word // its slot, and the noun that it modifies, if it does
}

// arguments returns the two sides of a meeting in the sentence of its object, in
// the order of the text.
func (t *sentence) arguments(m meeting) (a, b argument) {
	a, b = argument{int(m.subject - t.first), []word{wArg1}}, argument{int(m.object - t.first), []word{wArg2}}
	if m.how == asModifier || m.how == asDemonym {
		b.words = append(b.words, t.word(int(t.mentions[b.k].end)-1))
	}
	if a.k > b.k {
		return b, a
	}
	return a, b
}

func (p *Pairs) patterns(m meeting, seeds []seedPattern, out *sink) {
	if m.how == inTitle {
		out.label("title: arg1 , arg2")
	}
	if m.how >= inTitle {
		return
	}
	t := p.snapshot.sentence(p.snapshot.mentions[m.object].sentence)
	a, b := t.arguments(m)
	if !t.asserted(int(t.mentions[b.k].start)) {
		return
	}
	if m.how == onPage {
		out.words(t.approach([]word{wArg1, wEdge, wGap}, -1, b)...)
		return
	}
	for i := range seeds {
		if seeds[i].slots[0] == a.words[0] && m.how == inSentence && t.matches(&seeds[i], a.k, b.k) {
			out.label(seeds[i].key)
		}
	}
	t.pairPatterns(a, b, out)
}

// pairPatterns emits what stands between a and the later b; and, if a is what
// the sentence is about, what stands around b however far away that is.
func (t *sentence) pairPatterns(a, b argument, out *sink) {
	firstA, lastA := t.listAround(a.k)
	firstB, _ := t.listAround(b.k)
	if firstA == firstB {
		// "Lyon, France, and Turin, Italy" keeps its neighbours' commas.
		if b.k == a.k+1 && t.word(t.after(a.k)) == wComma {
			out.words(slices.Concat(a.words, []word{wComma}, b.words, []word{wComma, wGap})...)
		} else {
			out.words(slices.Concat(a.words, []word{wAnd}, b.words)...)
		}
		return
	}
	between := t.generalise(append(out.buffer[:0], a.words...), lastA, firstB)
	if out.buffer = append(between, b.words...); len(between)-len(a.words) <= maxBetween {
		out.words(out.buffer...)
		// A bare preposition or comma says more with the noun before it.
		if k := firstA - 1; len(between) <= 2 && k >= 0 && t.mentions[k].flags&common != 0 && t.before(firstA) <= int(t.mentions[k].end) {
			out.words(append(t.generalise([]word{t.word(int(t.mentions[k].end) - 1)}, k, firstA), out.buffer...)...)
		}
	}
	if m := t.mentions[a.k]; m.flags&(subject|anaphor) == 0 && t.before(firstA) >= 0 {
		return
	}
	lead := append(slices.Clone(a.words), wGap)
	b.k, firstB = firstB, b.k
	out.words(t.approach(lead, a.k, b)...)
	if after := t.reach(nil, t.after(firstB), +1); len(after) > 1 && len(b.words) == 1 {
		out.words(slices.Concat(lead, b.words, after)...)
	}
	// The verb too, where it is further back than the approach reaches.
	for i := int(t.mentions[b.k].start) - 1; i >= int(t.mentions[a.k].end); i-- {
		if t.tag(i) == text.VERB && startsSmall(t.spelling(i, i+1)) {
			out.words(slices.Concat(lead, []word{t.word(i), wGap}, b.words)...)
			break
		}
	}
}

// approach appends the words that lead up to b, from the last content word after
// mention from, and then b. Names on the way count as one: "town in NAME , arg2".
func (t *sentence) approach(words []word, from int, b argument) []word {
	all := t.generalise(nil, from, b.k)
	start := len(all) - 1
	for start > 0 && (all[start] < wDoubt || linkWords[t.lexicon.texts[all[start]]]) && len(all)-start < maxContextTokens {
		start--
	}
	return append(append(words, all[max(0, start):]...), b.words...)
}

var linkWords = wordSet("of in on at to by for from with into near 's is was are were as")

// generalise appends the words between mentions from (or the start, if it is
// -1) and to, without articles, modifiers and asides. A noun phrase becomes its
// head, and a name, or several in a row, NAME.
func (t *sentence) generalise(words []word, from, to int) []word {
	i, end := 0, int(t.mentions[to].start)
	if from >= 0 {
		i = int(t.mentions[from].end)
	}
	for k := from + 1; i < end; {
		if past := t.afterAside(i); past > i && past <= end {
			i = past
			continue
		}
		for k < to && int(t.mentions[k].start) < i {
			k++
		}
		w, tag := t.general(i), t.tag(i)
		if m := t.mentions[k]; k < to && int(m.start) == i && m.flags&anaphor == 0 {
			i, tag = int(m.end)-1, text.NOUN
			if w = t.word(i); m.flags&literal != 0 {
				w = wNumber
			} else if m.flags&common == 0 {
				w = wName
			}
		}
		i++
		n := len(words)
		switch {
		case tag == text.DET || tag == text.ADV || w == wQuote:
		case tag == text.ADJ && t.tag(i) != text.ADP:
		case w == wName && n >= 2 && words[n-1] == wComma && words[n-2] == wName:
			words = words[:n-1]
		default:
			words = append(words, w)
		}
	}
	return words
}

func (p *Pairs) wrappers(m meeting, out *sink) {
	if m.how != inRow {
		return
	}
	s := p.snapshot
	a, b := &s.grids.columns[s.grids.cells[^m.subject].column], &s.grids.columns[s.grids.cells[^m.object].column]
	first, second := strings.ToLower(s.header(a)), strings.ToLower(s.header(b))
	switch {
	case s.path(a) == fieldsPath && first == "":
		out.label("page arg1 , field “" + second + "” arg2")
	case s.path(a) == fieldsPath:
		out.label("page arg2 , field “" + first + "” arg1")
	default:
		out.label(fmt.Sprintf("arg1 in %s , arg2 in column %d", s.wrapper(a), int(b.index)-int(s.docs[b.doc].grids[b.grid].column)+1))
		if first != "" && second != "" {
			out.label("column “" + first + "” arg1 , column “" + second + "” arg2")
		}
	}
}

func (p *Pairs) shapes(m meeting, out *sink) {
	if m.how != inName {
		return
	}
	before, after, _ := strings.Cut(" "+p.snapshot.Text(m.Subject)+" ", " "+p.snapshot.Text(m.Object)+" ")
	shape := "arg2"
	if before != "" {
		shape = "… " + shape
	}
	if after != "" {
		shape += " …"
	}
	out.label("arg1 is spelt “ " + shape + " ”")
}

// company ranks each pair, by its meetings, among those of its subject and among
// those of its object.
func (p *Pairs) company() extractor {
	type tally struct{ sum, most int32 }
	bySubject, byObject := map[Name]tally{}, map[Name]tally{}
	for row, pair := range p.All {
		n, s, o := p.Meetings(int32(row)), bySubject[pair.Subject], byObject[pair.Object]
		bySubject[pair.Subject], byObject[pair.Object] = tally{s.sum + n, max(s.most, n)}, tally{o.sum + n, max(o.most, n)}
	}
	rank := func(n int32, t tally) string {
		switch {
		case n == t.sum:
			return "only"
		case 2*n > t.sum:
			return "mostly"
		case n == t.most && n > 1:
			return "most often"
		case 8*n > t.sum:
			return "often"
		case 40*n > t.sum:
			return "sometimes"
		}
		return "seldom"
	}
	return func(row int32, out *sink) {
		pair, n := p.All[row], p.Meetings(row)
		out.at(p.starts[row], 0)
		out.label("arg1 is " + rank(n, bySubject[pair.Subject]) + " named with arg2 , and arg2 " + rank(n, byObject[pair.Object]) + " with arg1")
	}
}
