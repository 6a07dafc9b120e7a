package inference

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"nell/inference/graph"
	"nell/inference/horn"
	"nell/inference/pra"
	"nell/internal/linear"
)

const (
	// A chain of more than three facts is hard to audit, and seldom certain.
	longestChain = 3
	// A source keeps its likeliest newCandidates answers, beside those it has.
	newCandidates = 12
	// acceptedConfidence is that of a rule that a person accepted.
	acceptedConfidence = 0.99
)

// study learns and applies the rules of one relation, in one direction.
type study struct {
	k       *Knowledge
	g       *graph.Graph
	rulings rulings
	head    graph.Label
	judge   horn.Judge
	walker  *pra.Walker
	budget  int

	paths      []pra.Path
	trie       *pra.Trie
	chains     []chain
	constants  map[graph.Fan][]horn.Learned // by body
	candidates [][]candidate                // by source
	regression *linear.Model                // nil if there were too few examples
	ceiling    float64                      // of the regression's probabilities

	reached *graph.Tally[graph.Node, float32]
	found   *graph.Tally[graph.Node, candidate]
}

// chain is a rule without constants.
type chain struct {
	horn.Learned
	path   int // in study.paths
	record horn.Record
	// rough is its precision on a sample, which is known before Confidence is.
	rough float32
}

// candidate is a conclusion, with the rules that draw it.
type candidate struct {
	source, answer graph.Node
	firings        []firing
	constant       *horn.Learned // the best with constants, if any
	rough          float32
}

// firing says that a chain's walks reach a candidate, and how probably.
type firing struct {
	chain       int32
	probability float32
}

func newStudy(k *Knowledge, rulings rulings, head graph.Label, judge horn.Judge, budget int) *study {
	g := rulings.g
	return &study{
		k: k, g: g, rulings: rulings, head: head, judge: judge, walker: pra.NewWalker(g), budget: budget,
		constants: map[graph.Fan][]horn.Learned{},
		reached:   graph.NewTally[graph.Node, float32](g.Nodes()),
		found:     graph.NewTally[graph.Node, candidate](g.Nodes()),
	}
}

func (s *study) isLink(l graph.Label) bool { return l/2 != graph.IsA && s.g.Relation(l).PremiseOnly }

// singleAnswer reports whether a source with one answer is unlikely to have another.
func (s *study) singleAnswer() bool { return s.g.Functionality(s.head) >= horn.MostlyFunctional }

// links counts a path's steps through the text.
func (s *study) links(path pra.Path) (n int) {
	for _, l := range path {
		if s.isLink(l) {
			n++
		}
	}
	return n
}

// unusable reports whether a path is no sound reason, however well it fits the known facts.
func (s *study) unusable(path pra.Path) bool {
	switch {
	case len(path) == 1 && s.isLink(path[0]):
		// It is a reader's pattern, and the known facts were read through it.
		return true
	case len(path) > 2 && s.links(path) > 1:
		// Among so many such paths, some fit by chance.
		return true
	case path[0] == s.head && s.singleAnswer():
		// The sources that need an answer cannot take the first step.
		return true
	case len(path) == 3 && path[1] == s.g.Inverse(path[0]) && path[2] == s.head && !s.isLink(path[0]):
		// It copies the answer of the source's fellows, which the rules with
		// constants do while allowing for bias.
		return true
	}
	return s.rulings.bars(s.head, path)
}

// findRules chooses the rules to try, with about half the budget.
func (s *study) findRules(examples []graph.Query) {
	found := pra.NewFinder(s.g).Find(examples, longestChain, 400, s.budget/16, s.unusable)
	features, _ := s.walker.Select(found, examples, pra.Selection{
		Paths: 120, Walks: 1500, Budget: s.budget / 4, Typed: true,
	})
	for _, f := range features {
		s.addChain(horn.Chain(s.head, f.Path)).rough = f.Precision()
	}
	for _, rule := range s.judge.Refine(s.walker, s.paths, s.sources(true), s.budget/10) {
		if !s.rulings.rejects(rule) {
			s.addChain(rule)
		}
	}
	for _, rule := range s.judge.Constants(ruleFloor) {
		if c, _ := rule.Constant(s.g); !s.rulings.rejected[c] {
			s.constants[c.Group] = append(s.constants[c.Group], rule)
		}
	}
	for _, rule := range s.rulings.accepted[s.head] {
		if c, ok := rule.Constant(s.g); ok {
			others := slices.DeleteFunc(s.constants[c.Group], func(r horn.Learned) bool { return r.Answer == c.Answer })
			s.constants[c.Group] = append(others, horn.Learned{Rule: rule, Counts: s.judge.Count(c), Confidence: acceptedConfidence, Reach: 1, Accepted: true})
		} else {
			c := s.addChain(rule)
			c.Accepted, c.rough = true, acceptedConfidence
		}
	}
	s.trie = pra.NewTrie(s.paths)
}

