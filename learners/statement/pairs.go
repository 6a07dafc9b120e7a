package statement

import (
	"cmp"
	"context"
	"slices"

	"nell/internal/extract/encoder"
	"nell/internal/linear"
	"nell/internal/ml/kernel"
	"nell/internal/parallel"
	"nell/ontology"
	"nell/text"
)

// pairSite locates two mentions of one sentence.
type pairSite struct {
	sentence        int32
	subject, object uint16
}

// pair is a pairSite with what training does not change.
type pair struct {
	pairSite
	// claim indexes relationTask.claims.
	claim    int32
	mood     encoder.Mood
	features [relationFeatureCount]float32
}

// relationTask holds the mention pairs that are worth classifying for one relation.
type relationTask struct {
	// pairs are in sentence order, and instances is parallel to them.
	pairs     []pair
	instances []instance
	// claims have indexes in corpus.names for their arguments.
	claims []Claim
	// pairsOf lists the pairs of each claim.
	pairsOf     map[Claim][]int32
	isSymmetric bool
}

// orderClaim makes both directions of a symmetric relation one claim.
func (t *relationTask) orderClaim(claim Claim) Claim {
	if t.isSymmetric && claim.Subject > claim.Object {
		return Claim{claim.Object, claim.Subject}
	}
	return claim
}

// listDirections returns a pair of mention indexes, followed by its reverse.
func listDirections(subject, object int) [][2]int {
	return [][2]int{{subject, object}, {object, subject}}
}

// maxBagSize bounds the sentences of one given pair that are embedded, and maxBagCount the pairs.
const maxBagSize, maxBagCount = 12, 200

// embedBags returns, for each given pair that shares a sentence, the vectors of its
// mention pairs in both directions.
func (c *corpus) embedBags(given []Claim) (forward, backward [][][]float32) {
	bags := map[Claim]int{}
	subjects := map[int32]bool{}
	for _, claim := range given {
		subject, hasSubject := c.nameIndexes[claim.Subject]
		object, hasObject := c.nameIndexes[claim.Object]
		if hasSubject && hasObject {
			bags[Claim{subject, object}], subjects[subject] = -1, true
		}
	}
	var embedder encoder.SentenceEmbedder
	for i := 0; i < len(c.sentences) && len(bags) > 0; i++ {
		s := &c.sentences[i]
		for _, subject := range s.mentions {
			for k := 0; k < len(s.mentions) && subjects[subject.name]; k++ {
				object := s.mentions[k]
				bag, ok := bags[Claim{subject.name, object.name}]
				if !ok || subject.Overlaps(object.Range) || bag < 0 && len(forward) == maxBagCount || bag >= 0 && len(forward[bag]) == maxBagSize {
					continue
				}
				if bag < 0 {
					bag, forward, backward = len(forward), append(forward, nil), append(backward, nil)
					bags[Claim{subject.name, object.name}] = bag
				}
				embedder.SetMentions(s.Annotation, []encoder.Range{subject.Range, object.Range})
				embeddings := embedder.EmbedPairs(listDirections(0, 1))
				forward[bag], backward[bag] = append(forward[bag], slices.Clone(embeddings[0].Vector)), append(backward[bag], slices.Clone(embeddings[1].Vector))
			}
		}
	}
	return forward, backward
}

// selectionRounds is how often the seed bags choose their sentences again.
const selectionRounds = 3

