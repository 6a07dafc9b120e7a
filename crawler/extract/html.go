package extract

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"nell/corpus"
)

var metadata = cascadia.MustCompile("html, title, base, meta, link, script")

// maxLinkBytes is about how much of a link's text is kept.
const maxLinkBytes = 100

// Page is a parsed HTML page.
type Page struct {
	// Base, Canonical and Refresh are addresses as the page spells them, or empty.
	Base, Canonical, Refresh string
	// Meta holds the content of <meta> elements by name, in lower case. Several
	// of one name are joined by commas.
	Meta map[string]string

	url, title, lang string
	tree             *goquery.Document
	linkedData       []string
	scripts          int
}

// Link is an address as a page spells it, and the words that lead to it.
type Link struct{ Href, Text string }

// ParsePage parses HTML.
func ParsePage(in Input) (*Page, error) {
	body, err := in.Decoded()
	if err != nil {
		return nil, err
	}
	return parsePage(in.URL, body)
}

func parsePage(url string, body []byte) (*Page, error) {
	tags := bytes.Count(body, []byte("<"))
	if tags > MaxParts {
		tags -= bytes.Count(body, []byte("</"))
	}
	if err := checkParts(tags, "tags"); err != nil {
		return nil, err
	}
	tree, err := goquery.NewDocumentFromReader(bytes.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("parse HTML: %w", err)
	}
	p := &Page{url: url, tree: tree, Meta: map[string]string{}}
	for _, s := range tree.FindMatcher(metadata).EachIter() {
		switch n := s.Get(0); {
		case n.DataAtom == atom.Html:
			p.lang = attribute(n, "lang")
		case n.DataAtom == atom.Title && p.title == "" && n.Namespace == "":
			p.title = oneLine(s.Text())
		case n.DataAtom == atom.Base && p.Base == "":
			p.Base = attribute(n, "href")
		case n.DataAtom == atom.Link && strings.EqualFold(attribute(n, "rel"), "canonical"):
			p.Canonical = attribute(n, "href")
		case n.DataAtom == atom.Script && strings.EqualFold(attribute(n, "type"), "application/ld+json"):
			p.linkedData = append(p.linkedData, s.Text())
		case n.DataAtom == atom.Script:
			p.scripts++
		case n.DataAtom == atom.Meta:
			p.addMeta(n)
		}
	}
	return p, nil
}

func (p *Page) addMeta(n *html.Node) {
	value := attribute(n, "content")
	if strings.EqualFold(attribute(n, "http-equiv"), "refresh") {
		if _, target, ok := strings.Cut(value, "="); ok {
			p.Refresh = strings.Trim(target, `'" `)
		}
	}
	name := strings.ToLower(cmp.Or(attribute(n, "name"), attribute(n, "property")))
	if earlier := p.Meta[name]; earlier != "" && len(earlier) < 1000 {
		value = earlier + "," + value
	}
	if name != "" {
		p.Meta[name] = value
	}
}

// Links returns the page's links, but for those marked nofollow.
func (p *Page) Links() []Link {
	var links []Link
	var text textBuffer
	for n := range p.tree.Get(0).Descendants() {
		if n.DataAtom != atom.A && n.DataAtom != atom.Area && n.DataAtom != atom.Frame {
			continue
		}
		href := cmp.Or(attribute(n, "href"), attribute(n, "src"))
		if href == "" || href[0] == '#' || strings.Contains(strings.ToLower(attribute(n, "rel")), "nofollow") {
			continue
		}
		text.bytes = text.bytes[:0]
		for d := range n.Descendants() {
			if len(text.bytes) > maxLinkBytes {
				break
			} else if d.Type == html.TextNode {
				text.write(d.Data)
			}
		}
		links = append(links, Link{href, string(text.bytes)})
	}
	return links
}

// Document returns what the page says.
func (p *Page) Document() (corpus.Document, error) {
	blocks, err := cutBlocks(p.tree.Get(0))
	if err != nil {
		return corpus.Document{}, err
	}
	d := compose(blocks)
	d.URL, d.Title = p.url, pageTitle(p.title, p.url, blocks)
	for _, name := range []string{"article:published_time", "date", "dc.date", "dcterms.created", "dc.date.issued"} {
		if d.Date.IsZero() {
			d.Date = ParseDate(p.Meta[name])
		}
	}
	p.addSchema(&d)
	if d, err = checked(d, p.lang); errors.Is(err, errEmpty) && p.scripts > 0 {
		err = fmt.Errorf("%w; scripts may fill it in, and NELL runs none", err)
	}
	return d, err
}

// HTML reads a web page.
func HTML(in Input) (corpus.Document, error) {
	p, err := ParsePage(in)
	if err != nil {
		return corpus.Document{}, err
	}
	return p.Document()
}
