package web

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"nell/daemon"
	"nell/kb"
)

const teamRule = "team_in_country(x, y) <- team_in_city(x, z), city_in_country(z, y)"

// newLeagueSite knows the country of every team but the hostile one.
func newLeagueSite(t *testing.T) *site {
	s := newSite(t)
	outcome := kb.Outcome{Patterns: []kb.Pattern{
		{Predicate: "team_in_country", View: "horn", Key: teamRule, Precision: 0.9, Positive: 30, Unlabelled: 1},
		{Predicate: "city", View: "cpl", Key: "towns such as _", Precision: 0.9},
	}}
	for n := range 30 {
		team, city, country := fmt.Sprint("Team ", n), fmt.Sprint("City ", n), fmt.Sprint("Country ", n%6)
		outcome.Beliefs = append(outcome.Beliefs,
			read(team, "team_in_city", city, 0.9), read(city, "city_in_country", country, 0.9), read(team, "team_in_country", country, 0.9))
	}
	outcome.Beliefs = append(outcome.Beliefs, read(hostile, "team_in_city", "City 2", 0.9))
	must(s.daemon.KB.Commit(outcome, kb.Basis{}))
	return s
}

func TestPredictionsInPageAndAPI(t *testing.T) {
	s := newLeagueSite(t)
	question := "?predicate=team_in_country&subject=" + url.QueryEscape(hostile)
	p := call[daemon.Prediction](s, "GET /predictions"+question, nil)
	if first := p.Answers[0]; first.Answer != "Country 2" || first.Reasons[0].Rule != teamRule {
		t.Errorf("the first answer is %+v", first)
	}
	page := s.page("/predict" + question)
	if text := page.Find("#answers .chain").First().Text(); !strings.Contains(text, hostile+" is in City 2") || page.Find("[onerror]").Length() > 0 {
		t.Errorf("the first reason is %q", text)
	}
	if text := s.page("/predict?predicate=team_in_country&object=country+2").Find("#known").Text(); !strings.Contains(text, "Team 8") {
		t.Errorf("the known facts are %q", text)
	}
	if text := s.page("/predict?predicate=borders&subject=a&object=b").Find("[role=alert]").Text(); !strings.Contains(text, "either") {
		t.Errorf("two arguments give %q", text)
	}
	s.refuses("GET /predictions?predicate=team_in_contry&subject=x", nil, http.StatusBadRequest, "did you mean team_in_country")
}

func TestRulesAreShownInWordsAndJudged(t *testing.T) {
	s := newLeagueSite(t)
	if text := s.page("/rules").Find(".lines").Text(); !strings.Contains(text, "If X is in Z and Z is in Y, then X is in Y.") || strings.Contains(text, "such as") {
		t.Errorf("the page says %q", text)
	}
	rule := call[ruleList](s, "GET /rules?predicate=team_in_country", nil).Rules[0]
	call[recorded](s, "POST /verdicts", judgements{Judgements: []daemon.Judgement{{Claim: daemon.PatternClaim(rule.Pattern)}}})
	if rules := call[ruleList](s, "GET /rules", nil).Rules; len(rules) != 1 || rules[0].Verdict == nil || rules[0].Verdict.True {
		t.Errorf("after the rejection the rules are %+v", rules)
	}
	if _, body := s.send("GET /predict?predicate=team_in_country&subject="+url.QueryEscape(hostile), nil); strings.Contains(string(body), escape(teamRule)) {
		t.Error("the rejected rule is still a reason")
	}
}
