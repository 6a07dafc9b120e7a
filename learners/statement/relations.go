package statement

import (
	"cmp"
	"slices"
	"strings"

	"nell/internal/ml/kernel"
)

// The features of a mention pair in a relation. Those from relationLogCount on describe
// all the pairs of its claim.
const (
	relationBias = iota
	relationAnchor
	relationLabel
	relationNearestSeed
	relationSeedLevel
	relationBackground
	relationDeficit
	relationReverse
	relationPrototype
	relationDense
	relationSparse
	relationSubjectType
	relationObjectType
	relationQuality
	relationAlternative
	relationAnaphor
	relationDistance
	relationSubjectDeficit
	relationObjectDeficit
	relationCues
	relationList
	relationLogCount
	relationOtherViews
	relationPrevalence
	relationFeatureCount
)

// RelationFeatures describes the constants above, in order.
var RelationFeatures = []Feature{
	{"bias", 0, true}, {"anchor", +1, false}, {"label", +1, false}, {"nearest_seed", +1, false},
	{"seed_level", -1, true}, {"background", -1, false}, {"deficit", -1, false}, {"reverse", -1, false},
	{"prototype", +1, false}, {"dense", +1, false}, {"sparse", +1, false}, {"subject_type", +1, false},
	{"object_type", +1, false}, {"quality", +1, false}, {"alternative", -1, false}, {"anaphor", -1, false},
	{"distance", -1, false}, {"subject_deficit", -1, false}, {"object_deficit", -1, false}, {"cues", +1, false},
	{"list", +1, false}, {"log_count", +1, false}, {"other_views", +1, false}, {"prevalence", +1, true},
}

// relationState is one round's judgement of a relationTask.
type relationState struct {
	head   Head
	scores []headScores
	// pairLogOdds is parallel to the task's pairs, and claims to its claims.
	pairLogOdds []float32
	claims      []claimState
	typical     []float32 // see seedLevel
}

type claimState struct {
	logOdds float32
	// bestPair is the asserted pair with the highest log odds, or -1.
	bestPair int32
	features [relationFeatureCount]float32
}

// describeGivenPairs returns the cues of a relation's given claims, and their held-out score.
// The sentence that is closest to the relation's anchor stands for each.
func (l *learner) describeGivenPairs(relation int, feedback Feedback) (cueWeights, float32) {
	task, r := &l.relationTasks[relation], l.ontology.Relations[relation]
	var given []example
	for _, claim := range task.claims {
		if label := feedback.GetRelationLabel(relation, l.corpus.exportClaim(claim)); label.IsGiven && label.IsBelieved {
			best := slices.MaxFunc(task.pairsOf[claim], func(a, b int32) int {
				return cmp.Compare(task.pairs[a].features[relationAnchor], task.pairs[b].features[relationAnchor])
			})
			given = append(given, example{index: best, weight: 1})
		}
	}
	var stems wordFeatures
	for word := range strings.FieldsSeq(strings.ToLower(strings.Join(r.Names, " "))) {
		// Shorter words are mostly prepositions.
		if len(word) > 3 {
			stems.add('n', truncateToStem(word))
		}
	}
	return newCueWeights(task.instances, given, stems)
}

// listRelationExamples labels a task's pairs. A believed claim's weight is shared among its
// sentences, most going to the likeliest, since some state something else.
func (l *learner) listRelationExamples(relation int, previous *relationState, feedback Feedback) (examples []example) {
	task := &l.relationTasks[relation]
	labels, isLabelled := make([]example, len(task.claims)), make([]bool, len(task.claims))
	for i, claim := range task.claims {
		label := feedback.GetRelationLabel(relation, l.corpus.exportClaim(claim))
		label.IsBelieved = label.IsBelieved || previous.claims[i].logOdds >= minPositiveLogOdds
		labels[i], isLabelled[i] = labelExample(label, previous.claims[i].logOdds)
	}
	for i := range task.pairs {
		claim := task.pairs[i].claim
		label, best := labels[claim], previous.claims[claim].bestPair
		if !isLabelled[claim] || label.isPositive && best < 0 {
			continue
		}
		if label.index = int32(i); label.isPositive {
			label.weight *= exp(min(0, previous.pairLogOdds[i]-previous.pairLogOdds[best]) / 2)
		}
		if label.weight >= minExampleWeight {
			examples = append(examples, label)
		}
	}
	return examples
}

