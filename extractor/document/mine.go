package document

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// An edge is a relation read in one direction: twice its index, plus one if it
// leads from object to subject.
type edge = int

const noEdge = -1

// body leads from x to y over one edge, or over two by way of z.
type body [2]edge

// rule says that Head holds from x to y where Body does.
type rule struct {
	Head       int
	Body       body
	Confidence float64
}

func (r rule) fits(labels int) bool {
	return r.Head >= 0 && r.Head < labels && r.Body[0] >= 0 && r.Body[1] >= noEdge && max(r.Body[0], r.Body[1]) < 2*labels
}

// spell writes a rule as inference does: country(x, y) <- in(x, z), country(z, y).
func (r rule) spell(labels []label) string {
	atom := func(from string, e edge, to string) string {
		if e%2 == 1 {
			from, to = to, from
		}
		return fmt.Sprintf("%s(%s, %s)", labels[e/2].Relation, from, to)
	}
	head := atom("x", 2*r.Head, "y") + " <- "
	if r.Body[1] == noEdge {
		return head + atom("x", r.Body[0], "y")
	}
	return head + atom("x", r.Body[0], "z") + ", " + atom("z", r.Body[1], "y")
}

// maxDegree is the most facts of one entity that chains pass through. Their
// number grows with its square.
const maxDegree = 200

// eachChain visits the chains of one or two facts between distinct entities, with
// the facts' indexes. A chain of one has the same index twice.
func eachChain(facts []triple, visit func(x, y int, b body, first, second int)) {
	type step struct {
		to, fact int
		edge     edge
	}
	steps := map[int][]step{}
	for i, f := range facts {
		steps[f.subject] = append(steps[f.subject], step{f.object, i, 2 * f.relation})
		steps[f.object] = append(steps[f.object], step{f.subject, i, 2*f.relation + 1})
	}
	for _, x := range slices.Sorted(maps.Keys(steps)) {
		for _, first := range steps[x] {
			visit(x, first.to, body{first.edge, noEdge}, first.fact, first.fact)
			if len(steps[first.to]) > maxDegree {
				continue
			}
			for _, second := range steps[first.to] {
				if second.to != x {
					visit(x, second.to, body{first.edge, second.edge}, first.fact, second.fact)
				}
			}
		}
	}
}

// grounding is a body that holds between two entities.
type grounding struct {
	x, y int
	body body
}

func groundings(facts []triple) map[grounding]bool {
	found := map[grounding]bool{}
	eachChain(facts, func(x, y int, b body, _, _ int) { found[grounding{x, y, b}] = true })
	return found
}

// ruleCounts count the groundings of a rule's body.
type ruleCounts struct {
	right     float64 // the head is labelled
	documents int     // that have a right one
	// Some fact of the head's relation is labelled for x, as subject, or for y, as object.
	subjectKnown, objectKnown float64
}

// What a rule needs, chosen on Re-DocRED's development set.
const (
	leastDocuments, leastConfidence = 2, 0.03
	// doubt is added to the groundings that count against a rule.
	doubt = 3
	// A body of two facts often holds by chance, so this share of all its groundings must be labelled.
	leastChainShare = 0.6
)

// mine learns rules from the facts of each document.
func mine(documents [][]triple) (rules []rule) {
	bodies, counts := map[body]float64{}, map[body]map[int]*ruleCounts{}
	for _, facts := range documents {
		between, seen := map[[2]int][]int{}, map[rule]bool{}
		var known [2]map[int][]int
		known[0], known[1] = map[int][]int{}, map[int][]int{}
		for _, f := range facts {
			between[[2]int{f.subject, f.object}] = append(between[[2]int{f.subject, f.object}], f.relation)
			for side, e := range [2]int{f.subject, f.object} {
				if !slices.Contains(known[side][e], f.relation) {
					known[side][e] = append(known[side][e], f.relation)
				}
			}
		}
		for g := range groundings(facts) {
			if bodies[g.body]++; counts[g.body] == nil {
				counts[g.body] = map[int]*ruleCounts{}
			}
			of := func(head int) *ruleCounts {
				if counts[g.body][head] == nil {
					counts[g.body][head] = &ruleCounts{}
				}
				return counts[g.body][head]
			}
			for _, head := range known[0][g.x] {
				of(head).subjectKnown++
			}
			for _, head := range known[1][g.y] {
				of(head).objectKnown++
			}
			for _, head := range between[[2]int{g.x, g.y}] {
				if of(head).right++; !seen[rule{Head: head, Body: g.body}] {
					seen[rule{Head: head, Body: g.body}] = true
					of(head).documents++
				}
			}
		}
	}
	for b, heads := range counts {
		for head, c := range heads {
			// Labels may be partial, so a grounding counts against the rule only if its
			// entity has some fact of that relation (Galárraga et al., 2013).
			r := rule{head, b, c.right / (doubt + max(c.subjectKnown, c.objectKnown))}
			if c.documents >= leastDocuments && r.Confidence >= leastConfidence && b != (body{2 * head, noEdge}) &&
				(b[1] == noEdge || c.right >= leastChainShare*bodies[b]) {
				rules = append(rules, r)
			}
		}
	}
	slices.SortFunc(rules, func(a, b rule) int { return cmp.Or(slices.Compare(a.Body[:], b.Body[:]), a.Head-b.Head) })
	return rules
}
