package extend

import (
	"maps"

	"nell/corpus"
	"nell/ontology"
)

// cocluster is some connections between two kinds, and the pairs that they
// share. Its direction is that of its first and largest connection.
type cocluster struct {
	*extension
	subject, object int
	members         []orientedConnection
	// known marks a relation of the ontology, which only absorbs.
	known bool
	// novelty is how far it is shown to differ from each larger cluster, from 0 to 1.
	novelty float64
}

type orientedConnection struct {
	*connection
	swapped bool
}

// It takes distinctChances to show that two wordings differ.
const distinctChances = 6

// coclusters groups connections, largest first. OntExt runs k-means on counts
// of shared pairs, which needs a web of text: in megabytes most pairs are stated
// once. So we count agreement only where it could have shown, and leave the
// number of clusters open.
func coclusters(connections []*connection, kinds *argumentKinds) (all []*cocluster) {
	byKinds, known := map[[2]int][]*cocluster{}, knownExtensions(kinds.in)
	for _, c := range connections {
		key := [2]int{min(c.subject, c.object), max(c.subject, c.object)}
		if _, ok := byKinds[key]; !ok {
			byKinds[key] = knownClusters(kinds.in.Ontology, known, key)
		}
		own := &cocluster{extension: newExtension(maps.Clone(c.pairs)), subject: c.subject, object: c.object, novelty: 1}
		home, swapped := otherVoice(c, byKinds[key])
		if home == nil {
			home, swapped = own.findHome(byKinds[key])
		}
		if home != nil {
			home.absorb(orientedConnection{c, swapped})
			continue
		}
		own.members = []orientedConnection{{c, false}}
		byKinds[key], all = append(byKinds[key], own), append(all, own)
	}
	return all
}

// knownExtensions returns what is believed of each relation, by its index. A
// relation between wide types is compared under many pairs of kinds, which share it.
func knownExtensions(in *Input) (known []*extension) {
	for _, r := range in.Ontology.Relations {
		pairs := pairSet{}
		for _, pair := range in.Pairs[r.Index] {
			if pairs[pair] = 1; r.Symmetric {
				pairs[swapPair(pair)] = 1
			}
		}
		known = append(known, newExtension(pairs))
	}
	return known
}

// knownClusters returns the ontology's relations between two kinds, or their
// ancestors or descendants.
func knownClusters(o *ontology.Ontology, known []*extension, key [2]int) (clusters []*cocluster) {
	related := func(name string, kind int) bool {
		c := o.Category(name).Index
		return o.IsA(c, kind) || o.IsA(kind, c)
	}
	for _, r := range o.Relations {
		for _, way := range [][2]int{key, {key[1], key[0]}} {
			if r.Literal() || !related(r.Domain, way[0]) || !related(r.Range, way[1]) {
				continue
			}
			clusters = append(clusters, &cocluster{extension: known[r.Index], subject: way[0], object: way[1], known: true})
			break
		}
	}
	return clusters
}

// otherVoice returns the cluster that has "borders" if c is "is bordered by", or
// the reverse. Grammar makes them one, whether or not they share a pair.
func otherVoice(c *connection, clusters []*cocluster) (home *cocluster, swapped bool) {
	for _, cluster := range clusters {
		for _, member := range cluster.members {
			if member.subject == c.object && (member.gist+"by" == c.gist || member.gist == c.gist+"by") {
				return cluster, !member.swapped
			}
		}
	}
	return nil, false
}

// findHome returns the cluster that says what c does, in either direction.
// Failing that, it lowers c's novelty by how near the others came.
func (c *cocluster) findHome(clusters []*cocluster) (home *cocluster, swapped bool) {
	best, ways := 0.0, [2]*extension{c.extension, newExtension(c.pairs.swapped())}
	for _, other := range clusters {
		nearest, mostChances, narrower := 0.0, 0, false
		for way, e := range ways {
			if [2]int{c.subject, c.object}[way] != other.subject {
				continue
			}
			share, chances := e.agreement(other.extension)
			agrees := share >= other.bar()
			if agrees && e.narrower(other.extension) {
				narrower = true
				continue
			}
			if nearest, mostChances = max(nearest, share), max(mostChances, chances); agrees && share > best {
				home, swapped, best = other, way == 1, share
			}
		}
		if !narrower && len(other.pairs) >= len(c.pairs) {
			c.novelty = min(c.novelty, (1-nearest)*float64(mostChances+distinctChances/2)/float64(mostChances+distinctChances))
		}
	}
	return home, swapped
}

// bar returns the agreement from which a wording says the same as c. Where a
// subject has many objects, as a player has clubs, even one wording seldom
// repeats a pair, so the bar falls to a multiple of chance. Not so between
// things of one kind: the countries that fight are those that share a border.
func (c *cocluster) bar() float64 {
	const highest, lowest, manyFan, overChance = 0.62, 0.15, 1.3, 20
	fan := float64(len(c.pairs)) / float64(max(1, len(c.fans[0])))
	if fan < manyFan || c.subject == c.object {
		return highest
	}
	return min(highest, max(lowest, overChance*fan*c.collisions[1]))
}

func (c *cocluster) absorb(member orientedConnection) {
	if c.known {
		return
	}
	c.members = append(c.members, member)
	for pair, n := range member.pairs {
		c.pairs[member.orient(pair)] += n
	}
	c.extension = newExtension(c.pairs)
}

func (c orientedConnection) orient(pair corpus.Pair) corpus.Pair {
	if c.swapped {
		return swapPair(pair)
	}
	return pair
}
