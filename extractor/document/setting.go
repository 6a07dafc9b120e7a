package document

import "slices"

// setting is what the rest of a document, and the memory, say of a pair. Its
// arrays have a place for each entity of the pair.
type setting struct {
	remembered []edge
	// nearer counts the entities of the other's sort that are nearer than the other.
	nearer [2]int
	// bridges holds a hash for each neighbour in a sentence that is remembered to
	// be related to the other, or that stands right beside it.
	bridges [2][]uint64
}

// maxBridges is how many of an entity's nearest neighbours may be a bridge.
const maxBridges = 4

// survey finds the pairs of a reading, and their settings.
func (r *reading) survey(reach int, known *memory) []pair {
	r.sortEntities(known)
	pairs := r.pairs(reach)
	type end struct {
		*pair
		side int
	}
	ends, byEntities := make([][]end, len(r.entities)), make(map[[2]int]end, 2*len(pairs))
	for i := range pairs {
		p := &pairs[i]
		p.remembered = known.between(&r.entities[p.entities[0]], &r.entities[p.entities[1]])
		for side, e := range p.entities {
			ends[e], byEntities[[2]int{e, p.entities[1-side]}] = append(ends[e], end{p, side}), end{p, side}
			if p.remembered != nil {
				r.entities[e].acquaintances++
			}
		}
	}
	for _, own := range ends {
		slices.SortStableFunc(own, func(a, b end) int { return closer(a.closest, b.closest) })
		seen := map[uint64]int{}
		for _, e := range own {
			other := e.entities[1-e.side]
			e.nearer[e.side] = seen[r.entities[other].sort]
			seen[r.entities[other].sort]++
			for _, near := range own[:min(len(own), maxBridges)] {
				middle := near.entities[1-near.side]
				onward, ok := byEntities[[2]int{middle, other}]
				if !ok || near.closest.apart() > 0 {
					continue
				}
				for _, edge := range onward.remembered {
					e.bridges[e.side] = append(e.bridges[e.side], mix(1, uint64(edge^onward.side), flag(near.closest.gap() <= 2)))
				}
				if onward.closest.apart() == 0 && onward.closest.gap() <= 2 {
					e.bridges[e.side] = append(e.bridges[e.side], mix(2, r.entities[middle].kind, uint64(onward.side), uint64(near.side), flag(near.closest.gap() <= 2)))
				}
			}
		}
	}
	return pairs
}

// sortEntities gives each entity its sort, and its place among the others.
func (r *reading) sortEntities(known *memory) {
	kinds, sorts := map[uint64]int{}, map[uint64]int{}
	for rank, i := range r.order {
		e := &r.entities[i]
		e.sort, e.acquaintances = known.sortOf(e), 0
		e.rank, e.rankInKind, e.rankInSort = rank, kinds[e.kind], sorts[e.sort]
		kinds[e.kind]++
		sorts[e.sort]++
	}
	for i := range r.entities {
		r.entities[i].peers = sorts[r.entities[i].sort] - 1
	}
}
