// Package export writes beliefs in the formats that other programs read.
//
// Select gives a Source, and every format is a small writer over its iterator
// that keeps nothing which grows with the number of beliefs. Ids are functions
// of names and senses alone, so they are the same in every snapshot.
package export

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"strings"

	"nell/kb"
)

// Format is one way of writing beliefs.
type Format struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Extension ends a file's name, with its dot.
	Extension string `json:"extension"`
	MediaType string `json:"media_type"`
	// Evidence says that the format shows evidence, so the beliefs must carry it.
	Evidence bool `json:"evidence"`

	write func(*bufio.Writer, Source) error
}

const tabbedType = "text/tab-separated-values; charset=utf-8"

// Formats lists every format, the default first.
var Formats = []Format{
	{"tsv", "Tab-separated values", ".tsv", tabbedType, false, writeTSV},
	{"csv", "CSV for spreadsheets", ".csv", "text/csv; charset=utf-8", false, writeCSV},
	{"jsonl", "JSON Lines, with evidence", ".jsonl", "application/jsonl", true, writeJSONLines},
	{"nell", "NELL's 13 columns", ".esv.tsv", tabbedType, true, writeNELL},
	{"ntriples", "N-Triples, with the ontology in OWL", ".nt", "application/n-triples", false, writeNTriples},
	{"turtle", "Turtle, with the ontology in OWL", ".ttl", "text/turtle; charset=utf-8", false, writeTurtle},
	{"nquads", "N-Quads, with provenance", ".nq", "application/n-quads", true, writeNQuads},
	{"graphml", "GraphML, for Gephi and NetworkX", ".graphml", "application/graphml+xml", false, writeGraphML},
	{"neo4j", "Neo4j's import CSV, zipped", ".neo4j.zip", "application/zip", false, writeNeo4j},
	{"names", "The other names and ids of each thing, and why they were merged", ".names.tsv", tabbedType, false, writeNames},
}

// Lookup returns the format of that name or extension. The empty name is the default.
func Lookup(name string) (Format, error) {
	key := strings.ToLower(strings.ReplaceAll(name, "-", ""))
	var names []string
	for _, f := range Formats {
		if key == "" || key == f.Name || key == f.Extension[1:] {
			return f, nil
		}
		names = append(names, f.Name)
	}
	return Format{}, fmt.Errorf("there is no export format %q: use one of %s", name, strings.Join(names, ", "))
}

// ForFile returns the format whose extension ends the name, or else the default.
func ForFile(name string) Format {
	best := Formats[0]
	matched := 0
	for _, f := range Formats {
		if strings.HasSuffix(strings.ToLower(name), f.Extension) && len(f.Extension) > matched {
			best, matched = f, len(f.Extension)
		}
	}
	return best
}

// Write streams the source to w.
func (f Format) Write(w io.Writer, source Source) error {
	return buffered(w, func(out *bufio.Writer) error { return f.write(out, source) })
}

func buffered(w io.Writer, write func(*bufio.Writer) error) error {
	out := bufio.NewWriterSize(w, 64<<10)
	if err := write(out); err != nil {
		return err
	}
	return out.Flush()
}

// each calls write for every item, and stops when the output has failed.
func each[T any](out *bufio.Writer, items iter.Seq2[T, error], write func(*T) error) error {
	var item T
	var err error
	for item, err = range items {
		if err == nil {
			err = write(&item)
		}
		if err == nil {
			_, err = out.Write(nil) // any write returns the buffer's first error
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// put leaves the error of a write to each, or to the last Flush.
func put(out *bufio.Writer, pieces ...string) {
	for _, piece := range pieces {
		_, _ = out.WriteString(piece)
	}
}

// objectEntity returns the entity that a belief points to, if it points to one.
func objectEntity(b *kb.Belief) (kb.Entity, bool) {
	return kb.Entity{Name: b.Object.Name, Sense: b.Object.Sense}, b.Object.Kind == kb.KindEntity
}
