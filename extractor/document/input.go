package document

import (
	"strings"
	"sync"

	"nell/extractor/wordvec"
)

// textInput is what the network needs of a document, whatever the pair.
type textInput struct {
	words, entities [][]int32   // the features of each
	vectors         [][]float32 // of each word that is common in English
	spans           [][]int     // the words of each entity's mentions
	topic           int
}

// pairInput is what it needs of a pair.
type pairInput struct {
	entities, heads [2]int
	features        []int32
	context         []int
}

func known(ids map[uint64]int32, all features) []int32 {
	kept := make([]int32, 0, len(all))
	for _, feature := range all {
		if id, ok := ids[feature]; ok {
			kept = append(kept, id)
		}
	}
	return kept
}

// vectors lets all uses of a word share its vector. It holds only words that have one.
var vectors sync.Map

func vectorOf(word string) []float32 {
	if v, ok := vectors.Load(word); ok {
		return v.([]float32)
	}
	v := wordvec.Of(word)
	if v != nil {
		vectors.Store(strings.Clone(word), v)
	}
	return v
}

func (m *Model) textInput(r *reading) textInput {
	in, buffer := textInput{topic: r.topic}, make(features, 0, 64)
	for i := range r.words {
		in.words = append(in.words, known(m.wordIDs, r.wordFeatures(buffer, i)))
		in.vectors = append(in.vectors, vectorOf(r.words[i].token.Word.Lower))
	}
	for i, e := range r.entities {
		var span []int
		for _, named := range e.mentions {
			for word := named.start; word < named.end; word++ {
				span = append(span, word)
			}
		}
		in.entities, in.spans = append(in.entities, known(m.featureIDs, r.entityFeatures(buffer, i))), append(in.spans, span)
	}
	return in
}

func (m *Model) pairInput(r *reading, p *pair) pairInput {
	all, context := r.pairFeatures(make(features, 0, 64), p)
	best := p.best()
	return pairInput{p.entities, [2]int{best[0].head, best[1].head}, known(m.featureIDs, all), context}
}
