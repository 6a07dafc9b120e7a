package statement

import (
	"context"
	"slices"
	"strings"

	"nell/internal/extract"
	"nell/internal/extract/encoder"
	"nell/internal/linear"
	"nell/internal/ml/kernel"
	"nell/internal/parallel"
	"nell/text"
)

// Document is the annotated sentences of one document, in order.
type Document struct {
	Title     string
	Sentences []extract.Sentence
}

// KnownName is a name that is matched wherever its text occurs, with the caller's ID for it.
type KnownName struct {
	Text string
	ID   int32
}

// Text is what the reader reads.
type Text struct {
	Documents []Document
	Known     []KnownName
	// Resolve returns the caller's ID for a name, or for a number or date in canonical
	// form. Names with one ID are one thing. It is called from one goroutine, in a fixed order.
	Resolve func(name string, kind text.Kind) int32
}

// corpus is a Text with its mentions found, resolved to names, and embedded.
type corpus struct {
	documents     []document
	sentences     []sentence
	names         []name
	nameIndexes   map[int32]int32 // by the caller's ID
	abbreviations []Abbreviation
}

type document struct {
	title     string
	sentences []sentence // a part of corpus.sentences
}

type sentence struct {
	*extract.Sentence
	words    []extract.Word
	mentions []mention
	// isOpening marks the first sentence of a document.
	isOpening bool
}

type mention struct {
	encoder.Range
	name int32
	// scores are the span model's, and quality also counts the name's other occurrences.
	scores [3]uint8
	role   mentionRole
	// list numbers the coordination that it is an item of, or is 0.
	list    uint8
	quality float32
	mood    encoder.Mood
}

type mentionRole uint8

const (
	// primary mentions of a sentence never overlap.
	primary mentionRole = iota
	// An alternative overlaps a primary mention of higher quality.
	alternative
	// An anaphor is a pronoun or a phrase such as "the film", with its antecedent's name.
	anaphor
)

// site locates a mention.
type site struct{ sentence, mention int32 }

// maxSites is how many mentions of a name are kept for its features and citations.
const maxSites = 24

// name is what all the mentions of one thing show.
type name struct {
	id   int32
	text string
	kind text.Kind
	// vector is the unit mean of the mentions' type vectors. It is nil for a literal.
	vector []float32
	sites  []site
	// neighbours are the names that it is listed with.
	neighbours []int32
	// scores and quality are means over the mentions; asserted is a maximum.
	scores                     [3]float32
	quality, asserted          float32
	mentionCount, primaryCount int32
	// indefiniteCount is the number of mentions after "a" or "an".
	indefiniteCount  int32
	isTitle, isKnown bool
}

func (n *name) isLiteral() bool { return n.kind > text.Common }

func (n *name) isCommonWord() bool {
	return n.kind == text.Common && !strings.ContainsAny(n.text, " -")
}

func (s *sentence) getWord(index int) string {
	if index < 0 || index >= len(s.words) {
		return ""
	}
	return s.Text[s.words[index].Start:s.words[index].End]
}

func (s *sentence) getLowerWord(index int) string { return strings.ToLower(s.getWord(index)) }

func (s *sentence) getByteRange(r encoder.Range) [2]int {
	return [2]int{int(s.words[r.Start].Start), int(s.words[r.End-1].End)}
}

func (s *sentence) getText(r encoder.Range) string {
	return s.Text[s.words[r.Start].Start:s.words[r.End-1].End]
}

func (s *sentence) listRanges() []encoder.Range {
	ranges := make([]encoder.Range, len(s.mentions))
	for i := range s.mentions {
		ranges[i] = s.mentions[i].Range
	}
	return ranges
}

func (s *sentence) sortMentions() {
	slices.SortStableFunc(s.mentions, func(a, b mention) int { return int(a.Start) - int(b.Start) })
}

// sentenceChunk is the number of sentences in one parallel job.
const sentenceChunk = 256

