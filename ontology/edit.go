package ontology

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v4"
)

// Editor changes an ontology file, and keeps its comments and the text of every
// key that it does not change. Changes are checked together, by Result.
type Editor struct {
	filename string
	data     []byte
	before   *Ontology
	root     *yaml.Node
	// entries finds a predicate's place in its section's Content, by Key.
	entries map[string]map[string]int
}

// NewEditor starts an edit of a valid, possibly empty, ontology file.
func NewEditor(filename string, data []byte) (*Editor, error) {
	before, err := Parse(filename, data)
	if err != nil {
		return nil, err
	}
	e := &Editor{filename: filename, data: data, before: before, root: &yaml.Node{Kind: yaml.MappingNode},
		entries: map[string]map[string]int{}}
	if doc := lenient().document(data); doc != nil {
		e.root = doc.Content[0]
	}
	return e, nil
}

// lenient returns a reader for nodes whose faults Parse reports.
func lenient() *reader { return &reader{problems: &Error{}} }

// Result returns the edited file and its ontology, or the faults of the edit.
func (e *Editor) Result() ([]byte, *Ontology, error) {
	data, err := rewrite(e.data, e.root)
	if err != nil {
		return nil, nil, fmt.Errorf("write %s: %w", e.filename, err)
	}
	o, err := Parse(e.filename, data)
	if err != nil {
		return nil, nil, err
	}
	return data, o, nil
}

// Category returns a category as the file declares it, without defaults.
func (e *Editor) Category(name string) (c Category, declared bool) {
	d := e.declaration(sectionCategories, name)
	if d == nil {
		return Category{Name: name}, false
	}
	return Category{Name: d.name.text, Description: d.description.text, Names: texts(d.names), Parents: texts(d.parents),
		Overlaps: texts(d.overlaps), Seeds: texts(d.seeds), Negatives: texts(d.negatives), Patterns: texts(d.patterns)}, true
}

// Relation returns a relation as the file declares it: without defaults, and
// without what it inherits or what the declaration of its inverse adds.
func (e *Editor) Relation(name string) (r Relation, declared bool) {
	d := e.declaration(sectionRelations, name)
	if d == nil {
		return Relation{Name: name}, false
	}
	return Relation{Name: d.name.text, Description: d.description.text, Names: texts(d.names), Parents: texts(d.parents),
		Patterns: texts(d.patterns), Seeds: arguments(d.seedPairs), Negatives: arguments(d.negativePairs),
		Domain: d.domain.text, Range: d.target.text, Inverse: d.inverse.text,
		Functional: d.functional, InverseFunctional: d.inverseFunctional,
		Symmetric: d.symmetric, Antisymmetric: d.antisymmetric, Reflexive: d.reflexive}, true
}

// SetCategory declares c, or changes its declaration to match. Index is ignored.
func (e *Editor) SetCategory(c Category) {
	old, _ := e.Category(c.Name)
	entry := e.entry(sectionCategories, c.Name)
	entry.word("description", old.Description, c.Description)
	entry.list("parent", old.Parents, c.Parents)
	entry.list("overlaps", old.Overlaps, c.Overlaps)
	entry.names(c.Name, old.Names, c.Names)
	entry.list("seeds", old.Seeds, c.Seeds)
	entry.list("negatives", old.Negatives, c.Negatives)
	entry.list("patterns", old.Patterns, c.Patterns)
}

// SetRelation declares r, or changes its declaration to match. Index is ignored.
func (e *Editor) SetRelation(r Relation) {
	parents := slices.Clone(r.Parents)
	for _, name := range r.FlippedParents {
		if parent := e.before.Relation(name); parent != nil && parent.Inverse != "" {
			parents = append(parents, parent.Inverse)
		}
	}
	old, _ := e.Relation(r.Name)
	entry := e.entry(sectionRelations, r.Name)
	entry.word("description", old.Description, r.Description)
	entry.list("parent", old.Parents, parents)
	entry.word("domain", old.Domain, r.Domain)
	entry.word("range", old.Range, r.Range)
	entry.word("inverse", old.Inverse, r.Inverse)
	entry.flag("functional", old.Functional, r.Functional)
	entry.flag("inverse_functional", old.InverseFunctional, r.InverseFunctional)
	entry.flag("symmetric", old.Symmetric, r.Symmetric)
	entry.flag("antisymmetric", old.Antisymmetric, r.Antisymmetric)
	entry.flag("reflexive", old.Reflexive, r.Reflexive)
	entry.names(r.Name, old.Names, r.Names)
	entry.pairs("seeds", old.Seeds, r.Seeds)
	entry.pairs("negatives", old.Negatives, r.Negatives)
	entry.list("patterns", old.Patterns, r.Patterns)
}

// Remove deletes a predicate's declaration. Result names whatever still uses it.
func (e *Editor) Remove(predicate string) error {
	for _, name := range []string{sectionCategories, sectionRelations} {
		if at, ok := e.index(name)[Key(predicate)]; ok {
			section := e.child(e.root, name)
			e.release(section.Content[at+1])
			section.Content = slices.Delete(section.Content, at, at+2)
			delete(e.entries, name)
			return nil
		}
	}
	return e.before.Unknown("predicate", predicate)
}

func (e *Editor) index(section string) map[string]int {
	if e.entries[section] == nil {
		e.entries[section] = map[string]int{}
		if find(e.root, section) >= 0 {
			entries := e.child(e.root, section).Content
			for at := 0; at < len(entries); at += 2 {
				e.entries[section][Key(entries[at].Value)] = at
			}
		}
	}
	return e.entries[section]
}

func (e *Editor) declaration(section, name string) *declaration {
	at, ok := e.index(section)[Key(name)]
	if !ok {
		return nil
	}
	entries := e.child(e.root, section).Content
	return lenient().declaration(field{word{text: entries[at].Value}, entries[at+1]}, section)
}

func (e *Editor) entry(section, name string) entry {
	index, entries := e.index(section), e.child(e.root, section)
	at, ok := index[Key(name)]
	if !ok {
		at = len(entries.Content)
		index[Key(name)] = at
		appendField(entries, Identifier(name), &yaml.Node{Kind: yaml.MappingNode})
	}
	return entry{e, entries, at + 1}
}

func cleanNames(names []string) []string {
	var clean []string
	for _, name := range names {
		if name = CleanName(name); name != "" {
			clean = append(clean, name)
		}
	}
	return unique(clean)
}

func cleanPairs(pairs [][2]string) [][2]string {
	var clean [][2]string
	for _, p := range pairs {
		clean = append(clean, [2]string{CleanName(p[0]), CleanName(p[1])})
	}
	return unique(clean)
}
