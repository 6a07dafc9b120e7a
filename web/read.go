package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"nell/daemon"
)

// maxPublicReadBytes is what anyone may have read, where the beliefs are published.
const maxPublicReadBytes = 32 << 10

// ReadArguments are those of the API, the page and the tool. Huma needs them exported.
type ReadArguments struct {
	Text     string `json:"text,omitempty" doc:"Give this or url." jsonschema:"the text to read; give this or url"`
	URL      string `json:"url,omitempty" maxLength:"2000" jsonschema:"a public page to read"`
	Title    string `json:"title,omitempty" maxLength:"500" doc:"What the text is about." jsonschema:"what the text is about, if it does not say"`
	Pipeline string `json:"pipeline,omitempty" maxLength:"200" doc:"Components to use, between commas." jsonschema:"components to use, between commas; best left out"`
	Only     string `json:"only,omitempty" maxLength:"200" doc:"A component to run alone." jsonschema:"a component to run alone; best left out"`
}

type readBody struct {
	ReadArguments
	Accept bool   `json:"accept,omitempty" doc:"Believe the new statements, as verdicts. It needs the token."`
	Who    string `json:"who,omitempty" maxLength:"200"`
}

// request grants what the role allows: pages to an insider, and private hosts to the trainer.
func (in ReadArguments) request(granted role) (daemon.ReadRequest, error) {
	request := daemon.ReadRequest{Text: in.Text, URL: in.URL, Title: in.Title, Pipeline: in.Pipeline, Only: in.Only, Named: granted == trainer}
	if granted >= insider {
		return request, nil
	}
	if request.MaxBytes = maxPublicReadBytes; in.URL != "" {
		return request, errNeedsToken
	}
	return request, nil
}

// answerTool reads for an assistant, which may have been told anything by a text,
// and so never reaches a private host. Without a role, it has the data folder itself.
func (in ReadArguments) answerTool(ctx context.Context, d *daemon.Daemon) (any, error) {
	granted, overHTTP := ctx.Value(roleKey{}).(role)
	if !overHTTP {
		granted = insider
	}
	request, err := in.request(min(granted, insider))
	if err != nil {
		return nil, err
	}
	reading, err := d.Understand(ctx, request)
	if err != nil {
		return nil, err
	}
	// The text and its mentions would only fill the assistant's context.
	statements, unlinked := reading.Statements, reading.Unlinked()
	answer := map[string]any{
		"stances": reading.Stances(), "statements": statements[:min(len(statements), maxToolRows)], "unlinked_triples": unlinked[:min(len(unlinked), maxToolRows)],
	}
	if in.Only != "" {
		answer["mentions"] = reading.Mentions[:min(len(reading.Mentions), maxToolRows)]
	}
	return answer, nil
}

func init() {
	extend(func(s *server) {
		s.link(reader, 25, "Read", "/read")
		s.page(reader, "/read", "read", func(*http.Request) (any, error) { return s.newReadPage(ReadArguments{}), nil })
		s.mux.Handle("POST /read", require(reader, http.HandlerFunc(s.readForm)))
		endpoint(s, reader, "POST /read", "Read a text, and answer each statement", s.read)
		endpoint(s, reader, "GET /read/components", "List the reader's components and pipelines",
			func(ctx context.Context, _ *struct{}) (daemon.ReaderInfo, error) { return s.daemon.ReaderInfo(ctx) })
		huma.Register(s.api, operation(reader, "POST /read/triples", "Download a text's triples as CSV"),
			func(ctx context.Context, in *struct{ Body ReadArguments }) (*huma.StreamResponse, error) {
				request, err := in.Body.request(roleOf(ctx))
				return &huma.StreamResponse{Body: func(ctx huma.Context) {
					r, w := humago.Unwrap(ctx)
					if err := s.sendTriples(ctx.Context(), w, request); err != nil {
						writeProblem(w, s.problem(r.Context(), err))
					}
				}}, err
			})
	})
}

func (s *server) read(ctx context.Context, in *struct{ Body readBody }) (*daemon.Reading, error) {
	request, err := in.Body.request(roleOf(ctx))
	if request.Accept, request.Who = in.Body.Accept, in.Body.Who; err != nil || request.Accept && roleOf(ctx) < trainer {
		return nil, errNeedsToken
	}
	return s.daemon.Understand(ctx, request)
}

// sendTriples returns only an error that came before the first byte.
func (s *server) sendTriples(ctx context.Context, w http.ResponseWriter, request daemon.ReadRequest) error {
	out := &download{w: w, name: "triples.csv", mediaType: "text/csv; charset=utf-8"}
	err := s.daemon.WriteTriples(ctx, request, out)
	if err != nil && out.begun {
		panic(http.ErrAbortHandler) // so that a part cannot pass for the whole
	}
	return err
}

// readForm answers the page's own form, which changes nothing.
func (s *server) readForm(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	if err := r.ParseMultipartForm(maxBody); err != nil && !errors.Is(err, http.ErrNotMultipart) {
		s.fail(w, r, err)
		return
	}
	in := ReadArguments{Text: r.FormValue("text"), Title: r.FormValue("title"), Pipeline: r.FormValue("pipeline")}
	if address := onlyWord(in.Text); daemon.IsURL(address) {
		in.Text, in.URL = "", address
	}
	page := s.newReadPage(in)
	request, err := in.request(roleOf(r.Context()))
	request.Name = r.FormValue("source")
	if file, header, missing := r.FormFile("file"); missing == nil {
		defer file.Close()
		if request.Text, request.URL, request.File, request.Name = "", "", file, header.Filename; roleOf(r.Context()) < insider {
			err = errNeedsToken
		}
	}
	switch {
	case err != nil:
	case r.FormValue("csv") != "":
		if err = s.sendTriples(r.Context(), w, request); err == nil {
			return
		}
	default:
		page.Reading, err = s.daemon.Understand(r.Context(), request)
	}
	status := http.StatusOK
	if err != nil {
		problem := s.problem(r.Context(), err)
		page.Reading, page.Problem, status = nil, problem, problem.GetStatus()
		page.Form.Text = cmp.Or(in.Text, in.URL)
	}
	s.render(w, r, status, "read", page)
}
