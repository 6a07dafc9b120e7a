package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"syscall"

	"github.com/danielgtaylor/huma/v2"

	"nell/daemon"
	"nell/kb"
)

var (
	errNeedsToken = huma.Error401Unauthorized("this needs the trainer's token: open the link that `nell run` printed, " +
		"or send the contents of the data folder's file `token` as Authorization: Bearer")
	errForeignHost = huma.Error403Forbidden("this server does not go by that host name: if it should, start it with --host NAME")
	errCrossSite   = huma.Error403Forbidden("requests from other sites are refused")
)

// badPaths are what the system says of a path that the trainer typed.
var badPaths = []syscall.Errno{syscall.ENOENT, syscall.ENOTDIR, syscall.EACCES, syscall.ENAMETOOLONG, syscall.EINVAL}

// problem gives an error its status. The daemon's own errors are about what was
// asked, and are written for the user. Faults of the store and of the system
// have types, and their details are for those who run it.
func (s *server) problem(ctx context.Context, err error) huma.StatusError {
	var known huma.StatusError
	var system syscall.Errno
	status := http.StatusBadRequest
	switch {
	case errors.As(err, &known):
		return known
	case errors.Is(err, daemon.ErrOntologyConflict):
		status = http.StatusConflict
	case errors.Is(err, kb.ErrNotFound):
		status = http.StatusNotFound
	case errors.As(err, new(*http.MaxBytesError)):
		status = http.StatusRequestEntityTooLarge
	case errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded):
		status = http.StatusServiceUnavailable
	case roleOf(ctx) == trainer && errors.As(err, &system) && slices.Contains(badPaths, system):
	case errors.Is(err, kb.ErrDamaged) || errors.As(err, &system):
		s.daemon.Log.Error().Err(err).Msg("a request failed")
		if status = http.StatusInternalServerError; roleOf(ctx) < insider {
			return huma.NewError(status, "the daemon failed: its log has the cause")
		}
	}
	return huma.NewError(status, err.Error())
}

// writeProblem answers in the API's format, RFC 9457, outside the API.
func writeProblem(w http.ResponseWriter, problem huma.StatusError) {
	w.Header().Set("Content-Type", "application/problem+json")
	writeStatus(w, problem.GetStatus())
	_ = json.NewEncoder(w).Encode(problem) // the client has gone
}

func writeStatus(w http.ResponseWriter, status int) {
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.WriteHeader(status)
}
