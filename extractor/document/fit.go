package document

import (
	"context"
	"math/rand/v2"
	"slices"

	"nell/internal/linear"
	"nell/internal/neural"
	"nell/internal/parallel"
)

// Settings of the training, chosen on Re-DocRED's development set.
const (
	// Several networks' mean is better than one network trained for longer.
	members, epochs, rate = 4, 6, 0.003
	// hiddenShare of the features are left out each time.
	hiddenShare = 0.2
	// An epoch shows this share of the unrelated pairs that share a sentence, and of the others.
	nearShare, farShare = 0.3, 0.15
	// A step takes up to batchDocuments. A small set gets more epochs, up to
	// maxEpochs, to make minSteps.
	batchDocuments, minSteps, maxEpochs = 4, 1500, 60
)

// lesson is a document as the network sees it.
type lesson struct {
	text  textInput
	pairs []example
}

type example struct {
	pairInput
	allowed, right []int // columns of the output
	share          float32
}

func (m *Model) lesson(r source) lesson {
	pairs := r.survey(m.Reach, r.others)
	l, kinds := lesson{text: m.textInput(r.reading)}, kindsIn(r.Document)
	for _, p := range pairs {
		e := example{allowed: m.columns[[2]string{kinds[p.entities[0]], kinds[p.entities[1]]}], right: columnsOf(p.entities, r.facts), share: farShare}
		if e.right != nil {
			e.share = 1
		} else if p.links != nil {
			e.share = nearShare
		}
		if e.allowed != nil {
			e.pairInput = m.pairInput(r.reading, &p)
			l.pairs = append(l.pairs, e)
		}
	}
	return l
}

func (m *Model) fit(ctx context.Context, sources []source) error {
	lessons := make([]lesson, len(sources))
	if err := parallel.For(ctx, len(sources), func(i int) { lessons[i] = m.lesson(sources[i]) }); err != nil {
		return err
	}
	lessons = slices.DeleteFunc(lessons, func(l lesson) bool { return l.pairs == nil })
	m.Members = make([][]neural.Packed, members)
	return parallel.For(ctx, members, func(i int) { m.Members[i] = m.fitMember(ctx, lessons, rand.New(rand.NewPCG(1, uint64(i)))) })
}

func (m *Model) fitMember(ctx context.Context, lessons []lesson, random *rand.Rand) []neural.Packed {
	n := newNetwork(&m.schema)
	trainer := neural.NewTrainer(&n.Network, random)
	batch := min(batchDocuments, 1+len(lessons)/500)
	total := max(epochs*len(lessons), min(minSteps*batch, maxEpochs*len(lessons)))
	var order []int
	for shown := 1; shown <= total && ctx.Err() == nil; shown++ {
		if len(order) == 0 {
			order = random.Perm(len(lessons))
		}
		m.study(n, trainer, random, lessons[order[0]])
		if order = order[1:]; shown%batch == 0 {
			trainer.Step(rate * neural.Schedule(float64(shown)/float64(total)))
		}
	}
	return n.Pack()
}

// study learns that each true relation of a pair scores above the pair's
// threshold, and each other below it, by the logistic loss of their difference.
func (m *Model) study(n *network, t *neural.Trainer, random *rand.Rand, l lesson) {
	thin := func(all []int32) []int32 {
		return slices.DeleteFunc(slices.Clone(all), func(int32) bool { return random.Float32() < hiddenShare })
	}
	thinEach := func(bags [][]int32) [][]int32 {
		thinned := make([][]int32, len(bags))
		for i, bag := range bags {
			thinned[i] = thin(bag)
		}
		return thinned
	}
	l.text.words, l.text.entities = thinEach(l.text.words), thinEach(l.text.entities)
	var shown []*example
	var inputs []pairInput
	for i := range l.pairs {
		if e := &l.pairs[i]; random.Float32() < e.share {
			in := e.pairInput
			in.features = thin(in.features)
			shown, inputs = append(shown, e), append(inputs, in)
		}
	}
	scores := n.score(&t.Graph, n.encode(&t.Graph, l.text), inputs)
	for i, e := range shown {
		row, grad := scores.Row(i), scores.Grad.Row(i)
		for _, column := range e.allowed {
			threshold := m.thresholdOf(column)
			margin, right := row[column]-row[threshold], slices.Contains(e.right, column)
			if margin < -12 && !right {
				continue
			}
			miss := float32(linear.Sigmoid(float64(margin))) - float32(flag(right))
			grad[column] += miss
			grad[threshold] -= miss
		}
	}
	t.Learn()
}