const (
	minExampleWeight = 0.1
	// maxUnasserted is the probability of a denial or supposition from which a sentence is no evidence.
	maxUnasserted = 0.5
)

// scoreRelation sets the log odds of a relation's pairs and claims, from the heads' scores and
// this round's types.
func (r *Round) scoreRelation(relation int, weights []float32, feedback Feedback) {
	task, state := &r.learner.relationTasks[relation], &r.relations[relation]
	state.pairLogOdds, state.claims = make([]float32, len(task.pairs)), make([]claimState, len(task.claims))
	evidence := make([]float32, len(task.claims))
	for i := range state.claims {
		state.claims[i] = claimState{logOdds: minLogOdds, bestPair: -1}
	}
	var features [][relationFeatureCount]float32
	for start, end := 0, 0; start < len(task.pairs); start = end {
		for features = features[:0]; end < len(task.pairs) && task.pairs[end].sentence == task.pairs[start].sentence; end++ {
			features = append(features, r.computePairFeatures(relation, end))
			state.pairLogOdds[end] = kernel.Dot(features[end-start][:], weights)
		}
		isSuppressed := r.learner.corpus.comparePairs(task.pairs[start:end], state.pairLogOdds[start:end], features)
		for i := start; i < end; i++ {
			own, claim := &task.pairs[i], &state.claims[task.pairs[i].claim]
			if state.pairLogOdds[i] = kernel.Dot(features[i-start][:], weights); isSuppressed[i-start] {
				state.pairLogOdds[i] = minLogOdds
			}
			if isSuppressed[i-start] || own.mood.Unasserted >= maxUnasserted {
				continue
			}
			// A further sentence counts by how close it comes to the best so far.
			if claim.bestPair >= 0 {
				evidence[own.claim] += exp(-abs(state.pairLogOdds[i]-state.pairLogOdds[claim.bestPair]) / 2)
			}
			if claim.bestPair < 0 || state.pairLogOdds[i] > state.pairLogOdds[claim.bestPair] {
				claim.bestPair, claim.features = int32(i), features[i-start]
			}
		}
	}
	if r.learner.isTraining {
		level := computeSeedLevel(r.listGivenPairFeatures(relation, feedback), RelationFeatures, weights, r.getWeights().RelationLevel)
		previous := state.head
		state.head.Prevalence, state.head.SeedLevel, state.typical = state.estimatePrevalence(), level.level, level.typical
		state.head.SeedCount = level.count
		shift := weights[relationSeedLevel]*(level.level-previous.SeedLevel) + weights[relationPrevalence]*(state.head.Prevalence-previous.Prevalence)
		for i := range state.pairLogOdds {
			state.pairLogOdds[i] += shift
		}
	}
	for i := range state.claims {
		if claim := &state.claims[i]; claim.bestPair >= 0 {
			claim.features[relationPrevalence], claim.features[relationSeedLevel] = state.head.Prevalence, state.head.SeedLevel
			claim.features[relationLogCount] = log(1 + min(8, evidence[i]))
			claim.features[relationOtherViews] = scaleSupport(feedback.GetRelationLabel(relation, r.learner.corpus.exportClaim(task.claims[i])).OtherLogOdds)
			claim.logOdds = kernel.Dot(claim.features[:], weights)
		}
	}
}

// seedPairCount is how many of a given claim's sentences compete to stand for it. Seeds are often
// the best known facts, and the best of a hundred sentences is no measure of a fact stated once.
const seedPairCount = 2

