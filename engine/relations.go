package engine

import (
	"context"
	"fmt"
	"slices"

	"nell/corpus"
	"nell/integrator"
	"nell/kb"
	"nell/learners"
	"nell/ontology"
	"nell/text"
)

// Relations grow over fixed types for maxRelationRounds. From rulesRound on, the
// rules that hold among them vote too. Their times are read again every few rounds.
const (
	maxRelationRounds = 9
	rulesRound        = 6
	datingEvery       = 3
)

// learnRelations learns the relations afresh from what people gave, among the
// present members of their types. Patterns that were chosen among fewer members
// would mislead: between a dozen countries, "arg1 and arg2" is often a border.
func (p *Pass) learnRelations(ctx context.Context) error {
	groups := p.signatures()
	for _, alike := range groups {
		if err := p.findPairs(ctx, alike, pairUses(len(groups))); err != nil {
			return err
		}
	}
	for _, pr := range p.relations {
		pr.restart()
	}
	p.expected = nil
	if err := p.findUsages(ctx); err != nil {
		return err
	}
	if err := p.proposePairs(ctx, false); err != nil {
		return err
	}
	for round := range maxRelationRounds {
		growing := slices.Clone(p.relations)
		if round != rulesRound {
			growing = slices.DeleteFunc(growing, func(pr *predicate) bool { return round > 0 && pr.change.settled() })
		} else if err := p.learnExpectations(ctx); err != nil {
			return fmt.Errorf("learn the rules: %w", err)
		} else if err := p.proposePairs(ctx, true); err != nil {
			return err
		}
		if err := p.relationRound(ctx, growing, round); err != nil {
			return err
		} else if p.settledFrom != nil {
			break
		}
	}
	if err := p.deduce(ctx); err != nil {
		return err
	}
	return p.readClosely(ctx)
}

func (p *Pass) relationRound(ctx context.Context, relations []*predicate, round int) error {
	judged := make([][]integrator.Candidate, len(p.relations))
	err := eachPredicate(ctx, relations, func(pr *predicate) error {
		r := p.in.Ontology.Relations[pr.index]
		task := p.relationTask(pr, r)
		if err := p.train(ctx, pr, task); err != nil {
			return err
		}
		if round%datingEvery == 0 {
			if err := p.readTimes(ctx, pr, r); err != nil {
				return err
			}
		}
		judged[pr.index] = p.weighPairs(pr, r, task)
		p.judge.Relation(r, judged[pr.index])
		return nil
	})
	if err != nil {
		return err
	}
	for _, pr := range relations {
		pr.replace(judged[pr.index])
	}
	return nil
}

// types returns tests for a relation's subjects and objects.
func (p *Pass) types(r *ontology.Relation) (subjects learners.Set, isObject func(corpus.Name) bool) {
	o := p.in.Ontology
	subjects = p.members[o.Category(r.Domain).Index]
	kind := text.Number
	switch valueKind(r) {
	case kb.KindEntity:
		return subjects, p.members[o.Category(r.Range).Index].Has
	case kb.KindText:
		return subjects, func(name corpus.Name) bool { return !p.names.read(name) || p.in.Corpus.Kind(name) <= text.Common }
	case kb.KindDate:
		kind = text.Date
	}
	return subjects, func(name corpus.Name) bool { return !p.names.read(name) || p.in.Corpus.Kind(name) == kind }
}

// signatures groups the relations between the same two types, which share their pairs.
func (p *Pass) signatures() (groups [][]*predicate) {
	places := map[[2]string]int{}
	for _, r := range p.in.Ontology.Relations {
		place, ok := places[[2]string{r.Domain, r.Range}]
		if !ok {
			place, groups = len(groups), append(groups, nil)
			places[[2]string{r.Domain, r.Range}] = place
		}
		groups[place] = append(groups[place], p.relations[r.Index])
	}
	return groups
}

// pairUses shares a budget among the signatures, if there are many. Wide types have
// the same frequent names, whose meetings would be held once for every two types.
func pairUses(signatures int) int {
	const few, least = 60, 50
	share := min(1, few/float64(signatures))
	return max(least, int(corpus.MaxPairUses*share*share))
}

func (p *Pass) findPairs(ctx context.Context, alike []*predicate, uses int) error {
	var patterns []string
	for _, pr := range alike {
		patterns = append(patterns, seedPatterns(p.in.Ontology, p.in.Ontology.Relations[pr.index])...)
	}
	subjects, isObject := p.types(p.in.Ontology.Relations[alike[0].index])
	pairs, err := p.in.Corpus.SampledPairs(ctx, p.names.inCorpus(subjects), isObject, patterns, uses)
	if err != nil {
		return err
	}
	for _, pr := range alike {
		pr.pairs = pairs
		p.findStandIns(pr, p.in.Ontology.Relations[pr.index])
	}
	return nil
}

