package daemon

import (
	"context"

	"nell/kb"
)

// Question is an item of the review queue: a belief, a candidate or a pattern.
type Question struct {
	// Claim is what to give to Judge.
	Claim   Claim       `json:"claim"`
	Belief  *kb.Belief  `json:"belief,omitempty"`
	Pattern *kb.Pattern `json:"pattern,omitempty"`
	// Examples are a few of the pattern's extractions, each with its witness.
	Examples []kb.Belief `json:"examples,omitempty"`
	// Value is how much an answer is expected to teach. Only its order matters.
	Value float64 `json:"value"`
	// Why says in words what earned it its place.
	Why     string  `json:"why"`
	Fallout Fallout `json:"fallout"`
}

// Review returns the questions whose answers would teach most, about one
// predicate or about all. What has been judged is never asked again.
func (d *Daemon) Review(ctx context.Context, predicate string, skip, limit int) ([]Question, error) {
	predicate, rulings, s, err := d.surveyFor(ctx, predicate)
	if err != nil {
		return nil, err
	}
	questions := []Question{}
	for _, l := range s.queue {
		if len(questions) == limit {
			break
		}
		if _, judged := rulings[l.claim]; judged || !d.covers(predicate, l.group) {
			continue
		}
		if skip--; skip >= 0 {
			continue
		}
		q, err := d.ask(s, l)
		if err != nil {
			return nil, err
		}
		if q.Belief != nil || q.Pattern != nil {
			questions = append(questions, q)
		}
	}
	return questions, nil
}

func (d *Daemon) ask(s *survey, l lesson) (q Question, err error) {
	q = Question{Claim: l.claim, Pattern: l.pattern, Value: l.value, Why: l.why}
	rejection := kb.Verdict{Pattern: l.pattern}
	for _, fact := range l.facts {
		b, found, err := d.storedBelief(fact)
		switch {
		case err != nil:
			return q, err
		case found && l.pattern == nil:
			q.Belief, rejection.Fact = &b, &b.Fact
		case found:
			b.Evidence = witnessOf(&b, q.Claim)
			q.Examples = append(q.Examples, b)
		}
	}
	if q.Belief != nil || q.Pattern != nil {
		q.Fallout, err = d.fallout(s, []kb.Verdict{rejection})
	}
	return q, err
}

// witnessOf narrows a belief's evidence to one witness of a pattern.
func witnessOf(b *kb.Belief, pattern Claim) []kb.Evidence {
	for _, e := range b.Evidence {
		for _, w := range e.Witnesses {
			if witnessClaim(b, e.View, &w) == pattern {
				e.Witnesses = []kb.Witness{w}
				return []kb.Evidence{e}
			}
		}
	}
	return nil
}
