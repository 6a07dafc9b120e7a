package micro

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"nell/corpus"
	"nell/internal/linear"
	"nell/kb"
	"nell/learners"
)

// Model is what the reader has learned of a relation, and the pairs that it has
// found. A nil Model has found none.
type Model struct {
	glossary   *glossary
	customs    customs
	classifier *classifier

	corpus   *corpus.Snapshot
	findings map[corpus.Pair]*finding
}

// finding is a pair's best reading in each document, best first.
type finding struct {
	readings []*reading
	evidence float64
	// named says that a reading names the object, and stated that one does so in the subject's sentence.
	named, stated bool
}

// mass is the expected number of documents that are right.
func (f *finding) mass() (sum float64) {
	for _, r := range f.readings {
		sum += linear.Sigmoid(r.odds)
	}
	return sum
}

// What turns the odds of a finding's best reading into its evidence. The values
// follow a regression on gold facts, over all the relations of the world ontology.
const (
	// agreement is the worth of further documents, and rivalry the cost of those
	// for other objects, by the log of their mass.
	agreement, rivalry = 1.3, 1.5
	// fame is the cost of the log of a subject's mentions, which meet any object by
	// chance. It doubles if none of them names this one.
	fame = 0.35
	// statement is the worth of a sentence that names both.
	statement = 0.5
	// lift makes up for the doubt that every pair starts with, since readings are held out.
	lift = 1
)

// maxWitnesses is how many readings a finding keeps.
const maxWitnesses = 2

// conclude sums up the readings of the open subjects.
func (m *Model) conclude(t *Task, tasks []*Task) {
	m.corpus, m.findings = t.Corpus, map[corpus.Pair]*finding{}
	m.classifier.weigh(t.open)
	readings := t.open
	slices.SortStableFunc(readings, func(a, b *reading) int { return cmp.Or(int(a.subject-b.subject), cmp.Compare(b.odds, a.odds)) })
	for from, to := 0, 0; from < len(readings); from = to {
		var found []*finding
		for ; to < len(readings) && readings[to].subject == readings[from].subject; to++ {
			r := readings[to]
			i := slices.IndexFunc(found, func(f *finding) bool { return f.readings[0].object == r.object })
			if i < 0 {
				i, found = len(found), append(found, &finding{readings: []*reading{r}})
			} else if !slices.ContainsFunc(found[i].readings, func(other *reading) bool { return other.Document == r.Document }) {
				found[i].readings = append(found[i].readings, r)
			}
			found[i].named, found[i].stated = found[i].named || r.named, found[i].stated || r.stated()
		}
		m.compare(found, tasks)
	}
	for _, f := range m.findings {
		f.readings = f.readings[:min(len(f.readings), maxWitnesses)]
	}
}

// compare weighs one subject's findings, which come best first. Rival objects
// count against each other as far as the relation has one value.
func (m *Model) compare(found []*finding, tasks []*Task) {
	for i, f := range found {
		best, rivals, repeats := f.readings[0], 0.0, false
		for k, other := range found {
			switch object := other.readings[0].object; {
			case k == i:
			case !m.glossary.compatible(m.corpus, best.object, object):
				rivals += other.mass()
			case k < i && (!best.stated() || m.corpus.Alike(best.object, object)):
				repeats = true
			}
		}
		// Where subjects have many values, being near one says nothing.
		if repeats || !best.stated() && m.glossary.single < 0.5 {
			continue
		}
		odds := best.odds + agreement*math.Log1p(f.mass()-linear.Sigmoid(best.odds)) - rivalry*m.glossary.single*math.Log1p(rivals)
		doubt := fame * math.Log(float64(m.corpus.Count(best.subject)))
		if f.stated {
			doubt -= statement
		} else if !f.named {
			doubt *= 2
		}
		if odds > doubt && !m.customs.broken(best.pair(), tasks) {
			f.evidence = odds - doubt + learners.EvenOdds + lift
			m.findings[best.pair()] = f
		}
	}
}

// overreaches reports whether the reader gave a value to more subjects than all
// the other learners did. That happens when a relation holds of only some of its
// subjects: trained on leaders alone, it takes anybody's country for one that they
// lead. Where many have a document of their own, those alone are compared, since
// the other learners miss little of them.
func (m *Model) overreaches(t *Task) bool {
	known := slices.Collect(maps.Keys(t.Known))
	untitled := func(subject corpus.Name) bool { return !t.Corpus.Titled(subject) }
	var found []corpus.Name
	for _, pair := range m.Pairs() {
		found = append(found, pair.Subject)
	}
	found = slices.Compact(found)
	if titled := slices.DeleteFunc(slices.Clone(known), untitled); 2*len(titled) >= minKnown {
		known, found = titled, slices.DeleteFunc(found, untitled)
	}
	return len(found) > len(known)
}

// Pairs returns, in order, the pairs that are likelier than not.
func (m *Model) Pairs() []corpus.Pair {
	if m == nil {
		return nil
	}
	return slices.SortedFunc(maps.Keys(m.findings), corpus.Pair.Compare)
}

// Weigh returns the evidence for a pair. The reader never objects.
func (m *Model) Weigh(pair corpus.Pair) float64 {
	if m == nil || m.findings[pair] == nil {
		return 0
	}
	return m.findings[pair].evidence
}

// Explain quotes the sentences of a pair that has evidence.
func (m *Model) Explain(pair corpus.Pair) (witnesses []kb.Witness) {
	for _, r := range m.findings[pair].readings {
		witnesses = append(witnesses, learners.Witness(r.pattern(), m.corpus.QuoteMentions(r.Site, r.site)))
	}
	return witnesses
}

var placePhrases = [places]string{"in the sentence of arg1", "in the name of arg1", "in the document's first sentence", "in a sentence near arg1"}

func (r *reading) pattern() string {
	if r.named {
		return cmp.Or(r.path, "arg2 is named "+placePhrases[r.place])
	}
	return "“" + r.text + "”, " + placePhrases[r.place] + ", goes with arg2"
}
