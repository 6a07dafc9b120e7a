package reader

import (
	"cmp"
	"slices"
	"strings"

	"nell/text"
)

// The longest name and the longest common noun that are looked up, in tokens.
const (
	maxNameTokens = 12
	maxNounTokens = 4
)

// linkExact links the longest runs of tokens that spell a name of the graph.
func (r *Reader) linkExact(p *passage) (linked []spot) {
	for from := 0; from < len(p.tokens); from++ {
		if p.tokens[from].Tag == text.PUNCT || smallWords[p.word(from)] {
			continue
		}
		limit := maxNounTokens
		if p.word(from) != p.tokens[from].Word.Lower || p.tokens[from].Tag == text.NUM {
			limit = maxNameTokens
		}
		for to := min(from+limit, len(p.tokens)); to > from; to-- {
			if s, ok := r.spotExact(p, from, to); ok {
				linked, from = append(linked, s), s.to-1
				break
			}
		}
	}
	return r.chooseNamesakes(p, linked)
}

func (r *Reader) spotExact(p *passage, from, to int) (spot, bool) {
	last := p.tokens[to-1]
	if last.Tag == text.PUNCT || smallWords[last.Word.Text] || last.Word.Text == "'s" {
		return spot{}, false
	}
	s := spot{from: from, to: to, kind: p.kindOf(from, to), score: 1}
	written := p.spell(from, to)
	names := r.graph.Named(written)
	for _, one := range text.Singulars(last.Word.Lower) {
		if s.kind == text.Common {
			names = slices.Concat(r.graph.Named(strings.TrimSuffix(written, last.Word.Text)+one), names)
		}
	}
	if len(names) == 0 && s.kind == text.Common {
		names = r.graph.Named(written + "s")
	}
	if len(names) == 0 || !r.standsAlone(p, &s) {
		return s, false
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !r.mayBeWritten(p, s, name) })
	if len(names) == 0 {
		return s, false
	}
	// What is believed of a name outranks its spelling, and that its rank in the graph.
	merit := func(name string) int {
		return 4*count(len(r.facts(name)) > 0) + 2*count(isCapitalised(name) == (s.kind == text.Proper)) + count(name == written)
	}
	s.entity = slices.MaxFunc(names, func(a, b string) int { return cmp.Compare(merit(a), merit(b)) })
	if !isCapitalised(s.entity) && s.kind == text.Proper && p.opensSentence(from) && to == from+1 {
		s.kind = text.Common
	}
	if isCapitalised(s.entity) && p.caseless() {
		s.kind = text.Proper
	}
	return s, true
}

// caseless holds for a passage that was typed without any capital.
func (p *passage) caseless() bool {
	return !slices.ContainsFunc(p.tokens, func(t text.Token) bool { return t.Word.Text != t.Word.Lower })
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// kindOf judges a run of tokens by its chunk and its capitals.
func (p *passage) kindOf(from, to int) text.Kind {
	phrase, chunked := p.phraseAt(to - 1)
	if chunked && int(phrase.Start) <= from && (phrase.Kind != text.Common || int(phrase.Start) == from && p.opensSentence(from) && int(phrase.Core) < to) {
		return phrase.Kind
	}
	for _, token := range p.tokens[from:to] {
		if token.Word.Text != token.Word.Lower {
			return text.Proper
		}
	}
	if p.tokens[from].Tag == text.NUM {
		return text.Number
	}
	return text.Common
}

// standsAlone refuses a part of a longer name or value, and a word that is no
// noun here. A class noun beside a name joins it: "the River Nile".
func (r *Reader) standsAlone(p *passage, s *spot) bool {
	first, _ := p.phraseAt(s.from)
	last, chunked := p.phraseAt(s.to - 1)
	before, after := first.End > 0 && first.Kind != text.Common && int(first.Start) < s.from, chunked && last.Kind != text.Common && int(last.End) > s.to
	if before != after && first == last && int(last.End-last.Start) == s.to-s.from+1 {
		extra := s.to
		if before {
			extra = s.from - 1
		}
		categories := r.vocabulary.categoriesOf([]string{p.tokens[extra].Word.Lower})
		for _, name := range r.graph.Named(p.spell(s.from, s.to)) {
			if len(categories) > 0 && r.vocabulary.fit(r.categories(name), categories[0].category) == fits && p.word(extra) != "City" {
				s.from, s.to = int(last.Start), int(last.End)
				return true
			}
		}
	}
	if before || after {
		return false
	}
	tag := p.tokens[s.to-1].Tag
	if s.kind == text.Common {
		return chunked && int(last.Core) < s.to || tag == text.NOUN || tag == text.PROPN
	}
	// A capital at the start says nothing: "Reading is fun", "Nice work".
	return chunked && last.Kind != text.Common || tag == text.PROPN || tag == text.NUM || !p.opensSentence(s.from) || s.to > s.from+1
}

// mayBeWritten keeps "turkey" from Turkey, and a list from "Paris, Texas".
func (r *Reader) mayBeWritten(p *passage, s spot, name string) bool {
	written := p.spell(s.from, s.to)
	for _, mark := range []string{", ", ";", "(", ". "} {
		if strings.Contains(written, mark) && !strings.Contains(name, mark[:1]) {
			return false
		}
	}
	if s.kind == text.Common && isCapitalised(name) && !isCapitalised(written) {
		return p.caseless() || len(r.categories(name)) == 0 // some graphs give every name a capital
	}
	return isCapitalised(name) || s.kind != text.Proper || p.opensSentence(s.from) || name != strings.ToLower(name)
}

// chooseNamesakes links Paris to "Paris, Texas" if its sentence goes on to name Texas.
func (r *Reader) chooseNamesakes(p *passage, linked []spot) []spot {
	all := p.complete(linked)
	for i, s := range all {
		for _, other := range all[i+1 : min(len(all), i+4)] {
			if s.kind != text.Proper || other.kind != text.Proper || slices.ContainsFunc(p.ends, func(end int) bool { return s.to <= end && end <= other.from }) {
				continue
			}
			qualified := p.spell(s.from, s.to) + ", " + p.spell(other.from, other.to)
			if slices.Contains(r.graph.Named(qualified), qualified) && len(r.facts(qualified)) > 0 {
				all[i].entity, all[i].score = qualified, 1
			}
		}
	}
	for i, s := range all {
		if s.entity == "" && s.kind == text.Proper {
			all[i].entity, all[i].score = r.neighbourCalled(p.spell(s.from, s.to), linked), 0.8
		}
	}
	return slices.DeleteFunc(all, func(s spot) bool { return s.entity == "" })
}

// neighbourCalled returns what the graph relates a linked entity to, if written
// is short for it: the United States, for "U.S." beside Boston.
func (r *Reader) neighbourCalled(written string, linked []spot) string {
	if slices.ContainsFunc(linked, func(s spot) bool { return strings.HasSuffix(s.entity, " "+written) }) {
		return "" // it is a surname, which coreference resolves
	}
	for _, s := range linked {
		for _, f := range r.facts(s.entity) {
			if f.Subject == s.entity && f.Predicate != isA && len(written) < len(f.Object) &&
				(strings.HasPrefix(f.Object, written[:1]) && Alike(written, f.Object) || strings.HasSuffix(f.Object, " "+written) && slices.ContainsFunc(r.categories(f.Object), r.vocabulary.isPersonal)) {
				return f.Object
			}
		}
	}
	return ""
}
