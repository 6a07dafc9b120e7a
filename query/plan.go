package query

import (
	"slices"

	"nell/kb"
	"nell/ontology"
	"nell/text"
)

// KindRelation is the kind of the value that a variable predicate takes.
const KindRelation kb.Kind = "relation"

// step is a clause, resolved against the knowledge base.
type step struct {
	clause
	// subjects and objects are the stored spellings of a constant.
	subjects, objects []string
	// stored lists the predicates whose facts entail the clause's.
	stored []stored
	// size is how many beliefs those have.
	size int
}

// stored is a category or relation, which a clause may read backwards. An
// empty group stands for all.
type stored struct {
	group   string
	flipped bool
}

// resolve also returns the constants that no belief mentions.
func (q *Query) resolve(r kb.Reader) (steps []step, unknown []string, err error) {
	counts, err := r.Counts()
	if err != nil {
		return nil, nil, err
	}
	spell := func(t term, literal bool) []string {
		if t.isVariable() || err != nil {
			return nil
		}
		var names []string
		if names, err = spellings(r, t.name); literal {
			return slices.Compact(slices.Sorted(slices.Values(append(names, literalSpellings(t.name)...))))
		}
		if len(names) == 0 && !slices.Contains(unknown, t.name) {
			unknown = append(unknown, t.name)
		}
		return names
	}
	for _, c := range q.clauses {
		s := step{clause: c, stored: q.storedUnder(c), subjects: spell(c.subject, false)}
		if c.predicate.name != kb.IsA {
			relation, _ := q.ontology.Canonical(c.predicate.name)
			s.objects = spell(c.object, relation == nil || relation.Literal())
		}
		for _, from := range s.stored {
			s.size += counts[from.group].Beliefs
			if from.group == "" || from.group == kb.IsA {
				s.size += kb.Total(counts).Beliefs
			}
		}
		steps = append(steps, s)
	}
	return steps, unknown, err
}

// spellings returns the name if it or an alias of it is stored as typed, and otherwise those that
// differ from it only in case, accents or punctuation.
func spellings(r kb.Reader, typed string) ([]string, error) {
	found, err := r.Resolve(typed)
	if len(found) > 0 && found[0].Spelling() == typed {
		found = found[:1]
	}
	names := make([]string, len(found))
	for i, n := range found {
		names[i] = n.Name
	}
	return names, err
}

func literalSpellings(typed string) []string {
	names := []string{typed}
	if number, ok := text.ParseNumber(typed); ok {
		names = append(names, number)
	}
	if date, ok := text.ParseDate(typed); ok {
		names = append(names, date)
	}
	return names
}

func (q *Query) storedUnder(c clause) (groups []stored) {
	o := q.ontology
	switch {
	case c.predicate.isVariable():
		return []stored{{}}
	case c.predicate.name == kb.IsA && c.object.isVariable():
		return []stored{{group: kb.IsA}}
	case c.predicate.name == kb.IsA:
		for _, name := range Subcategories(o, o.Category(c.object.name)) {
			groups = append(groups, stored{group: name})
		}
		return groups
	}
	wanted, backwards := o.Canonical(c.predicate.name)
	for _, r := range o.Relations {
		straight, flipped := o.Implies(r.Index, wanted.Index), o.ImpliesFlipped(r.Index, wanted.Index)
		both := (straight || flipped) && (r.Symmetric || wanted.Symmetric)
		if straight || both {
			groups = append(groups, stored{r.Name, backwards})
		}
		if flipped || both {
			groups = append(groups, stored{r.Name, !backwards})
		}
	}
	return groups
}

// order puts first, each time, the step that the earlier ones narrow most.
func order(steps []step, variables int) []step {
	bound := make([]bool, variables)
	known := func(t term) bool { return !t.isVariable() || bound[t.variable] }
	cost := func(s step) int {
		const fanOut = 1000 // a guess at how much a known object narrows a relation
		hasObject := known(s.object) && s.predicate.name != kb.IsA
		switch {
		case known(s.subject) && known(s.object):
			return 0
		case known(s.subject):
			return 1
		case hasObject:
			return 2 + s.size/fanOut
		}
		return 2 + s.size
	}
	for i := range steps {
		best := i
		for j := i + 1; j < len(steps); j++ {
			if cost(steps[j]) < cost(steps[best]) {
				best = j
			}
		}
		steps[i], steps[best] = steps[best], steps[i]
		for _, t := range []term{steps[i].subject, steps[i].predicate, steps[i].object} {
			if t.isVariable() {
				bound[t.variable] = true
			}
		}
	}
	return steps
}

// Subcategories returns the names of a category and of its descendants.
func Subcategories(o *ontology.Ontology, of *ontology.Category) (names []string) {
	for _, c := range o.Categories {
		if o.IsA(c.Index, of.Index) {
			names = append(names, c.Name)
		}
	}
	return names
}
