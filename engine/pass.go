// Package engine runs the learners and the integrator over one snapshot.
//
// A Pass starts from the seeds, imports and verdicts alone, and grows its
// beliefs round by round until they settle. It is a function of its Input, so
// whatever was withdrawn leaves no trace in the next pass.
package engine

import (
	"context"
	"fmt"
	"slices"

	"nell/corpus"
	"nell/inference"
	"nell/integrator"
	"nell/internal/extract"
	"nell/kb"
	"nell/learners"
	"nell/learners/micro"
	"nell/learners/statement"
	"nell/ontology"
)

// MaxRounds is the most rounds that a pass takes to settle.
const MaxRounds = 9

// minStatementRounds gives the relations' heads time to learn, though the categories have settled.
const minStatementRounds = 4

// settledChange is the share of each predicate's beliefs that may still change
// in the round that settles a pass.
const settledChange = 0.02

// Input is all that a pass depends on.
type Input struct {
	// Corpus was taken with the Naming of the Verdicts.
	Corpus   *corpus.Snapshot
	Ontology *ontology.Ontology
	// Verdicts are those in force, oldest first.
	Verdicts []kb.Verdict
	// Imported facts are trusted. Proposed are another extractor's candidates.
	Imported []kb.Fact
	Proposed []kb.Belief
	// Senses are category facts whose sense ids are in use, and must not change.
	Senses []kb.Fact
	// Sentences are the annotated sentences of Corpus, in index order. They are
	// read-only, and valid as long as the pass is.
	Sentences []extract.Sentence
	// Extractor has the ID of their annotations. It annotates the ontology's predicate names.
	Extractor extract.Extractor
	Options
}

// Options take parts away, to measure what they are worth.
type Options struct {
	// Uncoupled learns each predicate alone.
	Uncoupled bool
	// Without names views to leave out.
	Without []string
	// StatementWeights replace the embedded ones, if they are not nil.
	StatementWeights *statement.Weights
}

// Pass is one run of learning. It is not safe for concurrent use.
type Pass struct {
	in       Input
	names    *names
	learners []learners.Learner
	views    []learners.View // the learners', then outsideViews
	judge    integrator.Integrator

	categories, relations []*predicate // by index
	// members holds the believed names of each category and its descendants.
	members []learners.Set
	// nouns holds the names of all the categories.
	nouns learners.Set
	// senses are those that the relations were learned among. usages has an entry
	// for each name with several.
	senses senses
	usages map[corpus.Name]*corpus.Usage
	// round counts the steps; the relations are those of round concluded.
	round, concluded int
	// expected holds the values that the rules expect of functional relations.
	expected inference.Expectations
	// deduced is what follows from the relations, before the close reading.
	deduced *inference.Conclusions

	// statements is the statement view's round, trained on feedback; pairStatements is the one that
	// the relations were concluded with. Both are nil if no sentence is annotated.
	statements, pairStatements *statement.Round
	feedback                   *statementFeedback
	// shortForms holds the abbreviations whose claims are their long forms'.
	shortForms map[corpus.Name]bool

	// ledger holds the beliefs of this round's Outcome, and of the further volumes.
	ledger *ledger

	// settledFrom is the pass whose models a quick pass borrows.
	settledFrom *Pass
	// volumes is how many further ones the corpus has, if this pass reads one.
	volumes int
}

// predicate is the state of one category or relation.
type predicate struct {
	name  string
	index int32
	// fixed keeps a category as it is, while another is on trial.
	fixed bool
	// settled is the same predicate in the pass whose models a quick pass borrows.
	settled *predicate
	// nouns are a category's names, as the corpus spells them, and named those that it has.
	nouns []string
	named []corpus.Name
	// given holds what people have said of its claims.
	given map[integrator.Claim]given
	// offered holds another extractor's candidates.
	offered map[integrator.Claim]*kb.Belief
	// stated holds the statement view's margins.
	stated   map[integrator.Claim]float32
	verdicts map[learners.PatternID]bool
	suspects []corpus.Name // seeds that are no examples, in order
	missing  []string      // seeds that the corpus lacks

	roll  roll
	pairs *corpus.Pairs
	// standIns has the rows that stand for seeds which the pairs lack.
	standIns   map[integrator.Claim]int32
	time       timeline
	models     []learners.Model // by learner; some are nil
	reader     *micro.Model     // of a relation; may be nil
	trainedOn  []corpus.Name    // the members that a category's models learned from
	panel      integrator.Panel
	candidates []integrator.Candidate // by subject and object
	change     change
	// caution is how far verdicts have shown the odds to be too high.
	caution float64
	// drifted says that a category went back to the models of bestFit.
	drifted bool
	bestFit seedFit
	prior   prior
	further further
}

