package web

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"
)

// ask calls a handler directly, so that no address in these tests is dialled.
func ask(h http.Handler, route, body string, headers ...string) *httptest.ResponseRecorder {
	method, target, _ := strings.Cut(route, " ")
	r := httptest.NewRequest(method, target, strings.NewReader(body))
	r.Host = "127.0.0.1:8080"
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func listening(address string) net.Addr {
	return net.TCPAddrFromAddrPort(netip.MustParseAddrPort(address))
}

func TestWhoMayDoWhat(t *testing.T) {
	d := newSite(t).daemon
	local := New(d, Access{Token: testToken, Listen: listening("127.0.0.1:8080")})
	open := New(d, Access{Token: testToken, Listen: listening("[::]:8080")})
	published := New(d, Access{Token: testToken, Listen: listening("0.0.0.0:8080"), Publish: true})
	proxied := New(d, Access{Token: testToken, Listen: listening("127.0.0.1:8080"), Hosts: []string{"https://KB.example/"}})
	tokenless := New(d, Access{Listen: listening("0.0.0.0:8080")})
	const beliefs, judge, bearer = "GET /api/v1/beliefs", "POST /api/v1/verdicts", "Bearer " + testToken
	for name, c := range map[string]struct {
		server  http.Handler
		route   string
		headers []string
		want    int
	}{
		"loopback reads":               {local, "GET /sources", nil, 200},
		"by name":                      {local, beliefs, []string{"Host", "LocalHost.:9000"}, 200},
		"by IPv6":                      {local, beliefs, []string{"Host", "[::1]:8080"}, 200},
		"loopback does not change":     {local, judge, nil, 401},
		"nor with a wrong token":       {local, judge, []string{"Authorization", bearer + "x"}, 401},
		"the token changes":            {local, judge, []string{"Authorization", "bearer " + testToken}, 200},
		"a foreign name":               {local, beliefs, []string{"Host", "localhost.example", "Authorization", bearer}, 403},
		"a foreign address":            {local, beliefs, []string{"Host", "192.0.2.1"}, 403},
		"a cross-site change":          {local, judge, []string{"Authorization", bearer, "Origin", "https://other.example"}, 403},
		"one from another port":        {local, judge, []string{"Authorization", bearer, "Sec-Fetch-Site", "same-site"}, 403},
		"a cross-site read":            {local, beliefs, []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "script"}, 403},
		"a link from elsewhere":        {local, "GET /", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}, 200},
		"a proxy that was not named":   {local, beliefs, []string{"X-Forwarded-For", "192.0.2.1"}, 401},
		"elsewhere reading needs it":   {open, beliefs, nil, 401},
		"pages too":                    {open, "GET /entity?name=Lyon", nil, 401},
		"and the tools":                {open, "POST /mcp", nil, 401},
		"but not the style":            {open, "GET /static/style.css", nil, 200},
		"any address, with the token":  {open, beliefs, []string{"Host", "192.0.2.1:80", "Authorization", bearer}, 200},
		"but no foreign name":          {open, beliefs, []string{"Host", "other.example", "Authorization", bearer}, 403},
		"published":                    {published, beliefs, nil, 200},
		"published read-only":          {published, judge, nil, 401},
		"published without its paths":  {published, "GET /api/v1/status", nil, 401},
		"a named proxy needs it":       {proxied, beliefs, []string{"Host", "kb.example"}, 401},
		"even if it rewrites the host": {proxied, beliefs, nil, 401},
		"a named proxy with it":        {proxied, beliefs, []string{"Host", "kb.example", "Authorization", bearer}, 200},
		"an empty token is none":       {tokenless, judge, []string{"Authorization", "Bearer "}, 401},
	} {
		body := `{"judgements": [{"subject": "Lyon", "predicate": "is_a", "object": "city", "true": true}]}`
		if got := ask(c.server, c.route, body, c.headers...); got.Code != c.want {
			t.Errorf("%s: got %d, want %d: %.200s", name, got.Code, c.want, got.Body)
		}
	}
}

// This covers the operations that are added later, too.
func TestOnlyGetWorksWithoutTheToken(t *testing.T) {
	s := newSite(t)
	spec := call[struct{ Paths map[string]map[string]any }](s, "GET /openapi.json", nil)
	if len(spec.Paths) < 20 {
		t.Fatalf("the document has %d paths", len(spec.Paths))
	}
	closed := New(s.daemon, Access{Token: testToken, Listen: listening("0.0.0.0:8080")})
	for path, methods := range spec.Paths {
		for method := range methods {
			route, server := strings.ToUpper(method)+" "+strings.ReplaceAll(path, "{id}", "1"), s.Config.Handler
			// Reading a text changes nothing, unless it is asked to accept.
			if method == "get" || strings.HasPrefix(path, "/api/v1/read") {
				server = closed
			}
			if got := ask(server, route, "{}"); got.Code != http.StatusUnauthorized || got.Header().Get("WWW-Authenticate") == "" {
				t.Errorf("%s: %d", route, got.Code)
			}
		}
	}
}

func TestTheLinkSignsIn(t *testing.T) {
	access := Access{Token: testToken, Listen: listening("[::]:8080")}
	server := New(newSite(t).daemon, access)
	if access.Link() != "http://127.0.0.1:8080/?token="+testToken {
		t.Errorf("the link is %s", access.Link())
	}
	got := ask(server, "GET /review?token="+testToken+"&predicate=city", "")
	cookie := must(http.ParseSetCookie(got.Header().Get("Set-Cookie")))
	if got.Header().Get("Location") != "/review?predicate=city" || !cookie.HttpOnly || strings.Contains(cookie.Value, testToken) {
		t.Errorf("signing in gave %v", got.Header())
	}
	if got := ask(server, "GET /ontology/edit", "", "Cookie", cookie.Name+"="+cookie.Value); got.Code != http.StatusOK {
		t.Errorf("with the cookie: %d", got.Code)
	}
	if got := ask(server, "GET /?token=guess", "", "Cookie", cookie.Name+"=guess"); got.Code != http.StatusUnauthorized || got.Header().Get("Set-Cookie") != "" {
		t.Errorf("with a wrong token: %d %v", got.Code, got.Header())
	}
	for next, want := range map[string]string{
		"/audit?a=b": "/audit?a=b", "//other.example": "/", `/\other.example`: "/", "https://other.example": "/", "/\t/other.example": "/",
	} {
		form := url.Values{"token": {testToken + "\n"}, "next": {next}}.Encode()
		if got := ask(server, "POST /signin", form, "Content-Type", "application/x-www-form-urlencoded"); got.Header().Get("Location") != want {
			t.Errorf("next %q leads to %q", next, got.Header().Get("Location"))
		}
	}
}
