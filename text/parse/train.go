package parse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"nell/internal/neural"
	"nell/internal/parallel"
	"nell/text"
	"nell/text/conllu"
)

// Settings of the training, chosen on EWT's development set.
const (
	// Tags come from taggers that did not see the sentence, so that the parser
	// learns how far to trust them. Runs of sentences take turns in the folds.
	folds, foldRun = 4, 40
	// maxLabels is five times what the richest treebanks use.
	maxLabels = 500

	rate, batchWords = 0.004, 400
	// A feature seen n times is hidden with the chance rarity/(rarity+n), and any with the chance hidden.
	rarity, hidden = 2, 0.1
)

// Training says how to train a model.
type Training struct {
	Epochs int // passes over the treebank
	// BuiltinTagger makes a model that uses the embedded tagger, not one of its own.
	BuiltinTagger bool
	// Progress, if set, is called after each epoch.
	Progress func(done int)
}

// lesson is a sentence as the network sees it. Unknown features and the labels
// and morphologies that are not learned are -1.
type lesson struct {
	features                    [][featureCount]int32
	heads, labels, morphologies []int
}

// Train learns a tagger and a parser from a treebank. The same sentences give
// the same model.
func Train(ctx context.Context, sentences []conllu.Sentence, how Training) (*Model, error) {
	sentences = slices.DeleteFunc(slices.Clone(sentences), func(s conllu.Sentence) bool { return len(s.Words) > maxPiece })
	v := vocabularyOf(sentences)
	if len(v.labels) == 0 {
		return nil, fmt.Errorf("the treebank has no sentence of 2 to %d words", maxPiece)
	} else if len(v.labels) > maxLabels {
		return nil, fmt.Errorf("the treebank has %d relations in its DEPREL column, and the limit is %d", len(v.labels), maxLabels)
	}
	spellings, err := jackknife(ctx, sentences)
	if err != nil {
		return nil, err
	}
	v.countFeatures(spellings)
	s := stored{Features: v.features, Labels: v.labels}
	n := newNetwork(len(s.Features), len(s.Labels))
	if err := n.fit(ctx, v.lessons(spellings), v.counts, how); err != nil {
		return nil, err
	}
	s.Weights = n.Pack()
	if !how.BuiltinTagger {
		s.Tagger = text.TrainTagger(conllu.Examples(sentences))
	}
	return s.model()
}

// spelling is one way to split a sentence into words, with predicted tags.
type spelling struct {
	conllu.Sentence
	tokens []text.Token
}

// jackknife returns the spellings of each sentence: the treebank's, then the
// hyphenated one if it differs.
func jackknife(ctx context.Context, sentences []conllu.Sentence) ([][]spelling, error) {
	run := min(foldRun, 1+len(sentences)/100)
	spellings, failures := make([][]spelling, len(sentences)), make([]error, folds)
	err := parallel.For(ctx, folds, func(fold int) {
		var others []conllu.Sentence
		var own []int
		for i, s := range sentences {
			if i/run%folds == fold {
				own = append(own, i)
			} else {
				others = append(others, s)
			}
		}
		var tagger *text.Tagger
		if tagger, failures[fold] = text.LoadTagger(text.TrainTagger(conllu.Examples(others))); tagger == nil {
			return
		}
		for _, i := range own {
			for _, s := range []conllu.Sentence{sentences[i], sentences[i].Hyphenated()} {
				if spellings[i] == nil || len(s.Words) < len(sentences[i].Words) {
					spellings[i] = append(spellings[i], spelling{s, tagger.Tokens(s.Example().Words)})
				}
			}
		}
	})
	return spellings, errors.Join(append(failures, err)...)
}

// vocabulary numbers what the network takes in and gives out.
type vocabulary struct {
	labels, morphologies []string
	features             []uint64
	counts               []float32 // of each feature
}

func morphologyOf(w conllu.Word) string { return w.Tag.String() + " " + w.Morphology }

func vocabularyOf(sentences []conllu.Sentence) *vocabulary {
	labels, kinds := map[string]int{}, map[string]int{}
	for _, s := range sentences {
		for _, w := range s.Words {
			if kinds[morphologyOf(w)]++; w.Head >= 0 {
				labels[w.Label]++
			}
		}
	}
	return &vocabulary{labels: commonestFirst(labels), morphologies: commonestFirst(kinds)[:min(len(kinds), morphologies)]}
}

func commonestFirst[T cmp.Ordered](counts map[T]int) []T {
	return slices.SortedFunc(maps.Keys(counts), func(a, b T) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}

// countFeatures keeps the features that are met three times.
func (v *vocabulary) countFeatures(spellings [][]spelling) {
	counts := map[uint64]int{}
	for _, s := range spellings {
		for _, token := range s[0].tokens {
			for _, feature := range featuresOf(token) {
				counts[feature]++
			}
		}
	}
	maps.DeleteFunc(counts, func(_ uint64, n int) bool { return n < 3 })
	v.features = commonestFirst(counts)
	for _, feature := range v.features {
		v.counts = append(v.counts, float32(counts[feature]))
	}
}

func (v *vocabulary) lessons(spellings [][]spelling) [][]lesson {
	ids := neural.Numbered(v.features)
	lessons := make([][]lesson, len(spellings))
	for n := range spellings {
		for _, s := range spellings[n] {
			l := lesson{features: make([][featureCount]int32, len(s.Words))}
			for i, w := range s.Words {
				for kind, feature := range featuresOf(s.tokens[i]) {
					if id, known := ids[feature]; known {
						l.features[i][kind] = id
					} else {
						l.features[i][kind] = -1
					}
				}
				head, label := w.Head, slices.Index(v.labels, w.Label)
				if head < 0 {
					head, label = i, -1
				}
				l.heads, l.labels = append(l.heads, head), append(l.labels, label)
				l.morphologies = append(l.morphologies, slices.Index(v.morphologies, morphologyOf(w)))
			}
			lessons[n] = append(lessons[n], l)
		}
	}
	return lessons
}

// fit shows each sentence once an epoch, in one of its spellings.
func (n *network) fit(ctx context.Context, lessons [][]lesson, counts []float32, how Training) error {
	random := rand.New(rand.NewPCG(1, 1))
	trainer := neural.NewTrainer(&n.Network, random)
	epochs, words := how.Epochs, 0
	var shown bags
	for epoch := range epochs {
		for done, i := range random.Perm(len(lessons)) {
			l := lessons[i][random.IntN(len(lessons[i]))]
			shown.reset()
			for _, features := range l.features {
				for _, id := range features {
					if id >= 0 && random.Float32() >= hidden+rarity/(rarity+counts[id]) {
						shown.add(id)
					}
				}
				shown.close()
			}
			n.study(trainer, shown.all, l)
			// A small treebank needs small batches to take enough steps.
			if words += len(l.heads); words >= min(batchWords, len(lessons)/16) {
				trainer.Step(rate * neural.Schedule((float64(epoch)+float64(done)/float64(len(lessons)))/float64(epochs)))
				words = 0
			}
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		if how.Progress != nil {
			how.Progress(epoch + 1)
		}
	}
	return nil
}

func (n *network) study(t *neural.Trainer, features [][]int32, l lesson) {
	g := &t.Graph
	first, states := n.read(g, features)
	t.CrossEntropy(g.Apply(n.morphology, first), l.morphologies, 0.5)
	t.CrossEntropy(n.arcScores(g, states), l.heads, 1)
	t.CrossEntropy(n.labelScores(g, states, l.heads), l.labels, 1)
	t.Learn()
}
