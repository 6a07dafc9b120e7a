package reader

import (
	"maps"
	"slices"
	"strings"

	"nell/reader/openie"
	"nell/text"
)

// What a pronoun can stand for.
const (
	aPerson = 1 + iota
	aThing
	several
)

var pronouns = map[string]int{
	"he": aPerson, "him": aPerson, "his": aPerson, "she": aPerson, "her": aPerson,
	"it": aThing, "its": aThing, "they": several, "them": several, "their": several,
}

// story is what the passages before have told.
type story struct {
	title string
	// past counts their sentences.
	past int
	// subject is what the whole text is about.
	subject *mention
	// recent are the last mentions, and refers holds what they stand for.
	recent []*mention
	refers map[*mention]*mention
	// full finds a name of several words by its last word, or by its initials.
	full map[string]*mention
	// nouns are the class nouns that the text has given each name.
	nouns map[string][]string
}

// discourse is a layout with its references resolved.
type discourse struct {
	*layout
	story
	// The rest keeps work for the next pipeline.
	extractions map[string]*extraction
	scores      map[[2]*mention]*pairScore
	byName      map[string]*entity
	inOrder     []*entity
}

// referent returns the mention that names what m stands for, which may be m.
func (d *discourse) referent(m *mention) *mention {
	if to := d.refers[m]; to != nil {
		return to
	}
	return m
}

func (r *Reader) discourse(l *layout, resolver string) *discourse {
	if d := l.discourses[resolver]; d != nil {
		return d
	}
	d := &discourse{layout: l, story: r.story.next(), extractions: map[string]*extraction{}, scores: map[[2]*mention]*pairScore{}}
	if d.subject == nil {
		d.subject = d.findSubject()
	}
	for _, m := range l.mentions {
		if resolve := resolvers[resolver]; resolve != nil {
			if to := resolve(r, d, m); to != nil && to != m {
				d.refers[m] = d.referent(to)
			}
		}
		d.note(m)
	}
	l.discourses[resolver] = d
	return d
}

// maxRecent and maxRemembered bound what a passage inherits.
const (
	maxRecent     = 60
	maxRemembered = 500
)

// next returns a copy for the passage that follows.
func (s story) next() story {
	s.recent = slices.Clone(s.recent[max(0, len(s.recent)-maxRecent):])
	refers := map[*mention]*mention{}
	for _, m := range s.recent {
		refers[m] = s.refers[m]
	}
	s.refers, s.full, s.nouns = refers, remembered(s.full), remembered(s.nouns)
	return s
}

// remembered copies a map, or starts afresh when it has grown too large.
func remembered[V any](old map[string]V) map[string]V {
	if old == nil || len(old) > maxRemembered {
		return map[string]V{}
	}
	return maps.Clone(old)
}

// note records what a mention tells about a name.
func (d *discourse) note(m *mention) {
	d.recent = append(d.recent, m)
	if words := strings.Fields(mainPart(m.name)); m.kind == text.Proper && len(words) > 1 {
		initials := ""
		for _, word := range words {
			if isCapitalised(word) {
				initials += word[:1]
			}
		}
		if d.full[initials] = m; len(words) < 5 && !slices.ContainsFunc(words, func(w string) bool { return smallWords[w] && w != "de" }) {
			// Of two with one surname, it goes to the one that the text is about.
			if last := words[len(words)-1]; d.full[last] == nil || d.subject == nil || d.full[last].name != d.subject.name {
				d.full[last] = m
			}
		}
	}
	if holder := m.holder(m.token); m.kind == text.Common && holder != nil && m.MoodOf(m.token) == openie.Asserted {
		d.noteNoun(d.referent(holder).name, singular(m.Lower(m.token)))
	}
}

// maxNouns is how many class nouns a name keeps. The first say most of what it is.
const maxNouns = 32

func (d *discourse) noteNoun(name, noun string) {
	if nouns := d.nouns[name]; len(nouns) < maxNouns && !slices.Contains(nouns, noun) {
		d.nouns[name] = append(slices.Clip(nouns), noun) // an earlier passage shares the list
	}
}

// findSubject returns the first mention of the title, or else the first name
// that is the subject of a clause, or else the first name.
func (d *discourse) findSubject() *mention {
	names := slices.DeleteFunc(slices.Clone(d.mentions), func(m *mention) bool { return !m.isThing() || m.isValue() })
	title := nameKey(mainPart(d.title))
	for _, chosen := range []func(*mention) bool{
		func(m *mention) bool { return title != "" && nameKey(mainPart(m.name)) == title },
		func(m *mention) bool { return m.sentence == names[0].sentence && m.Is(m.role(), "nsubj") },
		func(*mention) bool { return true },
	} {
		if i := slices.IndexFunc(names, chosen); i >= 0 {
			return names[i]
		}
	}
	return nil
}

// role returns the token whose place in the clause m fills: in "the painter
// Rembrandt" that may be "painter".
func (m *mention) role() int {
	if head := m.Heads[m.token]; head >= 0 && m.Is(m.token, "appos", "flat", "compound") && m.holder(head) == m {
		return head
	}
	return m.token
}

// isEmpty holds for the "it" of "it is true that" and "it rains".
func (m *mention) isEmpty() bool {
	head := m.Heads[m.token]
	return m.Is(m.token, "expl") || m.Lower(m.token) == "it" && head >= 0 && m.Is(m.token, "nsubj") &&
		(m.Has(head, "csubj") || m.Tagged(head, text.ADJ) && m.Has(head, "ccomp", "xcomp"))
}

// isDescription holds for "the city" and "this company", with nothing to say which.
func (m *mention) isDescription() bool {
	article := m.Lower(m.Child(m.token, "det"))
	if m.kind != text.Common || m.known || article != "the" && article != "this" || m.holder(m.token) != nil || m.Has(m.token, "cop", "amod") {
		return false
	}
	return !slices.ContainsFunc(m.Children(m.token, "nmod", "compound", "acl"), func(c int) bool { return m.Preposition(c) == "of" || c < m.token })
}

// resolveToSubject takes every pronoun, and every description that is the subject
// of a clause, for the subject of the document, as encyclopedias invite.
func (*Reader) resolveToSubject(d *discourse, m *mention) *mention {
	if d.subject == nil || m.span[0] < d.subject.span[0] {
		return nil
	}
	shortened := m.kind == text.Proper && !m.known && slices.Contains(strings.Fields(d.subject.name), m.name)
	if m.kind == pronoun && !m.isEmpty() || shortened || m.isDescription() && m.Is(m.token, "nsubj", "nmod:poss") {
		return d.subject
	}
	return nil
}
