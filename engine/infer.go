package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"nell/corpus"
	"nell/inference"
	"nell/integrator"
	"nell/internal/linear"
	"nell/kb"
	"nell/learners"
	"nell/ontology"
)

// maxObjection is the most, in log odds, that a rule takes from a read candidate:
// plain statements in several documents outweigh it.
const maxObjection = 3

// infers is false in a quick pass, which only reads.
func (p *Pass) infers() bool {
	return p.settledFrom == nil && !slices.Contains(p.in.Without, inference.ViewHorn)
}

// knowledge is what the readers and people have settled so far. Inferred beliefs
// never join a pass's candidates, so they can support neither a rule nor a reader.
// What has ended is no premise either.
func (p *Pass) knowledge() inference.Knowledge {
	s, k := p.senses, inference.Knowledge{Ontology: p.in.Ontology, Verdicts: p.in.Verdicts}
	for _, pr := range p.predicates() {
		for i := range pr.candidates {
			if c := &pr.candidates[i]; c.Believed() && !c.Past {
				k.Facts = append(k.Facts, s.fact(p, c.Claim))
			} else if c.Status == integrator.Rejected && c.Object != corpus.NoName {
				k.Negatives = append(k.Negatives, s.fact(p, c.Claim))
			}
		}
	}
	return k
}

// learnExpectations couples the readers of the next round to the rules that hold
// among this round's beliefs.
func (p *Pass) learnExpectations(ctx context.Context) (err error) {
	if !p.infers() || p.in.Uncoupled || p.in.Corpus.Documents()+len(p.in.Proposed) == 0 {
		return nil
	}
	p.expected, err = inference.Expect(ctx, p.knowledge())
	return err
}

// objection is the vote of the rules on a read candidate: below zero if they
// expect another value of a functional relation.
func (p *Pass) objection(r *ontology.Relation, claim integrator.Claim) float32 {
	expected := p.expected
	if p.settledFrom != nil {
		expected = p.settledFrom.expected
	}
	vote := 0.0
	against := func(e inference.Expectation, ok bool, value corpus.Name) {
		if !ok || e.Name == p.names.text(value) {
			return
		}
		if other := p.in.Corpus.Exact(e.Name); other == corpus.NoName || !p.names.alike(other, value) {
			vote = min(vote, -min(maxObjection, linear.Logit(e.Confidence)))
		}
	}
	e, ok := expected[inference.Slot{Relation: r.Name, Subject: p.names.text(claim.Subject)}]
	against(e, ok, claim.Object)
	e, ok = expected[inference.Slot{Relation: r.Name, Object: p.names.text(claim.Object)}]
	against(e, ok, claim.Subject)
	return float32(vote)
}

// deduce learns the rules among the present beliefs, and what follows by them.
func (p *Pass) deduce(ctx context.Context) (err error) {
	if !p.infers() || len(p.relations) == 0 {
		return nil
	}
	k := p.knowledge()
	links, err := findLinks(ctx, p.names, p.arguments())
	if err != nil {
		return fmt.Errorf("link the names: %w", err)
	}
	k.Links, k.Quote = links.all, links.quote
	p.deduced, err = inference.Infer(ctx, k)
	return err
}

// settledByRules is the confidence at which a conclusion leaves nothing to read for.
const settledByRules = 0.85

// deducedSubjects returns the subjects of a relation that the rules give a value.
func (p *Pass) deducedSubjects(r *ontology.Relation) map[string]bool {
	subjects := map[string]bool{}
	for _, b := range p.deduced.Proposals {
		if b.Predicate == r.Name && b.Confidence >= settledByRules {
			subjects[b.Subject.Name] = true
		}
	}
	return subjects
}

