package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"nell/internal/records"
	"nell/kb"
)

// record is a line of JSON: another extractor's, or one of the JSON Lines export.
type record struct {
	Subject, Head                  term
	Predicate, Relation            term
	Object, Tail                   term
	Confidence, Score, Probability term
	Extractor                      string
	Quote, Sentence, Text          string
	URL, Title                     string
	Evidence                       json.RawMessage
	Context                        json.RawMessage `json:"@context"`
}

// term is a string, a number, or an object with a name.
type term kb.Value

func (t *term) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '{':
		return json.Unmarshal(data, (*kb.Value)(t))
	case '"', 'n':
		return json.Unmarshal(data, &t.Name)
	case '[':
		return errors.New("found a list where one name should be: write a line for each")
	}
	t.Name = plainNumber(string(data))
	return nil
}

// plainNumber writes out the exponent of a number that a program printed.
func plainNumber(number string) string {
	if x, err := strconv.ParseFloat(number, 64); err == nil && strings.ContainsAny(number, "eE") {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return number
}

// readJSON reads a record a line, or, as programs also save them, records that
// span lines, perhaps in a list.
func (b *Batch) readJSON(text []byte) {
	text = records.UnixLines(text)
	first, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	if first = bytes.TrimSpace(first); bytes.HasPrefix(first, []byte("[")) || string(first) == "{" {
		for r, err := range records.JSON[json.RawMessage](text) {
			if err != nil {
				b.giveUp(origin{line: r.Line}, "from here on it is not valid JSON (%v): write one object a line", err)
			} else if b.readRecord(origin{line: r.Line}, r.Value); b.gaveUp {
				break
			}
		}
		return
	}
	number := 0
	for line := range bytes.Lines(text) {
		line = bytes.TrimPrefix(line, []byte("\uFEFF")) // of a file that was appended
		if number++; len(bytes.TrimSpace(line)) > 0 && !b.gaveUp {
			b.readRecord(origin{line: number}, line)
		}
	}
}

func (b *Batch) readRecord(at origin, data []byte) {
	const example = `{"subject": "Lima", "predicate": "is_a", "object": "city", "confidence": 0.9}`
	var r record
	if err := json.Unmarshal(data, &r); err != nil {
		b.fault(at, "%s; a line looks like %s", strings.TrimPrefix(err.Error(), "json: "), example)
		return
	}
	if r.Context != nil {
		b.giveUp(at, "this is JSON-LD: save it as Turtle or RDF/XML")
		return
	}
	subject, predicate, object := cmp.Or(r.Subject, r.Head), cmp.Or(r.Predicate, r.Relation), cmp.Or(r.Object, r.Tail)
	if subject.Name == "" || predicate.Name == "" || object.Name == "" {
		b.fault(at, "the subject, predicate or object is missing; a line looks like %s", example)
		return
	}
	b.add(statement{origin: at, role: Candidates, subject: subject.Name, predicate: predicate.Name, object: object.Name,
		kind: object.Kind, evidence: b.proposal(at, r.Extractor, cmp.Or(r.Confidence, r.Score, r.Probability).Name, r.witnesses()...)})
}

// maxWitnesses is as many as a learner keeps.
const maxWitnesses = 3

// witnesses takes evidence that is a quotation, a list of them, or the export's list of views.
func (r *record) witnesses() []kb.Witness {
	var quotes []string
	var views []kb.Evidence
	var quote string
	if json.Unmarshal(r.Evidence, &quote) != nil && json.Unmarshal(r.Evidence, &quotes) != nil {
		quotes = nil
		_ = json.Unmarshal(r.Evidence, &views) // evidence of another shape is no fault of the candidate's
	}
	if len(quotes) == 0 {
		quotes = []string{cmp.Or(r.Quote, r.Sentence, quote, r.Text)}
	}
	var witnesses []kb.Witness
	for _, view := range views {
		witnesses = append(witnesses, view.Witnesses...)
	}
	for _, quote := range quotes {
		witnesses = append(witnesses, kb.Witness{Quote: quote, URL: r.URL, Title: r.Title})
	}
	return witnesses[:min(len(witnesses), maxWitnesses)]
}
