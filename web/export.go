package web

import (
	"context"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"nell/daemon"
	"nell/kb/export"
)

type exportRequest struct {
	Format        string   `query:"format" default:"tsv" doc:"One of the names from /export/formats."`
	Predicates    []string `query:"predicate" doc:"Categories and relations, with commas between; all if absent."`
	MinConfidence float64  `query:"min_confidence" minimum:"0" maximum:"1"`
	Candidates    bool     `query:"candidates"`
	NoSeeds       bool     `query:"no_seeds" doc:"Leave out the ontology's seeds."`
	Base          string   `query:"base" doc:"The start of the IRIs in the RDF formats."`
	Gzip          bool     `query:"gzip"`
	AsOf
}

type formatList struct {
	Formats []export.Format `json:"formats"`
}

type exportPage struct {
	formatList
	Predicates []daemon.Predicate
	// OnTrial counts the beliefs that no export holds.
	OnTrial int
}

func init() {
	extend(func(s *server) {
		s.link(reader, 210, "Export", "/export")
		s.page(reader, "/export", "export", func(*http.Request) (any, error) {
			predicates, err := s.daemon.Predicates()
			if err != nil {
				return nil, err
			}
			onTrial, err := s.daemon.BeliefsOnTrial()
			return exportPage{formatList{export.Formats}, predicates, onTrial}, err
		})
		endpoint(s, reader, "GET /export/formats", "List the formats of an export",
			func(context.Context, *struct{}) (formatList, error) { return formatList{export.Formats}, nil })
		huma.Register(s.api, operation(reader, "GET /export", "Download a consistent snapshot of the beliefs"),
			func(_ context.Context, in *exportRequest) (*huma.StreamResponse, error) {
				return &huma.StreamResponse{Body: func(ctx huma.Context) { s.export(ctx, in) }}, nil
			})
	})
}

func (s *server) export(ctx huma.Context, in *exportRequest) {
	r, w := humago.Unwrap(ctx)
	format, err := export.Lookup(in.Format)
	if err != nil {
		writeProblem(w, s.problem(r.Context(), err))
		return
	}
	options := daemon.ExportOptions{Format: in.Format, MinConfidence: in.MinConfidence, Candidates: in.Candidates, NoSeeds: in.NoSeeds, Base: in.Base, At: in.At, Gzip: in.Gzip}
	for _, name := range in.Predicates {
		if name = strings.TrimSpace(name); name != "" {
			options.Predicates = append(options.Predicates, name)
		}
	}
	out := &download{w: w, name: "beliefs" + format.Extension, mediaType: format.MediaType}
	if in.Gzip {
		out.name, out.mediaType = out.name+".gz", "application/gzip"
	}
	switch err := s.daemon.Export(r.Context(), out, options); {
	case err == nil:
		out.begin()
	case out.begun:
		panic(http.ErrAbortHandler) // breaks the connection, so that a part cannot pass for the whole
	default:
		writeProblem(w, s.problem(r.Context(), err))
	}
}

// download becomes an attachment with its first byte, so that an error before
// that is still an ordinary answer.
type download struct {
	w               http.ResponseWriter
	name, mediaType string
	begun           bool
}

// stallLimit ends a download that nobody reads, because its snapshot keeps the
// store from reusing pages.
const stallLimit = time.Minute

func (d *download) begin() {
	if !d.begun {
		d.begun = true
		d.w.Header().Set("Content-Type", d.mediaType)
		d.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": d.name}))
	}
}

func (d *download) Write(p []byte) (int, error) {
	d.begin()
	_ = http.NewResponseController(d.w).SetWriteDeadline(time.Now().Add(stallLimit)) // not every writer has one
	return d.w.Write(p)
}
