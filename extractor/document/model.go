// Package document extracts relations from a whole document: any number for each
// pair of entities, also across sentences.
//
// It follows ATLOP (Zhou et al., 2021) in learning a threshold for each pair and
// pooling a context for it. An LSTM trained from scratch stands in for BERT, so
// the context is chosen by the parse and not by attention. Horn clauses, mined
// from the labels, then add the facts that follow from those found.
//
// Importing the package lets [extractor.Load] read its models.
package document

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"nell/extractor"
	"nell/internal/neural"
	"nell/text/parse"
)

// Model is a trained [extractor.Extractor].
type Model struct {
	schema
	language            *parse.Model
	networks            []*network // trained from different seeds; their margins are averaged
	wordIDs, featureIDs map[uint64]int32
	// columns lists the outputs that the types of a pair allow.
	columns map[[2]string][]int
	rules   ruleIndex
}

// schema is what a model stores beside its weights.
type schema struct {
	Labels []label
	Kinds  []string // the entity types
	// The features that have a vector, in the order of their tables.
	WordFeatures, Features []uint64
	// Reach is the most sentences between a pair that is looked at.
	Reach   int
	Memory  memory
	Rules   []rule
	Tunings []tuning          // of each label
	Members [][]neural.Packed // the weights of each network
}

// label is a relation, with the types of subject and object that it was seen with.
type label struct {
	Relation string
	Property Property
	Kinds    [][2]string
}

func newModel(s schema, language *parse.Model) *Model {
	m := &Model{schema: s, language: language, wordIDs: neural.Numbered(s.WordFeatures), featureIDs: neural.Numbered(s.Features), columns: map[[2]string][]int{}, rules: indexRules(s.Rules)}
	for i, l := range s.Labels {
		for _, kinds := range l.Kinds {
			forward, backward := kinds, [2]string{kinds[1], kinds[0]}
			m.columns[forward] = append(m.columns[forward], 2*i)
			m.columns[backward] = append(m.columns[backward], 2*i+1)
		}
	}
	return m
}

// unpack makes the networks from the stored weights.
func (m *Model) unpack() error {
	for _, weights := range m.Members {
		n := newNetwork(&m.schema)
		if err := n.Unpack(weights); err != nil {
			return err
		}
		m.networks = append(m.networks, n)
	}
	return nil
}

// Accepts refuses documents that have entities, but none of a type that the model
// knows. It would find nothing in them.
func (m *Model) Accepts(documents []extractor.Document) error {
	var unknown []string
	for i := range documents {
		kinds := kindsIn(&documents[i])
		if slices.ContainsFunc(kinds, func(kind string) bool { return slices.Contains(m.Kinds, kind) }) {
			return nil
		}
		unknown = append(unknown, kinds...)
	}
	if unknown == nil {
		return nil
	}
	return fmt.Errorf("a document-level model needs entities marked with the types that it was trained on, %q, and these have others or none, such as %q", m.Kinds, unknown[0])
}

// Language returns the tagger and parser that the model was trained with.
func (m *Model) Language() *parse.Model { return m.language }

// Relations returns the relations that the model can find, as they were labelled.
func (m *Model) Relations() []string {
	relations := make([]string, len(m.Labels))
	for i, l := range m.Labels {
		relations[i] = l.Relation
	}
	return relations
}

// Apply returns the facts of a document, by subject, object and relation.
func (m *Model) Apply(d *extractor.Document) []extractor.Fact {
	var facts []extractor.Fact
	for _, g := range m.complete(m.guess(d), kindsIn(d), m.Tunings) {
		if l := m.Labels[g.relation]; g.chance > m.Tunings[g.relation].Threshold {
			f := extractor.Fact{
				Subject: g.subject, Object: g.object, Relation: l.Relation, Wikidata: l.Property.ID, Name: l.Property.Name,
				Confidence: g.chance, Evidence: g.evidence,
			}
			if g.rule != nil {
				f.Rule = g.rule.spell(m.Labels)
			}
			facts = append(facts, f)
		}
	}
	return facts
}

// triple is a fact whose relation is an index into the labels.
type triple struct{ subject, object, relation int }

func compareTriples(a, b triple) int {
	return cmp.Or(a.subject-b.subject, a.object-b.object, a.relation-b.relation)
}

// tripleAt returns the fact that a column of the output stands for.
func tripleAt(entities [2]int, column int) triple {
	return triple{entities[column%2], entities[1-column%2], column / 2}
}

// guess is a fact that may hold.
type guess struct {
	triple
	// margin is by how much its score beats its pair's threshold.
	margin   float64
	chance   float64
	evidence []int
	rule     *rule // set if a rule, more than the text, speaks for it
}

const (
	// A guess further below its threshold is dropped.
	leastMargin = -7
	// batchPairs bounds the memory that a long document takes.
	batchPairs = 256
)

var graphs = sync.Pool{New: func() any { return new([2]neural.Graph) }}

// guess runs the network.
func (m *Model) guess(d *extractor.Document) (guesses []guess) {
	if len(d.Entities) < 2 {
		return nil
	}
	g := graphs.Get().(*[2]neural.Graph)
	defer graphs.Put(g)
	g[0].Reset()
	r, kinds := read(d, m.language), kindsIn(d)
	all := r.survey(m.Reach, &m.Memory)
	text, encoded := m.textInput(r), make([]encoding, len(m.networks))
	for i, n := range m.networks {
		encoded[i] = n.encode(&g[0], text)
	}
	for pairs := range slices.Chunk(all, batchPairs) {
		inputs := make([]pairInput, len(pairs))
		for i := range pairs {
			inputs[i] = m.pairInput(r, &pairs[i])
		}
		g[1].Reset()
		scores := m.networks[0].score(&g[1], encoded[0], inputs)
		for i, n := range m.networks[1:] {
			g[1].Add(scores, n.score(&g[1], encoded[i+1], inputs), nil)
		}
		for i, p := range pairs {
			row := scores.Row(i)
			for _, column := range m.columns[[2]string{kinds[p.entities[0]], kinds[p.entities[1]]}] {
				if margin := (row[column] - row[m.thresholdOf(column)]) / float32(len(m.networks)); margin > leastMargin {
					guesses = append(guesses, guess{triple: tripleAt(p.entities, column), margin: float64(margin), evidence: p.evidence()})
				}
			}
		}
	}
	return guesses
}

// thresholdOf returns the column of the threshold that a column must beat.
func (m *Model) thresholdOf(column int) int { return 2*len(m.Labels) + column%2 }
