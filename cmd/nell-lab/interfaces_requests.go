package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"runtime"
	"slices"
	"strings"

	"nell/daemon"
	"nell/web"
)

// requestWay serves the pages, the API and MCP in this process, with no loop
// beside them. A first call is one on a folder that has just been opened.
type requestWay struct {
	dir, token string
	daemon     *daemon.Daemon
	handler    http.Handler
	// routes only matches a request with its pattern.
	routes http.ServeMux
}

func (w *requestWay) cool() (err error) {
	if err := w.close(); err != nil {
		return err
	}
	if w.daemon, err = daemon.Open(daemon.Options{Dir: w.dir}); err == nil {
		w.handler = web.New(w.daemon, web.Access{Token: w.token, Listen: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}})
	}
	runtime.GC()
	return err
}

func (w *requestWay) close() error {
	if w.daemon == nil {
		return nil
	}
	return w.daemon.Close()
}

func (w *requestWay) offered() ([]string, error) {
	if err := w.cool(); err != nil {
		return nil, err
	}
	names := slices.DeleteFunc(web.Routes(w.daemon), func(route string) bool {
		return route == "/" || route == "/mcp" || strings.HasPrefix(route, "GET /static/")
	})
	for _, route := range names {
		w.routes.Handle(route, http.NotFoundHandler())
	}
	var list struct {
		Result struct{ Tools []struct{ Name string } }
	}
	answer, _ := w.send(w.request("POST", "/mcp", `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`))
	err := json.Unmarshal(answer.Body.Bytes(), &list)
	for _, tool := range list.Result.Tools {
		names = append(names, "TOOL "+tool.Name)
	}
	return names, err
}

func (w *requestWay) call(line string, b blanks) (name string, took cost, err error) {
	method, rest, _ := strings.Cut(line, " ")
	target, body, _ := strings.Cut(rest, " ")
	escape := func(s string) string { quoted, _ := json.Marshal(s); return string(quoted[1 : len(quoted)-1]) }
	if body = b.fill(body, escape); method == "TOOL" {
		name, method, target, body = "TOOL "+target, "POST", "/mcp",
			fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": %q, "arguments": %s}}`, target, body)
	}
	request := w.request(method, b.fill(target, url.QueryEscape), body)
	if name == "" {
		_, name = w.routes.Handler(request)
	}
	answer, took := w.send(request)
	if text := answer.Body.String(); answer.Code >= http.StatusBadRequest ||
		target == "/mcp" && (strings.Contains(text, `"isError":true`) || !strings.Contains(text, `"result":`)) {
		err = errors.New(text)
	}
	if name == "POST /api/v1/ontology/declaration" && err == nil { // its removal needs the version
		var draft daemon.Draft
		err = json.Unmarshal(answer.Body.Bytes(), &draft)
		b["{version}"] = draft.Version
	}
	return name, took, err
}

func (w *requestWay) request(method, target, body string) *http.Request {
	request := httptest.NewRequest(method, "http://127.0.0.1"+target, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+w.token)
	request.Header.Set("Accept", "application/json, text/event-stream")
	if request.Header.Set("Content-Type", "application/json"); !strings.HasPrefix(body, "{") {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	return request
}

func (w *requestWay) send(request *http.Request) (*httptest.ResponseRecorder, cost) {
	answer, took := httptest.NewRecorder(), startCost()
	w.handler.ServeHTTP(answer, request)
	return answer, took()
}
