package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"nell/inference"
	"nell/inference/graph"
	"nell/kb"
)

// listedTails holds, by relation and head, each listed tail and whether it is
// true. A pair that is listed as both counts once, as true, as in MINERVA's scorer.
type listedTails map[string]map[string]map[string]bool

// runTasks measures mean average precision on NELL-995's twelve tasks, in two
// ways. By DeepPath's protocol each task has its own graph, of all the other
// relations' triples in every split, and its training triples are only examples.
// The strict figure comes from one graph that lacks the answers of all twelve.
func (c *linksCommand) runTasks(ctx context.Context, set linkSet, key string, figures map[string]float64) error {
	listed, err := c.readTasks(set)
	if err != nil {
		return err
	}
	known, asked := slices.Concat(set.train, set.valid), set.test
	if c.Split == "valid" {
		known, asked = set.train, set.valid
	}
	tasks := slices.Sorted(maps.Keys(listed))
	strictModel, err := inference.Learn(ctx, set.graphOf(known), inference.Options{Effort: c.Effort, Relations: tasks})
	if err != nil {
		return err
	}
	var predictions []string
	for _, task := range tasks {
		others := slices.DeleteFunc(slices.Clone(asked), func(f kb.Fact) bool { return f.Predicate == task })
		model, err := inference.Learn(ctx, set.graphOf(known, others), inference.Options{Effort: c.Effort, Relations: []string{task}, NoRecursion: true})
		if err != nil {
			return err
		}
		own, lines := meanAveragePrecision(model, task, listed[task])
		strict, _ := meanAveragePrecision(strictModel, task, listed[task])
		fmt.Printf("  %-42s MAP %.3f, strict %.3f\n", task, own, strict)
		figures[key+"_map"] += own / float64(len(tasks))
		figures[key+"_strict_map"] += strict / float64(len(tasks))
		predictions = append(predictions, lines...)
	}
	fmt.Printf("%-44s MAP %.3f, strict %.3f\n", set.name, figures[key+"_map"], figures[key+"_strict_map"])
	return c.writePredictions(key, func(w io.Writer) {
		fmt.Fprintln(w, "subject\trelation\tobject\tprobability\tlabel")
		for _, line := range predictions {
			fmt.Fprintln(w, line)
		}
	})
}

// readTasks reads the pairs of the split. Those of the valid split are the
// training pairs of the heads that it has a triple for.
func (c *linksCommand) readTasks(set linkSet) (listedTails, error) {
	file, validHeads, inTrain := "pairs-test.tsv.gz", map[[2]string]bool{}, map[kb.Fact]bool{}
	if c.Split == "valid" {
		file = "pairs-train.tsv.gz"
		for _, fact := range set.valid {
			validHeads[[2]string{fact.Predicate, fact.Subject.Name}] = true
		}
		for _, fact := range set.train {
			inTrain[fact] = true
		}
	}
	listed := listedTails{}
	err := readTriples(filepath.Join(set.dir, file), func(fact kb.Fact, label []string) {
		task, head, tail := fact.Predicate, fact.Subject.Name, fact.Object.Name
		if c.Split == "valid" && (!validHeads[[2]string{task, head}] || inTrain[fact]) {
			return
		}
		if listed[task] == nil {
			listed[task] = map[string]map[string]bool{}
		}
		if listed[task][head] == nil {
			listed[task][head] = map[string]bool{}
		}
		listed[task][head][tail] = listed[task][head][tail] || slices.Contains(label, "1")
	})
	return listed, err
}

func meanAveragePrecision(model *inference.Model, task string, heads map[string]map[string]bool) (mean float64, lines []string) {
	g, random, queries := model.Graph(), rand.New(rand.NewPCG(1, 1)), 0
	l, _ := g.Label(task)
	for _, head := range slices.Sorted(maps.Keys(heads)) {
		var tails []graph.Node
		for _, tail := range slices.Sorted(maps.Keys(heads[head])) {
			tails = append(tails, g.Node(entityNamed(tail)))
		}
		answers := model.Choose(inference.Question{Source: g.Node(entityNamed(head)), Label: l}, tails)
		breakTies(answers, random)
		isRight := func(a inference.Answer) bool { return heads[head][g.Value(a.Node).Name] }
		for _, a := range answers {
			lines = append(lines, fmt.Sprintf("%s\t%s\t%s\t%.4g\t%t", head, task, g.Value(a.Node).Name, a.Probability, isRight(a)))
		}
		if slices.ContainsFunc(answers, isRight) {
			mean += averagePrecision(answers, isRight)
			queries++
		}
	}
	return mean / float64(max(queries, 1)), lines
}
