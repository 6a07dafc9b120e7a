package document

import (
	"bytes"
	"encoding/gob"
	"errors"
	"slices"
	"testing"

	"nell/extractor"
)

// FuzzDecode writes over what a model stores before its weights, where no checksum would notice.
func FuzzDecode(f *testing.F) {
	m, err := Train(f.Context(), lives(5, 1), Options{})
	if err != nil {
		f.Fatal(err)
	}
	m.Rules, m.Members = []rule{{Head: 1, Body: body{0, noEdge}, Confidence: 0.9}}, m.Members[:1]
	var values bytes.Buffer
	if encoder := gob.NewEncoder(&values); errors.Join(encoder.Encode(m.language), encoder.Encode(m.schema)) != nil {
		f.Fatal("the model cannot be encoded")
	}
	weights := values.Len()
	for _, matrix := range m.Members[0] {
		weights -= len(matrix.Bytes)
	}
	f.Add(uint16(0), []byte{})
	d := write("PER:Ada was born in LOC:Orby .")
	f.Fuzz(func(t *testing.T, at uint16, patch []byte) {
		file := bytes.Clone(values.Bytes())
		copy(file[int(at)*257%weights:], patch)
		e, err := decode(gob.NewDecoder(bytes.NewReader(file)))
		if err == nil && slices.ContainsFunc(e.Apply(&d), func(f extractor.Fact) bool { return !slices.Contains(e.Relations(), f.Relation) }) {
			t.Errorf("it finds %+v", e.Apply(&d))
		}
	})
}
