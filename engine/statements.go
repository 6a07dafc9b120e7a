package engine

import (
	"context"
	"fmt"
	"math"
	"slices"

	"nell/corpus"
	"nell/integrator"
	"nell/kb"
	"nell/learners"
	"nell/learners/statement"
)

// ViewStatement is the view that reads single sentences.
const ViewStatement = "statement"

// startStatements reads the annotated sentences. It adds the names that only the span
// model finds, so it must run before any set of names is made.
func (p *Pass) startStatements(ctx context.Context) (err error) {
	if len(p.in.Sentences) == 0 || slices.Contains(p.in.Without, ViewStatement) {
		return nil
	}
	in := statement.Input{
		Text:     statement.Text{Documents: p.groupSentences(), Resolve: p.names.resolve},
		Ontology: p.in.Ontology, Extractor: p.in.Extractor, Weights: p.in.StatementWeights, Uncoupled: p.in.Uncoupled,
	}
	for _, pr := range p.predicates() {
		pr.restart()
	}
	for _, pr := range p.categories {
		in.CategorySeeds = append(in.CategorySeeds, p.listGivenMembers(pr))
	}
	for _, pr := range p.relations {
		in.RelationSeeds = append(in.RelationSeeds, pr.listTrusted())
	}
	in.Known = p.listKnownNames()
	p.feedback = p.newFeedback(false)
	if p.statements, err = statement.Start(ctx, in, p.feedback); err != nil {
		return fmt.Errorf("read the statements: %w", err)
	}
	p.shortForms = map[corpus.Name]bool{}
	for _, a := range p.statements.ListAbbreviations() {
		p.shortForms[a.ShortID] = true
	}
	return nil
}

func (p *Pass) groupSentences() (documents []statement.Document) {
	all := p.in.Sentences
	for start, end := 0, 0; start < len(all); start = end {
		document := p.in.Corpus.SentenceDocument(all[start].Index)
		for end < len(all) && p.in.Corpus.SentenceDocument(all[end].Index) == document {
			end++
		}
		documents = append(documents, statement.Document{Title: p.in.Corpus.QuoteDocument(document).Title, Sentences: all[start:end]})
	}
	return documents
}

func (pr *predicate) listTrusted() (claims []statement.Claim) {
	for i := range pr.candidates {
		if c := &pr.candidates[i]; c.Status == integrator.Trusted {
			claims = append(claims, toStatementClaim(c.Claim))
		}
	}
	return claims
}

// listGivenMembers includes those of a category's descendants.
func (p *Pass) listGivenMembers(pr *predicate) (claims []statement.Claim) {
	for _, other := range p.categories {
		if p.in.Ontology.IsA(int(other.index), int(pr.index)) {
			claims = append(claims, other.listTrusted()...)
		}
	}
	return claims
}

// listKnownNames returns every name that people gave, in a seed, an import or a verdict.
func (p *Pass) listKnownNames() (known []statement.KnownName) {
	var names []corpus.Name
	for _, pr := range p.categories {
		for claim := range pr.given {
			names = append(names, claim.Subject)
		}
	}
	for _, ruling := range Naming(p.in.Verdicts).Rulings {
		names = append(names, p.storedName(ruling.Names[0]), p.storedName(ruling.Names[1]))
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		known = append(known, statement.KnownName{Text: p.names.text(name), ID: name})
	}
	return known
}

func toStatementClaim(claim integrator.Claim) statement.Claim {
	return statement.Claim{Subject: claim.Subject, Object: claim.Object}
}

// statementFeedback is a copy of what the pass believes, as the heads' labels.
type statementFeedback struct {
	pass                  *Pass
	categories, relations []map[statement.Claim]statement.Label
	// believedIn lists the categories that hold each name.
	believedIn map[corpus.Name][]int
}

// newFeedback copies the candidates. The relations' candidates are up to date only while
// they are being learned; at other times withRelations is false, and only the given ones count.
func (p *Pass) newFeedback(withRelations bool) *statementFeedback {
	f := &statementFeedback{pass: p, believedIn: map[corpus.Name][]int{}}
	for i, pr := range p.predicates() {
		labels, isCategory := map[statement.Claim]statement.Label{}, i < len(p.categories)
		for k := range pr.candidates {
			c := &pr.candidates[k]
			_, isGiven := pr.given[c.Claim]
			label := statement.Label{IsBelieved: c.Believed(), IsGiven: isGiven, IsExcluded: c.Status == integrator.Rejected, OtherLogOdds: statement.NoSupport}
			if c.Votes != nil && !p.in.Uncoupled && (isCategory || withRelations) {
				label.OtherLogOdds = float32(c.RedundancyOdds)
			}
			if isGiven || isCategory && !p.in.Uncoupled || withRelations && !p.in.Uncoupled || isCategory && c.IsStated {
				labels[toStatementClaim(c.Claim)] = label
			}
			if isCategory && c.Believed() {
				f.believedIn[c.Subject] = append(f.believedIn[c.Subject], i)
			}
		}
		if isCategory {
			f.categories = append(f.categories, labels)
		} else {
			f.relations = append(f.relations, labels)
		}
	}
	return f
}

func (f *statementFeedback) GetCategoryLabel(category int, name int32) statement.Label {
	claim := statement.Claim{Subject: name, Object: statement.NoObject}
	label, ok := f.categories[category][claim]
	if !ok {
		label.OtherLogOdds = statement.NoSupport
	}
	if label.IsGiven || label.IsBelieved || f.pass.in.Uncoupled {
		return label
	}
	for _, other := range f.believedIn[name] {
		if f.pass.in.Ontology.IsA(other, category) {
			return f.categories[other][claim]
		}
		if f.pass.in.Ontology.Exclusive(other, category) {
			label.IsExcluded, label.IsGiven = true, label.IsGiven || f.categories[other][claim].IsGiven
		}
	}
	return label
}

