package statement

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	snapshot "nell/corpus"
	"nell/internal/extract"
	"nell/internal/extract/encoder"
	"nell/internal/linear"
	"nell/internal/ml/kernel"
	"nell/internal/parallel"
	"nell/ontology"
	"nell/text"
)

// The features of a name in a category.
const (
	categoryBias = iota
	categoryAnchor
	categoryLabel
	categoryNearestSeed
	categorySeedLevel
	categoryBackground
	categoryLead
	categoryDeficit
	categoryPrototype
	categoryDense
	categorySparse
	categoryHeadDeficit
	categoryQuality
	categoryLogQuality
	categoryPrimaryShare
	categorySpanStyle
	categoryCaseMismatch
	categoryLogCount
	categoryTitle
	categoryOtherViews
	categoryCues
	categoryIndefinite
	categoryCommonWord
	categoryList
	categoryFeatureCount
)

// CategoryFeatures describes the constants above, in order.
var CategoryFeatures = []Feature{
	{"bias", 0, true}, {"anchor", +1, false}, {"label", +1, false}, {"nearest_seed", +1, false},
	{"seed_level", -1, true}, {"background", -1, false}, {"lead", +1, false}, {"deficit", -1, false},
	{"prototype", +1, false}, {"dense", +1, false}, {"sparse", +1, false}, {"head_deficit", -1, false},
	{"quality", 0, false}, {"log_quality", +1, false}, {"primary_share", +1, false}, {"span_style", +1, false},
	{"case_mismatch", -1, false}, {"log_count", 0, false}, {"title", +1, false}, {"other_views", +1, false},
	{"cues", +1, false}, {"indefinite", -1, false}, {"common_word", -1, false}, {"list", +1, false},
}

// categoryTask holds the names that are worth classifying for one category.
type categoryTask struct {
	// names index corpus.names, in order. instances and features are parallel to them.
	names     []int32
	instances []instance
	// features holds those that training does not change.
	features [][categoryFeatureCount]float32
}

// newCategoryHead starts from a category's names and its given members. The seeds that
// the text lacks count by their spelling alone.
func (c *corpus) newCategoryHead(o *ontology.Ontology, category *ontology.Category, labels labelVectors, given []Claim) Head {
	label := make([]float32, encoder.TypeSize)
	for _, text := range listCategoryLabels(category) {
		kernel.AddScaled(label, 1, labels[text].asType)
	}
	linear.Normalize(label)
	var seeds [][]float32
	var scores [3]float32
	var properCount, commonWordCount float32
	for _, claim := range given {
		if index, ok := c.nameIndexes[claim.Subject]; ok && c.names[index].primaryCount > 0 {
			n := &c.names[index]
			seeds, properCount = append(seeds, n.vector), properCount+toFloat(n.kind == text.Proper)
			commonWordCount += toFloat(n.isCommonWord())
			kernel.AddScaled(scores[:], 1, n.scores[:])
		}
	}
	mentionedCount := len(seeds)
	var embedder encoder.SentenceEmbedder
	for _, other := range o.Categories {
		for i := 0; i < min(len(other.Seeds), maxLabelSeeds) && mentionedCount < minSeedCount && o.IsA(other.Index, category.Index); i++ {
			annotation := labels[other.Seeds[i]].annotation
			if wordCount := len(annotation.Vectors) / extract.VectorSize; wordCount > 0 {
				embedder.SetMentions(annotation, []encoder.Range{{End: uint16(wordCount)}})
				seeds = append(seeds, slices.Clone(embedder.EmbedMentions()[0].Vector))
				properCount += toFloat(classifyCase(other.Seeds[i], false) == capitalized)
			}
		}
	}
	h := newHead(label, seeds)
	h.ProperShare = (properCount + 0.5) / float32(len(seeds)+1)
	h.CommonWordShare = (commonWordCount + 1 - h.ProperShare) / float32(mentionedCount+1)
	typical := [3]float32{0.6, h.ProperShare, 0.5}
	for k := range scores {
		h.SpanScores[k] = (scores[k] + typical[k]) / float32(mentionedCount+1)
	}
	return h
}

// minSeedCount is how many mentioned seeds make the unmentioned ones needless.
const minSeedCount = 5

const (
	// minAnchorCosine and maxDeficit bound the names that a category classifies: by their
	// cosine with its anchor, and by how far the best category's cosine is above that.
	minAnchorCosine, maxDeficit = 0.25, 0.3
	// Beyond those, about backgroundSampleSize names are kept as negative examples.
	backgroundSampleSize = 300
)

