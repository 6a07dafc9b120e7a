package extend

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nell/corpus"
	"nell/internal/cluster"
	"nell/learners"
	"nell/learners/classnoun"
	"nell/text"
)

const (
	// clusteredNames is how many of the most frequent unclaimed names of each sort are clustered.
	clusteredNames = 2500
	minClusterSize = 7
	// minCohesion is that of a cluster, and minClusterContexts what its names must have.
	minCohesion, minClusterContexts = 0.25, 12
	// minNamelessCohesion is asked of a cluster that no class noun vouches for.
	minNamelessCohesion = 0.31
)

// kindsOfClusters groups the names that neither the ontology nor another kind
// claims. A cluster that continues one of those kinds is added to it.
func (c *census) kindsOfClusters(ctx context.Context, others []*kind) (kinds []*kind, err error) {
	claimed := c.claimed(others)
	for _, sort := range []text.Kind{text.Proper, text.Common} {
		names := c.bestKnown(slices.DeleteFunc(c.familiarNames(sort), func(name corpus.Name) bool {
			return claimed.Has(name) || len(c.contexts.Row(name)) < minClusterContexts || onCalendar(c.Corpus.Text(name))
		}), clusteredNames)
		points := make([][]float32, len(names))
		for i, name := range names {
			points[i] = c.Vector(name)
		}
		tree, err := cluster.Ward(ctx, points)
		if err != nil {
			return nil, err
		}
		if len(points) < minClusterSize {
			continue
		}
		under := func(node int) (members []corpus.Name) {
			for _, point := range tree.Points(node) {
				members = append(members, names[point])
			}
			return members
		}
		for _, node := range tree.Cut(tree.Root(), func(node int) bool { return tree[node].Size < minClusterSize || c.cohesion(under(node)) >= minCohesion }) {
			if tree[node].Size < minClusterSize {
				continue
			}
			if k := c.kindOfCluster(under(node)); k != nil && !c.continues(k, slices.Concat(others, kinds)) {
				kinds = append(kinds, k)
			}
		}
	}
	return kinds, nil
}

func (c *census) claimed(kinds []*kind) learners.Set {
	claimed := learners.NewSet(c.Corpus.Len())
	for _, members := range c.Members {
		for _, name := range members {
			claimed.Add(name)
		}
	}
	for _, k := range kinds {
		// A small kind leaves its things in, so that they can name a cluster.
		for i := 0; i < len(k.things) && len(k.things) >= 2*MaxSeeds; i++ {
			claimed.Add(k.things[i].name)
		}
	}
	return claimed
}

// continues reports whether a cluster is one of the kinds over again. If that has
// its name and too few members, it gains the cluster's.
func (c *census) continues(k *kind, kinds []*kind) bool {
	for _, other := range kinds {
		if other.label == k.label || len(k.nouns) > 0 && slices.Contains(other.nouns, k.nouns[0]) {
			if other.sort == k.sort && len(other.things) < 2*MaxSeeds && other.centre.cosine(k.centre) >= 0.5 && c.cohesion(k.probe) >= minNamelessCohesion {
				other.add(k.things)
				other.score = max(other.score, k.score)
			}
			return true
		}
	}
	return slices.ContainsFunc(kinds, func(other *kind) bool { return !other.clustered && other.centre.cosine(k.centre) >= 0.65 })
}

// kindOfCluster returns nil for common nouns that no class noun fits, for those
// tend to share a topic and not a kind.
func (c *census) kindOfCluster(members []corpus.Name) *kind {
	cohesion := c.cohesion(members)
	k := &kind{sort: c.Corpus.Kind(members[0]), clustered: true, size: float64(len(members)) / 2}
	centre := c.direction(members)
	for _, name := range members {
		k.things = append(k.things, thing{name: name, sureness: 0.6 * centre.cosine(c.Vector(name))})
	}
	sortThings(k.things)
	// A tight cluster can afford a few strays, which Ward's criterion lets in.
	least := 0.6 * k.things[len(members)/2].sureness
	k.things = slices.DeleteFunc(k.things, func(t thing) bool { return t.sureness < least })
	c.portray(k)
	noun, coverage := c.sharedNoun(k)
	switch {
	case noun != corpus.NoName:
		k.nouns, k.label = []corpus.Name{noun}, c.Corpus.Text(noun)
	case k.sort == text.Common || cohesion < minNamelessCohesion:
		return nil
	default:
		k.label = "like " + c.Corpus.Text(k.things[0].name)
	}
	k.score = c.importance(k) * ramp(cohesion, 0.1, 0.45) * (0.3 + 0.6*ramp(coverage, 0.1, 0.7))
	k.reason = fmt.Sprintf("No category claims these %d names, which share contexts such as %s. Their likeness in use is %.2f.",
		len(k.things), strings.Join(c.sharedContexts(k.probe), ", "), cohesion)
	return k
}

// sharedNoun returns the class noun of most of a cluster's things that have any,
// or NoName, and the share of all its things that it describes. It notes their statements.
func (c *census) sharedNoun(k *kind) (noun corpus.Name, coverage float64) {
	votes, classified := map[corpus.Name]int{}, 0
	for _, t := range k.things {
		classes, total := c.classes(t.name)
		classes = slices.DeleteFunc(classes, func(class classnoun.Class) bool { return class.Weight < 0.12*total || !c.fitNoun(class.Noun) })
		for _, class := range classes {
			votes[class.Noun]++
		}
		classified += min(1, len(classes))
	}
	noun = corpus.NoName
	for _, candidate := range slices.Sorted(maps.Keys(votes)) {
		if votes[candidate] > max(votes[noun], 2) && 5*votes[candidate] >= 2*classified && 8*votes[candidate] >= len(k.things) {
			noun = candidate
		}
	}
	for i, t := range k.things {
		classes, _ := c.classes(t.name)
		if at := slices.IndexFunc(classes, func(class classnoun.Class) bool { return class.Noun == noun }); at >= 0 {
			k.things[i].statement = classes[at].Best
		}
	}
	return noun, float64(votes[noun]) / float64(len(k.things))
}

// sharedContexts quotes the three patterns that most set some names apart.
func (c *census) sharedContexts(names []corpus.Name) (patterns []string) {
	counts := map[int32]float64{}
	for _, name := range names {
		for _, e := range c.contexts.Row(name) {
			counts[e.Feature]++
		}
	}
	features := slices.Sorted(maps.Keys(counts))
	for _, f := range features {
		counts[f] *= counts[f] * counts[f] / float64(len(c.contexts.Column(f))+len(names))
	}
	slices.SortStableFunc(features, func(a, b int32) int { return cmp.Compare(counts[b], counts[a]) })
	for _, f := range features[:min(3, len(features))] {
		patterns = append(patterns, "“"+c.contexts.Text(f)+"”")
	}
	return patterns
}
