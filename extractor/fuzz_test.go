package extractor

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"nell/internal/bounded"
	"nell/text/parse"
)

// wantSound checks what training and applying rely on, and that `examples` could write it.
func wantSound(t *testing.T, documents ...Document) {
	for _, d := range documents {
		if err := d.Check(); err != nil {
			t.Fatal(err)
		}
	}
	var file bytes.Buffer
	if err := WriteDocRED(&file, documents); err != nil {
		t.Fatal(err)
	}
	if again, err := ReadDocRED(file.Bytes()); err != nil || len(again) != len(documents) {
		t.Errorf("%s came back as %d documents, %v", &file, len(again), err)
	}
}

func FuzzBrat(f *testing.F) {
	f.Add(bratSource, []byte(bratAnnotations))
	f.Add("Ab cd. Ef\r\ngh", []byte("T1 A 0 4\nT2 B 1 9;10 12\nR1 r Arg1:T1 Arg2:T2"))
	analyzer := parse.English().NewAnalyzer()
	f.Fuzz(func(t *testing.T, source string, annotations []byte) {
		if d, err := readBrat(source, annotations, analyzer); err == nil {
			wantSound(t, d)
		}
	})
}

func FuzzSemEval(f *testing.F) {
	f.Add([]byte(semevalFile))
	analyzer := parse.English().NewAnalyzer()
	f.Fuzz(func(t *testing.T, file []byte) {
		if documents, err := readSemEval(file, analyzer); err == nil {
			wantSound(t, documents...)
		}
	})
}

func FuzzDocRED(f *testing.F) {
	f.Add([]byte(docredFile))
	f.Add([]byte(`{"sents":[["a"],[]],"vertexSet":[[{"sent_id":0,"pos":[0,1]}]]} {"sents":[],"vertexSet":[]}`))
	f.Fuzz(func(t *testing.T, file []byte) {
		if documents, err := ReadDocRED(file); err == nil {
			wantSound(t, documents...)
		}
	})
}

// FuzzDecode writes over the unpacked values of a model, where no checksum would notice.
func FuzzDecode(f *testing.F) {
	var files [][]byte
	for i, core := range builtinCores {
		header, packed, _ := bytes.Cut(saved(must(Train(f.Context(), stories(0, 1)[:3], Options{Core: core}))), []byte("\n"))
		files = append(files, slices.Concat(header, []byte("\n"), must(bounded.Unpacked(packed, maxModelBytes))))
		f.Add(uint8(i), uint16(0), []byte{})
	}
	d := FromText("", "Lima is the capital of Peru.", parse.English())
	f.Fuzz(func(t *testing.T, core uint8, at uint16, patch []byte) {
		file := bytes.Clone(files[int(core)%len(files)])
		copy(file[int(at)*257%len(file):], patch)
		if e, err := Decode(bytes.NewReader(file)); err == nil {
			for _, fact := range e.Apply(&d) {
				if !slices.Contains(e.Relations(), fact.Relation) {
					t.Errorf("it finds %+v", fact)
				}
			}
		}
	})
}

func TestAModelWhosePartsDisagreeIsRefused(t *testing.T) {
	for i, c := range []struct {
		core  string
		spoil func(*Model)
	}{
		{"linear", func(m *Model) { m.core.(*linearCore).Weights = nil }},
		{"linear", func(m *Model) { m.Labels = nil }},
		{"linear", func(m *Model) { m.Typer.Types = nil }},
		{"path", func(m *Model) { m.Labels = nil }},
	} {
		m := must(Train(t.Context(), stories(0, 1), Options{Core: c.core}))
		c.spoil(m)
		if _, err := Decode(bytes.NewReader(saved(m))); err == nil || !strings.Contains(err.Error(), "do not agree") {
			t.Errorf("case %d gave %v", i, err)
		}
	}
}
