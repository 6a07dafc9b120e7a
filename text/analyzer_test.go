package text

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// spell writes tokens between spaces and sentences between bars.
func spell(text string) string {
	var sentences []string
	for s := range NewAnalyzer().Sentences(text) {
		var words []string
		for _, token := range s.Tokens {
			words = append(words, token.Word.Text)
		}
		sentences = append(sentences, strings.Join(words, " "))
	}
	return strings.Join(sentences, " | ")
}

func TestSentencesAndTokens(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "",
		" \n\t":                                 "",
		"one\r\ntwo\u00a0three":                 "one | two three",
		"It rained. We left! Did you?":          "It rained . | We left ! | Did you ?",
		"He said “Go.” She didn’t.":             `He said " Go . " | She did n't .`,
		`"Why?" he asked.`:                      `" Why ? " he asked .`,
		"Mr. Brown met J. R. Smith in St. Ives": "Mr. Brown met J. R. Smith in St. Ives",
		"He left the U.S. The U.S. Army came.":  "He left the U.S. | The U.S. Army came .",
		"It ended the War. Peace came.":         "It ended the War . | Peace came .",
		"After World War I. Germany paid.":      "After World War I . | Germany paid .",
		"He played in Serie A.":                 "He played in Serie A .",
		"It has mass. Light has none.":          "It has mass . | Light has none .",
		"It is old.[3] It is big.":              "It is old . [ 3 ] | It is big .",
		"fruit, e. g. pears":                    "fruit , e . g . pears",
		"O'Reilly's well-known dogs' bowls":     "O'Reilly 's well-known dogs ' bowls",
		"cats—and(dogs)--or mice/rats":          "cats — and ( dogs ) -- or mice / rats",
		"$1,200.50, 12% or 5 km/h":              "$ 1,200.50 , 12 % or 5 km/h",
		"Co\u0302te hy\u00adphen":               "Côte hyphen",
	} {
		if got := spell(text); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestLongSentenceIsCut(t *testing.T) {
	for _, text := range []string{strings.Repeat("word ", 600), strings.Repeat(")", 600)} {
		var lengths []int
		for s := range NewAnalyzer().Sentences(text) {
			lengths = append(lengths, len(s.Tokens))
		}
		if !slices.Equal(lengths, []int{250, 250, 100}) {
			t.Errorf("%.10q gave sentences of %v tokens", text, lengths)
		}
	}
}

func TestKnownWordsCostNoAllocation(t *testing.T) {
	a, text := NewAnalyzer(), strings.Repeat("The small fox saw Tony Blair in New York, and ran. ", 100)
	allocations := testing.AllocsPerRun(3, func() {
		for s := range a.Sentences(text) {
			_ = s
		}
	})
	if allocations > 5 {
		t.Errorf("%v allocations for 100 sentences", allocations)
	}
}

// analyse checks what callers rely on, and returns the whole analysis as text.
func analyse(t *testing.T, a *Analyzer, text string) string {
	t.Helper()
	var out strings.Builder
	var offset int32
	for s := range a.Sentences(text) {
		if len(s.Tokens) == 0 || len(s.Tokens) > maxTokens {
			t.Fatalf("%q: a sentence of %d tokens", text, len(s.Tokens))
		}
		if strings.Contains(text[s.Tokens[0].Start:s.Tokens[len(s.Tokens)-1].End], "\n") {
			t.Fatalf("%q: a sentence crosses a line break", text)
		}
		for _, token := range s.Tokens {
			w := token.Word
			if token.Start < offset || w.Text == "" || normalise(text[token.Start:token.End]) != w.Text || a.Words()[w.ID] != w {
				t.Fatalf("%q: token %q at %d to %d", text, w.Text, token.Start, token.End)
			}
			if skipped := text[offset:token.Start]; strings.TrimFunc(normalise(skipped), isSpace) != "" {
				t.Fatalf("%q: %q is in no token", text, skipped)
			}
			offset = token.End
			fmt.Fprintln(&out, w.Text, token.Start, token.Tag)
		}
		checkPhrases(t, text, s)
		fmt.Fprintln(&out, s.Phrases)
	}
	if rest := text[offset:]; strings.TrimFunc(normalise(rest), isSpace) != "" {
		t.Fatalf("%q: %q is in no token", text, rest)
	}
	return out.String()
}

func checkPhrases(t *testing.T, text string, s *Sentence) {
	t.Helper()
	var end int32
	for _, p := range s.Phrases {
		if p.Start < end || p.Core < p.Start || p.End <= p.Core || int(p.End) > len(s.Tokens) || p.Kind != Common && p.Core != p.Start {
			t.Fatalf("%q: phrase %v in %v", text, p, s.Phrases)
		}
		end = p.End
		written := text[s.Tokens[p.Start].Start:s.Tokens[p.End-1].End]
		if _, ok := ParseNumber(written); p.Kind == Number && !ok {
			t.Fatalf("%q: the number %q does not parse", text, written)
		}
		if _, ok := ParseDate(written); p.Kind == Date && !ok {
			t.Fatalf("%q: the date %q does not parse", text, written)
		}
	}
}

func TestAnalysisIsSoundAndIgnoresHistory(t *testing.T) {
	words := strings.Fields(`. , ' " ( ) — ... ? $ % ° C 's 1. 31 February Feb. 1999 -5 5m million of de & I. U.S. é 東京 �`)
	for _, sentences := range markedSentences {
		words = append(words, strings.Fields(unmark.Replace(strings.Join(sentences, " ")))...)
	}
	slices.Sort(words)
	gaps := []string{" ", " ", " ", " ", " ", " ", "", "\n", "\u00a0"}
	random, used := rand.New(rand.NewPCG(1, 2)), NewAnalyzer()
	for range 3000 {
		text := ""
		for range random.IntN(25) {
			text += words[random.IntN(len(words))] + gaps[random.IntN(len(gaps))]
		}
		if analyse(t, used, text) != analyse(t, NewAnalyzer(), text) {
			t.Fatalf("%q is analysed differently after other text", text)
		}
		for range used.Sentences(text) {
			break // an abandoned loop must leave nothing behind
		}
	}
}

func FuzzSentences(f *testing.F) {
	for _, sentences := range markedSentences {
		for _, s := range sentences {
			f.Add(unmark.Replace(s))
		}
	}
	f.Fuzz(func(t *testing.T, text string) { analyse(t, NewAnalyzer(), text) })
}
