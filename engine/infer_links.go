package engine

import (
	"cmp"
	"context"
	"slices"

	"nell/corpus"
	"nell/inference"
	"nell/kb"
	"nell/learners"
	"nell/text"
)

// A phrase becomes a kind of edge if it joins at least minLinkedPairs pairs, and
// is among the maxLinkPhrases that join most.
const (
	minLinkedPairs = 8
	maxLinkPhrases = 400
)

// maxLinkedUses is how often a name may occur and still start links, though any
// may end one. A frequent name is linked with everything, at great cost, and the
// readers have found what the corpus says of it.
const maxLinkedUses = 40

// links are the edges that the corpus adds to the graph: what stands between two
// names in a sentence, a title or a table row, and one name within another.
type links struct {
	all []inference.Link
	// rounds holds the pairs that start at members, then those that start at the
	// other names which members lead to.
	rounds   []*corpus.Pairs
	features map[string]uint64 // the corpus.Key of each phrase
	numbers  map[string]corpus.Name
}

// findLinks links the members to each other, directly or through one other
// name: a town is in a county, of no category, which is in a state.
func findLinks(ctx context.Context, n *names, members learners.Set) (*links, error) {
	s := n.corpus
	l := &links{features: map[string]uint64{}, numbers: map[string]corpus.Name{}}
	rare := func(names learners.Set) []corpus.Name {
		return slices.DeleteFunc(names.Items(), func(name corpus.Name) bool { return !n.read(name) || s.Count(name) > maxLinkedUses })
	}
	first, err := s.Pairs(ctx, rare(members), func(name corpus.Name) bool {
		return members.Has(name) || s.Titled(name) && s.Kind(name) == text.Proper
	}, nil)
	if err != nil {
		return nil, err
	}
	others := learners.NewSet(s.Len())
	for _, pair := range first.All {
		if !members.Has(pair.Object) {
			others.Add(pair.Object)
		}
	}
	second, err := s.Pairs(ctx, rare(others), members.Has, nil)
	if err != nil {
		return nil, err
	}
	l.rounds = []*corpus.Pairs{first, second}
	for _, pairs := range l.rounds {
		l.add(n, pairs)
	}
	return l, nil
}

func matricesOf(pairs *corpus.Pairs) []*corpus.Matrix {
	return []*corpus.Matrix{pairs.Patterns, pairs.Wrappers, pairs.Shapes}
}

func (l *links) add(n *names, pairs *corpus.Pairs) {
	type column struct {
		*corpus.Matrix
		feature int32
	}
	var columns []column
	for _, m := range matricesOf(pairs) {
		for feature := range int32(m.Features()) {
			if len(m.Column(feature)) >= minLinkedPairs {
				columns = append(columns, column{m, feature})
			}
		}
	}
	slices.SortStableFunc(columns, func(a, b column) int { return cmp.Compare(len(b.Column(b.feature)), len(a.Column(a.feature))) })
	for _, c := range columns[:min(maxLinkPhrases, len(columns))] {
		phrase := c.Text(c.feature)
		l.features[phrase] = c.Key(c.feature)
		for _, row := range c.Column(c.feature) {
			pair := pairs.All[row]
			link := inference.Link{Subject: n.text(pair.Subject), Phrase: phrase, Object: n.text(pair.Object)}
			l.numbers[link.Subject], l.numbers[link.Object] = pair.Subject, pair.Object
			l.all = append(l.all, link)
		}
	}
}

// quote finds the first place where the corpus has a link.
func (l *links) quote(link inference.Link) (kb.Witness, bool) {
	for _, pairs := range l.rounds {
		row, ok := pairs.Find(corpus.Pair{Subject: l.numbers[link.Subject], Object: l.numbers[link.Object]})
		if !ok {
			continue
		}
		for _, m := range matricesOf(pairs) {
			for _, entry := range m.Row(row) {
				if m.Key(entry.Feature) == l.features[link.Phrase] {
					return learners.Witness("", m.Quote(entry)), true
				}
			}
		}
	}
	return kb.Witness{}, false
}
