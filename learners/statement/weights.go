package statement

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"sync"

	"nell/internal/extract/encoder"
)

// Weights turn a claim's features into log odds. `nell-lab train statement` fits them.
type Weights struct {
	// Initial is for heads that have only names and seeds, and Trained for the later rounds.
	Initial, Trained StageWeights
	// CategoryThreshold and RelationThreshold are the log odds from which a claim is proposed for belief.
	CategoryThreshold, RelationThreshold float32
}

// StageWeights are parallel to CategoryFeatures and RelationFeatures.
type StageWeights struct {
	Category, Relation []float32
	// CategoryLevel and RelationLevel are the seed level of a predicate whose examples the text lacks.
	CategoryLevel, RelationLevel float32
}

// SeedLevelName names the feature that is computed from the weights of the others.
const SeedLevelName = "seed_level"

// Feature is one input of the logistic functions.
type Feature struct {
	Name string
	// Sign is +1 if more of it can only be evidence for a claim, -1 if only against, and otherwise 0.
	// It keeps a fit from learning the accidents of a few domains.
	Sign int
	// IsPerPredicate marks a feature that has one value for all the claims of a predicate.
	IsPerPredicate bool
}

// weightFile is the JSON form of Weights: each feature's name has its initial and trained weight.
type weightFile struct {
	CategoryThreshold float32               `json:"category_threshold"`
	RelationThreshold float32               `json:"relation_threshold"`
	CategoryLevel     [2]float32            `json:"category_level"`
	RelationLevel     [2]float32            `json:"relation_level"`
	Category          map[string][2]float32 `json:"category"`
	Relation          map[string][2]float32 `json:"relation"`
}

// MarshalJSON writes each weight under its feature's name.
func (w *Weights) MarshalJSON() ([]byte, error) {
	nameWeights := func(features []Feature, initial, trained []float32) map[string][2]float32 {
		named := map[string][2]float32{}
		for i, feature := range features {
			named[feature.Name] = [2]float32{initial[i], trained[i]}
		}
		return named
	}
	return json.Marshal(weightFile{
		w.CategoryThreshold, w.RelationThreshold,
		[2]float32{w.Initial.CategoryLevel, w.Trained.CategoryLevel}, [2]float32{w.Initial.RelationLevel, w.Trained.RelationLevel},
		nameWeights(CategoryFeatures, w.Initial.Category, w.Trained.Category),
		nameWeights(RelationFeatures, w.Initial.Relation, w.Trained.Relation),
	})
}

// UnmarshalJSON gives a feature that data lacks the weight 0.
func (w *Weights) UnmarshalJSON(data []byte) error {
	var file weightFile
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	listWeights := func(features []Feature, named map[string][2]float32) (initial, trained []float32) {
		for _, feature := range features {
			initial, trained = append(initial, named[feature.Name][0]), append(trained, named[feature.Name][1])
		}
		return initial, trained
	}
	w.CategoryThreshold, w.RelationThreshold = file.CategoryThreshold, file.RelationThreshold
	w.Initial.CategoryLevel, w.Trained.CategoryLevel = file.CategoryLevel[0], file.CategoryLevel[1]
	w.Initial.RelationLevel, w.Trained.RelationLevel = file.RelationLevel[0], file.RelationLevel[1]
	w.Initial.Category, w.Trained.Category = listWeights(CategoryFeatures, file.Category)
	w.Initial.Relation, w.Trained.Relation = listWeights(RelationFeatures, file.Relation)
	return nil
}

var (
	//go:embed weights/pretrained.json
	pretrainedWeights []byte
	//go:embed weights/compact.json
	compactWeights []byte

	getPretrainedWeights = sync.OnceValue(func() *Weights { return parseEmbeddedWeights(pretrainedWeights) })
	getCompactWeights    = sync.OnceValue(func() *Weights { return parseEmbeddedWeights(compactWeights) })
)

// GetEmbeddedWeights returns the weights that were fitted for an extractor. They must not be changed.
func GetEmbeddedWeights(extractorID string) *Weights {
	if extractorID == encoder.PretrainedID() {
		return getPretrainedWeights()
	}
	return getCompactWeights()
}

func parseEmbeddedWeights(data []byte) *Weights {
	w := new(Weights)
	if err := json.Unmarshal(data, w); err != nil {
		panic(fmt.Sprintf("parse the embedded statement weights: %v", err))
	}
	return w
}
