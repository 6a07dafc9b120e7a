package daemon

import (
	"context"
	"fmt"
	"slices"

	"nell/kb"
)

// Fallout is what would fall with some rejections, besides what they name. It is
// read off the stored evidence: relearning may find other support for one of
// these, and may drop further beliefs that only resembled the rejected ones.
type Fallout struct {
	Total int `json:"total"`
	// Beliefs has the first hundred.
	Beliefs []Casualty `json:"beliefs"`
}

// Casualty is a belief that would fall.
type Casualty struct {
	kb.Fact
	// Sentence is the fact in words.
	Sentence string `json:"sentence"`
	Because  string `json:"because"`
}

const maxCasualties = 100

// Fallout previews judgements, and changes nothing.
func (d *Daemon) Fallout(ctx context.Context, judgements ...Judgement) (Fallout, error) {
	verdicts, err := d.verdictsOf(judgements)
	if err != nil {
		return Fallout{}, err
	}
	_, _, s, err := d.surveyFor(ctx, "")
	if err != nil {
		return Fallout{}, err
	}
	return d.fallout(s, verdicts)
}

// cascade follows rejections through argument types, premises and patterns.
type cascade struct {
	*Daemon
	survey *survey
	// gone has the rejected claims and the fallen facts; pending, those whose
	// dependants are still to be looked at.
	gone     map[Claim]bool
	pending  []Claim
	accepted []kb.Fact
	result   Fallout
}

func (d *Daemon) fallout(s *survey, verdicts []kb.Verdict) (Fallout, error) {
	c := &cascade{Daemon: d, survey: s, gone: map[Claim]bool{}, result: Fallout{Beliefs: []Casualty{}}}
	for _, v := range verdicts {
		claim := verdictClaim(v)
		if c.gone[claim] = !v.True; !v.True {
			c.pending = append(c.pending, claim)
		} else if v.Fact != nil {
			c.accepted = append(c.accepted, *v.Fact)
		}
	}
	for ; len(c.pending) > 0; c.pending = c.pending[1:] {
		if err := c.follow(c.pending[0]); err != nil {
			return Fallout{}, err
		}
	}
	return c.result, nil
}

// weigh fells a belief if cause gives one.
func (c *cascade) weigh(b *kb.Belief, cause func(*kb.Belief) string) {
	claim := FactClaim(b.Fact)
	if _, settled := c.gone[claim]; settled || !isLearned(b) {
		return
	}
	if because := cause(b); because != "" {
		c.gone[claim], c.pending = true, append(c.pending, claim)
		if c.result.Total++; c.result.Total <= maxCasualties {
			c.result.Beliefs = append(c.result.Beliefs, Casualty{b.Fact, say(c.Ontology(), b.Fact), because})
		}
	}
}

func (c *cascade) follow(gone Claim) error {
	if gone.Predicate == kb.IsA {
		if err := c.followType(gone.Subject, gone.Object); err != nil {
			return err
		}
	}
	for _, fact := range c.survey.dependants[gone] {
		if b, found, err := c.storedBelief(*fact); err != nil {
			return err
		} else if found {
			c.weigh(&b, c.lostEvidence)
		}
	}
	return nil
}

// followType fells the name's membership of subcategories, and the relations
// that need it to be of a type which it no longer has.
func (c *cascade) followType(name, lost string) error {
	o := c.Ontology()
	because := "it rests on “" + say(c.Ontology(), kb.Fact{Subject: kb.Entity{Name: name}, Predicate: kb.IsA, Object: kb.Value{Name: lost}}) + "”"
	memberships, err := c.KB.Find(kb.Query{Subject: name, Predicate: kb.IsA})
	if err != nil {
		return err
	}
	remaining := slices.Clone(c.accepted)
	for _, b := range memberships.Beliefs {
		if !c.gone[FactClaim(b.Fact)] && !isWithin(o, b.Object.Name, lost) {
			remaining = append(remaining, b.Fact)
		}
	}
	untyped := func(argument, category string) bool {
		return argument == name && (isWithin(o, lost, category) || isWithin(o, category, lost)) &&
			!slices.ContainsFunc(remaining, func(f kb.Fact) bool {
				return f.Subject.Name == name && f.Predicate == kb.IsA && isWithin(o, f.Object.Name, category)
			})
	}
	cause := func(b *kb.Belief) string {
		r := o.Relation(b.Predicate)
		if b.Predicate == kb.IsA && b.Subject.Name == name && isWithin(o, b.Object.Name, lost) ||
			r != nil && (untyped(b.Subject.Name, r.Domain) || untyped(b.Object.Name, r.Range)) {
			return because
		}
		return ""
	}
	for _, q := range []kb.Query{{Subject: name, At: kb.Always}, {Object: name, At: kb.Always}} {
		for b, err := range c.KB.All(q) {
			if err != nil {
				return err
			}
			c.weigh(&b, cause)
		}
	}
	return nil
}

// lostEvidence gives a cause if most of a belief's support comes from views
// whose every witness needs a pattern or a premise that is gone.
func (c *cascade) lostEvidence(b *kb.Belief) (because string) {
	var lost float64
	for _, e := range b.Evidence {
		stands := func(w kb.Witness) bool {
			if c.gone[witnessClaim(b, e.View, &w)] {
				because = fmt.Sprintf("it rests on the pattern “%s”", c.RuleWords(w.Pattern))
				return false
			}
			i := slices.IndexFunc(w.Premises, func(f kb.Fact) bool { return c.gone[FactClaim(f)] })
			if i >= 0 {
				because = "it was inferred from “" + say(c.Ontology(), w.Premises[i]) + "”"
			}
			return i < 0
		}
		if len(e.Witnesses) > 0 && !slices.ContainsFunc(e.Witnesses, stands) {
			lost += e.Share
		}
	}
	if lost < 0.5 {
		return ""
	}
	return because
}
