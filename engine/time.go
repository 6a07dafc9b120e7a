package engine

import (
	"context"
	"slices"

	"nell/corpus"
	"nell/integrator"
	"nell/internal/linear"
	"nell/kb"
	"nell/learners"
	"nell/learners/cpl"
	"nell/ontology"
)

// ViewTime is the view that quotes when a belief held.
const ViewTime = "time"

// patternView is the view whose patterns are words.
var patternView = new(cpl.Learner).View()

// A pattern states a relation from tellingPrecision on. From credibleTelling on,
// one such statement can show that another value has ended.
const tellingPrecision, credibleTelling = 0.6, 0.8

// timeline is what the text says of when a relation's pairs held.
type timeline struct {
	book corpus.Phrasebook
	// tensed means that the relation is told in the present while it holds. One
	// that is not, such as played_for, is still true of what has ended.
	tensed bool
	// histories holds only those that have a date or have ended.
	histories map[integrator.Claim]*history
	rows      []int32 // their places among the pairs
}

// readTimes dates a relation's pairs by the patterns that its models have now.
func (p *Pass) readTimes(ctx context.Context, pr *predicate, r *ontology.Relation) error {
	pr.time = timeline{book: corpus.Phrasebook{}, histories: map[integrator.Claim]*history{}}
	if slices.Contains(p.in.Without, ViewTime) {
		return nil
	}
	if pr.settled != nil {
		pr.time.book, pr.time.tensed = pr.settled.time.book, pr.settled.time.tensed
	} else {
		p.learnPhrasebook(pr, r)
	}
	rows, err := pr.pairs.Recalled(ctx, pr.time.book)
	if err != nil {
		return err
	}
	all := p.gatherHistories(pr, r, rows)
	for _, h := range all {
		h.readDates()
		h.held.Past = h.held.Past && (pr.time.tensed || r.Functional || r.InverseFunctional)
	}
	if pr.time.tensed && !r.Symmetric && !p.in.Uncoupled {
		if r.Functional {
			p.findSuccessions(all, func(h *history) (key, value corpus.Name) { return h.Subject, h.Object })
		}
		if r.InverseFunctional {
			p.findSuccessions(all, func(h *history) (key, value corpus.Name) { return h.Object, h.Subject })
		}
	}
	for _, h := range all {
		if h.held != (kb.Interval{}) {
			pr.time.histories[h.Claim], pr.time.rows = h, append(pr.time.rows, pr.rows(h.Claim, r.Symmetric)...)
		}
	}
	return nil
}

// A relation is tensed if this share of its examples that are told with a verb
// are told in the present. People's examples decide, if minTensedExamples are.
const (
	tensedShare       = 0.3
	minTensedExamples = 3
	maxTensedExamples = 200
)

func (p *Pass) learnPhrasebook(pr *predicate, r *ontology.Relation) {
	v := slices.Index(p.views, patternView)
	if v < 0 || pr.models[v] == nil {
		return
	}
	given := seedPatterns(p.in.Ontology, r)
	for _, pattern := range pr.models[v].Patterns() {
		if pattern.Precision >= tellingPrecision {
			pr.time.book.Add(pattern.Key, pattern.Precision, slices.Contains(given, pattern.Key))
		}
	}
	byStatus := map[integrator.Status][]int32{}
	for i := range pr.candidates {
		if c := &pr.candidates[i]; c.Believed() {
			byStatus[c.Status] = append(byStatus[c.Status], pr.rows(c.Claim, r.Symmetric)...)
		}
	}
	trusted, promoted := byStatus[integrator.Trusted], byStatus[integrator.Promoted]
	pr.time.book.Study(pr.pairs, corpus.Spread(slices.Concat(trusted, promoted), 2*maxTensedExamples))
	for _, examples := range [][]int32{trusted, promoted} {
		present, told := 0.0, 0.0
		for _, row := range corpus.Spread(examples, maxTensedExamples) {
			if h := (history{tellings: pr.pairs.Tellings(row, pr.time.book)}); h.count(corpus.Untensed) < len(h.tellings) {
				present, told = present+float64(min(1, h.count(corpus.Present))), told+1
			}
		}
		if told > 0 {
			pr.time.tensed = present >= tensedShare*told
		}
		if told >= minTensedExamples {
			return
		}
	}
}

