package main

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"nell/corpus"
	"nell/internal/cluster"
	"nell/internal/linear"
	"nell/taxonomy"
)

//go:embed taxonomy_peer.py
var taxonomyPeerScript string

// taxonomyPeer holds the flags of the comparison with word2vec.
type taxonomyPeer struct {
	Python  string `default:"python3" help:"A Python with gensim and scikit-learn. Without them the peer's figures are left out."`
	Vectors string `type:"path" placeholder:"FILE" help:"Keep word2vec's vectors of data/text here, and use them if they are there."`
}

type taxonomyCommand struct {
	taxonomyPeer
	Quick bool `help:"Only time the Shakespeare taxonomy."`
}

func (c *taxonomyCommand) Run(shared sharedDir) error {
	ctx, figures := context.Background(), map[string]float64{}
	if c.Quick {
		return errors.Join(c.timeShakespeare(ctx, shared, figures), printFigures(figures))
	}
	err := shared.withRead(textCorpus, func(w workbench) error { return c.measure(ctx, shared, w, figures) })
	return errors.Join(err, printFigures(figures))
}

// measure adds the taxonomy's figures. The workbench has read data/text.
func (p *taxonomyPeer) measure(ctx context.Context, shared sharedDir, w workbench, figures map[string]float64) error {
	if err := p.timeShakespeare(ctx, shared, figures); err != nil {
		return err
	}
	g, err := readGold(shared)
	if err != nil {
		return err
	}
	return w.WithCorpus(ctx, func(snapshot *corpus.Snapshot) error { return p.compareNeighbours(ctx, snapshot, g, w.Dir, figures) })
}

func (p *taxonomyPeer) installed(ctx context.Context) bool {
	err := exec.CommandContext(ctx, p.Python, "-c", "import gensim, sklearn").Run()
	if err != nil {
		fmt.Printf("No word2vec: %s lacks gensim or scikit-learn (see --python).\n", p.Python)
	}
	return err == nil
}

func (p *taxonomyPeer) run(ctx context.Context, args ...string) (string, error) {
	peer := exec.CommandContext(ctx, p.Python, append([]string{"-c", taxonomyPeerScript}, args...)...)
	peer.Env, peer.Stderr = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "PYTHONHASHSEED=0"), os.Stderr
	out, err := peer.Output()
	if err != nil {
		return "", fmt.Errorf("run word2vec: %w", err)
	}
	return strings.TrimSpace(string(out)), nil
}

// timeShakespeare times both from the packed file to the tree. Ours also tags,
// finds phrases, labels the groups and writes every format; the peer's imports are not counted.
func (p *taxonomyPeer) timeShakespeare(ctx context.Context, shared sharedDir, figures map[string]float64) error {
	const works = "shakespeare/*.gz"
	files, err := shared.files(works)
	if err != nil {
		return err
	}
	spent := startCost()
	if err := shared.withRead([]string{works}, func(w workbench) error { return writeTaxonomy(ctx, w) }); err != nil {
		return err
	}
	ours := spent().cpu
	figures["taxonomy_cpu_seconds"] = ours
	fmt.Printf("Shakespeare, %d terms: %.2f CPU seconds\n", taxonomy.DefaultTerms, ours)
	if !p.installed(ctx) {
		return nil
	}
	out, err := p.run(ctx, "taxonomy", files[0], strconv.Itoa(taxonomy.DefaultTerms))
	if err != nil {
		return err
	}
	theirs, err := strconv.ParseFloat(out, 64)
	figures["word2vec_cpu_seconds"], figures["taxonomy_time_ratio"] = theirs, ours/theirs
	fmt.Printf("word2vec and agglomerative clustering: %.2f; ours takes %.2f of that\n", theirs, ours/theirs)
	return err
}

func writeTaxonomy(ctx context.Context, w workbench) error {
	tree, err := w.Taxonomy(ctx, taxonomy.DefaultTerms)
	for i := 0; i < len(taxonomy.Formats) && err == nil; i++ {
		err = taxonomy.Formats[i].Write(tree, io.Discard)
	}
	return err
}

const (
	comparedTerms      = 10_000
	comparedNeighbours = 10
)

