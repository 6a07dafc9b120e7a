package daemon

import (
	"fmt"
	"slices"

	"nell/kb"
	"nell/ontology"
)

// The kinds of predicate.
const (
	kindCategory = "category"
	kindRelation = "relation"
)

// Declaration is a category or a relation, with the keys of the ontology file.
type Declaration struct {
	Name        string   `json:"name"`
	Kind        string   `json:"kind" enum:"category,relation"`
	Description string   `json:"description,omitempty"`
	Parents     []string `json:"parents,omitempty"`
	Names       []string `json:"names,omitempty"`
	Patterns    []string `json:"patterns,omitempty"`

	// These are a category's.
	Overlaps  []string `json:"overlaps,omitempty"`
	Seeds     []string `json:"seeds,omitempty"`
	Negatives []string `json:"negatives,omitempty"`

	// These are a relation's.
	Domain            string      `json:"domain,omitempty"`
	Range             string      `json:"range,omitempty"`
	Inverse           string      `json:"inverse,omitempty"`
	SeedPairs         [][2]string `json:"seed_pairs,omitempty"`
	NegativePairs     [][2]string `json:"negative_pairs,omitempty"`
	Functional        bool        `json:"functional,omitempty"`
	InverseFunctional bool        `json:"inverse_functional,omitempty"`
	Symmetric         bool        `json:"symmetric,omitempty"`
	Antisymmetric     bool        `json:"antisymmetric,omitempty"`
	Reflexive         bool        `json:"reflexive,omitempty"`
}

func declareCategory(c *ontology.Category) Declaration {
	return Declaration{
		Name: c.Name, Kind: kindCategory, Description: c.Description, Parents: c.Parents, Names: c.Names,
		Patterns: c.Patterns, Overlaps: c.Overlaps, Seeds: c.Seeds, Negatives: c.Negatives,
	}
}

func declareRelation(r *ontology.Relation) Declaration {
	return Declaration{
		Name: r.Name, Kind: kindRelation, Description: r.Description, Parents: r.Parents, Names: r.Names,
		Patterns: r.Patterns, Domain: r.Domain, Range: r.Range, Inverse: r.Inverse, SeedPairs: r.Seeds,
		NegativePairs: r.Negatives, Functional: r.Functional, InverseFunctional: r.InverseFunctional,
		Symmetric: r.Symmetric, Antisymmetric: r.Antisymmetric, Reflexive: r.Reflexive,
	}
}

// Predicate is a category or relation as it is in force, and how it is doing.
type Predicate struct {
	Declaration
	// Counts take in a category's subcategories.
	Counts kb.Counts         `json:"counts"`
	State  kb.PredicateState `json:"state"`
}

// Predicates lists the categories and then the relations, each by name.
func (d *Daemon) Predicates() ([]Predicate, error) {
	all, err := d.memos.predicates.get(d, d.listPredicates)
	return slices.Clone(all), err
}

func (d *Daemon) listPredicates() ([]Predicate, error) {
	counts, err := d.KB.Counts()
	if err != nil {
		return nil, err
	}
	stored, err := d.KB.Predicates()
	if err != nil {
		return nil, err
	}
	states := map[string]kb.PredicateState{}
	for _, state := range stored {
		states[state.Predicate] = state
	}
	o := d.Ontology()
	all := make([]Predicate, 0, len(o.Categories)+len(o.Relations))
	for _, c := range o.Categories {
		all = append(all, Predicate{Declaration: declareCategory(c), State: states[c.Name]})
	}
	for name, own := range counts {
		if child := o.Category(name); child != nil {
			for i := range o.Categories {
				if o.IsA(child.Index, i) {
					all[i].Counts = all[i].Counts.Add(own)
				}
			}
		}
	}
	for _, r := range o.Relations {
		all = append(all, Predicate{declareRelation(r), counts[r.Name], states[r.Name]})
	}
	return all, nil
}

// Predicate returns one by its name as typed, or by that of its inverse.
func (d *Daemon) Predicate(typed string) (Predicate, error) {
	name, err := d.PredicateName(typed)
	if err != nil {
		return Predicate{}, err
	}
	all, err := d.memos.predicates.get(d, d.listPredicates)
	if i := slices.IndexFunc(all, func(p Predicate) bool { return p.Name == name }); i >= 0 {
		return all[i], nil
	}
	if err == nil {
		err = ErrOntologyConflict
	}
	return Predicate{}, err
}

// PredicateName returns the name under which a typed predicate's beliefs are
// stored, or fails with kb.ErrNotFound.
func (d *Daemon) PredicateName(typed string) (string, error) {
	o := d.Ontology()
	if c := o.Category(typed); c != nil {
		return c.Name, nil
	}
	if r, _ := o.Canonical(typed); r != nil {
		return r.Name, nil
	}
	return "", fmt.Errorf("%w: %w", kb.ErrNotFound, d.pointToProposal(o.Unknown("predicate", typed)))
}

// optionalPredicate is PredicateName for a filter, where empty means all.
func (d *Daemon) optionalPredicate(typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	return d.PredicateName(typed)
}

// Patterns lists what the views have learned for a predicate, or for all.
func (d *Daemon) Patterns(predicate string) ([]kb.Pattern, error) {
	name, err := d.optionalPredicate(predicate)
	if err != nil {
		return nil, err
	}
	return d.KB.Patterns(name)
}
