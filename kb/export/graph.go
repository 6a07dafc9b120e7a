package export

import (
	"archive/zip"
	"bufio"
	"encoding/csv"
	"encoding/xml"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"

	"nell/kb"
)

// node is a node of the property graph that GraphML and Neo4j share, in which
// every belief is one edge.
type node struct {
	id string
	kb.Value
	categories, otherNames []string
}

// eachNode visits the categories and values, and then the entities.
func (s *Source) eachNode(out *bufio.Writer, visit func(node) error) error {
	// Until the next iteration, beliefs may name a category that the ontology has lost.
	categories := map[string]bool{}
	err := each(out, s.Beliefs, func(b *kb.Belief) error {
		if b.Object.Kind == kb.KindEntity || b.Object.Kind == kb.KindCategory && categories[b.Object.Name] {
			return nil
		}
		if b.Object.Kind == kb.KindCategory {
			categories[b.Object.Name] = true
		}
		return visit(node{id: objectID(b), Value: b.Object})
	})
	if err != nil {
		return err
	}
	return each(out, s.entities, func(e *kb.Entity) error {
		categories, err := s.categories(*e)
		if err != nil {
			return err
		}
		names, err := s.otherNames(e.Name)
		if err != nil {
			return err
		}
		return visit(node{entityID(*e), kb.Value{Kind: kb.KindEntity, Name: e.Name, Sense: e.Sense}, categories, names})
	})
}

const graphMLHead = xml.Header + `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="kind" for="node" attr.name="kind" attr.type="string"/>
<key id="sense" for="node" attr.name="sense" attr.type="string"/>
<key id="categories" for="node" attr.name="categories" attr.type="string"/>
<key id="other_names" for="node" attr.name="other_names" attr.type="string"/>
<key id="predicate" for="edge" attr.name="predicate" attr.type="string"/>
<key id="confidence" for="edge" attr.name="confidence" attr.type="double"/>
<key id="iteration" for="edge" attr.name="iteration" attr.type="int"/>
<key id="origin" for="edge" attr.name="origin" attr.type="string"/>
<key id="held_from" for="edge" attr.name="held_from" attr.type="string"/>
<key id="held_until" for="edge" attr.name="held_until" attr.type="string"/>
<key id="past" for="edge" attr.name="past" attr.type="boolean"><default>false</default></key>
<graph id="beliefs" edgedefault="directed">
`

func writeGraphML(out *bufio.Writer, source Source) error {
	var scratch []byte
	data := func(key, value string) {
		if value != "" {
			put(out, `<data key="`, key, `">`)
			scratch = append(scratch[:0], value...)
			_ = xml.EscapeText(out, scratch) // out keeps the error
			put(out, "</data>")
		}
	}
	put(out, graphMLHead)
	err := source.eachNode(out, func(n node) error {
		put(out, `<node id="`, n.id, `">`)
		data("label", n.Name)
		data("kind", string(n.Kind))
		data("sense", n.Sense)
		data("categories", strings.Join(n.categories, " "))
		data("other_names", joinNames(n.otherNames))
		put(out, "</node>\n")
		return nil
	})
	if err != nil {
		return err
	}
	err = each(out, source.Beliefs, func(b *kb.Belief) error {
		put(out, `<edge id="`, beliefID(&b.Fact), `" source="`, entityID(b.Subject), `" target="`, objectID(b), `">`)
		data("predicate", b.Predicate)
		data("confidence", fraction(b.Confidence))
		data("iteration", strconv.Itoa(b.Iteration))
		data("origin", string(b.Origin))
		data("held_from", b.Held.From)
		data("held_until", b.Held.Until)
		if b.Held.Past {
			data("past", "true")
		}
		put(out, "</edge>\n")
		return nil
	})
	put(out, "</graph>\n</graphml>\n")
	return err
}

// writeNeo4j zips the two files that neo4j-admin's importer takes. No cell has a
// line break, which it accepts only with an option.
func writeNeo4j(out *bufio.Writer, source Source) error {
	archive := zip.NewWriter(out)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	labels := neo4jLabels(source)
	err := addTable(archive, "nodes.csv", "id:ID,name,sense,:LABEL,other_names", func(out *bufio.Writer, table *csv.Writer) error {
		return source.eachNode(out, func(n node) error {
			all := []string{strings.ToUpper(string(n.Kind[:1])) + string(n.Kind[1:])}
			for _, category := range n.categories {
				all = append(all, labels[category]...)
			}
			slices.Sort(all[1:])
			return table.Write([]string{n.id, oneLine(n.Name), oneLine(n.Sense), strings.Join(slices.Compact(all), ";"), oneLine(joinNames(n.otherNames))})
		})
	})
	if err != nil {
		return err
	}
	const header = ":START_ID,:END_ID,:TYPE,id,confidence:double,iteration:int,origin,held_from,held_until,past:boolean"
	err = addTable(archive, "relationships.csv", header, func(out *bufio.Writer, table *csv.Writer) error {
		return each(out, source.Beliefs, func(b *kb.Belief) error {
			return table.Write([]string{entityID(b.Subject), objectID(b), b.Predicate, beliefID(&b.Fact),
				fraction(b.Confidence), strconv.Itoa(b.Iteration), string(b.Origin), b.Held.From, b.Held.Until, strconv.FormatBool(b.Held.Past)})
		})
	})
	if err != nil {
		return err
	}
	return archive.Close()
}

// neo4jLabels gives each category with its ancestors, so that a query for places
// finds cities. A semicolon would split a label in two.
func neo4jLabels(source Source) map[string][]string {
	labels := map[string][]string{}
	for _, c := range source.Ontology.Categories {
		for _, ancestor := range source.Ontology.Categories {
			if source.Ontology.IsA(c.Index, ancestor.Index) {
				labels[c.Name] = append(labels[c.Name], strings.ReplaceAll(ancestor.Name, ";", "_"))
			}
		}
	}
	return labels
}

func addTable(archive *zip.Writer, name, header string, rows func(*bufio.Writer, *csv.Writer) error) error {
	// A fixed date lets the same beliefs give the same bytes.
	file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)})
	if err != nil {
		return err
	}
	return buffered(file, func(out *bufio.Writer) error {
		put(out, header, "\n")
		return rows(out, csv.NewWriter(out))
	})
}
