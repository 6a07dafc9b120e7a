package extractor

import (
	"context"
	"maps"
	"slices"

	"nell/internal/parallel"
)

// Accepts asks an extractor, if it has a method of this name, whether it can read such documents.
func Accepts(e Extractor, documents []Document) error {
	if choosy, ok := e.(interface{ Accepts([]Document) error }); ok {
		return choosy.Accepts(documents)
	}
	return nil
}

// ApplyAll returns the facts that an extractor finds in each document.
func ApplyAll(ctx context.Context, e Extractor, documents []Document) ([][]Fact, error) {
	if err := Accepts(e, documents); err != nil {
		return nil, err
	}
	found := make([][]Fact, len(documents))
	return found, parallel.For(ctx, len(documents), func(i int) { found[i] = e.Apply(&documents[i]) })
}

// Tally counts facts.
type Tally struct {
	Labelled  int `json:"labelled"`
	Predicted int `json:"predicted"`
	Right     int `json:"right"`
}

// Precision is the share of the predicted facts that are labelled.
func (t Tally) Precision() float64 { return float64(t.Right) / float64(max(1, t.Predicted)) }

// Recall is the share of the labelled facts that are predicted.
func (t Tally) Recall() float64 { return float64(t.Right) / float64(max(1, t.Labelled)) }

// F1 is the harmonic mean of precision and recall.
func (t Tally) F1() float64 { return 2 * float64(t.Right) / float64(max(1, t.Labelled+t.Predicted)) }

// Evaluation holds a tally for each relation.
type Evaluation map[string]Tally

// Evaluate compares the facts found in each document with its labels. A fact is
// right only in the right direction.
func Evaluate(documents []Document, found [][]Fact) Evaluation {
	e := Evaluation{}
	for i := range documents {
		for _, f := range documents[i].Facts {
			t := e[f.Relation]
			t.Labelled++
			e[f.Relation] = t
		}
		for _, f := range found[i] {
			t := e[f.Relation]
			if t.Predicted++; documents[i].states(f) {
				t.Right++
			}
			e[f.Relation] = t
		}
	}
	return e
}

// Micro sums the tallies.
func (e Evaluation) Micro() (sum Tally) {
	for _, t := range e {
		sum = Tally{sum.Labelled + t.Labelled, sum.Predicted + t.Predicted, sum.Right + t.Right}
	}
	return sum
}

// MacroF1 is the mean F1 of the relations that have labelled facts.
func (e Evaluation) MacroF1() float64 {
	sum, n := 0.0, 0
	for _, relation := range slices.Sorted(maps.Keys(e)) {
		if t := e[relation]; t.Labelled > 0 {
			sum, n = sum+t.F1(), n+1
		}
	}
	return sum / float64(max(1, n))
}
