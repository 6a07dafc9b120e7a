package ontology

import (
	"cmp"
	"slices"
)

func (b builder) addRelations(declarations []*declaration) {
	for _, d := range declarations {
		b.checkName(d.name)
		b.checkPatterns(d, "arg1 flows through arg2", Arg1, Arg2)
	}
	declarations, inverses := b.pairInverses(declarations)
	for i, d := range declarations {
		r := &Relation{Index: i, Name: d.name.text, Inverse: d.inverse.text}
		b.Relations = append(b.Relations, r)
		b.relations[Key(r.Name)] = direction{r, false}
		if r.Inverse != "" {
			b.relations[Key(r.Inverse)] = direction{r, true}
		}
	}
	parents := make(hierarchy, len(declarations))
	for i, d := range declarations {
		r := b.Relations[i]
		parents[i] = b.addParents(r, d, false)
		if inverse := inverses[d]; inverse != nil {
			parents[i] = append(parents[i], b.addParents(r, inverse, true)...)
			b.fold(d, inverse)
		}
		r.Description, r.Names, r.Patterns = d.description.text, d.namesOrDefault(), texts(d.patterns)
		r.Seeds, r.Negatives = arguments(d.seedPairs), arguments(d.negativePairs)
		r.Functional, r.InverseFunctional = d.functional, d.inverseFunctional
		r.Symmetric, r.Antisymmetric, r.Reflexive = d.symmetric, d.antisymmetric, d.reflexive
		if r.Symmetric && (r.Functional || r.InverseFunctional) {
			r.Functional, r.InverseFunctional = true, true
		}
	}
	b.implies, b.impliesFlipped = newBitMatrix(len(parents)), newBitMatrix(len(parents))
	for _, i := range b.order(parents, declarations) {
		b.inherit(b.Relations[i], declarations[i])
		b.checkConstraints(b.Relations[i], declarations[i])
	}
	b.checkPairs(declarations)
}

// pairInverses returns the canonical declarations and, for each, that of its
// inverse if there is one.
func (b builder) pairInverses(declarations []*declaration) ([]*declaration, map[*declaration]*declaration) {
	declared := map[string]*declaration{}
	for _, d := range declarations {
		declared[Key(d.name.text)] = d
	}
	partner := map[string]string{}
	inverses, folded := map[*declaration]*declaration{}, map[*declaration]bool{}
	for _, d := range declarations {
		d.inverse.text = Identifier(d.inverse.text)
		own, other := Key(d.name.text), Key(d.inverse.text)
		switch {
		case other == "" || partner[own] == other:
			continue
		case other == own:
			d.symmetric, d.inverse = true, word{}
			continue
		case partner[own] != "" || partner[other] != "":
			taken := cmp.Or(partner[own], partner[other])
			b.problems.blame(d, "inverse", d.inverse.text).against(taken).add(d.inverse.line,
				"%s cannot have the inverse %s, since one of them is already the inverse of %s: keep one pair",
				d.name.text, d.inverse.text, taken)
			d.inverse = word{}
			continue
		}
		partner[own], partner[other] = other, own
		inverse := declared[other]
		if inverse == nil {
			b.checkName(d.inverse)
			continue
		}
		if inverse.precedence() > d.precedence() {
			d, inverse = inverse, d
		}
		inverses[d], folded[inverse] = inverse, true
	}
	for d, inverse := range inverses {
		d.inverse = inverse.name
	}
	return slices.DeleteFunc(declarations, func(d *declaration) bool { return folded[d] }), inverses
}

// precedence picks the stored direction of a pair: the one that has argument
// types, then the one that the other points to. So declaring the inverse of an
// existing relation does not turn its beliefs round.
func (d *declaration) precedence() int {
	score := 0
	if d.domain.text != "" && d.target.text != "" {
		score += 2
	}
	if d.inverse.text == "" {
		score++
	}
	return score
}

