package corpus

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"nell/text"
)

// phrase numbers a spelling across the segments, from 1.
type phrase int32

// phraseUse is what the whole corpus shows of one spelling.
type phraseUse struct {
	text    string
	inner   int32  // uses where its letter case is its own
	total   int32  // all uses, as a phrase or as the nouns of one
	small   phrase // the same without its first capital; -1 if unused, 0 until sought
	name    Name   // plus one; 0 until sought
	seenIn  int32  // the last document, plus one, that has an inner use
	titled  bool
	literal bool
	placed  bool // some title adds a place to it
}

// speller decides which spellings are one name: "Wolves" at the start of a
// sentence, "wolves" and "hungry wolf" are all "wolf", while "gray wolf", which
// has an article of its own, is a name too.
type speller struct {
	*Snapshot
	phrases []phraseUse
	byText  map[string]phrase
	// fullNames holds the document's longer names by their last word, for the
	// "Bellamy" that follows "Craig Bellamy".
	fullNames map[string]Name
	namesakes map[[2]phrase]bool
	homes     map[phrase]home
	// meant holds the namesake that the document last meant by a spelling.
	meant map[phrase]Name
}

// An adjective belongs to a name that is used this often, and makes up this
// share of its noun's uses ("prime minister", "solar system").
const (
	minTermUses  = 5
	minTermShare = 0.2
)

func newSpeller(s *Snapshot) *speller {
	size := 0
	for _, g := range s.segments {
		size += g.phrases.len() / 2
	}
	s.names.byText = make(map[string]Name, size/2)
	return &speller{
		Snapshot: s, phrases: make([]phraseUse, 1, size+1), byText: make(map[string]phrase, size), fullNames: map[string]Name{},
		meant: map[phrase]Name{},
	}
}

func (p *speller) phraseOf(g *source, local uint32) phrase {
	if g.phrase[local] == 0 {
		spelling := g.phrases.at(local)
		id, ok := p.byText[spelling]
		if !ok {
			id = phrase(len(p.phrases))
			p.byText[spelling] = id
			p.phrases = append(p.phrases, phraseUse{text: spelling, literal: spelling[0] < ' '})
		}
		g.phrase[local] = id
	}
	return g.phrase[local]
}

// recordsOf returns the stored mentions of a sentence.
func (p *speller) recordsOf(ref sentenceRef) (*source, []mentionRecord) {
	g := p.docs[ref.doc].source
	return g, g.mentionsOf(ref.index, ref.index+1)
}

func (p *speller) count(ctx context.Context) {
	for i, ref := range p.sentences[:len(p.sentences)-1] {
		if i&0xffff == 0 && ctx.Err() != nil {
			return
		}
		g, records := p.recordsOf(ref)
		for _, m := range records {
			id := p.phraseOf(g, m.phrase)
			use := &p.phrases[id]
			use.total++
			use.titled = use.titled || m.flags&subject != 0
			if m.flags&(initial|anaphor) == 0 {
				use.inner++
			}
			if m.corePhrase != m.phrase {
				id = p.phraseOf(g, m.corePhrase)
				p.phrases[id].total++
				p.phrases[id].inner++
			}
		}
	}
}

// nameMentions fills the snapshot's mentions, one document at a time.
func (p *speller) nameMentions(ctx context.Context) error {
	p.findNamesakes()
	p.mentions = make([]mention, 0, p.sentences[len(p.sentences)-1].mention)
	for i := range p.docs {
		if i&0xfff == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		d := &p.docs[i]
		end := d.sentence
		for ; p.sentences[end].doc == int32(i); end++ {
			g, records := p.recordsOf(p.sentences[end])
			for _, m := range records {
				if m.flags&(initial|anaphor) == 0 {
					p.phrases[g.phrase[m.corePhrase]].seenIn = int32(i) + 1
					p.phrases[g.phrase[m.phrase]].seenIn = int32(i) + 1
				}
			}
		}
		clear(p.fullNames)
		clear(p.meant)
		for k := d.sentence; k < end; k++ {
			p.nameSentence(d, k)
		}
		if q := d.record().qualifier; q != none {
			d.qualifier = p.nameOf(p.phraseOf(d.source, q))
		}
	}
	return nil
}

