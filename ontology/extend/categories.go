package extend

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"nell/corpus"
	"nell/kb"
	"nell/learners"
	"nell/ontology"
	"nell/text"
)

const (
	maxCategories = 150
	// minCategoryScore is the least that is worth a person's look.
	minCategoryScore = 0.08
	// A sound category has these, a full set of seeds that the text calls by its
	// noun, and no member that may be another category's.
	soundCategoryScore, soundValidity = 0.6, 0.93
	minCategorySeeds                  = 4
)

// Categories proposes the categories that an ontology lacks, best first. They
// come from class nouns, and from clusters of the names that nothing claims. One
// that is part of another proposal waits until that has been accepted.
func Categories(ctx context.Context, in Input) ([]Proposal, error) {
	c, err := takeCensus(ctx, in)
	if err != nil {
		return nil, err
	}
	kinds, err := c.newKinds(ctx)
	if err != nil {
		return nil, err
	}
	var proposals []Proposal
	for _, k := range kinds {
		if k.within != nil || len(proposals) == maxCategories {
			continue
		}
		if p := c.proposal(k, func(name corpus.Name) bool { return !c.excluded(k, name) }); len(p.Seeds) >= minCategorySeeds {
			proposals = append(proposals, p)
		}
	}
	return proposals, nil
}

// ramp is 0 up to low and 1 from high on.
func ramp(x, low, high float64) float64 { return learners.Clamp((x-low)/(high-low), 0, 1) }

// kind is a category in the making.
type kind struct {
	// nouns name it in text. A cluster may have none.
	nouns []corpus.Name
	label string
	sort  text.Kind
	// things are its members, surest first.
	things []thing
	portrait
	// size counts its things, each by how surely it is one.
	size, score float64
	// validity is how surely its noun names one kind. A cluster has none.
	validity float64
	// reason says where it comes from.
	reason string
	// clustered marks one that was found by its members' contexts.
	clustered bool

	// parent and overlaps are categories of the ontology. parent may be -1.
	parent   int
	overlaps []int
	// within is a broader kind that is proposed too.
	within *kind
}

// thing is a member of a kind.
type thing struct {
	name corpus.Name
	// sureness is from 0 to 1.
	sureness float64
	// statement is the best that calls it by the kind's noun, or nil.
	statement *corpus.Statement
}

// names returns at most the first n members.
func (k *kind) names(n int) []corpus.Name {
	names := make([]corpus.Name, min(n, len(k.things)))
	for i := range names {
		names[i] = k.things[i].name
	}
	return names
}

func sortThings(things []thing) {
	slices.SortStableFunc(things, func(a, b thing) int { return cmp.Compare(b.sureness, a.sureness) })
}

func sortKinds(kinds []*kind) {
	slices.SortFunc(kinds, func(a, b *kind) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.label, b.label)) })
}

// newKinds returns what the ontology lacks, placed in it, best first.
func (c *census) newKinds(ctx context.Context) ([]*kind, error) {
	kinds, err := c.kindsOfNouns(ctx)
	if err != nil {
		return nil, err
	}
	kinds = c.mergeSynonyms(slices.DeleteFunc(kinds, func(k *kind) bool { return !c.place(k) }))
	clusters, err := c.kindsOfClusters(ctx, kinds)
	if err != nil {
		return nil, err
	}
	kinds = append(kinds, slices.DeleteFunc(clusters, func(k *kind) bool { return !c.place(k) })...)
	sortKinds(kinds)
	c.nest(kinds)
	return favourVariety(kinds), ctx.Err()
}

// proposal writes a kind out. Only the names that are free become seeds.
func (c *census) proposal(k *kind, free func(corpus.Name) bool) Proposal {
	p := Proposal{Name: predicateName(k.label), Reason: k.reason, Score: k.score}
	for _, noun := range k.nouns {
		p.Names = append(p.Names, c.Corpus.Text(noun))
	}
	if k.parent >= 0 {
		p.Parents = []string{c.Ontology.Categories[k.parent].Name}
	}
	for _, other := range k.overlaps {
		p.Overlaps = append(p.Overlaps, c.Ontology.Categories[other].Name)
	}
	seeds := c.seeds(k, free)
	for _, t := range seeds {
		if p.Seeds = append(p.Seeds, c.Corpus.Text(t.name)); len(p.Evidence) < MaxEvidence {
			p.Evidence = append(p.Evidence, c.witness(t))
		}
	}
	p.Members = slices.Clone(p.Seeds)
	for _, t := range k.things {
		if len(p.Members) < MaxInstances && !slices.Contains(seeds, t) && !c.excluded(k, t.name) {
			p.Members = append(p.Members, c.Corpus.Text(t.name))
		}
	}
	stated := !slices.ContainsFunc(seeds, func(t thing) bool { return t.statement == nil })
	p.Sound = k.score >= soundCategoryScore && k.validity >= soundValidity && len(seeds) == MaxSeeds && stated && len(k.overlaps) == 0
	return p
}

// seeds picks sure members that are often mentioned, no two of them alike.
func (c *census) seeds(k *kind, free func(corpus.Name) bool) (seeds []thing) {
	candidates := slices.Clone(k.things[:min(len(k.things), 2*MaxInstances)])
	worth := func(t thing) float64 {
		uses := float64(c.Corpus.Count(t.name))
		// "Wind instrument" is a class of instruments, and a poor example of one.
		if k.sort == text.Common && slices.Contains(k.nouns, c.Corpus.Head(t.name)) {
			uses /= 10
		}
		return t.sureness * t.sureness * uses / (uses + 25)
	}
	slices.SortStableFunc(candidates, func(a, b thing) int { return cmp.Compare(worth(b), worth(a)) })
	for _, t := range candidates {
		switch alike := slices.IndexFunc(seeds, func(s thing) bool { return c.Corpus.Alike(s.name, t.name) }); {
		case len(seeds) == MaxSeeds || !free(t.name):
		case alike < 0:
			seeds = append(seeds, t)
		case strings.HasSuffix(c.Corpus.Text(t.name), " of "+c.Corpus.Text(seeds[alike].name)):
			seeds[alike] = t // "Sydney" is more than the University of Sydney
		}
	}
	return seeds
}

func (c *census) witness(t thing) kb.Witness {
	if t.statement == nil {
		return learners.Witness(fmt.Sprintf("%s is used like the others", c.Corpus.Text(t.name)), c.Corpus.Example(t.name))
	}
	return learners.Witness(t.statement.Form.Pattern(c.Corpus.Text(t.statement.Noun)), c.statements.Quote(t.statement))
}

// predicateName keeps the letters and digits of a label: "singer-songwriter" is singer_songwriter.
func predicateName(label string) string {
	return ontology.Key(strings.Join(strings.FieldsFunc(label, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " "))
}
