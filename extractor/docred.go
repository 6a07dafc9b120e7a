package extractor

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"nell/internal/records"
)

// docredDocument is a document in the JSON format of DocRED (Yao et al., 2019).
type docredDocument struct {
	Title     string            `json:"title"`
	Sents     [][]string        `json:"sents"`
	VertexSet [][]docredMention `json:"vertexSet"`
	Labels    []docredLabel     `json:"labels"`
}

type docredMention struct {
	Name     string  `json:"name"`
	Type     string  `json:"type"`
	Sentence *place  `json:"sent_id"`
	Pos      []place `json:"pos"`
}

type docredLabel struct {
	H        *place  `json:"h"`
	T        *place  `json:"t"`
	R        string  `json:"r"`
	Evidence []place `json:"evidence"`
}

// place is an index, which a data frame may have saved as 2.0 or "2".
type place int

func (p *place) UnmarshalJSON(data []byte) error {
	n, err := strconv.Atoi(strings.TrimSuffix(strings.Trim(string(data), `"`), ".0"))
	if *p = place(n); err != nil {
		return fmt.Errorf("found %.40s where a whole number should be", data)
	}
	return nil
}

// convert appends numbers to a list of another type.
func convert[To, From ~int](list []To, numbers []From) []To {
	for _, n := range numbers {
		list = append(list, To(n))
	}
	return list
}

// WriteDocRED writes an array of documents, one to a line.
func WriteDocRED(w io.Writer, documents []Document) error {
	out := bufio.NewWriter(w)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	fmt.Fprint(out, "[")
	for i, d := range documents {
		raw := docredDocument{Title: d.ID, Sents: [][]string{}, VertexSet: make([][]docredMention, len(d.Entities)), Labels: []docredLabel{}}
		for _, s := range d.Sentences {
			raw.Sents = append(raw.Sents, s.Words)
		}
		for k, e := range d.Entities {
			for _, m := range e.Mentions {
				raw.VertexSet[k] = append(raw.VertexSet[k], docredMention{e.Name, e.Type, new(place(m.Sentence)), []place{place(m.Start), place(m.End)}})
			}
		}
		for _, f := range d.Facts {
			raw.Labels = append(raw.Labels, docredLabel{new(place(f.Subject)), new(place(f.Object)), f.Relation, convert([]place{}, f.Evidence)})
		}
		if i > 0 {
			fmt.Fprint(out, ",")
		}
		if err := encoder.Encode(raw); err != nil {
			return err
		}
	}
	fmt.Fprintln(out, "]")
	return out.Flush()
}

// ReadDocRED reads an array of documents, or one document after another.
func ReadDocRED(data []byte) (documents []Document, err error) {
	for r, err := range records.JSON[docredDocument](data) {
		var d Document
		if err == nil {
			d, err = r.Value.document()
		}
		if d.ID = cmp.Or(r.Value.Title, strconv.Itoa(len(documents)+1)); err != nil {
			return nil, fmt.Errorf("document %s, at line %d: %w", d.ID, r.Line, err)
		}
		documents = append(documents, d)
	}
	return documents, nil
}

func (raw *docredDocument) document() (d Document, err error) {
	if raw.Sents == nil || raw.VertexSet == nil {
		return d, errors.New(`DocRED's format needs "sents" and "vertexSet"`)
	}
	for _, words := range raw.Sents {
		d.Sentences = append(d.Sentences, Sentence{Words: words})
	}
	for i, mentions := range raw.VertexSet {
		var e Entity
		for _, m := range mentions {
			if m.Sentence == nil || len(m.Pos) != 2 {
				return d, fmt.Errorf(`a mention of entity %d needs "sent_id", and "pos" as [start, end]`, i)
			}
			e.Name, e.Type = cmp.Or(e.Name, m.Name), cmp.Or(e.Type, m.Type)
			e.Mentions = append(e.Mentions, Mention{int(*m.Sentence), int(m.Pos[0]), int(m.Pos[1])})
		}
		d.Entities = append(d.Entities, e)
	}
	for _, l := range raw.Labels {
		if l.H == nil || l.T == nil {
			return d, errors.New(`a label needs "h", "t" and "r"`)
		}
		d.addFact(Fact{Subject: int(*l.H), Object: int(*l.T), Relation: l.R, Evidence: convert([]int(nil), l.Evidence)})
	}
	if err := d.Check(); err != nil {
		return d, err
	}
	for i := range d.Entities {
		d.Entities[i].Name = cmp.Or(d.Entities[i].Name, d.Spelling(d.Entities[i].Mentions[0]))
	}
	return d, nil
}
