package document

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"nell/extractor"
	"nell/internal/parallel"
	"nell/text/parse"
)

// Options choose how to train.
type Options struct {
	// Language is English when it is nil.
	Language *parse.Model
	// Names says what the labelled relations are called in Wikidata.
	Names map[string]Property
	// Tuning documents choose the thresholds, and are not learned from. They may be
	// labelled more fully than the rest. Without them, some of the rest are held out.
	Tuning []extractor.Document
}

// One document in heldOutShare is held out, if those state minTuningFacts.
const heldOutShare, minTuningFacts = 10, 100

// Train learns from labelled documents. The same documents give the same model.
func Train(ctx context.Context, documents []extractor.Document, options Options) (*Model, error) {
	for _, d := range slices.Concat(documents, options.Tuning) {
		if err := d.Check(); err != nil {
			return nil, fmt.Errorf("document %s: %w", d.ID, err)
		}
	}
	if options.Tuning == nil {
		documents, options.Tuning = holdOut(documents)
	}
	s := schemaOf(documents, options.Names)
	if len(s.Labels) == 0 {
		return nil, errors.New("no labelled fact relates two different entities, so there is nothing to learn from")
	}
	language := cmp.Or(options.Language, parse.English())
	readings, facts := make([]*reading, len(documents)), make([][]triple, len(documents))
	if err := parallel.For(ctx, len(documents), func(i int) { readings[i], facts[i] = read(&documents[i], language), s.triples(&documents[i]) }); err != nil {
		return nil, err
	}
	s.Reach, s.Rules, s.Tunings = reachOf(readings, facts), mine(facts), slices.Repeat([]tuning{untuned}, len(s.Labels))
	s.Memory = *remember(readings, facts, -1)
	sources := make([]source, len(readings))
	for fold := range memoryFolds {
		others := remember(readings, facts, fold)
		for i := fold; i < len(readings); i += memoryFolds {
			sources[i] = source{readings[i], facts[i], others}
		}
	}
	s.chooseFeatures(sources)
	m := newModel(s, language)
	if err := m.fit(ctx, sources); err != nil {
		return nil, err
	}
	if err := m.unpack(); err != nil || options.Tuning == nil {
		return m, err
	}
	return m, m.tune(ctx, options.Tuning)
}

// source is a document to learn from, with a memory that does not hold its facts.
type source struct {
	*reading
	facts  []triple
	others *memory
}

func holdOut(documents []extractor.Document) (most, heldOut []extractor.Document) {
	facts, rest := 0, 0
	for i, d := range documents {
		if i%heldOutShare == heldOutShare-1 {
			heldOut, facts = append(heldOut, d), facts+len(d.Facts)
		} else {
			most, rest = append(most, d), rest+len(d.Facts)
		}
	}
	if facts < minTuningFacts || rest < facts {
		return documents, nil
	}
	return most, heldOut
}

// schemaOf finds the relations and the entity types.
func schemaOf(documents []extractor.Document, names map[string]Property) (s schema) {
	seen, kinds := map[string][][2]string{}, map[string]bool{}
	for _, d := range documents {
		for _, e := range d.Entities {
			kinds[kindOf(e)] = true
		}
		for _, f := range d.Facts {
			if pair := [2]string{kindOf(d.Entities[f.Subject]), kindOf(d.Entities[f.Object])}; f.Subject != f.Object && !slices.Contains(seen[f.Relation], pair) {
				seen[f.Relation] = append(seen[f.Relation], pair)
			}
		}
	}
	for _, relation := range slices.Sorted(maps.Keys(seen)) {
		s.Labels = append(s.Labels, label{relation, propertyOf(relation, names), seen[relation]})
	}
	s.Kinds = slices.Sorted(maps.Keys(kinds))
	return s
}

// triples returns, sorted, the labelled facts that the schema can express.
func (s *schema) triples(d *extractor.Document) (facts []triple) {
	for _, f := range d.Facts {
		i, ok := slices.BinarySearchFunc(s.Labels, f.Relation, func(l label, relation string) int { return cmp.Compare(l.Relation, relation) })
		if ok && f.Subject != f.Object {
			facts = append(facts, triple{f.Subject, f.Object, i})
		}
	}
	slices.SortFunc(facts, compareTriples)
	return slices.Compact(facts)
}

// reachOf returns the distance in sentences that all but one fact in 200 are within.
func reachOf(readings []*reading, facts [][]triple) int {
	var distances []int
	for i, r := range readings {
		for _, f := range facts[i] {
			distances = append(distances, r.pair(f.subject, f.object).closest.apart())
		}
	}
	slices.Sort(distances)
	return distances[len(distances)-1-len(distances)/200]
}

// chooseFeatures keeps the features that enough documents have. Those of pairs are
// counted on the related pairs and on one in eight of the others.
func (s *schema) chooseFeatures(sources []source) {
	type tally struct{ documents, last int32 }
	words, others := map[uint64]tally{}, map[uint64]tally{}
	buffer := make(features, 0, 256)
	for n, r := range sources {
		pairs := r.survey(s.Reach, r.others)
		count := func(tallies map[uint64]tally, all features) {
			for _, feature := range all {
				if t := tallies[feature]; t.last != int32(n+1) {
					tallies[feature] = tally{t.documents + 1, int32(n + 1)}
				}
			}
		}
		for i := range r.words {
			count(words, r.wordFeatures(buffer, i))
		}
		for i := range r.entities {
			count(others, r.entityFeatures(buffer, i))
		}
		for i := range pairs {
			if (n+i)%8 == 0 || columnsOf(pairs[i].entities, r.facts) != nil {
				all, _ := r.pairFeatures(buffer, &pairs[i])
				count(others, all)
			}
		}
	}
	// A handful of documents cannot spare any feature.
	least := int32(min(3, 1+len(sources)/20))
	common := func(tallies map[uint64]tally) []uint64 {
		maps.DeleteFunc(tallies, func(_ uint64, t tally) bool { return t.documents < least })
		return slices.Sorted(maps.Keys(tallies))
	}
	s.WordFeatures, s.Features = common(words), common(others)
}

// columnsOf returns the outputs that the sorted facts make true of two entities.
func columnsOf(entities [2]int, facts []triple) (columns []int) {
	for side := range 2 {
		subject, object := entities[side], entities[1-side]
		i, _ := slices.BinarySearchFunc(facts, triple{subject, object, 0}, compareTriples)
		for ; i < len(facts) && facts[i].subject == subject && facts[i].object == object; i++ {
			columns = append(columns, 2*facts[i].relation+side)
		}
	}
	return columns
}
