package statement

import (
	"bytes"
	"encoding/gob"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"nell/internal/extract"
	"nell/internal/extract/encoder"
	"nell/internal/fiction"
	"nell/ontology"
	"nell/text"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// nameTable gives each distinct text an ID.
type nameTable []string

func (n *nameTable) resolve(name string, _ text.Kind) int32 {
	if !slices.Contains(*n, name) {
		*n = append(*n, name)
	}
	return int32(slices.Index(*n, name))
}

// newText annotates one document with the compact encoder. If a sentence has [brackets], they
// replace the proposed spans, so that the test does not depend on the span model.
func newText(t *testing.T, names *nameTable, title string, sentences ...string) Text {
	t.Helper()
	document := Document{Title: title}
	for i, marked := range sentences {
		plain := strings.NewReplacer("[", "", "]", "").Replace(marked)
		annotation := must(encoder.Compact().Annotate(t.Context(), []string{plain}))[0]
		if plain != marked {
			annotation.Spans = nil
			var index, start uint16
			for _, w := range extract.SplitWords(marked) {
				switch marked[w.Start:w.End] {
				case "[":
					start = index
				case "]":
					annotation.Spans = append(annotation.Spans, extract.Span{Start: start, End: index, Scores: [3]uint8{230, 230, 230}})
				default:
					index++
				}
			}
		}
		document.Sentences = append(document.Sentences, extract.Sentence{Index: int32(i), Text: plain, Annotation: annotation})
	}
	return Text{Documents: []Document{document}, Resolve: names.resolve}
}

// listMentions returns "words=name" for each mention of a sentence.
func listMentions(c *corpus, names nameTable, index int) (mentions []string) {
	s := &c.sentences[index]
	for _, m := range s.mentions {
		mentions = append(mentions, s.getText(m.Range)+"="+names[c.names[m.name].id])
	}
	return mentions
}

func assertMentions(t *testing.T, actual []string, expected ...string) {
	t.Helper()
	for _, mention := range expected {
		if !slices.Contains(actual, mention) {
			t.Errorf("the mentions %q lack %q", actual, mention)
		}
	}
}

func TestEveryKnownNameIsFound(t *testing.T) {
	const sentence = `Critics of "The Road to Dishonour" and Mr. X paid Acme Widgets, LLC for C++ code on drug-induced tubular necrosis in 2019.`
	words, random := extract.SplitWords(sentence), rand.New(rand.NewPCG(3, 4))
	for range 60 {
		start := random.IntN(len(words))
		known := sentence[words[start].Start:words[min(len(words)-1, start+random.IntN(5))].End]
		if strings.Trim(known, "-") != known {
			continue
		}
		var names nameTable
		input := newText(t, &names, "", sentence)
		input.Known = []KnownName{{known, names.resolve(known, text.Proper)}}
		assertMentions(t, listMentions(must(newCorpus(t.Context(), input, false)), names, 0), known+"="+known)
	}
}

func TestVariantsOfANameAreOneName(t *testing.T) {
	var names nameTable
	c := must(newCorpus(t.Context(), newText(t, &names, "",
		"[Seizures] follow [a tubular necrosis], and [Zorlin's] dose.",
		"One [seizure] or two [seizures] follow [Tubular Necrosis] and [tubular-necrosis].",
		"The [turkey] lives far from [Turkey], and from Zorlin."), false))
	assertMentions(t, listMentions(c, names, 0), "Seizures=seizure", "tubular necrosis=tubular necrosis", "Zorlin=Zorlin")
	assertMentions(t, listMentions(c, names, 1), "seizures=seizure", "Tubular Necrosis=tubular necrosis", "tubular-necrosis=tubular necrosis")
	assertMentions(t, listMentions(c, names, 2), "turkey=turkey", "Turkey=Turkey", "Zorlin=Zorlin")
}

func TestAnAbbreviationStandsForItsLongForm(t *testing.T) {
	var names nameTable
	input := newText(t, &names, "", "We saw [acute renal failure] ([ARF]) in [Lyon] ([France]).", "[ARF] is rare in [France].")
	c := must(newCorpus(t.Context(), input, false))
	assertMentions(t, listMentions(c, names, 1), "ARF=acute renal failure", "France=France")
	if len(c.abbreviations) != 1 {
		t.Errorf("the abbreviations are %v, expected one", c.abbreviations)
	}

	// A second definition keeps each to its own document.
	other := newText(t, &names, "", "The [Asian Regional Forum] ([ARF]) met.", "Then the [ARF] ended.")
	input.Documents = append(input.Documents, other.Documents...)
	c = must(newCorpus(t.Context(), input, false))
	assertMentions(t, listMentions(c, names, 1), "ARF=acute renal failure")
	assertMentions(t, listMentions(c, names, 3), "ARF=Asian Regional Forum")
	if len(c.abbreviations) != 0 {
		t.Errorf("the abbreviations are %v, expected none", c.abbreviations)
	}
}

func TestListsNeedAConjunction(t *testing.T) {
	var names nameTable
	c := must(newCorpus(t.Context(), newText(t, &names, "", "In [Lyon], [France] they played [Dookie] (1994), [Nimrod] and [Warning]."), false))
	var lists []uint8
	for _, m := range c.sentences[0].mentions {
		lists = append(lists, m.list)
	}
	if expected := []uint8{0, 0, 1, 1, 1}; !slices.Equal(lists, expected) {
		t.Errorf("the list numbers are %v, expected %v", lists, expected)
	}
}

func newInput(t *testing.T, text Text) Input {
	t.Helper()
	o := must(ontology.Parse("test.yaml", fiction.Ontology()))
	return Input{
		Text: text, Ontology: o, Extractor: encoder.Compact(),
		CategorySeeds: make([][]Claim, len(o.Categories)), RelationSeeds: make([][]Claim, len(o.Relations)),
	}
}

func TestAnaphorsAndSurnamesAreResolved(t *testing.T) {
	var names nameTable
	input := newText(t, &names, "Mary Jackson", "[Mary Jackson] is an American actress and singer.", "In 1990, she married [John Smith].",
		"[Jackson] was born in [Boston].")
	other := newText(t, &names, "Orchard Road", "[Orchard Road] is a 1990 film set in [Boston].", "The film was shot in [Paris].", "He won an [Oscar].")
	input.Documents = append(input.Documents, other.Documents...)
	l, _, err := newLearner(t.Context(), newInput(t, input))
	if err != nil {
		t.Fatal(err)
	}
	assertMentions(t, listMentions(l.corpus, names, 1), "she=Mary Jackson")
	assertMentions(t, listMentions(l.corpus, names, 2), "Jackson=Mary Jackson")
	assertMentions(t, listMentions(l.corpus, names, 4), "film=Orchard Road")
	if actual := listMentions(l.corpus, names, 5); len(actual) != 1 {
		t.Errorf("the mentions are %q, expected no antecedent for He", actual)
	}
}

type noFeedback struct{}

func (noFeedback) GetCategoryLabel(int, int32) Label { return Label{OtherLogOdds: NoSupport} }
func (noFeedback) GetRelationLabel(int, Claim) Label { return Label{OtherLogOdds: NoSupport} }

func newFictionInput(t *testing.T) Input {
	t.Helper()
	var names nameTable
	var sentences []string
	for i := range 60 {
		sentences = append(sentences, strings.SplitAfter(strings.TrimSpace(fiction.Text(i, 0)), ". ")...)
	}
	return newInput(t, newText(t, &names, "", sentences...))
}

func TestRoundsDoNotDependOnTheCoreCount(t *testing.T) {
	var results [2][]Statement
	for i, coreCount := range []int{1, 4} {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(coreCount))
		round := must(Start(t.Context(), newFictionInput(t), noFeedback{}))
		results[i] = must(round.Train(t.Context(), noFeedback{})).ListStatements(minLogOdds)
	}
	if len(results[0]) == 0 || !reflect.DeepEqual(results[0], results[1]) {
		t.Errorf("one core gives %d statements and four give %d, or they differ", len(results[0]), len(results[1]))
	}
}

