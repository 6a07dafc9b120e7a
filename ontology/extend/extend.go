// Package extend proposes categories and relations that an ontology lacks.
//
// A proposer is a function of its Input alone. It knows nothing of what people
// have accepted or rejected, and changes no ontology.
package extend

import (
	"nell/corpus"
	"nell/kb"
	"nell/ontology"
)

// Proposal is what a proposer returns, and what the knowledge base stores.
type Proposal = kb.Proposal

// The sizes of a proposal's lists.
const (
	MaxSeeds     = 12
	MaxEvidence  = 5
	MaxInstances = 200
)

// Input is a corpus, and what a settled pass believes of it.
type Input struct {
	Corpus   *corpus.Snapshot
	Ontology *ontology.Ontology
	// Members holds, by index and in order, the believed names of each category
	// and its descendants.
	Members [][]corpus.Name
	// Pairs holds, by index and in order, the believed pairs of each relation.
	Pairs [][]corpus.Pair
	// Vector returns a name's embedding, of unit length, or nil if it has none.
	Vector func(corpus.Name) []float32
}
