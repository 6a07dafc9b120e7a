package statement

import (
	"context"

	"nell/internal/extract"
	"nell/ontology"
)

// Applier scores texts with a Model. It encodes only the labels of coreference, and those
// once, so its cost does not grow with the ontology's seeds. It is safe for concurrent use.
type Applier struct {
	model    *Model
	ontology *ontology.Ontology
	weights  *Weights
	labels   labelVectors
}

// NewApplier takes the ontology and the extractor that model was trained with.
func NewApplier(ctx context.Context, model *Model, o *ontology.Ontology, extractor extract.Extractor) (*Applier, error) {
	labels, err := embedLabels(ctx, &ontology.Ontology{}, extractor)
	if err != nil {
		return nil, err
	}
	return &Applier{model, o, GetEmbeddedWeights(extractor.ID()), labels}, nil
}

// ScoreText applies the heads to input without training them.
func (a *Applier) ScoreText(ctx context.Context, input Text, feedback Feedback) (*Round, error) {
	c, err := readText(ctx, input, a.ontology, a.labels)
	if err != nil {
		return nil, err
	}
	l := &learner{corpus: c, ontology: a.ontology, weights: a.weights}
	return l.applyModel(ctx, a.model, feedback)
}
