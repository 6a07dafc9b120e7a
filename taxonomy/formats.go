package taxonomy

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// Format is a way to write a Taxonomy.
type Format struct {
	// Name is also the extension of its files.
	Name, MediaType, Description string
	Write                        func(*Taxonomy, io.Writer) error
}

// Formats lists them all. The first is the default.
var Formats = []Format{
	{"txt", "text/plain; charset=utf-8", "An indented outline", (*Taxonomy).writeOutline},
	{"html", "text/html; charset=utf-8", "A dendrogram that opens and closes, in one file", (*Taxonomy).writePage},
	{"svg", "image/svg+xml", "The dendrogram as a picture, with every group open", (*Taxonomy).writeSVG},
	{"csv", "text/csv; charset=utf-8", "is_a and similar_to triples", (*Taxonomy).writeCSV},
	{"json", "application/json", "The tree, with counts and similarities", (*Taxonomy).writeJSON},
}

// Lookup returns the format of a name, in any letter case.
func Lookup(name string) (Format, error) {
	var names []string
	for _, f := range Formats {
		if names = append(names, f.Name); strings.EqualFold(f.Name, name) {
			return f, nil
		}
	}
	return Format{}, fmt.Errorf("a taxonomy has no format %q: choose from %s", name, strings.Join(names, ", "))
}

// ForFile returns the format that a file's extension names, or the default if it has none.
func ForFile(path string) (Format, error) {
	if extension := filepath.Ext(path); extension != "" {
		return Lookup(extension[1:])
	}
	return Formats[0], nil
}

func (t *Taxonomy) writeJSON(w io.Writer) error { return json.NewEncoder(w).Encode(t) }

// Title is a group's label, with "like" before one that is no class noun.
func (n *Node) Title() string {
	if n.Basis == ByCentre {
		return "like " + n.Label
	}
	return n.Label
}

// writeOutline gives each group a line, with the terms that it holds directly.
func (t *Taxonomy) writeOutline(w io.Writer) error {
	out := bufio.NewWriter(w)
	var visit func(n *Node, indent string)
	visit = func(n *Node, indent string) {
		fmt.Fprintf(out, "%s%s (%d)", indent, n.Title(), n.Terms)
		separator := ": "
		for _, child := range n.Children {
			if child.Children == nil {
				fmt.Fprint(out, separator, child.Label)
				separator = ", "
			}
		}
		fmt.Fprintln(out)
		for _, child := range n.Children {
			if child.Children != nil {
				visit(child, indent+"  ")
			}
		}
	}
	for _, branch := range t.Root.Children {
		visit(branch, "")
	}
	return out.Flush()
}
