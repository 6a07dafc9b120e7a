package web

import (
	"context"
	"errors"
	"html/template"
	"net/http"

	"nell/daemon"
	"nell/kb"
)

type searchRequest struct {
	Text  string `query:"q" maxLength:"1000" doc:"The start of any word of a name; case and accents do not matter."`
	Limit int    `query:"limit" default:"20" minimum:"1" maximum:"200"`
}

type nameRequest struct {
	Name string `query:"name" required:"true" maxLength:"4096"`
}

func init() {
	extend(func(s *server) {
		s.page(reader, "/search", "search", func(r *http.Request) (any, error) {
			return s.daemon.Search(r.FormValue("q"), pageSize)
		})
		s.page(reader, "/entity", "entity", s.entity)
		endpoint(s, reader, "GET /search", "Find names and predicates",
			func(_ context.Context, in *searchRequest) (daemon.Matches, error) {
				return s.daemon.Search(in.Text, in.Limit)
			})
		endpoint(s, reader, "GET /entity", "The senses, beliefs and candidates of a name",
			func(_ context.Context, in *nameRequest) (*daemon.Profile, error) { return s.daemon.Profile(in.Name) })
	})
}

// maxSelfAdded is how many beliefs on trial an entity's page lists.
const maxSelfAdded = 8

type entityPage struct {
	*daemon.Profile
	// Pictures has one entry for each sense.
	Pictures []template.HTML
	// SelfAdded has the name's beliefs in the predicates that are on trial.
	SelfAdded trialBeliefList
}

// Shown is the part of a relation's beliefs that the page lists.
func (entityPage) Shown(group daemon.Neighbours) []kb.Belief {
	return group.Beliefs[:min(len(group.Beliefs), 6)]
}

func (s *server) entity(r *http.Request) (any, error) {
	profile, err := s.daemon.Profile(r.FormValue("name"))
	if errors.Is(err, kb.ErrNotFound) && r.FormValue("name") != "" {
		// The history and the verdicts link to names that have left since.
		profile = &daemon.Profile{Names: daemon.Names{Name: r.FormValue("name")}}
	} else if err != nil {
		return nil, err
	}
	page := entityPage{Profile: profile}
	for _, sense := range profile.Senses {
		page.Pictures = append(page.Pictures, s.drawNeighbourhood(profile.Name, sense))
	}
	page.SelfAdded, err = s.trialBeliefs(trialBeliefsRequest{Entity: profile.Name, Window: Window{Limit: maxSelfAdded}})
	return page, err
}
