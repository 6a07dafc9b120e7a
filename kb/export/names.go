package export

import (
	"bufio"
	"regexp"
	"strings"

	"nell/kb"
	"nell/ontology"
)

// aliasesOf returns the other names of a thing. It keeps the last answer, since
// the beliefs come in the order of their subjects.
func (s *Source) aliasesOf(name string) (_ []kb.Alias, err error) {
	if s.named != name && s.findAliases != nil {
		s.named = name
		s.aliases, err = s.findAliases(name)
	}
	return s.aliases, err
}

func (s *Source) otherNames(name string) (names []string, err error) {
	aliases, err := s.aliasesOf(name)
	for _, a := range aliases {
		names = append(names, a.Name)
	}
	return names, err
}

// joinNames puts several names in one cell.
func joinNames(names []string) string { return strings.Join(names, " | ") }

// writeNames lists each other name of the exported entities, with the id that it
// has or would have by itself, and why it was merged.
func writeNames(out *bufio.Writer, source Source) error {
	writeTabbed(out, []string{"name", "same_as", "sense", "id", "same_as_id", "ground", "reason", "quote", "url"})
	return each(out, source.entities, func(e *kb.Entity) error {
		aliases, err := source.aliasesOf(e.Name)
		for _, a := range aliases {
			var w kb.Witness
			if a.Witness != nil {
				w = *a.Witness
			}
			writeTabbed(out, []string{a.Name, e.Name, e.Sense, entityID(kb.Entity{Name: a.Name, Sense: e.Sense}), entityID(*e), a.Ground, a.Reason, w.Quote, w.URL})
		}
		return err
	})
}

var entityIDPattern = regexp.MustCompile(`^e[0-9a-f]{24}$`)

// NameOfID returns the name of the entity that has an id, or had it under a name
// that has been merged since. It is empty if there is none.
func NameOfID(reader kb.Reader, o *ontology.Ontology, id string) (string, error) {
	if !entityIDPattern.MatchString(id) {
		return "", nil
	}
	for b, err := range reader.All(kb.Query{Predicate: kb.IsA, Status: kb.Both}) {
		if err != nil || entityID(b.Subject) == id {
			return b.Subject.Name, err
		}
	}
	senses := []string{""}
	for _, c := range o.Categories {
		senses = append(senses, c.Name)
	}
	for a, err := range reader.AllAliases() {
		for _, sense := range senses {
			if err != nil || entityID(kb.Entity{Name: a.Name, Sense: sense}) == id {
				return a.Of, err
			}
		}
	}
	return "", nil
}
