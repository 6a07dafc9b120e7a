package daemon

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"nell/kb"
	"nell/ontology"
	"nell/reader"
	"nell/reader/openie"
)

// Stance is NELL's answer to a statement.
type Stance string

// The stances.
const (
	StanceKnown    Stance = "known"
	StanceNew      Stance = "new"
	StanceDisagree Stance = "disagree"
	// StanceNone is for a statement that the text does not assert, or that the ontology has no place for.
	StanceNone Stance = "none"
)

// ReadStatement is a fact that a text states, and the answer to it.
type ReadStatement struct {
	Fact   kb.Fact `json:"fact"`
	Stance Stance  `json:"stance" enum:"known,new,disagree,none"`
	// Answer is a sentence, with the reason.
	Answer string      `json:"answer"`
	Mood   openie.Mood `json:"mood" enum:"asserted,negated,hypothetical,questioned,reported,former"`
	// Confidence is that the text says this, not that it is true.
	Confidence float64     `json:"confidence"`
	Quote      string      `json:"quote"`
	Sentence   reader.Span `json:"sentence"`
	// Spans are where the two arguments are mentioned.
	Spans [2]reader.Span `json:"spans"`
	// Beliefs are those that hold it, or that stand in its way.
	Beliefs []kb.Belief `json:"beliefs,omitempty"`
	Verdict *kb.Verdict `json:"verdict,omitempty"`
	// Constraint is the rule of the ontology that it would break.
	Constraint string `json:"constraint,omitempty"`
}

// originText marks what an earlier sentence of the same text has stated.
const originText kb.Origin = "text"

// critic answers the statements of one text, in order.
type critic struct {
	*Daemon
	o       *ontology.Ontology
	rulings map[Claim]kb.Verdict
	// seeds count before the first pass has stored them.
	seeds *reader.Memory
	// told finds what the text has added so far by its claim, and by that without its subject or its object.
	told map[Claim][]kb.Fact
	err  error
}

func (d *Daemon) answer(ctx context.Context, kit *readerKit, reading *Reading, statements []reader.Statement) error {
	c := critic{Daemon: d, o: kit.ontology, seeds: kit.seeds, told: map[Claim][]kb.Fact{}}
	c.rulings, c.err = d.Rulings()
	for _, s := range statements {
		if c.fail(ctx.Err()); c.err != nil {
			break
		}
		answered := ReadStatement{Mood: s.Mood, Confidence: s.Confidence, Quote: s.Sentence.In(reading.Text), Sentence: s.Sentence, Spans: s.Spans}
		c.weigh(&answered, s)
		// Both directions of a symmetric relation are one fact.
		if n := len(reading.Statements); n == 0 || reading.Statements[n-1].Fact != answered.Fact || reading.Statements[n-1].Sentence != s.Sentence {
			reading.Statements = append(reading.Statements, answered)
		}
	}
	return c.err
}

func (c *critic) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

var unasserted = map[openie.Mood]string{
	openie.Negated: "denies it", openie.Hypothetical: "only supposes it", openie.Questioned: "only asks it",
	openie.Reported: "only reports it", openie.Former: "says that it no longer holds",
}

func (c *critic) weigh(s *ReadStatement, f reader.Statement) {
	if _, _, err := kb.Statement(c.o, f.Subject, f.Predicate, f.Object); err != nil {
		s.Fact = kb.Fact{Subject: kb.Entity{Name: f.Subject}, Predicate: f.Predicate, Object: kb.Value{Kind: kb.KindEntity, Name: f.Object}}
		if relation, _ := c.o.Canonical(f.Predicate); relation == nil && f.Predicate != kb.IsA {
			err = fmt.Errorf("the ontology has no relation %s", f.Predicate)
		}
		s.Stance, s.Answer = StanceNone, fmt.Sprintf("I cannot hold that: %v.", err)
		return
	}
	var err error
	s.Fact, err = c.Fact(f.Subject, f.Predicate, f.Object)
	c.fail(err)
	s.Beliefs = c.holding(s.Fact)
	if s.Mood != openie.Asserted {
		if s.Stance, s.Answer = StanceNone, "Nothing is asserted: the text "+unasserted[s.Mood]+"."; len(s.Beliefs) > 0 {
			s.Answer += " I believe it."
		}
		return
	}
	objection := c.forbidden(s)
	if objection == "" && len(s.Beliefs) > 0 {
		s.Stance, s.Answer = StanceKnown, "I knew that."
		if other := s.Beliefs[0].Fact; other.Group() != s.Fact.Group() || other.Object.Name != s.Fact.Object.Name && other.Subject.Name == s.Fact.Subject.Name {
			s.Answer = fmt.Sprintf("I knew that, for I believe that %s.", say(c.o, other))
		}
		return
	}
	if ended := c.ended(s.Fact); objection == "" && len(ended) > 0 {
		when := "no longer holds"
		if s.Beliefs = ended; ended[0].Held.Until != "" {
			when = "held only until " + ended[0].Held.Until
		}
		if objection = "I believe that it " + when; f.Past {
			s.Stance, s.Answer = StanceKnown, "I knew that, and that it "+when+"."
			return
		}
	}
	if objection == "" {
		objection = c.obstacle(s)
	}
	if objection != "" {
		s.Stance, s.Answer = StanceDisagree, "I disagree, because "+objection+"."
		return
	}
	s.Stance, s.Answer = StanceNew, "I did not know that, and accept it."
	c.tell(s.Fact)
	if r := c.o.Relation(s.Fact.Predicate); r != nil && seemsFunctional(r) {
		if others := c.beliefs(s.Fact.Subject.Name, r.Name, ""); len(others) == 2 && others[0].Origin != originText {
			s.Answer += fmt.Sprintf(" I also believe that %s, and the ontology allows both.", say(c.o, others[0].Fact))
		}
	}
}

