package web

import (
	"context"
	"path"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
)

const (
	apiRoot = "/api/v1"
	// maxBody has room for daemon.MaxJudgements of long names.
	maxBody = 8 << 20
)

func newAPI(mux humago.Mux) huma.API {
	config := huma.DefaultConfig("NELL", "1")
	config.Info.Description = "Read and steer a knowledge base whose every belief shows its evidence."
	config.OpenAPIPath = apiRoot + "/openapi"
	// The library's own documentation page loads remote scripts.
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	// A misspelt filter must not quietly select everything.
	config.RejectUnknownQueryParameters = true
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	return humago.New(mux, config)
}

// schemaName keeps apart the types of one name in different packages.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	if home := path.Base(t.PkgPath()); t.PkgPath() != "" && home != "kb" && home != "web" {
		return home + "." + name
	}
	return name
}

// endpoint adds an operation that answers in JSON. Its route is a method and a
// path below /api/v1, and In has huma's tags.
func endpoint[In, Out any](s *server, needed role, route, summary string, handle func(context.Context, *In) (Out, error)) {
	type response struct{ Body Out }
	huma.Register(s.api, operation(needed, route, summary), func(ctx context.Context, in *In) (*response, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, s.problem(ctx, err)
		}
		return &response{out}, nil
	})
}

func operation(needed role, route, summary string) huma.Operation {
	method, below, _ := strings.Cut(route, " ")
	op := huma.Operation{
		OperationID: huma.GenerateOperationID(method, below, &struct{}{}), Method: method, Path: apiRoot + below,
		Summary: summary, MaxBodyBytes: maxBody, Security: []map[string][]string{{"token": {}}},
		Tags: []string{map[role]string{reader: "Browse", insider: "Inspect", trainer: "Change"}[needed]},
	}
	if needed < trainer {
		op.Security = append(op.Security, map[string][]string{}) // optional
	}
	op.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		if _, w := humago.Unwrap(ctx); roleOf(ctx.Context()) < needed {
			writeProblem(w, errNeedsToken)
			return
		}
		next(ctx)
	}}
	return op
}

// done is the answer to a change that has nothing else to return.
type done struct {
	Message string `json:"message"`
}

// Window is embedded by the requests for a list that is paged by position.
type Window struct {
	Limit int `query:"limit" default:"100" minimum:"1" maximum:"1000"`
	After int `query:"after" minimum:"0" maximum:"1000000000" doc:"The next of the page before."`
}

// cut returns a window of a list, and where the next starts, or 0 at the end.
func cut[T any](list []T, w Window) (part []T, next int) {
	list = list[min(w.After, len(list)):]
	if len(list) > w.Limit {
		list, next = list[:w.Limit], w.After+w.Limit
	}
	return append([]T{}, list...), next
}
