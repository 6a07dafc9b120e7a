package document

import (
	"cmp"
	"context"
	"math"
	"slices"

	"nell/extractor"
	"nell/internal/linear"
	"nell/internal/parallel"
)

// tuning turns the margins and the rules of one relation into decisions. Labels
// that leave out true facts make its margins too low, and its rules look worse
// than they are.
type tuning struct {
	Shift     float64 // is added to each margin
	Trust     float64 // multiplies the confidence of the rules that conclude it
	Threshold float64 // the chance that a fact needs
}

// untuned undoes, roughly, the thinning of the unrelated pairs in training.
var untuned = tuning{Shift: -1, Trust: 1, Threshold: 0.5}

// trial is a set of labelled documents, with the network's guesses.
type trial struct {
	guesses  [][]guess
	kinds    [][]string
	labelled [][]triple
	facts    int
}

// verdict says whether a guess was labelled.
type verdict struct {
	odds     float64 // in logarithms
	relation int
	right    bool
}

// A relation leaves the common threshold by one in log odds, or doubles the
// common trust, only for a gain of pull right facts.
const pull = 1.5

// tune chooses the tuning that gives the best F1 on documents that the network
// did not learn from: first for the text alone, then with the rules. A fact
// raises micro F1 if its chance is above half of F1 (Lipton et al., 2014).
func (m *Model) tune(ctx context.Context, documents []extractor.Document) error {
	n := len(documents)
	t := trial{guesses: make([][]guess, n), kinds: make([][]string, n), labelled: make([][]triple, n)}
	err := parallel.For(ctx, n, func(i int) {
		t.guesses[i], t.kinds[i], t.labelled[i] = m.guess(&documents[i]), kindsIn(&documents[i]), m.triples(&documents[i])
	})
	for _, d := range documents {
		t.facts += len(d.Facts)
	}
	if err != nil {
		return err
	}
	plain := m.judge(t, make([]tuning, len(m.Labels)))
	common, f1 := bestCut(plain, 0, func(found, right int, _ float64) float64 { return 2 * float64(right) / float64(max(1, found+t.facts)) })
	if f1 == 0 {
		return nil
	}
	even := linear.Logit(f1 / 2)
	gainAround := func(centre float64) worth {
		return func(found, right int, cut float64) float64 {
			return float64(right) - f1/2*float64(found) - pull*math.Abs(cut-centre)
		}
	}
	gains := make([]float64, len(m.Labels))
	for i, own := range m.byRelation(plain) {
		cut, _ := bestCut(own, common, gainAround(common))
		m.Tunings[i], gains[i] = tuning{Shift: even - cut, Threshold: f1 / 2}, math.Inf(-1)
	}
	for _, trust := range []float64{0, 0.5, 1, 2, 4, 8, 16} {
		tried := slices.Clone(m.Tunings)
		for i := range tried {
			tried[i].Trust = trust
		}
		for i, own := range m.byRelation(m.judge(t, tried)) {
			cut, gain := bestCut(own, even, gainAround(even))
			if gain -= pull * math.Abs(math.Log2(max(trust, 0.25))); gain > gains[i] {
				gains[i], m.Tunings[i].Trust, m.Tunings[i].Threshold = gain, trust, linear.Sigmoid(cut)
			}
		}
	}
	return nil
}

// judge returns the verdicts on the completed guesses, the likeliest first.
func (m *Model) judge(t trial, tunings []tuning) (verdicts []verdict) {
	for i := range t.guesses {
		for _, g := range m.complete(t.guesses[i], t.kinds[i], tunings) {
			_, right := slices.BinarySearchFunc(t.labelled[i], g.triple, compareTriples)
			verdicts = append(verdicts, verdict{linear.Logit(g.chance), g.relation, right})
		}
	}
	slices.SortFunc(verdicts, func(a, b verdict) int { return cmp.Compare(b.odds, a.odds) })
	return verdicts
}

func (m *Model) byRelation(verdicts []verdict) [][]verdict {
	groups := make([][]verdict, len(m.Labels))
	for _, v := range verdicts {
		groups[v.relation] = append(groups[v.relation], v)
	}
	return groups
}

// worth rates a cut that lets so many guesses through.
type worth func(found, right int, cut float64) float64

// bestCut returns the cut of the highest worth. Between two verdicts, it tries the
// cut nearest to the preferred one.
func bestCut(verdicts []verdict, preferred float64, rate worth) (cut, best float64) {
	right, above := 0, math.Inf(1)
	best = math.Inf(-1)
	for found := range len(verdicts) + 1 {
		below := math.Inf(-1)
		if found < len(verdicts) {
			below = verdicts[found].odds
		}
		if room := min(0.5, (above-below)/2); room > 0 {
			at := min(max(preferred, below+room), above-room)
			if w := rate(found, right, at); w > best {
				cut, best = at, w
			}
		}
		if found < len(verdicts) {
			right, above = right+int(flag(verdicts[found].right)), below
		}
	}
	return cut, best
}