func (f *statementFeedback) GetRelationLabel(relation int, claim statement.Claim) statement.Label {
	if label, ok := f.relations[relation][toStatementClaim(f.pass.pair(f.pass.in.Ontology.Relations[relation], claim.Subject, claim.Object))]; ok {
		return label
	}
	return statement.Label{OtherLogOdds: statement.NoSupport}
}

// proposeMembers gives the categories the heads' proposals. From the second round on, it
// first trains the heads on the beliefs.
func (p *Pass) proposeMembers(ctx context.Context) (err error) {
	if p.statements == nil {
		return nil
	}
	if p.round > 1 {
		p.feedback = p.newFeedback(false)
		if p.statements, err = p.statements.Train(ctx, p.feedback); err != nil {
			return fmt.Errorf("train the statement heads: %w", err)
		}
	}
	return eachPredicate(ctx, p.categories, func(pr *predicate) error {
		pr.stated = map[integrator.Claim]float32{}
		for _, proposal := range p.statements.ListMembers(int(pr.index)) {
			pr.stated[pr.member(proposal.Subject)] = proposal.Margin
		}
		return nil
	})
}

// proposePairs gives the relations the heads' proposals; with retrain, after training them
// on what the patterns and rules have added. That branches from the categories' round, so
// that how often a pass is concluded changes nothing.
func (p *Pass) proposePairs(ctx context.Context, retrain bool) (err error) {
	if p.pairStatements = p.statements; p.statements == nil {
		return nil
	}
	if retrain {
		if p.pairStatements, err = p.statements.TrainRelations(ctx, p.newFeedback(true)); err != nil {
			return fmt.Errorf("train the statement heads: %w", err)
		}
	}
	for i, pr := range p.relations {
		pr.stated = map[integrator.Claim]float32{}
		for _, proposal := range p.pairStatements.ListPairs(i) {
			pr.stated[p.pair(p.in.Ontology.Relations[i], proposal.Subject, proposal.Object)] = proposal.Margin
		}
	}
	return nil
}

// maxUnreadCost is what a statement loses where nearly all of a corpus is not encoded.
const maxUnreadCost = 1.5

// computeUnreadCost allows for the sentences that only the other views have read. Their objection
// to a name that they know well counts too.
func (p *Pass) computeUnreadCost(c *integrator.Candidate) float32 {
	return p.computeUnreadShare() * (maxUnreadCost - c.Familiarity*float32(min(0, c.RedundancyOdds)))
}

func (p *Pass) computeUnreadShare() float32 {
	return 1 - float32(len(p.in.Sentences))/float32(p.in.Corpus.SentenceCount())
}

// The other views may lift a pair by maxLift over the odds that its sentences have, and by
// unreadLift more where none of the corpus is encoded.
const maxLift, unreadLift = 0.4, 12

// computeOddsLimit keeps patterns from promoting a pair whose sentences the heads have read and doubt: among
// thousands of people, "arg1 and arg2" is seldom a marriage. It spares what a table supports, and
// a relation whose head had too few examples.
func (p *Pass) computeOddsLimit(pr *predicate, c *integrator.Candidate) float64 {
	if p.pairStatements == nil || !p.pairStatements.HasEnoughSeeds(int(pr.index)) || pr.panel.Support(c)[learners.Grouping] > 0 {
		return math.Inf(1)
	}
	margin, ok := pr.stated[c.Claim]
	if !ok {
		margin = statement.MinMargin
	}
	return integrator.ComputeStatedOdds(margin + maxLift + unreadLift*p.computeUnreadShare())
}

// citeStatements returns the sentences that state a claim.
func (p *Pass) citeStatements(claim integrator.Claim) (witnesses []kb.Witness) {
	var citations []statement.Citation
	if claim.Object == corpus.NoName {
		citations = p.statements.CiteMember(int(claim.Predicate), claim.Subject)
	} else {
		citations = p.pairStatements.CitePair(int(claim.Predicate), toStatementClaim(claim))
	}
	for _, citation := range citations {
		witnesses = append(witnesses, p.toWitness(citation))
	}
	return witnesses
}

func (p *Pass) toWitness(citation statement.Citation) kb.Witness {
	quote := p.in.Corpus.QuoteDocument(p.in.Corpus.SentenceDocument(citation.Sentence))
	quote.Text, quote.Spans = citation.Text, citation.Spans
	return learners.Witness("", quote)
}

// StatementModel returns the heads of the pass's last Outcome, or nil if it read no sentence.
func (p *Pass) StatementModel() *statement.Model {
	if p.pairStatements == nil {
		return nil
	}
	return p.pairStatements.GetModel()
}

// StatementFeatures is a claim, by its names, with the features that the statement view weighs.
type StatementFeatures struct {
	Predicate, Subject, Object string
	Features, Typical          []float32
}

// ListStatementFeatures returns the features of the present round, for fitting statement.Weights.
// Object is empty in a category.
func (p *Pass) ListStatementFeatures() (rows []StatementFeatures) {
	for i, pr := range p.categories {
		for _, row := range p.statements.ListMemberFeatures(i, p.feedback) {
			rows = append(rows, StatementFeatures{pr.name, p.names.text(row.Subject), "", row.Features, row.Typical})
		}
	}
	round := p.statements
	if p.concluded == p.round {
		round = p.pairStatements
	}
	for i, pr := range p.relations {
		for _, row := range round.ListPairFeatures(i) {
			rows = append(rows, StatementFeatures{pr.name, p.names.text(row.Subject), p.names.text(row.Object), row.Features, row.Typical})
		}
	}
	return rows
}
