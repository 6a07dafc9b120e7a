package daemon

import (
	"fmt"
	"slices"

	"nell/kb"
	"nell/ontology"
	"nell/reader"
)

// obstacle finds a belief that the ontology does not allow beside a statement.
func (c *critic) obstacle(s *ReadStatement) (objection string) {
	for _, fact := range c.needs(s.Fact) {
		if r := c.o.Relation(fact.Predicate); r != nil {
			s.Beliefs, s.Constraint = c.rivalPairs(r, fact)
		} else if s.Beliefs = c.rivalCategories(fact); len(s.Beliefs) > 0 {
			if s.Constraint = s.Beliefs[0].Group() + " excludes " + fact.Group(); s.Fact.Predicate != kb.IsA {
				s.Constraint = fmt.Sprintf("%s takes %s %s there, which %s excludes", s.Fact.Predicate, ontology.Article(fact.Group()), fact.Group(), s.Beliefs[0].Group())
			}
		}
		switch {
		case s.Constraint == "":
		case len(s.Beliefs) == 0:
			return s.Constraint
		case s.Beliefs[0].Origin == originText:
			objection = fmt.Sprintf("the text has just said that %s, and %s", say(c.o, s.Beliefs[0].Fact), s.Constraint)
			s.Beliefs = nil
			return objection
		default:
			return fmt.Sprintf("I believe that %s, and %s", say(c.o, s.Beliefs[0].Fact), s.Constraint)
		}
	}
	return ""
}

// rivalCategories returns the beliefs that exclude a membership, unless some sense of the name may have it.
func (c *critic) rivalCategories(fact kb.Fact) (rivals []kb.Belief) {
	wanted, all := c.o.Category(fact.Group()), c.beliefs(fact.Subject.Name, kb.IsA, "")
	excludes := func(b kb.Belief) bool {
		other := c.o.Category(b.Group())
		return other != nil && c.o.Exclusive(wanted.Index, other.Index)
	}
	for _, b := range all {
		if isWithin(c.o, b.Group(), wanted.Name) || !slices.ContainsFunc(all, func(other kb.Belief) bool { return other.Subject == b.Subject && excludes(other) }) {
			return nil
		}
		if excludes(b) {
			rivals = append(rivals, b)
		}
	}
	return rivals
}

// rivalPairs returns the constraint of a relation that a fact would break, and with which beliefs.
func (c *critic) rivalPairs(r *ontology.Relation, fact kb.Fact) (rivals []kb.Belief, constraint string) {
	subject, object := fact.Subject.Name, fact.Object.Name
	if subject == object && !r.Reflexive {
		return nil, r.Name + " relates nothing to itself"
	}
	besides := func(subject, object string, wanted kb.Value) (rivals []kb.Belief) {
		found, others := c.through(subject, r, object)
		for i, b := range found {
			renamed := wanted.Kind == kb.KindEntity && reader.Alike(others[i], wanted.Name)
			if !renamed && clash(kb.Value{Kind: wanted.Kind, Name: others[i]}, wanted) {
				rivals = append(rivals, b)
			}
		}
		return rivals
	}
	if r.Functional {
		if rivals = besides(subject, "", fact.Object); rivals != nil {
			return rivals, r.Name + " is functional: it has one value at a time"
		}
	}
	if r.InverseFunctional {
		if rivals = besides("", object, kb.Value{Name: subject}); rivals != nil {
			return rivals, r.Name + " is inverse functional: a value has one subject at a time"
		}
	}
	if r.Antisymmetric {
		if rivals, _ = c.through(object, r, subject); rivals != nil {
			return rivals, r.Name + " is antisymmetric: it never holds both ways"
		}
	}
	return nil, ""
}

// consequences returns a fact, and those that follow from it by the hierarchy.
func (c *critic) consequences(fact kb.Fact) []kb.Fact {
	facts := []kb.Fact{fact}
	add := func(subject, predicate, object string) {
		if wider, _, err := kb.Statement(c.o, subject, predicate, object); err == nil && !slices.Contains(facts, wider) {
			facts = append(facts, wider)
		}
	}
	r := c.o.Relation(fact.Predicate)
	for _, wider := range c.o.Categories {
		if r == nil && isWithin(c.o, fact.Group(), wider.Name) {
			add(fact.Subject.Name, kb.IsA, wider.Name)
		}
	}
	for _, wider := range c.o.Relations {
		if r != nil && c.o.Implies(r.Index, wider.Index) {
			add(fact.Subject.Name, wider.Name, fact.Object.Name)
		}
		if r != nil && c.o.ImpliesFlipped(r.Index, wider.Index) {
			add(fact.Object.Name, wider.Name, fact.Subject.Name)
		}
	}
	return facts
}

// needs returns the consequences of a fact, and the categories that its arguments must be in.
func (c *critic) needs(fact kb.Fact) []kb.Fact {
	facts := c.consequences(fact)
	if r := c.o.Relation(fact.Predicate); r != nil {
		facts = append(facts, c.consequences(member(fact.Subject.Name, r.Domain))...)
		if !r.Literal() {
			facts = append(facts, c.consequences(member(fact.Object.Name, r.Range))...)
		}
	}
	return facts
}

func member(name, category string) kb.Fact {
	return kb.Fact{Subject: kb.Entity{Name: name}, Predicate: kb.IsA, Object: kb.Value{Kind: kb.KindCategory, Name: category}}
}

// forbidden finds a verdict or a negative against a statement, or against what it needs.
func (c *critic) forbidden(s *ReadStatement) (objection string) {
	for i, fact := range c.needs(s.Fact) {
		what := "it"
		if i > 0 {
			what = "“" + say(c.o, fact) + "”, which it implies,"
		}
		v, judged := c.rulings[FactClaim(fact)]
		switch {
		case judged && v.True, i > 0 && len(s.Beliefs) > 0:
		case judged:
			s.Verdict, s.Beliefs = &v, nil
			return fmt.Sprintf("%s judged %s wrong on %s", v.Who, what, v.When.Format("2006-01-02"))
		case isNegative(c.o, fact):
			s.Constraint, s.Beliefs = "the negatives of "+fact.Group(), nil
			return fmt.Sprintf("the ontology lists %s among %s", what, s.Constraint)
		}
	}
	return ""
}
