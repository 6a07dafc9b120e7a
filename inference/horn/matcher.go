package horn

import (
	"math"

	"nell/inference/graph"
)

// Budgets of one query, in edges.
const (
	groupBudget  = 400
	sourceBudget = 12000
	answerBudget = 8000
	spreadBudget = 12000
)

// unseenMisses is added to the instances of a body when ranking, so that a rule
// that was right once out of once stays weak.
const unseenMisses = 4

// Support sums up the rules that fire for one candidate.
type Support struct {
	// Top holds the three highest precisions, and Sum the sum of all.
	Top   [3]float32
	Sum   float32
	Rules int32
	// Best identifies the rule of Top[0].
	Best int32
}

// Add notes that a rule fired.
func (s *Support) Add(rule int32, precision float32) {
	s.Sum += precision
	s.Rules++
	switch {
	case precision <= s.Top[2]:
	case precision <= s.Top[1]:
		s.Top[2] = precision
	case precision <= s.Top[0]:
		s.Top[2], s.Top[1] = s.Top[1], precision
	default:
		s.Top, s.Best = [3]float32{precision, s.Top[0], s.Top[1]}, rule
	}
}

// Constant identifies a rule with constants: from every member of Group, Head
// leads to Answer.
type Constant struct {
	Head   graph.Label
	Answer graph.Node
	Group  graph.Fan
}

// Matcher applies the rules with constants that bear on one query. A graph has
// millions of such rules, so none is stored: the few that matter are counted
// when asked for, without the query's source or its hidden edge. A Matcher
// serves one goroutine, and its results are good until the next call of Match.
type Matcher struct {
	// BySource holds the rules of the form "what is like the source has this
	// answer", and ByAnswer those of the form "what is like this candidate is an
	// answer for the source". Best is the graph.Fan of the rule's body.
	BySource, ByAnswer *graph.Tally[graph.Node, Support]
	// Votes sums, for each candidate, the likeness to the source of the nodes
	// that have it as an answer. Unlike a single rule, it favours nodes that
	// share many properties with the source at once.
	Votes *graph.Tally[graph.Node, float32]
	// Roles holds, for each label, the share of the source's answers that have it.
	Roles *graph.Tally[graph.Label, float32]

	g        *graph.Graph
	rejected map[Constant]bool
	head     graph.Label
	answers  []graph.Fan // by node: its fan under head
	counts   *graph.Tally[graph.Node, float32]
	likeness *graph.Tally[graph.Node, float32]
	groups   *graph.Tally[graph.Fan, float32]
}

// NewMatcher makes a matcher that never fires a rejected rule.
func NewMatcher(g *graph.Graph, rejected map[Constant]bool) *Matcher {
	m := &Matcher{
		BySource: graph.NewTally[graph.Node, Support](g.Nodes()),
		ByAnswer: graph.NewTally[graph.Node, Support](g.Nodes()),
		Votes:    graph.NewTally[graph.Node, float32](g.Nodes()),
		Roles:    graph.NewTally[graph.Label, float32](g.Labels()),
		g:        g,
		rejected: rejected,
		head:     -1,
		answers:  make([]graph.Fan, g.Nodes()),
		counts:   graph.NewTally[graph.Node, float32](g.Nodes()),
		likeness: graph.NewTally[graph.Node, float32](g.Nodes()),
		groups:   graph.NewTally[graph.Fan, float32](g.Fans()),
	}
	for n := range m.answers {
		m.answers[n] = graph.NoFan
	}
	return m
}

// Match fires the rules for a query.
func (m *Matcher) Match(q graph.Query) {
	if m.head != q.Label {
		if m.head >= 0 {
			for _, fan := range m.g.FansWith(m.head) {
				m.answers[m.g.SourceOf(fan)] = graph.NoFan
			}
		}
		m.head = q.Label
		for _, fan := range m.g.FansWith(m.head) {
			m.answers[m.g.SourceOf(fan)] = fan
		}
	}
	m.matchSource(q)
	m.vote()
	m.matchAnswers(q)
}

