// Package parse finds the dependency trees of sentences.
//
// A [Model] is a small biaffine parser (Dozat and Manning, 2017): LSTMs read the
// words and their tags, every word scores every other as its head, and Eisner's
// algorithm picks the best tree. [English] is embedded, and [Train] makes a
// model of another language from a treebank.
package parse

import (
	"slices"
	"sync"

	"nell/internal/neural"
	"nell/text"
)

// maxPiece is the most tokens that are parsed together, since the time for that
// grows with their cube. The pieces of a longer sentence hang from the first.
const maxPiece = 250

// Model is the tagger and parser of one language. It is safe for concurrent use.
type Model struct {
	stored
	tagger   *text.Tagger
	features map[uint64]int32
	network  *network
	embedded bool
}

// workspace is the memory that parsing a sentence reuses.
type workspace struct {
	graph neural.Graph
	chart chart
	bags  bags
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// NewAnalyzer returns an analyzer that tags with the model's tagger.
func (m *Model) NewAnalyzer() *text.Analyzer { return m.tagger.NewAnalyzer() }

// ParseWords tags and parses a sentence that is already split into words.
func (m *Model) ParseWords(words []string) *Tree { return m.Parse(m.tagger.Tokens(words)) }

// Parse returns the tree of a tagged sentence. The tree has its own copy of tokens.
func (m *Model) Parse(tokens []text.Token) *Tree {
	t := &Tree{Tokens: slices.Clone(tokens), Heads: make([]int, len(tokens)), Labels: make([]string, len(tokens))}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	for start := 0; start < len(tokens); start += maxPiece {
		end := min(start+maxPiece, len(tokens))
		m.parsePiece(w, tokens[start:end], t.Heads[start:end], t.Labels[start:end])
		for i := start; start > 0 && i < end; i++ {
			if t.Heads[i] >= 0 {
				t.Heads[i] += start
			} else {
				t.Heads[i], t.Labels[i] = t.Root(), "parataxis"
			}
		}
	}
	return t
}

func (m *Model) parsePiece(w *workspace, tokens []text.Token, heads []int, labels []string) {
	g := &w.graph
	g.Reset()
	w.bags.reset()
	for _, token := range tokens {
		for _, feature := range featuresOf(token) {
			if id, known := m.features[feature]; known {
				w.bags.add(id)
			}
		}
		w.bags.close()
	}
	_, states := m.network.read(g, w.bags.all)
	w.chart.bestTree(m.network.arcScores(g, states).Matrix, heads)
	scores := m.network.labelScores(g, states, heads)
	for i, head := range heads {
		labels[i] = m.Labels[neural.Best(scores.Row(i))]
		if head == i {
			heads[i], labels[i] = -1, "root"
		}
	}
}
