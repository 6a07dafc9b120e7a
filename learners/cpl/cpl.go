// Package cpl is the Coupled Pattern Learner (Carlson et al., 2010): it learns
// text patterns such as "mayor of _" and "arg1 flows through arg2".
//
// We depart from the paper in two ways. Patterns are chosen afresh in every
// round, so a bad one can fall. And a name is weighed by the share of its uses
// that the patterns cover, since a frequent name meets any pattern by chance.
package cpl

import (
	"context"
	"math"
	"slices"

	"nell/corpus"
	"nell/kb"
	"nell/learners"
)

const view = "cpl"

// Learner learns patterns for categories and relations.
type Learner struct {
	// SeedPatterns are those of all the categories.
	SeedPatterns []string
}

// View names the learner.
func (*Learner) View() learners.View { return learners.View{Name: view, Family: learners.Usage} }

const (
	// maxPatterns is how many patterns a category keeps.
	maxPatterns = 400
	// unlabelledWeight is how much an unknown name counts against a pattern,
	// relative to a known non-member.
	unlabelledWeight = 0.1
	// A pattern is kept if its precision is this share of the best ones'.
	minRelativePrecision = 0.4
)

// Learn chooses the patterns that the members fill and rival names do not.
func (l *Learner) Learn(ctx context.Context, task *learners.Task) (learners.Model, error) {
	if task.Pairs != nil {
		return learners.LearnPairs(task, l.View(), func(p *corpus.Pairs) *corpus.Matrix { return p.Patterns }), nil
	}
	contexts, err := task.Corpus.Contexts(ctx)
	if err != nil {
		return nil, err
	}
	positives := task.Positives(learners.Usage)
	m := &model{learner: l, Rules: learners.NewRules(task, view, contexts, positives), patterns: task.SeedPatterns, judged: task.Judged(view)}
	m.choose(learners.CountFeatures(contexts, positives, task.Negative.With(task.Rivals), 2, m.judged))
	var hits, chances float64
	for _, name := range corpus.Spread(positives, 1000) {
		h, n := m.cover(name)
		hits, chances = hits+h/math.Sqrt(n+1), chances+n/math.Sqrt(n+1)
	}
	m.typical = hits / (chances + 1)
	return m, m.addSeedPatterns(ctx, task)
}

type model struct {
	*learners.Rules
	learner *Learner
	// typical is the share of a member's contexts that are patterns.
	typical float64

	patterns []string
	judged   map[uint64]bool
	seeded   *learners.Rules
}

func (m *model) choose(counts []learners.Count) {
	rules := make([]learners.Rule, 0, len(counts))
	for _, c := range counts {
		against := float64(c.Negative) + unlabelledWeight*float64(c.Unlabelled) + 2
		rule := learners.Rule{Count: c, Precision: float64(c.Positive) / (float64(c.Positive) + against)}
		if c.Positive > 2 {
			rule.HeldOut = float64(c.Positive-1) / (float64(c.Positive-1) + against)
		}
		if accepted, ok := m.judged[m.Matrix.Key(c.Feature)]; accepted {
			m.ByFeature[c.Feature] = learners.Rule{Count: c, Precision: learners.AcceptedPrecision, HeldOut: learners.AcceptedPrecision}
		} else if !ok && c.Positive > c.Negative {
			rules = append(rules, rule)
		}
	}
	learners.SortRules(rules)
	if len(rules) == 0 {
		return
	}
	floor := minRelativePrecision * rules[min(5, len(rules)-1)].Precision
	for _, rule := range rules {
		if rule.Precision >= floor && len(m.ByFeature) < maxPatterns {
			if rule.HeldOut < floor {
				rule.HeldOut = 0
			}
			m.ByFeature[rule.Feature] = rule
		}
	}
}

func (m *model) addSeedPatterns(ctx context.Context, task *learners.Task) error {
	if len(m.patterns) == 0 {
		return nil
	}
	matches, err := corpus.Derive(task.Corpus, m.learner, func() (*corpus.Matrix, error) {
		return task.Corpus.Matches(ctx, m.learner.SeedPatterns)
	})
	if err != nil {
		return err
	}
	m.seeded = learners.NewRules(task, view, matches, nil)
	for _, pattern := range m.patterns {
		feature, ok := matches.Feature(corpus.Key(pattern))
		if accepted, judged := m.judged[corpus.Key(pattern)]; !ok || judged && !accepted {
			continue
		}
		c := learners.Count{Feature: feature}
		for _, name := range matches.Column(feature) {
			switch {
			case task.Believed.Has(name):
				c.Positive++
			case task.Negative.Has(name):
				c.Negative++
			default:
				c.Unlabelled++
			}
		}
		// A person's pattern starts out trusted, and loses that by its misses.
		m.seeded.ByFeature[feature] = learners.Rule{Count: c, Precision: float64(c.Positive+4) / float64(c.Positive+c.Negative+5)}
	}
	return nil
}

// cover returns how many of a name's contexts are patterns, and how many it
// has. A mention gives about three contexts, which count as one chance.
func (m *model) cover(name int32) (hits, chances float64) {
	for _, e := range m.Matrix.Row(name) {
		chances += math.Sqrt(float64(e.Count))
	}
	var buffer [64]learners.Hit
	for _, hit := range m.Hits(buffer[:0], name) {
		hits += math.Sqrt(float64(hit.Count))
	}
	return hits / 2, chances / 2
}

func (m *model) Propose(yield func(int32)) {
	m.Rules.Propose(0, yield)
	if m.seeded != nil {
		m.seeded.Propose(0, yield)
	}
}

func (m *model) Weigh(name int32) float64 {
	hits, chances := m.cover(name)
	evidence := learners.Clamp(learners.RateEvidence(hits, chances, m.typical), -0.5, 2.5)
	if m.seeded != nil {
		if hits := m.seeded.Hits(nil, name); len(hits) > 0 {
			evidence += 3 * hits[0].Precision * hits[0].Precision
		}
	}
	return min(evidence, 3)
}

func (m *model) Explain(name int32) []kb.Witness {
	if m.seeded != nil {
		if witnesses := m.seeded.Explain(name); len(witnesses) > 0 {
			return witnesses
		}
	}
	return m.Rules.Explain(name)
}

func (m *model) Patterns() []kb.Pattern {
	patterns := m.Rules.Patterns()
	if m.seeded == nil {
		return patterns
	}
	return append(m.seeded.Patterns(), slices.DeleteFunc(patterns, func(p kb.Pattern) bool { return slices.Contains(m.patterns, p.Key) })...)
}

func (m *model) Transfer(ctx context.Context, fresh *learners.Task) (learners.Model, error) {
	contexts, err := fresh.Corpus.Contexts(ctx)
	if err != nil {
		return nil, err
	}
	moved := *m
	moved.Rules = m.Rules.Transfer(contexts)
	return &moved, moved.addSeedPatterns(ctx, fresh)
}
