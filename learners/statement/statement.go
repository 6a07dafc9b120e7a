// Package statement learns what single sentences state. It is the view that can
// believe a fact which the documents give only once.
//
// It finds mentions in annotated sentences, resolves them to names, and gives each
// predicate a Head over the encoder's vectors and nearby words. A head starts from the
// predicate's names and seeds, and each Round trains it again on what is believed, by
// cross-validation. Unlabelled claims are not negatives; only unlikely ones are. One
// logistic function for categories and one for relations, with the fitted Weights, turn
// named features into log odds. An argument's type is one feature of a relation, and a
// likely relation is evidence for its arguments' types, so neither waits for the other.
package statement

import (
	"cmp"
	"context"
	"slices"

	"nell/internal/extract"
	"nell/internal/ml/kernel"
	"nell/internal/parallel"
	"nell/ontology"
)

// Claim is a name, or a pair of names, by the caller's IDs. In a category Object is NoObject.
type Claim struct{ Subject, Object int32 }

// NoObject is the Object of a category's Claim.
const NoObject = -1

// Input is all that the first Round depends on.
type Input struct {
	Text
	Ontology *ontology.Ontology
	// Extractor annotated the Text. It encodes the ontology's names.
	Extractor extract.Extractor
	// CategorySeeds and RelationSeeds are the given examples, by predicate index.
	CategorySeeds, RelationSeeds [][]Claim
	// Weights is nil for the embedded ones.
	Weights *Weights
	// Uncoupled keeps the other categories out of a name's features.
	Uncoupled bool
}

// Label is what the caller holds of a claim at the start of a round.
type Label struct {
	// IsGiven marks a seed, import or verdict. IsExcluded marks what a person or an
	// exclusive belief rules out.
	IsBelieved, IsGiven, IsExcluded bool
	// OtherLogOdds is its log odds by the other views alone, or NoSupport.
	OtherLogOdds float32
}

// NoSupport is the OtherLogOdds of a claim that no other view proposes.
const NoSupport = -2.5

// Feedback gives the heads their examples. It is called from several goroutines.
type Feedback interface {
	GetCategoryLabel(category int, name int32) Label
	GetRelationLabel(relation int, claim Claim) Label
}

// learner holds a text's mentions and their vectors. It does not change after
// the first round, so rounds may branch from any earlier one.
type learner struct {
	corpus   *corpus
	ontology *ontology.Ontology
	weights  *Weights
	// uncoupled is Input.Uncoupled. isTraining is false if the heads came from another text.
	uncoupled, isTraining bool
	categoryTasks         []categoryTask
	relationTasks         []relationTask
	// memberships lists the indexes of each name in the categoryTasks.
	memberships [][]membership
	// signatures holds each relation's domain and range; a literal range is -1.
	signatures [][2]int
}

type membership struct{ category, index int32 }

// Round is the state of the heads after some training. It is immutable.
type Round struct {
	learner    *learner
	categories []categoryState
	relations  []relationState
	// isTrained is false in the round that only names and seeds gave.
	isTrained bool
}

type categoryState struct {
	head   Head
	scores []headScores
	// logOdds is by the heads' features, and typeLogOdds also counts what is believed.
	logOdds, typeLogOdds []float32
	// listSupport is by the types of the previous scoring.
	listSupport []float32
	typical     []float32 // see seedLevel
}

// Start reads a text, and returns the round that the predicates' names and seeds give.
func Start(ctx context.Context, in Input, feedback Feedback) (*Round, error) {
	l, labels, err := newLearner(ctx, in)
	if err != nil {
		return nil, err
	}
	c, o := l.corpus, in.Ontology
	model := Model{Categories: make([]Head, len(o.Categories)), Relations: make([]Head, len(o.Relations))}
	err = parallel.For(ctx, len(o.Categories)+len(o.Relations), func(i int) {
		if i < len(o.Categories) {
			model.Categories[i] = c.newCategoryHead(o, o.Categories[i], labels, in.CategorySeeds[i])
		} else {
			i -= len(o.Categories)
			model.Relations[i] = c.newRelationHead(o.Relations[i], labels, in.RelationSeeds[i])
		}
	})
	if err != nil {
		return nil, err
	}
	return l.applyModel(ctx, &model, feedback)
}

