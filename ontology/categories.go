package ontology

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// isA is the predicate of category beliefs, which no ontology may redefine.
const isA = "is_a"

// builder checks declarations against each other while it fills an Ontology.
type builder struct {
	*Ontology
	problems *Error
}

func build(problems *Error, categories, relations []*declaration) *Ontology {
	b := builder{&Ontology{categories: map[string]*Category{}, relations: map[string]direction{}}, problems}
	for _, declarations := range [][]*declaration{categories, relations} {
		slices.SortFunc(declarations, func(x, y *declaration) int { return strings.Compare(x.name.text, y.name.text) })
	}
	b.addCategories(categories)
	b.addRelations(relations)
	return b.Ontology
}

func (b builder) addCategories(declarations []*declaration) {
	for i, d := range declarations {
		b.checkName(d.name)
		b.checkPatterns(d, "rivers such as _", Slot)
		c := &Category{Index: i, Name: d.name.text, Description: d.description.text, Names: d.namesOrDefault(),
			Seeds: texts(d.seeds), Negatives: texts(d.negatives), Patterns: texts(d.patterns)}
		b.Categories = append(b.Categories, c)
		b.categories[Key(c.Name)] = c
	}
	parents := make(hierarchy, len(declarations))
	var overlaps [][2]int
	for i, d := range declarations {
		c := b.Categories[i]
		for _, name := range d.parents {
			if parent := b.declaredCategory(d, "parent", name); parent != nil {
				c.Parents, parents[i] = append(c.Parents, parent.Name), append(parents[i], parent.Index)
			}
		}
		for _, name := range d.overlaps {
			if other := b.declaredCategory(d, "overlaps", name); other != nil {
				c.Overlaps, overlaps = append(c.Overlaps, other.Name), append(overlaps, [2]int{i, other.Index})
			}
		}
		c.Parents, c.Overlaps = unique(c.Parents), unique(c.Overlaps)
	}
	b.ancestors, b.compatible = parents.closure(b.order(parents, declarations), overlaps)
	b.checkSeeds(declarations)
}

func (b builder) declaredCategory(d *declaration, key string, name word) *Category {
	c := b.Category(name.text)
	if c == nil {
		b.problems.blame(d, key, name.text).unknown(name, strings.TrimSuffix(key, "s"), b.categoryNames, "declare it under categories")
	}
	return c
}

// order sorts a hierarchy, parents first, and reports its cycles.
func (b builder) order(parents hierarchy, declarations []*declaration) []int {
	return parents.parentsFirst(func(path []int) {
		if b.problems.full() {
			return
		}
		names := make([]string, len(path))
		for i, node := range path {
			names[i] = declarations[node].name.text
		}
		first := declarations[path[0]]
		b.problems.blame(first, "parent", names[1]).add(first.parents[0].line, "the parents form a cycle, %s: remove one of them", strings.Join(names, " -> "))
	})
}

func (b builder) checkName(name word) {
	problems := blame{b.problems, Cause{Predicate: name.text}}
	switch {
	case name.text == "" || strings.ContainsFunc(name.text, unicode.IsControl):
		problems.add(name.line, "%q cannot name a predicate: use letters, digits and underscores", name.text)
	case Key(name.text) == isA:
		problems.add(name.line, "%s is built in, and links a name to its category: choose another name", isA)
	case b.Category(name.text) != nil:
		problems.add(name.line, "%q is both a category and a relation: rename one", name.text)
	}
}

var slotPattern = regexp.MustCompile(`\b(_+|(?i:arg)\d+)\b`)

func (b builder) checkPatterns(d *declaration, example string, slots ...string) {
	for i, pattern := range d.patterns {
		d.patterns[i].text = slotPattern.ReplaceAllStringFunc(pattern.text, func(slot string) string {
			if slot[0] == '_' {
				return Slot
			}
			return strings.ToLower(slot)
		})
		found := slotPattern.FindAllString(d.patterns[i].text, -1)
		slices.Sort(found)
		if !slices.Equal(found, slots) || strings.TrimSpace(slotPattern.ReplaceAllString(pattern.text, "")) == "" {
			b.problems.blame(d, "patterns", pattern.text).add(pattern.line, "pattern %q of %s needs some text and exactly one %s: write it like %q",
				pattern.text, d.name.text, strings.Join(slots, " and one "), example)
		}
	}
}

// checkSeeds compares names exactly, since Turkey and turkey are two things.
func (b builder) checkSeeds(declarations []*declaration) {
	type use struct{ category, line int }
	uses := map[string][]use{}
	for i, d := range declarations {
		for _, seed := range d.seeds {
			earlier := uses[seed.text]
			if len(earlier) > 0 && earlier[len(earlier)-1].category == i {
				continue
			}
			if at := slices.IndexFunc(earlier, func(u use) bool { return b.Exclusive(i, u.category) }); at >= 0 {
				other := b.Categories[earlier[at].category].Name
				b.problems.blameSeed(d, "seeds", [2]string{seed.text}, other).add(seed.line,
					"%q is a seed of %s and of %s (line %d), which exclude each other: remove one, or add overlaps: [%s] to %s",
					seed.text, d.name.text, other, earlier[at].line, other, d.name.text)
			}
			uses[seed.text] = append(earlier, use{i, seed.line})
		}
	}
	for i, d := range declarations {
		for _, negative := range d.negatives {
			for _, u := range uses[negative.text] {
				if b.IsA(u.category, i) {
					other := b.Categories[u.category].Name
					b.problems.blameSeed(d, "negatives", [2]string{negative.text}, other).add(negative.line,
						"%q is a negative of %s but a seed of %s (line %d): remove one",
						negative.text, d.name.text, other, u.line)
				}
			}
		}
	}
}

func (d *declaration) namesOrDefault() []string {
	if len(d.names) > 0 {
		return texts(d.names)
	}
	return []string{defaultName(d.name.text)}
}

func defaultName(predicate string) string {
	return CleanName(strings.ReplaceAll(predicate, "_", " "))
}

func texts(words []word) []string {
	var all []string
	for _, w := range words {
		all = append(all, w.text)
	}
	return unique(all)
}

// unique drops repeats in place, and keeps the order.
func unique[T comparable](values []T) []T {
	seen := make(map[T]bool, len(values))
	return slices.DeleteFunc(values, func(v T) bool {
		repeat := seen[v]
		seen[v] = true
		return repeat
	})
}