// newRelationHead starts from a relation's names, seed patterns and given pairs. A given pair
// labels a bag of sentences, of which the one most like the other bags stands for it.
func (c *corpus) newRelationHead(r *ontology.Relation, labels labelVectors, given []Claim) Head {
	bags, reversed := c.embedBags(given)
	var embedder encoder.SentenceEmbedder
	for _, pattern := range r.Patterns {
		sentence, arguments := fillPattern(r, pattern)
		embedder.SetMentions(labels[sentence].annotation, arguments)
		embeddings := embedder.EmbedPairs(listDirections(0, 1))
		bags, reversed = append(bags, [][]float32{slices.Clone(embeddings[0].Vector)}), append(reversed, [][]float32{slices.Clone(embeddings[1].Vector)})
	}
	label := combineRelationLabels(r, labels, bags, reversed)
	seeds, sum := make([][]float32, len(bags)), make([]float32, encoder.RelationSize)
	kernel.AddScaled(sum, labelWeight, label)
	for _, bag := range bags {
		for _, vector := range bag {
			kernel.AddScaled(sum, 1/float32(len(bag)), vector)
		}
	}
	for range selectionRounds {
		next := make([]float32, encoder.RelationSize)
		kernel.AddScaled(next, labelWeight, label)
		for i, bag := range bags {
			seeds[i] = findNearest(bag, sum)
			kernel.AddScaled(next, 1, seeds[i])
		}
		sum = next
	}
	return newHead(label, seeds)
}

func findNearest(vectors [][]float32, target []float32) []float32 {
	return slices.MaxFunc(vectors, func(a, b []float32) int { return cmp.Compare(kernel.Dot(a, target), kernel.Dot(b, target)) })
}

// combineRelationLabels returns the unit mean of a relation's label vectors, each weighted by
// its fit to the seed bags. One that fits them better in reverse, as "conduct" does
// campaign_by_group, is replaced by the seed vector whose reverse it fits best.
func combineRelationLabels(r *ontology.Relation, labels labelVectors, bags, reversed [][][]float32) []float32 {
	sum := make([]float32, encoder.RelationSize)
	for _, text := range listRelationLabels(r) {
		vector, forwardFit, backwardFit := labels[text].asRelation, float32(0.01), float32(0)
		flipped := make([]float32, encoder.RelationSize)
		for i := range bags {
			forwardFit += max(0, kernel.Dot(findNearest(bags[i], vector), vector))
			nearest := findNearest(reversed[i], vector)
			fit := max(0, kernel.Dot(nearest, vector))
			backwardFit += fit
			kernel.AddScaled(flipped, fit*fit, bags[i][slices.IndexFunc(reversed[i], func(v []float32) bool { return &v[0] == &nearest[0] })])
		}
		if linear.Normalize(flipped); backwardFit > forwardFit && !r.Symmetric {
			vector, forwardFit = flipped, backwardFit
		}
		kernel.AddScaled(sum, forwardFit*forwardFit, vector)
	}
	linear.Normalize(sum)
	return sum
}

const (
	// minPairCosine bounds the pairs that a relation classifies, by their cosine with its
	// anchor. Below it, one pair in sampledPairEvery is kept as a negative example.
	minPairCosine, sampledPairEvery = 0.2, 8
	// minArgumentLogOdds is the first round's type log odds below which a name is no argument.
	minArgumentLogOdds = -5
)

// relationEntry is a pair that was selected for a relation.
type relationEntry struct {
	relation int
	pair
	instance
}