// newCorpus finds the mentions of a text. Numbers and dates are found only if withLiterals is set.
func newCorpus(ctx context.Context, input Text, withLiterals bool) (*corpus, error) {
	c := &corpus{nameIndexes: map[int32]int32{}}
	for _, d := range input.Documents {
		for i := range d.Sentences {
			c.sentences = append(c.sentences, sentence{Sentence: &d.Sentences[i], words: extract.SplitWords(d.Sentences[i].Text), isOpening: i == 0})
		}
	}
	rest := c.sentences
	for _, d := range input.Documents {
		c.documents, rest = append(c.documents, document{d.Title, rest[:len(d.Sentences)]}), rest[len(d.Sentences):]
	}
	c.findMentions(input)
	if withLiterals {
		c.findLiterals(input.Resolve)
	}
	c.resolveAbbreviations()
	c.findListNeighbours()
	if err := c.embedNames(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

// internName returns the index of the name with the caller's id.
func (c *corpus) internName(id int32, spelling string, kind text.Kind) int32 {
	index, ok := c.nameIndexes[id]
	if !ok {
		index = int32(len(c.names))
		c.nameIndexes[id], c.names = index, append(c.names, name{id: id, text: spelling, kind: kind})
	}
	return index
}

// findLiterals adds numbers and dates. The tagger's chunker finds them, since only
// those that it can parse have a canonical form.
func (c *corpus) findLiterals(resolve func(string, text.Kind) int32) {
	analyzer := text.NewAnalyzer()
	for i := range c.sentences {
		s := &c.sentences[i]
		for analysed := range analyzer.Sentences(s.Text) {
			for _, phrase := range analysed.Phrases {
				if phrase.Kind <= text.Common {
					continue
				}
				start, end, parse := analysed.Tokens[phrase.Start].Start, analysed.Tokens[phrase.End-1].End, text.ParseNumber
				if phrase.Kind == text.Date {
					parse = text.ParseDate
				}
				first := slices.IndexFunc(s.words, func(w extract.Word) bool { return w.Start == start })
				last := slices.IndexFunc(s.words, func(w extract.Word) bool { return w.End == end })
				if canonical, ok := parse(s.Text[start:end]); ok && first >= 0 && last >= first {
					index := c.internName(resolve(canonical, phrase.Kind), canonical, phrase.Kind)
					s.mentions = append(s.mentions, mention{Range: encoder.Range{Start: uint16(first), End: uint16(last + 1)}, name: index, quality: 1})
				}
			}
		}
		s.sortMentions()
	}
}

// embeddingBlock is the number of sentences whose mention vectors are held at once.
const embeddingBlock = 16 * sentenceChunk

// embedNames gives each name its vector and statistics. Sums run in sentence order,
// so that they do not depend on the number of cores.
func (c *corpus) embedNames(ctx context.Context) error {
	vectors := make([][]float32, embeddingBlock)
	for first := 0; first < len(c.sentences); first += embeddingBlock {
		block := c.sentences[first:min(first+embeddingBlock, len(c.sentences))]
		err := parallel.Chunks(ctx, len(block), sentenceChunk, func(_, lo, hi int) {
			var embedder encoder.SentenceEmbedder
			for i := lo; i < hi; i++ {
				vectors[i] = vectors[i][:0]
				embedder.SetMentions(block[i].Annotation, block[i].listRanges())
				for k, embedding := range embedder.EmbedMentions() {
					m := &block[i].mentions[k]
					m.mood = block[i].adjustMood(block[i].adjustMood(embedding.Mood, 0, 1), int(m.End), int(m.End)+copulaWords)
					vectors[i] = append(vectors[i], embedding.Vector...)
				}
			}
		})
		if err != nil {
			return err
		}
		for i := range block {
			for k := range block[i].mentions {
				c.addMention(site{int32(first + i), int32(k)}, vectors[i][k*encoder.TypeSize:][:encoder.TypeSize])
			}
		}
	}
	for i := range c.names {
		n := &c.names[i]
		count := float32(max(1, n.mentionCount))
		n.quality /= count
		for k := range n.scores {
			n.scores[k] /= count
		}
		if n.vector != nil {
			linear.Normalize(n.vector)
		}
	}
	return nil
}

// alternativeWeight is the share of an alternative mention in its name's vector. Its
// context describes the longer or shorter name that it overlaps.
const alternativeWeight = 0.2

func (c *corpus) addMention(at site, vector []float32) {
	m := &c.sentences[at.sentence].mentions[at.mention]
	n := &c.names[m.name]
	if n.isLiteral() {
		return
	}
	if n.vector == nil {
		n.vector = make([]float32, encoder.TypeSize)
	}
	weight := float32(alternativeWeight)
	if m.role == primary {
		weight, n.primaryCount = 1, n.primaryCount+1
	}
	kernel.AddScaled(n.vector, weight*(1-0.9*m.mood.Denied), vector)
	n.mentionCount, n.quality, n.asserted = n.mentionCount+1, n.quality+m.quality, max(n.asserted, 1-m.mood.Unasserted)
	if before := c.sentences[at.sentence].getLowerWord(int(m.Start) - 1); before == "a" || before == "an" {
		n.indefiniteCount++
	}
	for k, score := range m.scores {
		n.scores[k] += float32(score) / 255
	}
	if len(n.sites) < maxSites {
		n.sites = append(n.sites, at)
	} else if c.sentences[at.sentence].isOpening && m.Start <= 1 {
		// A document's first words are often defined there.
		n.sites[int(n.mentionCount)%maxSites] = at
	}
}