// maxTold is how many of the text's facts are recalled of one argument and one
// predicate. The first is enough to contradict, and all would cost their cube.
const maxTold = 50

func (c *critic) tell(f kb.Fact) {
	whole := FactClaim(f)
	if c.told[whole] != nil {
		return
	}
	f.Subject.Sense, f.Object.Sense = "", ""
	for _, key := range []Claim{whole, {Subject: whole.Subject, Predicate: f.Predicate}, {Predicate: f.Predicate, Object: whole.Object}} {
		if len(c.told[key]) < maxTold {
			c.told[key] = append(c.told[key], f)
		}
	}
}

// ended returns the beliefs in a fact that does not hold now.
func (c *critic) ended(fact kb.Fact) []kb.Belief {
	page, err := c.KB.Find(kb.Query{Subject: fact.Subject.Name, Predicate: fact.Predicate, Object: fact.Object.Name, At: kb.Always})
	c.fail(err)
	return page.Beliefs
}

// seemsFunctional holds for a relation with many seeds, no two of which share a subject.
func seemsFunctional(r *ontology.Relation) bool {
	subjects := map[string]bool{}
	for _, seed := range r.Seeds {
		subjects[seed[0]] = true
	}
	return len(subjects) == len(r.Seeds) && len(subjects) > 5 && !r.Symmetric
}

// beliefs returns those of a predicate with a subject or an object: the stored
// ones, the seeds, and what the text has told.
func (c *critic) beliefs(subject, predicate, object string) (found []kb.Belief) {
	page, err := c.KB.Find(kb.Query{Subject: subject, Predicate: predicate, Object: object})
	c.fail(err)
	found = page.Beliefs
	add := func(fact kb.Fact, origin kb.Origin) {
		if !slices.ContainsFunc(found, func(b kb.Belief) bool { return FactClaim(b.Fact) == FactClaim(fact) }) {
			found = append(found, kb.Belief{Fact: fact, Promoted: true, Confidence: 1, Origin: origin})
		}
	}
	for _, f := range slices.Concat(c.seeds.Facts(subject), c.seeds.Facts(object)) {
		if f.Predicate != predicate || subject != "" && f.Subject != subject || object != "" && f.Object != object {
			continue
		}
		if fact, _, err := kb.Statement(c.o, f.Subject, f.Predicate, f.Object); err == nil {
			add(fact, kb.OriginSeed)
		}
	}
	for _, fact := range c.told[Claim{Subject: subject, Predicate: predicate, Object: object}] {
		add(fact, originText)
	}
	return found
}

// through returns the beliefs that give a subject or an object a relation, by
// itself or through a narrower one, each with its other argument.
func (c *critic) through(subject string, r *ontology.Relation, object string) (found []kb.Belief, others []string) {
	for _, narrower := range c.o.Relations {
		if c.o.Implies(narrower.Index, r.Index) {
			found = append(found, c.beliefs(subject, narrower.Name, object)...)
		}
		if c.o.ImpliesFlipped(narrower.Index, r.Index) {
			found = append(found, c.beliefs(object, narrower.Name, subject)...)
		}
	}
	for _, b := range found {
		if others = append(others, b.Object.Name); b.Object.Name == subject+object {
			others[len(others)-1] = b.Subject.Name
		}
	}
	return found, others
}

// holding returns the beliefs that state or imply a fact.
func (c *critic) holding(fact kb.Fact) (found []kb.Belief) {
	r := c.o.Relation(fact.Predicate)
	switch {
	case r == nil:
		found = slices.DeleteFunc(c.beliefs(fact.Subject.Name, kb.IsA, ""), func(b kb.Belief) bool { return !isWithin(c.o, b.Group(), fact.Group()) })
	case r.Literal():
		found, _ = c.through(fact.Subject.Name, r, "")
		found = slices.DeleteFunc(found, func(b kb.Belief) bool { return !covers(b.Object, fact.Object) })
	default:
		if found, _ = c.through(fact.Subject.Name, r, fact.Object.Name); found == nil {
			found = c.underAnotherName(r, fact)
		}
	}
	if i := slices.IndexFunc(found, func(b kb.Belief) bool { return b.Group() == fact.Group() }); i > 0 {
		found[0], found[i] = found[i], found[0]
	}
	return slices.DeleteFunc(found, func(b kb.Belief) bool { return b.Origin == originText })
}

// underAnotherName returns the beliefs whose object is likely the fact's own:
// nobody disputes that Texas is in the U.S. because it is in the United States.
func (c *critic) underAnotherName(r *ontology.Relation, fact kb.Fact) (found []kb.Belief) {
	all, others := c.through(fact.Subject.Name, r, "")
	for i, b := range all {
		if reader.Alike(others[i], fact.Object.Name) {
			found = append(found, b)
		}
	}
	return found
}

// covers reports whether a value is the same as another, or more precise:
// 1879-03-14 covers 1879, and "8848 m" covers 8848.
func covers(precise, vague kb.Value) bool {
	rest, ok := strings.CutPrefix(precise.Name, vague.Name)
	return ok && (rest == "" || precise.Kind == kb.KindDate && rest[0] == '-' || precise.Kind == kb.KindNumber && rest[0] == ' ')
}

// clash reports whether two values cannot both be the one of a functional
// relation. Numbers in different units are never compared.
func clash(a, b kb.Value) bool {
	_, unit, _ := strings.Cut(a.Name, " ")
	_, otherUnit, _ := strings.Cut(b.Name, " ")
	return !covers(a, b) && !covers(b, a) && (a.Kind != kb.KindNumber || unit == otherUnit || unit == "" || otherUnit == "")
}
