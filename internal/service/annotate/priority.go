package annotate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"nell/corpus"
	"nell/internal/parallel"
	"nell/ontology"
	"nell/text"
)

// passageLength is the most sentences in a passage. Sentences are chosen in runs
// because a pronoun is resolved from the sentences before it.
const passageLength = 4

// The weights of a sentence's features. They are set by hand, and not fitted.
const (
	nameWeight     = 0.5 // a proper name, or a pronoun that stands for one
	titleWeight    = 0.5 // in addition, if it is some document's title
	seedWeight     = 4
	nounWeight     = 2 // a category's noun
	seedPairWeight = 8 // both names of a relation's seed
	// A seed's weight falls beyond frequentSeedCount mentions, so that a few common seeds do not use up the budget.
	frequentSeedCount = 50
	// maxNameScore keeps long lists of names from outranking statements.
	maxNameScore = 4
	// openingBonus is the relative gain of a document's first passage. The nth gets 1/n of it.
	openingBonus = 2
	// lengthPrior, in words, keeps very short passages from having the best score per word.
	lengthPrior = 20
)

// passage is the sentences [from, to) of one document.
type passage struct {
	from, to, wordCount int32
	// score is the expected yield per word.
	score float32
}

// rankPassages divides the snapshot into passages, and returns the most promising first.
func rankPassages(ctx context.Context, input Corpus, wordCounts []uint16) ([]passage, error) {
	var passages []passage
	for document := range int32(input.Snapshot.Documents()) {
		from, to := input.Snapshot.Sentences(document)
		for start := from; start < to; start += passageLength {
			position := float32(1 + (start-from)/passageLength)
			passages = append(passages, passage{from: start, to: min(start+passageLength, to), score: 1 + openingBonus/position})
		}
	}
	scorer := newSentenceScorer(input.Snapshot, input.Ontology)
	err := parallel.Chunks(ctx, len(passages), sentenceChunkSize, func(_, from, to int) {
		for i := from; i < to; i++ {
			p, yield := &passages[i], float32(0)
			for sentence := p.from; sentence < p.to; sentence++ {
				p.wordCount, yield = p.wordCount+int32(wordCounts[sentence]), yield+scorer.scoreSentence(sentence)
			}
			p.score *= yield / float32(p.wordCount+lengthPrior)
		}
	})
	slices.SortFunc(passages, func(a, b passage) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.from, b.from)) })
	return passages, err
}

type sentenceScorer struct {
	snapshot *corpus.Snapshot
	// weights has the seeds and the category nouns.
	weights map[corpus.Name]float32
	// pairWeights has each relation seed in both orders.
	pairWeights map[[2]corpus.Name]float32
}

func newSentenceScorer(snapshot *corpus.Snapshot, schema *ontology.Ontology) *sentenceScorer {
	s := &sentenceScorer{snapshot: snapshot, weights: map[corpus.Name]float32{}, pairWeights: map[[2]corpus.Name]float32{}}
	for _, category := range schema.Categories {
		for _, noun := range snapshot.FindAll(ontology.Nouns(category.Names, snapshot.Frequency)) {
			if noun != corpus.NoName {
				s.weights[noun] = max(s.weights[noun], nounWeight)
			}
		}
		s.addSeeds(snapshot.FindAll(category.Seeds)...)
	}
	for _, relation := range schema.Relations {
		for _, pair := range relation.Seeds {
			subject, object := snapshot.Find(pair[0]), snapshot.Find(pair[1])
			s.addSeeds(subject, object)
			s.pairWeights[[2]corpus.Name{subject, object}], s.pairWeights[[2]corpus.Name{object, subject}] = seedPairWeight, seedPairWeight
		}
	}
	return s
}

func (s *sentenceScorer) addSeeds(seeds ...corpus.Name) {
	for _, seed := range seeds {
		if seed != corpus.NoName {
			discount := math.Sqrt(max(1, float64(s.snapshot.Count(seed))/frequentSeedCount))
			s.weights[seed] = max(s.weights[seed], float32(seedWeight/discount))
		}
	}
}

func (s *sentenceScorer) scoreSentence(index int32) float32 {
	excerpt := s.snapshot.Excerpt(index)
	var nameScore, ontologyScore float32
	var matched []corpus.Name
	for k := range excerpt.Mentions() {
		name := excerpt.Mention(k).Name
		if name == corpus.NoName {
			continue
		}
		if s.snapshot.Kind(name) == text.Proper {
			if nameScore += nameWeight; s.snapshot.Titled(name) {
				nameScore += titleWeight
			}
		}
		if weight := s.weights[name]; weight > 0 && !slices.Contains(matched, name) {
			for _, other := range matched {
				weight += s.pairWeights[[2]corpus.Name{name, other}]
			}
			ontologyScore, matched = ontologyScore+weight, append(matched, name)
		}
	}
	return min(nameScore, maxNameScore) + ontologyScore
}
