package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"nell/corpus"
)

// lister groups short blocks that share their markup into lists.
type lister struct {
	lists []*corpus.List
	byKey map[listKey]*corpus.List
	// section counts headings: each parts the lists that have no element of their own.
	section int
}

type listKey struct {
	parent          *html.Node
	path            string
	section, column int
}

// add files a block with the others of its list element, or else with those of
// its section that have the same markup. It reports whether the block is the first of its kind.
func (l *lister) add(b *block, heading string) (first bool) {
	if !hasLetter(b.text) || wordCount(b.text) > minRunOnWords {
		return false
	}
	var key listKey
	if tag := b.node.DataAtom; tag == atom.Li || tag == atom.Option {
		key.parent = b.node.Parent
	} else if item := b.node.Parent; tag == atom.P && item.DataAtom == atom.Li && isFirstElement(b.node) {
		key.parent = item.Parent
	} else {
		key.path, key.section = selector(b.node), l.section
		for n := b.node.PrevSibling; tag == atom.Td && n != nil && key.column < maxColumns; n = n.PrevSibling {
			key.column++
		}
	}
	list := l.byKey[key]
	if list == nil {
		list = l.start(b, heading, "")
		if l.byKey == nil {
			l.byKey = map[listKey]*corpus.List{}
		}
		l.byKey[key] = list
		if b.node.DataAtom == atom.Option && isPrompt(b) {
			list.Heading = strings.Trim(b.text, "-–—.…:[]() ")
			return false
		}
	}
	item, _, _ := strings.Cut(b.text, "\n")
	list.Items = append(list.Items, item)
	return len(list.Items) == 1
}

func isFirstElement(n *html.Node) bool {
	return n.PrevSibling == nil || n.PrevSibling.PrevSibling == nil && n.PrevSibling.Type == html.TextNode
}

// isPrompt recognises a menu's first option, "Select a country", which names the rest.
func isPrompt(option *block) bool {
	text := strings.ToLower(option.text)
	return strings.Contains(text, "select") || strings.Contains(text, "choose") || text[0] == '-' ||
		slices.Contains(option.node.Attr, html.Attribute{Key: "value"})
}

func (l *lister) start(b *block, heading, suffix string) *corpus.List {
	list := &corpus.List{Heading: heading, Path: selector(b.node) + suffix}
	l.lists = append(l.lists, list)
	return list
}

// addLines makes a list of a block's lines, if they are items and not wrapped prose.
func (l *lister) addLines(b *block, heading string) bool {
	lines := strings.Split(b.text, "\n")
	for _, line := range lines {
		if wordCount(line) > maxItemWords || isSentence(line) {
			return false
		}
	}
	if label, value, ok := cutLabel(lines[0]); ok && value == "" {
		heading, lines = label, lines[1:]
	}
	l.start(b, heading, " > br").Items = lines
	return true
}

// addLinks makes a list of a block that is little but links: "Chad | Mali | Niger".
func (l *lister) addLinks(b *block, heading string) bool {
	if b.linked() < 0.6 || b.node.DataAtom == atom.Li && len(b.links) < 2*minListItems {
		return false
	}
	if label, _, ok := cutLabel(b.text); ok && b.links[0].start > len(label) {
		heading = label
	}
	list := l.start(b, heading, " > a")
	for _, link := range b.links {
		list.Items = append(list.Items, oneLine(b.text[link.start:link.end]))
	}
	return true
}

// finish adds the lists to d, each once.
func (l *lister) finish(d *corpus.Document) {
	seen := map[string]bool{}
	for _, list := range l.lists {
		if len(list.Items) < minListItems {
			continue
		}
		if key := strings.Join(list.Items, "\n"); !seen[key] {
			seen[key] = true
			addList(d, *list)
		}
	}
}

// addList adds a list to d without repeated items, as a table of two columns if
// nearly all its items are pairs, such as "Peru – Lima".
func addList(d *corpus.Document, list corpus.List) {
	var rows [][]string
	var items []string
	seen, pairs := make(map[string]bool, len(list.Items)), 0
	for _, item := range list.Items {
		if seen[item] || !hasLetter(item) {
			continue
		}
		seen[item] = true
		name, rest := cutPair(item)
		if rest != "" {
			pairs++
		}
		if rows = append(rows, []string{name, rest}); wordCount(name) <= maxItemWords {
			items = append(items, name)
		}
	}
	if pairs >= minListItems && pairs*4 >= len(rows)*3 {
		d.Tables = append(d.Tables, corpus.Table{Heading: list.Heading, Path: list.Path, Rows: rows})
	} else if list.Items = items; len(items) >= minListItems {
		d.Lists = append(d.Lists, list)
	}
}

func cutPair(item string) (name, rest string) {
	for _, separator := range []string{" – ", " — ", " - ", ": "} {
		if name, rest, ok := strings.Cut(item, separator); ok && strings.Count(name, "(") == strings.Count(name, ")") {
			return name, rest
		}
	}
	return item, ""
}
