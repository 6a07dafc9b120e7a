package openie

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"nell/internal/linear"
	"nell/text"
)

// weightsFile has a line for each trait: its weight, a tab and its name.
// `nell-lab train triples` writes it.
//
//go:embed confidence.tsv
var weightsFile string

var weights = sync.OnceValue(func() map[string]float64 {
	weights := map[string]float64{}
	for line := range strings.Lines(weightsFile) {
		number, trait, _ := strings.Cut(strings.TrimSpace(line), "\t")
		weights[trait], _ = strconv.ParseFloat(number, 64)
	}
	return weights
})

// Confidence estimates how much a triple with these traits is worth, from 0 to 1.
func Confidence(traits []string) float64 {
	odds := 0.0
	for _, trait := range traits {
		odds += weights()[trait]
	}
	return linear.Sigmoid(odds)
}

// Traits returns what the confidence of a sentence's triple i depends on.
func Traits(s Sentence, triples []Triple, i int) []string {
	t := triples[i]
	size := func(n, step, most int) string { return strconv.Itoa(min(n/step, most)) }
	copies, length := 0, 0
	for _, other := range triples[:i] {
		if other.Rule == t.Rule && other.Relation.Head == t.Relation.Head && other.Subject.Head == t.Subject.Head {
			copies++
		}
	}
	for _, argument := range t.Arguments {
		length += len(argument.Tokens)
	}
	kind := "verb"
	if t.Relation.Head < 0 {
		kind = "noun"
	}
	traits := []string{
		"any", "rule " + t.Rule, "copy " + size(copies, 1, 3), "triples " + size(len(triples), 2, 5),
		kind + " subject " + s.Tokens[t.Subject.Head].Tag.String(), kind + " subject length " + size(len(t.Subject.Tokens), 3, 4),
		"arguments " + size(len(t.Arguments), 1, 4), kind + " arguments length " + size(length+2, 4, 6),
	}
	if len(t.Arguments) > 0 {
		object := t.Arguments[0].Head
		traits = append(traits, kind+" object "+s.Labels[object], kind+" object "+s.Tokens[object].Tag.String())
	}
	if v := t.Relation.Head; v >= 0 {
		traits = append(traits, "predicate "+s.Labels[v], "predicate "+s.Tokens[v].Tag.String(), "depth "+size(s.Depth(v), 1, 4),
			"relation length "+size(len(t.Relation.Tokens), 1, 5), "distance "+size(max(0, v-t.Subject.Head+4), 4, 5), "mood "+string(t.Mood))
		for trait, holds := range map[string]bool{
			"implied verb": t.Implied != "", "infinitive": s.Lower(v-1) == "to", "has a marker": s.Has(v, "mark"), "expletive": s.Has(v, "expl"),
			"subject has a verb": slices.ContainsFunc(t.Subject.Tokens, func(i int) bool { return s.Tagged(i, text.VERB, text.AUX) }),
			"subject points":     relativeWords[s.Lower(t.Subject.Head)] || s.Lower(t.Subject.Head) == "what",
			"present participle": strings.HasSuffix(s.Lower(v), "ing") && t.Implied != "",
		} {
			if holds {
				traits = append(traits, trait)
			}
		}
	}
	slices.Sort(traits)
	return traits
}
