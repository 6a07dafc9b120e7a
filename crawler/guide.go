package crawler

import (
	"math"
	"strings"
	"unicode"

	"nell/kb"
	"nell/text"
)

// guide estimates what a link will yield.
type guide struct {
	// words name the ontology's predicates.
	words map[string]bool
	// beliefs counts what each page gave evidence for, and perPage is the mean of a folder or a host.
	beliefs map[string]int
	perPage map[string]float64
}

// Guide orders the frontier by what has been learned: words are those that name
// the predicates, and beliefs counts by URL those that a page gave evidence for.
func (c *Crawler) Guide(words []string, beliefs map[string]int) {
	g := guide{words: map[string]bool{}, beliefs: beliefs, perPage: map[string]float64{}}
	for _, word := range words {
		g.words[strings.ToLower(word)] = true
	}
	pages := map[string]int{}
	for _, s := range c.sources {
		for _, l := range s.links {
			if !l.Tried.IsZero() && len(beliefs) > 0 {
				for _, group := range []string{folderOf(l.URL), hostOf(l.URL)} {
					g.perPage[group] += float64(beliefs[l.URL])
					pages[group]++
				}
			}
		}
	}
	for group, n := range pages {
		g.perPage[group] /= float64(n + 1) // one page says little of its neighbours
	}
	c.guide = g
	for _, h := range c.hosts {
		for _, t := range h.due.items {
			t.priority = g.priority(t.link)
		}
		h.due.reorder()
	}
}

// promise judges a link by what its referrer shows of it.
func (g *guide) promise(from *link, f foundLink, rank int) (promise float64) {
	if from.Role == kb.RoleSearch {
		return -float64(rank)
	}
	// A site's start often names the part of it that the user wants.
	if strings.HasPrefix(f.url, folderOf(from.source.Location)) {
		promise += 4
	}
	if strings.Contains(f.url, "?") {
		promise--
	}
	_, target := originOf(f.url)
	for word := range strings.FieldsFuncSeq(strings.ToLower(f.text+" "+target[strings.LastIndexByte(target, '/'):]), func(r rune) bool { return !unicode.IsLetter(r) }) {
		for _, form := range append(text.Singulars(word), word) {
			if g.words[form] {
				return promise + 1.5
			}
		}
	}
	return promise
}

// priority is a link's promise, less one for each step from the start, plus the
// logarithms of what its host, its folder and its referrer gave. A page that is
// due again adds what it gave itself.
func (g *guide) priority(l *link) float64 {
	priority := l.Promise - float64(l.Depth) - float64(l.Failures)
	if len(g.beliefs) > 0 {
		priority += math.Log1p(g.perPage[hostOf(l.URL)]) + math.Log1p(g.perPage[folderOf(l.URL)]) +
			math.Log1p(float64(g.beliefs[l.Referrer]))/2 + math.Log1p(float64(g.beliefs[l.URL]))
	}
	return priority
}
