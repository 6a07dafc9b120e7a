package engine

import (
	"context"

	"nell/corpus"
	"nell/learners/embedding"
	"nell/ontology/extend"
)

// Known returns what the proposers of new predicates start from.
func (p *Pass) Known(ctx context.Context) (extend.Input, error) {
	if err := p.conclude(ctx); err != nil {
		return extend.Input{}, err
	}
	in := extend.Input{Corpus: p.in.Corpus, Ontology: p.in.Ontology, Vector: func(corpus.Name) []float32 { return nil }}
	for _, members := range p.members {
		in.Members = append(in.Members, p.names.inCorpus(members))
	}
	for _, pr := range p.relations {
		var pairs []corpus.Pair
		for i := range pr.candidates {
			if c := &pr.candidates[i]; c.Believed() && p.names.read(c.Subject) && p.names.read(c.Object) {
				pairs = append(pairs, corpus.Pair{Subject: c.Subject, Object: c.Object})
			}
		}
		in.Pairs = append(in.Pairs, pairs)
	}
	for _, l := range p.learners {
		if vectors, ok := l.(*embedding.Learner); ok {
			in.Vector = vectors.Space().Vector
		}
	}
	return in, nil
}
