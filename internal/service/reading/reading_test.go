package reading

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"nell/internal/extract/encoder"
	"nell/internal/service/annotate/annotatetest"
	"nell/learners/statement"
	"nell/ontology"
	"nell/reader"
	"nell/reader/openie"
)

var ontologyText = []byte(`
categories:
  place: {}
  city: {parent: place, names: [city, market town], seeds: [Lima]}
  country: {parent: place, seeds: [Peru, Turkey]}
  bird: {seeds: [turkey]}
relations:
  city_in_country: {domain: city, range: country}
  capital_of: {parent: city_in_country}
  borders: {domain: country, range: country, symmetric: true}
  invaded: {domain: country, range: country}
`)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var testOntology = must(ontology.Parse("test.yaml", ontologyText))

func findSpan(text, part string) reader.Span {
	start := strings.Index(text, part)
	return reader.Span{start, start + len(part)}
}

// parseStatements reads "subject,predicate,object[,mood]; ...", in order of falling confidence.
func parseStatements(text, list string) (statements []reader.Statement) {
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ';' }) {
		fields := append(strings.Split(strings.TrimSpace(item), ","), string(openie.Asserted))
		statements = append(statements, reader.Statement{
			Fact: reader.Fact{Subject: fields[0], Predicate: fields[1], Object: fields[2]}, Mood: openie.Mood(fields[3]),
			Confidence: 0.9 - 0.1*float64(len(statements)), Sentence: reader.Span{0, len(text)},
			Spans: [2]reader.Span{findSpan(text, fields[0]), findSpan(text, fields[2])},
		})
	}
	return statements
}

func TestMergeStatements(t *testing.T) {
	const text = "New Lima, Peru, Chile, city, place"
	for name, c := range map[string]struct{ stated, linked, expected string }{
		"heads only":           {"Peru,invaded,Chile", "", "Peru,invaded,Chile"},
		"pipeline only":        {"", "Peru,invaded,Chile", "Peru,invaded,Chile"},
		"other arguments":      {"Peru,invaded,Chile", "Lima,capital_of,Peru", "Lima,capital_of,Peru; Peru,invaded,Chile"},
		"direction conflict":   {"Peru,invaded,Chile", "Chile,invaded,Peru", "Peru,invaded,Chile"},
		"predicate conflict":   {"Peru,invaded,Chile", "Peru,borders,Chile,reported", "Peru,invaded,Chile,reported"},
		"both directions":      {"Chile,invaded,Peru; Peru,invaded,Chile", "", "Chile,invaded,Peru"},
		"type conflict":        {"Peru,invaded,Chile; Chile,capital_of,Peru", "", "Peru,invaded,Chile"},
		"symmetric":            {"Chile,borders,Peru; Peru,borders,Chile", "Chile,borders,Peru", "Chile,borders,Peru"},
		"implied by pipeline":  {"Lima,city_in_country,Peru", "Lima,capital_of,Peru", "Lima,capital_of,Peru"},
		"implied by heads":     {"Lima,city_in_country,Peru; Lima,capital_of,Peru", "", "Lima,capital_of,Peru"},
		"implied category":     {"Lima,is_a,place", "Lima,is_a,city", "Lima,is_a,city"},
		"longer span":          {"New Lima,capital_of,Peru", "Lima,capital_of,Peru", "New Lima,capital_of,Peru"},
		"shorter span":         {"Lima,capital_of,Peru", "New Lima,capital_of,Peru", "New Lima,capital_of,Peru"},
		"denied by heads":      {"Peru,invaded,Chile,negated", "Peru,invaded,Chile", "Peru,invaded,Chile,negated"},
		"denied by pipeline":   {"Peru,invaded,Chile", "Peru,invaded,Chile,former", "Peru,invaded,Chile,former"},
		"undeclared predicate": {"Peru,invaded,Chile", "Peru,thanked,Chile", "Peru,thanked,Chile; Peru,invaded,Chile"},
	} {
		actual := mergeStatements(testOntology, parseStatements(text, c.stated), parseStatements(text, c.linked))
		if !slices.EqualFunc(actual, parseStatements(text, c.expected), func(a, b reader.Statement) bool {
			return a.Fact == b.Fact && a.Mood == b.Mood && a.Spans == b.Spans
		}) {
			t.Errorf("%s: got %+v, expected %s", name, actual, c.expected)
		}
	}
}

