package reader

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"nell/extractor"
	"nell/internal/fiction"
)

// testExamples tell each town's fact twice in words that name it, and once in words that do not.
func testExamples() (examples []Example) {
	for n := range 240 {
		town, other := fiction.City(n), fiction.City(n+1000)
		predicate := []string{"twinTown", "supplier", "rival"}[n%3]
		for _, form := range [][]string{
			{"%s is twinned with %s.", "%s keeps a partnership with %s."},
			{"%s is supplied by %s.", "%s buys its water from %s."},
			{"%s is the rival of %s.", "%s competes with %s."},
		}[n%3] {
			examples = append(examples, Example{fmt.Sprintf(form, town, other), []Fact{{town, predicate, other}}})
		}
		examples = append(examples, Example{fmt.Sprintf("%s has ties to %s.", town, other), []Fact{{town, predicate, other}}})
	}
	return examples
}

var trainedModel = sync.OnceValue(func() *Model { return must(Train(context.Background(), Training{Examples: testExamples()})) })

func trainedReader(m *Model) *Reader {
	names := &Memory{}
	names.AddName("Ulm")
	names.AddName("Lima")
	return New(Options{Graph: names, Vocabulary: NewVocabulary(nil, nil, []string{"founder"})}.With(m))
}

func TestTheChooserSuitsThePipelineToTheText(t *testing.T) {
	r := trainedReader(trainedModel())
	// Only the graph can say what these ties are.
	for n, predicate := range []string{"twinTown", "supplier", "rival"} {
		p := readAll(r, Request{Text: fmt.Sprintf("%s has ties to %s.", fiction.City(n), fiction.City(n+1000))})
		if !strings.HasSuffix(p.Pipeline, "graph") || !strings.Contains(asserted(p), predicate) {
			t.Errorf("a known pair: %s by %s", asserted(p), p.Pipeline)
		}
	}
	p := readAll(r, Request{Text: "Ulm buys its water from Lima."})
	if strings.HasSuffix(p.Pipeline, "graph") || asserted(p) != "Ulm supplier Lima" {
		t.Errorf("a new pair: %s by %s", asserted(p), p.Pipeline)
	}
}

func TestTrainedLinkers(t *testing.T) {
	r := trainedReader(trainedModel())
	for _, c := range [][3]string{
		{"wordings", "Ulm competes with Lima.", "Ulm rival Lima"},
		{"names", "Ulm competes with Lima.", ""},
		{"learned", "Ulm keeps a partnership with Lima.", "Ulm twinTown Lima"},
		{"learned", "Ulm is founded by Lima.", "Ulm founder Lima"}, // no example has this predicate
		{"graph", "Ulm competes with Lima.", ""},
	} {
		if got := asserted(readAll(r, Request{Text: c[1], Fixed: must(ParsePipeline("exact,clauses," + c[0]))})); got != c[2] {
			t.Errorf("%s, %s: got %q", c[0], c[1], got)
		}
	}
}

func TestPartialExamplesNeverChooseAGuess(t *testing.T) {
	m := must(Train(t.Context(), Training{Examples: testExamples(), Partial: true}))
	if m.Facts != nil || m.Chooser.Best.guesses() || slices.ContainsFunc(m.Chooser.Rivals, func(r Rival) bool { return r.Pipeline.guesses() }) {
		t.Errorf("%+v", m.Chooser)
	}
}

func TestTrainingIgnoresOrderAndSurvivesItsFile(t *testing.T) {
	examples := testExamples()
	slices.Reverse(examples)
	var file bytes.Buffer
	must(0, must(Train(t.Context(), Training{Examples: examples})).Save(&file))
	saved := file.Bytes()
	request := Request{Text: "Ulm has ties to Lima. Lima competes with Ulm.", Fixed: Pipeline{Relations: "learned"}}
	want, got := readAll(trainedReader(trainedModel()), request), readAll(trainedReader(must(Load(bytes.NewReader(saved)))), request)
	if len(want.Statements) == 0 || !slices.Equal(got.Statements, want.Statements) {
		t.Errorf("got %+v, want %+v", got.Statements, want.Statements)
	}
	if _, err := Load(strings.NewReader("nell reader 99\n")); !errors.Is(err, ErrNewerModel) {
		t.Errorf("a newer model: %v", err)
	}
	for _, damaged := range [][]byte{nil, saved[:len(saved)/2], saved[:len(saved)-2], []byte("name,value\n")} {
		if _, err := Load(bytes.NewReader(damaged)); err == nil {
			t.Errorf("%d damaged bytes were loaded", len(damaged))
		}
	}
}

func TestReadExamples(t *testing.T) {
	got := must(ReadExamples(strings.NewReader("\uFEFF" + `{"Text": "x", "triples": [["New_York", "leader title", "\"Mayor\""]], "id": 1}` + "\r\n\r\n")))
	if len(got) != 1 || got[0].Facts[0] != (Fact{"New York", "leader_title", "Mayor"}) {
		t.Errorf("%+v", got)
	}
	if got := must(ReadExamples(strings.NewReader("[\r{\r\"text\": \"K\xf6ln is old.\"},\r{\"text\": \"b\"}]"))); len(got) != 2 || got[0].Text != "Köln is old." {
		t.Errorf("a list from an old program gave %+v", got)
	}
	for file, want := range map[string]string{
		"\na,b,c": "line 2 is no example", `{"triples": []}`: "no text", `{"text": "x", "triples": [["a", "b"]]}`: "three names",
		`{"text": "` + strings.Repeat("x", maxExampleBytes+1) + `"}`: "at most 64 KiB",
	} {
		if _, err := ReadExamples(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", file, err, want)
		}
	}
}

func TestATrainedExtractorIsAComponent(t *testing.T) {
	var documents []extractor.Document
	for n := range 60 {
		verb := []string{"touches", "ignores"}[n%2]
		d := extractor.Document{Sentences: []extractor.Sentence{{Words: []string{fiction.City(n), verb, fiction.City(n + 100), "."}}}}
		for _, at := range []int{0, 2} {
			d.Entities = append(d.Entities, extractor.Entity{Mentions: []extractor.Mention{{Start: at, End: at + 1}}})
		}
		if n%2 == 0 {
			d.Facts = []extractor.Fact{{Subject: 0, Object: 1, Relation: "borders"}}
		}
		documents = append(documents, d)
	}
	options := testOptions()
	options.Extractor = must(extractor.Train(t.Context(), documents, extractor.Options{}))
	wantAsserted(t, New(options), map[string]string{"Peru touches Chile.": "Peru borders Chile", "Peru ignores Chile.": "", "Peru never touches Chile.": ""})
}

func TestTheOrderOfOneTextsExamplesDoesNotMatter(t *testing.T) {
	a := Example{"Ulm borders Lima.", []Fact{{"Ulm", "borders", "Lima"}}}
	b := Example{a.Text, []Fact{{"Lima", "touches", "Ulm"}}}
	train := func(examples ...Example) *Model { return must(Train(t.Context(), Training{Examples: examples})) }
	if !reflect.DeepEqual(train(a, b), train(b, a)) {
		t.Error("the models differ")
	}
}
