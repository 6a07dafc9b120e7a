package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"nell/daemon"
	"nell/kb"
	"nell/ontology"
	"nell/seeds"
)

// extendCommand takes predicates out of an ontology, and sees what is proposed.
type extendCommand struct {
	Small    bool   `help:"Read only the 14 MB corpus, as a quick check."`
	Builtin  bool   `help:"Also judge the proposals for the built-in ontology's categories."`
	Out      string `help:"Write the top proposals and their evidence to this folder, to label." type:"existingdir" placeholder:"DIR"`
	Taxonomy bool   `default:"true" negatable:"" help:"Also measure the taxonomy."`
	taxonomyPeer
}

const (
	// A proposal matches a gold list at matchPrecision, over minJudged instances.
	matchPrecision, minJudged = 0.8, 10
	// Every removedStride-th category with a gold list is taken out, by alphabet.
	removedStride, removedCategories = 4, 5
)

func (c *extendCommand) Run(shared sharedDir) error {
	patterns := textCorpus
	if c.Small {
		patterns = smallCorpus
	}
	lists, err := readGold(shared)
	if err != nil {
		return err
	}
	world, err := shared.parseWorld()
	if err != nil {
		return err
	}
	return shared.withRead(patterns, func(w workbench) (err error) {
		run := extendRun{c, w, lists, map[string]float64{}}
		if err := run.all(world); err != nil {
			return err
		}
		if c.Taxonomy && !c.Small {
			err = c.measure(context.Background(), shared, w, run.figures)
		}
		return errors.Join(err, printFigures(run.figures))
	})
}

type extendRun struct {
	*extendCommand
	bench   workbench
	lists   *gold
	figures map[string]float64
}

func (r extendRun) all(world *ontology.Ontology) error {
	proposals, err := r.propose(world, nil)
	if err != nil {
		return err
	}
	r.findRelations(world, proposals)
	if err := errors.Join(r.judgeTop("world", "", proposals), r.judgeConcepts()); err != nil {
		return err
	}
	var removed []*ontology.Category
	for i, c := range slices.DeleteFunc(slices.Clone(world.Categories), func(c *ontology.Category) bool { return r.lists.rows[c.Name] == nil }) {
		if i%removedStride == 0 && len(removed) < removedCategories {
			removed = append(removed, c)
		}
	}
	if proposals, err = r.propose(world, removed); err != nil {
		return err
	}
	if r.findCategories(removed, proposals); !r.Builtin {
		return nil
	}
	builtin, err := ontology.Parse(seeds.OntologyName, seeds.Ontology)
	if err != nil {
		return err
	}
	if proposals, err = r.propose(builtin, nil); err != nil {
		return err
	}
	return r.judgeTop("builtin", "builtin_", proposals)
}

// propose learns an ontology without its relations and without some categories.
func (r extendRun) propose(o *ontology.Ontology, removed []*ontology.Category) ([]daemon.Proposal, error) {
	e, err := ontology.NewEditor("ontology.yaml", []byte("categories: {}\n"))
	if err != nil {
		return nil, err
	}
	for _, c := range o.Categories {
		if kept := *c; !slices.Contains(removed, c) {
			kept.Overlaps = slices.DeleteFunc(slices.Clone(c.Overlaps), func(name string) bool { return slices.Contains(removed, o.Category(name)) })
			e.SetCategory(kept)
		}
	}
	err = r.bench.ChangeOntology(func([]byte) ([]byte, error) {
		text, _, err := e.Result()
		return text, err
	}, nil)
	if err == nil {
		err = r.bench.learn(daemon.LearnOptions{})
	}
	if err != nil {
		return nil, err
	}
	return r.bench.Proposals()
}

// match is how a proposal's instances fare against one gold list.
type match struct {
	proposal      string
	right, judged int
}

func (m match) precision() float64 { return float64(m.right) / float64(max(1, m.judged)) }
func (m match) holds() bool        { return m.judged >= minJudged && m.precision() >= matchPrecision }

func (m *match) add(right, known bool) {
	if known {
		if m.judged++; right {
			m.right++
		}
	}
}

// betterMatch puts first those that hold, in their own order, and then the one
// with most right.
func betterMatch(a, b match) int {
	if a.holds() || b.holds() {
		return countOf(b.holds()) - countOf(a.holds())
	}
	return b.right - a.right
}

func (r extendRun) report(key, predicate string, m match, found bool) {
	fmt.Printf("%-26s %-44s %4d judged  %.2f  %s\n", predicate, m.proposal, m.judged, m.precision(), map[bool]string{true: "found", false: "missed"}[found])
	if r.figures[key] += 0; found {
		r.figures[key]++
	}
}

// findRelations lets a proposal match one relation only, since capitals are also
// cities in countries. The relation with fewer matches chooses first.
func (r extendRun) findRelations(world *ontology.Ontology, proposals []daemon.Proposal) {
	matches, holding := map[*ontology.Relation][]match{}, map[*ontology.Relation]int{}
	for _, relation := range world.Relations {
		for _, p := range proposals {
			for side, types := range [][2]string{{p.Domain, p.Range}, {p.Range, p.Domain}} {
				m := match{proposal: p.Name}
				for i := 0; i < len(p.Pairs) && types == [2]string{relation.Domain, relation.Range}; i++ {
					m.add(r.lists.judge(kb.Fact{Subject: kb.Entity{Name: p.Pairs[i][side]}, Predicate: relation.Name, Object: kb.Value{Name: p.Pairs[i][1-side]}}))
				}
				if matches[relation] = append(matches[relation], m); m.holds() {
					holding[relation]++
				}
			}
		}
	}
	taken := map[string]bool{}
	for _, relation := range slices.SortedStableFunc(slices.Values(world.Relations), func(a, b *ontology.Relation) int { return holding[a] - holding[b] }) {
		free := slices.DeleteFunc(matches[relation], func(m match) bool { return taken[m.proposal] || m.judged == 0 })
		best := slices.MinFunc(append(free, match{}), betterMatch)
		taken[best.proposal] = best.holds()
		r.report("relations_rediscovered", relation.Name, best, best.holds())
	}
}

// findCategories prefers a proposal that has the category's name or class noun.
// It counts as found whatever its precision, which categories_matched does not.
func (r extendRun) findCategories(removed []*ontology.Category, proposals []daemon.Proposal) {
	r.figures["categories_matched"] = 0
	for _, c := range removed {
		var named, all []match
		for _, p := range proposals {
			m := match{proposal: p.Name}
			for _, member := range p.Members {
				m.add(r.lists.judge(kb.Fact{Subject: kb.Entity{Name: member}, Predicate: kb.IsA, Object: kb.Value{Kind: kb.KindCategory, Name: c.Name}}))
			}
			if all = append(all, m); p.Name == c.Name || len(p.Members) > 0 && len(p.Names) > 0 && slices.Contains(c.Names, p.Names[0]) {
				named = append(named, m)
			}
		}
		if len(named) > 0 {
			all = named
		}
		best := slices.MinFunc(append(all, match{}), betterMatch)
		if r.report("categories_rediscovered", c.Name, best, best.holds() || len(named) > 0); best.holds() {
			r.figures["categories_matched"]++
		}
	}
}
