package main

// CaRB's measure (Bhardwaj, Aggarwal and Mausam, 2019), with its default matcher.

import (
	"slices"
	"strings"

	"nell/reader"
)

// tuple is the words of a relation, of its first argument, and of all the others.
// A missing argument has no slot.
type tuple [][]string

func newTuple(relation string, arguments []string) tuple {
	t := tuple{strings.Fields(relation)}
	if len(arguments) > 0 {
		t = append(t, strings.Fields(arguments[0]))
	}
	if len(arguments) > 1 {
		t = append(t, strings.Fields(strings.Join(arguments[1:], " ")))
	}
	return t
}

func tupleOf(t reader.Triple) tuple {
	if t.Object == "" {
		return newTuple(t.Relation, []string{t.Subject})
	}
	return newTuple(t.Relation, append([]string{t.Subject, t.Object}, t.Details...))
}

// overlap is the precision and recall of a prediction against one gold tuple.
type overlap struct{ precision, recall float64 }

func (o overlap) f1() float64 { return 2 * o.precision * o.recall / max(1e-9, o.precision+o.recall) }

func matchTuples(gold, predicted tuple) overlap {
	straight := matchSlots(gold, predicted)
	relation := strings.Join(gold[0], " ")
	if len(predicted) < 3 || !slices.ContainsFunc([]string{"said", "told", "added", "adds", "says"}, func(verb string) bool { return strings.Contains(relation, verb) }) {
		return straight
	}
	if swapped := matchSlots(gold, tuple{predicted[0], predicted[2], predicted[1]}); swapped.precision > straight.precision ||
		swapped.precision == straight.precision && swapped.recall > straight.recall {
		return swapped
	}
	return straight
}

func matchSlots(gold, predicted tuple) overlap {
	if len(predicted) < len(gold) {
		return overlap{}
	}
	var shared, given, wanted float64
	for slot, words := range gold {
		left := slices.Clone(predicted[slot])
		given, wanted = given+float64(len(left)), wanted+float64(len(words))
		for _, word := range words {
			if i := slices.Index(left, word); i >= 0 {
				left, shared = slices.Delete(left, i, i+1), shared+1
			}
		}
		if slot == 0 && slices.Contains(left, "be") &&
			slices.ContainsFunc(strings.Fields("be is am are was were been being"), func(form string) bool { return slices.Contains(words, form) }) {
			shared++
		}
		if shared == 0 {
			return overlap{}
		}
	}
	return overlap{shared / given, shared / wanted}
}

// overlaps has a row for each gold tuple, and a column for each prediction.
func (s carbSentence) overlaps() [][]overlap {
	rows := make([][]overlap, len(s.gold))
	for i, gold := range s.gold {
		for _, t := range s.Predicted {
			rows[i] = append(rows[i], matchTuples(gold, tupleOf(t)))
		}
	}
	return rows
}

// credit returns the precision of each of the chosen predictions, paired with gold
// one to one and best first, and the sum of each gold tuple's best recall.
func credit(rows [][]overlap, chosen []int) (precisions map[int]float64, recall float64) {
	precisions = map[int]float64{}
	paired := make([]bool, len(rows))
	for range min(len(rows), len(chosen)) {
		row, column, best := 0, 0, -1.0
		for i := range rows {
			for _, j := range chosen {
				if _, taken := precisions[j]; !taken && !paired[i] && rows[i][j].precision > best {
					row, column, best = i, j, rows[i][j].precision
				}
			}
		}
		paired[row], precisions[column] = true, best
	}
	for _, row := range rows {
		best := 0.0
		for _, j := range chosen {
			best = max(best, row[j].recall)
		}
		recall += best
	}
	return precisions, recall
}

// confident returns the predictions whose confidence is at least threshold.
func (s carbSentence) confident(threshold float64) (chosen []int) {
	for j, t := range s.Predicted {
		if t.Confidence >= threshold {
			chosen = append(chosen, j)
		}
	}
	return chosen
}

type curvePoint struct {
	overlap
	threshold float64
}

// sweepCaRB returns the best point of the precision-recall curve, its end, and the area under it.
func sweepCaRB(sentences []carbSentence) (best, last curvePoint, area float64) {
	var thresholds []float64
	rows := make([][][]overlap, len(sentences))
	for i, s := range sentences {
		rows[i] = s.overlaps()
		for _, t := range s.Predicted {
			thresholds = append(thresholds, t.Confidence)
		}
	}
	slices.Sort(thresholds)
	last.precision = 1
	for _, threshold := range slices.Backward(slices.Compact(thresholds)) {
		var precision, recall, given, wanted float64
		for i, s := range sentences {
			chosen := s.confident(threshold)
			precisions, recalled := credit(rows[i], chosen)
			for _, j := range chosen {
				precision += precisions[j]
			}
			recall, given, wanted = recall+recalled, given+float64(len(chosen)), wanted+float64(len(s.gold))
		}
		point := curvePoint{overlap{precision / given, recall / wanted}, threshold}
		area += (point.recall - last.recall) * (point.precision + last.precision) / 2
		if last = point; point.f1() > best.f1() {
			best = point
		}
	}
	return best, last, area
}
