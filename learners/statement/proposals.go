package statement

import (
	"cmp"
	"slices"

	snapshot "nell/corpus"
	"nell/internal/extract/encoder"
	"nell/internal/ml/kernel"
)

// Proposal is a claim that some sentence asserts.
type Proposal struct {
	Claim
	// Margin is how far its log odds are above the threshold of belief.
	Margin float32
}

// MinMargin bounds the proposals; weaker ones are not worth storing as candidates.
const MinMargin = -3

// ListPairs returns the proposals of a relation.
func (r *Round) ListPairs(relation int) (proposals []Proposal) {
	for i, claim := range r.learner.relationTasks[relation].claims {
		if margin := r.getPairMargin(relation, i); margin >= MinMargin {
			proposals = append(proposals, Proposal{r.learner.corpus.exportClaim(claim), margin})
		}
	}
	return proposals
}

func (r *Round) getPairMargin(relation, claim int) float32 {
	return r.relations[relation].claims[claim].logOdds - r.getRelationThreshold(relation)
}

// ListMembers returns the proposals of a category. An argument of a relation is at
// least as likely to be of the relation's type as the relation is to hold.
func (r *Round) ListMembers(category int) (proposals []Proposal) {
	margins := map[int32]float32{}
	for i, name := range r.learner.categoryTasks[category].names {
		margin := r.categories[category].logOdds[i] - r.getCategoryThreshold(category)
		if margin >= MinMargin && r.learner.corpus.names[name].asserted > 1-maxUnasserted {
			margins[name] = margin
		}
	}
	for relation, signature := range r.learner.signatures {
		for i := 0; i < len(r.relations[relation].claims) && slices.Contains(signature[:], category); i++ {
			claim, margin := r.learner.relationTasks[relation].claims[i], r.getPairMargin(relation, i)
			for side, name := range []int32{claim.Subject, claim.Object} {
				if own, ok := margins[name]; signature[side] == category && margin >= 0 && (!ok || margin > own) {
					margins[name] = margin
				}
			}
		}
	}
	for name, margin := range margins {
		proposals = append(proposals, Proposal{Claim{r.learner.corpus.names[name].id, NoObject}, margin})
	}
	slices.SortFunc(proposals, func(a, b Proposal) int { return cmp.Compare(a.Subject, b.Subject) })
	return proposals
}

// Citation is a sentence, with the byte ranges of a claim's subject and object.
type Citation struct {
	// Sentence is the extract.Sentence's Index.
	Sentence int32
	Text     string
	Spans    [][2]int
}

// maxCitations is how many sentences are cited for one claim.
const maxCitations = 3

type rankedCitation struct {
	Citation
	score float32
}

// selectCitations returns the best citations of distinct sentences, and none that is
// more than maxGap behind the best.
func selectCitations(ranked []rankedCitation, maxGap float32) (citations []Citation) {
	slices.SortStableFunc(ranked, func(a, b rankedCitation) int { return cmp.Compare(b.score, a.score) })
	for _, own := range ranked {
		isCited := slices.ContainsFunc(citations, func(c Citation) bool { return c.Sentence == own.Sentence })
		if !isCited && len(citations) < maxCitations && own.score >= ranked[0].score-maxGap {
			citations = append(citations, own.Citation)
		}
	}
	return citations
}

// CiteMember returns the sentences that best show a name to be of a category.
func (r *Round) CiteMember(category int, id int32) []Citation {
	c := r.learner.corpus
	index, ok := c.nameIndexes[id]
	if !ok {
		return nil
	}
	var ranked []rankedCitation
	var embedder encoder.SentenceEmbedder
	for _, at := range c.names[index].sites {
		s := &c.sentences[at.sentence]
		m := &s.mentions[at.mention]
		embedder.SetMentions(s.Annotation, []encoder.Range{m.Range})
		// A reader wants to see the whole name, asserted, and called by the category's noun.
		score := kernel.Dot(embedder.EmbedMentions()[0].Vector, r.categories[category].head.Anchor) - m.mood.Unasserted +
			maxMargin*(toFloat(m.role == primary)+toFloat(s.hasNounNear(m.Range, r.learner.ontology.Categories[category].Names)))
		ranked = append(ranked, rankedCitation{Citation{s.Index, s.Text, [][2]int{s.getByteRange(m.Range)}}, score})
	}
	return selectCitations(ranked, maxMargin)
}

