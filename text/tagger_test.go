package text

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestBuiltinTaggerUsesContext(t *testing.T) {
	got := fmt.Sprintf("%v", BuiltinTagger().Tag(strings.Fields("They book a well-known hotel and read the book in Zlorbia .")))
	if want := "[PRON VERB DET ADJ NOUN CCONJ VERB DET NOUN ADP PROPN PUNCT]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTrainingLearnsAndRepeats(t *testing.T) {
	examples := slices.Repeat([]Example{
		{Words: []string{"the", "fish"}, Tags: []Tag{DET, NOUN}},
		{Words: []string{"we", "fish"}, Tags: []Tag{PRON, VERB}},
	}, 30)
	model := TrainTagger(examples)
	if model != TrainTagger(examples) {
		t.Error("two runs made different models")
	}
	tagger, err := LoadTagger(model)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range examples[:2] {
		if got := tagger.Tag(e.Words); !slices.Equal(got, e.Tags) {
			t.Errorf("%v was tagged %v", e.Words, got)
		}
	}
}

func TestBadModelIsRefused(t *testing.T) {
	for name, model := range map[string]string{
		"empty":          "",
		"newer":          strings.Replace(builtinModel, "tagger 1", "tagger 2", 1),
		"cut in weights": builtinModel[:1000],
		"cut in lexicon": builtinModel[:len(builtinModel)-1],
	} {
		if _, err := LoadTagger(model); err == nil {
			t.Errorf("%s: loaded", name)
		}
	}
}

func TestPackedScoresAgreeWithPlainSums(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var rows []uint32
		var sums [scoredTags]int
		for range 60 {
			r := random.Uint32N(1 << rowBits)
			rows = append(rows, r)
			for tag := range sums {
				sums[tag] += int(builtinModel[len(modelHeader)+int(r)*scoredTags+tag])
			}
		}
		if best := BuiltinTagger().sum(rows).best(); sums[best] != slices.Max(sums[:]) {
			t.Fatalf("chose %v from %v", best, sums)
		}
	}
}

func FuzzLoadTagger(f *testing.F) {
	weights := builtinModel[:len(modelHeader)+weightBytes]
	f.Add("\x01\x00\x00\x00\x01rain\n\x03\x01\x08\x02\x00fell\n")
	f.Add("\x01\x00\xff\x00\x01rain\n\x03\x01\x08\xff\x00fell\n")
	f.Fuzz(func(t *testing.T, lexicon string) {
		if tagger, err := LoadTagger(weights + lexicon); err == nil {
			if tags := tagger.Tag([]string{"Rain", "fell", "rain"}); slices.Max(tags) > X {
				t.Errorf("got the tags %d", tags)
			}
		}
	})
}
