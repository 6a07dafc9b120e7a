package web

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"nell/daemon"
	"nell/taxonomy"
)

type taxonomyRequest struct {
	Format string `query:"format" default:"json" enum:"json,csv,svg,html,txt"`
	Terms  int    `query:"terms" default:"1000" minimum:"10" maximum:"20000" doc:"How many of the most frequent words and phrases to arrange."`
}

type taxonomyPage struct {
	// It has no tree if there is too little text.
	daemon.TaxonomyView
	Terms int
}

func (p taxonomyPage) waiting() bool { return p.Building && p.Taxonomy == nil }

func init() {
	extend(func(s *server) {
		s.link(insider, 40, "Taxonomy", "/taxonomy")
		s.page(insider, "/taxonomy", "taxonomy", s.taxonomy)
		s.mux.HandleFunc("GET /static/dendrogram.js", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
			_, _ = io.WriteString(w, taxonomy.Script) // the client has gone
		})
		huma.Register(s.api, operation(insider, "GET /taxonomy", "Download a tree of the corpus's words and phrases"), s.downloadTaxonomy)
	})
}

func (s *server) taxonomy(r *http.Request) (_ any, err error) {
	page := taxonomyPage{Terms: min(max(cmp.Or(number(r, "terms"), taxonomy.DefaultTerms), taxonomy.MinTerms), taxonomy.MaxTerms)}
	rebuild := r.FormValue("terms") != ""
	if page.TaxonomyView, err = s.daemon.ViewTaxonomy(r.Context(), page.Terms, rebuild); errors.Is(err, taxonomy.ErrTooLittle) {
		err = nil
	}
	return page, err
}

func (s *server) downloadTaxonomy(ctx context.Context, in *taxonomyRequest) (*huma.StreamResponse, error) {
	format, err := taxonomy.Lookup(in.Format)
	if err != nil {
		return nil, s.problem(ctx, err)
	}
	tree, err := s.daemon.Taxonomy(ctx, in.Terms)
	if err != nil {
		return nil, s.problem(ctx, err)
	}
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		_, w := humago.Unwrap(ctx)
		_ = format.Write(tree, &download{w: w, name: "taxonomy." + format.Name, mediaType: format.MediaType}) // the client has gone
	}}, nil
}
