package web

import (
	"context"
	"net/http"
	"slices"

	"nell/daemon"
	"nell/kb"
)

type beliefsRequest struct {
	Subject       string  `query:"subject"`
	Predicate     string  `query:"predicate" doc:"A relation, is_a, or a category, which takes in its subcategories."`
	Object        string  `query:"object"`
	Status        string  `query:"status" enum:"beliefs,candidates,all" default:"beliefs"`
	MinConfidence float64 `query:"min_confidence" minimum:"0" maximum:"1"`
	Evidence      bool    `query:"evidence" doc:"Include each belief's evidence."`
	Limit         int     `query:"limit" default:"100" minimum:"1" maximum:"1000"`
	After         string  `query:"after" doc:"The next of the page before."`
	AsOf
}

var statuses = map[string]kb.Status{"beliefs": kb.Promoted, "candidates": kb.Candidates, "all": kb.Both}

type patternsRequest struct {
	Predicate string `query:"predicate"`
	Window
}

type patternList struct {
	Patterns []kb.Pattern `json:"patterns"`
	Next     int          `json:"next,omitempty"`
}

type predicateList struct {
	Predicates []daemon.Predicate `json:"predicates"`
}

type predicateDetail struct {
	daemon.Predicate
	Growth []kb.Size `json:"growth" doc:"Its own beliefs after each iteration."`
}

func init() {
	extend(func(s *server) {
		s.page(reader, "/predicate", "predicate", s.predicate)
		endpoint(s, reader, "GET /beliefs", "List beliefs or candidates",
			func(_ context.Context, in *beliefsRequest) (kb.Page, error) {
				at, err := s.daemon.Moment(in.At)
				if err != nil {
					return kb.Page{}, err
				}
				return s.daemon.Beliefs(kb.Query{
					At:      at,
					Subject: in.Subject, Predicate: in.Predicate, Object: in.Object, Status: statuses[in.Status],
					MinConfidence: in.MinConfidence, Evidence: in.Evidence, Limit: in.Limit, After: in.After,
				})
			})
		endpoint(s, reader, "GET /predicates", "List the categories and relations, with their sizes and states",
			func(context.Context, *struct{}) (list predicateList, err error) {
				list.Predicates, err = s.daemon.Predicates()
				return list, err
			})
		endpoint(s, reader, "GET /predicate", "One category or relation, with its history",
			func(_ context.Context, in *nameRequest) (p predicateDetail, err error) {
				if p.Predicate, err = s.daemon.Predicate(in.Name); err == nil {
					p.Growth, err = s.daemon.KB.Growth(p.Name)
				}
				return p, err
			})
		endpoint(s, reader, "GET /patterns", "List learned patterns, wrappers and rules, the most precise first",
			func(_ context.Context, in *patternsRequest) (list patternList, err error) {
				patterns, err := s.daemon.Patterns(in.Predicate)
				list.Patterns, list.Next = cut(patterns, in.Window)
				return list, err
			})
	})
}

type predicatePage struct {
	daemon.Predicate
	Tab string
	// Audited has no labels if there are none.
	Audited  daemon.Precision
	Children []string
	// Literal means that it is a relation to values, not to entities.
	Literal bool
	// Next is a cursor or a position, for whichever list the tab shows.
	Next         any
	Beliefs      []kb.Belief
	WithoutSeeds bool
	Learned      []judgedPattern
	Views        []string
	Growth       *plot
	Steps        []growthStep
}

// Constraints names those that a relation has.
func (p *predicatePage) Constraints() (names []string) {
	for name, set := range map[string]bool{
		"functional": p.Functional, "inverse functional": p.InverseFunctional,
		"symmetric": p.Symmetric, "antisymmetric": p.Antisymmetric, "reflexive": p.Reflexive,
	} {
		if set {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// FirstPairs are the seeds of a relation that the page has room for.
func (p *predicatePage) FirstPairs() (lines []string) {
	const room = 15
	for _, pair := range p.SeedPairs[:min(room, len(p.SeedPairs))] {
		lines = append(lines, pair[0]+" → "+pair[1])
	}
	if len(p.SeedPairs) > room {
		lines = append(lines, "…")
	}
	return lines
}

type judgedPattern struct {
	kb.Pattern
	Verdict *kb.Verdict
}

// growthStep is an iteration that changed a predicate's size.
type growthStep struct {
	kb.Size
	Before, Change int
}

func (s *server) predicate(r *http.Request) (any, error) {
	p, err := s.daemon.Predicate(r.FormValue("name"))
	if err != nil {
		return nil, err
	}
	audit, err := s.daemon.Audit()
	if err != nil {
		return nil, err
	}
	page := &predicatePage{Predicate: p, Tab: r.FormValue("tab"), Literal: s.daemon.Ontology().Category(p.Range) == nil}
	if i := slices.IndexFunc(audit.Predicates, func(a daemon.Precision) bool { return a.Predicate == p.Name }); i >= 0 {
		page.Audited = audit.Predicates[i]
	}
	for _, c := range s.daemon.Ontology().Categories {
		if slices.Contains(c.Parents, p.Name) {
			page.Children = append(page.Children, c.Name)
		}
	}
	switch page.Tab {
	case "patterns":
		return page, s.loadPatterns(r, page)
	case "history":
		return page, s.loadHistory(page)
	case "candidates":
	default:
		page.Tab = "beliefs"
	}
	q := kb.Query{
		Subject: r.FormValue("subject"), Predicate: p.Name, Object: r.FormValue("object"),
		Status: statuses[page.Tab], At: kb.Always, Limit: pageSize, After: r.FormValue("after"),
	}
	// The seeds are the surest, and would fill the first page with what the user wrote.
	page.WithoutSeeds = q.Status == kb.Promoted && q.Subject+q.Object+r.FormValue("seeds") == "" &&
		0 < p.Counts.Seeds && p.Counts.Seeds < p.Counts.Beliefs
	q.WithoutSeeds = page.WithoutSeeds
	found, err := s.daemon.Beliefs(q)
	page.Beliefs, page.Next = found.Beliefs, found.Next
	return page, err
}

func (s *server) loadPatterns(r *http.Request, page *predicatePage) error {
	patterns, err := s.daemon.Patterns(page.Name)
	if err != nil {
		return err
	}
	for _, p := range patterns {
		if !slices.Contains(page.Views, p.View) {
			page.Views = append(page.Views, p.View)
		}
	}
	if view := r.FormValue("view"); view != "" {
		patterns = slices.DeleteFunc(patterns, func(p kb.Pattern) bool { return p.View != view })
	}
	rulings, err := s.daemon.Rulings()
	patterns, page.Next = cut(patterns, window(r))
	for _, p := range patterns {
		row := judgedPattern{Pattern: p}
		if v, judged := rulings[daemon.PatternClaim(p)]; judged {
			row.Verdict = &v
		}
		page.Learned = append(page.Learned, row)
	}
	return err
}

func (s *server) loadHistory(page *predicatePage) error {
	sizes, err := s.daemon.KB.Growth(page.Name)
	var before kb.Size
	for _, size := range sizes {
		if change := size.Beliefs - before.Beliefs; change != 0 {
			page.Steps = append(page.Steps, growthStep{size, before.Iteration, change})
		}
		before = size
	}
	slices.Reverse(page.Steps)
	page.Growth = growthPlot(sizes)
	return err
}
