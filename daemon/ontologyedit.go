package daemon

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"nell/kb"
	"nell/ontology"
	"nell/seeds"
)

// Draft is a predicate as the ontology's file declares it, without defaults or
// anything inherited.
type Draft struct {
	Declaration
	// Version identifies the declaration that an edit started from, and is empty
	// for a new predicate. Edits of other predicates leave it valid.
	Version string `json:"version,omitempty"`
}

func (d *Daemon) editor(text []byte) (*ontology.Editor, error) {
	return ontology.NewEditor(cmp.Or(d.OntologyFile().Path, seeds.OntologyName), text)
}

func draftOf(e *ontology.Editor, name string) (draft Draft) {
	if c, ok := e.Category(name); ok {
		draft.Declaration = declareCategory(&c)
	} else if r, ok := e.Relation(name); ok {
		draft.Declaration = declareRelation(&r)
	} else {
		return draft
	}
	draft.Version = fmt.Sprintf("%016x", xxhash.Sum64(fmt.Appendf(nil, "%#v", draft.Declaration)))
	return draft
}

// Draft returns a predicate's declaration, to edit and give to Declare.
func (d *Daemon) Draft(name string) (Draft, error) {
	e, err := d.editor(d.OntologyFile().Text)
	if err != nil {
		return Draft{}, err
	}
	if draft := draftOf(e, name); draft.Version != "" {
		return draft, nil
	}
	return Draft{}, fmt.Errorf("the declaration of %q: %w", name, kb.ErrNotFound)
}

// Declare adds a predicate or replaces its declaration. It fails with
// ErrOntologyConflict if that has changed since the draft was taken.
func (d *Daemon) Declare(draft Draft) error {
	if draft.Name = ontology.Identifier(draft.Name); draft.Name == "" {
		return errors.New("give the predicate a name")
	}
	return d.editDeclaration(draft.Name, draft.Version, func(e *ontology.Editor) error {
		c := ontology.Category{
			Name: draft.Name, Description: draft.Description, Names: draft.Names, Parents: draft.Parents,
			Overlaps: draft.Overlaps, Seeds: draft.Seeds, Negatives: draft.Negatives, Patterns: draft.Patterns,
		}
		r := ontology.Relation{
			Name: draft.Name, Description: draft.Description, Names: draft.Names, Parents: draft.Parents,
			Patterns: draft.Patterns, Seeds: draft.SeedPairs, Negatives: draft.NegativePairs, Domain: draft.Domain,
			Range: draft.Range, Inverse: draft.Inverse, Functional: draft.Functional, Symmetric: draft.Symmetric,
			InverseFunctional: draft.InverseFunctional, Antisymmetric: draft.Antisymmetric, Reflexive: draft.Reflexive,
		}
		switch {
		case draft.Kind == kindCategory && len(r.Seeds)+len(r.Negatives)+len(r.Domain)+len(r.Range) == 0:
			e.SetCategory(c)
		case draft.Kind == kindRelation && len(c.Seeds)+len(c.Negatives)+len(c.Overlaps) == 0:
			e.SetRelation(r)
		default:
			return errors.New("a predicate is either a category, with seeds, or a relation, with a domain, a range and seed_pairs")
		}
		return nil
	})
}

// Undeclare removes a predicate. Its beliefs go with the next pass.
func (d *Daemon) Undeclare(name, version string) error {
	return d.editDeclaration(name, version, func(e *ontology.Editor) error { return e.Remove(name) })
}

func (d *Daemon) editDeclaration(name, version string, change func(*ontology.Editor) error) error {
	return d.ChangeOntology(func(current []byte) ([]byte, error) {
		e, err := d.editor(current)
		if err != nil {
			return nil, err
		}
		if now := draftOf(e, name); version == "" && now.Version != "" {
			return nil, fmt.Errorf("%w, or %s was there already: edit its present declaration", ErrOntologyConflict, now.Name)
		} else if version != now.Version {
			return nil, fmt.Errorf("%w: nothing was saved. Open %s again, and redo your edit on what it says now", ErrOntologyConflict, name)
		}
		if err := change(e); err != nil {
			return nil, err
		}
		text, _, err := e.Result()
		return text, err
	}, nil)
}