// newLearner finds the mentions of a text. The learner has no tasks yet.
func newLearner(ctx context.Context, in Input) (*learner, labelVectors, error) {
	labels, err := embedLabels(ctx, in.Ontology, in.Extractor)
	if err != nil {
		return nil, nil, err
	}
	c, err := readText(ctx, in.Text, in.Ontology, labels)
	if err != nil {
		return nil, nil, err
	}
	weights := cmp.Or(in.Weights, GetEmbeddedWeights(in.Extractor.ID()))
	return &learner{corpus: c, ontology: in.Ontology, weights: weights, uncoupled: in.Uncoupled, isTraining: true}, labels, nil
}

// readText finds a text's mentions, and resolves its short names and anaphors.
func readText(ctx context.Context, input Text, o *ontology.Ontology, labels labelVectors) (*corpus, error) {
	c, err := newCorpus(ctx, input, slices.ContainsFunc(o.Relations, (*ontology.Relation).Literal))
	if err != nil {
		return nil, err
	}
	c.resolveCoreference(labels)
	return c, nil
}

// applyModel builds the learner's tasks, and scores them with a model's heads. If the learner
// is training, the heads get their cues from these tasks.
func (l *learner) applyModel(ctx context.Context, model *Model, feedback Feedback) (_ *Round, err error) {
	o := l.ontology
	if l.categoryTasks, err = l.corpus.newCategoryTasks(ctx, o, model.Categories, l.uncoupled); err != nil {
		return nil, err
	}
	r := l.newRound(model.IsTrained)
	l.memberships = make([][]membership, len(l.corpus.names))
	for category, task := range l.categoryTasks {
		if head := &model.Categories[category]; l.isTraining {
			head.Cues, head.TypicalCues = l.describeGivenMembers(category, feedback)
		}
		for i := range task.features {
			task.features[i][categoryCues] = model.Categories[category].Cues.score(task.instances[i].words)
		}
		r.categories[category] = categoryState{head: model.Categories[category], scores: model.Categories[category].apply(task.instances)}
		for index, name := range task.names {
			l.memberships[name] = append(l.memberships[name], membership{int32(category), int32(index)})
		}
	}
	for _, relation := range o.Relations {
		signature := [2]int{o.Category(relation.Domain).Index, -1}
		if !relation.Literal() {
			signature[1] = o.Category(relation.Range).Index
		}
		l.signatures = append(l.signatures, signature)
	}
	// The second scoring lets the items of a list support each other.
	for _, previous := range []*Round{nil, l.newRound(false)} {
		if previous != nil {
			copy(previous.categories, r.categories)
		}
		if err := r.scoreCategories(ctx, previous, feedback); err != nil {
			return nil, err
		}
	}
	canBe := func(name int32, category int) bool { return r.getTypeLogOdds(name, category) > minArgumentLogOdds }
	if l.relationTasks, err = l.corpus.newRelationTasks(ctx, o, model.Relations, canBe); err != nil {
		return nil, err
	}
	return r, parallel.For(ctx, len(r.relations), func(i int) {
		task, head := &l.relationTasks[i], &model.Relations[i]
		if l.isTraining {
			head.Cues, head.TypicalCues = l.describeGivenPairs(i, feedback)
		}
		for k := range task.pairs {
			task.pairs[k].features[relationCues] = head.Cues.score(task.instances[k].words)
		}
		r.relations[i] = relationState{head: model.Relations[i], scores: model.Relations[i].apply(l.relationTasks[i].instances)}
		r.scoreRelation(i, r.getWeights().Relation, feedback)
	})
}

func (l *learner) newRound(isTrained bool) *Round {
	return &Round{l, make([]categoryState, len(l.ontology.Categories)), make([]relationState, len(l.ontology.Relations)), isTrained}
}

func (r *Round) getWeights() *StageWeights {
	if r.isTrained {
		return &r.learner.weights.Trained
	}
	return &r.learner.weights.Initial
}

// Train returns the next round, in which every head is trained on feedback.
func (r *Round) Train(ctx context.Context, feedback Feedback) (*Round, error) {
	l, next := r.learner, r.learner.newRound(true)
	err := parallel.For(ctx, len(r.categories), func(i int) {
		previous, state := &r.categories[i], &next.categories[i]
		state.head, state.scores = previous.head.train(l.categoryTasks[i].instances, l.listCategoryExamples(i, previous.logOdds, feedback))
	})
	if err == nil {
		err = next.scoreCategories(ctx, r, feedback)
	}
	if err == nil {
		err = next.trainRelations(ctx, r, feedback)
	}
	return next, err
}

// TrainRelations is Train for the relations alone. It leaves a round that was never trained as it is.
func (r *Round) TrainRelations(ctx context.Context, feedback Feedback) (*Round, error) {
	if !r.isTrained {
		return r, nil
	}
	next := r.learner.newRound(true)
	next.categories = r.categories
	return next, next.trainRelations(ctx, r, feedback)
}

