// Package web serves the belief browser, the trainer's console, the JSON API and
// the MCP tools, all from the binary.
//
// It holds no logic of its own: each page and endpoint calls an operation of
// package daemon. Pages are rendered on the server and read without JavaScript;
// every change goes through the JSON API. A subject has one file, which
// registers its pages, endpoints and menu entries through extend.
package web

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/danielgtaylor/huma/v2"

	"nell/daemon"
)

//go:embed static templates
var assets embed.FS

type server struct {
	daemon    *daemon.Daemon
	access    Access
	mux       *router
	api       huma.API
	templates map[string]*template.Template
	menu      []menuItem
}

var extensions []func(*server)

// extend is called from init, with a function that adds routes to each server.
func extend(register func(*server)) { extensions = append(extensions, register) }

// New returns the handler of the pages, /api/v1 and /mcp.
func New(d *daemon.Daemon, access Access) http.Handler { return access.admit(newServer(d, access).mux) }

// Routes lists what New serves, as patterns of http.ServeMux.
func Routes(d *daemon.Daemon) []string { return newServer(d, Access{}).mux.patterns }

// router is a ServeMux that remembers its patterns.
type router struct {
	http.ServeMux
	patterns []string
}

func (r *router) Handle(pattern string, handler http.Handler) {
	r.patterns = append(r.patterns, pattern)
	r.ServeMux.Handle(pattern, handler)
}

func (r *router) HandleFunc(pattern string, handler func(http.ResponseWriter, *http.Request)) {
	r.Handle(pattern, http.HandlerFunc(handler))
}

func newServer(d *daemon.Daemon, access Access) *server {
	s := &server{daemon: d, access: access, mux: &router{}}
	s.api, s.templates = newAPI(s.mux), s.parseTemplates()
	s.staticRoutes()
	s.signInRoutes()
	for _, register := range extensions {
		register(s)
	}
	s.mux.HandleFunc("/", s.unrouted)
	return s
}

func (s *server) staticRoutes() {
	files, _ := fs.Glob(assets, "static/*")
	for _, name := range files {
		data, _ := assets.ReadFile(name)
		tag := fmt.Sprintf(`"%x"`, xxhash.Sum64(data))
		s.mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "no-cache")
			w.Header().Set("ETag", tag)
			http.ServeContent(w, r, path.Base(name), time.Time{}, bytes.NewReader(data))
		})
	}
}

func (s *server) unrouted(w http.ResponseWriter, r *http.Request) {
	if !strings.HasPrefix(r.URL.Path, "/api/") {
		s.fail(w, r, huma.Error404NotFound("There is no such page."))
		return
	}
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		other := *r
		other.Method = method
		if _, pattern := s.mux.Handler(&other); pattern != "/" {
			w.Header().Add("Allow", method)
		}
	}
	if allowed := w.Header()["Allow"]; len(allowed) > 0 {
		writeProblem(w, huma.Error405MethodNotAllowed("this path takes "+strings.Join(allowed, " or ")))
		return
	}
	writeProblem(w, huma.Error404NotFound("there is no such operation: "+apiRoot+"/openapi.json lists them"))
}
