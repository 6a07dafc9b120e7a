// Package micro is the micro-reader: it reads single sentences closely, for the
// subjects of a relation that the other learners have left without a value.
//
// It is trained by distant supervision (Mintz et al., 2009). Around each use of a
// subject with a believed value, it finds the objects that are named, or that a
// cue stands for; the believed ones are its examples, and the others its
// counterexamples. A logistic regression weighs how the cues agree and, where the
// object is named in the sentence, what the extractor's generators say of the parse.
//
// All relations are read together, so that they share one budget and each parse.
package micro

import (
	"cmp"
	"context"
	"slices"

	"nell/corpus"
	"nell/extractor"
	"nell/internal/parallel"
	"nell/learners"
	"nell/text/parse"
)

// View names the learner. It reads the sentences that patterns do, and errs with them.
var View = learners.View{Name: "micro", Family: learners.Usage}

// Task is one relation, with what is believed of it.
type Task struct {
	Corpus *corpus.Snapshot
	// Subjects are in order.
	Subjects []corpus.Name
	IsObject func(corpus.Name) bool
	// Known has the believed values of each subject that has any.
	Known map[corpus.Name][]corpus.Name
	// Trusted holds the pairs that a person has given, and Rejected those that one has refused.
	Trusted, Rejected map[corpus.Pair]bool

	// taught are the readings of known subjects, and open those of the others.
	taught, open []*reading
}

// subjects returns those with a known value, or those without.
func (t *Task) subjects(known bool) []corpus.Name {
	return slices.DeleteFunc(slices.Clone(t.Subjects), func(subject corpus.Name) bool { return len(t.Known[subject]) > 0 != known })
}

// The budget of a pass, which all relations share. It counts work and not time.
const (
	// budgetUses is how many uses are looked at, of known and of open subjects
	// each, though no relation gets fewer than minUses.
	budgetUses, minUses = 400_000, 500
	// budgetWords is how many words are parsed, in sentences of at most maxSentenceWords.
	budgetWords, maxSentenceWords = 400_000, 70
	// usesOfKnown and usesOfOpen bound the uses of one subject.
	usesOfKnown, usesOfOpen = 3, 20
	// maxTaughtUses is about how many uses a relation trains on.
	maxTaughtUses = 5000
)

// Learn trains a reader for each relation, and reads for its open subjects. A
// relation with too few examples, or one that the reader overreaches, gets nil.
func Learn(ctx context.Context, tasks []*Task) ([]*Model, error) {
	return read(ctx, tasks, func(i, limit int) *Model {
		t := tasks[i]
		uses := t.chooseUses(t.subjects(true), usesOfKnown, limit)
		g := learnGlossary(t, uses)
		every := uint64(len(uses)/maxTaughtUses + 1)
		t.taught = t.independent(g.readingsOf(t, slices.DeleteFunc(uses, func(u subjectUse) bool { return t.hash(u.subject)/folds%every != 0 })))
		if !t.teachable(g) {
			t.taught = nil
			return nil
		}
		return &Model{glossary: g, customs: learnCustoms(t, tasks)}
	})
}

// Transfer applies each relation's reader, as it is, to other documents.
func Transfer(ctx context.Context, readers []*Model, tasks []*Task) ([]*Model, error) {
	return read(ctx, tasks, func(i, _ int) *Model {
		if readers[i] == nil {
			return nil
		}
		return &Model{glossary: readers[i].glossary, customs: readers[i].customs, classifier: readers[i].classifier}
	})
}

func read(ctx context.Context, tasks []*Task, prepare func(i, limit int) *Model) ([]*Model, error) {
	models := make([]*Model, len(tasks))
	err := parallel.For(ctx, len(tasks), func(i int) {
		t, limit := tasks[i], max(minUses, budgetUses/len(tasks))
		if models[i] = prepare(i, limit); models[i] != nil {
			t.open = models[i].glossary.readingsOf(t, t.chooseUses(t.subjects(false), usesOfOpen, limit))
		}
	})
	if err == nil {
		err = parseWithin(ctx, tasks, budgetWords)
	}
	if err != nil {
		return nil, err
	}
	return models, parallel.For(ctx, len(tasks), func(i int) {
		t, m := tasks[i], models[i]
		if m == nil {
			return
		}
		trained := m.classifier == nil
		if trained {
			m.classifier = train(t, m.glossary)
		}
		if m.conclude(t, tasks); trained && m.overreaches(t) {
			models[i] = nil
		}
	})
}

// hash spreads names evenly, the same way in every snapshot.
func (t *Task) hash(name corpus.Name) uint64 { return extractor.Key(t.Corpus.Text(name)) >> 24 }

// parseWithin parses the sentences that are most likely to pay, up to a number of
// words. Those name both subject and object, and each subject's first come first.
func parseWithin(ctx context.Context, tasks []*Task, words int) error {
	var stated []*reading
	for _, t := range tasks {
		stated = append(stated, slices.DeleteFunc(slices.Concat(t.taught, t.open), func(r *reading) bool { return !r.stated() })...)
	}
	slices.SortStableFunc(stated, func(a, b *reading) int { return cmp.Or(a.depth-b.depth, int(a.Sentence-b.Sentence)) })
	var sentences []int32
	readings := map[int32][]*reading{}
	for _, r := range stated {
		if readings[r.Sentence] == nil {
			e := tasks[0].Corpus.Excerpt(r.Sentence)
			if e.Len() > min(words, maxSentenceWords) {
				continue
			}
			sentences, words = append(sentences, r.Sentence), words-e.Len()
		}
		readings[r.Sentence] = append(readings[r.Sentence], r)
	}
	return parallel.For(ctx, len(sentences), func(i int) {
		e := tasks[0].Corpus.Excerpt(sentences[i])
		tree := parse.English().ParseWords(e.Words())
		for _, r := range readings[sentences[i]] {
			r.describeSentence(&e, tree)
		}
	})
}
