package crawler

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"nell/corpus"
	"nell/crawler/extract"
	"nell/crawler/fetch"
	"nell/internal/bounded"
	"nell/kb"
)

// read takes the document and the links from a successful answer.
func (v *visit) read(ctx context.Context, address *url.URL, response fetch.Response) {
	in := extract.Input{URL: v.URL, ContentType: response.Header.Get("Content-Type"), Body: response.Body}
	if v.Role == kb.RoleSearch {
		v.readResults(address, in.Body)
		return
	}
	directives := robotsDirectives(response.Header.Values("X-Robots-Tag"))
	listing := ""
	v.result = resultOf(v.URL, func() (d corpus.Document, err error) {
		if in.Body, err = bounded.Unpacked(in.Body, extract.MaxBytes); err != nil {
			return d, err
		}
		if v.Depth == 0 || v.Role == kb.RoleSitemap {
			if listing, err = v.readListing(address, in); listing != "" || err != nil {
				return d, err
			}
		}
		if kind, _ := formatOf(in.ContentType, address.Path, in.Body); kind != htmlFormat {
			return extractBody(ctx, in, address.Path)
		}
		page, err := extract.ParsePage(in)
		if err != nil {
			return d, err
		}
		directives += robotsDirectives([]string{page.Meta["robots"], page.Meta[Token]})
		v.readLinks(address, page, !strings.Contains(directives, " nofollow ") && !strings.Contains(directives, " none "))
		return page.Document()
	})
	switch {
	case listing != "":
		v.result.Reason = listing
	case strings.Contains(directives, " noindex ") || strings.Contains(directives, " none "):
		v.end(kb.FateBlocked, "it is marked noindex")
	case v.result.Fate == kb.FateRead:
		v.print, v.wording = fingerprint(&v.result.Doc, v.print.Canonical), wording(&v.result.Doc)
	}
	v.keep = v.result.Fate == kb.FateFailed
}

// robotsDirectives returns those that apply to us, each between spaces. A header
// may be meant for one crawler: "otherbot: noindex, nofollow".
func robotsDirectives(values []string) (directives string) {
	for _, value := range values {
		ours := true
		for directive := range strings.SplitSeq(strings.ToLower(value), ",") {
			if name, rest, ok := strings.Cut(directive, ":"); ok {
				if name = strings.TrimSpace(name); strings.HasPrefix(name, "max-") || name == "unavailable_after" || strings.Contains(name, " ") {
					continue
				}
				ours, directive = name == Token, rest
			}
			if ours {
				directives += " " + directive + " "
			}
		}
	}
	return directives
}

func (v *visit) readLinks(address *url.URL, page *extract.Page, follow bool) {
	base := address
	if given, err := resolve(address, page.Base); err == nil {
		base = given
	}
	if canonical, err := resolve(base, page.Canonical); err == nil && page.Canonical != "" && canonical.String() != v.URL {
		v.print.Canonical = canonical.String()
	}
	if !follow || v.Role != kb.RolePage {
		return
	}
	seen := map[string]bool{"": true}
	for _, l := range append(page.Links(), extract.Link{Href: page.Canonical}, extract.Link{Href: page.Refresh}) {
		href, _, _ := strings.Cut(l.Href, "#")
		if seen[href] {
			continue
		}
		seen[href] = true
		if to, err := resolve(base, href); err == nil && !isMedia(to.Path) {
			v.found = append(v.found, foundLink{url: to.String(), text: l.Text, role: kb.RolePage})
		}
	}
}

// readListing reads a sitemap, a feed or a list, and describes it. It returns ""
// if the answer is none of them.
func (v *visit) readListing(address *url.URL, in extract.Input) (string, error) {
	role, entries, err := parseListing(in)
	if role == "" && v.Role != kb.RolePage {
		err = errors.New("it is not a sitemap, a feed or a list of URLs")
	}
	if role == "" || err != nil {
		return "", err
	}
	if v.Depth == 0 {
		v.Role = role
	}
	return v.list(address, entries), nil
}

func (v *visit) list(address *url.URL, entries []listed) string {
	for _, e := range entries {
		// A report can carry only a time that JSON can spell.
		if e.changed = e.changed.UTC(); e.changed.Year() < 0 || e.changed.Year() > 9999 {
			e.changed = time.Time{}
		}
		if to, err := resolve(address, e.href); err == nil && strings.TrimSpace(e.href) != "" {
			v.found = append(v.found, foundLink{url: to.String(), role: e.role, changed: e.changed})
		}
	}
	return fmt.Sprintf("it lists %d addresses", len(v.found))
}

func (v *visit) readResults(address *url.URL, body []byte) {
	service, _, _ := strings.Cut(v.service, "+")
	addresses, err := backends[service].results(body)
	if err != nil {
		v.result, v.outage = failure(v.URL, err), true
		return
	}
	var entries []listed
	for _, href := range addresses[:min(len(addresses), searchResults)] {
		entries = append(entries, listed{href: href, role: kb.RoleLeaf})
	}
	v.end(kb.FateRead, v.list(address, entries))
}
