package engine

import (
	"context"
	"slices"

	"nell/corpus"
	"nell/integrator"
	"nell/learners"
	"nell/ontology"
	"nell/text"
)

func (p *Pass) learnCategories(ctx context.Context) error {
	weighed := make([][]integrator.Candidate, len(p.categories))
	err := eachPredicate(ctx, p.categories, func(pr *predicate) error {
		if pr.fixed {
			weighed[pr.index] = pr.candidates
			return nil
		}
		task := p.categoryTask(pr)
		if !pr.drifted && (p.round <= minTrainedRounds || pr.outgrew(task.Believed)) {
			if err := p.train(ctx, pr, task); err != nil {
				return err
			}
			pr.trainedOn = task.Believed.Items()
		}
		if weighed[pr.index] = p.weighNames(pr, task); p.round >= suspectRound && p.settledFrom == nil && pr.watchSeeds(weighed[pr.index]) {
			weighed[pr.index] = p.weighNames(pr, task)
		}
		return nil
	})
	if err != nil {
		return err
	}
	p.judge.Smallness = p.smallness()
	p.judge.Categories(weighed)
	for i, pr := range p.categories {
		if pr.replace(weighed[i]); p.round == suspectRound {
			pr.screenSeeds()
		}
	}
	p.gatherMembers()
	return nil
}

// After minTrainedRounds, by when its rivals have grown, a category keeps its
// models until its members change by more than one in retrainEvery.
const minTrainedRounds, retrainEvery = 4, 100

func (pr *predicate) outgrew(members learners.Set) bool {
	kept := 0
	for _, name := range pr.trainedOn {
		if members.Has(name) {
			kept++
		}
	}
	return (len(pr.trainedOn)+len(members.Items())-2*kept)*retrainEvery > kept
}

// ownSenseEvidence is how plainly class nouns must state a category for it to
// be a sense of its own, or to need no second view. In a small corpus one "X is
// a river" is enough.
const ownSenseEvidence = 3.5

// statedEvidence is about what one loose statement gives.
const statedEvidence = 1

const (
	// familiarCount is how many mentions make a name half as familiar as a seed.
	familiarCount = 25
	// maxHeldOut is how many trusted members are enough to test the views on.
	maxHeldOut = 300
)

func (p *Pass) weighNames(pr *predicate, task *learners.Task) (candidates []integrator.Candidate) {
	votes, prior := make([]float32, len(p.views)), p.prior(pr, task)
	plain := float32(ownSenseEvidence - 0.3*p.smallness())
	// A parent without seeds is used as its children are, which says little of
	// anything else.
	abstract := len(p.in.Ontology.Categories[pr.index].Seeds) == 0 && slices.ContainsFunc(p.in.Ontology.Categories, func(c *ontology.Category) bool {
		return slices.Contains(c.Parents, pr.name)
	})
	weigh := func(claim integrator.Claim) integrator.Candidate {
		c := integrator.Candidate{Claim: claim, Item: -1, Votes: votes}
		if p.names.read(claim.Subject) {
			count := float32(p.in.Corpus.Count(claim.Subject))
			c.Item, c.Prior, c.Familiarity = claim.Subject, float32(prior.of(claim.Subject, p.firstCount(claim.Subject))+p.settledObjection(pr, claim.Subject)), count/(count+familiarCount)
		}
		_, isGiven := pr.given[claim]
		pr.vote(votes, c.Item, isGiven)
		stated := pr.panel.Support(&c)[learners.Statement]
		if c.OwnSense = stated >= plain; stated < statedEvidence && c.Item >= 0 {
			c.Prior -= float32(prior.unstated(c.Item, abstract || task.Otherwise.Has(c.Item)))
		}
		return c
	}
	if p.settledFrom == nil {
		var held [][]float32
		for _, seed := range corpus.Spread(task.Seeds(), maxHeldOut) {
			pr.vote(votes, seed, true)
			held = append(held, slices.Clone(votes))
		}
		pr.panel.LearnTrust(held)
		pr.panel.Weights = p.weights(prior.kind)
	}
	for _, name := range pr.proposals(p.names.len(), task.Members) {
		// The noun of a category is a member of none.
		if p.in.Corpus.Kind(name) <= text.Common && !task.Taken.Has(name) {
			candidates = p.admit(candidates, pr, weigh(pr.member(name)))
		}
	}
	return p.admitUnproposed(candidates, pr, weigh)
}
