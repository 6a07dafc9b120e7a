// Package distant labels a corpus's sentences with a knowledge base's beliefs
// (Mintz et al., 2009), so that an extractor can be trained without labelled files.
//
// A sentence that names a believed pair is taken to state it. Two things keep the
// noise down: a pair gives only the few sentences in which its names stand closest,
// and a sentence is left out if it might state a value that is not known yet.
package distant

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"nell/corpus"
	"nell/extractor"
	"nell/kb"
	"nell/ontology"
	"nell/text"
)

const (
	// maxSubjects and usesOfSubject bound the sentences that are looked at for a relation.
	maxSubjects, usesOfSubject = 1000, 20
	// A subject gives this many sentences for each value, and this many without one.
	sentencesOfPair, sentencesWithout = 3, 2
	maxSentenceWords                  = 70
)

// labeller holds the beliefs by the corpus's names.
type labeller struct {
	*corpus.Snapshot
	ontology  *ontology.Ontology
	relations []*ontology.Relation
	// categories holds those of each name that some relation takes as an argument.
	categories map[corpus.Name][]*ontology.Category
	// values are by relation and subject.
	values []map[corpus.Name][]corpus.Name
}

// Examples returns labelled sentences for some relations, each as a document. An
// entity's type is its category, or the kind of a literal.
func Examples(ctx context.Context, s *corpus.Snapshot, beliefs kb.Reader, o *ontology.Ontology, relations []*ontology.Relation) ([]extractor.Document, error) {
	l := &labeller{Snapshot: s, ontology: o, relations: relations, categories: map[corpus.Name][]*ontology.Category{}}
	if err := l.read(beliefs); err != nil {
		return nil, fmt.Errorf("read the beliefs: %w", err)
	}
	chosen := map[int32]bool{}
	for r := range relations {
		for _, subject := range corpus.Spread(slices.Sorted(maps.Keys(l.values[r])), maxSubjects) {
			for _, sentence := range l.choose(r, subject) {
				chosen[sentence] = true
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	var documents []extractor.Document
	for _, sentence := range slices.Sorted(maps.Keys(chosen)) {
		documents = append(documents, l.label(sentence))
	}
	return documents, nil
}

func (l *labeller) read(beliefs kb.Reader) error {
	for b, err := range beliefs.All(kb.Query{Predicate: kb.IsA}) {
		if err != nil {
			return err
		}
		c := l.ontology.Category(b.Object.Name)
		if name := l.Exact(b.Subject.Name); name != corpus.NoName && c != nil &&
			slices.ContainsFunc(l.relations, func(r *ontology.Relation) bool { return l.within(c, r.Domain) || l.within(c, r.Range) }) {
			l.categories[name] = append(l.categories[name], c)
		}
	}
	for _, r := range l.relations {
		values := map[corpus.Name][]corpus.Name{}
		for b, err := range beliefs.All(kb.Query{Predicate: r.Name, At: kb.Always}) {
			if err != nil {
				return err
			}
			subject, object := l.Exact(b.Subject.Name), l.Exact(b.Object.Name)
			if kind, literal := literalKinds[r.Range]; literal {
				object = l.Literal(b.Object.Name, kind)
			}
			if subject == corpus.NoName || object == corpus.NoName {
				continue
			}
			if values[subject] = append(values[subject], object); r.Symmetric {
				values[object] = append(values[object], subject)
			}
		}
		l.values = append(l.values, values)
	}
	return nil
}

var literalKinds = map[string]text.Kind{ontology.Number: text.Number, ontology.Date: text.Date}

func (l *labeller) within(c *ontology.Category, category string) bool {
	ancestor := l.ontology.Category(category)
	return ancestor != nil && l.ontology.IsA(c.Index, ancestor.Index)
}

// is reports whether a name is of a relation's domain or range.
func (l *labeller) is(name corpus.Name, argument string) bool {
	if kind, literal := literalKinds[argument]; literal {
		return l.Kind(name) == kind
	}
	if argument == ontology.Text {
		return l.Kind(name) <= text.Common
	}
	return slices.ContainsFunc(l.categories[name], func(c *ontology.Category) bool { return l.within(c, argument) })
}

// typeOf is empty for a name that no relation takes.
func (l *labeller) typeOf(name corpus.Name) string {
	if categories := l.categories[name]; len(categories) > 0 {
		return categories[0].Name
	}
	if i := slices.IndexFunc(l.relations, func(r *ontology.Relation) bool { return r.Literal() && l.is(name, r.Range) }); i >= 0 {
		return l.relations[i].Range
	}
	return ""
}

// arguments returns the mentions of a sentence that have a type.
func (l *labeller) arguments(e *corpus.Excerpt) (mentions []corpus.Mention) {
	for k := range e.Mentions() {
		if m := e.Mention(k); m.Name != corpus.NoName && l.typeOf(m.Name) != "" {
			mentions = append(mentions, m)
		}
	}
	return mentions
}

// settled reports whether every subject among the mentions has a known value for
// each relation of which they hold an object.
func (l *labeller) settled(mentions []corpus.Mention) bool {
	for i, r := range l.relations {
		for _, subject := range mentions {
			if l.is(subject.Name, r.Domain) && len(l.values[i][subject.Name]) == 0 &&
				slices.ContainsFunc(mentions, func(m corpus.Mention) bool { return m.Name != subject.Name && l.is(m.Name, r.Range) }) {
				return false
			}
		}
	}
	return true
}

// choose returns a subject's sentences for one relation: some with each value, and some with other objects.
func (l *labeller) choose(relation int, subject corpus.Name) (sentences []int32) {
	type meeting struct {
		sentence int32
		// value is NoName for an object that is none.
		value corpus.Name
		apart int32
	}
	var meetings []meeting
	for _, use := range l.Uses(subject, usesOfSubject) {
		e := l.Excerpt(use.Sentence)
		mentions := l.arguments(&e)
		if e.Len() > maxSentenceWords || !l.settled(mentions) {
			continue
		}
		for _, m := range mentions {
			if slices.Contains(l.values[relation][subject], m.Name) {
				meetings = append(meetings, meeting{use.Sentence, m.Name, max(m.Site-use.Site, use.Site-m.Site)})
			} else if m.Name != subject && l.is(m.Name, l.relations[relation].Range) {
				meetings = append(meetings, meeting{use.Sentence, corpus.NoName, 0})
			}
		}
	}
	slices.SortStableFunc(meetings, func(a, b meeting) int { return cmp.Compare(a.apart, b.apart) })
	taken := map[corpus.Name]int{corpus.NoName: sentencesOfPair - sentencesWithout}
	for _, m := range slices.Compact(meetings) {
		if taken[m.value]++; taken[m.value] <= sentencesOfPair {
			sentences = append(sentences, m.sentence)
		}
	}
	return sentences
}

// label gives each mention an entity of its own. What is denied or supposed states no fact.
func (l *labeller) label(sentence int32) extractor.Document {
	e := l.Excerpt(sentence)
	mentions := l.arguments(&e)
	d := extractor.Document{ID: l.QuoteMentions(mentions[0].Site, mentions[0].Site).URL, Sentences: []extractor.Sentence{{Words: e.Words()}}}
	for i, subject := range mentions {
		d.Entities = append(d.Entities, extractor.Entity{
			Name: l.Text(subject.Name), Type: l.typeOf(subject.Name), Mentions: []extractor.Mention{{Start: subject.Start, End: subject.End}},
		})
		for k, object := range mentions {
			for r, relation := range l.relations {
				if i != k && (i < k || !relation.Symmetric) && slices.Contains(l.values[r][subject.Name], object.Name) && e.Asserts(max(subject.Start, object.Start)) {
					d.Facts = append(d.Facts, extractor.Fact{Subject: i, Object: k, Relation: relation.Name, Evidence: []int{0}})
				}
			}
		}
	}
	return d
}
