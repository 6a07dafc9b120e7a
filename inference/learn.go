// Package inference concludes what the knowledge base does not state.
//
// Learn fits a Model, which ranks the answers to relation(x, ?) and
// relation(?, y) and explains them. It weighs chain rules, random-walk
// probabilities and rules with constants together. Infer serves the learning
// loop: it proposes only the facts that are probable in their own right.
//
// All budgets count edges followed, never time, so that results repeat on any
// machine and any number of cores.
package inference

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"nell/inference/graph"
	"nell/inference/pra"
	"nell/inference/ranker"
	"nell/internal/parallel"
	"nell/kb"
)

// Budgets at an effort of 1, for a whole graph. One direction of one relation
// gets at most largestShare of each.
const (
	findBudget       = 100e6
	selectBudget     = 300e6
	trainingExamples = 50000
	largestShare     = 1.0 / 12

	foundPaths = 600
	keptPaths  = 200
	keptWalks  = 8000
	// The scores of members rankers are averaged. Each takes about trainingSteps,
	// in three to six passes over the examples.
	members       = 2
	trainingSteps = 100000
)

// Of a training query's rivals, the best are all kept and the rest are sampled.
const (
	bestRivals    = 16
	sampledRivals = 24
)

// Options adjust learning. The zero value is the default.
type Options struct {
	// Effort scales the budgets; 0 means 1.
	Effort float64
	// Relations limits learning to some relations; none means all.
	Relations []string
	// Verdicts name the rules that must not be used.
	Verdicts []kb.Verdict
	// NoRecursion keeps a relation out of its own paths: its facts are only examples.
	NoRecursion bool
}

// Model ranks the answers to queries on one graph. It is safe for concurrent use.
type Model struct {
	g       *graph.Graph
	rulings rulings
	tasks   []task // by label
	rankers []*ranker.Model
	readers sync.Pool
}

// task is what a model knows of one direction of one relation.
type task struct {
	features []pra.Feature
	trie     *pra.Trie
	// popular lists the commonest answers, which are candidates for any source.
	popular []graph.Node
	// reflexive is the share of sources that are their own answer.
	reflexive float32
}

// Graph is the graph that the model answers from.
func (m *Model) Graph() *graph.Graph { return m.g }

// Learn finds the paths of each relation and trains the ranking.
func Learn(ctx context.Context, g *graph.Graph, o Options) (*Model, error) {
	effort := cmp.Or(o.Effort, 1)
	heads := slices.DeleteFunc(g.Heads(), func(l graph.Label) bool {
		return len(o.Relations) > 0 && !slices.Contains(o.Relations, g.Relation(l).Name)
	})
	m := &Model{g: g, rulings: newRulings(g, o.Verdicts), tasks: make([]task, g.Labels())}
	queries := make([][]graph.Query, len(heads))
	for i, l := range heads {
		queries[i] = g.Examples(l)
	}
	searchShares, exampleShares := shares(queries, 0.5, largestShare), shares(queries, 0.9, largestShare)
	examples := make([][]ranker.Example, len(heads))
	finders := sync.Pool{New: func() any { return pra.NewFinder(g) }}
	err := parallel.For(ctx, len(heads), func(i int) {
		finder, r := finders.Get().(*pra.Finder), m.reader()
		defer finders.Put(finder)
		defer m.readers.Put(r)
		barred := func(p pra.Path) bool {
			recursive := slices.Contains(p, heads[i]) || slices.Contains(p, g.Inverse(heads[i]))
			return o.NoRecursion && recursive || m.rulings.bars(heads[i], p)
		}
		paths := finder.Find(queries[i], pra.Length(g), foundPaths, int(effort*searchShares[i]*findBudget), barred)
		features, counted := r.walker.Select(paths, queries[i], pra.Selection{
			Paths: keptPaths, Walks: keptWalks, Budget: int(effort * searchShares[i] * selectBudget),
		})
		m.tasks[heads[i]] = newTask(g, heads[i], features)
		// The search took queries from the front, so those at the back are the least familiar.
		n := min(len(queries[i]), 1+int(effort*exampleShares[i]*trainingExamples))
		examples[i] = r.examples(queries[i][len(queries[i])-n:], counted)
	})
	if err != nil {
		return nil, err
	}
	shape := ranker.Shape{Inputs: denseInputs, Features: make([]int, g.Labels())}
	for _, l := range heads {
		shape.Features[l] = termCount(g, &m.tasks[l])
	}
	all := slices.Concat(examples...)
	passes := min(max(trainingSteps/(len(all)+1), 3), 6)
	m.rankers = make([]*ranker.Model, members)
	err = parallel.For(ctx, members, func(i int) { m.rankers[i] = ranker.Train(ctx, shape, all, passes, uint64(i)) })
	return m, cmp.Or(err, ctx.Err())
}

// shares divides a budget in proportion to a power of each head's size.
// No share is above largest.
func shares(queries [][]graph.Query, power, largest float64) []float64 {
	parts, total := make([]float64, len(queries)), 0.0
	for i := range queries {
		parts[i] = math.Pow(float64(len(queries[i])), power)
		total += parts[i]
	}
	for i := range parts {
		parts[i] = min(parts[i]/total, largest)
	}
	return parts
}

func newTask(g *graph.Graph, l graph.Label, features []pra.Feature) task {
	const popularAnswers = 100
	fans := slices.Clone(g.FansWith(g.Inverse(l)))
	slices.SortStableFunc(fans, func(a, b graph.Fan) int { return g.Size(b) - g.Size(a) })
	t := task{features: features, trie: pra.TrieOf(features)}
	for _, fan := range fans[:min(popularAnswers, len(fans))] {
		t.popular = append(t.popular, g.SourceOf(fan))
	}
	for _, fan := range fans {
		if n := g.SourceOf(fan); g.Has(n, l, n) {
			t.reflexive += 1 / float32(len(fans))
		}
	}
	return t
}

// examples turns each query into its hidden answer and some rivals. One whose
// answer would not have been shortlisted teaches nothing about the shortlist.
func (r *reader) examples(queries []graph.Query, counted map[graph.Node]bool) []ranker.Example {
	var examples []ranker.Example
	random := rand.New(rand.NewPCG(uint64(len(queries)), 2))
	for _, q := range queries {
		r.gather(q, counted[q.Source])
		rivals := r.shortlist(false)
		place := slices.Index(rivals, q.Hidden)
		if place < 0 || len(rivals) < 2 {
			continue
		}
		rivals = slices.Delete(rivals, place, place+1)
		rest := rivals[min(bestRivals, len(rivals)):]
		random.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
		candidates := r.describe(slices.Insert(rivals[:min(bestRivals+sampledRivals, len(rivals))], 0, q.Hidden))
		if len(rest) > sampledRivals {
			// A sampled rival stands for those that were passed over.
			for i := 1 + bestRivals; i < len(candidates); i++ {
				candidates[i].Base += float32(math.Log(float64(len(rest)) / float64(sampledRivals)))
			}
		}
		examples = append(examples, ranker.Example{Task: int(q.Label), Candidates: candidates})
	}
	return examples
}
