package web

import (
	"context"
	"net/http"

	"nell/daemon"
	"nell/kb"
)

func init() {
	extend(func(s *server) {
		s.link(reader, 0, "Home", "/")
		s.page(reader, "/{$}", "home", s.home)
		endpoint(s, insider, "GET /status", "What is known, and what the daemon is doing",
			func(context.Context, *struct{}) (*daemon.Status, error) { return s.daemon.Status() })
	})
}

type homePage struct {
	*daemon.Status
	Recent            []kb.Belief
	Audit             *daemon.AuditReport
	Growth, Precision *plot
	// Troubled are the predicates that need the trainer.
	Troubled []daemon.PredicateStatus
}

func (s *server) home(*http.Request) (any, error) {
	var page homePage
	var err error
	if page.Status, err = s.daemon.Status(); err != nil {
		return nil, err
	}
	if page.Audit, err = s.daemon.Audit(); err != nil {
		return nil, err
	}
	if page.Recent, err = s.daemon.News(12); err != nil {
		return nil, err
	}
	iterations, err := s.daemon.KB.Iterations()
	sizes := make([]kb.Size, len(iterations))
	for i, it := range iterations {
		sizes[i] = kb.Size{Iteration: it.Number, Beliefs: it.Beliefs}
	}
	page.Growth, page.Precision = growthPlot(sizes), precisionPlot(page.Audit.History)
	for _, p := range page.Predicates {
		// Few documents feed every built-in predicate, and imports alone feed none.
		if t := tone(p.State); (t == "bad" || t == "warn" && !page.BuiltIn && page.Documents > 0) && len(page.Troubled) < 5 {
			page.Troubled = append(page.Troubled, p)
		}
	}
	return page, err
}