// newRelationTasks embeds the mention pairs whose types may fit a relation. canBe reports
// whether a name may be of a category.
func (c *corpus) newRelationTasks(ctx context.Context, o *ontology.Ontology, heads []Head, canBe func(name int32, category int) bool) ([]relationTask, error) {
	subjectOf, objectOf := make([][]int32, len(c.names)), make([][]int32, len(c.names))
	for _, r := range o.Relations {
		domain, objectCategory := o.Category(r.Domain).Index, -1
		if !r.Literal() {
			objectCategory = o.Category(r.Range).Index
		}
		for i := range int32(len(c.names)) {
			if canBe(i, domain) {
				subjectOf[i] = append(subjectOf[i], int32(r.Index))
			}
			if objectCategory >= 0 && canBe(i, objectCategory) || objectCategory < 0 && fitsLiteralRange(c.names[i].kind, r.Range) {
				objectOf[i] = append(objectOf[i], int32(r.Index))
			}
		}
	}
	chunks := make([][]relationEntry, parallel.Count(len(c.sentences), sentenceChunk))
	err := parallel.Chunks(ctx, len(c.sentences), sentenceChunk, func(chunk, lo, hi int) {
		selector := pairSelector{corpus: c, ontology: o, heads: heads, subjectOf: subjectOf, objectOf: objectOf}
		for i := lo; i < hi; i++ {
			selector.addSentence(int32(i))
		}
		vectors := make([][]float32, len(selector.entries))
		for i := range vectors {
			vectors[i] = selector.entries[i].vector
		}
		for i, cosine := range computeBackgroundCosines(&encoder.GetHeads().Relations, vectors) {
			selector.entries[i].features[relationBackground] = cosine
		}
		chunks[chunk] = selector.entries
	})
	return c.groupEntries(o, chunks), err
}

func fitsLiteralRange(kind text.Kind, literalRange string) bool {
	switch literalRange {
	case ontology.Number:
		return kind == text.Number
	case ontology.Date:
		return kind == text.Date
	}
	return kind <= text.Common
}

// groupEntries makes each relation's task.
func (c *corpus) groupEntries(o *ontology.Ontology, chunks [][]relationEntry) []relationTask {
	tasks := make([]relationTask, len(o.Relations))
	for i, r := range o.Relations {
		tasks[i] = relationTask{pairsOf: map[Claim][]int32{}, isSymmetric: r.Symmetric}
	}
	for _, chunk := range chunks {
		for i := range chunk {
			e, t := &chunk[i], &tasks[chunk[i].relation]
			mentions := c.sentences[e.sentence].mentions
			claim := t.orderClaim(Claim{mentions[e.subject].name, mentions[e.object].name})
			if earlier := t.pairsOf[claim]; earlier != nil {
				e.claim = t.pairs[earlier[0]].claim
			} else {
				e.claim, t.claims = int32(len(t.claims)), append(t.claims, claim)
			}
			t.pairsOf[claim] = append(t.pairsOf[claim], int32(len(t.pairs)))
			t.pairs, t.instances = append(t.pairs, e.pair), append(t.instances, e.instance)
		}
	}
	return tasks
}

// pairSelector collects the relation entries of consecutive sentences.
type pairSelector struct {
	*corpus
	ontology *ontology.Ontology
	heads    []Head
	// subjectOf and objectOf list the relations that each name may be an argument of.
	subjectOf, objectOf [][]int32
	embedder            encoder.SentenceEmbedder
	entries             []relationEntry
}

func (p *pairSelector) listRelations(subject, object *mention) (relations []int32) {
	for _, relation := range p.subjectOf[subject.name] {
		if slices.Contains(p.objectOf[object.name], relation) {
			relations = append(relations, relation)
		}
	}
	return relations
}

func (p *pairSelector) addSentence(index int32) {
	s := &p.sentences[index]
	var arguments []int // the mentions that may be arguments
	var ranges []encoder.Range
	for i, m := range s.mentions {
		if len(p.subjectOf[m.name])+len(p.objectOf[m.name]) > 0 {
			arguments, ranges = append(arguments, i), append(ranges, m.Range)
		}
	}
	var pairs [][2]int // each followed by its reverse
	for i := range arguments {
		for k := range i {
			first, second := &s.mentions[arguments[i]], &s.mentions[arguments[k]]
			if first.name != second.name && !first.Overlaps(second.Range) && len(p.listRelations(first, second))+len(p.listRelations(second, first)) > 0 {
				pairs = append(pairs, listDirections(i, k)...)
			}
		}
	}
	if len(pairs) == 0 {
		return
	}
	p.embedder.SetMentions(s.Annotation, ranges)
	embeddings := p.embedder.EmbedPairs(pairs)
	for i, indexes := range pairs {
		p.addPair(pairSite{index, uint16(arguments[indexes[0]]), uint16(arguments[indexes[1]])}, embeddings[i], embeddings[i^1].Vector)
	}
}