// newCategoryTasks selects each category's names, and computes their fixed features.
func (c *corpus) newCategoryTasks(ctx context.Context, o *ontology.Ontology, heads []Head, uncoupled bool) ([]categoryTask, error) {
	var indexes []int32
	var vectors [][]float32
	isClassNoun := c.findClassNouns(o)
	for i := range c.names {
		if n := &c.names[i]; n.vector != nil && !isClassNoun[int32(i)] {
			indexes, vectors = append(indexes, int32(i)), append(vectors, n.vector)
		}
	}
	type entry struct {
		category int
		name     int32
		instance
		features [categoryFeatureCount]float32
	}
	const chunkSize = 2048
	chunks := make([][]entry, parallel.Count(len(indexes), chunkSize))
	err := parallel.Chunks(ctx, len(indexes), chunkSize, func(chunk, lo, hi int) {
		background, cosines := computeBackgroundCosines(&encoder.GetHeads().Types, vectors[lo:hi]), make([]float32, len(heads))
		for i := lo; i < hi; i++ {
			n, best := &c.names[indexes[i]], float32(-1)
			for k := range heads {
				cosines[k] = kernel.Dot(n.vector, heads[k].Anchor)
				best = max(best, cosines[k])
			}
			isSampled := i%(len(indexes)/backgroundSampleSize+1) == 0
			var own instance
			for k, cosine := range cosines {
				if !isSampled && (cosine < minAnchorCosine || cosine < best-maxDeficit) {
					continue
				}
				if own.vector == nil {
					own = instance{n.vector, c.describeName(n), assignFold(n.text, "")}
				}
				rival := float32(0)
				for other := range heads {
					if !uncoupled && o.Exclusive(k, other) {
						rival = max(rival, cosines[other])
					}
				}
				chunks[chunk] = append(chunks[chunk], entry{k, indexes[i], own, heads[k].computeNameFeatures(n, cosine, rival, background[i-lo])})
			}
		}
	})
	tasks := make([]categoryTask, len(heads))
	for _, chunk := range chunks {
		for i := range chunk {
			e, t := &chunk[i], &tasks[chunk[i].category]
			t.names, t.instances, t.features = append(t.names, e.name), append(t.instances, e.instance), append(t.features, e.features)
		}
	}
	return tasks, err
}

// findClassNouns returns the names that are a category's own noun, and so members of none.
func (c *corpus) findClassNouns(o *ontology.Ontology) map[int32]bool {
	nouns, found := map[string]bool{}, map[int32]bool{}
	for _, category := range o.Categories {
		for _, noun := range category.Names {
			nouns[strings.ToLower(noun)] = true
		}
	}
	for i := range c.names {
		lower := strings.ToLower(c.names[i].text)
		if !c.names[i].isTitle && (nouns[lower] || slices.ContainsFunc(listSingulars(lower), func(singular string) bool { return nouns[singular] })) {
			found[int32(i)] = true
		}
	}
	return found
}

// maxMargin is the difference of cosines beyond which a lead or a deficit says no more.
const maxMargin = 0.25

func (h *Head) computeNameFeatures(n *name, cosine, rivalCosine, backgroundCosine float32) (f [categoryFeatureCount]float32) {
	f[categoryBias], f[categoryAnchor], f[categoryBackground] = 1, cosine, backgroundCosine
	f[categoryLabel], f[categoryNearestSeed] = kernel.Dot(n.vector, h.Label), h.computeSeedCosine(n.vector)
	f[categoryLead], f[categoryDeficit] = clamp(cosine-rivalCosine, 0, maxMargin), clamp(rivalCosine-cosine, 0, maxMargin)
	f[categoryQuality], f[categoryLogQuality] = n.quality, log(n.quality+0.02)
	f[categoryPrimaryShare] = float32(max(0, n.primaryCount)) / float32(n.mentionCount)
	// A category of technical terms has seeds that the term output finds, and so on.
	f[categorySpanStyle] = kernel.Dot(n.scores[:], h.SpanScores[:]) / (h.SpanScores[0] + h.SpanScores[1] + h.SpanScores[2])
	if f[categoryCaseMismatch] = h.ProperShare; n.kind == text.Proper {
		f[categoryCaseMismatch] = 1 - h.ProperShare
	}
	// "A bird" and "the function" name a class more often than a member.
	f[categoryIndefinite] = float32(n.indefiniteCount) / float32(n.mentionCount+1)
	f[categoryCommonWord] = toFloat(n.isCommonWord()) * (1 - h.CommonWordShare)
	f[categoryLogCount], f[categoryTitle] = log(float32(min(n.mentionCount, 20))), toFloat(n.isTitle)
	return f
}

