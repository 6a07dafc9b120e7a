package ontology

import (
	"slices"
	"strings"
	"unicode"
)

var prepositions = strings.Fields("about as at by for from in into near of on over through to under with within")

// Verb makes the middle of a sentence from a relation's name, which by custom
// repeats its argument types: city_in_country is "is in", team_plays_sport
// "plays", and country_capital "has capital".
func (o *Ontology) Verb(relation string) string {
	parts := NameParts(relation)
	var domain, target []string
	if r := o.Relation(relation); r != nil {
		domain, target = NameParts(r.Domain), NameParts(r.Range)
	}
	for len(parts) > 1 && slices.Contains(domain, parts[0]) {
		parts = parts[1:]
	}
	if len(parts) == 0 {
		return relation
	}
	first := parts[0]
	if first == "has" {
		return strings.Join(parts, " ")
	}
	verbal := first == "is" || first == "was" || strings.HasSuffix(first, "ed") ||
		strings.HasSuffix(first, "s") && !strings.HasSuffix(first, "ss") && !strings.HasSuffix(first, "us")
	short := parts
	for len(short) > 1 && slices.Contains(target, short[len(short)-1]) {
		short = short[:len(short)-1]
	}
	switch linked := slices.Contains(prepositions, short[len(short)-1]); {
	case linked && slices.Contains([]string{"born", "discovered", "founded", "released", "written"}, first):
		return "was " + strings.Join(short, " ")
	case linked && (!verbal || !slices.Contains([]string{"acted", "died", "lived", "played", "studied", "worked"}, first) && strings.HasSuffix(first, "ed")):
		return "is " + strings.Join(short, " ")
	case verbal || first == "won" || first == "wrote":
		return strings.Join(short, " ")
	}
	return "has " + strings.Join(parts, " ")
}

// NameParts splits snake_case, kebab-case and camelCase into lower-case words.
func NameParts(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if previous = r; r == '_' || r == '-' {
			r = ' '
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.Fields(spaced.String())
}

// Article is "a" or "an". It goes by spelling, but for the commonest words that sound otherwise.
func Article(noun string) string {
	noun = strings.ToLower(noun)
	starts := func(prefix string) bool { return strings.HasPrefix(noun, prefix) }
	if strings.IndexAny(noun, "aeiou") == 0 && !slices.ContainsFunc([]string{"uni", "use", "ut", "eu", "us_"}, starts) {
		return "an"
	}
	return "a"
}