// change compares a round's beliefs with those before it.
type change struct{ held, added, dropped, waiting int }

func (c change) settled() bool {
	return c.waiting == 0 && float64(c.added+c.dropped) <= settledChange*float64(c.held)+float64(min(c.held/25, 2))
}

// NewPass prepares the learners, which reads the whole snapshot.
func NewPass(ctx context.Context, in Input) (*Pass, error) {
	all, err := newLearners(ctx, in)
	if err != nil {
		return nil, fmt.Errorf("prepare the learners: %w", err)
	}
	p := newPass(in, slices.DeleteFunc(all, func(l learners.Learner) bool { return slices.Contains(in.Without, l.View().Name) }))
	p.addSeeds()
	p.addImports()
	p.addVerdicts()
	if err := p.startStatements(ctx); err != nil {
		return nil, err
	}
	p.start()
	return p, nil
}

func newPass(in Input, all []learners.Learner) *Pass {
	p := &Pass{in: in, names: newNames(in.Corpus), learners: all, deduced: &inference.Conclusions{}, concluded: -1}
	for _, l := range all {
		p.views = append(p.views, l.View())
	}
	p.views = append(p.views, outsideViews...)
	p.judge = integrator.Integrator{Ontology: in.Ontology, Quota: integrator.Gradual, Uncoupled: in.Uncoupled, Strict: in.Corpus.Len() < fewNames, Alike: p.names.alike}
	add := func(to *[]*predicate, name string) {
		*to = append(*to, &predicate{
			name: name, index: int32(len(*to)), given: map[integrator.Claim]given{}, offered: map[integrator.Claim]*kb.Belief{},
			verdicts: map[learners.PatternID]bool{}, panel: integrator.Panel{Views: p.views, Absolute: to == &p.relations},
		})
	}
	for _, c := range in.Ontology.Categories {
		add(&p.categories, c.Name)
		p.categories[c.Index].nouns = ontology.Nouns(c.Names, in.Corpus.Frequency)
	}
	for _, r := range in.Ontology.Relations {
		add(&p.relations, r.Name)
	}
	return p
}

func (p *Pass) predicates() []*predicate { return slices.Concat(p.categories, p.relations) }

// start makes what people have said the beliefs of round 0.
func (p *Pass) start() {
	for _, pr := range p.predicates() {
		pr.restart()
	}
	p.findNouns()
	p.gatherMembers()
}

func (pr *predicate) restart() {
	pr.candidates, pr.models, pr.reader = nil, nil, nil
	for claim, g := range pr.given {
		pr.candidates = append(pr.candidates, integrator.Candidate{Claim: claim, Item: -1, Status: g.status()})
	}
	sortCandidates(pr.candidates)
}

// Step runs one round, and reports whether the pass has settled. It may be
// called again after that. After an error the pass must be dropped.
func (p *Pass) Step(ctx context.Context) (settled bool, err error) {
	p.round, p.ledger = p.round+1, nil
	for _, pr := range p.predicates() {
		pr.further = further{}
	}
	if err := p.proposeMembers(ctx); err != nil {
		return false, err
	}
	if err := p.learnCategories(ctx); err != nil {
		return false, fmt.Errorf("learn the categories: %w", err)
	}
	isChanging := func(pr *predicate) bool { return !pr.change.settled() }
	settled = p.round >= MaxRounds || (p.statements == nil || p.round >= minStatementRounds) && !slices.ContainsFunc(p.categories, isChanging)
	return settled, nil
}

// conclude brings the relations up to date with the categories.
func (p *Pass) conclude(ctx context.Context) error {
	if p.concluded == p.round {
		return nil
	}
	if err := p.learnRelations(ctx); err != nil {
		return fmt.Errorf("learn the relations: %w", err)
	}
	p.concluded = p.round
	return nil
}
