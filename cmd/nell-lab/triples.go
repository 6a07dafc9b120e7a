package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"nell/internal/atomicfile"
	"nell/internal/linear"
)

// trainTriples fits the confidence of open triples to CaRB's development split.
type trainTriples struct {
	Output string `short:"o" type:"path" default:"reader/openie/confidence.tsv" placeholder:"FILE" help:"Where to write the weights (default ${default})."`
}

func (c trainTriples) Run(shared sharedDir) error {
	sentences, err := readCaRB(&microRun{microCommand: microCommand{Dev: true}, shared: shared})
	if err == nil {
		err = extractCaRB(context.Background(), sentences, carbPipeline)
	}
	if err != nil {
		return err
	}
	index := map[string]int32{}
	var examples []linear.Example
	for _, s := range sentences {
		rows := s.overlaps()
		for j, t := range s.Predicted {
			var v linear.Vector
			for _, trait := range t.Traits {
				if _, known := index[trait]; !known {
					index[trait] = int32(len(index))
				}
				v.Index, v.Value = append(v.Index, index[trait]), append(v.Value, 1)
			}
			// A triple is worth what it adds to the precision and the recall of those before it.
			before := slices.DeleteFunc(s.confident(0), func(k int) bool { return k >= j })
			worth := min(1, max(0, merit(rows, append(slices.Clone(before), j))-merit(rows, before))/2)
			examples = append(examples, linear.Example{Vector: v, Positive: true, Weight: 0.15 * worth}, linear.Example{Vector: v, Weight: 0.15 * (1 - worth)})
		}
	}
	model := linear.Fit(examples, len(index), 40)
	model.Weights[index["any"]] += float32(model.Bias)
	return atomicfile.WriteShared(c.Output, func(w io.Writer) error {
		for _, trait := range slices.Sorted(maps.Keys(index)) {
			if _, err := fmt.Fprintf(w, "%.3f\t%s\n", model.Weights[index[trait]], trait); err != nil {
				return err
			}
		}
		return nil
	})
}

func merit(rows [][]overlap, chosen []int) float64 {
	precisions, sum := credit(rows, chosen)
	for _, j := range chosen {
		sum += precisions[j]
	}
	return sum
}
