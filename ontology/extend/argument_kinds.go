package extend

import (
	"slices"

	"nell/corpus"
	"nell/ontology"
)

// argumentKinds gives names the categories between which relations are sought.
// Roles of one thing, such as writer and politician, count as their parent, so
// that "born in" is proposed once and not for each of them.
type argumentKinds struct {
	in     *Input
	byName map[corpus.Name][]int
}

func newArgumentKinds(in *Input) *argumentKinds {
	o, k := in.Ontology, &argumentKinds{in, map[corpus.Name][]int{}}
	children := map[string][]*ontology.Category{}
	for _, c := range o.Categories {
		for _, parent := range c.Parents {
			children[parent] = append(children[parent], c)
		}
	}
	for _, c := range o.Categories {
		kind := c
		for len(kind.Parents) > 0 {
			parent := o.Category(kind.Parents[0])
			rival := func(sibling *ontology.Category) bool { return o.Exclusive(kind.Index, sibling.Index) }
			if len(parent.Seeds) == 0 && (len(children[parent.Name]) == 1 || slices.ContainsFunc(children[parent.Name], rival)) {
				break
			}
			kind = parent
		}
		if len(c.Seeds) == 0 && len(children[c.Name]) > 0 {
			continue // its members are its children's
		}
		for _, name := range in.Members[c.Index] {
			if !slices.Contains(k.byName[name], kind.Index) {
				k.byName[name] = append(k.byName[name], kind.Index)
			}
		}
	}
	// Nothing says which sense of a name a sentence means.
	for name, kinds := range k.byName {
		if slices.ContainsFunc(kinds[1:], func(other int) bool { return o.Exclusive(kinds[0], other) }) {
			delete(k.byName, name)
		}
	}
	return k
}

func (k *argumentKinds) typed(name corpus.Name) bool { return k.byName[name] != nil }

// root returns the top of a category's tree.
func (k *argumentKinds) root(category int) int {
	c := k.in.Ontology.Categories[category]
	for len(c.Parents) > 0 {
		c = k.in.Ontology.Category(c.Parents[0])
	}
	return c.Index
}

func (k *argumentKinds) holds(category int, name corpus.Name) bool {
	_, ok := slices.BinarySearch(k.in.Members[category], name)
	return ok
}

// narrowShare is how many of its arguments a subcategory must hold to be a
// relation's type.
const narrowShare = 0.85

// narrow returns the smallest category below kind that holds nearly all the names.
func (k *argumentKinds) narrow(kind int, names []corpus.Name) *ontology.Category {
	best := kind
	for _, c := range k.in.Ontology.Categories {
		if !k.in.Ontology.IsA(c.Index, kind) || len(k.in.Members[c.Index]) >= len(k.in.Members[best]) {
			continue
		}
		held := 0
		for _, name := range names {
			if k.holds(c.Index, name) {
				held++
			}
		}
		if float64(held) >= narrowShare*float64(len(names)) {
			best = c.Index
		}
	}
	return k.in.Ontology.Categories[best]
}
