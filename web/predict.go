package web

import (
	"context"
	"net/http"
	"strings"

	"nell/daemon"
	"nell/ontology"
)

// shownReasons is how many reasons each predicted answer has.
const shownReasons = 3

type predictionRequest struct {
	Subject   string `query:"subject" doc:"Leave out the subject or the object, to ask for it." example:"Lyon"`
	Predicate string `query:"predicate" required:"true" example:"city_in_country"`
	Object    string `query:"object"`
	Unlinked  bool   `query:"unlinked" doc:"Only names that no fact joins to the given one yet."`
	Limit     int    `query:"limit" default:"10" minimum:"1" maximum:"100"`
}

type rulesRequest struct {
	Predicate string `query:"predicate" doc:"The relation that they conclude."`
	Window
}

type ruleList struct {
	Rules []daemon.Rule `json:"rules"`
	Next  int           `json:"next,omitempty"`
}

func init() {
	extend(func(s *server) {
		s.link(reader, 24, "Predict", "/predict")
		s.link(reader, 26, "Rules", "/rules")
		s.page(reader, "/predict", "predict", s.predictPage)
		s.page(reader, "/rules", "rules", s.rulesPage)
		endpoint(s, reader, "GET /predictions", "Rank the missing answers to a relation, with reasons", s.predict)
		endpoint(s, reader, "GET /rules", "List the learned rules, the most confident first", s.rules)
	})
}

func (s *server) predict(ctx context.Context, in *predictionRequest) (*daemon.Prediction, error) {
	options := daemon.PredictOptions{Limit: in.Limit, Reasons: shownReasons, Unlinked: in.Unlinked}
	predictions, err := s.daemon.Predict(ctx, options, daemon.Gap{Subject: in.Subject, Predicate: in.Predicate, Object: in.Object})
	if err != nil {
		return nil, err
	}
	return &predictions[0], nil
}

type predictPage struct {
	*daemon.Prediction
	Relations []*ontology.Relation
	Problem   error
}

func (s *server) predictPage(r *http.Request) (any, error) {
	page := predictPage{Relations: s.daemon.Ontology().Relations}
	in := predictionRequest{r.FormValue("subject"), r.FormValue("predicate"), r.FormValue("object"), r.FormValue("unlinked") != "", 10}
	if strings.TrimSpace(in.Subject+in.Object) != "" {
		var err error
		if page.Prediction, err = s.predict(r.Context(), &in); err != nil {
			page.Problem = s.problem(r.Context(), err)
		}
	}
	return page, nil
}

// rules leaves out who judged a rule, unless the reader may see the verdicts.
func (s *server) rules(ctx context.Context, in *rulesRequest) (list ruleList, err error) {
	rules, err := s.daemon.Rules(in.Predicate)
	list.Rules, list.Next = cut(rules, in.Window)
	for _, rule := range list.Rules {
		if rule.Verdict != nil && roleOf(ctx) < insider {
			rule.Verdict.Who = ""
		}
	}
	return list, err
}

type rulesPage struct {
	ruleList
	Relations []*ontology.Relation
}

func (s *server) rulesPage(r *http.Request) (any, error) {
	list, err := s.rules(r.Context(), &rulesRequest{r.FormValue("predicate"), window(r)})
	return rulesPage{list, s.daemon.Ontology().Relations}, err
}
