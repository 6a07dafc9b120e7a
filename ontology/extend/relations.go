package extend

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"nell/corpus"
	"nell/learners"
)

const (
	// A relation needs minSubjects and minObjects, and no name in more than
	// maxDominance of its pairs: else it is a fact about one thing.
	minSubjects, minObjects, maxDominance = 5, 3, 0.8
	// halfSupport is the support at which a proposal gets half its score.
	halfSupport = 12
	// Under minScore most proposals repeat a better one.
	minScore = 0.25
	// maxRelationProposals is more than anyone reads, and maxWordings per proposal too.
	maxRelationProposals, maxWordings = 100, 8
	// A wording that is rareWording times rarer than the first is no pattern.
	rareWording = 25
)

// The strict test: much support, types that are the wording's usual ones, no
// likeness to another relation, and pairs that a second sentence confirms.
const (
	soundScore, soundFit, soundNovelty = 0.7, 0.15, 0.7
	soundConfirmed                     = 5
)

// Relations proposes relations between the categories, best first, after OntExt
// (Mohamed, Hruschka and Mitchell, 2011). Where the paper trains a classifier on
// labelled proposals to tell the valid ones, we test for each of its four faults.
func Relations(ctx context.Context, in Input) ([]Proposal, error) {
	kinds := newArgumentKinds(&in)
	links, err := in.Corpus.Links(ctx, kinds.typed)
	if err != nil {
		return nil, fmt.Errorf("find what links the categories: %w", err)
	}
	w := relationWriter{kinds, links}
	return w.propose(), nil
}

// relationWriter turns clusters into proposals.
type relationWriter struct {
	kinds *argumentKinds
	links *corpus.Links
}

func (w *relationWriter) propose() (proposals []Proposal) {
	clusters := slices.DeleteFunc(coclusters(findConnections(w.links, w.kinds), w.kinds), func(c *cocluster) bool { return !c.varied() || c.score() < minScore })
	slices.SortStableFunc(clusters, func(a, b *cocluster) int { return cmp.Compare(b.score(), a.score()) })
	for _, c := range clusters[:min(len(clusters), maxRelationProposals)] {
		proposals = append(proposals, w.write(c))
	}
	return proposals
}

func (c *cocluster) varied() bool {
	for side, fans := range c.fans {
		if len(fans) < [2]int{minSubjects, minObjects}[side] || float64(slices.Max(slices.Collect(maps.Values(fans)))) > maxDominance*float64(len(c.pairs)) {
			return false
		}
	}
	return true
}

func (c *cocluster) score() float64 {
	lead := c.members[0]
	support := math.Sqrt(float64(len(c.fans[0]) * len(c.fans[1])))
	complete := 1 - float64(lead.dangling)/float64(len(lead.links))
	return support / (support + halfSupport) * c.novelty * complete * math.Pow(min(1, lead.fit/soundFit), 0.3)
}

func (w *relationWriter) write(c *cocluster) Proposal {
	domain := w.kinds.narrow(c.subject, slices.Collect(maps.Keys(c.fans[0])))
	target := w.kinds.narrow(c.object, slices.Collect(maps.Keys(c.fans[1])))
	p := Proposal{Domain: domain.Name, Range: target.Name, Score: math.Round(100*c.score()) / 100}
	p.Symmetric = domain == target && newExtension(c.members[0].pairs).symmetric()
	p.Functional, p.InverseFunctional = c.single(0), c.single(1)
	if p.Symmetric {
		p.Functional, p.InverseFunctional = p.Functional && p.InverseFunctional, false
	}
	pairs, confirmed := w.instances(c, &p), 0
	for _, pair := range pairs {
		if c.pairs[pair] > 1 {
			confirmed++
		}
	}
	for _, pair := range pairs[:min(len(pairs), MaxInstances)] {
		p.Pairs = append(p.Pairs, w.spell(pair))
	}
	seeds := variedPairs(pairs)
	for _, pair := range seeds {
		p.SeedPairs = append(p.SeedPairs, w.spell(pair))
	}
	p.Name = relationName(w.wordings(c.members[:1])[0].Wording, domain, target)
	wordings := w.wordings(c.members)
	for _, u := range wordings[:min(len(wordings), maxWordings)] {
		if len(p.Patterns) == 0 || u.count > 1 && u.count*rareWording >= wordings[0].count {
			p.Patterns = append(p.Patterns, u.pattern())
		}
	}
	w.addEvidence(&p, c, seeds)
	p.Reason = fmt.Sprintf("The documents state %d such pairs, %d of them more than once.", len(pairs), confirmed)
	p.Sound = p.Score >= soundScore && c.members[0].fit >= soundFit && c.novelty >= soundNovelty && confirmed >= soundConfirmed
	return p
}