// addDeduced adds the rules to an outcome, and what follows by them from its beliefs.
func (p *Pass) addDeduced(outcome *kb.Outcome) {
	outcome.Patterns = append(outcome.Patterns, p.deduced.Rules...)
	read := make(map[kb.Fact]int, len(outcome.Beliefs))
	for i, b := range outcome.Beliefs {
		read[b.Fact] = i
	}
	proposals := map[string][]kb.Belief{}
	for _, b := range p.deduced.Proposals {
		// A conclusion is no surer than the premises of its best rule, which close reading may have overturned since.
		for _, premise := range b.Evidence[0].Witnesses[0].Premises {
			if i, ok := read[premise]; ok && outcome.Beliefs[i].Promoted {
				b.Confidence *= outcome.Beliefs[i].Confidence
			} else if ok {
				b.Confidence = 0
			}
		}
		if b.Evidence = slices.Clone(b.Evidence); b.Confidence > 0 {
			proposals[b.Predicate] = append(proposals[b.Predicate], b)
		}
	}
	for _, r := range p.in.Ontology.Relations {
		for _, b := range p.judgeProposals(r, proposals[r.Name]) {
			if i, ok := read[b.Fact]; !ok {
				outcome.Beliefs = append(outcome.Beliefs, b)
			} else if weak := &outcome.Beliefs[i]; b.Confidence > weak.Confidence || b.Promoted {
				// What the readers saw was not enough, but is worth showing.
				for _, e := range weak.Evidence {
					if e.Share = 0; e.View != inference.ViewHorn {
						b.Evidence = append(b.Evidence, e)
					}
				}
				*weak = b
			}
		}
	}
}

// arguments returns the names that some relation could hold of.
func (p *Pass) arguments() learners.Set {
	all := learners.NewSet(p.names.len())
	for _, r := range p.in.Ontology.Relations {
		for _, category := range []string{r.Domain, r.Range} {
			if c := p.in.Ontology.Category(category); c != nil {
				for _, name := range p.members[c.Index].Items() {
					all.Add(name)
				}
			}
		}
	}
	return all
}

// judgeProposals has the integrator judge a relation's proposals, beside its
// beliefs, which they cannot displace. It returns those worth storing.
func (p *Pass) judgeProposals(r *ontology.Relation, proposals []kb.Belief) (judged []kb.Belief) {
	pr := p.relations[r.Index]
	var candidates []integrator.Candidate
	for _, c := range pr.candidates {
		if c.Believed() {
			c.Status, c.Item = integrator.Trusted, -1
			candidates = append(candidates, c)
		}
	}
	believed := len(candidates)
	number := func(name string) corpus.Name {
		if n, ok := p.names.byText[name]; ok {
			return n
		}
		return p.in.Corpus.Exact(name)
	}
	for i, b := range proposals {
		object := number(b.Object.Name)
		if r.Literal() {
			object = p.names.value(r, b.Object.Name)
		}
		claim := p.pair(r, number(b.Subject.Name), object)
		if _, isGiven := pr.given[claim]; !isGiven && !pr.believes(claim) && p.senseCost(pr, r, claim) < otherSenseCost {
			candidates = append(candidates, integrator.Candidate{Claim: claim, Item: int32(i), Odds: linear.Logit(b.Confidence)})
		}
	}
	judge := p.judge
	judge.Quota = integrator.Unlimited
	judge.Relation(r, candidates)
	candidates = candidates[believed:]
	slices.SortStableFunc(candidates, func(a, b integrator.Candidate) int { return cmp.Compare(b.Confidence, a.Confidence) })
	room := minCandidates
	for _, c := range candidates {
		b := proposals[c.Item]
		b.Promoted, b.Confidence, b.Blocked = c.Believed(), linear.Round(c.Confidence), c.Blocked()
		switch {
		case b.Promoted:
			b.Reason = "inferred from other beliefs"
		case room == 0:
			continue
		case b.Blocked:
			b.Reason, room = p.reason(&c, given{}, nil, p.senses), room-1
		default:
			b.Reason, room = "inferred, but not surely enough", room-1
		}
		judged = append(judged, b)
	}
	return judged
}
