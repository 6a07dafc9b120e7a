package web

import (
	"net/http"
	"net/url"
	"strings"
)

type signInPage struct {
	// Next is where to go afterwards.
	Next     string
	Rejected bool
}

func (s *server) signInRoutes() {
	s.mux.HandleFunc("GET /signin", func(w http.ResponseWriter, r *http.Request) {
		s.render(w, r, http.StatusOK, "signin", signInPage{Next: r.FormValue("next")})
	})
	s.mux.HandleFunc("POST /signin", func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, 16<<10)
		s.signIn(w, r, r.PostFormValue("token"), r.PostFormValue("next"))
	})
	s.mux.HandleFunc("POST /signout", func(w http.ResponseWriter, r *http.Request) {
		cookie := s.access.session(r)
		cookie.Value, cookie.MaxAge = "", -1
		http.SetCookie(w, cookie)
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
}

// signIn trades the token for a cookie, and leaves it out of the address bar.
func (s *server) signIn(w http.ResponseWriter, r *http.Request, token, next string) {
	if !s.access.accepts(token) {
		s.render(w, r, http.StatusUnauthorized, "signin", signInPage{Next: next, Rejected: true})
		return
	}
	http.SetCookie(w, s.access.session(r))
	http.Redirect(w, r, localPath(next), http.StatusSeeOther)
}

// localPath returns next if it is a page of this server, and otherwise home.
func localPath(next string) string {
	u, err := url.Parse(next)
	if err != nil || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.Contains(u.Path, `\`) {
		return "/"
	}
	return next
}
