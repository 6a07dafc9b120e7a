package taxonomy

import (
	_ "embed"
	"fmt"
	"html"
	"html/template"
	"io"
	"math"
	"strings"
)

// Script makes a Panel open, close, find and save.
//
//go:embed dendrogram.js
var Script string

//go:embed dendrogram.html
var pageSource string

var pages = template.Must(template.New("").Parse(pageSource))

// The measures of a dendrogram, in pixels. A group stands on the row of its first
// child, so it stays where it is when it opens.
const (
	rowHeight   = 24
	columnWidth = 150
	// textWidth is the room for a closed group, and the terms that it shows.
	textWidth = 680
	// labelRunes is how much of a group's label fits its column.
	labelRunes = 19
)

// tones colour the branches. They can be read on white and on black.
var tones = []string{"#12897e", "#6570e0", "#bf6412", "#c4468f"}

// drawing writes a tree as nested SVG groups.
type drawing struct {
	strings.Builder
	// open is how many levels show their children.
	open    int
	columns int
}

func (t *Taxonomy) svg(open int) string {
	d := &drawing{open: open}
	rows := 0
	for i, branch := range t.Root.Children {
		fmt.Fprintf(d, `<g fill="%[1]s" stroke="%[1]s">`, tones[i])
		rows += d.node(branch, 0, rows)
		d.WriteString("</g>")
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="system-ui, sans-serif" font-size="13" `+
		`data-row="%d" data-column="%d" data-text="%d"><g transform="translate(%d,%d)">%s</g></svg>`,
		d.columns*columnWidth+textWidth, (rows+1)*rowHeight, rowHeight, columnWidth, textWidth, 12-columnWidth, rowHeight, d.String())
}

// node draws n on a row below its parent's, and returns how many rows it takes.
func (d *drawing) node(n *Node, level, row int) (rows int) {
	if level <= d.open {
		d.columns = max(d.columns, level)
	}
	fmt.Fprintf(d, `<g class="node" data-label="%s" transform="translate(%d,%d)">`, html.EscapeString(n.Label), columnWidth, row*rowHeight)
	defer d.WriteString("</g>")
	if n.Children == nil {
		fmt.Fprintf(d, `<path d="M0 0H10"/><text x="14" y="4" stroke="none" fill="currentColor">%s<title>%s</title></text>`,
			html.EscapeString(n.Label), html.EscapeString(n.hint()))
		return 1
	}
	open := level < d.open
	shown := map[bool]string{true: "inline", false: "none"}
	fmt.Fprintf(d, `<g class="toggle" role="button" tabindex="0" cursor="pointer" aria-expanded="%t"><title>%s</title>`, open, html.EscapeString(n.hint()))
	fmt.Fprintf(d, `<path d="M0 0H%d"/><rect y="-18" width="%[1]d" height="%d" fill="transparent" stroke="none"/>`, columnWidth, rowHeight)
	fmt.Fprintf(d, `<text x="6" y="-5" stroke="none" font-weight="%d">%s</text><circle cx="%d" r="3.5"/>`,
		map[bool]int{true: 400, false: 700}[n.Basis == ByCentre], html.EscapeString(shortened(n.Title())), columnWidth)
	fmt.Fprintf(d, `<text class="closed" display="%s" x="%d" y="4" stroke="none" fill="currentColor" opacity="0.7">%s</text></g>`,
		shown[!open], columnWidth+10, html.EscapeString(n.summary()))
	fmt.Fprintf(d, `<g class="children" display="%s">`, shown[open])
	last := 0
	for _, child := range n.Children {
		last, rows = rows, rows+d.node(child, level+1, rows)
	}
	fmt.Fprintf(d, `<path d="M%d 0V%d"/></g>`, columnWidth, last*rowHeight)
	if !open {
		return 1
	}
	return rows
}

func shortened(label string) string {
	if runes := []rune(label); len(runes) > labelRunes {
		return string(runes[:labelRunes-1]) + "…"
	}
	return label
}

// summary stands for the terms of a closed group.
func (n *Node) summary() string {
	shown := len(n.Typical)
	for shown > 1 && len(strings.Join(n.Typical[:shown], ", ")) > 48 {
		shown--
	}
	summary := strings.Join(n.Typical[:shown], ", ")
	if n.Terms > shown {
		summary += fmt.Sprintf(" and %d more", n.Terms-shown)
	}
	return summary
}

func (n *Node) hint() string {
	if n.Children != nil {
		return fmt.Sprintf("%s: %d terms, cohesion %.2f", n.Title(), n.Terms, n.Cohesion)
	}
	var similar []string
	for _, s := range n.Similar {
		similar = append(similar, s.Term)
	}
	return fmt.Sprintf("%d uses; similar to %s", n.Count, strings.Join(similar, ", "))
}

func (t *Taxonomy) writeSVG(w io.Writer) error {
	_, err := io.WriteString(w, t.svg(math.MaxInt)+"\n")
	return err
}

// Panel is the dendrogram with its controls, for a page that runs Script.
func (t *Taxonomy) Panel() (template.HTML, error) {
	var panel strings.Builder
	err := pages.ExecuteTemplate(&panel, "panel", template.HTML(t.svg(1)))
	return template.HTML(panel.String()), err
}

func (t *Taxonomy) writePage(w io.Writer) error {
	return pages.ExecuteTemplate(w, "page", struct {
		*Taxonomy
		Script template.JS
	}{t, template.JS(Script)})
}
