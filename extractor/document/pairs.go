package document

import (
	"maps"
	"slices"
	"sort"
)

// pair is two entities, in the order of their closest mentions.
type pair struct {
	entities [2]int
	closest  link
	// links are the closest few mentions of the two that share a sentence.
	links []link
	setting
}

// link holds a mention of each entity of a pair.
type link [2]mention

func (l link) apart() int { return max(l[0].sentence-l[1].sentence, l[1].sentence-l[0].sentence) }

// gap is the number of words between the mentions.
func (l link) gap() int { return max(0, l[0].start-l[1].end, l[1].start-l[0].end) }

func closer(a, b link) int {
	if a.apart() != b.apart() {
		return a.apart() - b.apart()
	}
	return a.gap() - b.gap()
}

// maxNeighbours is how many later mentions each mention is paired with. It keeps
// the work linear in a text that is one long list.
const maxNeighbours = 100

// pairs returns the entities that are named at most reach sentences apart.
func (r *reading) pairs(reach int) (pairs []pair) {
	type use struct{ start, sentence, entity int }
	var uses []use
	for i, e := range r.entities {
		for _, m := range e.mentions {
			uses = append(uses, use{m.start, m.sentence, i})
		}
	}
	slices.SortStableFunc(uses, func(a, b use) int { return a.start - b.start })
	near := make([]map[int]bool, len(r.entities))
	for i, a := range uses {
		for _, b := range uses[i+1 : min(len(uses), i+1+maxNeighbours)] {
			if b.sentence > a.sentence+reach {
				break
			}
			if low := min(a.entity, b.entity); a.entity != b.entity {
				if near[low] == nil {
					near[low] = map[int]bool{}
				}
				near[low][max(a.entity, b.entity)] = true
			}
		}
	}
	for a := range near {
		for _, b := range slices.Sorted(maps.Keys(near[a])) {
			pairs = append(pairs, r.pair(a, b))
		}
	}
	return pairs
}

func (r *reading) pair(a, b int) pair {
	first, second := &r.entities[a], &r.entities[b]
	all := adjacent(nil, first.mentions, second.mentions)
	slices.SortStableFunc(all, closer)
	p := pair{entities: [2]int{a, b}, closest: all[0]}
	for _, l := range all[:min(2, len(all))] {
		if l.apart() == 0 {
			p.links = append(p.links, l)
		}
	}
	if implied := adjacent(adjacent(nil, first.implied, second.mentions), first.mentions, second.implied); implied != nil {
		if l := slices.MinFunc(implied, closer); l.apart() == 0 {
			p.links = append(p.links, l)
		}
	}
	if p.closest[0].start > p.closest[1].start {
		slices.Reverse(p.entities[:])
		slices.Reverse(p.closest[:])
		for i := range p.links {
			slices.Reverse(p.links[i][:])
		}
	}
	return p
}

// adjacent appends the links from each mention of the shorter list to the ones
// just before and after it in the other.
func adjacent(links []link, firsts, seconds []mention) []link {
	lists, side := [2][]mention{firsts, seconds}, 0
	if len(seconds) < len(firsts) {
		side = 1
	}
	others := lists[1-side]
	for _, m := range lists[side] {
		after := sort.Search(len(others), func(i int) bool { return others[i].start >= m.start })
		for _, other := range others[max(0, after-1):min(len(others), after+1)] {
			var l link
			l[side], l[1-side] = m, other
			links = append(links, l)
		}
	}
	return links
}

// best is the link that most likely states what there is to say of the pair.
func (p *pair) best() link {
	if p.links != nil {
		return p.links[0]
	}
	return p.closest
}

// evidence returns the sentences that the pair's features come from.
func (p *pair) evidence() []int {
	sentences := []int{p.closest[0].sentence, p.closest[1].sentence}
	for _, l := range p.links {
		sentences = append(sentences, l[0].sentence)
	}
	slices.Sort(sentences)
	return slices.Compact(sentences)
}
