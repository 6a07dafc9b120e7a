package engine

import (
	"context"
	"fmt"
	"slices"

	"nell/corpus"
	"nell/integrator"
	"nell/kb"
	"nell/learners/micro"
	"nell/ontology"
)

// readClosely trains the micro-reader on the settled relations, and judges them
// once more with its votes. Coming last, its beliefs train no view and are no premises.
func (p *Pass) readClosely(ctx context.Context) (err error) {
	if slices.Contains(p.in.Without, micro.View.Name) {
		return nil
	}
	tasks, readers := make([]*micro.Task, len(p.relations)), make([]*micro.Model, len(p.relations))
	for i, r := range p.in.Ontology.Relations {
		tasks[i] = p.readingTask(r)
	}
	if p.settledFrom == nil {
		readers, err = micro.Learn(ctx, tasks)
	} else {
		for i, pr := range p.settledFrom.relations {
			readers[i] = pr.reader
		}
		readers, err = micro.Transfer(ctx, readers, tasks)
	}
	if err != nil {
		return fmt.Errorf("read single sentences: %w", err)
	}
	for i, pr := range p.relations {
		pr.reader = readers[i]
	}
	return p.relationRound(ctx, slices.DeleteFunc(slices.Clone(p.relations), func(pr *predicate) bool { return len(pr.reader.Pairs()) == 0 }), maxRelationRounds)
}

func (p *Pass) readingTask(r *ontology.Relation) *micro.Task {
	subjects, isObject := p.types(r)
	t := &micro.Task{
		Corpus: p.in.Corpus, IsObject: isObject, Subjects: p.names.inCorpus(subjects),
		Known: map[corpus.Name][]corpus.Name{}, Trusted: map[corpus.Pair]bool{}, Rejected: map[corpus.Pair]bool{},
	}
	for _, c := range p.relations[r.Index].candidates {
		if !p.names.read(c.Subject) || !p.names.read(c.Object) {
			continue
		}
		for _, pair := range directions(c.Claim, r.Symmetric) {
			switch c.Status {
			case integrator.Rejected:
				t.Rejected[pair] = true
			case integrator.Trusted:
				t.Trusted[pair] = true
			}
			if c.Believed() && !c.Past {
				t.Known[pair.Subject] = append(t.Known[pair.Subject], pair.Object)
			}
		}
	}
	deduced := p.deducedSubjects(r)
	t.Subjects = slices.DeleteFunc(t.Subjects, func(name corpus.Name) bool { return len(t.Known[name]) == 0 && deduced[p.names.text(name)] })
	return t
}

func directions(claim integrator.Claim, symmetric bool) []corpus.Pair {
	pairs := []corpus.Pair{{Subject: claim.Subject, Object: claim.Object}, {Subject: claim.Object, Object: claim.Subject}}
	if symmetric {
		return pairs
	}
	return pairs[:1]
}

// closeReading returns the micro-reader's vote on a claim, and the direction that it read.
func (p *Pass) closeReading(claim integrator.Claim) (vote float32, read corpus.Pair) {
	for _, pair := range directions(claim, p.in.Ontology.Relations[claim.Predicate].Symmetric) {
		if v := float32(p.relations[claim.Predicate].reader.Weigh(pair)); v > vote {
			vote, read = v, pair
		}
	}
	return vote, read
}

func (p *Pass) closeWitnesses(claim integrator.Claim) []kb.Witness {
	_, pair := p.closeReading(claim)
	return p.relations[claim.Predicate].reader.Explain(pair)
}
