package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"nell/inference"
	"nell/inference/graph"
	"nell/internal/atomicfile"
	"nell/internal/parallel"
	"nell/kb"
)

// topAnswers is how far down a ranking counts, for us as for AnyBURL.
const topAnswers = 100

// linksCommand measures link prediction by the protocols of data/links/README.md.
type linksCommand struct {
	Sets        []string `help:"Data sets to run." default:"fb15k-237,wn18rr,umls,kinship,nell-995"`
	Split       string   `help:"Split to score." enum:"test,valid" default:"test"`
	Every       int      `help:"Score only every Nth triple." default:"1" placeholder:"N"`
	Effort      float64  `help:"Scale the budgets of learning." default:"1"`
	Predictions string   `help:"Folder for the files of predictions (default: a new temporary one)." type:"path" placeholder:"DIR"`
	AnyBURL     string   `name:"anyburl" help:"Also run this AnyBURL jar on FB15k-237 and WN18RR (needs java)." type:"existingfile" placeholder:"JAR"`
}

// linkSet is one data set's triples, by split.
type linkSet struct {
	name               string
	dir                string
	train, valid, test []kb.Fact
}

// rankingResult is one system's figures on one data set.
type rankingResult struct {
	mrr, hits1, hits10 float64
	learn, answer      cost
}

func (c *linksCommand) Run(shared sharedDir) (err error) {
	if c.Every < 1 || c.Effort <= 0 {
		return fmt.Errorf("--every and --effort must be positive")
	}
	if c.Predictions, err = predictionsFolder(c.Predictions); err != nil {
		return err
	}
	figures := map[string]float64{}
	fmt.Printf("%-18s %6s %6s %7s %12s %12s %12s %12s\n", "data", "MRR", "hits@1", "hits@10", "learn CPU s", "learn wall s", "answer CPU s", "answer wall s")
	for _, name := range c.Sets {
		set, err := readLinkSet(shared.data("links"), name)
		if err != nil {
			return err
		}
		if err := c.runSet(context.Background(), set, figures); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	fmt.Println("predictions are in", c.Predictions)
	return printFigures(figures)
}

func (c *linksCommand) runSet(ctx context.Context, set linkSet, figures map[string]float64) error {
	key := strings.ReplaceAll(set.name, "-", "")
	if set.name == "nell-995" {
		return c.runTasks(ctx, set, key, figures)
	}
	var asked []kb.Fact
	for i, fact := range map[string][]kb.Fact{"test": set.test, "valid": set.valid}[c.Split] {
		if i%c.Every == 0 {
			asked = append(asked, fact)
		}
	}
	stop := startCost()
	g := set.graphOf(set.train)
	model, err := inference.Learn(ctx, g, inference.Options{Effort: c.Effort})
	if err != nil {
		return err
	}
	learn := stop()
	// Where train joins no pair of the valid split, a second row asks only for
	// entities that it does not join to the source.
	settings := []bool{false}
	if !slices.ContainsFunc(queriesOf(g, set.valid), func(q graph.Query) bool { return g.Linked(q.Source, q.Hidden) }) {
		settings = append(settings, true)
	}
	for _, strangers := range settings {
		title, file := set.name, key
		if strangers {
			title, file = "  unlinked only", key+"_unlinked"
		}
		result, err := c.rank(ctx, model, set, asked, strangers, file)
		if err != nil {
			return err
		}
		result.learn = learn
		result.report(title, file, figures)
	}
	if length, ok := anyBURLLengths[set.name]; ok && c.AnyBURL != "" {
		result, err := runAnyBURL(ctx, c.AnyBURL, length, set, asked)
		if err != nil {
			return err
		}
		result.report("  AnyBURL", key+"_anyburl", figures)
	}
	return nil
}

func (r rankingResult) report(title, key string, figures map[string]float64) {
	fmt.Printf("%-18s %6.3f %6.3f %7.3f %12.1f %12.1f %12.1f %12.1f\n", title, r.mrr, r.hits1, r.hits10, r.learn.cpu, r.learn.wall, r.answer.cpu, r.answer.wall)
	figures[key+"_mrr"], figures[key+"_hits1"], figures[key+"_hits10"] = r.mrr, r.hits1, r.hits10
	figures[key+"_learn_cpu_seconds"], figures[key+"_answer_cpu_seconds"] = r.learn.cpu, r.answer.cpu
}

// setRanks computes the figures from each query's rank, 0 for an answer that
// was not among the top ones.
func (r *rankingResult) setRanks(ranks []int) {
	weight := 1 / float64(len(ranks))
	for _, rank := range ranks {
		if rank == 0 || rank > topAnswers {
			continue
		}
		r.mrr += weight / float64(rank)
		if rank <= 10 {
			r.hits10 += weight
		}
		if rank == 1 {
			r.hits1 += weight
		}
	}
}

// graphOf builds the graph of some facts. It has a node for every name in the
// set, so that any query can be asked.
func (s linkSet) graphOf(facts ...[]kb.Fact) *graph.Graph {
	var b graph.Builder
	for _, fact := range slices.Concat(s.train, s.valid, s.test) {
		b.Declare(graph.Relation{Name: fact.Predicate})
		b.AddNode(entityNamed(fact.Subject.Name))
		b.AddNode(fact.Object)
	}
	for _, fact := range slices.Concat(facts...) {
		b.Add(fact)
	}
	return b.Build()
}

// queriesOf asks for the object and the subject of each fact. Hidden is the answer.
func queriesOf(g *graph.Graph, facts []kb.Fact) []graph.Query {
	var queries []graph.Query
	for _, fact := range facts {
		l, _ := g.Label(fact.Predicate)
		subject, object := g.Entity(fact.Subject), g.Node(fact.Object)
		queries = append(queries, graph.Query{Source: subject, Label: l, Hidden: object}, graph.Query{Source: object, Label: g.Inverse(l), Hidden: subject})
	}
	return queries
}

func (c *linksCommand) rank(ctx context.Context, model *inference.Model, set linkSet, asked []kb.Fact, strangers bool, file string) (result rankingResult, err error) {
	g, stop := model.Graph(), startCost()
	queries := queriesOf(g, asked)
	slices.SortStableFunc(queries, func(a, b graph.Query) int {
		return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.Source, b.Source))
	})
	answers := make([][]inference.Answer, len(queries))
	err = parallel.For(ctx, len(queries), func(i int) {
		answers[i] = model.Rank(inference.Question{Source: queries[i].Source, Label: queries[i].Label, Strangers: strangers})
	})
	if err != nil {
		return result, err
	}
	result.answer = stop()

	// Both graphs number their nodes and labels alike, as they have the same names.
	known, random := set.graphOf(set.valid, set.test), rand.New(rand.NewPCG(1, 1))
	ranks := make([]int, len(queries))
	for i, q := range queries {
		list := slices.DeleteFunc(answers[i], func(a inference.Answer) bool {
			return a.Node != q.Hidden && known.Has(q.Source, q.Label, a.Node)
		})
		breakTies(list, random)
		answers[i] = list[:min(topAnswers, len(list))]
		ranks[i] = 1 + slices.IndexFunc(answers[i], func(a inference.Answer) bool { return a.Node == q.Hidden })
	}
	result.setRanks(ranks)
	return result, c.writePredictions(file, func(w io.Writer) {
		fmt.Fprintln(w, "subject\trelation\tobject\tasked\trank\tanswers")
		for i, q := range queries {
			fact, asked := g.Fact(q.Source, q.Label, q.Hidden), "object"
			if q.Label.Backward() {
				asked = "subject"
			}
			fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%d", fact.Subject.Name, fact.Predicate, fact.Object.Name, asked, ranks[i])
			for _, a := range answers[i] {
				fmt.Fprint(w, "\t", g.Value(a.Node).Name)
			}
			fmt.Fprintln(w)
		}
	})
}