// listGivenPairFeatures returns the features of a relation's given claims, with the types that
// their arguments would have if they were not given.
func (r *Round) listGivenPairFeatures(relation int, feedback Feedback) (examples [][]float32) {
	task, state, signature := &r.learner.relationTasks[relation], &r.relations[relation], r.learner.signatures[relation]
	for i, claim := range task.claims {
		if label := feedback.GetRelationLabel(relation, r.learner.corpus.exportClaim(claim)); !label.IsGiven || !label.IsBelieved || state.claims[i].bestPair < 0 {
			continue
		}
		pairs := slices.DeleteFunc(slices.Clone(task.pairsOf[claim]), func(k int32) bool { return state.pairLogOdds[k] == minLogOdds && k != state.claims[i].bestPair })
		best := slices.MaxFunc(pairs[:min(len(pairs), seedPairCount)], func(a, b int32) int { return cmp.Compare(state.pairLogOdds[a], state.pairLogOdds[b]) })
		f := r.computePairFeatures(relation, int(best))
		f[relationCues], f[relationSubjectType] = state.head.TypicalCues, computeTypeCost(r.getOwnLogOdds(claim.Subject, signature[0]))
		if signature[1] >= 0 {
			f[relationObjectType] = computeTypeCost(r.getOwnLogOdds(claim.Object, signature[1]))
		}
		examples = append(examples, f[:])
	}
	return examples
}

// estimatePrevalence returns the logarithm of the share of well-typed claims that use the given
// examples' words. Where most do, the documents are about this relation, and a doubtful pair is likelier.
func (s *relationState) estimatePrevalence() float32 {
	// The pseudo-counts keep a few sentences from counting as such documents.
	cued, total := float32(0.5), float32(10)
	for i := range s.claims {
		if f := &s.claims[i].features; s.claims[i].bestPair >= 0 {
			weight := exp(f[relationSubjectType] + f[relationObjectType])
			cued, total = cued+weight*toFloat(f[relationCues] >= s.head.TypicalCues), total+weight
		}
	}
	return log(cued / total)
}

func (r *Round) computePairFeatures(relation, index int) [relationFeatureCount]float32 {
	own, scores := &r.learner.relationTasks[relation].pairs[index], r.relations[relation].scores[index]
	mentions, types := r.learner.corpus.sentences[own.sentence].mentions, r.learner.signatures[relation]
	f := own.features
	f[relationPrototype], f[relationDense], f[relationSparse] = scores.prototype, clampLogOdds(scores.dense), clampLogOdds(scores.sparse)
	f[relationSubjectType] = computeTypeCost(r.getTypeLogOdds(mentions[own.subject].name, types[0]))
	f[relationSeedLevel], f[relationPrevalence] = r.relations[relation].head.SeedLevel, r.relations[relation].head.Prevalence
	if types[1] >= 0 {
		f[relationObjectType] = computeTypeCost(r.getTypeLogOdds(mentions[own.object].name, types[1]))
	}
	return f
}

// computeTypeCost is the logarithm of a type's probability: near 0 for a likely type.
func computeTypeCost(logOdds float32) float32 {
	return log(sigmoid(max(logOdds, minArgumentLogOdds) + 1))
}

// comparePairs sets how far each pair of a sentence is behind the best one with the same object, and
// with the same subject; among the items of one list that is support instead. It marks those that a better pair reads with other boundaries.
func (c *corpus) comparePairs(pairs []pair, logOdds []float32, features [][relationFeatureCount]float32) (isSuppressed []bool) {
	isSuppressed = make([]bool, len(pairs))
	mentions := c.sentences[pairs[0].sentence].mentions
	for i := range pairs {
		subject, object := &mentions[pairs[i].subject], &mentions[pairs[i].object]
		for k := range pairs {
			deficit := min(maxHeadLogOdds, logOdds[k]-logOdds[i])
			if deficit <= 0 {
				continue
			}
			otherSubject, otherObject := &mentions[pairs[k].subject], &mentions[pairs[k].object]
			switch sameSubject, sameObject := subject.Overlaps(otherSubject.Range), object.Overlaps(otherObject.Range); {
			case sameSubject && sameObject:
				isSuppressed[i] = true
			case sameObject && subject.list > 0 && subject.list == otherSubject.list, sameSubject && object.list > 0 && object.list == otherObject.list:
				features[i][relationList] = max(features[i][relationList], deficit)
			case sameObject && subject.name != otherSubject.name:
				features[i][relationSubjectDeficit] = max(features[i][relationSubjectDeficit], deficit)
			case sameSubject && object.name != otherObject.name:
				features[i][relationObjectDeficit] = max(features[i][relationObjectDeficit], deficit)
			}
		}
	}
	return isSuppressed
}