func (p *pairSelector) addPair(at pairSite, embedding encoder.Embedding, reverse []float32) {
	s := &p.sentences[at.sentence]
	subject, object := &s.mentions[at.subject], &s.mentions[at.object]
	relations := p.listRelations(subject, object)
	cosines := make([]float32, len(relations))
	for k, relation := range relations {
		cosines[k] = kernel.Dot(embedding.Vector, p.heads[relation].Anchor)
	}
	var own instance
	mood := s.adjustMood(embedding.Mood, 0, int(max(subject.Start, object.Start)))
	for k, relation := range relations {
		if cosines[k] < minPairCosine && (int(at.sentence)+int(at.subject)+int(at.object))%sampledPairEvery != 0 {
			continue
		}
		if own.vector == nil {
			own = instance{slices.Clone(embedding.Vector), s.describePair(subject, object), assignFold(p.names[subject.name].text, p.names[object.name].text)}
		}
		h, e := &p.heads[relation], relationEntry{int(relation), pair{pairSite: at, mood: mood}, own}
		f := &e.features
		f[relationBias], f[relationAnchor] = 1, cosines[k]
		f[relationLabel], f[relationNearestSeed] = kernel.Dot(own.vector, h.Label), h.computeSeedCosine(own.vector)
		for other, cosine := range cosines {
			if !p.ontology.Implies(int(relations[other]), int(relation)) {
				f[relationDeficit] = max(f[relationDeficit], min(maxMargin, cosine-cosines[k]))
			}
		}
		if !p.ontology.Relations[relation].Symmetric {
			f[relationReverse] = clamp(kernel.Dot(reverse, h.Anchor)-cosines[k], -maxMargin/2, maxMargin)
		}
		f[relationQuality] = log(subject.quality+0.02) + log(object.quality+0.02)
		f[relationAlternative] = toFloat(subject.role == alternative || object.role == alternative)
		f[relationAnaphor] = toFloat(subject.role == anaphor || object.role == anaphor)
		f[relationDistance] = log(1 + float32(max(subject.Start, object.Start)-min(subject.End, object.End)))
		p.entries = append(p.entries, e)
	}
}

// edgeWords is how many words at each end of the gap between two mentions are features.
const edgeWords = 4

// describePair returns the word features of two mentions: the words around and between them.
func (s *sentence) describePair(subject, object *mention) linear.Vector {
	first, second, order := subject, object, "forward"
	if object.Start < subject.Start {
		first, second, order = object, subject, "backward"
	}
	var features wordFeatures
	features.add('o', order)
	features.add('b', order, s.getLowerWord(int(first.Start)-1))
	features.add('a', order, s.getLowerWord(int(second.End)))
	// Other names in the gap are left out, so that each item of a list has the words before the list.
	var gap []string
	for i := first.End; i < second.Start; i++ {
		word := s.getWord(int(i))
		if len(gap) == 0 || word != "," && word != "and" && classifyCase(word, false) == lowerCase {
			gap = append(gap, truncateToStem(s.getLowerWord(int(i))))
		}
	}
	for i, word := range gap {
		if i < edgeWords {
			features.add('f', order, word)
		}
		if i >= len(gap)-edgeWords {
			features.add('l', order, word)
			features.add('n', word)
		}
	}
	for offset := 1; offset < edgeWords; offset++ {
		features.add('p', order, truncateToStem(s.getLowerWord(int(first.Start)-offset)))
	}
	features.add('F', append([]string{order}, gap[:min(2, len(gap))]...)...)
	features.add('L', append([]string{order}, gap[max(0, len(gap)-2):]...)...)
	features.add('G', append([]string{order}, gap...)...)
	return features.toVector(1)
}
