package engine

import (
	"context"
	"fmt"
	"maps"

	"nell/kb"
	"nell/ontology"
)

// trialRounds is how long a category on trial grows: time to get a few hundred
// members, at a third of the cost of a full run.
const trialRounds = 4

// Try learns the one predicate, name, that wider adds to the pass's ontology,
// and returns its beliefs. Call Known first; several trials may then run at once.
//
// The trial is a pass of its own. It takes this pass's beliefs as given, and
// writes to nothing that the two share. So a predicate on trial is never
// evidence, rival, premise or constraint for any other.
func (p *Pass) Try(ctx context.Context, wider *ontology.Ontology, name string) (beliefs []kb.Belief, err error) {
	q := p.forkFor(wider)
	pr := q.predicate(name)
	if wider.Category(name) != nil {
		err = q.tryCategory(ctx, pr)
	} else {
		err = q.tryRelation(ctx, pr)
	}
	if err != nil {
		return nil, fmt.Errorf("try %s: %w", name, err)
	}
	s := q.findSenses()
	for i := range pr.candidates {
		if c := &pr.candidates[i]; c.Believed() && !c.Past {
			beliefs = append(beliefs, q.belief(pr, c, s))
		}
	}
	return beliefs, nil
}

// forkFor starts a pass over a wider ontology, in which the members of this
// pass's categories are trusted and fixed.
func (p *Pass) forkFor(wider *ontology.Ontology) *Pass {
	in := p.in
	in.Ontology = wider
	q := newPass(in, p.learners)
	*q.names = *p.names
	q.names.extra = q.names.extra[:len(q.names.extra):len(q.names.extra)]
	q.names.byText, q.names.typed = maps.Clone(p.names.byText), maps.Clone(p.names.typed)
	q.addSeeds()
	q.addVerdicts()
	for _, settled := range p.categories {
		own := q.predicate(settled.name)
		own.fixed = true
		for i := range settled.candidates {
			if c := &settled.candidates[i]; c.Believed() {
				own.given[own.member(c.Subject)] = given{origin: kb.OriginImported, true: true}
			}
		}
	}
	q.start()
	return q
}

func (p *Pass) tryCategory(ctx context.Context, pr *predicate) error {
	for p.round == 0 || p.round < trialRounds && !pr.change.settled() {
		if _, err := p.Step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (p *Pass) tryRelation(ctx context.Context, pr *predicate) error {
	alone := []*predicate{pr}
	err := p.findPairs(ctx, alone, pairUses(len(p.signatures())))
	if err == nil {
		err = p.findUsages(ctx)
	}
	for round := 0; err == nil && (round == 0 || round < maxRelationRounds && !pr.change.settled()); round++ {
		err = p.relationRound(ctx, alone, round)
	}
	return err
}
