package parse

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"nell/internal/parallel"
	"nell/text"
	"nell/text/conllu"
)

func TestEnglishParsesRunningText(t *testing.T) {
	var got []string
	for s := range English().NewAnalyzer().Sentences("Rembrandt painted a well-known storm. It was stolen from the museum in 1990.") {
		got = append(got, English().Parse(s.Tokens).String())
	}
	want := []string{
		"nsubj(painted, Rembrandt) root(painted) det(storm, a) amod(storm, well-known) obj(painted, storm) punct(painted, .)",
		"nsubj:pass(stolen, It) aux:pass(stolen, was) root(stolen) case(museum, from) det(museum, the) obl(stolen, museum) case(1990, in) obl(stolen, 1990) punct(stolen, .)",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestATreeDependsOnItsSentenceAlone(t *testing.T) {
	words := strings.Fields("The river , which rises north of Zlorbia and was first mapped in 1821 , flows through three towns .")
	trees := make([]string, 10*len(words))
	err := parallel.For(t.Context(), len(trees), func(i int) { trees[i] = English().ParseWords(words[i%len(words):]).String() })
	if err != nil || !slices.Equal(trees[len(words):], trees[:len(trees)-len(words)]) {
		t.Errorf("the same sentence gave different trees (%v)", err)
	}
}

// invented is a language whose verb comes last, and whose endings mark subject and object.
func invented(stems string) (sentences []conllu.Sentence) {
	for _, a := range strings.Fields(stems) {
		for _, b := range strings.Fields(stems) {
			subject := conllu.Word{Form: a + "ус", Tag: text.NOUN, Head: 2, Label: "nsubj"}
			object := conllu.Word{Form: b + "ом", Tag: text.NOUN, Head: 2, Label: "obj"}
			verb := conllu.Word{Form: a + "ит", Tag: text.VERB, Head: -1, Label: "root"}
			sentences = append(sentences, conllu.Sentence{Words: []conllu.Word{subject, object, verb}}, conllu.Sentence{Words: []conllu.Word{object, subject, verb}})
		}
	}
	return sentences
}

func TestAnotherLanguageIsLearnedSavedAndLoaded(t *testing.T) {
	var files [2][]byte
	for i := range files {
		m, err := Train(t.Context(), invented("бар вол гид дом кир лун"), Training{Epochs: 6})
		if err == nil {
			files[i], err = m.MarshalBinary()
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(files[0], files[1]) {
		t.Error("two runs made different models")
	}
	var loaded Model
	if err := loaded.UnmarshalBinary(files[0]); err != nil {
		t.Fatal(err)
	}
	if s, _ := loaded.Evaluate(invented("мак нор пел")); s.UPOS < 99 || s.LAS < 99 {
		t.Errorf("on new words: %+v", s)
	}
}

func TestTrainingNeedsArcsAndStopsWhenAsked(t *testing.T) {
	if _, err := Train(t.Context(), []conllu.Sentence{{Words: []conllu.Word{{Form: "Rain", Head: -1}}}}, Training{Epochs: 1}); err == nil {
		t.Error("learned from no arc")
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Train(ctx, invented("бар")[:1], Training{Epochs: 2, Progress: func(int) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestBadModelIsRefused(t *testing.T) {
	flipped := bytes.Clone(englishModel)
	flipped[len(flipped)/2] ^= 1
	for _, c := range []struct {
		want string
		file []byte
	}{
		{"not a language model", nil},
		{"newer", bytes.Replace(englishModel, []byte("language 1"), []byte("language 12"), 1)},
		{"damaged", englishModel[:len(englishModel)-1]},
		{"damaged", flipped},
	} {
		if _, err := Read(bytes.NewReader(c.file)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// FuzzRead writes over a model's stored value, where no checksum would notice.
func FuzzRead(f *testing.F) {
	s := stored{Features: []uint64{1, 2}, Labels: []string{"nsubj", "obj"}, Weights: newNetwork(2, 2).Pack()}
	var value bytes.Buffer
	if err := gob.NewEncoder(&value).Encode(s); err != nil {
		f.Fatal(err)
	}
	f.Add(uint16(0), []byte{})
	f.Add(uint16(bytes.Index(value.Bytes(), []byte("nsubj"))), []byte("nsubj\x03obj\x01"))
	f.Fuzz(func(t *testing.T, at uint16, patch []byte) {
		file := append(fmt.Append(nil, magic, version, "\n"), value.Bytes()...)
		copy(file[at:], patch)
		if m, err := Read(bytes.NewReader(file)); err == nil {
			if tree := m.ParseWords([]string{"Rain", "fell", "."}); !slices.Contains(tree.Heads, -1) {
				t.Errorf("%v has no root", tree.Heads)
			}
		}
	})
}
