package statement

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"nell/internal/extract"
	"nell/internal/extract/encoder"
	"nell/internal/parallel"
	"nell/ontology"
)

// labelVector is what a short text of the ontology means to the encoder.
type labelVector struct {
	asType, asRelation []float32
	annotation         extract.Annotation
}

type labelVectors map[string]labelVector

// listCategoryLabels returns the texts that name a category.
func listCategoryLabels(c *ontology.Category) []string {
	return appendDescription(slices.Clone(c.Names), c.Description)
}

// listRelationLabels returns the texts that name a relation. Its own name is among them, since
// its names may be single words that hold in either direction.
func listRelationLabels(r *ontology.Relation) []string {
	own := strings.ReplaceAll(r.Name, "_", " ")
	own = strings.TrimPrefix(own, strings.ReplaceAll(r.Domain, "_", " ")+" ")
	labels := slices.Clone(r.Names)
	if !slices.Contains(labels, own) {
		labels = append(labels, own)
	}
	return appendDescription(labels, r.Description)
}

func appendDescription(labels []string, description string) []string {
	if description == "" {
		return labels
	}
	return append(labels, description)
}

// fillPattern turns a relation's seed pattern into a sentence about its first seed
// pair, and returns the words of the two arguments.
func fillPattern(r *ontology.Relation, pattern string) (sentence string, arguments []encoder.Range) {
	pair := [2]string{"Alpha", "Beta"}
	if len(r.Seeds) > 0 {
		pair = r.Seeds[0]
	}
	filler := strings.NewReplacer("arg1", pair[0], "arg2", pair[1])
	for i, slot := range []string{"arg1", "arg2"} {
		before, _, _ := strings.Cut(pattern, slot)
		start := len(extract.SplitWords(filler.Replace(before)))
		arguments = append(arguments, encoder.Range{Start: uint16(start), End: uint16(start + len(extract.SplitWords(pair[i])))})
	}
	return filler.Replace(pattern) + ".", arguments
}

// maxLabelSeeds is how many of a category's seeds are encoded alone, for want of mentions.
const maxLabelSeeds = 12

// labelBatch is the number of texts in one call of the extractor.
const labelBatch = 128

// embedLabels encodes the ontology's names, descriptions, seeds and patterns.
func embedLabels(ctx context.Context, o *ontology.Ontology, extractor extract.Extractor) (labelVectors, error) {
	texts := slices.Concat(personLabels, thingLabels)
	for _, c := range o.Categories {
		texts = append(append(texts, listCategoryLabels(c)...), c.Seeds[:min(len(c.Seeds), maxLabelSeeds)]...)
	}
	for _, r := range o.Relations {
		texts = append(texts, listRelationLabels(r)...)
		for _, pattern := range r.Patterns {
			sentence, _ := fillPattern(r, pattern)
			texts = append(texts, sentence)
		}
	}
	slices.Sort(texts)
	texts = slices.Compact(texts)
	annotations, err := extractor.Annotate(ctx, texts)
	if err != nil {
		return nil, fmt.Errorf("encode the ontology's names: %w", err)
	}
	vectors := make([]labelVector, len(texts))
	err = parallel.Chunks(ctx, len(texts), labelBatch, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			vectors[i].annotation = annotations[i]
			vectors[i].asType, vectors[i].asRelation = encoder.GetHeads().EmbedLabel(annotations[i])
		}
	})
	labels := make(labelVectors, len(texts))
	for i, text := range texts {
		labels[text] = vectors[i]
	}
	return labels, err
}
