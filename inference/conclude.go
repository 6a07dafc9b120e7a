package inference

import (
	"cmp"
	"maps"
	"slices"

	"nell/inference/graph"
	"nell/inference/horn"
	"nell/inference/pra"
	"nell/internal/linear"
	"nell/kb"
)

const (
	// maxLift is how far, in log odds, the regression may go above the best rule.
	// A walk is often certain only because the graph knows one way to go: where
	// one state of a country is known, every known city lies in it.
	maxLift = 1.1
	// missingOdds are those that a source with answers lacks a given true one. Its
	// other candidates are the very cases that counted against their rules, so
	// they are true only as far as the gaps in the graph explain them.
	missingOdds = 1.0 / 19
	// unnoticedAnswers is how many true answers a source may have without one being
	// known. Where the rules give it many more, it more likely has none.
	unnoticedAnswers = 1.5
	// citedPaths is how many paths a proposal shows beside its best rule.
	citedPaths = 2
	// listedConstants limits a relation's rules with constants that no proposal cites.
	listedConstants = 50
	// Below confidentProposal a relation makes at most doubtfulProposals, for review.
	confidentProposal = 0.8
	doubtfulProposals = 300
)

// estimate is how probable a candidate is, and by which view.
type estimate struct {
	confidence float64
	// rule is the most confident one that draws it, and chain that rule's chain, if any.
	rule  *horn.Learned
	chain *chain
	// paths is the regression's probability, or 0 without one.
	paths float64
}

// estimates weighs the candidates of one source. Rules never add up: a
// candidate has the confidence of its best one, or else that of the regression,
// which is trained on all paths at once and so discounts those that repeat others.
func (s *study) estimates(rivals []candidate) []estimate {
	estimates, vectors := make([]estimate, len(rivals)), s.features(rivals)
	odds := 1.0
	for i, c := range rivals {
		e := &estimates[i]
		e.rule = c.constant
		for _, f := range c.firings {
			if chain := &s.chains[f.chain]; e.rule == nil || chain.Confidence > e.rule.Confidence {
				e.rule, e.chain = &chain.Learned, chain
			}
		}
		e.confidence = e.rule.Confidence
		if s.regression != nil && len(c.firings) > 0 {
			e.paths = linear.Sigmoid(min(s.regression.Margin(vectors[i]), linear.Logit(e.rule.Confidence)+maxLift))
			e.paths = min(e.paths, s.ceiling, acceptedConfidence) * e.rule.Reach
			if e.chain != nil && !e.rule.Accepted {
				e.confidence = e.paths
			} else {
				e.confidence = max(e.confidence, e.paths)
			}
		}
		odds += e.confidence / (1 - e.confidence)
	}
	if s.singleAnswer() {
		// The candidates exclude each other.
		for i := range estimates {
			e := &estimates[i]
			e.confidence = e.confidence / (1 - e.confidence) / odds
		}
	}
	return estimates
}

