package engine

import (
	"slices"
	"strings"

	"nell/ontology"
)

var prepositions = strings.Fields("of in on at to by for from with into through near")

// seedPatterns returns a relation's own patterns, and those that its names
// suggest: "river_in_country" gives "arg1 is river in arg2", and
// "country_capital" gives "arg2 is capital of arg1". Counts correct a bad guess.
func seedPatterns(o *ontology.Ontology, r *ontology.Relation) []string {
	patterns := slices.Clone(r.Patterns)
	domain, target := o.Category(r.Domain), o.Category(r.Range)
	// A name may be the inverse's. Only the types can then tell the direction.
	typed := r.Literal() || o.Exclusive(domain.Index, target.Index)
	if r.Inverse != "" && !typed {
		return patterns
	}
	for _, name := range r.Signals() {
		words := strings.Fields(name)
		if n := len(words); n > 1 && namesType(words[n-1], target) {
			words = words[:n-1]
		}
		if len(words) > 1 && namesType(words[0], domain) && !slices.Contains(prepositions, words[1]) {
			words = words[1:]
		}
		if len(words) > 1 && (words[0] == "has" || words[0] == "is") {
			words = words[1:]
		}
		phrase := strings.Join(words, " ")
		forms := []string{"arg1 * arg2", "arg2 is * of arg1", "* of arg1 is arg2", "arg1 's * is arg2"}
		if slices.Contains(prepositions, words[len(words)-1]) {
			forms = []string{"arg1 * arg2", "arg1 is * arg2", "arg1 was * arg2"}
			if r.Inverse != "" {
				forms = append(forms, "arg2 * arg1", "arg2 is * arg1")
			}
		}
		for _, form := range forms {
			patterns = append(patterns, strings.Replace(form, "*", phrase, 1))
		}
	}
	return patterns
}

func namesType(word string, c *ontology.Category) bool {
	return c != nil && slices.ContainsFunc(append([]string{strings.ReplaceAll(c.Name, "_", " ")}, c.Names...), func(name string) bool {
		return slices.Contains(strings.Fields(name), word) || slices.Contains(ontology.NameParts(name), word)
	})
}
