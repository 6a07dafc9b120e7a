package inference

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"nell/inference/graph"
	"nell/inference/horn"
	"nell/internal/parallel"
	"nell/kb"
	"nell/ontology"
)

const (
	// proposalFloor is the lowest confidence worth a reviewer's time, and so is
	// ruleFloor for a rule.
	proposalFloor = 0.4
	ruleFloor     = 0.5
	// expectationFloor is the confidence from which a conclusion speaks against
	// another value of a functional relation.
	expectationFloor = 0.8
	// A graph's budget, in edges followed, is baseBudget plus edgeBudget for each of its own.
	baseBudget = 100e6
	edgeBudget = 300
)

// Conclusions is what follows from some knowledge.
type Conclusions struct {
	// Proposals are relation facts that the knowledge lacks, none promoted yet.
	Proposals []kb.Belief
	// Rules holds the confident rules, and every path that a proposal cites.
	Rules []kb.Pattern
}

// Infer learns each relation's rules and paths, and applies them once. It is a
// function of the knowledge alone, whatever the order of its facts.
func Infer(ctx context.Context, k Knowledge) (*Conclusions, error) {
	type report struct {
		Conclusions
		laws []horn.Learned
	}
	g := k.Graph()
	reports, err := studyEach(ctx, &k, g, func(graph.Label) bool { return true }, func(s *study) report { return report{s.conclude(), s.laws()} })
	var all report
	for _, r := range reports {
		all.Proposals, all.Rules = append(all.Proposals, r.Proposals...), append(all.Rules, r.Rules...)
		all.laws = append(all.laws, r.laws...)
	}
	all.Proposals = slices.DeleteFunc(all.Proposals, func(b kb.Belief) bool { return breaksLaw(g, all.laws, b.Fact) })
	return &all.Conclusions, err
}

// Slot is a functional relation with one argument, which settles the other.
type Slot struct{ Relation, Subject, Object string }

// Expectation is the name that the rules put in a slot.
type Expectation struct {
	Name       string
	Confidence float64
}

// Expectations holds the slots that the rules fill with confidence.
type Expectations map[Slot]Expectation

// Expect fills the slots of the functional relations, whether or not a fact does
// already. No learned rule uses that fact, so an expectation is a check on it.
func Expect(ctx context.Context, k Knowledge) (Expectations, error) {
	if !slices.ContainsFunc(k.Ontology.Relations, func(r *ontology.Relation) bool { return r.Functional || r.InverseFunctional }) {
		return nil, nil
	}
	g := k.Graph()
	parts, err := studyEach(ctx, &k, g, g.Functional, (*study).expect)
	all := Expectations{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return all, err
}

// studyEach studies the wanted relations on all cores, and reports on each.
func studyEach[T any](ctx context.Context, k *Knowledge, g *graph.Graph, wanted func(graph.Label) bool, report func(*study) T) ([]T, error) {
	rulings, negatives := newRulings(g, k.Verdicts), k.negatives(g)
	heads := slices.DeleteFunc(g.Heads(), func(l graph.Label) bool { return l != askedSide(g, l) || !wanted(l) })
	examples := make([][]graph.Query, len(heads))
	for i, l := range heads {
		examples[i] = g.Examples(l)
	}
	budgets := shares(examples, 0.5, 0.25)
	reports := make([]T, len(heads))
	err := parallel.For(ctx, len(heads), func(i int) {
		budget := int(budgets[i] * (baseBudget + edgeBudget*float64(g.Edges())))
		s := newStudy(k, rulings, heads[i], horn.NewJudge(g, heads[i], negatives), budget)
		s.findRules(examples[i])
		s.fireRules(ctx)
		s.fitPaths()
		reports[i] = report(s)
	})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	return reports, nil
}

// askedSide is the direction of a relation in which a known answer best rules
// out others: from a city to its country, but from a country to its capital.
func askedSide(g *graph.Graph, l graph.Label) graph.Label {
	forward := l &^ 1
	back := g.Inverse(forward)
	if g.Value(g.SourceOf(g.FansWith(back)[0])).Kind == kb.KindEntity && g.Functionality(back) > g.Functionality(forward) {
		return back
	}
	return forward
}
