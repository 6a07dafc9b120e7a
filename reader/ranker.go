package reader

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Ranker is a log-linear model of which predicate relates a pair. A feature of the
// pair has weights for the predicates that it was seen with, and for the words of
// their names, through which "birth place" lends to "death place". The features of
// an echo have one weight for all predicates.
type Ranker struct {
	// Labels are the names of predicates, and their words after a space.
	Labels []string
	Rows   map[uint32][]Weight
	Shared map[uint32]*Weight
}

// Weight is that of a feature for a label.
type Weight struct {
	Label int32
	Value float32
	// squares sums the squared gradients, for AdaGrad.
	squares float32
}

// untrained is the shared feature of a predicate that had no example.
const untrained = 0

// instance is a pair as the ranker sees it.
type instance struct {
	features features
	echoes   []echo
	gold     int
}

// ranking applies a Ranker to the predicates of one Vocabulary.
type ranking struct {
	*Ranker
	// own is each predicate's label, or -1, and words are those of its words.
	own   []int32
	words [][]int32
	// hidden predicates are treated as untrained.
	hidden  func(predicate int) bool
	uses    []int // how many trained predicates have each label
	byLabel []float64
}

func (k *Ranker) over(v *Vocabulary) *ranking {
	index := map[string]int32{}
	for i, label := range k.Labels {
		index[label] = int32(i)
	}
	g := &ranking{Ranker: k, byLabel: make([]float64, len(k.Labels)), uses: make([]int, len(k.Labels)), hidden: func(int) bool { return false }}
	for _, p := range v.predicates {
		own, trained := index[p.name]
		if !trained {
			own = -1
		}
		var words []int32
		for _, word := range p.words {
			if label, ok := index[" "+word]; ok {
				words, g.uses[label] = append(words, label), g.uses[label]+count(trained)
			}
		}
		g.own, g.words = append(g.own, own), append(g.words, words)
	}
	return g
}

// eachLabel visits the labels that speak for a predicate, with their share, and
// reports whether it has its own.
func (g *ranking) eachLabel(predicate int, visit func(label int32, share float64)) (trained bool) {
	hidden := g.hidden(predicate)
	if trained = g.own[predicate] >= 0 && !hidden; trained {
		visit(g.own[predicate], 1)
	}
	for _, label := range g.words[predicate] {
		if !hidden || g.uses[label] > 1 {
			visit(label, 1/float64(1+len(g.words[predicate])))
		}
	}
	return trained
}

func (k *Ranker) shared(feature uint32) float64 {
	if w := k.Shared[feature]; w != nil {
		return float64(w.Value)
	}
	return 0
}

// probabilities returns one for each predicate.
func (g *ranking) probabilities(in instance) []float64 {
	clear(g.byLabel)
	for _, feature := range in.features {
		for _, w := range g.Rows[feature] {
			g.byLabel[w.Label] += float64(w.Value)
		}
	}
	scores, newcomer := make([]float64, len(g.own)), g.shared(untrained)
	for i := range scores {
		if !g.eachLabel(i, func(label int32, share float64) { scores[i] += share * g.byLabel[label] }) {
			scores[i] += newcomer
		}
	}
	for _, e := range in.echoes {
		for _, feature := range e.features {
			scores[e.predicate] += g.shared(feature)
		}
	}
	top := floats.Max(scores)
	for i, score := range scores {
		if scores[i] = 0; score-top > -12 {
			scores[i] = math.Exp(score - top)
		}
	}
	floats.Scale(1/floats.Sum(scores), scores)
	return scores
}

const (
	rankerEpochs = 4
	// The rates are AdaGrad's. The shared weights learn faster, so that they explain what they can.
	ownRate    = 0.12
	sharedRate = 0.3
	// One predicate in hideEvery is hidden at each step, as if it had no example.
	hideEvery = 4
)

func (w *Weight) step(gradient, rate float64) {
	w.squares += float32(gradient * gradient)
	w.Value += float32(rate * gradient / math.Sqrt(float64(w.squares)+0.05))
}

func trainRanker(v *Vocabulary, instances []instance) *Ranker {
	k := &Ranker{Rows: map[uint32][]Weight{}, Shared: map[uint32]*Weight{}}
	for _, in := range instances {
		if p := v.predicates[in.gold]; !slices.Contains(k.Labels, p.name) {
			k.Labels = append(k.Labels, p.name)
			for _, word := range p.words {
				if !slices.Contains(k.Labels, " "+word) {
					k.Labels = append(k.Labels, " "+word)
				}
			}
		}
	}
	g, supported := k.over(v), map[[2]uint32]bool{}
	for _, in := range instances {
		// The kind of the object has a weight for every label, so that it can also rule one out.
		if kind := in.features[0]; k.Rows[kind] == nil {
			for label := range k.Labels {
				supported[[2]uint32{kind, uint32(label)}], k.Rows[kind] = true, append(k.Rows[kind], Weight{Label: int32(label)})
			}
		}
		g.eachLabel(in.gold, func(label int32, _ float64) {
			for _, feature := range in.features {
				if key := [2]uint32{feature, uint32(label)}; !supported[key] {
					supported[key], k.Rows[feature] = true, append(k.Rows[feature], Weight{Label: label})
				}
			}
		})
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range rankerEpochs {
		for _, i := range random.Perm(len(instances)) {
			salt := random.Uint64() | 1
			g.hidden = func(predicate int) bool { return uint64(predicate+1)*salt>>40%hideEvery == 0 }
			// Dropping features keeps the model from leaning on those of one topic.
			in, kept := instances[i], 0.2+0.8*random.Float64()
			in.features = append(in.features[:1:1], slices.DeleteFunc(slices.Clone(in.features[1:]), func(uint32) bool { return random.Float64() > kept })...)
			g.learn(in)
		}
	}
	return k
}

func (g *ranking) learn(in instance) {
	gradients := g.probabilities(in)
	floats.Scale(-1, gradients)
	if gradients[in.gold]++; gradients[in.gold] < 0.01 {
		return
	}
	share := func(feature uint32, gradient float64) {
		if g.Shared[feature] == nil {
			g.Shared[feature] = &Weight{}
		}
		g.Shared[feature].step(gradient, sharedRate)
	}
	clear(g.byLabel)
	newcomers := 0.0
	for i, gradient := range gradients {
		if gradient != 0 && !g.eachLabel(i, func(label int32, share float64) { g.byLabel[label] += share * gradient }) {
			newcomers += gradient
		}
	}
	share(untrained, newcomers)
	for _, e := range in.echoes {
		for _, feature := range e.features {
			if math.Abs(gradients[e.predicate]) > 1e-3 {
				share(feature, gradients[e.predicate])
			}
		}
	}
	for _, feature := range in.features {
		row := g.Rows[feature]
		for i := range row {
			if gradient := g.byLabel[row[i].Label]; math.Abs(gradient) > 1e-3 {
				row[i].step(gradient, ownRate)
			}
		}
	}
}