// describeName returns a name's word features: half for its spelling, and half for the
// words around its mentions.
func (c *corpus) describeName(n *name) linear.Vector {
	var spelling, contexts wordFeatures
	lower := strings.ToLower(n.text)
	words := strings.Fields(lower)
	for _, word := range words {
		spelling.add('w', word)
	}
	last := words[len(words)-1]
	spelling.add('f', words[0])
	spelling.add('l', last)
	spelling.add('h', computeShape(n.text))
	for length := 2; length <= min(5, len(last)); length++ {
		spelling.add('s', last[len(last)-length:])
	}
	for _, at := range n.sites {
		s := &c.sentences[at.sentence]
		m := &s.mentions[at.mention]
		before, after := s.getLowerWord(int(m.Start)-1), s.getLowerWord(int(m.End))
		contexts.add('b', before)
		contexts.add('a', after)
		contexts.add('B', s.getLowerWord(int(m.Start)-2), before)
		contexts.add('A', after, s.getLowerWord(int(m.End)+1))
		for offset := range contextWindow {
			contexts.add('n', s.getLowerWord(int(m.Start)-1-offset))
			contexts.add('n', s.getLowerWord(int(m.End)+offset))
		}
	}
	first, second := spelling.toVector(math.Sqrt2/2), contexts.toVector(math.Sqrt2/2)
	return linear.Vector{Index: append(first.Index, second.Index...), Value: append(first.Value, second.Value...)}
}

// contextWindow is how many words on each side of a mention are features.
const contextWindow = 6

// computeShape collapses a spelling to its character classes: "Xx 0" for "Apollo 13".
func computeShape(spelling string) string {
	var shape []rune
	for _, r := range spelling {
		switch {
		case unicode.IsUpper(r):
			r = 'X'
		case unicode.IsLetter(r):
			r = 'x'
		case unicode.IsDigit(r):
			r = '0'
		}
		shape = append(shape, r)
	}
	return string(slices.Compact(shape))
}

// describeGivenMembers returns the cues of a category's given members, and their held-out score.
func (l *learner) describeGivenMembers(category int, feedback Feedback) (cueWeights, float32) {
	var given []example
	for i, name := range l.categoryTasks[category].names {
		if label := feedback.GetCategoryLabel(category, l.corpus.names[name].id); label.IsGiven && label.IsBelieved {
			given = append(given, example{index: int32(i), weight: 1})
		}
	}
	var nouns wordFeatures
	for _, phrase := range l.ontology.Categories[category].Names {
		noun := strings.ToLower(snapshot.LastWord(phrase))
		for _, template := range []byte("lban") {
			nouns.add(template, noun)
			nouns.add(template, noun+"s")
		}
	}
	return newCueWeights(l.categoryTasks[category].instances, given, nouns)
}

// listCategoryExamples labels a task's names by the caller's beliefs and the previous
// round's log odds. A name that is neither believed nor unlikely is no example.
func (l *learner) listCategoryExamples(category int, previous []float32, feedback Feedback) (examples []example) {
	for i, index := range l.categoryTasks[category].names {
		if label, ok := labelExample(feedback.GetCategoryLabel(category, l.corpus.names[index].id), previous[i]); ok {
			label.index = int32(i)
			examples = append(examples, label)
		}
	}
	return examples
}

// computeCategoryFeatures completes the features of the name at index in a task.
func (r *Round) computeCategoryFeatures(category, index int, label Label) [categoryFeatureCount]float32 {
	task := &r.learner.categoryTasks[category]
	f, scores, name := task.features[index], r.categories[category].scores[index], task.names[index]
	f[categoryPrototype], f[categoryDense], f[categorySparse] = scores.prototype, clampLogOdds(scores.dense), clampLogOdds(scores.sparse)
	for _, rival := range r.learner.memberships[name] {
		if !r.learner.uncoupled && r.learner.ontology.Exclusive(category, int(rival.category)) {
			other := r.categories[rival.category].scores[rival.index]
			f[categoryHeadDeficit] = max(f[categoryHeadDeficit], min(maxHeadLogOdds, other.dense+other.sparse-scores.dense-scores.sparse))
		}
	}
	f[categorySeedLevel] = r.categories[category].head.SeedLevel
	f[categoryList] = r.categories[category].listSupport[index]
	f[categoryOtherViews] = scaleSupport(label.OtherLogOdds)
	return f
}
