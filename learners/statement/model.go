package statement

import (
	"cmp"
	"slices"

	"nell/internal/extract/encoder"
)

// Model is the heads of a round, apart from the text that they were trained on. It fits
// one ontology and one extractor, and can be stored with encoding/gob.
type Model struct {
	// Categories and Relations are by predicate index.
	Categories, Relations []Head
	IsTrained             bool
}

// GetModel returns the round's heads.
func (r *Round) GetModel() *Model {
	m := &Model{IsTrained: r.isTrained}
	for i := range r.categories {
		m.Categories = append(m.Categories, r.categories[i].head)
	}
	for i := range r.relations {
		m.Relations = append(m.Relations, r.relations[i].head)
	}
	return m
}

// Statement is what one sentence says of a predicate, whether or not it asserts it.
type Statement struct {
	// Predicate is a category's index if Object is NoObject, and otherwise a relation's.
	Predicate int
	Proposal
	Citation
	encoder.Mood
}

// ListStatements returns, in text order, every mention and pair with a margin of at least
// minimum. Unlike a Proposal, each is judged by its own sentence.
func (r *Round) ListStatements(minimum float32) (statements []Statement) {
	c := r.learner.corpus
	for category, task := range r.learner.categoryTasks {
		for i, name := range task.names {
			margin := r.categories[category].logOdds[i] - r.getCategoryThreshold(category)
			for k := 0; k < len(c.names[name].sites) && margin >= minimum; k++ {
				s := &c.sentences[c.names[name].sites[k].sentence]
				if m := &s.mentions[c.names[name].sites[k].mention]; m.role == primary {
					citation := Citation{s.Index, s.Text, [][2]int{s.getByteRange(m.Range)}}
					statements = append(statements, Statement{category, Proposal{Claim{c.names[name].id, NoObject}, margin}, citation, m.mood})
				}
			}
		}
	}
	for relation, task := range r.learner.relationTasks {
		for i := range task.pairs {
			own, s := &task.pairs[i], &c.sentences[task.pairs[i].sentence]
			subject, object := &s.mentions[own.subject], &s.mentions[own.object]
			if margin := r.relations[relation].pairLogOdds[i] - r.getRelationThreshold(relation); margin >= minimum {
				citation := Citation{s.Index, s.Text, [][2]int{s.getByteRange(subject.Range), s.getByteRange(object.Range)}}
				statements = append(statements, Statement{relation, Proposal{c.exportClaim(Claim{subject.name, object.name}), margin}, citation, own.mood})
			}
		}
	}
	slices.SortStableFunc(statements, func(a, b Statement) int {
		return cmp.Or(cmp.Compare(a.Sentence, b.Sentence), cmp.Compare(a.Spans[0][0], b.Spans[0][0]))
	})
	return statements
}
