package engine

import (
	"context"
	"slices"
	"strings"
	"testing"

	"nell/corpus"
	"nell/internal/fiction"
	"nell/kb"
	"nell/learners"
)

// rhymes is a whole learner, as an example: it favours the names that end as the
// first member does.
type rhymes struct{}

func (rhymes) View() learners.View { return learners.View{Name: "rhymes", Family: learners.Spelling} }

func (rhymes) Learn(_ context.Context, task *learners.Task) (learners.Model, error) {
	if task.Pairs != nil || len(task.Members) == 0 {
		return nil, nil // it has nothing to say of a relation
	}
	first := task.Corpus.Text(task.Members[0].Item)
	return rhyme{task.Corpus, first[len(first)-2:]}, nil
}

type rhyme struct {
	corpus *corpus.Snapshot
	ending string
}

func (rhyme) Propose(func(int32)) {} // it only votes on what the others propose

func (r rhyme) Weigh(name int32) float64 {
	if strings.HasSuffix(r.corpus.Text(name), r.ending) {
		return 1
	}
	return 0
}

func (r rhyme) Explain(int32) []kb.Witness { return []kb.Witness{{Pattern: "ends in -" + r.ending}} }

func (rhyme) Patterns() []kb.Pattern { return nil }

func (r rhyme) Transfer(_ context.Context, fresh *learners.Task) (learners.Model, error) {
	return rhyme{fresh.Corpus, r.ending}, nil
}

func TestALearnerNeedsOnlyItsPlaceInTheList(t *testing.T) {
	in := gazetteer(t)
	p := newPass(in, append(must(newLearners(t.Context(), in)), rhymes{}))
	p.addSeeds()
	p.start()
	for range 3 {
		must(p.Step(t.Context()))
	}
	later := must(p.Quick(t.Context(), snapshotOf(t, article(40))))
	for _, b := range []kb.Belief{find(must(p.Outcome(t.Context())).Beliefs, fiction.City(20), kb.IsA, "city"), find(later, fiction.City(40), kb.IsA, "city")} {
		if !slices.ContainsFunc(b.Evidence, func(e kb.Evidence) bool { return e.View == "rhymes" && e.Witnesses[0].Pattern == "ends in -rg" }) {
			t.Errorf("no word of the new learner in %+v", b)
		}
	}
}