// fold adds to d what the declaration of its inverse says.
func (b builder) fold(d, inverse *declaration) {
	for _, side := range [][2]*word{{&d.domain, &inverse.target}, {&d.target, &inverse.domain}} {
		own, other := side[0], side[1]
		if own.text == "" {
			*own = *other
		} else if other.text != "" && Key(own.text) != Key(other.text) {
			b.problems.blame(d, "inverse", inverse.name.text).add(other.line,
				"%s has %s where its inverse %s has %s (line %d): an inverse swaps domain and range",
				inverse.name.text, other.text, d.name.text, own.text, own.line)
		}
	}
	if len(d.names) == 0 && len(inverse.names) > 0 {
		d.names = []word{{text: defaultName(d.name.text)}}
	}
	d.names, d.parents = append(d.names, inverse.names...), append(d.parents, inverse.parents...)
	d.description.text = cmp.Or(d.description.text, inverse.description.text)
	for _, p := range inverse.patterns {
		d.patterns = append(d.patterns, word{FlipPattern(p.text), p.line})
	}
	for _, p := range inverse.seedPairs {
		d.seedPairs = append(d.seedPairs, pair{flip(p.args), p.line})
	}
	for _, p := range inverse.negativePairs {
		d.negativePairs = append(d.negativePairs, pair{flip(p.args), p.line})
	}
	d.functional = d.functional || inverse.inverseFunctional
	d.inverseFunctional = d.inverseFunctional || inverse.functional
	d.symmetric = d.symmetric || inverse.symmetric
	d.antisymmetric = d.antisymmetric || inverse.antisymmetric
	d.reflexive = d.reflexive || inverse.reflexive
}

// FlipPattern swaps the slots of a relation's pattern.
func FlipPattern(pattern string) string {
	return slotPattern.ReplaceAllStringFunc(pattern, func(slot string) string {
		if slot == Arg1 {
			return Arg2
		}
		return Arg1
	})
}

func flip(args [2]string) [2]string { return [2]string{args[1], args[0]} }

func arguments(pairs []pair) [][2]string {
	var all [][2]string
	for _, p := range pairs {
		all = append(all, p.args)
	}
	return unique(all)
}

func (b builder) addParents(r *Relation, d *declaration, ofInverse bool) (indexes []int) {
	for _, name := range d.parents {
		parent, flipped := b.Canonical(name.text)
		switch {
		case parent == nil:
			b.problems.blame(d, "parent", name.text).unknown(name, "parent", b.relationNames, "declare it under relations")
			continue
		case flipped == ofInverse:
			r.Parents = append(r.Parents, parent.Name)
		default:
			r.FlippedParents = append(r.FlippedParents, parent.Name)
		}
		indexes = append(indexes, parent.Index)
	}
	r.Parents, r.FlippedParents = unique(r.Parents), unique(r.FlippedParents)
	return indexes
}

// inherit sets what r implies and its argument types, once its parents have theirs.
func (b builder) inherit(r *Relation, d *declaration) {
	if d.domain.text != "" {
		if c := b.declaredCategory(d, "domain", d.domain); c != nil {
			r.Domain = c.Name
		}
	}
	if c := b.Category(d.target.text); c != nil {
		r.Range = c.Name
	} else if literals := []string{Number, Date, Text}; slices.Contains(literals, Key(d.target.text)) {
		r.Range = Key(d.target.text)
	} else if d.target.text != "" {
		b.problems.blame(d, "range", d.target.text).unknown(d.target, "range", func() []string { return append(b.categoryNames(), literals...) },
			"declare it under categories, or use number, date or text")
	}
	b.implies.set(r.Index, r.Index)
	for i, name := range slices.Concat(r.Parents, r.FlippedParents) {
		parent := b.Relation(name)
		domain, target, same, flipped := parent.Domain, parent.Range, b.implies, b.impliesFlipped
		if i >= len(r.Parents) {
			domain, target, same, flipped = target, domain, flipped, same
		}
		b.implies.include(r.Index, same[parent.Index])
		b.impliesFlipped.include(r.Index, flipped[parent.Index])
		r.Domain, r.Range = cmp.Or(r.Domain, domain), cmp.Or(r.Range, target)
		if b.clash(r.Domain, domain) || b.clash(r.Range, target) {
			b.problems.blame(d, "parent", parent.Name).add(d.name.line,
				"%s links %s to %s, but its parent %s links %s to %s, which nothing can satisfy: change the types or the parent",
				r.Name, r.Domain, r.Range, parent.Name, domain, target)
		}
	}
	if r.Symmetric {
		b.implies.include(r.Index, b.impliesFlipped[r.Index])
		b.impliesFlipped.include(r.Index, b.implies[r.Index])
	}
	r.rangeIsCategory = b.Category(r.Range) != nil
	if r.Domain == "" && d.domain.text == "" {
		b.problems.blameLack(d, "domain").add(d.name.line, "%s has no domain: add domain: and the category of its first argument", r.Name)
	}
	if r.Range == "" && d.target.text == "" {
		b.problems.blameLack(d, "range").add(d.name.line, "%s has no range: add range: and a category, number, date or text", r.Name)
	}
}

