package daemon

import (
	"context"
	"fmt"
	"slices"

	"nell/kb"
	"nell/ontology"
)

const (
	vouch         = "mark it right, with `nell accept` or on its page"
	awaitLearning = "run `nell learn`, or wait for the daemon"
)

func (e *Explanation) lose(stage Stage, remedy, reason string, args ...any) {
	e.Stage, e.Remedy, e.Reason = stage, remedy, fmt.Sprintf(reason, args...)
}

// whyNot finds the stage that lost a fact. It starts with what no amount of text
// would overcome, and then follows the fact's way from text to candidate.
func (d *Daemon) whyNot(ctx context.Context, e *Explanation) (err error) {
	o := d.Ontology()
	if e.Rivals, err = d.rivals(o, e.Fact); err != nil {
		return err
	}
	switch {
	case e.Verdict != nil && !e.Verdict.True:
		e.lose(StageRejected, fmt.Sprintf("if that was a mistake, take it back with `nell undo %d`, or on the Verdicts page", e.Verdict.ID),
			"%s judged it wrong on %s", e.Verdict.Who, e.Verdict.When.Format("2006-01-02"))
	case isNegative(o, e.Fact):
		e.lose(StageBlocked, "if it is true, take it off that list", "the ontology lists it among the negatives of %s", e.Fact.Group())
	case len(e.Beliefs) > 0 && e.Beliefs[0].Blocked:
		e.lose(StageBlocked, "mark the belief in its way wrong, or loosen the constraint in the ontology; or "+vouch, "%s", e.Beliefs[0].Reason)
	case len(e.Beliefs) > 0:
		e.lose(StageTooLittle, "add documents that state it in other words; or "+vouch,
			"it is a candidate at confidence %.2f: %s", e.Beliefs[0].Confidence, e.Beliefs[0].Reason)
		return d.appendUnreadNotice(ctx, e)
	default:
		return d.whyNoCandidate(ctx, o, e)
	}
	return nil
}

func (d *Daemon) whyNoCandidate(ctx context.Context, o *ontology.Ontology, e *Explanation) error {
	status, err := d.Status()
	if err != nil {
		return err
	}
	unknown, err := d.UnknownName(e.Fact)
	if err != nil {
		return err
	}
	// In a knowledge base of imports alone, only inference could have found it.
	trace, factsOnly := readingTrace{summary: "its names are known"}, status.Documents == 0 && status.Beliefs > status.Seeds
	if factsOnly && unknown != "" {
		e.lose(StageNeverRead, "check the spelling; or add a source or an import that mentions it", "no fact mentions %q, and there are no documents", unknown)
	} else if !factsOnly {
		trace, err = d.traceReading(ctx, e, status.Settled)
	}
	if err != nil || e.Stage != "" {
		return err
	}
	met := trace.summary
	name, category, err := d.untypedArgument(o, e.Fact, trace.isTypeAdmitted)
	switch {
	case err != nil:
		return err
	case len(e.Rivals) > 0 && e.Fact.Predicate == kb.IsA:
		e.lose(StageBlocked, "if that is wrong, mark it so; if a thing can be both, list one category in the other's overlaps; or "+vouch,
			"%s is believed, and %s excludes %s", e.Rivals[0].Fact, e.Rivals[0].Group(), e.Fact.Group())
	case len(e.Rivals) > 0:
		e.lose(StageBlocked, "if that is wrong, mark it so; or loosen the constraint in the ontology; or "+vouch,
			"%s is believed, and the constraints of %s do not allow both", e.Rivals[0].Fact, e.Fact.Predicate)
	case trace.unreadCount > 0:
		e.lose(StageNotLearnedYet, d.describeEncodingRemedy(), "%s, but %s", met, d.describeUnread(trace.unreadCount))
	case !status.Settled:
		e.lose(StageNotLearnedYet, awaitLearning, "%s, but learning has not caught up with the latest changes", met)
	case name != "":
		e.lose(StageWrongType, fmt.Sprintf("ask why not with `nell why %q is_a %s`, or add %s to the seeds of %s", name, category, name, category),
			"%s, but %s is not believed to be in %s, as %s requires", met, name, category, e.Fact.Predicate)
	case factsOnly:
		e.lose(StageTooLittle, "see what the rules suggest with `nell predict`; or add documents that state it; or "+vouch,
			"there are no documents, and it does not follow surely enough from the other facts")
	default:
		e.lose(StageTooLittle, fmt.Sprintf("add documents that state it plainly, or a pattern of %s in the words that yours use; or %s", e.Fact.Group(), vouch),
			"%s, but never in a way that a learner takes for %s", met, e.Fact.Group())
	}
	return nil
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return fmt.Sprintf("%d times", n)
}

func isNegative(o *ontology.Ontology, fact kb.Fact) bool {
	if category := o.Category(fact.Group()); category != nil {
		return slices.Contains(category.Negatives, fact.Subject.Name)
	}
	relation := o.Relation(fact.Predicate)
	return relation != nil && slices.Contains(relation.Negatives, [2]string{fact.Subject.Name, fact.Object.Name})
}

// rivals returns the beliefs that the ontology does not allow beside the fact.
func (d *Daemon) rivals(o *ontology.Ontology, fact kb.Fact) (rivals []kb.Belief, err error) {
	var queries []kb.Query
	category, relation := o.Category(fact.Group()), o.Relation(fact.Predicate)
	if category != nil || relation != nil && relation.Functional {
		queries = append(queries, kb.Query{Subject: fact.Subject.Name, Predicate: fact.Predicate})
	}
	if relation != nil && relation.InverseFunctional {
		queries = append(queries, kb.Query{Predicate: fact.Predicate, Object: fact.Object.Name})
	}
	if relation != nil && relation.Antisymmetric {
		queries = append(queries, kb.Query{Subject: fact.Object.Name, Predicate: fact.Predicate, Object: fact.Subject.Name})
	}
	for _, q := range queries {
		for b, err := range d.KB.All(q) {
			if err != nil {
				return nil, err
			}
			if other := o.Category(b.Group()); category == nil || other != nil && o.Exclusive(category.Index, other.Index) {
				rivals = append(rivals, b)
			}
		}
	}
	return rivals, nil
}

// untypedArgument returns an argument of a relation that is not believed to be
// in the category that it must be in, if there is one. It skips an argument for which
// isAdmitted holds, since the statement reader scored that without a believed type.
func (d *Daemon) untypedArgument(o *ontology.Ontology, fact kb.Fact, isAdmitted func(name, category string) bool) (name, category string, err error) {
	relation := o.Relation(fact.Predicate)
	if relation == nil {
		return "", "", nil
	}
	arguments := [][2]string{{fact.Subject.Name, relation.Domain}}
	if !relation.Literal() {
		arguments = append(arguments, [2]string{fact.Object.Name, relation.Range})
	}
	for _, a := range arguments {
		if isAdmitted(a[0], a[1]) {
			continue
		}
		typed, err := d.support(kb.Fact{Subject: kb.Entity{Name: a[0]}, Predicate: kb.IsA, Object: kb.Value{Kind: kb.KindCategory, Name: a[1]}})
		if err != nil || !slices.ContainsFunc(typed, func(b kb.Belief) bool { return b.Promoted }) {
			return a[0], a[1], err
		}
	}
	return "", "", nil
}
