package web

import (
	"context"
	"net/http"
	"strings"

	"nell/kb"
)

type sourceList struct {
	Sources []kb.Source `json:"sources"`
}

// Defaults are the options that the form for a new source starts with.
func (sourceList) Defaults() kb.SourceOptions { return kb.SourceOptions{} }

type optionsRequest struct {
	SourceID
	Body kb.SourceOptions
}

type newSource struct {
	Location string `json:"location" doc:"A URL, or a file or folder on the daemon's machine."`
	kb.SourceOptions
}

// SourceID is embedded by the requests about one source.
type SourceID struct {
	ID uint64 `path:"id"`
}

type pauseRequest struct {
	SourceID
	Body struct {
		Paused bool `json:"paused"`
	}
}

type itemsRequest struct {
	SourceID
	Fate  kb.Fate `query:"fate"`
	Limit int     `query:"limit" default:"100" minimum:"1" maximum:"1000"`
	After string  `query:"after" doc:"The next of the page before."`
}

type itemList struct {
	Source kb.Source `json:"source"`
	Items  []kb.Item `json:"items"`
	Next   string    `json:"next,omitempty"`
}

func init() {
	extend(func(s *server) {
		s.link(insider, 200, "Sources", "/sources")
		s.page(insider, "/sources", "sources", func(r *http.Request) (any, error) { return s.sources(r.Context(), nil) })
		s.page(insider, "/sources/{id}", "source", func(r *http.Request) (any, error) {
			source, err := s.daemon.FindSource(r.PathValue("id"))
			if err != nil {
				return nil, err
			}
			return s.items(r.Context(), &itemsRequest{SourceID{source.ID}, kb.Fate(r.FormValue("fate")), pageSize, r.FormValue("after")})
		})
		endpoint(s, insider, "GET /sources", "List the sources", s.sources)
		endpoint(s, insider, "GET /sources/{id}", "What became of each file or page of a source", s.items)
		endpoint(s, trainer, "POST /sources", "Add a source",
			func(_ context.Context, in *struct{ Body newSource }) (kb.Source, error) {
				added, err := s.daemon.AddSources(in.Body.SourceOptions, strings.TrimSpace(in.Body.Location))
				if err != nil {
					return kb.Source{}, err
				}
				return added[0], nil
			})
		endpoint(s, trainer, "PATCH /sources/{id}", "Pause or resume a source",
			func(_ context.Context, in *pauseRequest) (done, error) {
				message := map[bool]string{true: "Paused. Its documents stay.", false: "Resumed."}[in.Body.Paused]
				return done{message}, s.daemon.PauseSource(in.ID, in.Body.Paused)
			})
		endpoint(s, trainer, "PUT /sources/{id}/options", "Replace a source's options",
			func(_ context.Context, in *optionsRequest) (done, error) {
				return done{"Saved."}, s.daemon.SetSourceOptions(in.ID, in.Body)
			})
		endpoint(s, trainer, "DELETE /sources/{id}", "Forget a source, and withdraw its documents",
			func(_ context.Context, in *SourceID) (done, error) {
				return done{"Removed. The beliefs follow when NELL next learns."}, s.daemon.RemoveSource(in.ID)
			})
	})
}

func (s *server) sources(context.Context, *struct{}) (sourceList, error) {
	sources, err := s.daemon.KB.Sources()
	return sourceList{append([]kb.Source{}, sources...)}, err
}

func (s *server) items(_ context.Context, in *itemsRequest) (list itemList, err error) {
	if list.Source, err = s.daemon.KB.Source(in.ID); err != nil {
		return list, err
	}
	items, err := s.daemon.KB.Items(kb.ItemQuery{Source: in.ID, Fate: in.Fate, After: in.After, Limit: in.Limit + 1})
	if list.Items, _ = cut(items, Window{Limit: in.Limit}); len(items) > in.Limit {
		list.Next = items[in.Limit-1].URL
	}
	return list, err
}
