package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"

	"nell/corpus"
	"nell/daemon"
	"nell/integrator"
	"nell/learners"
	"nell/ontology"
)

// kgiCommand gives the integrator the scores of NELL's own four readers.
type kgiCommand struct{}

const (
	kgiSeeds = 15
	// kgiChance is about what a reader scores a name that is no member.
	kgiChance = 0.05
)

// kgiViews are the score columns, in order. All but cmc read a name's contexts.
var kgiViews = []learners.View{
	{Name: "adj", Family: learners.Usage}, {Name: "cmc", Family: learners.Spelling},
	{Name: "cpl", Family: learners.Usage}, {Name: "verb", Family: learners.Usage},
}

// kgiRow is a candidate's label and the mean of its scores. Candidate.Item finds it.
type kgiRow struct {
	right bool
	mean  float64
}

func (kgiCommand) Run(shared sharedDir) error {
	o, err := nellCategories(shared)
	if err != nil {
		return err
	}
	candidates, rows, err := readKGI(shared, o)
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 1))
	for _, some := range candidates {
		panel := integrator.Panel{Views: kgiViews}
		var seeds [][]float32
		for _, i := range random.Perm(len(some)) {
			if rows[some[i].Item].right && len(seeds) < kgiSeeds {
				some[i].Status, seeds = integrator.Trusted, append(seeds, some[i].Votes)
			}
		}
		panel.LearnTrust(seeds)
		for i := range some {
			panel.Weigh(&some[i])
		}
	}
	(&integrator.Integrator{Ontology: o, Quota: integrator.Unlimited}).Categories(candidates)

	var ours, theirs, n float64
	for index, some := range candidates {
		if some = slices.DeleteFunc(some, func(c integrator.Candidate) bool { return c.Status == integrator.Trusted }); len(some) == 0 {
			continue
		}
		a := rankedPrecision(some, rows, func(c integrator.Candidate) float64 { return c.Confidence + 1e-9*c.Odds })
		b := rankedPrecision(some, rows, func(c integrator.Candidate) float64 { return rows[c.Item].mean })
		fmt.Printf("%-12s integrator %.3f  mean of the four %.3f\n", o.Categories[index].Name, a, b)
		ours, theirs, n = ours+a, theirs+b, n+1
	}
	return printFigures(map[string]float64{"map": ours / n, "mean_of_four_map": theirs / n})
}

// rankedPrecision is the average precision of the candidates in order of score.
func rankedPrecision(candidates []integrator.Candidate, rows []kgiRow, score func(integrator.Candidate) float64) float64 {
	slices.SortFunc(candidates, func(a, b integrator.Candidate) int {
		return cmp.Or(cmp.Compare(score(b), score(a)), cmp.Compare(a.Item, b.Item))
	})
	return averagePrecision(candidates, func(c integrator.Candidate) bool { return rows[c.Item].right })
}

func nellCategories(shared sharedDir) (*ontology.Ontology, error) {
	sheet, err := os.Open(shared.data("nell/categories.tsv"))
	if err != nil {
		return nil, err
	}
	defer sheet.Close()
	w, err := newWorkbench(nil)
	if err != nil {
		return nil, err
	}
	defer w.discard()
	_, err = w.Import(context.Background(), sheet, daemon.ImportOptions{Name: "categories.tsv"})
	return w.Ontology(), err
}

func readKGI(shared sharedDir, o *ontology.Ontology) (candidates [][]integrator.Candidate, rows []kgiRow, err error) {
	candidates = make([][]integrator.Candidate, len(o.Categories))
	names, header := map[string]corpus.Name{}, true
	err = eachRow(shared.data("kgi/category_scores.tsv.gz"), func(cells []string) error {
		if header {
			header = false
			return nil
		}
		category := o.Category(cells[0])
		if category == nil || len(cells) != 3+len(kgiViews) {
			return fmt.Errorf("bad row: %q", cells)
		}
		if _, ok := names[cells[1]]; !ok {
			names[cells[1]] = corpus.Name(len(names))
		}
		c := integrator.Candidate{Claim: integrator.Claim{Predicate: int32(category.Index), Subject: names[cells[1]], Object: corpus.NoName}, Item: int32(len(rows)), Familiarity: 1}
		row := kgiRow{right: cells[2] == "1"}
		for _, cell := range cells[3:] {
			score, err := strconv.ParseFloat(cell, 64)
			if err != nil {
				return err
			}
			// A low score means that a reader saw nothing, which to the integrator is a vote of 0.
			c.Votes, row.mean = append(c.Votes, float32(math.Log1p(score/kgiChance))), row.mean+score/4
		}
		candidates[category.Index], rows = append(candidates[category.Index], c), append(rows, row)
		return nil
	})
	return candidates, rows, err
}