func TestAStoredModelReadsAsTheOriginal(t *testing.T) {
	round := must(must(Start(t.Context(), newFictionInput(t), noFeedback{})).Train(t.Context(), noFeedback{}))
	var stored bytes.Buffer
	var model Model
	if err := gob.NewEncoder(&stored).Encode(round.GetModel()); err != nil {
		t.Fatal(err)
	}
	if err := gob.NewDecoder(&stored).Decode(&model); err != nil {
		t.Fatal(err)
	}
	applyModel := func(model *Model) []Statement {
		in := newFictionInput(t)
		applier := must(NewApplier(t.Context(), model, in.Ontology, in.Extractor))
		return must(applier.ScoreText(t.Context(), in.Text, noFeedback{})).ListStatements(minLogOdds)
	}
	expected, actual := applyModel(round.GetModel()), applyModel(&model)
	if len(expected) == 0 || !reflect.DeepEqual(actual, expected) {
		t.Errorf("the stored model gives %d statements and the original %d, or they differ", len(actual), len(expected))
	}
}

func TestAnyTextGivesCitationsInRange(t *testing.T) {
	pieces := []string{"Lyon", "The", "the", "he", "It", " ", " ", " ", " ", "(", ")", "-", ",", "and", "'s", `"`, "1990", "LY", "é", "東京", "\xff", "is a city"}
	random, citationCount := rand.New(rand.NewPCG(5, 6)), 0
	for range 25 {
		sentences := make([]string, 1+random.IntN(5))
		for i := range sentences {
			for range random.IntN(30) {
				sentences[i] += pieces[random.IntN(len(pieces))]
			}
		}
		var names nameTable
		round := must(Start(t.Context(), newInput(t, newText(t, &names, pieces[random.IntN(len(pieces))], sentences...)), noFeedback{}))
		for _, statement := range must(round.Train(t.Context(), noFeedback{})).ListStatements(2 * minLogOdds) {
			for _, span := range statement.Spans {
				if citationCount++; span[0] >= span[1] || span[1] > len(statement.Text) {
					t.Errorf("the span %v is outside %q", span, statement.Text)
				}
			}
		}
	}
	if citationCount == 0 {
		t.Error("no statement was checked")
	}
}
