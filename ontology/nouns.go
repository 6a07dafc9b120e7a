package ontology

import (
	"slices"
	"strings"
)

// Nouns spells class nouns as the documents most often do, given how often they
// mention a name. People type Composer, SportsTeam or Greek_God for what prose
// calls a composer, a sports team or a Greek god.
func Nouns(typed []string, mentions func(string) int) []string {
	nouns := slices.Clone(typed)
	for i, noun := range typed {
		head := strings.LastIndexByte(noun, ' ') + 1
		for _, other := range []string{noun[:head] + strings.ToLower(noun[head:]), strings.ToLower(noun), strings.Join(NameParts(noun), " ")} {
			if other != nouns[i] && mentions(other) > mentions(nouns[i]) {
				nouns[i] = other
			}
		}
	}
	return nouns
}

// Signals are a relation's names in lower case, and also as words if they were
// typed like bornIn or born-in.
func (r *Relation) Signals() []string {
	var signals []string
	for _, name := range r.Names {
		signals = append(signals, strings.ToLower(name), strings.Join(NameParts(name), " "))
	}
	return slices.DeleteFunc(unique(signals), func(signal string) bool { return signal == "" })
}
