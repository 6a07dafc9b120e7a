package reader

// maxPairGap is how many other entities may be first mentioned between two that
// form a pair. The passage's first entity pairs with all.
const maxPairGap = 10

// entity is all the mentions of one name in a passage.
type entity struct {
	name     string
	mentions []*mention
	// rank is its place among the passage's entities.
	rank int
}

func (d *discourse) entities() []*entity {
	if d.byName == nil {
		d.byName = map[string]*entity{}
		for _, m := range d.mentions {
			if to := d.referent(m); to.isThing() {
				if d.byName[to.name] == nil {
					d.byName[to.name] = &entity{name: to.name, rank: len(d.inOrder)}
					d.inOrder = append(d.inOrder, d.byName[to.name])
				}
				d.byName[to.name].mentions = append(d.byName[to.name].mentions, m)
			}
		}
	}
	return d.inOrder
}

// entityOf returns nil for a mention that names nothing.
func (d *discourse) entityOf(m *mention) *entity {
	d.entities()
	return d.byName[d.referent(m).name]
}

// pairs returns, for every two entities, the mentions that stand closest.
func (d *discourse) pairs() (pairs [][2]*mention) {
	all := d.entities()
	for i, a := range all {
		for _, b := range all[i+1:] {
			if i > 0 && b.rank-a.rank > maxPairGap {
				break
			}
			var best [2]*mention
			least := 0
			for _, x := range a.mentions {
				for _, y := range b.mentions {
					if far := distance(x, y); best[0] == nil || far < least {
						best, least = [2]*mention{x, y}, far
					}
				}
			}
			pairs = append(pairs, best)
		}
	}
	return pairs
}

func distance(a, b *mention) int {
	if a.sentence == b.sentence {
		return len(a.Path(a.token, b.token))
	}
	return 50*max(a.number-b.number, b.number-a.number) + a.Depth(a.token) + b.Depth(b.token)
}