// compareNeighbours gives word2vec the same sentences and phrases, and has both
// choose neighbours among the same terms.
func (p *taxonomyPeer) compareNeighbours(ctx context.Context, snapshot *corpus.Snapshot, g *gold, scratch string, figures map[string]float64) error {
	spent := startCost()
	e, err := taxonomy.Embed(ctx, snapshot, comparedTerms)
	if err != nil {
		return err
	}
	fmt.Printf("data/text, %d terms embedded: %.1f CPU seconds\n", len(e.Terms), spent().cpu)
	peerVectors, err := p.vectors(ctx, snapshot, scratch)
	if err != nil {
		return err
	}
	var ours, theirs [][]float32
	var categories [][]string
	for i, term := range e.Terms {
		if v, ok := peerVectors[underscored(term.Text)]; ok || peerVectors == nil {
			ours, theirs, categories = append(ours, e.Vectors[i]), append(theirs, v), append(categories, g.categoriesOf(term))
		}
	}
	report := func(name string, vectors [][]float32) {
		first, all, asked := agreement(vectors, categories)
		figures[name+"_nearest_agree"], figures[name+"_neighbours_agree"] = first, all
		fmt.Printf("%s: of %d gold terms among %d, %.3f share a category with the nearest, and %.3f of the %d nearest do\n",
			name, asked, len(vectors), first, all, comparedNeighbours)
	}
	if report("taxonomy", ours); peerVectors != nil {
		report("word2vec", theirs)
	}
	return nil
}

func underscored(term string) string { return strings.ReplaceAll(term, " ", "_") }

// categoriesOf lists the gold categories of a name or noun.
func (g *gold) categoriesOf(term taxonomy.Term) (categories []string) {
	for category, rows := range g.rows {
		if term.Kind <= taxonomy.Names && category != "other" && rows[goldName(term.Text)] {
			categories = append(categories, category)
		}
	}
	return categories
}

// agreement returns how often a term with a category shares one with its nearest
// neighbour, and with each of its nearest.
func agreement(vectors [][]float32, categories [][]string) (first, all float64, asked int) {
	for i, own := range categories {
		if len(own) == 0 {
			continue
		}
		asked++
		for rank, near := range cluster.Nearest(vectors, i, comparedNeighbours) {
			if slices.ContainsFunc(categories[near.Point], func(c string) bool { return slices.Contains(own, c) }) {
				if all++; rank == 0 {
					first++
				}
			}
		}
	}
	return first / float64(asked), all / float64(asked*comparedNeighbours), asked
}

// vectors returns word2vec's, at unit length, or nil if it is not installed.
func (p *taxonomyPeer) vectors(ctx context.Context, snapshot *corpus.Snapshot, scratch string) (map[string][]float32, error) {
	path := p.Vectors
	if path == "" {
		path = filepath.Join(scratch, "vectors.txt")
	}
	if _, err := os.Stat(path); err != nil {
		if !p.installed(ctx) {
			return nil, nil
		}
		if err := p.train(ctx, snapshot, filepath.Join(scratch, "sentences.txt"), path); err != nil {
			return nil, err
		}
	}
	table, err := os.ReadFile(path)
	vectors := map[string][]float32{}
	for line := range strings.Lines(string(table)) {
		fields := strings.Fields(line)
		for _, field := range fields[1:] {
			x, err := strconv.ParseFloat(field, 32)
			if err != nil {
				return nil, fmt.Errorf("read %s: %w", path, err)
			}
			vectors[fields[0]] = append(vectors[fields[0]], float32(x))
		}
		linear.Normalize(vectors[fields[0]])
	}
	return vectors, err
}

func (p *taxonomyPeer) train(ctx context.Context, snapshot *corpus.Snapshot, sentences, vectors string) error {
	file, err := os.Create(sentences)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	err = taxonomy.Sentences(ctx, snapshot, func(symbols []string) {
		for i, symbol := range symbols {
			symbols[i] = underscored(symbol)
		}
		fmt.Fprintln(out, strings.Join(symbols, " "))
	})
	if err = errors.Join(err, out.Flush(), file.Close()); err == nil {
		_, err = p.run(ctx, "embed", sentences, vectors)
	}
	return err
}
