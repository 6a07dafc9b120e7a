package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"nell/corpus"
)

// block is a stretch of text between two block boundaries, or a whole table.
type block struct {
	text  string     // with "\n" for each <br>
	node  *html.Node // the innermost block element around it
	lead  int        // bytes of text in an opening inline element, such as a bold label
	links []span
	frame int // the margin that it stands in, numbered from 1; 0 is the main part

	table  *corpus.Table
	fields []corpus.Field
}

type span struct{ start, end int }

// linked returns the share of the block's text that is in links.
func (b *block) linked() float64 {
	sum := 0
	for _, l := range b.links {
		sum += l.end - l.start
	}
	return float64(sum) / float64(len(b.text))
}

// walker cuts a tree into blocks.
type walker struct {
	blocks []block
	text   textBuffer
	open   block
	// flushes counts blocks ended, so that an inline element notices one inside it.
	flushes int

	frames       int
	inNavigation bool
	// inCell makes block boundaries line breaks.
	inCell bool
	// cells counts table cells.
	cells int
}

func cutBlocks(root *html.Node) ([]block, error) {
	w := &walker{open: block{node: root}}
	w.children(root)
	w.flush()
	if w.cells > MaxCells {
		return nil, errTooManyCells
	}
	unframeWrapper(w.blocks)
	return w.blocks, nil
}

// unframeWrapper moves a margin that holds most of what the page says into the
// main part. It is a wrapper with a misleading name, such as "with-sidebar".
func unframeWrapper(blocks []block) {
	size, total := map[int]int{}, 0
	for i := range blocks {
		b, n := &blocks[i], 0
		if b.table != nil {
			n = 40 * len(b.table.Rows)
		} else if b.fields != nil {
			n = 40
		} else if b.node.DataAtom != atom.Option {
			n = int(float64(len(b.text)) * (1 - b.linked()))
		}
		size[b.frame] += n
		total += n
	}
	for i := range blocks {
		if n := size[blocks[i].frame]; n*5 > total*3 && n > 400 {
			blocks[i].frame = 0
		}
	}
}

// flush ends the open block.
func (w *walker) flush() {
	w.flushes++
	if w.inCell {
		w.text.gap = '\n'
		return
	}
	if len(w.text.bytes) > 0 {
		w.open.text = string(w.text.bytes)
		w.blocks = append(w.blocks, w.open)
	}
	w.text.bytes, w.open.lead, w.open.links = w.text.bytes[:0], 0, nil
}

func (w *walker) children(n *html.Node) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch c.Type {
		case html.TextNode:
			w.text.write(c.Data)
		case html.ElementNode:
			w.element(c)
		}
	}
}

func (w *walker) element(n *html.Node) {
	r := roleOf(n)
	switch {
	case r == unseen && isBlock(n):
		w.flush()
	case r == unseen:
		if n.DataAtom == atom.Button || n.DataAtom == atom.Svg || n.DataAtom == atom.Math {
			w.text.space()
		}
	case n.DataAtom == atom.Br:
		if w.text.gap == '\n' && !w.inCell {
			w.flush()
		}
		w.text.gap = '\n'
	case n.DataAtom == atom.Img || n.DataAtom == atom.Input:
		w.text.space()
	case isBlock(n):
		w.block(n, r)
	default:
		w.inline(n)
	}
}

func (w *walker) block(n *html.Node, r role) {
	w.flush()
	node, frame, inNavigation := w.open.node, w.open.frame, w.inNavigation
	w.open.node = n
	switch r {
	case content, infobox:
		w.open.frame, w.inNavigation = 0, false
	case margin, navigation:
		w.frames++
		w.open.frame = w.frames
		w.inNavigation = w.inNavigation || r == navigation && (n.DataAtom == atom.Table || n.DataAtom == atom.Nav)
	}
	switch {
	case n.DataAtom == atom.Table && !w.inCell && !w.inNavigation:
		w.table(n, r == infobox)
	case n.DataAtom == atom.Pre && !w.inCell:
		w.preformatted(n)
	default:
		w.children(n)
	}
	w.flush()
	w.open.node, w.open.frame, w.inNavigation = node, frame, inNavigation
}

// preformatted reads a <pre> as plain text, unless it holds code.
func (w *walker) preformatted(n *html.Node) {
	var text strings.Builder
	for d := range n.Descendants() {
		if d.DataAtom == atom.Code {
			return
		} else if d.Type == html.TextNode {
			text.WriteString(d.Data)
		} else if d.DataAtom == atom.Br {
			text.WriteByte('\n')
		}
	}
	for _, line := range unwrap(text.String()) {
		w.text.write(line)
		w.flush()
	}
}

func (w *walker) inline(n *html.Node) {
	start, gap, flushes := len(w.text.bytes), w.text.gap, w.flushes
	if start > 0 && standsApart(n, w.text.bytes[start-1]) {
		w.text.space()
	}
	w.children(n)
	if w.flushes != flushes && !w.inCell {
		start = 0
	}
	end := len(w.text.bytes)
	switch {
	case end == start:
	case n.DataAtom == atom.Sup && start > 0 && isFootnoteMark(n, w.text.bytes[:start], string(w.text.bytes[start:])):
		w.text.bytes, w.text.gap = w.text.bytes[:start], max(gap, w.text.gap)
		for len(w.open.links) > 0 && w.open.links[len(w.open.links)-1].end > start {
			w.open.links = w.open.links[:len(w.open.links)-1]
		}
	case w.inCell:
	default:
		if start == 0 {
			w.open.lead = end
		} else if w.open.lead > 0 && w.text.bytes[start] == ' ' && w.text.bytes[end-1] == ':' && (n.DataAtom == atom.B || n.DataAtom == atom.Strong) {
			w.text.bytes[start] = '\n' // a second label in one line
		}
		if n.DataAtom == atom.A {
			w.open.links = append(w.open.links, span{start, end})
		}
	}
}

// standsApart reports whether an inline element that touches the one before it
// begins a new word, as style sheets make "<a>Chad</a><a>Mali</a>" do.
func standsApart(n *html.Node, last byte) bool {
	if n.PrevSibling == nil || n.PrevSibling.Type != html.ElementNode {
		return false
	}
	if n.DataAtom == atom.A && n.PrevSibling.DataAtom == atom.A {
		return true
	}
	for n.FirstChild != nil {
		n = n.FirstChild
	}
	first, _ := utf8.DecodeRuneInString(n.Data)
	return n.Type == html.TextNode && (last == ':' || unicode.IsUpper(first) && (last >= 'a' && last <= 'z' || last >= '0' && last <= '9' || last == '.'))
}

// isFootnoteMark tells the superscript of "Lima²" from those of "km²" and "1st".
func isFootnoteMark(sup *html.Node, before []byte, mark string) bool {
	mark = strings.TrimSpace(mark)
	if strings.HasPrefix(mark, "[") || strings.HasPrefix(mark, "(") || sup.FirstChild.DataAtom == atom.A || sup.Parent.DataAtom == atom.A && sup.PrevSibling == nil {
		return true
	}
	letters := 0
	for i := len(before) - 1; i >= 0 && letters < 3 && (before[i] >= 'A' || before[i] == '.' || before[i] == ')'); i-- {
		letters++
	}
	return letters == 3 && len(mark) <= 5 || strings.Trim(mark, "*†‡§") == ""
}

// cellText returns all the text in n, with a line for each block.
func (w *walker) cellText(n *html.Node) string {
	w.flush()
	w.inCell = true
	w.children(n)
	text := string(w.text.bytes)
	w.inCell, w.text.bytes = false, w.text.bytes[:0]
	return text
}
