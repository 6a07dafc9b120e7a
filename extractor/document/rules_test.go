package document

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMinedRulesCompleteADocument(t *testing.T) {
	const contains, country, in = 0, 1, 2
	kinds := [][2]string{{"LOC", "LOC"}}
	// A town (0) is in a region (1) of a country (2).
	labelled := []triple{{0, 1, in}, {1, 0, contains}, {1, 2, country}, {0, 2, country}}
	m := newModel(schema{
		Labels: []label{{Relation: "contains", Kinds: kinds}, {Relation: "country", Kinds: kinds}, {Relation: "in", Kinds: kinds}},
		Rules:  mine(slices.Repeat([][]triple{labelled}, 30)),
	}, nil)
	read := []guess{{triple: triple{3, 1, contains}, margin: 4, evidence: []int{5}}, {triple: triple{3, 0, country}, margin: 4, evidence: []int{2}}}
	concluded := func(trust float64, kinds ...string) (all []string) {
		for _, g := range m.complete(read, kinds, slices.Repeat([]tuning{{Trust: trust}}, 3)) {
			if g.rule != nil && g.chance > 0.5 {
				all = append(all, fmt.Sprint(g.subject, g.object, g.evidence, " ", g.rule.spell(m.Labels)))
			}
		}
		return all
	}
	want := []string{"1 0 [2 5] country(x, y) <- contains(z, x), country(z, y)", "1 3 [5] in(x, y) <- contains(y, x)"}
	if got := concluded(1, "LOC", "LOC", "LOC", "LOC"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := concluded(1, "LOC", "PER", "LOC", "LOC"); got != nil {
		t.Errorf("concluded %q of a person", got)
	}
	if got := m.complete(read, []string{"LOC", "LOC", "LOC", "LOC"}, make([]tuning, 3)); len(got) != len(read) {
		t.Errorf("rules that are not trusted added guesses: %v", got)
	}
}

func TestBestCutAgreesWithTryingAll(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	gain := func(found, right int, _ float64) float64 { return float64(3*right - found) }
	for range 200 {
		verdicts := make([]verdict, random.IntN(12))
		for i := range verdicts {
			verdicts[i] = verdict{odds: float64(random.IntN(6)), right: random.IntN(3) == 0}
		}
		slices.SortFunc(verdicts, func(a, b verdict) int { return int(b.odds - a.odds) })
		at := func(cut float64) float64 {
			found, right := 0, 0
			for _, v := range verdicts {
				if v.odds > cut {
					found, right = found+1, right+int(flag(v.right))
				}
			}
			return gain(found, right, cut)
		}
		cut, best := bestCut(verdicts, 2, gain)
		for other := -0.5; other < 6; other++ {
			if at(cut) != best || at(other) > best {
				t.Fatalf("cut %v of %v is worth %v, claims %v, and %v is worth %v", cut, verdicts, at(cut), best, other, at(other))
			}
		}
	}
}