// hasNounNear reports whether the last word of one of nouns is within twice contextWindow of a mention.
func (s *sentence) hasNounNear(r encoder.Range, nouns []string) bool {
	for i := int(r.Start) - 2*contextWindow; i < int(r.End)+2*contextWindow; i++ {
		if word := s.getLowerWord(i); word != "" && slices.ContainsFunc(nouns, func(noun string) bool {
			return snapshot.LastWord(noun) == word || snapshot.LastWord(noun)+"s" == word
		}) {
			return true
		}
	}
	return false
}

// CitePair returns the sentences that best state a relation's claim, with its spans in the claim's order.
func (r *Round) CitePair(relation int, claim Claim) []Citation {
	c, task := r.learner.corpus, &r.learner.relationTasks[relation]
	var ranked []rankedCitation
	for _, i := range task.findPairs(c, claim) {
		own := &task.pairs[i]
		s := &c.sentences[own.sentence]
		subject, object := &s.mentions[own.subject], &s.mentions[own.object]
		if c.names[subject.name].id != claim.Subject {
			subject, object = object, subject
		}
		if own.mood.Unasserted < maxUnasserted {
			spans := [][2]int{s.getByteRange(subject.Range), s.getByteRange(object.Range)}
			ranked = append(ranked, rankedCitation{Citation{s.Index, s.Text, spans}, r.relations[relation].pairLogOdds[i]})
		}
	}
	const maxLogOddsGap = 1
	return selectCitations(ranked, maxLogOddsGap)
}

// findPairs returns the indexes of the pairs of a claim, which has the caller's IDs.
func (t *relationTask) findPairs(c *corpus, claim Claim) []int32 {
	subject, hasSubject := c.nameIndexes[claim.Subject]
	object, hasObject := c.nameIndexes[claim.Object]
	if !hasSubject || !hasObject {
		return nil
	}
	return t.pairsOf[t.orderClaim(Claim{subject, object})]
}

// IsMentioned reports whether a sentence mentions the name with an ID.
func (r *Round) IsMentioned(id int32) bool {
	_, ok := r.learner.corpus.nameIndexes[id]
	return ok
}

// IsPairMentioned reports whether a sentence has both arguments of a relation's given claim.
func (r *Round) IsPairMentioned(relation int, claim Claim) bool {
	return len(r.learner.relationTasks[relation].findPairs(r.learner.corpus, claim)) > 0
}

// ListAbbreviations returns the short forms that stand for their long forms throughout the text.
func (r *Round) ListAbbreviations() []Abbreviation { return r.learner.corpus.abbreviations }

// FeatureRow is a claim with its features, for fitting the Weights.
type FeatureRow struct {
	Claim
	Features []float32
	// Typical has the features from which the predicate's seed level is computed, or is nil.
	Typical []float32
}

// ListMemberFeatures returns the rows of a category. feedback is what the round was trained on.
func (r *Round) ListMemberFeatures(category int, feedback Feedback) (rows []FeatureRow) {
	for i, name := range r.learner.categoryTasks[category].names {
		id := r.learner.corpus.names[name].id
		features := r.computeCategoryFeatures(category, i, feedback.GetCategoryLabel(category, id))
		rows = append(rows, FeatureRow{Claim{id, NoObject}, features[:], r.categories[category].typical})
	}
	return rows
}

// ListPairFeatures returns the rows of a relation.
func (r *Round) ListPairFeatures(relation int) (rows []FeatureRow) {
	for i, claim := range r.learner.relationTasks[relation].claims {
		if state := &r.relations[relation].claims[i]; state.bestPair >= 0 {
			rows = append(rows, FeatureRow{r.learner.corpus.exportClaim(claim), state.features[:], r.relations[relation].typical})
		}
	}
	return rows
}