func parseText(t *testing.T, text string) Input {
	in := Input{Text: text, Graph: reader.Seeds(testOntology, func(reader.Fact) bool { return false })}
	pipeline := reader.New(reader.Options{Graph: in.Graph, Vocabulary: reader.NewVocabulary(testOntology, nil, nil)})
	must(0, pipeline.Read(t.Context(), reader.Request{Text: text}, func(p reader.Passage) error {
		in.Parsed = p
		return nil
	}))
	return in
}

func TestCategoryNeedsANounInItsSentence(t *testing.T) {
	city := testOntology.Category("city").Index
	model := &statement.Model{Categories: make([]statement.Head, len(testOntology.Categories))}
	model.Categories[city].Label = []float32{1, 0}
	for text, expectedNoun := range map[string]string{
		"Zorlin is a city.":                   "city",
		"Zorlin is a hamlet.":                 "hamlet",
		"We like the market town Zorlin.":     "market town",
		"Zorlin is a mess.":                   "",
		"We drove to Zorlin.":                 "",
		"Lima is a city that is near Zorlin.": "",
	} {
		in := parseText(t, text)
		support := categorySupport{
			&Reader{model: model, ontology: testOntology}, text, groupBySentence(in.Parsed.Statements),
			map[string][]float32{"hamlet": {1, 0}, "mess": {0, 1}},
		}
		s, actualNoun := parseStatements(text, "Zorlin,is_a,city")[0], ""
		if must(support.attachNoun(t.Context(), &s, city, in.Parsed.Sentences[0])) {
			actualNoun = s.Spans[1].In(text)
		}
		if actualNoun != expectedNoun {
			t.Errorf("%s: got the noun %q, expected %q", text, actualNoun, expectedNoun)
		}
	}
}

func TestTriplesThatTheHeadsReadAreLinked(t *testing.T) {
	const text = "Peru attacked Chile, but Turkey thanked Lima."
	triples := markLinkedTriples(text, parseText(t, text).Parsed.Triples, parseStatements(text, "Peru,invaded,Chile"))
	if len(triples) != 2 || !triples[0].Linked || triples[1].Linked {
		t.Errorf("got %+v, expected only the first of two triples to be linked", triples)
	}
}

func TestAnnotationStopsAtMaxEncodedWords(t *testing.T) {
	in := Input{Text: strings.Repeat("word\n", 1000)}
	in.Parsed.Sentences = slices.Repeat([]reader.Sentence{{Span: reader.Span{0, len(in.Text)}}}, maxEncodedWords/1000+1)
	r := &Reader{extractor: &annotatetest.Extractor{ModelID: "test"}}
	if sentences := must(r.annotateSentences(t.Context(), in)); len(sentences) != maxEncodedWords/1000 || strings.Contains(sentences[0].Text, "\n") {
		t.Errorf("got %d sentences, expected %d without line breaks", len(sentences), maxEncodedWords/1000)
	}
}

func TestStoredHeadsAreUsedOnlyIfValid(t *testing.T) {
	directory, extractor := t.TempDir(), encoder.Compact()
	loadModel := func() *statement.Model {
		return must(NewStore(directory, zerolog.Nop()).GetReader(t.Context(), ontologyText, testOntology, extractor)).model
	}
	trained := loadModel()
	if entries := must(os.ReadDir(directory)); trained.IsTrained || len(entries) > 0 {
		t.Fatalf("an empty store gave trained heads, or wrote %v", entries)
	}
	trained.IsTrained = true
	store, path := NewStore(directory, zerolog.Nop()), filepath.Join(directory, headsFormat.name)
	save := func(text []byte, extractorID string, model *statement.Model) {
		must(0, store.SavePass(text, extractorID, model, &statement.MentionIndex{}))
	}
	edit := func(change func([]byte) []byte) { must(0, os.WriteFile(path, change(must(os.ReadFile(path))), 0o600)) }
	for name, invalidate := range map[string]func(){
		"other ontology":  func() { save([]byte("other"), extractor.ID(), trained) },
		"other extractor": func() { save(ontologyText, "other", trained) },
		"no sentences":    func() { save(ontologyText, extractor.ID(), nil) },
		"other version": func() {
			edit(func(data []byte) []byte { return bytes.Replace(data, []byte(" 1\n"), []byte(" 2\n"), 1) })
		},
		"truncated":   func() { edit(func(data []byte) []byte { return data[:len(headsFormat.header)+3] }) },
		"flipped bit": func() { edit(func(data []byte) []byte { data[len(data)/2] ^= 1; return data }) },
	} {
		if save(ontologyText, extractor.ID(), trained); !loadModel().IsTrained {
			t.Fatalf("%s: valid heads were not loaded", name)
		}
		if invalidate(); loadModel().IsTrained {
			t.Errorf("%s: the stored heads were used", name)
		}
	}
}
