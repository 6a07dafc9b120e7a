package reader

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"slices"
	"strings"
	"testing"

	"nell/internal/linear"
)

// FuzzLoad writes over the unpacked value of a model, where no checksum would notice.
func FuzzLoad(f *testing.F) {
	m := must(Train(f.Context(), Training{Examples: testExamples()[:9]}))
	m.Chooser = &Chooser{Best: must(ParsePipeline("fuzzy,sieve,clauses,learned")), Rivals: []Rival{{Default, &linear.Model{Weights: make([]float32, chooserDimensions)}}}}
	m.Entities = nil // a second million zeros would only slow it
	value := bytes.NewBufferString(fmt.Sprintf(modelHeader, modelVersion))
	must(0, gob.NewEncoder(value).Encode(m))
	f.Add(uint16(0), false, []byte{})
	f.Add(uint16(0), true, []byte{})
	f.Fuzz(func(t *testing.T, at uint16, fromEnd bool, patch []byte) {
		file, start := bytes.Clone(value.Bytes()), int(at)*257%4096
		if fromEnd {
			start = len(file) - 1 - start
		}
		copy(file[start:], patch)
		if loaded, err := Load(bytes.NewReader(file)); err == nil {
			_ = trainedReader(loaded).Read(t.Context(), Request{Text: "Ulm competes with Lima."}, func(Passage) error { return nil }) // it may lack a component
		}
	})
}

func TestAModelWhosePartsDisagreeIsRefused(t *testing.T) {
	related := &linear.Model{Weights: make([]float32, dimensions)}
	for i, m := range []Model{
		{Related: related, Predicates: &Ranker{Rows: map[uint32][]Weight{1: {{Label: 1}}}}},
		{Predicates: &Ranker{Labels: []string{"rival"}}},
		{Chooser: &Chooser{Best: Pipeline{"exact", "sieve", "verbs", "exact"}}},
		{Chooser: &Chooser{Best: Pipeline{Entities: "exact", Relations: "names"}}},
		{Chooser: &Chooser{Best: Default, Rivals: []Rival{{Pipeline: Default}}}},
	} {
		var file bytes.Buffer
		must(0, m.Save(&file))
		if _, err := Load(&file); err == nil || !strings.Contains(err.Error(), "do not agree") {
			t.Errorf("case %d gave %v", i, err)
		}
	}
}

func FuzzExamplesPatternsAndPipelines(f *testing.F) {
	for _, typed := range []string{`{"text": "x", "triples": [["New_York", "leader title", "\"Mayor\""]]}`, "the capital of arg1 is arg2", "arg2 's seat arg1", "Exact, clauses+nouns"} {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		parsePattern(typed)
		if p, err := ParsePipeline(typed); err == nil && must(ParsePipeline(p.String())) != p {
			t.Errorf("%v does not read back", p)
		}
		examples, _ := ReadExamples(strings.NewReader(typed))
		for _, e := range examples {
			if slices.ContainsFunc(e.Facts, func(f Fact) bool { return f.Subject == "" || f.Predicate == "" || f.Object == "" }) {
				t.Errorf("a name is missing in %q", e.Facts)
			}
		}
	})
}

// FuzzRead takes any text through the parser, open extraction and the linkers.
func FuzzRead(f *testing.F) {
	f.Add(rembrandt)
	f.Add("Lima, Peru's capital (founded in 1535), is not a river; it has 9 million people, and if Ulm were near, who would know?")
	r := New(testOptions())
	f.Fuzz(func(t *testing.T, text string) {
		for _, m := range readAll(r, Request{Text: strings.ToValidUTF8(text, "?")}).Mentions {
			if m.Span[0] < 0 || m.Span[0] > m.Span[1] || m.Span[1] > len(text) {
				t.Errorf("%+v is outside the text", m)
			}
		}
	})
}
