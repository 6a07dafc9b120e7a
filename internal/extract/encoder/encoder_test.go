package encoder

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"nell/internal/extract"
)

// reference is written by tools/reader/reference.py.
type reference struct {
	Sentence string
	Mentions [][2]uint16
	Pairs    [][2]int
	Outputs  map[string]map[string][]float32
}

func annotate(t *testing.T, e extract.Extractor, sentences ...string) []extract.Annotation {
	t.Helper()
	annotations, err := e.Annotate(t.Context(), sentences)
	if err != nil {
		t.Fatal(err)
	}
	return annotations
}

func assertMatchesReference(t *testing.T, e extract.Extractor, name string) {
	t.Helper()
	var r reference
	data, err := os.ReadFile("testdata/reference.json")
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	if err != nil {
		t.Fatal(err)
	}
	annotation, actual := annotate(t, e, r.Sentence)[0], map[string][]float32{}
	var mentions []Range
	for _, m := range r.Mentions {
		mentions = append(mentions, Range{m[0], m[1]})
		var scores [3]uint8 // a span that is not proposed scores under 0.05
		if i := slices.IndexFunc(annotation.Spans, func(s extract.Span) bool { return s.Start == m[0] && s.End == m[1] }); i >= 0 {
			scores = annotation.Spans[i].Scores
		}
		for _, score := range scores {
			actual["spans"] = append(actual["spans"], float32(score)/255)
		}
	}
	var embedder SentenceEmbedder
	embedder.SetMentions(annotation, mentions)
	for _, embedding := range embedder.EmbedMentions() {
		actual["types"] = append(actual["types"], embedding.Vector...)
	}
	for _, embedding := range embedder.EmbedPairs(r.Pairs) {
		actual["relations"] = append(actual["relations"], embedding.Vector...)
		actual["moods"] = append(actual["moods"], embedding.Unasserted, embedding.Denied)
	}
	actual["label"] = slices.Concat(GetHeads().EmbedLabel(annotation))
	for output, tolerance := range map[string]float64{"spans": 0.05, "types": 0.005, "relations": 0.005, "moods": 0.02, "label": 0.005} {
		expected := r.Outputs[name][output]
		if len(expected) == 0 || len(expected) != len(actual[output]) {
			t.Fatalf("%s has %d values, expected %d", output, len(actual[output]), len(expected))
		}
		for i := range expected {
			if math.Abs(float64(actual[output][i]-expected[i])) > tolerance {
				t.Errorf("%s[%d] is %.3f, expected %.3f", output, i, actual[output][i], expected[i])
				break
			}
		}
	}
}

func TestCompactEncoderMatchesPyTorch(t *testing.T) { assertMatchesReference(t, Compact(), "compact") }

func TestPretrainedEncoderMatchesPyTorch(t *testing.T) {
	directory := os.Getenv("NELL_TEST_MODEL")
	if directory == "" {
		t.Skip("NELL_TEST_MODEL does not name a copy of", Pretrained.Repository)
	}
	e, err := LoadPretrained(directory)
	if err != nil {
		t.Fatal(err)
	}
	assertMatchesReference(t, e, "adapters")
	assertAnnotatesAnyText(t, e, 6)
}

func TestCompactEncoderAnnotatesAnyText(t *testing.T) { assertAnnotatesAnyText(t, Compact(), 40) }

// assertAnnotatesAnyText checks random sentences, some longer than a window: every word gets
// a vector, every span is in range, and the other sentences of a batch change nothing.
func assertAnnotatesAnyText(t *testing.T, e extract.Extractor, sentenceCount int) {
	t.Helper()
	pieces := []string{"Lyon", " ", " ", " ", "is", "-", "’", "1,024", "\x00", "\xff", "é", "東京", "[SEP]", "\u200b", strings.Repeat("xq", 90)}
	random, sentences := rand.New(rand.NewPCG(1, 2)), []string{"", " "}
	for i := range sentenceCount {
		var b strings.Builder
		for range random.IntN(20 + 150*(i%5)) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		sentences = append(sentences, b.String())
	}
	for i, annotation := range annotate(t, e, sentences...) {
		wordCount := len(extract.SplitWords(sentences[i]))
		if len(annotation.Vectors) != wordCount*extract.VectorSize {
			t.Fatalf("%q has %d words and %d values", sentences[i], wordCount, len(annotation.Vectors))
		}
		if slices.ContainsFunc(annotation.Spans, func(s extract.Span) bool { return s.Start >= s.End || int(s.End) > wordCount }) {
			t.Errorf("%q has a span out of range: %v", sentences[i], annotation.Spans)
		}
		if !reflect.DeepEqual(annotation, annotate(t, e, sentences[i])[0]) {
			t.Errorf("the annotation of %q depends on its batch", sentences[i])
		}
	}
}

func TestLoadPretrainedNamesAMissingFile(t *testing.T) {
	if _, err := LoadPretrained(t.TempDir()); err == nil || !strings.Contains(err.Error(), vocabularyFileName) {
		t.Errorf("got %v, expected an error that names %s", err, vocabularyFileName)
	}
}