// rows returns the places of a claim among the pairs: two for a symmetric one.
func (pr *predicate) rows(claim integrator.Claim, symmetric bool) (rows []int32) {
	if row, ok := pr.pairs.Find(corpus.Pair{Subject: claim.Subject, Object: claim.Object}); ok {
		rows = append(rows, row)
	} else if row, ok := pr.standIns[claim]; ok {
		rows = append(rows, row)
	}
	if symmetric {
		rows = append(rows, pr.rows(integrator.Claim{Subject: claim.Object, Object: claim.Subject}, false)...)
	}
	return rows
}

func (p *Pass) relationTask(pr *predicate, r *ontology.Relation) *learners.Task {
	o, size := p.in.Ontology, len(pr.pairs.All)
	task := &learners.Task{
		Predicate: pr.name, Corpus: p.in.Corpus, Pairs: pr.pairs, Functional: r.Functional, SeedPatterns: seedPatterns(o, r), Verdicts: pr.verdicts,
		Believed: learners.NewSet(size), Negative: learners.NewSet(size), Earlier: map[string]learners.Model{},
	}
	for v, m := range pr.models {
		task.Earlier[p.views[v].Name] = m
	}
	for _, other := range p.relations {
		forward, flipped := o.Implies(int(other.index), r.Index), o.ImpliesFlipped(int(other.index), r.Index)
		for i := 0; i < len(other.candidates) && (other == pr || (forward || flipped) && !p.in.Uncoupled); i++ {
			c := &other.candidates[i]
			claim := c.Claim
			if !forward {
				claim.Subject, claim.Object = claim.Object, claim.Subject
			}
			for _, row := range pr.rows(claim, r.Symmetric) {
				if c.Believed() && !c.Past && !task.Believed.Has(row) {
					task.Believed.Add(row)
					task.Members = append(task.Members, other.example(c, row))
				} else if other == pr && c.Status == integrator.Rejected {
					task.Negative.Add(row)
				}
			}
		}
	}
	slices.SortFunc(task.Members, func(a, b learners.Member) int { return int(a.Item - b.Item) })
	return task
}

// pairDoubt allows for weighing a pair by the best of its features, which
// flatters it more in a large corpus.
const pairDoubt, pairSizeShare = 0.7, 0.6

func (p *Pass) weighPairs(pr *predicate, r *ontology.Relation, task *learners.Task) (candidates []integrator.Candidate) {
	votes, other := make([]float32, len(p.views)), make([]float32, len(p.views))
	subjects, isObject := p.types(r)
	prior := float32(p.sizePrior()*pairSizeShare - pairDoubt)
	weigh := func(claim integrator.Claim) integrator.Candidate {
		c := integrator.Candidate{Claim: claim, Item: -1, Votes: votes, Prior: prior}
		clear(votes)
		// Of a symmetric pair's two directions, the better speaks for both.
		for _, row := range pr.rows(claim, r.Symmetric) {
			if pr.vote(other, row, true); c.Item < 0 || sum(other) > sum(votes) {
				c.Item = row
				copy(votes, other)
			}
		}
		votes[len(p.learners)+ruleView] = p.objection(r, claim)
		votes[len(p.learners)+microView], _ = p.closeReading(claim)
		p.weighTime(pr, r, &c)
		c.Penalty = p.senseCost(pr, r, claim)
		if r.Domain == r.Range && p.names.alike(claim.Subject, claim.Object) {
			c.Penalty += 2 * learners.EvenOdds // two names of one thing
		}
		if !subjects.Has(claim.Subject) || !isObject(claim.Object) {
			c.Status = integrator.Mistyped
		}
		return c
	}
	seen := map[integrator.Claim]bool{}
	proposed := pr.reader.Pairs()
	for _, row := range append(pr.proposals(len(pr.pairs.All), task.Members), pr.time.rows...) {
		proposed = append(proposed, pr.pairs.All[row])
	}
	for _, pair := range proposed {
		if claim := p.pair(r, pair.Subject, pair.Object); !seen[claim] {
			seen[claim] = true
			candidates = p.admit(candidates, pr, weigh(claim))
		}
	}
	return p.admitUnproposed(candidates, pr, weigh)
}

func sum(votes []float32) (total float32) {
	for _, vote := range votes {
		total += vote
	}
	return total
}