// addChain returns the chain of a rule, which it adds if it is new.
func (s *study) addChain(rule horn.Rule) *chain {
	path := slices.IndexFunc(s.paths, func(p pra.Path) bool { return slices.Equal(p, rule.Path) })
	if path < 0 {
		path, s.paths = len(s.paths), append(s.paths, rule.Path)
	}
	i := slices.IndexFunc(s.chains, func(c chain) bool {
		return c.path == path && c.Category == rule.Category && (c.Category == graph.None || c.At == rule.At)
	})
	if i < 0 {
		i, s.chains = len(s.chains), append(s.chains, chain{Learned: horn.Learned{Rule: rule}, path: path})
	}
	return &s.chains[i]
}

// sources lists the nodes that have an answer, or else those that may have
// one, in a random order, so that a budget that ends leaves a fair sample.
func (s *study) sources(answered bool) []graph.Node {
	nodes := slices.DeleteFunc(s.g.Sources(s.head), func(n graph.Node) bool { return (s.g.Fan(n, s.head) != graph.NoFan) != answered })
	if !answered {
		nodes = slices.DeleteFunc(nodes, s.g.Outsiders(s.head))
	}
	random := rand.New(rand.NewPCG(uint64(len(nodes)), 3))
	random.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	return nodes
}

// fireRules counts each chain's conclusions and keeps the likely ones.
func (s *study) fireRules(ctx context.Context) {
	start := s.walker.Work
	// fireSome returns how many sources each one that it visited stands for.
	fireSome := func(sources []graph.Node, budget int) float64 {
		n := 0
		for ; n < len(sources) && s.walker.Work-start <= budget && ctx.Err() == nil; n++ {
			s.fire(sources[n])
		}
		return float64(len(sources)) / float64(max(n, 1))
	}
	answered, unanswered := fireSome(s.sources(true), s.budget/4), fireSome(s.sources(false), s.budget)
	for i := range s.chains {
		c := &s.chains[i]
		c.Counts, c.Confidence, c.Reach = c.record.Counts, acceptedConfidence, 1
		if !c.Accepted {
			c.Reach = s.judge.Reach(c.Rule, answered*float64(c.Counts[horn.Positive]), unanswered*float64(c.Counts[horn.Unlabelled]))
			// A phrase was picked from hundreds, so each costs a further unseen miss.
			c.Confidence = c.record.Confidence(1+s.links(c.Path)) * c.Reach
		}
	}
}

func (s *study) fire(source graph.Node) {
	g := s.g
	s.walker.Walk(s.trie, graph.Query{Source: source, Label: s.head, Hidden: graph.None})
	s.found.Clear()
	kind := g.Value(g.Targets(g.FansWith(s.head)[0])[0]).Kind
	for i := range s.chains {
		c := &s.chains[i]
		s.reached.Clear()
		s.eachWalk(c, func(a pra.Arrival) { *s.reached.At(a.Node) += a.Probability })
		for j, answer := range s.reached.Keys {
			if g.Value(answer).Kind != kind || !g.Typed(s.head, answer) {
				continue
			}
			c.record.Add(answer, s.judge.Truth(source, answer))
			found, probability := s.found.At(answer), s.reached.Values[j]
			found.firings = append(found.firings, firing{int32(i), probability})
			found.rough += c.rough * (c.rough + probability)
		}
		s.walker.Work += 4 * len(s.reached.Keys)
	}
	for _, group := range g.Groups(source) {
		for i := range s.constants[group] {
			if rule := &s.constants[group][i]; rule.Answer != source {
				if found := s.found.At(rule.Answer); found.constant == nil || rule.Confidence > found.constant.Confidence {
					found.constant = rule
					found.rough += float32(rule.Confidence)
				}
			}
		}
	}
	all := s.found.Values
	for i := range all {
		all[i].source, all[i].answer = source, s.found.Keys[i]
	}
	slices.SortFunc(all, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.rough, a.rough), cmp.Compare(a.answer, b.answer))
	})
	keep := newCandidates + len(g.Follow(source, s.head))
	for keep < len(all) && all[keep].rough >= ruleFloor*ruleFloor && !s.singleAnswer() {
		keep++
	}
	if len(all) > 0 {
		s.candidates = append(s.candidates, slices.Clone(all[:min(keep, len(all))]))
	}
}

// eachWalk visits the walks from the current source that ground a chain.
func (s *study) eachWalk(c *chain, visit func(pra.Arrival)) {
	var room [pra.MaxLength + 1]graph.Node
	for _, a := range s.walker.Walks(c.path) {
		if c.Category == graph.None || c.Holds(s.g, s.walker.Trail(room[:0], a)) {
			visit(a)
		}
	}
}
