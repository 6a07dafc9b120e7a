package reader

import (
	"slices"

	"nell/reader/openie"
	"nell/text"
)

// spot is the tokens [from, to) of a passage that name one thing.
type spot struct {
	from, to int
	kind     text.Kind
	// entity is the graph's name for it, or "".
	entity string
	score  float64
}

// spots collects those that do not overlap.
type spots struct {
	all   []spot
	taken []bool
}

func (s *spots) add(candidate spot) {
	if slices.Contains(s.taken[candidate.from:candidate.to], true) {
		return
	}
	for i := candidate.from; i < candidate.to; i++ {
		s.taken[i] = true
	}
	s.all = append(s.all, candidate)
}

// complete adds to the linked spots the titles, names, numbers and dates that
// the graph lacks, and puts all in order.
func (p *passage) complete(linked []spot) []spot {
	s := spots{taken: make([]bool, len(p.tokens))}
	for from := range p.tokens {
		to := p.titleEnd(from)
		if to > from && !slices.ContainsFunc(linked, func(l spot) bool { return l.from <= from+1 && l.to > from+1 }) {
			s.add(spot{from: from, to: to, kind: text.Proper})
		}
	}
	for _, l := range linked {
		s.add(l)
	}
	for _, phrase := range p.phrases {
		if phrase.Kind != text.Common {
			s.add(spot{from: int(phrase.Start), to: int(phrase.End), kind: phrase.Kind})
		}
	}
	slices.SortFunc(s.all, func(a, b spot) int { return a.from - b.from })
	return s.all
}

var titleLinks = openie.Set("of on the a and with for to at")

// titleEnd finds the title of a work, which shows by the capital of its article
// within a sentence: "painted The Storm on the Sea of Galilee".
func (p *passage) titleEnd(from int) (to int) {
	if w := p.word(from); w != "The" && w != "A" && w != "An" || p.opensSentence(from) || p.tokens[from-1].Tag == text.PUNCT && p.word(from-1) != "," ||
		isCapitalised(p.word(from-1)) {
		return from
	}
	to = from
	for i := from + 1; i < len(p.tokens) && !p.opensSentence(i) && p.word(i) != "The"; i++ {
		if phrase, _ := p.phraseAt(i); isCapitalised(p.word(i)) && phrase.Kind != text.Date {
			to = i + 1
		} else if to == from || !titleLinks[p.word(i)] {
			break
		}
	}
	return to
}
