package corpus

import (
	"encoding/binary"
	"time"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

// Document is what a source yields: a page, a file or a record, as text.
type Document struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
	// Date is when the document says it was written, never when it was fetched.
	Date time.Time `json:"date,omitzero"`
	// Text is the main prose, one paragraph a line. It repeats nothing of
	// Lists, Tables and Fields.
	Text   string  `json:"text,omitempty"`
	Lists  []List  `json:"lists,omitempty"`
	Tables []Table `json:"tables,omitempty"`
	Fields []Field `json:"fields,omitempty"`
}

// List is a run of short texts that a page sets in the same markup.
type List struct {
	// Heading is the nearest heading, caption or label above the list.
	Heading string `json:"heading,omitempty"`
	// Path is the items' markup as a short CSS selector: "div.cols > ul > li > a".
	Path  string   `json:"path,omitempty"`
	Items []string `json:"items"`
}

// Table is a rectangular grid, with spanning cells repeated. A line break in a
// cell is "\n".
type Table struct {
	Heading string `json:"heading,omitempty"`
	Path    string `json:"path,omitempty"`
	// Header is empty, or names each column.
	Header []string   `json:"header,omitempty"`
	Rows   [][]string `json:"rows"`
}

// Field is a labelled value about the document's subject, such as a row of an
// infobox. A line break in Value is "\n".
type Field struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// DocID identifies one version of a document: a hash of its URL, date and content.
type DocID uint64

// ID returns the document's identity.
func (d *Document) ID() DocID {
	h := xxhash.New()
	_, _ = h.WriteString(asStored(d.URL))
	_, _ = h.Write(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, d.Digest()), uint64(d.Date.Unix())))
	return DocID(h.Sum64())
}

// Digest hashes the content alone, so that copies at two URLs share it.
func (d *Document) Digest() uint64 {
	h := xxhash.New()
	d.walk(func(texts ...string) {
		for _, s := range texts {
			_, _ = h.WriteString(asStored(s))
			_, _ = h.WriteString("\x00")
		}
		_, _ = h.WriteString("\x01")
	})
	return h.Sum64()
}

// walk calls put with each group of the content's texts.
func (d *Document) walk(put func(texts ...string)) {
	put(d.Title, d.Text)
	for _, l := range d.Lists {
		put(l.Heading)
		put(l.Items...)
	}
	for _, t := range d.Tables {
		put(t.Heading)
		put(t.Header...)
		for _, row := range t.Rows {
			put(row...)
		}
	}
	for _, f := range d.Fields {
		put(f.Label, f.Value)
	}
}

// Size returns the bytes of text in the document.
func (d *Document) Size() int {
	size := len(d.URL)
	d.walk(func(texts ...string) {
		for _, s := range texts {
			size += len(s) + 1
		}
	})
	return size
}

// asStored returns s as it comes back from a pack, where JSON has replaced each
// invalid byte, so that a document keeps its ID.
func asStored(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return string([]rune(s))
}
