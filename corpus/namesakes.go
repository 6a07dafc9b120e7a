package corpus

import (
	"slices"
	"strings"
)

// findNamesakes lists the titles such as "Paris, Texas" whose bare name the
// corpus mostly uses for something else. Those keep their place in their name,
// so that Paris is not believed to be in Texas.
func (p *speller) findNamesakes() {
	type titled struct {
		name, place phrase
	}
	var titles []titled
	places := map[phrase]bool{}
	for i := range p.docs {
		d := &p.docs[i]
		title := d.labels.at(d.record().title)
		name, _ := splitTitle(title)
		if id, q := p.byText[name], d.record().qualifier; id != 0 && q != none && !strings.HasSuffix(title, ")") {
			titles = append(titles, titled{id, p.phraseOf(d.source, q)})
			p.phrases[id].placed = true
			places[p.phraseOf(d.source, q)] = true
		}
	}
	p.findHomes(places)
	uses, most := map[[2]phrase]int{}, map[phrase][2]phrase{}
	count := func(pair [2]phrase) {
		if uses[pair]++; uses[pair] > uses[most[pair[0]]] {
			most[pair[0]] = pair
		}
	}
	for _, t := range titles {
		count([2]phrase{t.name, t.place})
	}
	for _, ref := range p.sentences[:len(p.sentences)-1] {
		g, records := p.recordsOf(ref)
		for i, r := range records {
			if id := g.phrase[r.phrase]; adjoin(records, i) && p.phrases[id].placed && p.wordAt(g, ref, r.end) == wComma {
				count([2]phrase{id, g.phrase[records[i+1].phrase]})
			}
		}
	}
	p.namesakes = map[[2]phrase]bool{}
	for _, t := range titles {
		// A name that is much used, but seldom with this place, is not about it; nor
		// is one whose own document puts it elsewhere.
		pair, home := [2]phrase{t.name, t.place}, p.homes[t.name]
		seldom := most[t.name] != pair || int(p.phrases[t.name].inner) > 30*uses[pair]
		p.namesakes[pair] = !slices.Contains(home.defining, t.place) && (seldom || len(home.defining) > 0 && !slices.Contains(home.near, t.place))
	}
}

// home holds the places in the documents whose title is a bare name: those of
// their first sentences, and those of their first homeSentences.
type home struct{ defining, near []phrase }

const homeSentences = 8

func (p *speller) findHomes(places map[phrase]bool) {
	p.homes = map[phrase]home{}
	for i := range p.docs {
		d := &p.docs[i]
		id := p.byText[d.labels.at(d.record().title)]
		if !p.phrases[id].placed {
			continue
		}
		h := p.homes[id]
		for k := d.sentence; k < d.sentence+homeSentences && p.sentences[k].doc == int32(i); k++ {
			g, records := p.recordsOf(p.sentences[k])
			for _, r := range records {
				if place := g.phrase[r.phrase]; places[place] && place != id {
					if h.near = append(h.near, place); k == d.sentence {
						h.defining = append(h.defining, place)
					}
				}
			}
		}
		p.homes[id] = h
	}
}

// placeName names a mention whose spelling has namesakes. The place that follows
// it decides, and then holds for the rest of the document.
func (p *speller) placeName(bare Name, id phrase, g *source, records []mentionRecord, i int) Name {
	if adjoin(records, i) {
		place := g.phrase[records[i+1].phrase]
		if name := p.namesake(bare, [2]phrase{id, place}); name != bare || slices.Contains(p.homes[id].defining, place) {
			p.meant[id] = name
		}
	}
	if name, ok := p.meant[id]; ok {
		return name
	}
	return bare
}

// elsewhere reports whether a mention that is spelt like its document's subject
// is followed by the place of the better known namesake: "Cambridge, England".
func (p *speller) elsewhere(id phrase, g *source, records []mentionRecord, i int) bool {
	return p.phrases[id].placed && records[i].flags&anaphor == 0 && adjoin(records, i) &&
		slices.Contains(p.homes[id].defining, g.phrase[records[i+1].phrase])
}

// adjoin reports whether one token parts a name from the next.
func adjoin(records []mentionRecord, i int) bool {
	return i+1 < len(records) && records[i+1].start == records[i].end+1 && records[i+1].flags&(common|literal|anaphor) == 0
}

func (p *speller) wordAt(g *source, ref sentenceRef, at uint8) word {
	return g.word[g.tokens[g.sentences[ref.index].token+uint32(at)].word()]
}

// namesake returns the name with its place, if it needs that.
func (p *speller) namesake(bare Name, pair [2]phrase) Name {
	if !p.namesakes[pair] {
		return bare
	}
	return p.names.intern(p.phrases[pair[0]].text + ", " + p.phrases[pair[1]].text)
}

// splitNamesakes gives a name, where it keeps company with another, a name of its
// own that has both: "Cambridge, Massachusetts".
func (s *Snapshot) splitNamesakes(splits [][2]string) {
	s.splits = splits
	for _, split := range splits {
		if name, cue := s.FindSingular(split[0]), s.FindSingular(split[1]); name != NoName && cue != NoName && name != cue {
			s.splitNamesake(name, cue, s.named(split[0]+", "+split[1]))
		}
	}
	if len(splits) > 0 {
		s.groupNames()
	}
}

// splitNamesake renames the mentions in sentences and rows that have the cue. A
// document whose first mention is one of those, or that is about the cue, means
// the namesake throughout.
func (s *Snapshot) splitNamesake(name, cue, namesake Name) {
	doc, throughout := int32(-1), false
	for _, site := range s.uses.of(name) {
		t := s.sentence(s.mentions[site].sentence)
		d, k := &s.docs[t.doc], int(site-t.first)
		cued := slices.ContainsFunc(t.mentions, func(m mention) bool { return m.name == cue })
		if t.doc != doc {
			if doc, throughout = t.doc, cued || d.subject == cue || d.qualifier == cue; throughout && d.subject == name {
				d.subject, s.names.titled[namesake] = namesake, true
			}
		}
		// "Cambridge, England" is not the one in Massachusetts, whatever else is said.
		placed := k+1 < len(t.mentions) && t.word(int(t.mentions[k].end)) == wComma && t.mentions[k+1].start == t.mentions[k].end+1 &&
			t.mentions[k+1].flags&(common|literal) == 0 && t.mentions[k+1].name != cue && t.next[k] == 0 &&
			(k+2 == len(t.mentions) || t.mentions[k+2].name != cue)
		if (cued || throughout) && !placed && t.mentions[k].name == name {
			t.mentions[k].name = namesake
		}
	}
	for _, i := range s.grids.byName.of(name) {
		for other := range s.beside(i) {
			if s.grids.cells[other].name == cue {
				s.grids.cells[i].name = namesake
			}
		}
	}
}

// borrowNamesakes splits the names that a larger snapshot has split.
func (s *Snapshot) borrowNamesakes(settled *Snapshot) {
	splits := slices.Clone(settled.splits)
	for i := 1; i < len(s.mentions); i++ {
		if a, b := s.mentions[i-1], s.mentions[i]; a.sentence == b.sentence && a.end+1 == b.start && s.isProper(a.name) {
			split := [2]string{s.Text(a.name), s.Text(b.name)}
			if settled.Exact(split[0]+", "+split[1]) != NoName && !slices.Contains(splits, split) {
				splits = append(splits, split)
			}
		}
	}
	s.splitNamesakes(splits)
}
