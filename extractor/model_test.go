package extractor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"nell/internal/fiction"
	"nell/text/parse"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// story labels a sentence about the cities $A and $B and the country $C. Its facts
// are spelt "A capital C".
func story(n int, sentence string, facts ...string) Document {
	d := Document{ID: fmt.Sprint(n), Sentences: []Sentence{{Words: strings.Fields(sentence)}}}
	names := map[string]Entity{"$A": {Name: fiction.City(n), Type: "city"}, "$B": {Name: fiction.City(n + 500), Type: "city"}, "$C": {Name: fiction.Country(n), Type: "country"}}
	places := map[string]int{}
	for i, word := range d.Sentences[0].Words {
		if e, ok := names[word]; ok {
			e.Mentions, places[word[1:]], d.Sentences[0].Words[i] = []Mention{{0, i, i + 1}}, len(d.Entities), e.Name
			d.Entities = append(d.Entities, e)
		}
	}
	for _, fact := range facts {
		parts := strings.Fields(fact)
		d.addFact(Fact{Subject: places[parts[0]], Relation: parts[1], Object: places[parts[2]]})
	}
	return d
}

func stories(from, to int) (documents []Document) {
	for n := from; n < to; n++ {
		documents = append(documents,
			story(n, "$A is the capital of $C .", "A capital C"),
			story(n, "$C is governed from $A , far from $B .", "A capital C"),
			story(n, "Ships sail from $A to $C every week ."),
			story(n, "$A swallowed $B long ago .", "A absorbed B"),
			story(n, "$A was swallowed by $B .", "B absorbed A"),
			story(n, "$A beat $B in the final ."))
	}
	return documents
}

var builtinCores = []string{"linear", "path", "subsequence"}

func saved(e Extractor) []byte {
	var file bytes.Buffer
	if err := e.Save(&file); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func TestEachCoreLearnsDirectedRelationsAndSurvivesItsFile(t *testing.T) {
	for _, core := range builtinCores {
		t.Run(core, func(t *testing.T) {
			model, unseen := must(Train(t.Context(), stories(0, 20), Options{Core: core})), stories(100, 105)
			found := must(ApplyAll(t.Context(), model, unseen))
			if e := Evaluate(unseen, found); e.Micro() != (Tally{20, 20, 20}) {
				t.Errorf("scores: %v", e)
			}
			loaded := must(Decode(bytes.NewReader(saved(model))))
			if again := must(ApplyAll(t.Context(), loaded, stories(100, 105))); !reflect.DeepEqual(found, again) {
				t.Errorf("the loaded model finds %v, not %v", again, found)
			}
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
			if !bytes.Equal(saved(model), saved(must(Train(t.Context(), stories(0, 20), Options{Core: core})))) {
				t.Error("training again gave another file")
			}
		})
	}
}

func TestTypesConstrainAndAreGuessedWhereTheyLack(t *testing.T) {
	model := must(Train(t.Context(), stories(0, 20), Options{}))
	if mistyped := story(99, "$A is the capital of $B ."); len(model.Apply(&mistyped)) > 0 {
		t.Errorf("a city has a capital: %v", model.Apply(&mistyped))
	}
	d := FromText("", fmt.Sprintf("%s is the capital of %s. Cheese is the pride of the valley.", fiction.City(99), fiction.Country(99)), parse.English())
	found := Findings([]Document{d}, [][]Fact{model.Apply(&d)})
	if len(found) != 1 || found[0].Subject != fiction.City(99) || found[0].Relation != "capital" || found[0].Object != fiction.Country(99) {
		t.Errorf("in plain text: %v", found)
	}
}

func TestAPairMayHaveSeveralRelations(t *testing.T) {
	documents := stories(0, 10)
	for i := 0; i < len(documents); i += 6 {
		documents[i].addFact(Fact{Subject: 0, Object: 1, Relation: "lies_in"})
	}
	d := story(99, "$A is the capital of $C .")
	if found := must(Train(t.Context(), documents, Options{})).Apply(&d); len(found) != 2 {
		t.Errorf("found %v", found)
	}
}

func TestTrainingRefusesWhatItCannotLearn(t *testing.T) {
	outside := stories(0, 1)
	outside[0].Entities[0].Mentions[0].End = 99
	for want, c := range map[string]struct {
		documents []Document
		core      string
	}{
		"nothing to learn": {[]Document{story(0, "$A beat $B .")}, ""},
		"choose from":      {stories(0, 1), "tree"},
		"words [0, 99)":    {outside, ""},
	} {
		if _, err := Train(t.Context(), c.documents, Options{Core: c.core}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Train(ctx, stories(0, 1), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

func TestABadModelFileIsRefused(t *testing.T) {
	good := saved(must(Train(t.Context(), stories(0, 3), Options{})))
	flipped := bytes.Clone(good)
	flipped[len(good)-9] ^= 1
	for name, c := range map[string]struct{ file, want string }{
		"empty":   {"", "not a model"},
		"newer":   {strings.Replace(string(good), fmt.Sprint(" ", fileVersion, " "), " 99 ", 1), "format 99"},
		"cut":     {string(good[:len(good)/2]), "damaged"},
		"flipped": {string(flipped), "damaged"},
	} {
		if _, err := Decode(strings.NewReader(c.file)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestAnyArgumentsCanBeScored(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, core := range builtinCores {
		model := must(Train(t.Context(), stories(0, 3), Options{Core: core}))
		for range 20 {
			words := strings.Fields("the capital of , ( Ж 12 swallowed")
			d := Document{Sentences: make([]Sentence, 1)}
			n := 1 + random.IntN(60)
			for range n {
				d.Sentences[0].Words = append(d.Sentences[0].Words, append(words, "")[random.IntN(len(words)+1)])
			}
			for range 4 { // nested, equal and far apart
				start := random.IntN(n)
				d.Entities = append(d.Entities, Entity{Type: []string{"city", "country"}[random.IntN(2)], Mentions: []Mention{{0, start, start + 1 + random.IntN(min(3, n-start))}}})
			}
			for _, f := range model.weigh(&d) {
				if !(f.Confidence >= 0 && f.Confidence <= 1) {
					t.Fatalf("%s gives %v for %v", core, f, d)
				}
			}
		}
	}
}

func TestScoresFollowSemEvalsRules(t *testing.T) {
	documents := []Document{story(0, "$A $B", "A r B"), story(1, "$A $B", "A r B"), story(2, "$A $B", "A s B"), story(3, "$A $B")}
	e := Evaluate(documents, [][]Fact{{{Object: 1, Relation: "r"}}, {{Subject: 1, Relation: "r"}}, {{Object: 1, Relation: "s"}}, {{Object: 1, Relation: "s"}}})
	if want := (Evaluation{"r": {2, 2, 1}, "s": {1, 2, 1}}); !reflect.DeepEqual(e, want) || math.Abs(e.MacroF1()-(0.5+2.0/3)/2) > 1e-9 || e.Micro().F1() != 4.0/7 {
		t.Errorf("got %v, macro %v, micro %v", e, e.MacroF1(), e.Micro().F1())
	}
}
