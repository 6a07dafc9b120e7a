package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"nell/extractor"
	"nell/text/parse"
)

// write makes a document of sentences in which "PER:Ada" marks a mention. Each
// fact is "subject relation object".
func write(text string, facts ...string) (d extractor.Document) {
	place := func(name string) int {
		return slices.IndexFunc(d.Entities, func(e extractor.Entity) bool { return e.Name == name })
	}
	for s, sentence := range strings.Split(text, "|") {
		words := strings.Fields(sentence)
		for i, word := range words {
			if kind, name, marked := strings.Cut(word, ":"); marked {
				if words[i] = name; place(name) < 0 {
					d.Entities = append(d.Entities, extractor.Entity{Name: name, Type: kind})
				}
				e := &d.Entities[place(name)]
				e.Mentions = append(e.Mentions, extractor.Mention{Sentence: s, Start: i, End: i + 1})
			}
		}
		d.Sentences = append(d.Sentences, extractor.Sentence{Words: words})
	}
	for _, fact := range facts {
		parts := strings.Fields(fact)
		d.Facts = append(d.Facts, extractor.Fact{Subject: place(parts[0]), Relation: parts[1], Object: place(parts[2])})
	}
	return d
}

// lives invents short biographies. A life may begin and end in one town.
func lives(seed uint64, n int) (documents []extractor.Document) {
	random := rand.New(rand.NewPCG(seed, 1))
	name := func() string {
		return fmt.Sprintf("%c%cl%c%cn", 'B'+random.IntN(20), "aeiou"[random.IntN(5)], "aeiou"[random.IntN(5)], 'b'+random.IntN(20))
	}
	for i := range n {
		person, cradle, grave, other := name()+"a", name()+"by", name()+"ton", name()+"wick"
		rest := []string{"She visited LOC:" + other + " .", "She was born in LOC:" + cradle + " .", "She died in LOC:" + grave + " ."}
		if i%3 == 0 {
			grave, rest = cradle, []string{rest[0], "She was born and died in LOC:" + cradle + " ."}
		}
		random.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
		documents = append(documents, write("PER:"+person+" was a painter .|"+strings.Join(rest, "|"), person+" P19 "+cradle, person+" DIED_IN "+grave))
	}
	return documents
}

var trained = sync.OnceValues(func() (*Model, error) {
	names := map[string]Property{"P19": {Name: "place of birth"}, "DIED_IN": {"P20", "place of death"}}
	return Train(context.Background(), lives(1, 12), Options{Names: names, Tuning: lives(2, 12)})
})

func must[T any](t *testing.T, get func() (T, error)) T {
	t.Helper()
	v, err := get()
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestFindsSeveralRelationsAcrossSentences(t *testing.T) {
	m, documents := must(t, trained), lives(3, 30)
	found, err := extractor.ApplyAll(t.Context(), m, documents)
	if f1 := extractor.Evaluate(documents, found).Micro().F1(); err != nil || f1 < 0.95 {
		t.Errorf("F1 %.2f, %v", f1, err)
	}
	d := write("per:Ada was a painter .|She visited loc:Orby .|She was born and died in loc:Zelton .")
	var got []string
	for _, f := range m.Apply(&d) {
		got = append(got, fmt.Sprintln(f.Subject, f.Wikidata, f.Name, f.Object, f.Evidence))
	}
	if want := []string{"0 P20 place of death 2 [0 2]\n", "0 P19 place of birth 2 [0 2]\n"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSavedModelGivesTheSameFacts(t *testing.T) {
	var file bytes.Buffer
	m := must(t, trained)
	if err := m.Save(&file); err != nil {
		t.Fatal(err)
	}
	loaded := must(t, func() (extractor.Extractor, error) { return extractor.Decode(&file) })
	for _, d := range lives(4, 5) {
		if !reflect.DeepEqual(loaded.Apply(&d), m.Apply(&d)) {
			t.Error("the facts differ")
		}
	}
	broken := *m
	broken.Rules = []rule{{Head: len(m.Labels)}}
	if err := broken.Save(&file); err != nil {
		t.Fatal(err)
	}
	if _, err := extractor.Decode(&file); err == nil {
		t.Error("a rule of an unknown relation was loaded")
	}
}

func TestTrainingRepeats(t *testing.T) {
	train := func() (*Model, error) { return Train(t.Context(), lives(5, 2), Options{}) }
	if !reflect.DeepEqual(must(t, train).schema, must(t, train).schema) {
		t.Error("two runs made different models")
	}
}

func TestTrainingRefusesWhatItCannotLearn(t *testing.T) {
	outside := write("PER:Ada paints .")
	outside.Entities[0].Mentions[0].End = 9
	for want, d := range map[string]extractor.Document{"nothing to learn": write("PER:Ada paints .", "Ada knows Ada"), "which has 3": outside} {
		if _, err := Train(t.Context(), []extractor.Document{d}, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Train(ctx, lives(6, 2), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOddDocumentsGiveSoundFacts(t *testing.T) {
	m, random := must(t, trained), rand.New(rand.NewPCG(7, 8))
	vocabulary := append(strings.Fields("She was born in , and . Волга 1821 its"), "")
	for range 150 {
		var d extractor.Document
		for range random.IntN(4) {
			words := make([]string, random.IntN(9))
			for i := range words {
				words[i] = vocabulary[random.IntN(len(vocabulary))]
			}
			// Mentions overlap and repeat, and some types are new.
			for range min(len(words), random.IntN(5)) {
				e, start := random.IntN(len(d.Entities)+1), random.IntN(len(words))
				if e == len(d.Entities) {
					d.Entities = append(d.Entities, extractor.Entity{Type: []string{"PER", "LOC", "ship", ""}[random.IntN(4)]})
				}
				d.Entities[e].Mentions = append(d.Entities[e].Mentions, extractor.Mention{Sentence: len(d.Sentences), Start: start, End: start + 1 + random.IntN(len(words)-start)})
			}
			d.Sentences = append(d.Sentences, extractor.Sentence{Words: words})
		}
		d.Facts = m.Apply(&d)
		if err := d.Check(); err != nil || slices.ContainsFunc(d.Facts, func(f extractor.Fact) bool {
			return f.Subject == f.Object || f.Evidence == nil || !(f.Confidence > 0 && f.Confidence <= 1)
		}) {
			t.Fatalf("%v in %+v", err, d)
		}
	}
}

func TestPairsGrowWithTheLengthOfAList(t *testing.T) {
	var list strings.Builder
	for i := range 600 {
		fmt.Fprintf(&list, "LOC:Town%d , ", i)
	}
	d := write(list.String())
	if n := len(read(&d, parse.English()).pairs(1)); n == 0 || n > len(d.Entities)*maxNeighbours {
		t.Errorf("%d pairs", n)
	}
}
