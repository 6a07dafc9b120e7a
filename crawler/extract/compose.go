package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"nell/corpus"
)

// maxValueBlocks bounds the blocks that one label is taken to govern.
const maxValueBlocks = 40

// composer sends each block to the prose, a list, a table or a field.
type composer struct {
	doc   corpus.Document
	prose []string
	said  map[string]bool
	lists lister
	// frame is that of the block in hand, and headings the latest heading in each.
	frame    int
	headings map[int]string
	// label is the block before, if it is short enough to name what follows it.
	label *block
}

// compose makes a document of blocks, but for its URL, title and date.
func compose(blocks []block) corpus.Document {
	c := &composer{said: map[string]bool{}, headings: map[int]string{}}
	for len(blocks) > 0 {
		blocks = blocks[c.take(blocks):]
	}
	c.lists.finish(&c.doc)
	c.doc.Text = strings.Join(c.prose, "\n")
	return c.doc
}

// headingOf returns what names the list or table that b begins.
func (c *composer) headingOf(b *block) string {
	// An item names only the list inside it.
	if l := c.label; l != nil && (l.node.DataAtom != atom.Li && l.node.DataAtom != atom.Option || b.node != l.node && isWithin(b.node, l.node)) {
		return strings.TrimRight(l.text, ": ")
	}
	return c.headings[b.frame]
}

// take places the first block, or the first few, and returns how many.
func (c *composer) take(blocks []block) int {
	b := &blocks[0]
	label := c.headingOf(b)
	c.label, c.frame = nil, b.frame
	switch {
	case b.table != nil:
		c.addTable(b.table, label)
		return 1
	case b.fields != nil:
		c.addFields(b.fields)
		return 1
	}
	if n := c.takeField(blocks); n > 0 {
		return n
	}
	text := strings.ReplaceAll(b.text, "\n", " ")
	switch tag := b.node.DataAtom; {
	case headingLevel(b.node) > 0 || tag == atom.Th || tag == atom.Caption || tag == atom.Legend || tag == atom.Summary:
		c.headings[b.frame] = text
		c.lists.section++
	case strings.Count(b.text, "\n") >= minListItems-1 && c.lists.addLines(b, label):
	case isSentence(text) && (b.linked() < 0.5 || endsSentence(text) && b.linked() < 0.9):
		c.addProse(text)
	case len(b.links) >= minListItems && c.lists.addLinks(b, label):
	default:
		// The last item of a list is no label for what follows it.
		if first := c.lists.add(b, label); isLabel(b.text) && (first || b.node.DataAtom == atom.Li || strings.HasSuffix(text, ":") || b.lead == len(text)) {
			c.label = b
		}
	}
	return 1
}

// takeField reads a label and its value: in one block, or in a block that is
// only a label and those after it. It returns how many blocks it used.
func (c *composer) takeField(blocks []block) int {
	b := &blocks[0]
	label, value, ok := cutLabel(b.text)
	if b.node.DataAtom == atom.Dt && isLabel(b.text) {
		label, value, ok = strings.TrimRight(b.text, ": "), "", true
	}
	// A margin says nothing about the page's subject.
	if !ok || b.frame != 0 {
		return 0
	}
	if value != "" {
		// Only markup tells a label from the start of a sentence or a headline.
		if b.lead < len(label) || b.lead > len(label)+2 || headingLevel(b.node) > 0 || b.node.DataAtom == atom.Li && len(b.links) > 0 && b.links[0].start == 0 {
			return 0
		}
		c.addFields(labelledLines("", b.text))
		return 1
	}
	lines, used := valueLines(b, blocks[1:])
	if len(lines) == 0 {
		return 0
	}
	c.addFields(labelledLines(label, strings.Join(lines, "\n")))
	return 1 + used
}

// valueLines returns the texts of the blocks that a label governs: those within
// its parent, up to the next label, heading, table or list.
func valueLines(label *block, after []block) (lines []string, used int) {
	scope, kind := label.node.Parent, step(label.node)
	for i := range after[:min(len(after), maxValueBlocks)] {
		b := &after[i]
		tag := b.node.DataAtom
		if b.text == "" || headingLevel(b.node) > 0 || tag == atom.Option || tag == atom.Label || tag == atom.Dt || tag == atom.Th || !isWithin(b.node, scope) {
			break
		}
		if b.frame != 0 {
			continue
		}
		if label.node.DataAtom == atom.Dt {
			lines, used = append(lines, b.text), i+1
			continue
		}
		_, value, labelled := cutLabel(b.text)
		alike := step(b.node) == kind
		if tag == atom.Li || labelled && alike || alike && i > 0 || labelled && value == "" && !startsLower(b.text) {
			break
		}
		lines, used = append(lines, b.text), i+1
	}
	return lines, used
}

func isWithin(n, ancestor *html.Node) bool {
	for ; n != nil; n = n.Parent {
		if n == ancestor {
			return true
		}
	}
	return false
}

func (c *composer) addFields(fields []corpus.Field) {
	for _, f := range fields {
		if f.Value = strings.TrimRight(c.withoutProse(f.Value), " ,;|•▪·"); f.Value != "" && f.Label != "" && c.frame == 0 {
			c.doc.Fields = append(c.doc.Fields, f)
		}
	}
}

func (c *composer) addTable(t *corpus.Table, heading string) {
	for _, row := range t.Rows {
		for i := range row {
			row[i] = c.withoutProse(row[i])
		}
	}
	if t.Heading == "" {
		t.Heading = heading
	}
	addTable(&c.doc, t)
}

// withoutProse moves the passages of a cell or value to the prose, and returns the rest.
func (c *composer) withoutProse(value string) string {
	if len(value) < 2*maxItemWords {
		return value
	}
	var rest []string
	for line := range strings.SplitSeq(value, "\n") {
		if isPassage(line) {
			c.addProse(line)
		} else {
			rest = append(rest, line)
		}
	}
	return strings.Join(rest, "\n")
}

// addProse adds a passage of the main part, unless the page has said it before.
func (c *composer) addProse(text string) {
	if c.frame == 0 && !c.said[text] {
		c.said[text] = true
		c.prose = append(c.prose, text)
	}
}