// clash reports whether no argument can have both types. An unknown type, which
// is empty, has been reported already.
func (b builder) clash(x, y string) bool {
	if cx, cy := b.Category(x), b.Category(y); cx != nil && cy != nil {
		return b.Exclusive(cx.Index, cy.Index)
	}
	return x != "" && y != "" && x != y
}

func (b builder) checkConstraints(r *Relation, d *declaration) {
	constraint := "inverse"
	if r.Symmetric {
		constraint = "symmetric"
	} else if r.Reflexive {
		constraint = "reflexive"
	}
	switch line := d.name.line; {
	case r.Symmetric && r.Antisymmetric:
		b.problems.blame(d, "antisymmetric", "").add(line, "%s is both symmetric and antisymmetric: remove one", r.Name)
	case r.Literal() && (r.Symmetric || r.Reflexive || r.Inverse != "" || len(r.FlippedParents) > 0):
		b.problems.blame(d, constraint, "").add(line,
			"%s has the range %s, which cannot be a subject: remove symmetric, reflexive and inverse", r.Name, r.Range)
	case (r.Symmetric || r.Reflexive) && b.clash(r.Domain, r.Range):
		b.problems.blame(d, constraint, "").add(line,
			"%s is symmetric or reflexive, but its domain %s and range %s exclude each other: remove the constraint, or use one category",
			r.Name, r.Domain, r.Range)
	}
	for _, ancestor := range b.Relations {
		bothWays := func(name string) bool {
			child := b.Relation(name)
			return child != ancestor && b.Implies(child.Index, ancestor.Index) && b.ImpliesFlipped(child.Index, ancestor.Index)
		}
		// It is reported where it starts, and not for every descendant.
		if ancestor.Antisymmetric && bothWays(r.Name) && !slices.ContainsFunc(slices.Concat(r.Parents, r.FlippedParents), bothWays) {
			b.problems.blame(d, "parent", "").against(ancestor.Name).add(d.name.line,
				"%s implies %s in both directions, but that is antisymmetric: remove a constraint or a parent", r.Name, ancestor.Name)
		}
	}
}

// checkPairs lets seeds give a functional relation two values, since it is
// functional only at one time.
func (b builder) checkPairs(declarations []*declaration) {
	type use struct{ relation, line int }
	uses := map[[2]string][]use{}
	for i, d := range declarations {
		for _, seed := range d.seedPairs {
			reverse := uses[flip(seed.args)]
			if last := len(reverse) - 1; d.antisymmetric && last >= 0 && reverse[last].relation == i && seed.args[0] != seed.args[1] {
				b.problems.blameSeed(d, "seeds", seed.args, "").add(seed.line,
					"%s is antisymmetric, but has the seed [%s, %s] and its reverse (line %d): remove one",
					d.name.text, seed.args[0], seed.args[1], reverse[last].line)
			}
			if earlier := uses[seed.args]; len(earlier) == 0 || earlier[len(earlier)-1].relation != i {
				uses[seed.args] = append(earlier, use{i, seed.line})
			}
		}
	}
	for i, d := range declarations {
		for _, negative := range d.negativePairs {
			same := uses[negative.args]
			for at, u := range slices.Concat(same, uses[flip(negative.args)]) {
				if at < len(same) && b.Implies(u.relation, i) || at >= len(same) && b.ImpliesFlipped(u.relation, i) {
					other := b.Relations[u.relation].Name
					b.problems.blameSeed(d, "negatives", negative.args, other).add(negative.line,
						"[%s, %s] is a negative of %s but follows from a seed of %s (line %d): remove one",
						negative.args[0], negative.args[1], d.name.text, other, u.line)
				}
			}
		}
	}
}
