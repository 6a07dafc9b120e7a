package statement

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	snapshot "nell/corpus"
	"nell/internal/extract/encoder"
	"nell/internal/linear"
	"nell/internal/ml/kernel"
)

// Head is the classifier of one predicate. Its fields are exported for encoding/gob.
type Head struct {
	// Label is the unit vector of the predicate's names, and Seeds are those of its examples.
	Label []float32
	Seeds [][]float32
	// Anchor is the unit mean of both.
	Anchor []float32
	// SpanScores are the mean span scores of a category's seeds, and ProperShare is the
	// share of them that are proper names.
	SpanScores  [3]float32
	ProperShare float32
	// CommonWordShare is the share of them that are one lower-case word.
	CommonWordShare float32

	// SeedLevel is how high the given examples score: see seedLevel. TypicalCues is the mean score
	// of their words, each by the cues of the others.
	SeedLevel, TypicalCues float32
	// SeedCount is the number of given examples that the text has.
	SeedCount int
	// Prevalence is a relation's: see estimatePrevalence.
	Prevalence float32
	// Cues are the words that mark the given examples.
	Cues cueWeights

	// Prototype is the unit mean of the believed instances.
	Prototype []float32
	// Dense classifies an instance's vector, and Sparse its hashed words. Both are nil
	// before there is anything to train on.
	Dense      *linear.Model
	Sparse     map[int32]float32
	SparseBias float32
}

const (
	// labelWeight is the number of seeds that the predicate's names are worth in Anchor.
	labelWeight = 3
	// maxSeedVectors bounds the nearest-seed search.
	maxSeedVectors = 32
)

// newHead starts a head from the predicate's label vector and its seeds' vectors.
func newHead(label []float32, seeds [][]float32) Head {
	h := Head{Label: label, Seeds: snapshot.Spread(seeds, maxSeedVectors)}
	sum := make([]float32, len(label))
	kernel.AddScaled(sum, labelWeight, label)
	for _, seed := range seeds {
		kernel.AddScaled(sum, 1, seed)
	}
	linear.Normalize(sum)
	h.Anchor, h.Prototype = sum, sum
	return h
}

// computeCosineWithout returns the cosine of a unit vector with a sum from which weight
// times that vector is taken out, so that an example does not score itself.
func computeCosineWithout(sum, vector []float32, weight float32) float32 {
	dot := kernel.Dot(sum, vector)
	return (dot - weight) / sqrt(max(1e-6, kernel.Dot(sum, sum)-2*weight*dot+weight*weight))
}

// computeSeedCosine returns the mean cosine of a vector with its two nearest seeds.
func (h *Head) computeSeedCosine(vector []float32) float32 {
	first := kernel.Dot(vector, h.Label)
	second := first
	for _, seed := range h.Seeds {
		// A seed is not its own neighbour.
		if cosine := kernel.Dot(vector, seed); cosine < 0.999 {
			first, second = max(first, cosine), max(second, min(first, cosine))
		}
	}
	return (first + second) / 2
}

// computeBackgroundCosines returns each vector's highest cosine with a training class.
func computeBackgroundCosines(space *encoder.Space, vectors [][]float32) []float32 {
	const blockSize = 64
	classCount := len(space.Background) / space.Size
	layer := kernel.NewLinear(space.Background, nil, space.Size, classCount)
	best, cosines := make([]float32, 0, len(vectors)), make([]float32, blockSize*classCount)
	for block := range slices.Chunk(vectors, blockSize) {
		layer.Apply(cosines, slices.Concat(block...), len(block))
		for row := range slices.Chunk(cosines[:len(block)*classCount], classCount) {
			highest := row[0]
			for _, cosine := range row {
				if cosine > highest {
					highest = cosine
				}
			}
			best = append(best, highest)
		}
	}
	return best
}

// instance is one thing that a head classifies: a name, or two mentions in a sentence.
type instance struct {
	vector []float32
	words  linear.Vector
	// fold is the cross-validation fold of the instance's claim.
	fold uint8
}

// example is an instance with a training label.
type example struct {
	index               int32
	isPositive, isGiven bool
	weight              float32
}

// headScores are what a trained head says of one instance.
type headScores struct{ prototype, dense, sparse float32 }

const (
	foldCount = 3
	// sparseSize is the number of hash buckets of the word features.
	sparseSize = 1 << 17
	// maxClassExamples bounds the training time of each class.
	maxClassExamples = 1000
	epochCount       = 3
	// classWeight is the total weight of each class.
	classWeight = 100
	// denseWeight and sparseWeight are the inverse regularization strengths.
	denseWeight, sparseWeight = 8, 6
)

func assignFold(subject, object string) uint8 {
	return uint8((xxhash.Sum64String(subject) + xxhash.Sum64String(object)) % foldCount)
}

