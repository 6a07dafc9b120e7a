package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"unicode"

	"nell/reader"
)

func init() { microParts["carb"] = benchCaRB }

// carbSentence is a sentence with its gold tuples, and what was read in it.
type carbSentence struct {
	Text      string          `json:"text"`
	Predicted []reader.Triple `json:"predicted"`
	gold      []tuple
}

// carbPipeline is how `nell read --csv` reads, but that CaRB wants pronouns left as they are.
var carbPipeline = reader.Pipeline{Extractors: reader.Default.Extractors}

func readCaRB(r *microRun) (sentences []carbSentence, err error) {
	key := func(sentence string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, strings.NewReplacer("-LRB-", "", "-RRB-", "").Replace(sentence))
	}
	lines := func(name string, take func(string)) error {
		return readPacked(r.shared.data("carb/"+r.split()+name), func(in io.Reader) error {
			data, err := io.ReadAll(in)
			for line := range strings.Lines(string(data)) {
				take(strings.TrimSpace(line))
			}
			return err
		})
	}
	gold := map[string][]tuple{}
	var order []string
	if err := lines(".tsv.gz", func(line string) {
		cells := strings.Split(line, "\t")
		k := key(cells[0])
		if gold[k] == nil {
			order = append(order, k)
		}
		var arguments []string
		for _, argument := range cells[min(2, len(cells)):] {
			if !strings.Contains(argument, "C: ") {
				arguments = append(arguments, argument)
			}
		}
		gold[k] = append(gold[k], newTuple(cells[min(1, len(cells)-1)], arguments))
	}); err != nil {
		return nil, err
	}
	texts := map[string]string{}
	err = lines(".txt.gz", func(line string) { texts[key(line)] = line })
	for _, k := range order { // gold whose sentence is not in the list counts as missed
		sentences = append(sentences, carbSentence{Text: texts[k], gold: gold[k]})
	}
	return sentences, err
}

func extractCaRB(ctx context.Context, sentences []carbSentence, pipeline reader.Pipeline) error {
	read := reader.New(reader.Options{})
	for i := range sentences {
		s := &sentences[i]
		s.Predicted = nil
		if err := read.Read(ctx, reader.Request{Text: s.Text, Fixed: pipeline, Alone: true}, func(p reader.Passage) error {
			s.Predicted = append(s.Predicted, p.Triples...)
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}

func benchCaRB(ctx context.Context, r *microRun) error {
	sentences, err := readCaRB(r)
	if err != nil {
		return err
	}
	for _, pipeline := range []reader.Pipeline{{Extractors: "verbs"}, {Extractors: "clauses"}, carbPipeline} {
		if err := extractCaRB(ctx, sentences, pipeline); err != nil {
			return err
		}
		best, all, area := sweepCaRB(sentences)
		fmt.Printf("%-20s P %.1f  R %.1f  F1 %.1f at confidence %.2f   AUC %.1f   F1 of all triples %.1f\n",
			pipeline, 100*best.precision, 100*best.recall, 100*best.f1(), best.threshold, 100*area, 100*all.f1())
		r.figures["carb_f1"], r.figures["carb_auc"] = 100*best.f1(), 100*area
	}
	return writePredictions(r, "carb", sentences)
}
