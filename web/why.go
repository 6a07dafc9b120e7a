package web

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"nell/daemon"
	"nell/kb"
	"nell/ontology"
)

type whyRequest struct {
	Subject   string `query:"subject" required:"true" json:"subject"`
	Predicate string `query:"predicate" required:"true" json:"predicate" jsonschema:"is_a, or a relation"`
	Object    string `query:"object" required:"true" json:"object" jsonschema:"a category after is_a; otherwise a name or a value"`
}

func init() {
	extend(func(s *server) {
		s.link(reader, 30, "Why", "/why")
		s.page(reader, "/why", "why", s.why)
		endpoint(s, reader, "GET /why", "The evidence for a belief, or the stage that lost a fact",
			func(ctx context.Context, in *whyRequest) (*daemon.Explanation, error) {
				return s.daemon.Why(ctx, in.Subject, in.Predicate, in.Object)
			})
	})
}

type whyPage struct {
	// Explanation is nil until a whole fact has been asked about.
	*daemon.Explanation
	Premises  []premise
	Relations []*ontology.Relation
	Problem   error
}

// premise is a belief that an inference rests on, with its best witness.
type premise struct {
	kb.Belief
	Witness *kb.Witness
}

func (s *server) why(r *http.Request) (_ any, err error) {
	page := &whyPage{Relations: s.daemon.Ontology().Relations}
	subject, predicate, object := r.FormValue("subject"), r.FormValue("predicate"), r.FormValue("object")
	if subject == "" || predicate == "" || object == "" {
		return page, nil
	}
	if page.Explanation, err = s.daemon.Why(r.Context(), subject, predicate, object); errors.Is(err, daemon.ErrBadFact) {
		page.Problem = err
		return page, nil
	} else if err != nil {
		return nil, err
	}
	page.Premises, err = s.premises(page.Beliefs)
	return page, err
}

func (s *server) premises(beliefs []kb.Belief) (found []premise, err error) {
	var facts []kb.Fact
	for _, b := range beliefs {
		for _, w := range witnesses(b) {
			facts = append(facts, w.Premises...)
		}
	}
	for i, fact := range facts {
		b, err := s.daemon.KB.Belief(fact)
		if errors.Is(err, kb.ErrNotFound) || slices.Contains(facts[:i], fact) {
			continue
		}
		if err != nil {
			return nil, err
		}
		p, all := premise{Belief: b}, witnesses(b)
		if quoted := slices.IndexFunc(all, func(w kb.Witness) bool { return w.Quote != "" }); quoted >= 0 {
			p.Witness = &all[quoted]
		}
		found = append(found, p)
	}
	return found, nil
}

func witnesses(b kb.Belief) (all []kb.Witness) {
	for _, e := range b.Evidence {
		all = append(all, e.Witnesses...)
	}
	return all
}

func (p *whyPage) Believed() bool {
	return p.Stage == daemon.StageBelieved || p.Stage == daemon.StagePast
}

// Held is when the fact is believed to have held.
func (p *whyPage) Held() (held kb.Interval) {
	if p.Believed() {
		held = p.Beliefs[0].Held
	}
	return held
}

// Summary is the reason. For a belief that was read, that only lists the views
// by their ids, and the page has them by name.
func (p *whyPage) Summary() string {
	if !p.Believed() || p.Beliefs[0].Origin != kb.OriginRead || p.Beliefs[0].Group() != p.Fact.Group() {
		return p.Reason
	}
	documents, views := map[string]bool{}, 0
	for _, e := range p.Beliefs[0].Evidence {
		if e.Share > 0 {
			views++
		}
		for _, w := range e.Witnesses {
			documents[w.URL] = true
		}
	}
	if delete(documents, ""); len(documents) == 0 {
		return p.Reason
	}
	return "supported by " + count(views, "learner") + ", and quoted below from " + count(len(documents), "document")
}

// milestone is a step on the way from text to belief. Its Tone is "good" if the
// fact passed it, and "bad" if it was lost there.
type milestone struct{ Name, Tone string }

func (p *whyPage) Steps() (steps []milestone) {
	// A verdict or a constraint stops a fact whatever else is true of it.
	tone := "good"
	if p.Stage == daemon.StageRejected || p.Stage == daemon.StageBlocked {
		tone = ""
	}
	for _, step := range []struct {
		name     string
		lost     daemon.Stage
		relation bool
	}{
		{"Read in a document", daemon.StageNeverRead, false},
		{"Recognised as a name", daemon.StageNotANounPhrase, false},
		{"Read together", daemon.StageNeverTogether, true},
		{"Seen by an iteration", daemon.StageNotLearnedYet, false},
		{"Of the right types", daemon.StageWrongType, true},
		{"Enough evidence", daemon.StageTooLittle, false},
		{"Allowed by the constraints", daemon.StageBlocked, false},
		{"Allowed by the trainer", daemon.StageRejected, false},
	} {
		if step.lost == p.Stage {
			steps, tone = append(steps, milestone{step.name, "bad"}), ""
		} else if !step.relation || p.Fact.Predicate != kb.IsA {
			steps = append(steps, milestone{step.name, tone})
		}
	}
	return steps
}