// gatherHistories reads the claims of some rows and, if the relation has one value
// at a time, of all that have a rival value.
func (p *Pass) gatherHistories(pr *predicate, r *ontology.Relation, recalled []int32) (all []*history) {
	rows := learners.NewSet(len(pr.pairs.All))
	for _, row := range recalled {
		rows.Add(row)
	}
	if r.Functional || r.InverseFunctional {
		fair := slices.Concat(recalled, pr.proposals(len(pr.pairs.All), nil))
		for claim, g := range pr.given {
			if g.true {
				fair = append(fair, pr.rows(claim, false)...)
			}
		}
		slices.Sort(fair)
		subjects, objects := map[corpus.Name]int{}, map[corpus.Name]int{}
		for _, row := range slices.Compact(slices.Clone(fair)) {
			subjects[pr.pairs.All[row].Subject]++
			objects[pr.pairs.All[row].Object]++
		}
		for _, row := range fair {
			if pair := pr.pairs.All[row]; r.Functional && subjects[pair.Subject] > 1 || r.InverseFunctional && objects[pair.Object] > 1 {
				rows.Add(row)
			}
		}
	}
	seen, votes := map[integrator.Claim]bool{}, make([]float32, len(p.views))
	for _, row := range rows.Items() {
		claim := p.pair(r, pr.pairs.All[row].Subject, pr.pairs.All[row].Object)
		g, isGiven := pr.given[claim]
		if seen[claim] || isGiven && !g.true {
			continue
		}
		seen[claim] = true
		h := &history{Claim: claim, trusted: isGiven, believed: pr.believes(claim)}
		for _, row := range pr.rows(claim, r.Symmetric) {
			h.tellings = append(h.tellings, pr.pairs.Tellings(row, pr.time.book)...)
			pr.vote(votes, row, true)
			for v, vote := range votes {
				h.listed = h.listed || p.views[v].Family == learners.Grouping && vote > learners.EvenOdds+1
			}
		}
		all = append(all, h)
	}
	return all
}

// held returns when a claim held: by a trainer's word, or else by the text's.
func (pr *predicate) held(claim integrator.Claim) kb.Interval {
	if g := pr.given[claim]; g.held != nil {
		return *g.held
	}
	if h := pr.time.histories[claim]; h != nil {
		return h.held
	}
	return kb.Interval{}
}

// weighTime marks a candidate that has ended, and lets the sentence that dates it
// count as it would in the present tense, in place of the patterns' own vote.
func (p *Pass) weighTime(pr *predicate, r *ontology.Relation, c *integrator.Candidate) {
	if c.Past = pr.held(c.Claim).Past; c.Past {
		c.Votes[len(p.learners)+ruleView] = 0 // the rules expect today's value
	}
	h := pr.time.histories[c.Claim]
	// What began, and is not said to hold, may have ended unless a successor would show that.
	if h == nil || !pr.time.tensed || !c.Past && !r.Functional && !r.InverseFunctional && h.count(corpus.Present) == 0 {
		return
	}
	vote := float32(linear.Logit(precision(h.reasons)) + learners.EvenOdds)
	usage := slices.Index(p.views, patternView)
	if usage >= 0 && vote > c.Votes[usage] {
		c.Votes[usage], c.Votes[len(p.learners)+timeView] = 0, vote
	}
}

// timeWitnesses quotes the sentences that date a claim.
func (pr *predicate) timeWitnesses(claim integrator.Claim) (witnesses []kb.Witness) {
	if h := pr.time.histories[claim]; h != nil {
		for _, t := range h.reasons {
			witnesses = append(witnesses, learners.Witness("", pr.pairs.QuoteTelling(t)))
		}
	}
	return witnesses
}

// addTime gives a belief its time, and the sentences that say so if they have not voted.
func (pr *predicate) addTime(b *kb.Belief, claim integrator.Claim) {
	if b.Held = pr.held(claim); b.Held.Past && b.Promoted {
		b.Reason += "; it holds no longer"
	}
	if h := pr.time.histories[claim]; h != nil && h.held == b.Held && !slices.ContainsFunc(b.Evidence, func(e kb.Evidence) bool { return e.View == ViewTime }) {
		b.Evidence = append(b.Evidence, kb.Evidence{View: ViewTime, Score: linear.Round(precision(h.reasons)), Witnesses: pr.timeWitnesses(claim)})
	}
}