// scatter visits each index below n once, in an order that spreads any prefix
// over the whole range, so that stopping early samples fairly. It relies on
// the multiplier being a prime above any n.
func scatter(i, n int) int { return int(uint64(i) * 2654435761 % uint64(n)) }

func (m *Matcher) matchSource(q graph.Query) {
	g := m.g
	m.BySource.Clear()
	m.likeness.Clear()
	groups, ends := g.Groups(q.Source), g.Neighbours(q.Source)
	for i, work := 0, 0; i < len(groups) && work < sourceBudget; i++ {
		at := scatter(i, len(groups))
		group := groups[at]
		if ends[at] == q.Hidden && g.LabelOf(group) == g.Inverse(q.Label) {
			continue
		}
		members := g.Targets(group)
		weight := 1 / float32(math.Sqrt(float64(len(members))))
		m.counts.Clear()
		labelled, spent := 0, 0
		for j := 0; j < len(members) && spent < groupBudget; j++ {
			member := members[scatter(j, len(members))]
			spent++
			if member == q.Source || m.answers[member] == graph.NoFan {
				continue
			}
			labelled++
			*m.likeness.At(member) += weight
			answers := g.Targets(m.answers[member])
			spent += len(answers) / 4
			for _, answer := range answers {
				*m.counts.At(answer)++
			}
		}
		work += spent
		for j, answer := range m.counts.Keys {
			if len(m.rejected) == 0 || !m.rejected[Constant{q.Label, answer, group}] {
				m.BySource.At(answer).Add(int32(group), m.counts.Values[j]/float32(labelled+unseenMisses))
			}
		}
	}
}

func (m *Matcher) vote() {
	m.Votes.Clear()
	total := float32(0)
	for _, likeness := range m.likeness.Values {
		total += likeness * likeness * likeness
	}
	for i, likeness := range m.likeness.Values {
		if weight := likeness * likeness * likeness / total; weight > 1e-4 {
			for _, answer := range m.g.Targets(m.answers[m.likeness.Keys[i]]) {
				*m.Votes.At(answer) += weight
			}
		}
	}
}

func (m *Matcher) matchAnswers(q graph.Query) {
	g := m.g
	m.ByAnswer.Clear()
	m.Roles.Clear()
	m.groups.Clear()
	answers, sampled, passed := g.Follow(q.Source, q.Label), 0, 0
	for work := 0; passed < len(answers) && work < answerBudget; passed++ {
		answer := answers[scatter(passed, len(answers))]
		if answer == q.Hidden {
			continue
		}
		sampled++
		for _, group := range g.Groups(answer) {
			*m.groups.At(group)++
		}
		for fan, end := g.FansOf(answer); fan < end; fan++ {
			*m.Roles.At(g.LabelOf(fan))++
		}
		work += len(g.Groups(answer))
	}
	for i := range m.Roles.Values {
		m.Roles.Values[i] /= float32(sampled)
	}

	// The most precise rules fire, as far down as the budget reaches.
	const grades = 64
	grade := func(precision float32) int { return min(grades-1, int(0x3f800000-math.Float32bits(precision))>>21) }
	var cost [grades]int
	for i, group := range m.groups.Keys {
		count, size := m.groups.Values[i], float32(g.Size(group))
		if count == size || group == m.answers[q.Source] || size > spreadBudget {
			m.groups.Values[i] = 0 // its members are all answers already, or are past the budget by themselves
			continue
		}
		// A group seen once in a sample is more likely rare than typical.
		count = min(size, 1+(count-1)*float32(len(answers))/float32(passed))
		m.groups.Values[i] = count / (size + unseenMisses)
		cost[grade(m.groups.Values[i])] += int(size)
	}
	last := 0
	for spent := 0; last < grades && spent < spreadBudget; last++ {
		spent += cost[last]
	}
	back := g.Inverse(q.Label)
	for i, group := range m.groups.Keys {
		precision := m.groups.Values[i]
		if precision == 0 || grade(precision) >= last || len(m.rejected) > 0 && m.rejected[Constant{back, q.Source, group}] {
			continue
		}
		for _, member := range g.Targets(group) {
			m.ByAnswer.At(member).Add(int32(group), precision)
		}
	}
}
