package horn

import (
	"math"

	"nell/inference/graph"
)

// Truth is what a graph says of a rule's conclusion.
type Truth int

// A conclusion is Positive if it is a known fact, and Negative if its source has
// other answers and not this one: the partial completeness assumption of AMIE
// (Galárraga et al., WWW 2013).
const (
	Unlabelled Truth = iota
	Positive
	Negative
)

// Counts is how many conclusions have each Truth.
type Counts [3]int

// Labelled is the number of conclusions that are known to be right or wrong.
func (c Counts) Labelled() int { return c[Positive] + c[Negative] }

// Record counts a rule's conclusions. Its zero value is empty.
type Record struct {
	Counts
	places   map[graph.Node]int
	byAnswer []struct{ right, all float64 }
}

// Add counts one conclusion.
func (r *Record) Add(answer graph.Node, truth Truth) {
	r.Counts[truth]++
	switch truth {
	case Positive:
		r.note(answer, 1, 1)
	case Negative:
		r.note(answer, 0, 1)
	}
}

func (r *Record) note(answer graph.Node, right, all float64) {
	place, ok := r.places[answer]
	if !ok {
		if r.places == nil {
			r.places = map[graph.Node]int{}
		}
		place = len(r.byAnswer)
		r.places[answer] = place
		r.byAnswer = append(r.byAnswer, struct{ right, all float64 }{})
	}
	r.byAnswer[place].right += right
	r.byAnswer[place].all += all
}

// Confidence estimates the chance that an unlabelled conclusion is true.
//
// The labelled ones are no fair sample: a knowledge base knows much about a few
// popular answers, such as one country or one league. So conclusions that share
// an answer weigh only the logarithm of their number, and some unseen misses
// are added. A rule earns confidence by being right about many different answers.
// It never earns more than its plain precision.
func (r *Record) Confidence(misses int) float64 {
	var right, all, plainRight, plainAll float64
	for _, a := range r.byAnswer {
		weight := weightOf(a.all)
		right += weight * a.right / a.all
		all += weight
		plainRight += a.right
		plainAll += a.all
	}
	return min(right/(all+float64(misses)), plainRight/(plainAll+float64(misses)), r.Ceiling())
}

// Ceiling is the most confidence that so few different right answers allow,
// however many the cases: 0.71 for one, 0.83 for two, 0.96 for ten. A rule that
// only ever had one answer to give may just reflect which pages were read.
func (r *Record) Ceiling() float64 {
	var sum, squares float64
	for _, a := range r.byAnswer {
		if a.right > 0 {
			sum, squares = sum+weightOf(a.right), squares+weightOf(a.right)*weightOf(a.right)
		}
	}
	answers := sum * sum / max(squares, 1)
	return answers / (answers + 0.4)
}

// weightOf is what n conclusions with one answer weigh together.
func weightOf(n float64) float64 { return 1 + math.Log(n) }
