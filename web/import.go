package web

import (
	"context"
	"io"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"nell/daemon"
	"nell/importer"
	"nell/internal/bounded"
	"nell/kb"
)

type importRequest struct {
	Name          string `query:"name" required:"true" maxLength:"255" doc:"The file's name, by which the import can be withdrawn."`
	As            string `query:"as" enum:"facts,seeds,candidates" doc:"By default the format decides."`
	NewPredicates bool   `query:"new_predicates" doc:"Add the predicates that the ontology lacks."`
	DryRun        bool   `query:"dry_run" doc:"Check and count, and store nothing."`
	file          io.Reader
}

// Resolve takes the body as a stream. The importer limits one whose length is not declared.
func (r *importRequest) Resolve(ctx huma.Context) []error {
	if length, _ := strconv.ParseInt(ctx.Header("Content-Length"), 10, 64); length > importer.MaxBytes {
		return []error{huma.NewError(http.StatusRequestEntityTooLarge, bounded.TooLarge(importer.MaxBytes).Error()+": split it")}
	}
	r.file = ctx.BodyReader()
	return nil
}

type importList struct {
	Imports []kb.ImportSummary `json:"imports"`
}

func init() {
	extend(func(s *server) {
		s.link(insider, 205, "Import", "/import")
		s.page(insider, "/import", "import", func(r *http.Request) (any, error) { return s.imports(r.Context(), nil) })
		endpoint(s, insider, "GET /imports", "List the imports", s.imports)
		endpoint(s, trainer, "POST /imports", "Import the file in the body, all of it or nothing",
			func(ctx context.Context, in *importRequest) (daemon.ImportResult, error) {
				return s.daemon.Import(ctx, in.file, daemon.ImportOptions{Name: in.Name, As: in.As, NewPredicates: in.NewPredicates, DryRun: in.DryRun})
			})
		s.api.OpenAPI().Paths[apiRoot+"/imports"].Post.RequestBody = &huma.RequestBody{
			Content: map[string]*huma.MediaType{"application/octet-stream": {Schema: &huma.Schema{Type: "string", Format: "binary"}}},
		}
		endpoint(s, trainer, "DELETE /imports", "Withdraw the facts and candidates of an import",
			func(_ context.Context, in *nameRequest) (done, error) {
				return done{"Withdrawn. Its seeds and predicates stay in the ontology."}, s.daemon.RemoveImport(in.Name)
			})
	})
}

func (s *server) imports(context.Context, *struct{}) (importList, error) {
	imports, err := s.daemon.KB.Imports()
	return importList{append([]kb.ImportSummary{}, imports...)}, err
}
