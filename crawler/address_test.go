package crawler

import (
	"net/url"
	"strings"
	"testing"

	"nell/kb"
)

func TestOneSpellingForEachAddress(t *testing.T) {
	base, _ := url.Parse("https://a.example/dir/page?old=1")
	for href, want := range map[string]string{
		"HTTP://B.Example:80":              "http://b.example/",
		"//b.example:443/x/../y#z":         "https://b.example/y",
		" ne\nxt ":                         "https://a.example/dir/next",
		`..\up`:                            "https://a.example/up",
		"%7euser/%c3%a9":                   "https://a.example/dir/~user/%C3%A9",
		"é":                                "https://a.example/dir/%C3%A9",
		"Queen_(band)":                     "https://a.example/dir/Queen_(band)",
		"a%2Fb":                            "https://a.example/dir/a%2Fb",
		"100%.html":                        "https://a.example/dir/100%25.html",
		"?sid=7&PHPSESSID=x&utm_medium=y":  "https://a.example/dir/page?sid=7",
		"?sid=0123456789abcdef0123456789a": "https://a.example/dir/page",
		"https://me:secret@bücher.example": "https://xn--bcher-kva.example/",
		"javascript:go()":                  "",
		"file:///notes.txt":                "",
		"http://":                          "",
	} {
		got := ""
		if u, err := resolve(base, href); err == nil {
			got = u.String()
		}
		if got != want {
			t.Errorf("%q is %q, want %q", href, got, want)
		}
	}
}

func TestLocate(t *testing.T) {
	for address, want := range map[string]string{
		"https://A.example":                                     "https://a.example/",
		"searxng+http://a.example:8888":                         "searxng+http://a.example:8888/search",
		"SearXNG+https://a.example/sx/search?x=1":               "searxng+https://a.example/sx/search?x=1",
		"mediawiki+https://a.example":                           "mediawiki+https://a.example/w/api.php",
		"mediawiki+https://a.example/wiki/api.php":              "mediawiki+https://a.example/wiki/api.php",
		"bing+https://a.example":                                "no search service",
		"ftp://a.example/":                                      "not an http",
		"https://me:secret@a.example/":                          "holds a login",
		"https://a.example/" + strings.Repeat("x", MaxURLBytes): "bytes long",
	} {
		got, _, err := Locate(address)
		if got != want && (err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret")) {
			t.Errorf("%.50s gave %q, %v; want %q", address, got, err, want)
		}
	}
}

func TestFilter(t *testing.T) {
	f := NewFilter(kb.SourceOptions{Include: []string{"/wiki/*é", "*.pdf$"}, Exclude: []string{"?print"}})
	for name, want := range map[string]bool{
		"https://a.example/wiki/Caf%C3%A9": true, "/home/a.pdf": true,
		"/home/a.pdf.bak": false, "/wiki/é?print=1": false, "/wiki/tea": false,
	} {
		if f.Allows(name) != want {
			t.Errorf("%s: allowed is not %v", name, want)
		}
	}
}

func FuzzResolve(f *testing.F) {
	f.Add("../a b?x=%zz&sid=1#top")
	f.Add("//пример.рф:8080/")
	f.Add("HTTP://[::1]:80/%2f;jsessionid=1")
	base, _ := url.Parse("https://a.example/dir/")
	f.Fuzz(func(t *testing.T, href string) {
		u, err := resolve(base, href)
		if err != nil {
			return
		}
		address := u.String()
		if again, err := url.Parse(address); err != nil || again.Host != u.Host || hostOf(address) != u.Host {
			t.Fatalf("%q became %q, whose host is not %q: %v", href, address, u.Host, err)
		}
		if _, target := originOf(address); !strings.HasPrefix(target, "/") {
			t.Fatalf("%q has the target %q", address, target)
		}
	})
}
