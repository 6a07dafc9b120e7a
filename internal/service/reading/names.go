package reading

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nell/kb"
	"nell/learners/statement"
	"nell/ontology"
	"nell/reader"
	"nell/text"
)

// nameTable assigns IDs to the names of one text, and is the statement.Feedback for them.
// The graph is queried only when a name is added, so labels may be read concurrently.
type nameTable struct {
	ontology *ontology.Ontology
	graph    reader.Graph
	ids      map[nameKey]int32
	// names and categories are by ID. categories has the indexes of the believed ones.
	names      []string
	categories [][]int
}

// nameKey keeps the year 1984 apart from the novel.
type nameKey struct {
	name      string
	isLiteral bool
}

func newNameTable(o *ontology.Ontology, graph reader.Graph) *nameTable {
	return &nameTable{ontology: o, graph: graph, ids: map[nameKey]int32{}}
}

func (t *nameTable) internName(key nameKey) int32 {
	if id, ok := t.ids[key]; ok {
		return id
	}
	var categories []int
	if !key.isLiteral {
		for _, fact := range t.graph.Facts(key.name) {
			if category := t.ontology.Category(fact.Object); fact.Predicate == kb.IsA && fact.Subject == key.name && category != nil {
				categories = append(categories, category.Index)
			}
		}
	}
	t.ids[key] = int32(len(t.names))
	t.names, t.categories = append(t.names, key.name), append(t.categories, categories)
	return t.ids[key]
}

// listKnownNames returns the mentions that the pipeline linked to the graph, anaphors aside.
func (t *nameTable) listKnownNames(mentions []reader.Mention) (known []statement.KnownName) {
	seen := map[string]bool{}
	for _, m := range mentions {
		if m.Known && m.Antecedent == nil && !seen[m.Text] && strings.ContainsFunc(m.Text, unicode.IsLetter) {
			if _, isDate := text.ParseDate(m.Text); !isDate {
				seen[m.Text], known = true, append(known, statement.KnownName{Text: m.Text, ID: t.internName(nameKey{name: m.Name})})
			}
		}
	}
	return known
}

// resolveName implements statement.Text.Resolve. It prefers the graph's spelling, but
// never exchanges a proper name and a common noun: "Turkey" is not "turkey".
func (t *nameTable) resolveName(spelling string, kind text.Kind) int32 {
	key := nameKey{strings.Join(strings.Fields(spelling), " "), kind > text.Common}
	if !key.isLiteral {
		matches := t.graph.Named(key.name)
		index := slices.IndexFunc(matches, func(match string) bool { return isCapitalized(match) == isCapitalized(key.name) })
		if index >= 0 && !slices.Contains(matches, key.name) {
			key.name = matches[index]
		}
	}
	return t.internName(key)
}

func isCapitalized(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

// GetCategoryLabel treats every belief as given, since one text does not revise it.
func (t *nameTable) GetCategoryLabel(category int, name int32) statement.Label {
	label := statement.Label{OtherLogOdds: statement.NoSupport}
	label.IsBelieved = slices.ContainsFunc(t.categories[name], func(believed int) bool { return t.ontology.IsA(believed, category) })
	label.IsExcluded = !label.IsBelieved && slices.ContainsFunc(t.categories[name], func(believed int) bool { return t.ontology.Exclusive(believed, category) })
	label.IsGiven = label.IsBelieved || label.IsExcluded
	return label
}

// GetRelationLabel gives no support: that a fact is believed is no evidence that a sentence states it.
func (t *nameTable) GetRelationLabel(int, statement.Claim) statement.Label {
	return statement.Label{OtherLogOdds: statement.NoSupport}
}
