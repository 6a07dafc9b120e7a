package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"nell/daemon"
	"nell/query"
)

type queryRequest struct {
	Pattern       string  `query:"q" required:"true" example:"?team team_in_city ?c . ?c city_in_country France"`
	MinConfidence float64 `query:"min_confidence" minimum:"0" maximum:"1"`
	AsOf
	Window
}

func init() {
	extend(func(s *server) {
		s.link(reader, 20, "Query", "/query")
		s.page(reader, "/query", "query", s.query)
		endpoint(s, reader, "GET /query", "Answer a graph pattern",
			func(ctx context.Context, in *queryRequest) (query.Answers, error) {
				return s.daemon.Query(ctx, in.Pattern, query.Options{MinConfidence: in.MinConfidence, At: in.At, Offset: in.After, Limit: in.Limit})
			})
	})
}

type queryPage struct {
	*query.Answers
	Problem  error
	Examples []string
}

func (s *server) query(r *http.Request) (any, error) {
	var page queryPage
	if pattern := r.FormValue("q"); strings.TrimSpace(pattern) != "" {
		floor, _ := strconv.ParseFloat(r.FormValue("min_confidence"), 64) // empty means none
		answers, err := s.daemon.Query(r.Context(), pattern, query.Options{MinConfidence: floor, At: r.FormValue("at"), Offset: number(r, "after"), Limit: pageSize})
		if page.Answers = &answers; err != nil {
			page.Answers, page.Problem = nil, s.problem(r.Context(), err)
		}
	}
	predicates, err := s.daemon.Predicates()
	page.Examples = exampleQueries(predicates)
	return page, err
}

// exampleQueries are about the largest predicates, so that they have answers.
func exampleQueries(predicates []daemon.Predicate) (examples []string) {
	slices.SortStableFunc(predicates, func(x, y daemon.Predicate) int { return cmp.Compare(y.Counts.Beliefs, x.Counts.Beliefs) })
	if i := slices.IndexFunc(predicates, func(p daemon.Predicate) bool { return p.Domain == "" }); i >= 0 {
		examples = append(examples, "?x is_a "+predicates[i].Name)
	}
	relations := slices.DeleteFunc(predicates, func(p daemon.Predicate) bool { return p.Domain == "" || len(p.SeedPairs) == 0 })
	if len(relations) == 0 {
		return examples
	}
	object := func(p daemon.Predicate) string { return strconv.Quote(p.SeedPairs[0][1]) }
	examples = append(examples, "?x "+relations[0].Name+" "+object(relations[0]), strconv.Quote(relations[0].SeedPairs[0][0])+" ?relation ?x")
	for _, second := range relations {
		for _, first := range relations {
			if first.Range == second.Domain && first.Domain != second.Range && first.Name != second.Name {
				return append(examples, "?x "+first.Name+" ?y . ?y "+second.Name+" ?z")
			}
		}
	}
	return examples
}