func (p *speller) nameSentence(d *docRef, k int32) {
	g, records := p.recordsOf(p.sentences[k])
	for i, r := range records {
		m := mention{sentence: k, start: r.start, core: r.core, end: r.end, flags: r.flags}
		id := g.phrase[r.phrase]
		if r.flags&initial != 0 {
			id = p.ownCase(id, p.sentences[k].doc+1, r.flags&common != 0)
		}
		if r.corePhrase != r.phrase && !p.isTerm(id, g.phrase[r.corePhrase]) {
			id = g.phrase[r.corePhrase]
		} else {
			m.core = m.start
		}
		m.name = p.nameOf(id)
		if m.flags &^= common; p.Kind(m.name) == text.Common {
			m.flags |= common
		}
		meant := false
		if p.phrases[id].placed {
			_, meant = p.meant[id]
		}
		switch {
		case m.flags&subject != 0 && d.subject != NoName && d.subject != m.name && p.elsewhere(id, g, records, i):
			m.flags &^= subject
		case m.flags&subject != 0 && d.subject != NoName:
			m.name = d.subject
		case m.flags&subject != 0:
			if q := d.record().qualifier; q != none {
				m.name = p.namesake(m.name, [2]phrase{g.phrase[r.phrase], g.phrase[q]})
			}
			d.subject, p.names.titled[m.name] = m.name, true
		case meant || p.phrases[id].placed && adjoin(records, i):
			m.name = p.placeName(m.name, id, g, records, i)
		case m.flags&(common|literal) == 0:
			m.name = p.inFull(m.name, id)
		}
		if p.mentions = append(p.mentions, m); i > 0 && adjoin(records, i-1) && p.wordAt(g, p.sentences[k], r.start-1) == wAnd {
			p.rejoin(p.mentions[len(p.mentions)-2:])
		}
	}
}

// rejoin gives both halves of "Trinidad and Tobago" the whole name, if some
// document is about that.
func (p *speller) rejoin(halves []mention) {
	a, b := &halves[0], &halves[1]
	if id := p.byText[p.names.texts[a.name]+" and "+p.names.texts[b.name]]; a.flags&(common|anaphor) == 0 && p.phrases[id].titled {
		a.name, a.end = p.nameOf(id), b.end
		*b = *a
	}
}

// ownCase drops a first capital that is due to its place alone. The document's
// own usage decides, else that of the corpus, else the tagger's guess.
func (p *speller) ownCase(id phrase, doc int32, guessCommon bool) phrase {
	use := &p.phrases[id]
	if use.small == 0 {
		use.small = p.variant(id, mapFirst(use.text, unicode.ToLower))
	}
	small := phraseUse{}
	if use.small > 0 {
		p.phrases[use.small].titled = p.phrases[use.small].titled || use.titled && use.inner == 0
		small = p.phrases[use.small]
	}
	switch {
	case use.seenIn == doc && small.seenIn != doc:
		return id
	case use.seenIn != doc && small.seenIn == doc, small.inner > use.inner:
		return use.small
	case use.inner > 0 || !guessCommon || !p.opensWithCommonWord(use.text):
		return id
	case use.small < 0:
		small = phraseUse{text: mapFirst(use.text, unicode.ToLower), total: use.total, titled: use.titled}
		use.small, p.byText[small.text] = phrase(len(p.phrases)), phrase(len(p.phrases))
		p.phrases = append(p.phrases, small)
	}
	return p.phrases[id].small
}

