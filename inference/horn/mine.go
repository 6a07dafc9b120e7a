package horn

import (
	"cmp"
	"slices"

	"nell/inference/graph"
)

// Learned is a rule with its counts.
type Learned struct {
	Rule
	Counts     Counts
	Confidence float64
	// Reach, up to 1, is a factor of Confidence: see Judge.Reach.
	Reach float64
	// Accepted says that a person vouches for it.
	Accepted bool
}

// Judge says what a graph knows of the conclusions of one head.
type Judge struct {
	g    *graph.Graph
	head graph.Label
	// oneToOne makes an answer that has another source a negative too. Without
	// it, whoever works for a company would seem to be its chief.
	oneToOne bool
	rejected map[graph.Query]bool
}

// MostlyFunctional is the Functionality from which a second answer is a surprise.
const MostlyFunctional = 0.8

// NewJudge makes the judge of a head. The rejected edges are known to be wrong.
func NewJudge(g *graph.Graph, head graph.Label, rejected map[graph.Query]bool) Judge {
	return Judge{g, head, g.Functionality(g.Inverse(head)) >= MostlyFunctional, rejected}
}

// Truth judges a conclusion.
func (j Judge) Truth(source, answer graph.Node) Truth {
	known := j.g.Follow(source, j.head)
	if _, ok := slices.BinarySearch(known, answer); ok {
		return Positive
	}
	if len(known) > 0 || j.oneToOne && j.g.Fan(answer, j.g.Inverse(j.head)) != graph.NoFan ||
		j.rejected[graph.Query{Source: source, Label: j.head, Hidden: answer}] {
		return Negative
	}
	return Unlabelled
}

// Reach discounts a rule that concludes far more than is known. Counts test a
// rule only on sources that have an answer, and cannot show that the others have
// none: every known goalkeeper of a team plays for it. So the graph is assumed
// to know a fifth of a rule's true conclusions; half, if the rule only renames
// one fact; and two thirds, if the head's category admits anything.
func (j Judge) Reach(r Rule, positive, unlabelled float64) float64 {
	recall := 0.2
	if !j.g.Narrow(j.head) {
		recall = 2.0 / 3
	} else if len(r.Path) == 1 && r.Via == graph.None {
		recall = 0.5
	}
	return min(1, positive/max(1, positive+unlabelled)/recall)
}

// Count counts the conclusions of a rule with constants.
func (j Judge) Count(c Constant) (counts Counts) {
	for _, member := range j.g.Targets(c.Group) {
		if member != c.Answer && j.g.Typed(j.g.Inverse(j.head), member) {
			counts[j.Truth(member, c.Answer)]++
		}
	}
	return counts
}

// minConstantSupport is the fewest known facts behind a rule with constants.
const minConstantSupport = 3

// Constants learns the rules that conclude a constant from one fact with a
// constant, and have a confidence of at least floor.
//
// Such a rule has a single answer, so its own counts cannot reveal a bias: if
// the only basketball league read about is the NBA, "a basketball team plays in
// the NBA" is never seen to fail. It is therefore trusted no further than its
// family, all the rules with the same two relations. Across sports, the sport
// does not settle the league; across leagues, the league does settle the sport.
func (j Judge) Constants(floor float64) []Learned {
	g := j.g
	groups := graph.NewTally[graph.Fan, int](g.Fans())
	for _, fan := range g.FansWith(j.head) {
		for _, group := range g.Groups(g.SourceOf(fan)) {
			*groups.At(group)++
		}
	}
	answers := graph.NewTally[graph.Node, int](g.Nodes())
	families := make([]Record, g.Labels())
	var found []Constant
	for i, group := range groups.Keys {
		labelled, body := groups.Values[i], g.Inverse(g.LabelOf(group))
		if labelled < 2 || body == j.head {
			continue
		}
		answers.Clear()
		for _, member := range g.Targets(group) {
			for _, answer := range g.Follow(member, j.head) {
				*answers.At(answer)++
			}
		}
		most := slices.Max(answers.Values)
		top := answers.Keys[slices.Index(answers.Values, most)]
		// One member chose the answer, so only the others test it.
		families[body].note(top, float64(most-1), float64(labelled-1))
		for k, answer := range answers.Keys {
			// A rule whose constants are the same is a case of a chain.
			if n := answers.Values[k]; n >= minConstantSupport && float64(n) >= floor*float64(labelled+1) && answer != g.SourceOf(group) {
				found = append(found, Constant{j.head, answer, group})
			}
		}
	}
	ofFamily := make([]float64, len(families))
	for l := range families {
		ofFamily[l] = families[l].Confidence(1)
	}
	var rules []Learned
	for _, c := range found {
		r := Learned{Rule: c.Rule(g), Counts: j.Count(c)}
		// The family stands in for two more cases, half a miss is added, and the family caps the result.
		family := ofFamily[r.Path[0]]
		r.Confidence = min(family, (float64(r.Counts[Positive]-1)+2*family)/(float64(r.Counts.Labelled())+1.5))
		r.Reach = j.Reach(r.Rule, float64(r.Counts[Positive]), float64(r.Counts[Unlabelled]))
		if r.Confidence *= r.Reach; r.Confidence >= floor {
			rules = append(rules, r)
		}
	}
	slices.SortStableFunc(rules, func(a, b Learned) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return rules
}
