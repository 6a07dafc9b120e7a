// Package reading applies the statement reader to one text that is not in the corpus, and
// merges its statements with those of a reader.Pipeline.
//
// A Store holds what the last full pass learned, and returns a Reader. Reading neither
// trains nor writes. The pipeline runs first: it supplies the sentences, their tense and
// hypernyms, and the mentions of known names.
package reading

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"nell/internal/extract"
	"nell/internal/extract/encoder"
	"nell/internal/linear"
	"nell/internal/parallel"
	"nell/kb"
	"nell/learners/statement"
	"nell/ontology"
	"nell/reader"
	"nell/reader/openie"
)

const (
	// maxEncodedWords bounds the encoding of one text to about 20 CPU-seconds, at the
	// pretrained encoder's nominal speed.
	maxEncodedWords = 50_000
	// sentenceBatchSize is the number of sentences in one parallel job.
	sentenceBatchSize = 16
	// minMoodProbability is the probability from which a statement is denied or unasserted.
	minMoodProbability = 0.5
)

// Reader has the heads of one ontology and extractor. It is safe for concurrent use.
type Reader struct {
	model     *statement.Model
	applier   *statement.Applier
	ontology  *ontology.Ontology
	extractor extract.Extractor
}

// Input is a text, with the pipeline's result for all of it.
type Input struct {
	Title, Text string
	Parsed      reader.Passage
	// Graph has the beliefs. It is used from the calling goroutine only.
	Graph reader.Graph
}

// Output is the merged result, in text order.
type Output struct {
	Statements []reader.Statement
	// Triples are the pipeline's, with Linked also set for those that the heads read.
	Triples []reader.Triple
	// EncodedBytes is the length of the prefix of the text that the heads read.
	EncodedBytes int
}

// ReadText returns the statements of the heads and of the pipeline.
func (r *Reader) ReadText(ctx context.Context, in Input) (Output, error) {
	sentences, err := r.annotateSentences(ctx, in)
	if err != nil {
		return Output{}, fmt.Errorf("encode the text: %w", err)
	}
	names := newNameTable(r.ontology, in.Graph)
	round, err := r.applier.ScoreText(ctx, statement.Text{
		Documents: []statement.Document{{Title: in.Title, Sentences: sentences}},
		Known:     names.listKnownNames(in.Parsed.Mentions), Resolve: names.resolveName,
	}, names)
	if err != nil {
		return Output{}, fmt.Errorf("apply the statement heads: %w", err)
	}
	var stated []reader.Statement
	support := categorySupport{Reader: r, text: in.Text, linked: groupBySentence(in.Parsed.Statements), nounVectors: map[string][]float32{}}
	for _, s := range round.ListStatements(0) {
		sentence := in.Parsed.Sentences[s.Sentence]
		converted, isSupported := r.convertStatement(s, sentence, names), true
		if s.Object == statement.NoObject {
			if isSupported, err = support.attachNoun(ctx, &converted, s.Predicate, sentence); err != nil {
				return Output{}, err
			}
		}
		if isSupported {
			stated = append(stated, converted)
		}
	}
	output := Output{mergeStatements(r.ontology, stated, in.Parsed.Statements), markLinkedTriples(in.Text, in.Parsed.Triples, stated), len(in.Text)}
	if len(sentences) < len(in.Parsed.Sentences) {
		output.EncodedBytes = in.Parsed.Sentences[len(sentences)].Span[0]
	}
	return output, nil
}

// whitespaceReplacer preserves byte offsets.
var whitespaceReplacer = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ")

// annotateSentences encodes the first sentences of in, up to maxEncodedWords.
func (r *Reader) annotateSentences(ctx context.Context, in Input) ([]extract.Sentence, error) {
	var texts []string
	wordCount := 0
	for _, sentence := range in.Parsed.Sentences {
		text := whitespaceReplacer.Replace(in.Text[sentence.Span[0]:sentence.Span[1]])
		if wordCount += len(extract.SplitWords(text)); wordCount > maxEncodedWords {
			break
		}
		texts = append(texts, text)
	}
	sentences, failures := make([]extract.Sentence, len(texts)), make([]error, parallel.Count(len(texts), sentenceBatchSize))
	err := parallel.Chunks(ctx, len(texts), sentenceBatchSize, func(batch, from, to int) {
		var annotations []extract.Annotation
		annotations, failures[batch] = r.extractor.Annotate(ctx, texts[from:to])
		for i, annotation := range annotations {
			sentences[from+i] = extract.Sentence{Index: int32(from + i), Text: texts[from+i], Annotation: annotation}
		}
	})
	return sentences, cmp.Or(append(failures, err)...)
}

// convertStatement gives s names, and spans in the whole text. A category's second span is left empty.
func (r *Reader) convertStatement(s statement.Statement, sentence reader.Sentence, names *nameTable) reader.Statement {
	converted := reader.Statement{
		Mood: convertMood(s.Mood, sentence.Mood), Confidence: linear.Round(1 / (1 + math.Exp(-float64(s.Margin)))),
		Sentence: sentence.Span, Past: sentence.IsPast,
	}
	for i, span := range s.Spans {
		converted.Spans[i] = reader.Span{sentence.Span[0] + span[0], sentence.Span[0] + span[1]}
	}
	if s.Object == statement.NoObject {
		converted.Fact = reader.Fact{Subject: names.names[s.Subject], Predicate: kb.IsA, Object: r.ontology.Categories[s.Predicate].Name}
	} else {
		converted.Fact = reader.Fact{Subject: names.names[s.Subject], Predicate: r.ontology.Relations[s.Predicate].Name, Object: names.names[s.Object]}
	}
	return converted
}

// convertMood uses clauseMood, the parser's for the main clause, to recognize a question
// and to say in which way a statement is unasserted.
func convertMood(mood encoder.Mood, clauseMood openie.Mood) openie.Mood {
	switch {
	case clauseMood == openie.Questioned:
		return clauseMood
	case mood.Denied >= minMoodProbability:
		return openie.Negated
	case mood.Unasserted < minMoodProbability:
		return openie.Asserted
	case clauseMood != openie.Asserted:
		return clauseMood
	}
	return openie.Hypothetical
}

// markLinkedTriples returns a copy of triples in which those are Linked that contain both
// arguments of a statement of their sentence.
func markLinkedTriples(text string, triples []reader.Triple, statements []reader.Statement) []reader.Triple {
	marked, bySentence := slices.Clone(triples), groupBySentence(statements)
	for i, t := range marked {
		words := strings.Join(append([]string{t.Subject, t.Relation, t.Object}, t.Details...), " ")
		hasArgument := func(name string, span reader.Span) bool {
			return strings.Contains(words, name) || strings.Contains(words, span.In(text))
		}
		marked[i].Linked = t.Linked || slices.ContainsFunc(bySentence[t.Sentence], func(s reader.Statement) bool {
			return hasArgument(s.Subject, s.Spans[0]) && hasArgument(s.Object, s.Spans[1])
		})
	}
	return marked
}