// instances returns the cluster's pairs that the proposal's types and
// constraints allow, surest first.
func (w *relationWriter) instances(c *cocluster, p *Proposal) []corpus.Pair {
	o := w.kinds.in.Ontology
	taken, subjects, objects := map[corpus.Pair]bool{}, map[corpus.Name]bool{}, map[corpus.Name]bool{}
	return slices.DeleteFunc(c.pairs.surest(), func(pair corpus.Pair) bool {
		if !w.kinds.holds(o.Category(p.Domain).Index, pair.Subject) || !w.kinds.holds(o.Category(p.Range).Index, pair.Object) ||
			taken[swapPair(pair)] || p.Functional && subjects[pair.Subject] || p.InverseFunctional && objects[pair.Object] {
			return true
		}
		taken[pair], subjects[pair.Subject], objects[pair.Object] = true, true, true
		return false
	})
}

// variedPairs picks seeds: the surest pairs, with no name in more than it must be.
func variedPairs(pairs []corpus.Pair) (seeds []corpus.Pair) {
	uses := map[corpus.Name]int{}
	pairs = pairs[:min(len(pairs), 5*MaxSeeds)]
	for limit := 1; limit <= MaxSeeds; limit++ {
		for _, pair := range pairs {
			if len(seeds) < MaxSeeds && uses[pair.Subject] < limit && uses[pair.Object] < limit && !slices.Contains(seeds, pair) {
				seeds = append(seeds, pair)
				uses[pair.Subject]++
				uses[pair.Object]++
			}
		}
	}
	return seeds
}

func (w *relationWriter) spell(pair corpus.Pair) [2]string {
	return [2]string{w.kinds.in.Corpus.Text(pair.Subject), w.kinds.in.Corpus.Text(pair.Object)}
}

// wordingUse is a wording in one direction, and how often a cluster has it.
type wordingUse struct {
	corpus.Wording
	swapped bool
	count   int
}

func (u wordingUse) pattern() string {
	if u.swapped {
		return strings.NewReplacer("arg1", "arg2", "arg2", "arg1").Replace(u.Pattern())
	}
	return u.Pattern()
}

// wordings returns the members' wordings, commonest first. Of "is based in",
// "was based in" and "based in" it keeps one, with a "be" if any is common.
func (w *relationWriter) wordings(members []orientedConnection) (uses []wordingUse) {
	counts := map[wordingUse]int{}
	for _, member := range members {
		for _, link := range member.links {
			counts[wordingUse{Wording: w.links.Wordings[w.links.All[link].Wording], swapped: member.swapped}]++
		}
	}
	for use, n := range counts {
		if use.count = n; use.Be != "" {
			use.count *= 4
		}
		uses = append(uses, use)
	}
	slices.SortFunc(uses, func(a, b wordingUse) int { return cmp.Or(b.count-a.count, cmp.Compare(a.pattern(), b.pattern())) })
	var distinct []wordingUse
	for _, use := range uses {
		n := counts[wordingUse{Wording: use.Wording, swapped: use.swapped}]
		if i := slices.IndexFunc(distinct, func(u wordingUse) bool {
			u.Be = use.Be
			return u.pattern() == use.pattern()
		}); i >= 0 {
			distinct[i].count += n
		} else {
			distinct = append(distinct, wordingUse{use.Wording, use.swapped, n})
		}
	}
	slices.SortStableFunc(distinct, func(a, b wordingUse) int { return b.count - a.count })
	return distinct
}

// addEvidence quotes seeds, in the cluster's main wording as far as it has them.
func (w *relationWriter) addEvidence(p *Proposal, c *cocluster, seeds []corpus.Pair) {
	quoted := map[corpus.Pair]bool{}
	for _, member := range c.members {
		for _, seed := range seeds {
			if quoted[seed] || len(quoted) == MaxEvidence || member.pairs[member.orient(seed)] == 0 {
				continue
			}
			i := slices.IndexFunc(member.links, func(l int32) bool { return member.orient(w.links.All[l].Pair) == seed })
			link := &w.links.All[member.links[i]]
			use := wordingUse{Wording: w.links.Wordings[link.Wording], swapped: member.swapped}
			p.Evidence, quoted[seed] = append(p.Evidence, learners.Witness(use.pattern(), w.links.Quote(link))), true
		}
	}
}
