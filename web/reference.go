package web

import (
	"maps"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"
)

func init() {
	extend(func(s *server) {
		s.link(reader, 290, "API", "/api")
		s.page(reader, "/api", "reference", s.reference)
	})
}

type documentedOperation struct {
	*huma.Operation
	// Fields are those of its JSON body.
	Fields map[string]*huma.Schema
}

// reference lists the operations of the OpenAPI document, by tag.
func (s *server) reference(*http.Request) (any, error) {
	spec, byTag := s.api.OpenAPI(), map[string][]documentedOperation{}
	for _, path := range slices.Sorted(maps.Keys(spec.Paths)) {
		item := spec.Paths[path]
		for _, op := range []*huma.Operation{item.Get, item.Post, item.Put, item.Patch, item.Delete} {
			if op == nil {
				continue
			}
			entry := documentedOperation{Operation: op}
			if op.RequestBody != nil && op.RequestBody.Content["application/json"] != nil {
				entry.Fields = spec.Components.Schemas.SchemaFromRef(op.RequestBody.Content["application/json"].Schema.Ref).Properties
			}
			byTag[op.Tags[0]] = append(byTag[op.Tags[0]], entry)
		}
	}
	return byTag, nil
}
