package extend

import (
	"cmp"
	"maps"
	"slices"

	"nell/corpus"
)

// A connection is a row of OntExt's matrix: one gist between two kinds of thing,
// with the pairs that it connects.
type connection struct {
	connectionKey
	pairs pairSet
	// links are places in Links.All.
	links    []int32
	dangling int
	// fit is the object kind's share of all that the gist links such subjects to.
	fit float64
}

type connectionKey struct {
	gist            string
	subject, object int
}

const (
	// minConnectionPairs keeps out wordings that met two kinds by chance.
	minConnectionPairs = 3
	// A wording is incomplete if maxDangling of its clauses go on.
	maxDangling = 0.4
	// An argument is mistyped if its kind has under minFit of the gist's objects,
	// or if the things of another tree of categories take to its place
	// rivalFactor times as readily: "plays for Chelsea" means the team.
	minFit, rivalFactor = 0.04, 8
	// minRivalPairs keeps a small kind from being a rival by chance.
	minRivalPairs = 10
)

// findConnections returns the connections that are neither vague, incomplete
// nor mistyped, largest first.
func findConnections(links *corpus.Links, kinds *argumentKinds) []*connection {
	byKey, usage, gists := map[connectionKey]*connection{}, newKindUsage(kinds), newGists(links, kinds.in.Ontology)
	for i, link := range links.All {
		for _, object := range kinds.byName[link.Object] {
			usage.bySide[1][object]++
		}
		for _, subject := range kinds.byName[link.Subject] {
			gist := gists.of(link.Wording, subject)
			usage.bySide[0][subject]++
			usage.byGist[slot{gist, subject, 1}]++
			for _, object := range kinds.byName[link.Object] {
				key := connectionKey{gist, subject, object}
				if byKey[key] == nil {
					byKey[key] = &connection{connectionKey: key, pairs: pairSet{}}
				}
				byKey[key].links = append(byKey[key].links, int32(i))
			}
		}
	}
	maps.DeleteFunc(byKey, func(_ connectionKey, c *connection) bool {
		c.gather(links)
		return c.vague() || len(c.pairs) < minConnectionPairs || float64(c.dangling) >= maxDangling*float64(len(c.links))
	})
	return usage.wellTyped(slices.SortedFunc(maps.Values(byKey), func(a, b *connection) int {
		return cmp.Or(len(b.pairs)-len(a.pairs), cmp.Compare(a.gist, b.gist), a.subject-b.subject, a.object-b.object)
	}))
}

// gather counts the pairs of the links. Where the present tense is the rule,
// "was the capital of" says that a pair no longer holds.
func (c *connection) gather(links *corpus.Links) {
	present := slices.DeleteFunc(slices.Clone(c.links), func(link int32) bool {
		w := links.Wordings[links.All[link].Wording]
		return w.Verb == "" && (w.Be == "was" || w.Be == "were")
	})
	if 2*len(present) > len(c.links) {
		c.links = present
	}
	for _, link := range c.links {
		if c.pairs[links.All[link].Pair]++; links.All[link].Dangling {
			c.dangling++
		}
	}
}

// vague holds for "is in" between things of one kind too: a country "in" a
// country is anything but that.
func (c *connection) vague() bool { return c.gist == "" || c.subject == c.object && c.gist == isIn }

// kind returns the kind on side 0, the subject's, or side 1.
func (k connectionKey) kind(side int) int { return [2]int{k.subject, k.object}[side] }

// slot is one side of a gist, given the kind of the other side.
type slot struct {
	gist        string
	other, side int
}

// kindUsage counts the links of each kind, whatever they link it to.
type kindUsage struct {
	kinds  *argumentKinds
	bySide [2][]int
	byGist map[slot]int
}

func newKindUsage(kinds *argumentKinds) *kindUsage {
	n := len(kinds.in.Ontology.Categories)
	return &kindUsage{kinds, [2][]int{make([]int, n), make([]int, n)}, map[slot]int{}}
}

// readiness is the share of a kind's links, on one side, that a connection has.
func (u *kindUsage) readiness(c *connection, side int) float64 {
	const prior = 200 // links, which keep a seldom linked kind modest
	return float64(len(c.links)) / float64(u.bySide[side][c.kind(side)]+prior)
}

// wellTyped gives each connection its fit, and drops the mistyped.
func (u *kindUsage) wellTyped(connections []*connection) []*connection {
	rivals := map[slot][]*connection{}
	for _, c := range connections {
		for side := 0; side < 2 && len(c.pairs) >= minRivalPairs; side++ {
			s := slot{c.gist, c.kind(1 - side), side}
			rivals[s] = append(rivals[s], c)
		}
	}
	return slices.DeleteFunc(connections, func(c *connection) bool {
		c.fit = float64(len(c.links)) / float64(u.byGist[slot{c.gist, c.subject, 1}])
		outdone := func(side int) bool {
			return slices.ContainsFunc(rivals[slot{c.gist, c.kind(1 - side), side}], func(rival *connection) bool {
				return u.kinds.root(rival.kind(side)) != u.kinds.root(c.kind(side)) && u.readiness(rival, side) > rivalFactor*u.readiness(c, side)
			})
		}
		return c.fit < minFit || outdone(0) || outdone(1)
	})
}
