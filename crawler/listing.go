package crawler

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mmcdole/gofeed"
	"golang.org/x/net/html/charset"

	"nell/crawler/extract"
	"nell/kb"
)

// listed is an address in a sitemap, a feed, a list or a search's results.
type listed struct {
	href    string
	role    kb.Role
	changed time.Time
}

// parseListing returns the role and entries of a sitemap, a feed or a list of
// URLs. The role is empty if the body is none of them.
func parseListing(in extract.Input) (kb.Role, []listed, error) {
	switch rootElement(in.Body) {
	case "urlset", "sitemapindex":
		entries, err := parseSitemap(in.Body)
		return kb.RoleSitemap, entries, err
	case "rss", "feed", "RDF":
		entries, err := parseFeed(in.Body)
		return kb.RoleFeed, entries, err
	}
	if entries, isList := parseURLList(in); isList {
		return kb.RoleFeed, entries, nil
	}
	return "", nil, nil
}

func newXMLDecoder(body []byte) *xml.Decoder {
	decoder := xml.NewDecoder(bytes.NewReader(body))
	// Sitemaps are often written with a bare "&".
	decoder.CharsetReader, decoder.Strict = charset.NewReaderLabel, false
	return decoder
}

func rootElement(body []byte) string {
	for decoder := newXMLDecoder(body[:min(len(body), 4096)]); ; {
		token, err := decoder.RawToken()
		if start, ok := token.(xml.StartElement); ok || err != nil {
			return start.Name.Local
		}
	}
}

// parseSitemap reads the protocol of sitemaps.org: a set of URLs, or an index of sitemaps.
func parseSitemap(body []byte) (entries []listed, err error) {
	type entry struct {
		Address string `xml:"loc"`
		Changed string `xml:"lastmod"`
	}
	var sitemap struct {
		Pages    []entry `xml:"url"`
		Sitemaps []entry `xml:"sitemap"`
	}
	if err := newXMLDecoder(body).Decode(&sitemap); err != nil {
		return nil, fmt.Errorf("parse the sitemap: %w", err)
	}
	for i, e := range slices.Concat(sitemap.Sitemaps, sitemap.Pages) {
		role := kb.RoleLeaf
		if i < len(sitemap.Sitemaps) {
			role = kb.RoleSitemap
		}
		changed, err := time.Parse(time.RFC3339, strings.TrimSpace(e.Changed))
		if err != nil {
			changed = extract.ParseDate(e.Changed)
		}
		entries = append(entries, listed{e.Address, role, changed})
	}
	return entries, nil
}

func parseFeed(body []byte) (entries []listed, err error) {
	// The feed parser recurses without a limit.
	for depth, decoder := 0, newXMLDecoder(body); err == nil; {
		var token xml.Token
		switch token, err = decoder.Token(); token.(type) {
		case xml.StartElement:
			if depth++; depth > extract.MaxNesting {
				return nil, extract.ErrTooDeep
			}
		case xml.EndElement:
			depth--
		}
	}
	feed, err := gofeed.NewParser().Parse(bytes.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("parse the feed: %w", err)
	}
	for _, item := range feed.Items {
		if item.Link != "" || isURL(item.GUID) {
			changed := cmp.Or(item.UpdatedParsed, item.PublishedParsed, &time.Time{})
			entries = append(entries, listed{cmp.Or(item.Link, item.GUID), kb.RoleLeaf, *changed})
		}
	}
	return entries, nil
}
