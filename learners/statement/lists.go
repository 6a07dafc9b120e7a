package statement

import (
	"slices"
	"strings"
	"unicode"
)

// markLists numbers the coordinations of a sentence, from 1: primary mentions that only
// commas and a conjunction separate. "Lyon, France" has no conjunction, and is none.
func (c *corpus) markLists(s *sentence) {
	var run []*mention
	listCount, hasConjunction := uint8(0), false
	endRun := func() {
		if hasConjunction {
			listCount++
			for _, m := range run {
				m.list = listCount
			}
		}
		run, hasConjunction = run[:0], false
	}
	for i := range s.mentions {
		m := &s.mentions[i]
		if m.role != primary || c.names[m.name].isLiteral() {
			continue
		}
		if len(run) > 0 {
			isSeparator, isConjunction := s.classifyGap(int(run[len(run)-1].End), int(m.Start))
			if !isSeparator || hasConjunction && !isConjunction {
				endRun()
			} else {
				hasConjunction = isConjunction
			}
		}
		run = append(run, m)
	}
	endRun()
}

// classifyGap reports whether the words [start, end) separate two items of a list, and whether
// they have its conjunction. Numbers and brackets are skipped: "Dookie (1994), and Nimrod".
func (s *sentence) classifyGap(start, end int) (isSeparator, isConjunction bool) {
	for i := start; i < end; i++ {
		switch word := s.getWord(i); {
		case word == "and" || word == "or":
			isSeparator, isConjunction = true, true
		case word == ",":
			isSeparator = true
		case word == ";" || word == ":" || strings.ContainsFunc(word, unicode.IsLetter) && !slices.Contains(articles, word):
			return false, false
		}
	}
	return isSeparator, isConjunction
}

// maxListNeighbours bounds the names that vouch for one name.
const maxListNeighbours = 12

// findListNeighbours gives each name the names that it is listed with.
func (c *corpus) findListNeighbours() {
	for i := range c.sentences {
		s := &c.sentences[i]
		c.markLists(s)
		for _, m := range s.mentions {
			n := &c.names[m.name]
			for k := 0; k < len(s.mentions) && m.list > 0 && len(n.neighbours) < maxListNeighbours; k++ {
				if other := s.mentions[k]; other.list == m.list && other.name != m.name && !slices.Contains(n.neighbours, other.name) {
					n.neighbours = append(n.neighbours, other.name)
				}
			}
		}
	}
}

// computeListSupport returns the mean log odds that a name's list neighbours are of a category,
// shrunk towards 0 where they are few.
func (r *Round) computeListSupport(name int32, category int) float32 {
	neighbours, sum := r.learner.corpus.names[name].neighbours, float32(0)
	for _, neighbour := range neighbours {
		sum += clampLogOdds(r.getTypeLogOdds(neighbour, category))
	}
	return sum / float32(len(neighbours)+1)
}
