package importer

import (
	"bytes"
	"context"
	"slices"

	"nell/kb"
	"nell/ontology"
)

// openMark starts an ontology that an import made.
const openMark = "# Made by nell import, which adds any predicate that it meets while this line is here."

// Target is the ontology to import into.
type Target struct {
	Name string
	Text []byte
	// Provisional means that nothing depends on it yet. A file that brings
	// predicates of its own then starts an ontology of its own.
	Provisional bool
	// NewPredicates adds unknown predicates, which are otherwise taken for misspellings.
	NewPredicates bool
}

// Plan is what an import will store.
type Plan struct {
	// Ontology is the edited file.
	Ontology []byte
	Facts    []kb.Fact
	Proposed []kb.Belief
	Summary
}

// Summary counts the file's distinct facts and candidates, and what is new to the ontology.
type Summary struct {
	Facts      int      `json:"facts"`
	Candidates int      `json:"candidates"`
	Seeds      int      `json:"seeds"`
	Negatives  int      `json:"negatives"`
	Patterns   int      `json:"patterns"`
	Categories []string `json:"categories,omitempty"`
	Relations  []string `json:"relations,omitempty"`
	// Notes name what was left out or assumed.
	Notes []Remark `json:"notes,omitempty"`
}

// planner edits a copy of the ontology, step by step.
type planner struct {
	Batch
	ctx      context.Context
	target   Target
	text     []byte
	ontology *ontology.Ontology
}

// Plan checks the batch against an ontology. The faults of the file are an *Error.
func (b *Batch) Plan(ctx context.Context, target Target) (*Plan, error) {
	p := &planner{Batch: *b, ctx: ctx, target: target, text: target.Text}
	p.problems, p.notes = slices.Clone(b.problems), slices.Clone(b.notes)
	if err := p.start(); err != nil {
		return nil, err
	}
	before, plan := p.ontology, &Plan{}
	if err := p.settle(slices.Clone(p.claims)); err != nil {
		return nil, err
	}
	if target.NewPredicates || bytes.Contains(p.text, []byte(openMark)) {
		if err := p.settle(p.invent()); err != nil {
			return nil, err
		}
	}
	if err := p.settle(p.state(plan)); err != nil {
		return nil, err
	}
	if err := p.err(b.options.Name); err != nil {
		return nil, err
	}
	plan.Ontology, plan.Notes = p.text, inOrder(p.notes)
	if p.moreNotes > 0 {
		plan.Notes = append(plan.Notes, origin{}.remark("and %d more notes", p.moreNotes))
	}
	plan.count(before, p.ontology)
	return plan, nil
}

func (p *planner) start() (err error) {
	if p.ontology, err = ontology.Parse(p.target.Name, p.text); err != nil {
		return err
	}
	if len(bytes.TrimSpace(p.text)) == 0 {
		p.text = []byte(openMark + "\n")
	}
	if p.target.Provisional && (slices.ContainsFunc(p.claims, func(c claim) bool { return c.declares() }) ||
		slices.ContainsFunc(p.statements, func(s statement) bool { return p.kindOf(s.group()) == "" })) {
		p.note(origin{}, "the file has predicates of its own, so they replace the built-in ontology")
		p.text = []byte(openMark + "\n")
		p.ontology, err = ontology.Parse(p.target.Name, p.text)
	}
	return err
}

func (s *statement) isMembership() bool { return kb.MeansIsA(s.predicate) }

// group is the relation or category that the statement needs.
func (s *statement) group() string {
	if s.isMembership() {
		return s.object
	}
	return s.predicate
}

// state puts the facts and candidates in the plan, and returns the seeds as claims.
func (p *planner) state(plan *Plan) (examples []claim) {
	type key struct {
		kb.Fact
		view string
	}
	seen := make(map[key]int, len(p.statements))
	for i := range p.statements {
		s := &p.statements[i]
		fact, ok := p.fact(s)
		if !ok {
			continue
		}
		switch s.role {
		case Facts:
			if seen[key{Fact: fact}] == 0 {
				plan.Facts = append(plan.Facts, fact)
				seen[key{Fact: fact}] = len(plan.Facts)
			}
		case Candidates:
			c := p.candidate(s, fact)
			if k := (key{fact, c.Evidence[0].View}); seen[k] == 0 {
				plan.Proposed = append(plan.Proposed, c)
				seen[k] = len(plan.Proposed)
			} else {
				merge(&plan.Proposed[seen[k]-1], c)
			}
		default:
			c := claim{s.origin, fact.Group(), string(s.role), [2]string{fact.Subject.Name}}
			if fact.Predicate != kb.IsA {
				c.value[1] = fact.Object.Name
			}
			examples = append(examples, c)
		}
	}
	return examples
}

// merge gives a candidate that one extractor found twice its best score, and both quotations.
func merge(into *kb.Belief, again kb.Belief) {
	e := &into.Evidence[0]
	into.Confidence = max(into.Confidence, again.Confidence)
	e.Score, e.Witnesses = into.Confidence, slices.Concat(e.Witnesses, again.Evidence[0].Witnesses)
	e.Witnesses = e.Witnesses[:min(len(e.Witnesses), maxWitnesses)]
}

func (p *planner) fact(s *statement) (kb.Fact, bool) {
	if p.gaveUp {
		return kb.Fact{}, false
	}
	object := s.object
	if s.value != "" {
		if r := p.ontology.Relation(s.predicate); r != nil && r.Literal() && r.Range != ontology.Text {
			object = s.value
		}
	}
	fact, symmetric, err := kb.Statement(p.ontology, ontology.CleanName(s.subject), s.predicate, ontology.CleanName(object))
	switch {
	case err != nil && p.kindOf(s.group()) == "":
		// A whole table of a wrong predicate is an error, however lenient its format.
		p.fault(origin{sheet: s.sheet, line: s.line}, "%v (--new-predicates makes it)", err)
		return fact, false
	case err != nil:
		p.fault(s.origin, "%v", err)
		return fact, false
	case s.doubt && fact.Object.Kind == kb.KindNumber:
		p.fault(s.origin, "%q may have a decimal mark or a thousands separator: write a whole number without one, or add a zero to the decimals", s.object)
		return fact, false
	}
	if symmetric && fact.Object.Name < fact.Subject.Name && (s.role == Facts || s.role == Candidates) {
		fact.Subject.Name, fact.Object.Name = fact.Object.Name, fact.Subject.Name
	}
	return fact, true
}

func (plan *Plan) count(before, after *ontology.Ontology) {
	s := &plan.Summary
	s.Facts, s.Candidates = len(plan.Facts), len(plan.Proposed)
	for sign, o := range map[int]*ontology.Ontology{-1: before, 1: after} {
		for _, c := range o.Categories {
			s.add(sign, len(c.Seeds), len(c.Negatives), len(c.Patterns))
			if before.Category(c.Name) == nil {
				s.Categories = append(s.Categories, c.Name)
			}
		}
		for _, r := range o.Relations {
			s.add(sign, len(r.Seeds), len(r.Negatives), len(r.Patterns))
			if known, _ := before.Canonical(r.Name); known == nil {
				s.Relations = append(s.Relations, r.Name)
			}
		}
	}
}

func (s *Summary) add(sign, seeds, negatives, patterns int) {
	s.Seeds, s.Negatives, s.Patterns = s.Seeds+sign*seeds, s.Negatives+sign*negatives, s.Patterns+sign*patterns
}
