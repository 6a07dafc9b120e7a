package inference

import (
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"nell/inference/graph"
	"nell/kb"
)

func (w *world) learn(t *testing.T) *Model {
	m, err := Learn(t.Context(), w.Graph(), Options{Verdicts: w.Verdicts})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// questions asks for the object of a fact, and for its subject.
func questions(g *graph.Graph, f kb.Fact) (object, subject Question) {
	l, _ := g.Label(f.Predicate)
	return Question{Source: g.Entity(f.Subject), Label: l}, Question{Source: g.Node(f.Object), Label: g.Inverse(l)}
}

func TestRanksBothWaysWithReasons(t *testing.T) {
	m := league(t).learn(t)
	g := m.Graph()
	object, subject := questions(g, fact("player11 plays_sport sport1"))
	answers := m.Rank(object)
	if g.Value(answers[0].Node).Name != "sport1" || answers[0].Probability < 0.8 {
		t.Fatalf("the first answer is %v at %v", g.Value(answers[0].Node), answers[0].Probability)
	}
	reasons := m.Explain(object, answers[:1], 5)[0]
	i := slices.IndexFunc(reasons, func(r Reason) bool { return r.Rule.String() == sportRule })
	if i < 0 || !slices.Equal(reasons[i].Premises, []kb.Fact{fact("player11 plays_for team1"), fact("team1 team_sport sport1")}) {
		t.Errorf("the reasons are %+v", reasons)
	}
	var players []string
	for _, a := range m.Rank(subject)[:5] {
		players = append(players, g.Value(a.Node).Name)
	}
	slices.Sort(players)
	if want := []string{"player107", "player11", "player155", "player203", "player59"}; !slices.Equal(players, want) {
		t.Errorf("the new players of sport1 are %v, want %v", players, want)
	}
}

func TestReasonsAreRealAndNeverRejected(t *testing.T) {
	w := noisy(t, 2)
	rejected := map[string]bool{}
	for range 2 {
		m := w.learn(t)
		g, cited := m.Graph(), map[string]bool{}
		for _, f := range w.Facts[:40] {
			object, subject := questions(g, f)
			for _, q := range []Question{object, subject} {
				for _, reason := range slices.Concat(m.Explain(q, m.Rank(q), 3)...) {
					key := reason.Rule.String()
					if cited[key] = true; rejected[key] {
						t.Fatalf("the rejected %s is cited", key)
					}
					for _, p := range reason.Premises {
						if p.Predicate != kb.IsA && !slices.Contains(w.Facts, p) {
							t.Fatalf("%s rests on the unknown %v", key, p)
						}
					}
				}
			}
		}
		if rejected = cited; len(cited) == 0 {
			t.Fatal("no reason was given")
		}
		for key := range cited {
			w.judge(key, false)
		}
	}
}

// If training could see the edge that it predicts, a random relation would seem predictable.
func TestTrainingHidesTheEdgeAndItsInverse(t *testing.T) {
	w, r := newWorld(t), rand.New(rand.NewPCG(1, 2))
	for range 150 {
		w.add("a%d rival_of b%d", r.IntN(40), r.IntN(40))
		w.add("p%d plays_for a%d", r.IntN(60), r.IntN(40))
	}
	m := w.learn(t)
	g := m.Graph()
	for _, f := range w.Facts[:30] {
		without := &world{w.Knowledge}
		without.Facts = slices.DeleteFunc(slices.Clone(w.Facts), func(other kb.Fact) bool { return other == f })
		smaller := &Model{g: without.Graph(), tasks: m.tasks}
		if smaller.g.Nodes() != g.Nodes() {
			continue
		}
		q, _ := questions(g, f)
		answer := g.Node(f.Object)
		hiding, lacking := m.reader(), smaller.reader()
		hiding.gather(graph.Query{Source: q.Source, Label: q.Label, Hidden: answer}, false)
		lacking.gather(graph.Query{Source: q.Source, Label: q.Label, Hidden: graph.None}, false)
		got, want := hiding.evidence.Get(answer), lacking.evidence.Get(answer)
		if got.chains.Rules != want.chains.Rules || got.bySource.Top != want.bySource.Top || got.byAnswer.Top != want.byAnswer.Top {
			t.Errorf("%v hidden has evidence %+v, but absent %+v", f, got, want)
		}
	}
}

func TestRankingIgnoresOrderAndCores(t *testing.T) {
	w := noisy(t, 3)
	rank := func() []Answer {
		m := w.learn(t)
		_, q := questions(m.Graph(), fact("player0 plays_for team0"))
		return m.Rank(q)
	}
	want := rank()
	slices.Reverse(w.Facts)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if got := rank(); len(got) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("the rankings differ: %v and %v", got, want)
	}
}

func TestNothingIsItsOwnAnswerUnlessOthersAre(t *testing.T) {
	w := league(t)
	for p := 0; p < 240; p += 2 {
		w.add("player%d rival_of player%d", p, p+1)
	}
	m := w.learn(t)
	question, _ := questions(m.Graph(), fact("player1 rival_of player0"))
	if answers := m.Rank(question); len(answers) == 0 || slices.ContainsFunc(answers, func(a Answer) bool { return a.Node == question.Source }) {
		t.Errorf("the answers are %v", answers)
	}
}
