package reading

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"nell/internal/extract"
	"nell/internal/extract/encoder"
	"nell/internal/ml/kernel"
	"nell/kb"
	"nell/reader"
)

// minNounCosine is the least cosine of a hypernym's label vector with a category's. It is not
// fitted: it separated a few synonyms ("hamlet" for city) from other nouns ("river").
const minNounCosine = 0.7

// categorySupport decides whether a sentence states a category. The heads give a type to
// every name, including one that is only mentioned.
type categorySupport struct {
	*Reader
	text string
	// linked has the pipeline's statements, by sentence.
	linked      map[reader.Span][]reader.Statement
	nounVectors map[string][]float32
}

// attachNoun reports whether sentence applies a noun of category to the subject of s. If so, it
// makes that noun the second span of s.
func (c *categorySupport) attachNoun(ctx context.Context, s *reader.Statement, category int, sentence reader.Sentence) (bool, error) {
	for _, other := range c.linked[sentence.Span] {
		if other.Predicate == kb.IsA && other.Object == s.Object && overlaps(other.Spans[0], s.Spans[0]) {
			s.Spans[1] = other.Spans[1]
			return !overlaps(s.Spans[0], s.Spans[1]), nil
		}
	}
	for _, hypernym := range sentence.Hypernyms {
		if !overlaps(hypernym.Mention, s.Spans[0]) || overlaps(hypernym.Noun, s.Spans[0]) {
			continue
		}
		vector, err := c.embedNoun(ctx, hypernym.Noun.In(c.text))
		if err != nil {
			return false, err
		}
		if kernel.Dot(vector, c.model.Categories[category].Label) >= minNounCosine {
			s.Spans[1], s.Mood = hypernym.Noun, combineMoods(hypernym.Mood, s.Mood)
			return true, nil
		}
	}
	noun, found := findAdjacentNoun(c.text, sentence.Span, s.Spans[0], c.ontology.Categories[category].Names)
	s.Spans[1] = noun
	return found, nil
}

func (c *categorySupport) embedNoun(ctx context.Context, noun string) ([]float32, error) {
	if c.nounVectors[noun] == nil {
		annotations, err := c.extractor.Annotate(ctx, []string{noun})
		if err != nil {
			return nil, fmt.Errorf("encode the noun %q: %w", noun, err)
		}
		c.nounVectors[noun], _ = encoder.GetHeads().EmbedLabel(annotations[0])
	}
	return c.nounVectors[noun], nil
}

// findAdjacentNoun returns the span of one of nouns that directly precedes or follows
// mention within sentence, as in "the Qilin ransomware".
func findAdjacentNoun(text string, sentence, mention reader.Span, nouns []string) (_ reader.Span, found bool) {
	words := extract.SplitWords(text[sentence[0]:sentence[1]])
	first := slices.IndexFunc(words, func(w extract.Word) bool { return sentence[0]+int(w.Start) == mention[0] })
	last := slices.IndexFunc(words, func(w extract.Word) bool { return sentence[0]+int(w.End) == mention[1] })
	if first < 0 || last < 0 {
		return reader.Span{}, false
	}
	for _, noun := range nouns {
		wordCount := len(extract.SplitWords(noun))
		for _, start := range []int{first - wordCount, last + 1} {
			if start < 0 || wordCount == 0 || start+wordCount > len(words) {
				continue
			}
			span := reader.Span{sentence[0] + int(words[start].Start), sentence[0] + int(words[start+wordCount-1].End)}
			if strings.EqualFold(span.In(text), noun) {
				return span, true
			}
		}
	}
	return reader.Span{}, false
}