// opensWithCommonWord tells "Snowy owls" from "Alpine ibex" and "Wikipedia".
func (p *speller) opensWithCommonWord(spelling string) bool {
	first, _, several := strings.Cut(spelling, " ")
	if !several {
		return len(text.Singulars(strings.ToLower(first))) > 0 && len(capitals(first)) == 1
	}
	return p.inner(first) <= p.inner(strings.ToLower(first)) && len(capitals(first)) == 1 &&
		(p.inner(strings.ToLower(first)) > 0 || p.inner(first) == 0 && !strings.HasSuffix(first, "an") && !strings.HasSuffix(first, "ese"))
}

func (p *speller) inner(spelling string) int32 { return p.phrases[p.byText[spelling]].inner }

// variant returns the phrase of another spelling, or -1.
func (p *speller) variant(id phrase, spelling string) phrase {
	if other, ok := p.byText[spelling]; ok && other != id {
		return other
	}
	return -1
}

func (p *speller) isTerm(whole, core phrase) bool {
	use := &p.phrases[whole]
	return use.titled || use.total >= minTermUses && float64(use.total) >= minTermShare*float64(p.phrases[core].total)
}

// nameOf merges a plural with its singular, and "Bald Eagle" with "bald eagle".
func (p *speller) nameOf(id phrase) Name {
	use := &p.phrases[id]
	if use.name != 0 {
		return use.name - 1
	}
	spelling := use.text
	if last := LastWord(spelling); !use.literal && startsSmall(last) && !strings.Contains(spelling, " of ") {
		spelling = strings.TrimSuffix(spelling, last) + p.singular(last)
	} else if !use.literal && last != spelling {
		if small := p.variant(id, strings.ToLower(spelling)); small > 0 && p.phrases[small].inner >= max(2, use.inner) {
			use.name = p.nameOf(small) + 1
			return use.name - 1
		}
	}
	use.name = p.names.intern(spelling) + 1
	return use.name - 1
}

// singular returns the singular of a word that the corpus uses in both numbers,
// or whose singular is beyond doubt.
func (p *speller) singular(word string) string {
	singulars := text.Singulars(word)
	best, uses := word, p.phrases[p.byText[word]].total/50
	for _, s := range singulars {
		if n := p.phrases[p.byText[s]].total; n > uses {
			best, uses = s, n
		}
	}
	if best == word && len(singulars) > 0 && uses == 0 && p.phrases[p.byText[word]].total < 5 &&
		!slices.ContainsFunc([]string{"ics", "ae", "men", "ases", "eses", "oses", "uses"}, func(end string) bool { return strings.HasSuffix(word, end) }) {
		return singulars[0]
	}
	return best
}

// inFull returns the longer name that a lone surname stands for in this document.
func (p *speller) inFull(name Name, id phrase) Name {
	spelling := p.names.texts[name]
	last := LastWord(spelling)
	if last == spelling {
		if full, ok := p.fullNames[last]; ok {
			return full
		}
		p.fullNames[last] = name
		return name
	}
	// In "Real Madrid" and "University of Toronto" the last word is a better
	// known name in its own right; so, mostly, is one that has its own article.
	if _, ok := p.fullNames[last]; !ok && strings.Count(spelling, " ") == 1 && p.phrases[id].inner > 0 && !p.phrases[p.byText[last]].titled {
		p.fullNames[last] = name
	}
	return name
}

// cellName names a cell, whose capitals say little.
func (p *speller) cellName(g *source, local uint32) Name {
	id := p.phraseOf(g, local)
	use := p.phrases[id]
	if use.literal || use.name != 0 && use.inner > 0 && strings.Contains(use.text, " ") {
		return p.nameOf(id)
	}
	best, uses := id, use.inner
	for _, spelling := range []string{strings.ToLower(use.text), mapFirst(use.text, unicode.ToLower), titleCase(use.text)} {
		if other := p.variant(id, spelling); other > 0 && p.phrases[other].inner > 3*uses {
			best, uses = other, p.phrases[other].inner
		}
	}
	// Prose may have the word in the plural only.
	if name := p.Exact(strings.ToLower(use.text)); uses == 0 && name != NoName {
		return name
	}
	return p.nameOf(best)
}
