package web

import (
	"context"
	"net/http"
	"slices"
	"time"

	"nell/daemon"
	"nell/kb"
)

type feedRequest struct {
	After uint64 `query:"after" doc:"The next of the call before."`
	Limit int    `query:"limit" default:"100" minimum:"1" maximum:"1000"`
	Wait  int    `query:"wait" minimum:"0" maximum:"60" doc:"Seconds to wait for a change, if there is none yet."`
}

type feed struct {
	Changes []kb.Change `json:"changes"`
	Next    uint64      `json:"next"`
	Missed  bool        `json:"missed" doc:"Changes after the given one have left the history: start again from an export."`
}

type differenceRequest struct {
	From      int    `query:"from" minimum:"0" doc:"An iteration; 0 is the empty start."`
	To        int    `query:"to" minimum:"0" doc:"A later iteration; 0 is now."`
	Predicate string `query:"predicate"`
	Window
}

type differenceWindow struct {
	daemon.Difference
	Next int `json:"next,omitempty"`
}

type iterationList struct {
	Iterations []kb.Iteration `json:"iterations"`
}

func init() {
	extend(func(s *server) {
		s.link(reader, 50, "Changes", "/changes")
		s.page(reader, "/changes", "changes", s.changes)
		endpoint(s, reader, "GET /changes", "The feed of promotions and demotions, oldest first", s.feed)
		endpoint(s, reader, "GET /difference", "The net change between two iterations", s.difference)
		endpoint(s, reader, "GET /iterations", "List the iterations, oldest first",
			func(context.Context, *struct{}) (iterationList, error) {
				iterations, err := s.daemon.KB.Iterations()
				return iterationList{append([]kb.Iteration{}, iterations...)}, err
			})
	})
}

func (s *server) feed(ctx context.Context, in *feedRequest) (feed, error) {
	const poll = 200 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, time.Duration(in.Wait)*time.Second)
	defer cancel()
	for {
		changes, err := s.daemon.KB.Changes(in.After, in.Limit)
		if len(changes) > 0 {
			return feed{changes, changes[len(changes)-1].ID, changes[0].ID > in.After+1}, err
		}
		if err != nil || ctx.Err() != nil {
			return feed{Changes: []kb.Change{}, Next: in.After}, err
		}
		select {
		case <-ctx.Done():
		case <-time.After(poll):
		}
	}
}

func (s *server) difference(_ context.Context, in *differenceRequest) (differenceWindow, error) {
	whole, err := s.daemon.Difference(in.From, in.To, in.Predicate)
	if err != nil {
		return differenceWindow{}, err
	}
	part := differenceWindow{Difference: *whole}
	part.Changes, part.Next = cut(whole.Changes, in.Window)
	return part, nil
}

type changesPage struct {
	differenceWindow
	From, To int
	// Iterations has the latest first.
	Iterations []kb.Iteration
}

func (s *server) changes(r *http.Request) (_ any, err error) {
	page := changesPage{From: number(r, "from"), To: number(r, "to")}
	if page.Iterations, err = s.daemon.KB.Iterations(); err != nil {
		return nil, err
	}
	slices.Reverse(page.Iterations)
	// Unless told, start before the last iteration that changed anything.
	last := slices.IndexFunc(page.Iterations, func(it kb.Iteration) bool { return it.Promoted+it.Demoted > 0 })
	if r.FormValue("from") == "" && last >= 0 && last+1 < len(page.Iterations) {
		page.From = page.Iterations[last+1].Number
	}
	if page.To != 0 && page.From > page.To {
		page.From, page.To = page.To, page.From
	}
	page.differenceWindow, err = s.difference(r.Context(), &differenceRequest{page.From, page.To, r.FormValue("predicate"), window(r)})
	return page, err
}
