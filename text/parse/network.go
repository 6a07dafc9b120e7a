package parse

import (
	"math/bits"

	"nell/internal/neural"
)

// The network's sizes, which are part of the file format. They were chosen on
// EWT's development set, among those whose weights fit a 1 MB cache.
const (
	inputWidth = 96
	stateWidth = 128
	arcWidth   = 64
	labelWidth = 96
	distances  = 32 // classes of the distance from a word to its head
	layers     = 2
	// The morphology is predicted only in training, to shape the first layer.
	morphologies = 96
)

// dropout is the share of each layer's input that training hides.
const dropout = 0.2

// network scores trees. In it, the root is the word that is its own head.
type network struct {
	neural.Network
	inputs, labelDistance                   neural.Table
	readers                                 [layers]neural.LSTM
	arcSides, arcQuery, labelSides, labeler neural.Linear
	morphology                              neural.Linear
	labels                                  int
}

func newNetwork(features, labels int) *network {
	n := &network{labels: labels}
	n.inputs = n.Table(features, inputWidth, 0.1)
	for i, width := 0, inputWidth; i < layers; i, width = i+1, stateWidth {
		n.readers[i] = n.LSTM(width, stateWidth)
	}
	n.arcSides, n.arcQuery = n.Linear(stateWidth, 2*arcWidth), n.Linear(arcWidth, arcWidth+distances)
	n.labelSides, n.labeler = n.Linear(stateWidth, 2*labelWidth), n.Linear(labelWidth, neural.Padded(labels))
	n.labelDistance = n.Table(distances, labelWidth, 0.1)
	n.morphology = n.Linear(stateWidth, morphologies)
	return n
}

// read returns each token's state after the first layer and after the last.
func (n *network) read(g *neural.Graph, features [][]int32) (first, last neural.Node) {
	first = g.Read(n.readers[0], g.Drop(g.Embed(n.inputs, features), dropout))
	last = first
	for _, reader := range n.readers[1:] {
		next := g.Zeros(last.Rows, last.Cols)
		g.Add(next, g.Read(reader, g.Drop(last, dropout)), nil)
		g.Add(next, last, nil)
		last = next
	}
	return first, g.Drop(last, dropout)
}

// arcScores has a row for each token and a column for each head it may have.
func (n *network) arcScores(g *neural.Graph, states neural.Node) neural.Node {
	sides := g.Apply(n.arcSides, states)
	query := g.Apply(n.arcQuery, g.Rectify(sides.Columns(0, arcWidth)))
	scores := g.Dots(query.Columns(0, arcWidth), sides.Columns(arcWidth, 2*arcWidth))
	g.AddByOffset(scores, query.Columns(arcWidth, arcWidth+distances), distanceClasses)
	return scores
}

// labelScores has a row for each token and a column for each label of its arc.
func (n *network) labelScores(g *neural.Graph, states neural.Node, heads []int) neural.Node {
	classes := make([][]int32, len(heads))
	for i, head := range heads {
		classes[i] = distanceClasses[maxPiece+head-i:][:1]
	}
	sides := g.Apply(n.labelSides, states)
	hidden := g.Embed(n.labelDistance, classes)
	g.Add(hidden, sides.Columns(0, labelWidth), nil)
	g.Add(hidden, sides.Columns(labelWidth, 2*labelWidth), heads)
	return g.Apply(n.labeler, g.Rectify(hidden)).Columns(0, n.labels)
}

// distanceClasses holds the class of each distance from -maxPiece to maxPiece.
// Short distances have their own, and longer ones two to each doubling.
var distanceClasses = func() []int32 {
	classes := make([]int32, 2*maxPiece+1)
	for d := 1; d <= maxPiece; d++ {
		class := int32(min(d, bits.Len(uint(d*d))+1, distances/2-1))
		classes[maxPiece+d], classes[maxPiece-d] = 2*class, 2*class-1
	}
	return classes
}()