func (r *Round) trainRelations(ctx context.Context, previous *Round, feedback Feedback) error {
	return parallel.For(ctx, len(r.relations), func(i int) {
		examples := r.learner.listRelationExamples(i, &previous.relations[i], feedback)
		r.relations[i].head, r.relations[i].scores = previous.relations[i].head.train(r.learner.relationTasks[i].instances, examples)
		r.scoreRelation(i, r.getWeights().Relation, feedback)
	})
}

const (
	// A claim is a positive example from minPositiveLogOdds, and a negative one below maxNegativeLogOdds.
	minPositiveLogOdds, maxNegativeLogOdds = 0.5, -1.5
	// givenWeight is the weight of a person's example, against a learned one's.
	givenWeight = 3
	// minLogOdds and certainLogOdds stand for a claim with no evidence, and for a given one.
	minLogOdds, certainLogOdds = -12, 5
)

// labelExample returns a claim's training label, given its log odds in the previous round.
func labelExample(label Label, logOdds float32) (_ example, isLabelled bool) {
	switch {
	case label.IsGiven:
		return example{isPositive: !label.IsExcluded, isGiven: true, weight: givenWeight}, true
	case label.IsExcluded:
		return example{weight: 1}, true
	case label.IsBelieved:
		return example{isPositive: true, weight: sigmoid(max(logOdds, label.OtherLogOdds))}, true
	}
	return example{weight: 1}, logOdds < maxNegativeLogOdds && label.OtherLogOdds < 0
}

// scoreCategories sets the names' log odds. previous may be nil.
func (r *Round) scoreCategories(ctx context.Context, previous *Round, feedback Feedback) error {
	return parallel.For(ctx, len(r.categories), func(category int) {
		names, state := r.learner.categoryTasks[category].names, &r.categories[category]
		state.logOdds, state.typeLogOdds = make([]float32, len(names)), make([]float32, len(names))
		state.listSupport = make([]float32, len(names))
		var given [][]float32
		for i, name := range names {
			if previous != nil {
				state.listSupport[i] = previous.computeListSupport(name, category)
			}
			if label := feedback.GetCategoryLabel(category, r.learner.corpus.names[name].id); label.IsGiven && label.IsBelieved {
				features := r.computeCategoryFeatures(category, i, label)
				features[categoryCues], given = state.head.TypicalCues, append(given, features[:])
			}
		}
		if r.learner.isTraining {
			level := computeSeedLevel(given, CategoryFeatures, r.getWeights().Category, r.getWeights().CategoryLevel)
			state.head.SeedLevel, state.head.SeedCount, state.typical = level.level, level.count, level.typical
		}
		for i, name := range names {
			label := feedback.GetCategoryLabel(category, r.learner.corpus.names[name].id)
			features := r.computeCategoryFeatures(category, i, label)
			state.logOdds[i] = kernel.Dot(features[:], r.getWeights().Category)
			switch state.typeLogOdds[i] = state.logOdds[i]; {
			case label.IsGiven && label.IsExcluded:
				state.typeLogOdds[i] = minLogOdds
			case label.IsGiven:
				state.typeLogOdds[i] = certainLogOdds
			case label.IsBelieved && label.OtherLogOdds > 0:
				state.typeLogOdds[i] = max(state.logOdds[i], label.OtherLogOdds)
			}
		}
	})
}

// getTypeLogOdds returns the log odds that a name is of a category or of a descendant.
func (r *Round) getTypeLogOdds(name int32, category int) float32 {
	return r.findHighest(name, category, func(state *categoryState) []float32 { return state.typeLogOdds })
}

// getOwnLogOdds is getTypeLogOdds by the heads alone.
func (r *Round) getOwnLogOdds(name int32, category int) float32 {
	return r.findHighest(name, category, func(state *categoryState) []float32 { return state.logOdds })
}

func (r *Round) findHighest(name int32, category int, selectValues func(*categoryState) []float32) float32 {
	logOdds := float32(minLogOdds)
	for _, m := range r.learner.memberships[name] {
		if r.learner.ontology.IsA(int(m.category), category) {
			logOdds = max(logOdds, selectValues(&r.categories[m.category])[m.index])
		}
	}
	return logOdds
}

// exportClaim turns a claim's indexes in corpus.names into the caller's IDs.
func (c *corpus) exportClaim(claim Claim) Claim {
	return Claim{c.names[claim.Subject].id, c.names[claim.Object].id}
}