// breakTies puts answers of equal probability in a random order.
func breakTies(answers []inference.Answer, random *rand.Rand) {
	random.Shuffle(len(answers), func(i, j int) { answers[i], answers[j] = answers[j], answers[i] })
	slices.SortStableFunc(answers, func(a, b inference.Answer) int { return cmp.Compare(b.Probability, a.Probability) })
}

func (c *linksCommand) writePredictions(name string, write func(io.Writer)) error {
	return writeLines(filepath.Join(c.Predictions, name+".tsv"), write)
}

func writeLines(path string, write func(io.Writer)) error {
	return atomicfile.WriteShared(path, func(w io.Writer) error {
		write(w) // the buffer keeps an error until it is flushed
		return nil
	})
}

func readLinkSet(dir, name string) (set linkSet, err error) {
	set = linkSet{name: name, dir: filepath.Join(dir, name)}
	for split, facts := range map[string]*[]kb.Fact{"train": &set.train, "valid": &set.valid, "test": &set.test} {
		if err := readTriples(filepath.Join(set.dir, split+".tsv.gz"), func(fact kb.Fact, _ []string) { *facts = append(*facts, fact) }); err != nil {
			return set, err
		}
	}
	return set, nil
}

// readTriples passes on each row's triple, and its further columns.
func readTriples(path string, row func(kb.Fact, []string)) error {
	return eachRow(path, func(cells []string) error {
		if len(cells) < 3 {
			return fmt.Errorf("%q is not a triple", cells)
		}
		row(kb.Fact{Subject: kb.Entity{Name: cells[0]}, Predicate: cells[1], Object: entityNamed(cells[2])}, cells[3:])
		return nil
	})
}

func entityNamed(name string) kb.Value { return kb.Value{Kind: kb.KindEntity, Name: name} }
