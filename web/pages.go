package web

import (
	"bytes"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
)

// pageSize is how many rows a page lists.
const pageSize = 40

// frame is what a template is given.
type frame struct {
	// Page is what its handler returned.
	Page any
	URL  *url.URL
	// Params are the URL's query parameters.
	Params                   url.Values
	Menu                     template.HTML
	Reader, Insider, Trainer bool
}

// With returns this page's address with some parameters changed, given as names
// and values. Paging starts again, unless they say otherwise.
func (f frame) With(pairs ...any) string {
	params := f.URL.Query()
	params.Del("after")
	return address(f.URL.EscapedPath(), params, pairs)
}

// parseTemplates gives each templates/NAME.html, which defines "title" and
// "main", the layout and the parts in templates/shared.
func (s *server) parseTemplates() map[string]*template.Template {
	shared := template.Must(template.New("").Funcs(s.functions()).ParseFS(assets, "templates/shared/*.html"))
	files, _ := fs.Glob(assets, "templates/*.html")
	pages := map[string]*template.Template{}
	for _, file := range files {
		pages[strings.TrimSuffix(path.Base(file), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(assets, file))
	}
	return pages
}

// A waiter is a page that loads itself again while it waits for background work.
type waiter interface{ waiting() bool }

// page serves templates/NAME.html at a path, with what load returns as .Page.
func (s *server) page(needed role, path, name string, load func(*http.Request) (any, error)) {
	s.mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
		if params := r.URL.Query(); params.Has("token") {
			s.signIn(w, r, params.Get("token"), address(r.URL.EscapedPath(), params, []any{"token", ""}))
			return
		}
		if roleOf(r.Context()) < needed {
			s.render(w, r, http.StatusUnauthorized, "signin", signInPage{Next: r.URL.RequestURI()})
			return
		}
		data, err := load(r)
		if err != nil {
			s.fail(w, r, err)
			return
		}
		if page, may := data.(waiter); may && page.waiting() {
			w.Header().Set("Refresh", "5")
		}
		s.render(w, r, http.StatusOK, name, data)
	})
}

func (s *server) fail(w http.ResponseWriter, r *http.Request, err error) {
	problem := s.problem(r.Context(), err)
	s.render(w, r, problem.GetStatus(), "error", problem)
}

func (s *server) render(w http.ResponseWriter, r *http.Request, status int, name string, data any) {
	granted := roleOf(r.Context())
	f := frame{
		Page: data, URL: r.URL, Params: r.URL.Query(),
		Reader: granted >= reader, Insider: granted >= insider, Trainer: granted == trainer,
		Menu: s.menuMarkup(granted, r.URL.Path),
	}
	page := bytes.NewBuffer(make([]byte, 0, 32<<10))
	if err := s.templates[name].ExecuteTemplate(page, "layout", f); err != nil {
		s.daemon.Log.Error().Err(err).Str("page", name).Msg("a page failed")
		http.Error(w, "The page failed: the daemon's log has the cause.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(page.Len()))
	writeStatus(w, status)
	_, _ = page.WriteTo(w) // the client has gone
}

// number reads a parameter of the page's own links. Nonsense counts as absent.
func number(r *http.Request, name string) int {
	n, _ := strconv.ParseUint(r.FormValue(name), 10, 30)
	return int(n)
}

// window is the part of a list that a page shows.
func window(r *http.Request) Window { return Window{Limit: pageSize, After: number(r, "after")} }
