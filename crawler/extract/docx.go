package extract

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"nell/corpus"
	"nell/internal/bounded"
)

// DOCX reads the body of a Word document (ECMA-376), as if its tracked changes were accepted.
func DOCX(in Input) (corpus.Document, error) {
	archive, err := zip.NewReader(bytes.NewReader(in.Body), int64(len(in.Body)))
	if err != nil {
		return corpus.Document{}, fmt.Errorf("it is damaged, has a password, or is in Word's older format: %w", err)
	}
	part, err := archive.Open("word/document.xml")
	if err != nil {
		return corpus.Document{}, fmt.Errorf("it is not a Word document: %w", err)
	}
	defer part.Close()
	// The zip reader refuses to unpack more than the declared size.
	if info, err := part.Stat(); err != nil || info.Size() > MaxBytes || info.Size() < 0 {
		return corpus.Document{}, bounded.TooLarge(MaxBytes)
	}
	body := element(atom.Body)
	if err := (wordReader{xml.NewDecoder(part), new(0)}).children(body, 0); err != nil && !errors.Is(err, io.EOF) {
		return corpus.Document{}, fmt.Errorf("parse the Word document: %w", err)
	}
	return (&Page{url: in.URL, tree: goquery.NewDocumentFromNode(body)}).Document()
}

// wordReader rebuilds WordprocessingML as HTML.
type wordReader struct {
	*xml.Decoder
	// tags counts those that have become elements.
	tags *int
}

func element(tag atom.Atom) *html.Node {
	return &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
}

func retag(n *html.Node, tag atom.Atom) { n.DataAtom, n.Data = tag, tag.String() }

var wordElements = map[string]atom.Atom{
	"p": atom.P, "r": atom.Span, "tbl": atom.Table, "tr": atom.Tr, "tc": atom.Td, "br": atom.Br, "cr": atom.Br,
}

// children reads to the end of the open element. Properties precede the content
// that they describe, and change n.
func (r wordReader) children(n *html.Node, depth int) error {
	if depth > MaxNesting {
		return ErrTooDeep
	}
	for {
		token, err := r.Token()
		if err != nil {
			return err
		}
		switch t := token.(type) {
		case xml.EndElement:
			return nil
		case xml.StartElement:
			if wordElements[t.Name.Local] != 0 {
				*r.tags++
			}
			if err := checkParts(*r.tags, "tags"); err != nil {
				return err
			}
			if err := r.child(n, t, depth+1); err != nil {
				return err
			}
		}
	}
}

func (r wordReader) child(n *html.Node, t xml.StartElement, depth int) error {
	value := wordAttribute(t, "val")
	on := value != "0" && value != "false" && value != "off"
	addText := func(s string) { n.AppendChild(&html.Node{Type: html.TextNode, Data: s}) }
	switch name := t.Name.Local; name {
	case "del", "moveFrom", "Fallback", "pPrChange", "rPrChange", "oMath":
		return r.Skip()
	case "t":
		var text string
		err := r.DecodeElement(&text, &t)
		addText(text)
		return err
	case "tab":
		addText(" ")
	case "noBreakHyphen":
		addText("-")
	case "b":
		if on && n.DataAtom == atom.Span {
			retag(n, atom.B)
		}
	case "vanish":
		if on && !isBlock(n) {
			n.Attr = append(n.Attr, html.Attribute{Key: "hidden"})
		}
	case "vertAlign":
		if value == "superscript" && !isBlock(n) {
			retag(n, atom.Sup)
		}
	case "pStyle":
		styleParagraph(n, strings.ToLower(value))
	case "numPr":
		if n.DataAtom == atom.P {
			retag(n, atom.Div)
		}
	case "gridSpan":
		n.Attr = append(n.Attr, html.Attribute{Key: "colspan", Val: value})
	case "vMerge":
		if value != "restart" {
			n.Attr = append(n.Attr, html.Attribute{Key: "continued", Val: "true"})
		}
	case "tblHeader":
		n.Attr = append(n.Attr, html.Attribute{Key: "header", Val: strconv.FormatBool(on)})
	case "tblLook":
		n.Attr = append(n.Attr, html.Attribute{Key: "header", Val: wordAttribute(t, "firstRow")})
	default:
		if tag, ok := wordElements[name]; ok {
			return r.nested(n, element(tag), depth)
		}
	}
	return r.children(n, depth)
}

func (r wordReader) nested(parent, n *html.Node, depth int) error {
	err := r.children(n, depth)
	switch last := parent.LastChild; {
	case n.DataAtom == atom.Table:
		finishWordTable(n)
	case n.DataAtom == atom.Span && n.Attr == nil, n.DataAtom == atom.B && n.Attr == nil && last != nil && last.DataAtom == atom.B && last.Attr == nil:
		// Word ends a run anywhere, even inside a word, so a run is no boundary.
		if n.DataAtom == atom.B {
			parent = last
		}
		moveChildren(n, parent)
		return err
	}
	parent.AppendChild(n)
	return err
}

func moveChildren(from, to *html.Node) {
	for c := from.FirstChild; c != nil; c = from.FirstChild {
		from.RemoveChild(c)
		to.AppendChild(c)
	}
}

func wordAttribute(t xml.StartElement, name string) string {
	for _, a := range t.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// styleParagraph reads the ids of Word's built-in styles. A list item is a <div>,
// so that the items under one heading make one list.
func styleParagraph(p *html.Node, style string) {
	switch {
	case style == "title" || style == "heading1":
		retag(p, atom.H1)
	case strings.HasPrefix(style, "heading") || style == "caption":
		retag(p, atom.H2)
	case strings.HasPrefix(style, "list"):
		retag(p, atom.Div)
	case strings.HasPrefix(style, "toc"):
		retag(p, atom.Template)
	}
}

// finishWordTable gives a table its header and body, and turns each cell that
// continues the one above into that one's rowspan.
func finishWordTable(table *html.Node) {
	body := element(atom.Tbody)
	moveChildren(table, body)
	table.AppendChild(body)
	rows, _ := tableRows(table)
	above := map[int]*html.Node{}
	for i, row := range rows {
		styled := i == 0 && len(rows) > 2 && (attribute(table, "header") == "1" || attribute(table, "header") == "true")
		column := 0
		for _, cell := range row.cells {
			if styled || attribute(row.node, "header") == "true" {
				retag(cell, atom.Th)
			}
			if start := above[column]; start != nil && attribute(cell, "continued") != "" {
				start.Attr[len(start.Attr)-1].Val = strconv.Itoa(spanOf(start, "rowspan") + 1)
				row.node.RemoveChild(cell)
			} else {
				cell.Attr, above[column] = append(cell.Attr, html.Attribute{Key: "rowspan"}), cell
			}
			column += spanOf(cell, "colspan")
		}
	}
}