// conclude turns the likely candidates into proposals, the likeliest first.
func (s *study) conclude() (out Conclusions) {
	type likely struct {
		candidate
		estimate
	}
	var all []likely
	for _, rivals := range s.candidates {
		answered := s.g.Fan(rivals[0].source, s.head) != graph.NoFan
		if answered && s.singleAnswer() {
			continue
		}
		estimates, expected := s.estimates(rivals), 0.0
		for _, e := range estimates {
			expected += e.confidence * e.confidence
		}
		for i, e := range estimates {
			if answered && !e.rule.Accepted {
				e.confidence = min(e.confidence, missingOdds*e.confidence/(1-e.confidence))
			} else if !e.rule.Accepted {
				e.confidence *= min(1, unnoticedAnswers/expected)
			}
			if c := rivals[i]; e.confidence >= proposalFloor && !s.g.Has(c.source, s.head, c.answer) {
				all = append(all, likely{c, e})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b likely) int { return cmp.Compare(b.confidence, a.confidence) })
	cited, proposed, doubtful := map[string]kb.Pattern{}, map[kb.Fact]bool{}, 0
	for _, l := range all {
		if l.confidence < confidentProposal {
			if doubtful++; doubtful > doubtfulProposals {
				break
			}
		}
		// A symmetric fact is concluded from both its ends.
		if fact := s.g.Fact(l.source, s.head, l.answer); !proposed[fact] {
			proposed[fact] = true
			out.Proposals = append(out.Proposals, s.belief(l.candidate, l.estimate, cited))
		}
	}
	out.Rules = s.patterns(cited)
	return out
}

// expect fills the slots of a functional head. A slot holds only a name, so
// where several of its senses have an answer, it expects none.
func (s *study) expect() Expectations {
	expected, disputed := Expectations{}, map[Slot]bool{}
	for _, rivals := range s.candidates {
		slot := Slot{Relation: s.g.Relation(s.head).Name, Subject: s.g.Value(rivals[0].source).Name}
		if s.head.Backward() {
			slot.Subject, slot.Object = "", slot.Subject
		}
		for i, e := range s.estimates(rivals) {
			if e.confidence >= expectationFloor {
				_, disputed[slot] = expected[slot]
				expected[slot] = Expectation{s.g.Value(rivals[i].answer).Name, e.confidence}
			}
		}
	}
	maps.DeleteFunc(expected, func(slot Slot, _ Expectation) bool { return disputed[slot] })
	return expected
}

// belief explains a candidate, and adds the rules that it cites to cited.
func (s *study) belief(c candidate, e estimate, cited map[string]kb.Pattern) kb.Belief {
	s.walker.Walk(s.trie, graph.Query{Source: c.source, Label: s.head, Hidden: graph.None})
	cite := func(rule *horn.Learned, chain *chain) []kb.Witness {
		trail := []graph.Node{c.source, rule.Via}
		if chain != nil {
			var best pra.Arrival
			s.eachWalk(chain, func(a pra.Arrival) {
				if a.Node == c.answer && a.Probability > best.Probability {
					best = a
				}
			})
			trail = s.walker.Trail(nil, best)
		}
		p := s.pattern(*rule)
		cited[p.Key] = p
		return s.k.witnesses(s.g, p.Key, rule.Premises(s.g, trail))
	}
	b := kb.Belief{
		Fact: s.g.Fact(c.source, s.head, c.answer), Origin: kb.OriginInferred, Confidence: linear.Round(e.confidence),
		Evidence: []kb.Evidence{{View: ViewHorn, Score: linear.Round(e.rule.Confidence), Share: 1, Witnesses: cite(e.rule, e.chain)}},
	}
	if e.paths == 0 {
		return b
	}
	weight := func(f firing) float64 {
		return s.chains[f.chain].Confidence + float64(s.regression.Weights[summaries+f.chain]*walkFeature(f))/4
	}
	firings := slices.SortedStableFunc(slices.Values(c.firings), func(a, b firing) int { return cmp.Compare(weight(b), weight(a)) })
	if len(firings) > 1 {
		firings = slices.DeleteFunc(firings, func(f firing) bool { return &s.chains[f.chain] == e.chain })
	}
	paths := kb.Evidence{View: ViewPRA, Score: linear.Round(e.paths), Share: linear.Round(e.paths / (e.paths + e.rule.Confidence))}
	for _, f := range firings[:min(citedPaths, len(firings))] {
		chain := &s.chains[f.chain]
		paths.Witnesses = append(paths.Witnesses, cite(&chain.Learned, chain)...)
	}
	b.Evidence[0].Share = linear.Round(1 - paths.Share)
	b.Evidence = append(b.Evidence, paths)
	return b
}

func (s *study) pattern(r horn.Learned) kb.Pattern {
	return kb.Pattern{
		Predicate: s.g.Relation(s.head).Name, View: ViewHorn, Key: r.Clause(s.g).String(), Precision: linear.Round(r.Confidence),
		Positive: r.Counts[horn.Positive], Negative: r.Counts[horn.Negative], Unlabelled: r.Counts[horn.Unlabelled],
	}
}

// patterns lists the cited rules and the best of the others, best first.
func (s *study) patterns(cited map[string]kb.Pattern) []kb.Pattern {
	var confident []horn.Learned
	for _, c := range s.chains {
		if c.Confidence >= ruleFloor {
			confident = append(confident, c.Learned)
		}
	}
	var constants []horn.Learned
	for _, body := range slices.Sorted(maps.Keys(s.constants)) {
		constants = append(constants, s.constants[body]...)
	}
	slices.SortStableFunc(constants, func(a, b horn.Learned) int {
		return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), b.Counts[horn.Positive]-a.Counts[horn.Positive])
	})
	for _, r := range append(confident, constants[:min(listedConstants, len(constants))]...) {
		p := s.pattern(r)
		cited[p.Key] = p
	}
	return slices.SortedFunc(maps.Values(cited), func(a, b kb.Pattern) int {
		return cmp.Or(cmp.Compare(b.Precision, a.Precision), b.Positive-a.Positive, cmp.Compare(a.Key, b.Key))
	})
}
