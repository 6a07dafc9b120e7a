package main

import (
	"context"
	"fmt"

	"nell/extractor"
	"nell/text/parse"
)

func init() {
	microParts["semeval"] = benchSemEval
	microParts["rured"] = benchRuRED
}

func (r *microRun) documents(name string, language *parse.Model) ([]extractor.Document, error) {
	return extractor.Read(r.shared.data(name), language)
}

// benchSemEval gives the official score. The set has no development split, so
// every fifth of its training sentences stands in.
func benchSemEval(ctx context.Context, r *microRun) error {
	train, err := r.documents("semeval2010/TRAIN_FILE.TXT.gz", parse.English())
	if err != nil {
		return err
	}
	var test []extractor.Document
	if r.Dev {
		all := train
		train = nil
		for i, d := range all {
			if i%5 == 0 {
				test = append(test, d)
			} else {
				train = append(train, d)
			}
		}
	} else if test, err = r.documents("semeval2010/TEST_FILE_FULL.TXT.gz", parse.English()); err != nil {
		return err
	}
	return r.compareCores(ctx, "semeval", train, test, parse.English(), func(e extractor.Evaluation) float64 { return 100 * e.MacroF1() })
}

// benchRuRED counts the facts that cross a sentence's end as missed.
func benchRuRED(ctx context.Context, r *microRun) error {
	russian, err := r.russian(ctx)
	if err != nil {
		return err
	}
	train, err := r.documents("rured/train.json.gz", russian)
	if err != nil {
		return err
	}
	test, err := r.documents("rured/"+r.split()+".json.gz", russian)
	if err != nil {
		return err
	}
	return r.compareCores(ctx, "rured", train, test, russian, func(e extractor.Evaluation) float64 { return e.Micro().F1() })
}

// compareCores scores each core, or in a quick run the default alone, whose score
// is the set's figure.
func (r *microRun) compareCores(ctx context.Context, set string, train, test []extractor.Document, language *parse.Model, score func(extractor.Evaluation) float64) error {
	fmt.Printf("%-12s %9s %7s %7s %9s\n", "core", "precision", "recall", "score", "CPU s")
	for _, core := range extractor.Cores() {
		if r.Quick && core != extractor.DefaultCore {
			continue
		}
		spent := startCost()
		model, err := extractor.Train(ctx, train, extractor.Options{Core: core, Language: language})
		if err != nil {
			return err
		}
		found, err := extractor.ApplyAll(ctx, model, test)
		if err != nil {
			return err
		}
		e, name := extractor.Evaluate(test, found), set+"_"+core
		if core == extractor.DefaultCore {
			name = set
		}
		r.figures[name+"_f1"] = score(e)
		fmt.Printf("%-12s %9.3f %7.3f %7.3f %9.1f\n", core, e.Micro().Precision(), e.Micro().Recall(), score(e), spent().cpu)
		if err := writePredictions(r, name, extractor.Findings(test, found)); err != nil {
			return err
		}
	}
	return nil
}

func (r *microRun) russian(ctx context.Context) (*parse.Model, error) {
	if r.Russian != "" {
		return parse.Load(r.Russian)
	}
	treebank, err := readTreebank(r.shared, "ru_taiga", "train")
	if err != nil {
		return nil, err
	}
	return parse.Train(ctx, treebank, parse.Training{Epochs: 30})
}
