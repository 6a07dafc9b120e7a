package engine

import (
	"slices"
	"strings"

	"nell/corpus"
	"nell/kb"
	"nell/learners"
	"nell/ontology"
	"nell/text"
)

// names extends the corpus's names with those that people gave and it lacks.
type names struct {
	corpus *corpus.Snapshot
	extra  []string
	byText map[string]corpus.Name
	// typed keeps a person's spelling of a name that the corpus has.
	typed map[corpus.Name]string
}

func newNames(snapshot *corpus.Snapshot) *names {
	return &names{corpus: snapshot, byText: map[string]corpus.Name{}, typed: map[corpus.Name]string{}}
}

func (n *names) len() int { return n.corpus.Len() + len(n.extra) }

// read reports whether the corpus has the name.
func (n *names) read(name corpus.Name) bool { return int(name) < n.corpus.Len() }

// inCorpus lists the names of a set that the corpus has.
func (n *names) inCorpus(set learners.Set) []corpus.Name {
	return slices.DeleteFunc(set.Items(), func(name corpus.Name) bool { return !n.read(name) })
}

func (n *names) text(name corpus.Name) string {
	if !n.read(name) {
		return n.extra[int(name)-n.corpus.Len()]
	}
	if typed, ok := n.typed[name]; ok {
		return typed
	}
	return n.corpus.Text(name)
}

// bind numbers what a person typed, given the corpus's name for it. Each
// spelling stays itself: a second one of the same name gets a number of its own.
// An alias is the thing that it names.
func (n *names) bind(typed string, found corpus.Name) corpus.Name {
	if name, ok := n.byText[typed]; ok {
		return name
	}
	if n.corpus.FindsAlias(typed, found) {
		return found
	}
	if _, taken := n.typed[found]; found == corpus.NoName || taken {
		found, n.extra = corpus.Name(n.len()), append(n.extra, typed)
	} else {
		n.typed[found] = typed
	}
	n.byText[typed] = found
	return found
}

// bindAll binds a list of things of one kind.
func (n *names) bindAll(typed []string) []corpus.Name {
	found := n.corpus.FindAll(typed)
	for i := range found {
		found[i] = n.bind(typed[i], found[i])
	}
	return found
}

// stored binds a name of the knowledge base, where letter case counts.
func (n *names) stored(name string) corpus.Name { return n.bind(name, n.exact(name)) }

// exact finds a stored name in the corpus, where every apostrophe is straight.
func (n *names) exact(stored string) corpus.Name {
	return n.corpus.Exact(corpus.Straight(stored))
}

// value binds the object of a relation.
func (n *names) value(r *ontology.Relation, typed string) corpus.Name {
	kind, parse := text.Number, text.ParseNumber
	switch valueKind(r) {
	case kb.KindEntity, kb.KindText:
		return n.stored(typed)
	case kb.KindDate:
		kind, parse = text.Date, text.ParseDate
	}
	if canonical, ok := parse(typed); ok {
		typed = canonical
	}
	return n.bindLiteral(typed, kind)
}

// bindLiteral numbers a number or a date.
func (n *names) bindLiteral(typed string, kind text.Kind) corpus.Name {
	// The year 1984 is not the novel, so a literal is keyed apart.
	key := "\x00" + kind.String() + typed
	name, ok := n.byText[key]
	if !ok {
		if name = n.corpus.Literal(typed, kind); name == corpus.NoName {
			name, n.extra = corpus.Name(n.len()), append(n.extra, typed)
		}
		n.byText[key] = name
	}
	return name
}

// minArticleFreeCount is how often the corpus must have "Beatles" for "The Beatles" to be that name.
const minArticleFreeCount = 3

// resolve numbers a name that the span model found: as the corpus's own, if it has it.
func (n *names) resolve(spelling string, kind text.Kind) corpus.Name {
	if kind > text.Common {
		return n.bindLiteral(spelling, kind)
	}
	if name, ok := n.byText[spelling]; ok {
		return name
	}
	name := n.corpus.FindSingular(spelling)
	if name == corpus.NoName || strings.HasPrefix(spelling, "The ") && n.corpus.Exact(spelling) != name && n.corpus.Count(name) < minArticleFreeCount {
		name, n.extra = corpus.Name(n.len()), append(n.extra, spelling)
		n.byText[spelling] = name
	}
	return name
}

func valueKind(r *ontology.Relation) kb.Kind {
	switch {
	case !r.Literal():
		return kb.KindEntity
	case r.Range == ontology.Number:
		return kb.KindNumber
	case r.Range == ontology.Date:
		return kb.KindDate
	}
	return kb.KindText
}

func (n *names) alike(a, b corpus.Name) bool {
	return a == b || n.read(a) && n.read(b) && n.corpus.Alike(a, b)
}
