package importer

import (
	"errors"
	"slices"

	"nell/ontology"
)

// claim gives one key of a predicate's declaration one value.
type claim struct {
	origin
	predicate string
	// key is one of the ontology file's, or else isCategory or isRelation.
	key   string
	value [2]string
}

// The claims that declare a predicate.
const (
	isCategory = "category"
	isRelation = "relation"
)

func (c *claim) declares() bool { return c.key == isCategory || c.key == isRelation }

// claim ignores an empty value.
func (b *Batch) claim(at origin, predicate, key, value string) {
	c := claim{at, ontology.Identifier(predicate), key, [2]string{ontology.CleanName(value)}}
	if c.value[0] != "" || c.declares() {
		b.claims = append(b.claims, c)
	}
}

// settle writes claims into the ontology. The ontology package is the one judge
// of what is consistent: each problem that it finds is traced to the claims that
// caused it, and if those may be left out, they are, and the rest is tried again.
func (p *planner) settle(claims []claim) error {
	claims = slices.DeleteFunc(claims, func(c claim) bool {
		tooLong := c.key != "description" && max(len(c.predicate), len(c.value[0]), len(c.value[1])) > ontology.MaxNameBytes
		if tooLong {
			p.fault(c.origin, "a name is longer than %d bytes: check for a missing separator or quote", ontology.MaxNameBytes)
		}
		return tooLong
	})
	for len(claims) > 0 {
		if err := p.ctx.Err(); err != nil {
			return err
		}
		editor, err := ontology.NewEditor(p.target.Name, p.text)
		if err != nil {
			return err
		}
		claims = p.write(editor, claims)
		text, o, err := editor.Result()
		var faults *ontology.Error
		if !errors.As(err, &faults) {
			if err == nil {
				p.text, p.ontology = text, o
			}
			return err
		}
		if claims = p.mend(claims, faults.Problems); len(p.problems) > 0 {
			return p.err(p.options.Name)
		}
	}
	return nil
}

// write returns the claims that it could place.
func (p *planner) write(editor *ontology.Editor, claims []claim) (placed []claim) {
	var order []string
	byPredicate := map[string][]claim{}
	for _, c := range claims {
		key := ontology.Key(c.predicate)
		if byPredicate[key] == nil {
			order = append(order, key)
		}
		byPredicate[key] = append(byPredicate[key], c)
	}
	for _, key := range order {
		kind, own := p.kindOf(key), byPredicate[key]
		if kind != "" { // its own name, perhaps in other letters, is no news
			own = slices.DeleteFunc(own, func(c claim) bool { return c.key == "names" && ontology.Key(c.value[0]) == key })
		}
		if len(own) == 0 {
			continue
		}
		if at := slices.IndexFunc(own, func(c claim) bool { return c.declares() }); kind == "" && at >= 0 {
			kind = own[at].key
		}
		if at := slices.IndexFunc(own, func(c claim) bool { return c.declares() && c.key != kind }); at >= 0 {
			p.fault(own[at].origin, "%s is a %s, and cannot be a %s too: rename one", own[at].predicate, kind, own[at].key)
			continue
		}
		switch kind {
		case isCategory:
			placed = append(placed, p.writeCategory(editor, own)...)
		case isRelation:
			placed = append(placed, p.writeRelation(editor, own)...)
		default:
			for _, c := range own {
				p.fault(c.origin, "%v", p.ontology.Unknown("predicate", c.predicate))
			}
		}
	}
	return placed
}

// kindOf returns isCategory, isRelation or, for an unknown name, "".
func (p *planner) kindOf(name string) string {
	if p.ontology.Category(name) != nil {
		return isCategory
	}
	if r, _ := p.ontology.Canonical(name); r != nil {
		return isRelation
	}
	return ""
}

// keys points to the fields of a declaration. An import adds to lists and sets
// flags, but never replaces a value.
type keys struct {
	words map[string]*string
	lists map[string]*[]string
	pairs map[string]*[][2]string
	flags map[string]*bool
}

func (p *planner) fill(k keys, claims []claim) []claim {
	return slices.DeleteFunc(claims, func(c claim) bool {
		switch word := k.words[c.key]; {
		case k.lists[c.key] != nil:
			list := k.lists[c.key]
			named := c.key == "parent" || c.key == "overlaps"
			if !named || !slices.ContainsFunc(*list, func(name string) bool { return ontology.Key(name) == ontology.Key(c.value[0]) }) {
				*list = append(*list, c.value[0])
			}
		case k.pairs[c.key] != nil:
			*k.pairs[c.key] = append(*k.pairs[c.key], c.value)
		case k.flags[c.key] != nil:
			*k.flags[c.key] = true
		case word != nil && *word == "":
			*word = c.value[0]
		case word != nil && c.key != "description" && ontology.Key(*word) != ontology.Key(c.value[0]):
			p.note(c.origin, "left out: %s keeps the %s %s, and does not get %s", c.predicate, c.key, *word, c.value[0])
			return true
		}
		return false
	})
}

// withDefault keeps the name that a predicate has by default, when it gets others.
func withDefault(names, inForce []string, claims []claim) []string {
	if len(names) == 0 && slices.ContainsFunc(claims, func(c claim) bool { return c.key == "names" }) {
		return slices.Clone(inForce)
	}
	return names
}

func (p *planner) writeCategory(editor *ontology.Editor, claims []claim) []claim {
	c, declared := editor.Category(claims[0].predicate)
	if declared {
		c.Names = withDefault(c.Names, p.ontology.Category(c.Name).Names, claims)
	} else if at := slices.IndexFunc(p.ontology.Relations, func(r *ontology.Relation) bool {
		return r.Literal() && r.Range == ontology.Key(c.Name)
	}); at >= 0 {
		p.giveUp(claims[0].origin, "a category %s would replace the values of %s with names: rename it, or import into a new --data folder",
			c.Name, p.ontology.Relations[at].Name)
	}
	claims = p.fill(keys{
		words: map[string]*string{"description": &c.Description},
		lists: map[string]*[]string{"parent": &c.Parents, "overlaps": &c.Overlaps, "names": &c.Names,
			"seeds": &c.Seeds, "negatives": &c.Negatives, "patterns": &c.Patterns},
	}, claims)
	editor.SetCategory(c)
	return claims
}

func (p *planner) writeRelation(editor *ontology.Editor, claims []claim) []claim {
	r, declared := editor.Relation(claims[0].predicate)
	k := keys{
		words: map[string]*string{"description": &r.Description, "domain": &r.Domain, "range": &r.Range, "inverse": &r.Inverse},
		lists: map[string]*[]string{"parent": &r.Parents, "names": &r.Names, "patterns": &r.Patterns},
		pairs: map[string]*[][2]string{"seeds": &r.Seeds, "negatives": &r.Negatives},
		flags: map[string]*bool{"functional": &r.Functional, "inverse_functional": &r.InverseFunctional,
			"symmetric": &r.Symmetric, "antisymmetric": &r.Antisymmetric, "reflexive": &r.Reflexive},
	}
	known, flipped := p.ontology.Canonical(r.Name)
	if flipped {
		k.words = nil // types of its own could turn the stored direction round
	} else if known != nil {
		r.Names = withDefault(r.Names, known.Names, claims)
	}
	claims = p.fill(k, claims)
	if declared || !flipped || slices.ContainsFunc(claims, func(c claim) bool { return k.lists[c.key] != nil || k.flags[c.key] != nil }) {
		editor.SetRelation(r)
	}
	return claims
}
