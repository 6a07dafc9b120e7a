package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"nell/inference"
	"nell/inference/graph"
	"nell/internal/parallel"
	"nell/kb"
	"nell/ontology"
	"nell/text"
)

// The limits of one call of Predict.
const (
	MaxPredictedAnswers = 100
	MaxGaps             = 200_000
)

// promptEffort is for a single question, which has a person waiting for it. It
// still learns from a thousand facts in each direction.
const promptEffort = 0.25

// Gap is a fact, as people type it, with an unknown subject or object: empty or "?".
type Gap struct {
	Subject   string `json:"subject"`
	Predicate string `json:"predicate"`
	Object    string `json:"object"`
}

// PredictOptions say how much to return for each gap.
type PredictOptions struct {
	// Limit is the number of answers, and Reasons that of each one's reasons.
	Limit, Reasons int
	// Unlinked asks only for names that no fact joins to the given one yet.
	Unlinked bool
}

// Prediction is the ranked answers to one gap.
type Prediction struct {
	Gap
	// Known holds the first of the facts that fill it already, of KnownTotal.
	Known      []kb.Fact `json:"known"`
	KnownTotal int       `json:"known_total"`
	// Answers are neither read, trusted nor rejected. The likeliest comes first.
	Answers []PredictedAnswer `json:"answers"`
	// Note says why there are no answers.
	Note string `json:"note,omitempty"`
}

// PredictedAnswer is a fact that may fill a gap.
type PredictedAnswer struct {
	kb.Fact
	// Answer is the argument that was asked for.
	Answer string `json:"answer"`
	// Score is the chance that this is the missing answer, if one is missing. It
	// orders the answers to one gap, and is no confidence that the fact is true.
	Score   float64           `json:"score"`
	Reasons []PredictedReason `json:"reasons"`
}

// PredictedReason is a rule with the facts that make it fire.
type PredictedReason struct {
	Rule  string `json:"rule"`
	Words string `json:"words"`
	// Precision is about how often the rule's conclusions are known facts.
	Precision float64   `json:"precision"`
	Premises  []kb.Fact `json:"premises"`
}

// askedGap is a gap in the terms of the store.
type askedGap struct {
	Gap
	relation *ontology.Relation
	given    string
	backward bool
}

// Predict ranks the answers to each gap, from the facts that were read, imported
// or accepted. It learns one model for the relations of all the gaps, which takes
// seconds, and keeps it until those facts change.
func (d *Daemon) Predict(ctx context.Context, options PredictOptions, gaps ...Gap) ([]Prediction, error) {
	if options.Limit < 1 || options.Limit > MaxPredictedAnswers {
		return nil, fmt.Errorf("ask for 1 to %d answers", MaxPredictedAnswers)
	}
	if len(gaps) == 0 || len(gaps) > MaxGaps {
		return nil, fmt.Errorf("ask 1 to %d questions at once", MaxGaps)
	}
	view, err := d.outlook()
	if err != nil {
		return nil, err
	}
	asked, relations := make([]askedGap, len(gaps)), make([]string, len(gaps))
	for i, gap := range gaps {
		if asked[i], err = ask(view.Ontology, gap); err != nil {
			return nil, fmt.Errorf("%.200s: %w", gap, d.pointToProposal(err))
		}
		if name, err := d.knownName(asked[i].given); err == nil && name.Alias != "" {
			asked[i].given = name.Name
		}
		relations[i] = asked[i].relation.Name
	}
	effort := 1.0
	if len(gaps) == 1 {
		effort = promptEffort
	}
	model, err := view.model(ctx, relations, effort)
	if err != nil {
		return nil, err
	}
	predictions := make([]Prediction, len(gaps))
	return predictions, parallel.For(ctx, len(gaps), func(i int) { predictions[i] = view.predict(model, asked[i], options) })
}

func (g Gap) String() string {
	return cmp.Or(g.Subject, "?") + " " + g.Predicate + " " + cmp.Or(g.Object, "?")
}

func ask(o *ontology.Ontology, gap Gap) (a askedGap, err error) {
	for _, name := range []*string{&gap.Subject, &gap.Object} {
		if *name = ontology.CleanName(*name); *name == "?" {
			*name = ""
		}
	}
	if (gap.Subject == "") == (gap.Object == "") {
		return a, errors.New("give either the subject or the object, and ? for the other")
	}
	relation, flipped := o.Canonical(gap.Predicate)
	if relation == nil {
		return a, o.Unknown("relation", gap.Predicate)
	}
	a = askedGap{gap, relation, gap.Subject + gap.Object, (gap.Subject == "") != flipped}
	if a.backward {
		var value kb.Value
		value, err = kb.ValueOf(relation, a.given)
		a.given = value.Name
	}
	return a, err
}

func (v *outlook) predict(model *inference.Model, a askedGap, options PredictOptions) Prediction {
	g, p := v.graph, Prediction{Gap: a.Gap, Known: []kb.Fact{}, Answers: []PredictedAnswer{}}
	q := inference.Question{Strangers: options.Unlinked}
	if q.Label, _ = g.Label(a.relation.Name); a.backward {
		q.Label = g.Inverse(q.Label)
	}
	if q.Source, p.Note = v.source(a, q.Label); p.Note != "" {
		return p
	}
	known := g.Follow(q.Source, q.Label)
	p.KnownTotal = len(known)
	for _, n := range known[:min(options.Limit, len(known))] {
		p.Known = append(p.Known, g.Fact(q.Source, q.Label, n))
	}
	if len(known) > 0 && g.Functional(q.Label) {
		p.Note = "The relation admits one answer, and it is known."
		return p
	}
	answers := slices.DeleteFunc(model.Rank(q), func(answer inference.Answer) bool {
		return v.rejected[anchorOf(g.Fact(q.Source, q.Label, answer.Node))]
	})
	answers = answers[:min(options.Limit, len(answers))]
	for i, reasons := range model.Explain(q, answers, options.Reasons) {
		n := answers[i].Node
		answer := PredictedAnswer{
			Fact: g.Fact(q.Source, q.Label, n), Answer: g.Value(n).Name, Score: float64(answers[i].Probability), Reasons: []PredictedReason{},
		}
		for _, r := range reasons {
			answer.Reasons = append(answer.Reasons, PredictedReason{
				r.Rule.String(), ruleWords(v.Ontology, r.Rule), float64(r.Precision), v.Stated(g, r.Premises),
			})
		}
		p.Answers = append(p.Answers, answer)
	}
	if len(p.Answers) == 0 {
		p.Note = "No rule or path leads to a new answer: the relation needs more facts to learn from."
	}
	return p
}

// source finds the sense of the given name that fits the relation, or says why none does.
func (v *outlook) source(a askedGap, l graph.Label) (graph.Node, string) {
	g, category := v.graph, a.relation.Domain
	if a.backward {
		category = a.relation.Range
	}
	senses := slices.Concat(g.Named(a.given), v.folded[text.Fold(a.given)])
	if i := slices.IndexFunc(senses, func(n graph.Node) bool { return g.Admits(g.Inverse(l), n) }); i >= 0 {
		return senses[i], ""
	}
	if len(senses) > 0 {
		return graph.None, fmt.Sprintf("%s is not known to be of the category %s.", a.given, category)
	}
	return graph.None, fmt.Sprintf("No fact mentions %s.", a.given)
}
