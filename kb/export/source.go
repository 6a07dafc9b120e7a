package export

import (
	"context"
	"fmt"
	"iter"
	"regexp"
	"slices"

	"nell/kb"
	"nell/ontology"
)

// DefaultBase starts the IRIs of an RDF export, unless Options give another.
const DefaultBase = "urn:nell:"

// Options say which beliefs to export. The zero value takes them all.
type Options struct {
	// Predicates keeps these categories and relations, with their descendants.
	// is_a stands for every category.
	Predicates    []string
	MinConfidence float64
	// Candidates takes, in place of the beliefs, the candidates that lack only
	// evidence. What a verdict or a constraint has blocked is never exported.
	Candidates bool
	// NoSeeds leaves out the ontology's seeds.
	NoSeeds bool
	// Base starts the IRIs of RDF.
	Base string
	// At leaves out, by default, what held only in the past.
	At kb.Moment
}

// Source is what a format writes. Its iterators may be run several times.
type Source struct {
	Options
	Ontology *ontology.Ontology
	// Beliefs are in the order of their subjects' names.
	Beliefs iter.Seq2[kb.Belief, error]

	byObject iter.Seq2[kb.Belief, error]
	reader   kb.Reader
	// findAliases is nil unless Select made the source. aliases are those of named.
	findAliases func(name string) ([]kb.Alias, error)
	named       string
	aliases     []kb.Alias
}

// validBase wants a scheme, no character that an IRI forbids, and a separator at the end.
var validBase = regexp.MustCompile("^[A-Za-z][A-Za-z0-9+.-]*:([^\\x00-\\x20<>\"{}|^`\\\\]*[/#:])?$")

// Select returns the beliefs that a format is to write. For a consistent export
// the reader must be a snapshot's.
func Select(ctx context.Context, reader kb.Reader, o *ontology.Ontology, f Format, options Options) (Source, error) {
	if !(options.MinConfidence >= 0 && options.MinConfidence <= 1) {
		return Source{}, fmt.Errorf("the least confidence is %v: give a number from 0 to 1, such as 0.9", options.MinConfidence)
	}
	if options.Base == "" {
		options.Base = DefaultBase
	} else if !validBase.MatchString(options.Base) {
		return Source{}, fmt.Errorf("%q cannot start an IRI: write it like https://example.org/kb/, ending in /, # or a colon", options.Base)
	}
	groups, err := groupsOf(o, options.Predicates)
	if err != nil {
		return Source{}, err
	}
	stream := func(q kb.Query) iter.Seq2[kb.Belief, error] {
		if q.MinConfidence, q.At, q.WithoutSeeds = options.MinConfidence, options.At, options.NoSeeds; options.Candidates {
			q.Status = kb.Candidates
		}
		return func(yield func(kb.Belief, error) bool) {
			for b, err := range reader.All(q) {
				if err == nil {
					err = ctx.Err()
				}
				if err != nil {
					yield(b, err)
					return
				}
				if (b.Promoted || !b.Blocked) && (groups == nil || groups[b.Group()]) && !yield(b, nil) {
					return
				}
			}
		}
	}
	return Source{
		Options: options, Ontology: o, reader: reader, findAliases: reader.Aliases,
		Beliefs: stream(kb.Query{Evidence: f.Evidence}), byObject: stream(kb.Query{ByObject: true}),
	}, nil
}

// groupsOf returns the named predicates with their descendants, or nil for all.
func groupsOf(o *ontology.Ontology, predicates []string) (map[string]bool, error) {
	if len(predicates) == 0 {
		return nil, nil
	}
	groups := map[string]bool{}
	for _, name := range predicates {
		category, all := o.Category(name), ontology.Key(name) == kb.IsA
		relation, _ := o.Canonical(name)
		if category == nil && relation == nil && !all {
			return nil, o.Unknown("predicate", name)
		}
		for _, c := range o.Categories {
			if all || category != nil && o.IsA(c.Index, category.Index) {
				groups[c.Name] = true
			}
		}
		for _, r := range o.Relations {
			if relation != nil && (o.Implies(r.Index, relation.Index) || o.ImpliesFlipped(r.Index, relation.Index)) {
				groups[r.Name] = true
			}
		}
	}
	return groups, nil
}

// categories returns those that an entity is believed to be a direct member of,
// whatever the options.
func (s *Source) categories(e kb.Entity) (names []string, err error) {
	for b, err := range s.reader.All(kb.Query{Subject: e.Name, Predicate: kb.IsA}) {
		if err != nil {
			return nil, err
		}
		if b.Subject.Sense == e.Sense {
			names = append(names, b.Object.Name)
		}
	}
	return names, nil
}

// entities yields once each entity that the beliefs mention. It merges the two
// orders of the beliefs, and so need remember only the senses of one name.
func (s *Source) entities(yield func(kb.Entity, error) bool) {
	var name string
	var senses []string
	offer := func(e kb.Entity) bool {
		if e.Name != name {
			name, senses = e.Name, senses[:0]
		}
		if slices.Contains(senses, e.Sense) {
			return true
		}
		senses = append(senses, e.Sense)
		return yield(e, nil)
	}
	next, stop := iter.Pull2(s.Beliefs)
	defer stop()
	head, failure, more := next()
	subjectsWhile := func(due func(subject string) bool) bool {
		for ; more && failure == nil && due(head.Subject.Name); head, failure, more = next() {
			if !offer(head.Subject) {
				return false
			}
		}
		if failure != nil {
			yield(kb.Entity{}, failure)
		}
		return failure == nil
	}
	for b, err := range s.byObject {
		if err != nil {
			yield(kb.Entity{}, err)
			return
		}
		object, ok := objectEntity(&b)
		if ok && (!subjectsWhile(func(subject string) bool { return subject <= object.Name }) || !offer(object)) {
			return
		}
	}
	subjectsWhile(func(string) bool { return true })
}
