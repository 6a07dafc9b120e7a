package main

import (
	"context"
	"fmt"
	"slices"

	"nell/extractor"
	"nell/extractor/document"
	"nell/text/parse"
)

func init() { microParts["redocred"] = benchReDocRED }

// benchReDocRED learns from DocRED's labels. Re-DocRED's development set only
// tunes, as `nell extractor train --tune` does.
func benchReDocRED(ctx context.Context, r *microRun) error {
	var sets [3][]extractor.Document
	for i, name := range []string{"train_annotated", "dev_revised", r.split() + "_revised"} {
		var err error
		if sets[i], err = r.documents("docred/"+name+".json.gz", parse.English()); err != nil {
			return err
		}
	}
	train, dev, test := sets[0], sets[1], sets[2]
	if r.Quick {
		train = train[:len(train)/10]
	}
	names, err := document.ReadNames(r.shared.data("docred/rel_info.json.gz"))
	if err != nil {
		return err
	}
	spent := startCost()
	model, err := document.Train(ctx, train, document.Options{Names: names, Tuning: dev})
	if err != nil {
		return err
	}
	training, spent := spent().cpu, startCost()
	found, err := extractor.ApplyAll(ctx, model, test)
	if err != nil {
		return err
	}
	rate := float64(len(test)) / spent().cpu
	tally := extractor.Evaluate(test, found).Micro()
	seen := float64(rightAndSeen(train, test, found))
	unseenPrecision := (float64(tally.Right) - seen) / max(1, float64(tally.Predicted)-seen)
	f1, ignF1 := 100*tally.F1(), 200*unseenPrecision*tally.Recall()/max(1e-9, unseenPrecision+tally.Recall())
	r.figures["redocred_f1"], r.figures["redocred_ign_f1"] = f1, ignF1
	fmt.Printf("%9s %7s %6s %7s %15s %18s\n", "precision", "recall", "F1", "Ign F1", "training CPU s", "documents a CPU s")
	fmt.Printf("%9.3f %7.3f %6.2f %7.2f %15.0f %18.0f\n", tally.Precision(), tally.Recall(), f1, ignF1, training, rate)
	return writePredictions(r, "redocred", extractor.Findings(test, found))
}

// rightAndSeen counts the right facts that training had too, by the names of any of their mentions.
func rightAndSeen(train, test []extractor.Document, found [][]extractor.Fact) (count int) {
	spellings := func(d *extractor.Document, f extractor.Fact) (all [][3]string) {
		for _, subject := range d.Entities[f.Subject].Mentions {
			for _, object := range d.Entities[f.Object].Mentions {
				all = append(all, [3]string{d.Spelling(subject), f.Relation, d.Spelling(object)})
			}
		}
		return all
	}
	seen := map[[3]string]bool{}
	for i, d := range train {
		for _, f := range d.Facts {
			for _, spelling := range spellings(&train[i], f) {
				seen[spelling] = true
			}
		}
	}
	for i, d := range test {
		for _, f := range found[i] {
			same := func(g extractor.Fact) bool {
				return g.Subject == f.Subject && g.Object == f.Object && g.Relation == f.Relation
			}
			if slices.ContainsFunc(d.Facts, same) && slices.ContainsFunc(spellings(&test[i], f), func(s [3]string) bool { return seen[s] }) {
				count++
			}
		}
	}
	return count
}
