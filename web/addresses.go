package web

import (
	"fmt"
	"net/url"
	"strings"

	"nell/kb"
)

// address sets parameters, given as names and values. An empty value removes one.
func address(path string, params url.Values, pairs []any) string {
	for i := 0; i+1 < len(pairs); i += 2 {
		if name, value := fmt.Sprint(pairs[i]), fmt.Sprint(pairs[i+1]); value == "" {
			params.Del(name)
		} else {
			params.Set(name, value)
		}
	}
	if len(params) == 0 {
		return path
	}
	return path + "?" + params.Encode()
}

// Names travel as parameters, because a path cannot hold ".." or "a//b".

func entityURL(name string) string { return "/entity?name=" + url.QueryEscape(name) }

func predicateURL(name string) string { return "/predicate?name=" + url.QueryEscape(name) }

func whyURL(f kb.Fact) string {
	return "/why?subject=" + url.QueryEscape(f.Subject.Name) + "&predicate=" + url.QueryEscape(f.Predicate) +
		"&object=" + url.QueryEscape(f.Object.Name)
}

// webURL returns an address if it is safe to link to, and otherwise nothing.
func webURL(address string) string {
	if u, err := url.Parse(address); err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https") {
		return address
	}
	return ""
}

// quoteURL makes a browser scroll to the start of the quote, with a text fragment.
func quoteURL(w kb.Witness) string {
	start := strings.Fields(w.Quote)
	if len(start) == 0 || strings.Contains(w.URL, "#") {
		return w.URL
	}
	fragment := url.QueryEscape(strings.Join(start[:min(len(start), 6)], " "))
	return w.URL + "#:~:text=" + strings.NewReplacer("+", "%20", "-", "%2D").Replace(fragment)
}

// origin says briefly where a document is: its host, or its file's name.
func origin(address string) string {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Opaque != "":
		return address
	case u.Host != "":
		return u.Host
	}
	return u.Path[strings.LastIndex(u.Path, "/")+1:]
}
