package web

import (
	"context"
	"net/http"

	"nell/daemon"
	"nell/kb"
)

// deckSize is how many cards a page holds, of which it shows one at a time.
const deckSize = 10

type judgements struct {
	Who        string             `json:"who,omitempty" maxLength:"200"`
	Judgements []daemon.Judgement `json:"judgements"`
}

type undoing struct {
	Who string   `json:"who,omitempty" maxLength:"200"`
	IDs []uint64 `json:"ids"`
}

type recorded struct {
	Verdicts []kb.Verdict `json:"verdicts"`
}

type verdictList struct {
	Verdicts []daemon.LoggedVerdict `json:"verdicts"`
	Next     int                    `json:"next,omitempty"`
}

type queueRequest struct {
	Predicate string `query:"predicate"`
	Skip      int    `query:"skip" minimum:"0" doc:"How many unanswered items to pass over."`
	Limit     int    `query:"limit" default:"20" minimum:"1" maximum:"200"`
}

type questionList struct {
	Questions []daemon.Question `json:"questions"`
}

func init() {
	extend(func(s *server) {
		s.link(insider, 100, "Review", "/review")
		s.link(insider, 110, "Audit", "/audit")
		s.link(insider, 120, "Verdicts", "/verdicts")
		s.page(insider, "/review", "review", s.review)
		s.page(insider, "/audit", "audit", s.audit)
		s.page(insider, "/verdicts", "verdicts", func(r *http.Request) (any, error) {
			return s.verdicts(r.Context(), new(window(r)))
		})
		s.trainerEndpoints()
	})
}

func (s *server) trainerEndpoints() {
	endpoint(s, insider, "GET /verdicts", "List the verdicts, the latest first", s.verdicts)
	endpoint(s, trainer, "POST /verdicts", "Judge facts and patterns, all or none",
		func(_ context.Context, in *struct{ Body judgements }) (out recorded, err error) {
			out.Verdicts, err = s.daemon.Judge(in.Body.Who, in.Body.Judgements...)
			return out, err
		})
	endpoint(s, trainer, "POST /verdicts/undo", "Take verdicts back, all or none",
		func(_ context.Context, in *struct{ Body undoing }) (done, error) {
			return done{"Undone."}, s.daemon.Undo(in.Body.Who, in.Body.IDs...)
		})
	endpoint(s, trainer, "POST /fallout", "Preview what else would fall with some verdicts",
		func(ctx context.Context, in *struct{ Body judgements }) (daemon.Fallout, error) {
			return s.daemon.Fallout(ctx, in.Body.Judgements...)
		})
	endpoint(s, insider, "GET /review", "The questions whose answers would teach most",
		func(ctx context.Context, in *queueRequest) (list questionList, err error) {
			list.Questions, err = s.daemon.Review(ctx, in.Predicate, in.Skip, in.Limit)
			return list, err
		})
	endpoint(s, insider, "GET /audit/sample", "The next beliefs of the random sample to label",
		func(ctx context.Context, in *queueRequest) (page kb.Page, err error) {
			page.Beliefs, err = s.daemon.AuditSample(ctx, in.Predicate, in.Skip, in.Limit)
			return page, err
		})
	endpoint(s, reader, "GET /audit", "Audited precision, with 95% intervals",
		func(context.Context, *struct{}) (*daemon.AuditReport, error) { return s.daemon.Audit() })
}

func (s *server) verdicts(_ context.Context, in *Window) (list verdictList, err error) {
	history, err := s.daemon.VerdictHistory()
	list.Verdicts, list.Next = cut(history, *in)
	return list, err
}

// deckPage is the review queue or the audit.
type deckPage struct {
	Predicates []daemon.Predicate
	Questions  []daemon.Question
	Sample     []kb.Belief
	Report     *daemon.AuditReport
}

func (s *server) review(r *http.Request) (_ any, err error) {
	var page deckPage
	if page.Questions, err = s.daemon.Review(r.Context(), r.FormValue("predicate"), number(r, "skip"), deckSize); err == nil {
		page.Predicates, err = s.daemon.Predicates()
	}
	return page, err
}

func (s *server) audit(r *http.Request) (_ any, err error) {
	var page deckPage
	if page.Sample, err = s.daemon.AuditSample(r.Context(), r.FormValue("predicate"), number(r, "skip"), deckSize); err != nil {
		return nil, err
	}
	if page.Report, err = s.daemon.Audit(); err == nil {
		page.Predicates, err = s.daemon.Predicates()
	}
	return page, err
}
