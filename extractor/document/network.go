package document

import (
	"nell/extractor/wordvec"
	"nell/internal/linear"
	"nell/internal/neural"
)

// The network's sizes, which are part of the file format.
const (
	width = 64 // of a word's state, a feature's vector and each part of a pair
	// A pair is its context, its features, the states of its two mentions, and the match of its entities.
	pairParts   = 5
	entityWidth = 128
	pooledWidth = 2*width + wordvec.Dimensions
	hiddenWidth = 128
)

// dropout is the share of each layer's input that training hides.
const dropout = 0.25

// vectorLength makes the ready-made word vectors count for more than those being learned.
const vectorLength = 4

// network scores the relations of pairs. Its output has two columns for each
// relation, from the pair's first entity to its second and back, and then a
// threshold for each direction.
type network struct {
	neural.Network
	words, sparse        neural.Table
	meaning              neural.Linear
	reader               neural.LSTM
	entity, sides, topic neural.Linear
	hidden, output       neural.Linear
}

func newNetwork(s *schema) *network {
	n := &network{}
	n.words, n.sparse = n.Table(len(s.WordFeatures), width, 0.05), n.Table(len(s.Features), width, 0.02)
	n.meaning = n.Linear(wordvec.Dimensions, width)
	n.reader = n.LSTM(width, width)
	n.entity = n.Linear(pooledWidth, entityWidth)
	n.sides = n.Linear(entityWidth, 2*(hiddenWidth+width))
	n.topic = n.Linear(entityWidth, hiddenWidth)
	n.hidden = n.Linear(pairParts*width, hiddenWidth)
	n.output = n.Linear(hiddenWidth, neural.Padded(2*len(s.Labels)+2))
	return n
}

// encoding has a row for each word and for each entity, and one for the topic.
type encoding struct{ states, sides, topic neural.Node }

func (n *network) encode(g *neural.Graph, in textInput) encoding {
	vectors := g.Zeros(len(in.words), wordvec.Dimensions)
	for i, v := range in.vectors {
		linear.AddScaled(vectors.Row(i)[:len(v)], vectorLength, v)
	}
	words := g.Apply(n.meaning, vectors)
	g.Add(words, g.Embed(n.words, in.words), nil)
	words = g.Drop(words, dropout)
	states := g.Zeros(words.Rows, width)
	g.Add(states, g.Read(n.reader, words), nil)
	g.Add(states, words, nil)

	pooled := g.Zeros(len(in.entities), pooledWidth)
	g.AddMeans(pooled.Columns(0, width), states, in.spans)
	g.Add(pooled.Columns(width, 2*width), g.Embed(n.sparse, in.entities), nil)
	g.AddMeans(pooled.Columns(2*width, pooledWidth), vectors, in.spans)
	entities := g.Drop(g.Rectify(g.Apply(n.entity, pooled)), dropout)
	topic := g.Zeros(1, entityWidth)
	g.Add(topic, entities, []int{in.topic})
	return encoding{states, g.Apply(n.sides, entities), g.Apply(n.topic, topic)}
}

// score returns a row for each pair.
func (n *network) score(g *neural.Graph, e encoding, pairs []pairInput) neural.Node {
	sparse, contexts := make([][]int32, len(pairs)), make([][]int, len(pairs))
	var entities, heads [2][]int
	for i, p := range pairs {
		sparse[i], contexts[i] = p.features, p.context
		for side := range 2 {
			entities[side], heads[side] = append(entities[side], p.entities[side]), append(heads[side], p.heads[side])
		}
	}
	in, used := g.Zeros(len(pairs), pairParts*width), 0
	next := func() neural.Node {
		used += width
		return in.Columns(used-width, used)
	}
	g.AddMeans(next(), e.states, contexts)
	g.Add(next(), g.Embed(n.sparse, sparse), nil)
	var matches [2]neural.Node
	for side := range 2 {
		g.Add(next(), e.states, heads[side])
		matches[side] = g.Zeros(len(pairs), width)
		g.Add(matches[side], e.sides.Columns(2*hiddenWidth+side*width, 2*hiddenWidth+(side+1)*width), entities[side])
	}
	g.Add(next(), g.Multiply(matches[0], matches[1]), nil)
	hidden := g.Apply(n.hidden, in)
	g.Add(hidden, e.topic, make([]int, len(pairs)))
	for side := range 2 {
		g.Add(hidden, e.sides.Columns(side*hiddenWidth, (side+1)*hiddenWidth), entities[side])
	}
	return g.Apply(n.output, g.Drop(g.Rectify(hidden), dropout))
}
