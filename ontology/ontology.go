// Package ontology holds the categories and relations that NELL learns, the
// constraints between them, and the YAML file that declares them.
//
// Parse checks a file and returns an Ontology, which is immutable and safe for
// concurrent use. Predicates are sorted by name, so an Index is valid for one
// Ontology only: store names. Of an inverse pair only one direction is a
// Relation; pass every relation name that a user gives through Canonical.
package ontology

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"nell/text"
)

// The ranges that are values rather than categories.
const (
	Number = "number"
	Date   = "date"
	Text   = "text"
)

// The slots of seed patterns.
const (
	Slot = "_"
	Arg1 = "arg1"
	Arg2 = "arg2"
)

// Ontology is a checked set of categories and relations, each sorted by name.
type Ontology struct {
	Categories []*Category
	Relations  []*Relation

	categories map[string]*Category // by Key
	relations  map[string]direction // by Key, inverse names too

	ancestors      bitMatrix
	compatible     bitMatrix
	implies        bitMatrix
	impliesFlipped bitMatrix
}

// Category is a kind of thing.
type Category struct {
	// Index is its place in Ontology.Categories.
	Index             int
	Name, Description string
	// Names are the class nouns that text uses for it.
	Names             []string
	Parents, Overlaps []string
	Seeds, Negatives  []string
	Patterns          []string
}

// Relation links a member of Domain to a member of Range, or to a value.
type Relation struct {
	// Index is its place in Ontology.Relations.
	Index             int
	Name, Description string
	// Names are the words that signal it in text, in either direction.
	Names []string
	// Parents hold for the same pair. FlippedParents hold for the pair swapped:
	// they were named by their inverses.
	Parents, FlippedParents []string
	Patterns                []string
	Seeds, Negatives        [][2]string
	// Domain always names a category, and so does Range unless Literal.
	Domain, Range string
	// Inverse is the name of the other direction, if it has one.
	Inverse string

	Functional, InverseFunctional       bool
	Symmetric, Antisymmetric, Reflexive bool

	rangeIsCategory bool
}

// direction is a relation, read forwards or backwards.
type direction struct {
	relation *Relation
	flipped  bool
}

// Literal reports whether the range is a number, a date or text. A declared
// category of one of those names takes precedence.
func (r *Relation) Literal() bool {
	return !r.rangeIsCategory && (r.Range == Number || r.Range == Date || r.Range == Text)
}

// Key is the form in which predicate names are compared: "Sports team",
// "sports-team" and "sports_team" are one name.
func Key(name string) string {
	return strings.ToLower(strings.ReplaceAll(Identifier(name), "-", "_"))
}

// Identifier is a predicate's name as it is stored, with underscores for spaces.
func Identifier(name string) string {
	return strings.ReplaceAll(CleanName(name), " ", "_")
}

// CleanName composes a name's accents, drops what cannot be seen of it, and makes its
// white space single spaces. The result is valid UTF-8.
func CleanName(name string) string {
	return norm.NFC.String(strings.Join(strings.Fields(text.Visible(strings.ToValidUTF8(name, "\uFFFD"))), " "))
}

// Category returns the category of that name, or nil.
func (o *Ontology) Category(name string) *Category {
	return lookup(o.categories, name)
}

// Relation returns the relation of that name, or nil. The name of an inverse
// gives nil too, since its arguments would be the wrong way round: see Canonical.
func (o *Ontology) Relation(name string) *Relation {
	if r, flipped := o.Canonical(name); !flipped {
		return r
	}
	return nil
}

// Canonical returns the relation under which facts of the named one are stored,
// or nil, and whether their arguments must be swapped.
func (o *Ontology) Canonical(relation string) (r *Relation, flipped bool) {
	d := lookup(o.relations, relation)
	return d.relation, d.flipped
}

// lookup spares the cost of Key for a name that is its own key, as most are.
func lookup[T any](byKey map[string]T, name string) T {
	if found, ok := byKey[name]; ok {
		return found
	}
	return byKey[Key(name)]
}

// IsA reports whether category child is ancestor or one of its descendants.
func (o *Ontology) IsA(child, ancestor int) bool { return o.ancestors.has(child, ancestor) }

// Exclusive reports whether nothing can belong to both categories. They exclude
// each other unless they share a descendant, or descendants of theirs overlap.
// An overlap is inherited by the descendants of both its categories.
func (o *Ontology) Exclusive(a, b int) bool { return !o.compatible.has(a, b) }

// Implies reports whether child(x, y) entails ancestor(x, y).
func (o *Ontology) Implies(child, ancestor int) bool { return o.implies.has(child, ancestor) }

// ImpliesFlipped reports whether child(x, y) entails ancestor(y, x).
func (o *Ontology) ImpliesFlipped(child, ancestor int) bool {
	return o.impliesFlipped.has(child, ancestor)
}

// Closest returns the predicate that name is most likely a misspelling of, or "".
func (o *Ontology) Closest(name string) string {
	return closest(name, slices.Concat(o.categoryNames(), o.relationNames()))
}

// UnknownError says that a name is no predicate of a kind, such as "category".
type UnknownError struct{ Kind, Name, guess string }

func (e *UnknownError) Error() string {
	if e.guess != "" && Key(e.guess) != Key(e.Name) {
		return fmt.Sprintf("there is no %s %q: did you mean %s?", e.Kind, e.Name, e.guess)
	}
	return fmt.Sprintf("there is no %s %q: add it to the ontology, with a dozen seeds", e.Kind, e.Name)
}

// Unknown returns an *UnknownError, which suggests the closest name.
func (o *Ontology) Unknown(kind, name string) error {
	return &UnknownError{kind, name, o.Closest(name)}
}

func (o *Ontology) categoryNames() []string {
	names := make([]string, len(o.Categories))
	for i, c := range o.Categories {
		names[i] = c.Name
	}
	return names
}

func (o *Ontology) relationNames() []string {
	var names []string
	for _, r := range o.Relations {
		names = append(names, r.Name)
		if r.Inverse != "" {
			names = append(names, r.Inverse)
		}
	}
	return names
}

// Has reports whether a category, a relation or an inverse has that name.
func (o *Ontology) Has(name string) bool {
	r, _ := o.Canonical(name)
	return r != nil || o.Category(name) != nil
}
