package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nell/kb"
)

// verdicts counts what the gold lists say of some beliefs.
type verdicts struct{ right, judged, confidence float64 }

func (v verdicts) precision() float64 { return v.right / max(1, v.judged) }

func (g *gold) tally(beliefs []kb.Belief, chosen func(kb.Belief) bool) (v verdicts) {
	for _, b := range beliefs {
		if right, known := g.judge(b.Fact); known && b.Origin != kb.OriginSeed && chosen(b) {
			if v.judged, v.confidence = v.judged+1, v.confidence+b.Confidence; right {
				v.right++
			}
		}
	}
	return v
}

// printCalibration compares confidence with precision in each tenth of the scale,
// and returns the widest gap among those that hold 100 judged beliefs or candidates.
func (g *gold) printCalibration(beliefs []kb.Belief) (gap float64) {
	fmt.Printf("%-10s %8s %10s %9s\n", "tenth", "judged", "confidence", "precision")
	for tenth := range 10 {
		v := g.tally(beliefs, func(b kb.Belief) bool { return min(9, int(b.Confidence*10+1e-9)) == tenth })
		if v.judged >= 100 {
			fmt.Printf("%.1f to %.1f %8.0f %10.2f %9.2f\n", float64(tenth)/10, float64(tenth+1)/10, v.judged, v.confidence/v.judged, v.precision())
			gap = max(gap, math.Abs(v.confidence/v.judged-v.precision()))
		}
	}
	return gap
}

// tsvOf writes the chosen beliefs as score reads them.
func tsvOf(beliefs []kb.Belief, chosen func(kb.Belief) bool) []byte {
	tsv := []byte("subject\tpredicate\tobject\tconfidence\titeration\n")
	for _, b := range beliefs {
		if chosen(b) {
			tsv = fmt.Appendf(tsv, "%s\t%s\t%s\t%.2f\t%d\n", b.Subject.Name, b.Predicate, b.Object.Name, b.Confidence, b.Iteration)
		}
	}
	return tsv
}

// writeSamples draws the beliefs that only a reader can judge: 300 that no list
// knows, 150 that a list lacks although it knows their subject, and 100 with
// their best evidence.
func (g *gold) writeSamples(dir string, beliefs []kb.Belief) error {
	beliefs = slices.DeleteFunc(slices.Clone(beliefs), func(b kb.Belief) bool { return !b.Promoted || b.Origin == kb.OriginSeed })
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(beliefs), func(i, j int) { beliefs[i], beliefs[j] = beliefs[j], beliefs[i] })
	write := func(name string, n int, chosen func(kb.Belief) bool) error {
		var rows strings.Builder
		for _, b := range beliefs {
			if n > 0 && chosen(b) {
				fmt.Fprintf(&rows, "%s\t%s\t%s\t%s\n", b.Subject.Name, b.Predicate, b.Object.Name, bestWitness(b))
				n--
			}
		}
		return os.WriteFile(filepath.Join(dir, name), []byte(rows.String()), 0o644)
	}
	return errors.Join(
		write("unjudged.tsv", 300, func(b kb.Belief) bool {
			_, known := g.judge(b.Fact)
			return !known
		}),
		write("misses.tsv", 150, func(b kb.Belief) bool {
			right, known := g.judge(b.Fact)
			return known && !right && b.Predicate == kb.IsA && !slices.Contains(longTails, b.Group())
		}),
		write("explanations.tsv", 100, func(kb.Belief) bool { return true }))
}

func bestWitness(b kb.Belief) string {
	for _, e := range b.Evidence {
		for _, w := range e.Witnesses {
			if w.Quote != "" || len(w.Premises) > 0 {
				return fmt.Sprint(w.Pattern, "\t", cmp.Or(w.Title, "-"), "\t", w.Quote, w.Premises)
			}
		}
	}
	return ""
}
