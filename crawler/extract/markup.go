package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// role is what an element's tag and attributes say about its content.
type role uint8

const (
	plain      role = iota
	unseen          // not shown, or no part of what the page says
	content         // the page's main part
	margin          // around the main part: its prose is dropped, its lists are kept
	navigation      // a margin whose tables hold links, not data
	infobox
)

// classRoles gives the role of the words that authors use in class names and ids.
var classRoles = map[string]role{
	"nav": navigation, "navbar": navigation, "navbox": navigation, "navigation": navigation, "menu": navigation,
	"breadcrumb": navigation, "breadcrumbs": navigation, "pagination": navigation,
	"footer": margin, "sidebar": margin, "cookie": margin, "cookies": margin, "consent": margin, "comments": margin,
	"advert": margin, "ads": margin, "promo": margin, "share": margin, "social": margin, "related": margin,
	"newsletter": margin, "modal": margin, "popup": margin, "copyright": margin, "disclaimer": margin,
	"hatnote": margin, "dablink": margin, "ambox": margin, "stub": margin, "login": margin, "signup": margin,
	"infobox": infobox,
}

// unseenClasses are whole class names: text for screen readers or sorting, and
// the apparatus of footnotes.
var unseenClasses = map[string]bool{
	"sr-only": true, "visually-hidden": true, "screen-reader-text": true, "sortkey": true, "mw-editsection": true,
	"reference": true, "references": true, "reflist": true, "refbegin": true, "citation": true, "footnote-ref": true,
	"footnote-backref": true, "toc": true, "headerlink": true, "noprint": true, "persondata": true,
}

func roleOf(n *html.Node) role {
	r := plain
	switch n.DataAtom {
	case atom.Head, atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Svg, atom.Math, atom.Iframe, atom.Object,
		atom.Button, atom.Textarea, atom.Rt, atom.Rp, atom.Del, atom.Title, atom.Noframes, atom.Noembed, atom.Audio, atom.Video, atom.Canvas:
		return unseen
	case atom.Html, atom.Body:
		return plain
	case atom.Main:
		return content
	case atom.Nav:
		return navigation
	case atom.Footer, atom.Aside, atom.Dialog:
		r = margin
	}
	for _, a := range n.Attr {
		switch a.Key {
		case "style":
			// A hidden block is usually a closed tab or fold, which a reader can open.
			if !isBlock(n) && strings.Contains(a.Val, "none") && strings.Contains(strings.ReplaceAll(a.Val, " ", ""), "display:none") {
				return unseen
			}
		case "hidden":
			if !isBlock(n) {
				return unseen
			}
		case "class", "id", "role":
			for name := range strings.FieldsSeq(a.Val) {
				if unseenClasses[name] && (!isBlock(n) || name != "reference" && name != "noprint") {
					return unseen
				}
				if isBlock(n) {
					for word := range strings.FieldsFuncSeq(name, func(c rune) bool { return c == '-' || c == '_' }) {
						r = max(r, classRoles[word])
					}
				}
			}
		}
	}
	return r
}

func isBlock(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Caption, atom.Center, atom.Datalist, atom.Dd,
		atom.Details, atom.Dialog, atom.Dir, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure,
		atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hgroup, atom.Hr,
		atom.Label, atom.Legend, atom.Li, atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.Optgroup, atom.Option, atom.P, atom.Pre,
		atom.Section, atom.Select, atom.Summary, atom.Table, atom.Tbody, atom.Td, atom.Tfoot, atom.Th, atom.Thead, atom.Tr, atom.Ul:
		return true
	}
	return false
}

// headingLevel returns 1 to 6 for a heading, and otherwise 0.
func headingLevel(n *html.Node) int {
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return int(n.Data[1] - '0')
	}
	return 0
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

// step is an element as one step of a selector: its tag and first class. A class
// that numbers or stripes its siblings would part them, and is left out.
func step(n *html.Node) string {
	for class := range strings.FieldsSeq(attribute(n, "class")) {
		if len(class) <= 30 && !strings.ContainsAny(class, "0123456789") &&
			!slices.Contains([]string{"odd", "even", "alt", "first", "last", "active", "selected", "current"}, class) {
			return n.Data + "." + class
		}
	}
	return n.Data
}

// selector describes n by its last few steps.
func selector(n *html.Node) string {
	var steps []string
	for ; n != nil && n.Type == html.ElementNode && n.DataAtom != atom.Body && len(steps) < 3; n = n.Parent {
		if n.DataAtom != atom.Tbody {
			steps = append(steps, step(n))
		}
	}
	slices.Reverse(steps)
	return strings.Join(steps, " > ")
}