// train returns the head fitted to examples, and its scores of all instances. Each
// instance is scored by the models that were trained without its fold.
func (h Head) train(instances []instance, examples []example) (Head, []headScores) {
	scores := make([]headScores, len(instances))
	sum, ownWeights := make([]float32, len(h.Anchor)), make([]float32, len(instances))
	kernel.AddScaled(sum, labelWeight, h.Anchor)
	var positives, negatives []example
	for _, e := range raiseGivenShare(examples) {
		if e.isPositive {
			positives, ownWeights[e.index] = append(positives, e), e.weight
			kernel.AddScaled(sum, e.weight, instances[e.index].vector)
		} else {
			negatives = append(negatives, e)
		}
	}
	for i := range instances {
		scores[i].prototype = computeCosineWithout(sum, instances[i].vector, ownWeights[i])
	}
	linear.Normalize(sum)
	h.Prototype, h.Dense, h.Sparse, h.SparseBias = sum, nil, nil, 0
	if len(positives) < foldCount || len(negatives) < foldCount {
		return h, scores
	}
	examples = balanceClasses(sampleExamples(positives), sampleExamples(negatives))
	h.Dense, h.Sparse = &linear.Model{Weights: make([]float32, len(sum))}, map[int32]float32{}
	for fold := range uint8(foldCount) {
		var dense, sparse []linear.Example
		for _, e := range examples {
			if own := &instances[e.index]; own.fold != fold {
				dense = append(dense, linear.Example{Vector: linear.Vector{Value: own.vector}, Positive: e.isPositive, Weight: float64(denseWeight * e.weight)})
				sparse = append(sparse, linear.Example{Vector: own.words, Positive: e.isPositive, Weight: float64(sparseWeight * e.weight)})
			}
		}
		denseModel, sparseModel := linear.Fit(dense, len(sum), epochCount), linear.Fit(sparse, sparseSize, epochCount)
		for i := range instances {
			if own := &instances[i]; own.fold == fold {
				scores[i].dense, scores[i].sparse = float32(denseModel.Margin(linear.Vector{Value: own.vector})), float32(sparseModel.Margin(own.words))
			}
		}
		h.addFold(denseModel, sparseModel)
	}
	return h, scores
}

// minGivenShare is the share of the positive weight that people's examples keep, however much is learned.
const minGivenShare = 0.25

func raiseGivenShare(examples []example) []example {
	var given, learned float32
	for _, e := range examples {
		if e.isPositive && e.isGiven {
			given += e.weight
		} else if e.isPositive {
			learned += e.weight
		}
	}
	for i, e := range examples {
		if e.isPositive && !e.isGiven && given > 0 {
			examples[i].weight *= min(1, given/learned*(1-minGivenShare)/minGivenShare)
		}
	}
	return examples
}

// sampleExamples keeps people's examples, and an even sample of the rest with the weight of them all.
func sampleExamples(examples []example) (sample []example) {
	var learned []example
	for _, e := range examples {
		if e.isGiven {
			sample = append(sample, e)
		} else {
			learned = append(learned, e)
		}
	}
	sample = slices.Clone(snapshot.Spread(sample, maxClassExamples))
	for _, e := range snapshot.Spread(learned, maxClassExamples) {
		e.weight *= max(1, float32(len(learned))/maxClassExamples)
		sample = append(sample, e)
	}
	return sample
}

// balanceClasses gives both classes the same total weight, so that a head's log odds are a
// likelihood ratio, whatever share of the instances is labelled.
func balanceClasses(positives, negatives []example) []example {
	var totals [2]float32
	examples := slices.Concat(positives, negatives)
	for i, e := range examples {
		totals[min(1, i/len(positives))] += e.weight
	}
	for i := range examples {
		examples[i].weight *= classWeight / totals[min(1, i/len(positives))]
	}
	return examples
}

// minSparseWeight is the magnitude below which a stored head drops a word's weight.
const minSparseWeight = 0.02

// addFold averages one fold's models into the head, for text that it was not trained on.
func (h *Head) addFold(dense, sparse *linear.Model) {
	kernel.AddScaled(h.Dense.Weights, 1.0/foldCount, dense.Weights)
	h.Dense.Bias += dense.Bias / foldCount
	h.SparseBias += float32(sparse.Bias / foldCount)
	for bucket, weight := range sparse.Weights {
		if weight > minSparseWeight || weight < -minSparseWeight {
			h.Sparse[int32(bucket)] += weight / foldCount
		}
	}
}

// apply scores instances that the head was not trained on.
func (h *Head) apply(instances []instance) []headScores {
	scores := make([]headScores, len(instances))
	for i, own := range instances {
		scores[i].prototype = kernel.Dot(own.vector, h.Prototype)
		if h.Dense == nil {
			continue
		}
		scores[i].dense, scores[i].sparse = float32(h.Dense.Margin(linear.Vector{Value: own.vector})), h.SparseBias
		for k, bucket := range own.words.Index {
			scores[i].sparse += h.Sparse[bucket] * own.words.Value[k]
		}
	}
	return scores
}

// wordFeatures collects hashed features.
type wordFeatures []int32

func (f *wordFeatures) add(template byte, words ...string) {
	key := uint64(template)
	for _, word := range words {
		key = uint64(formKey(key).extend(xxhash.Sum64String(word)))
	}
	*f = append(*f, int32(key*0x9e3779b97f4a7c15>>32%sparseSize))
}

// toVector returns the distinct features as a sparse vector of the given length.
func (f wordFeatures) toVector(length float32) linear.Vector {
	slices.Sort(f)
	indexes := slices.Clone(slices.Compact(f))
	return linear.Vector{Index: indexes, Value: slices.Repeat([]float32{length / sqrt(float32(max(1, len(indexes))))}, len(indexes))}
}
