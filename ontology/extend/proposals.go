package extend

import (
	"context"
	"slices"

	"nell/ontology"
)

// All returns the proposals of both kinds, each kind best first. No two have
// one name, and none has that of a predicate.
func All(ctx context.Context, in Input) (all []Proposal, err error) {
	taken := map[string]bool{}
	for _, propose := range []func(context.Context, Input) ([]Proposal, error){Categories, Relations} {
		proposals, err := propose(ctx, in)
		if err != nil {
			return nil, err
		}
		for _, p := range proposals {
			if key := ontology.Key(p.Name); !taken[key] && Fits(&p, in.Ontology) {
				taken[key], all = true, append(all, p)
			}
		}
	}
	return all, nil
}

// Fits reports whether an ontology has the categories that a proposal builds on,
// and no predicate of its name.
func Fits(p *Proposal, o *ontology.Ontology) bool {
	needed := slices.Concat(p.Parents, p.Overlaps)
	if p.IsRelation() {
		needed = []string{p.Domain, p.Range}
	}
	return !o.Has(p.Name) && !slices.ContainsFunc(needed, func(name string) bool { return o.Category(name) == nil })
}

// Declare adds a proposal to an ontology file. The editor's Result checks it.
func Declare(e *ontology.Editor, p *Proposal) {
	if !p.IsRelation() {
		e.SetCategory(ontology.Category{Name: p.Name, Names: p.Names, Parents: p.Parents, Overlaps: p.Overlaps, Seeds: p.Seeds, Patterns: p.Patterns})
		return
	}
	e.SetRelation(ontology.Relation{
		Name: p.Name, Names: p.Names, Domain: p.Domain, Range: p.Range, Seeds: p.SeedPairs, Patterns: p.Patterns,
		Functional: p.Functional, InverseFunctional: p.InverseFunctional, Symmetric: p.Symmetric,
	})
}

// Identity recognises a proposal when it comes back: under another name, the
// other way round, or with the members that more documents have given it.
type Identity struct {
	proposal  *Proposal
	instances map[[2]string]bool
}

// Identify takes a proposal as it stands.
func Identify(p *Proposal) Identity {
	id := Identity{p, map[[2]string]bool{}}
	for _, instance := range instancesOf(p) {
		id.instances[instance] = true
	}
	return id
}

func instancesOf(p *Proposal) [][2]string {
	instances := slices.Clone(p.Pairs)
	for _, member := range p.Members {
		instances = append(instances, [2]string{member})
	}
	return instances
}

// Matches reports whether p has the same name, the same main wording, or half
// the instances of whichever has fewer.
func (id Identity) Matches(p *Proposal) bool {
	was := id.proposal
	if was.IsRelation() != p.IsRelation() {
		return false
	}
	sameFirst := func(a, b []string) bool { return len(a) > 0 && len(b) > 0 && a[0] == b[0] }
	if ontology.Key(was.Name) == ontology.Key(p.Name) || !p.IsRelation() && sameFirst(was.Names, p.Names) ||
		p.IsRelation() && was.Domain == p.Domain && was.Range == p.Range && sameFirst(was.Patterns, p.Patterns) {
		return true
	}
	instances, shared := instancesOf(p), 0
	for _, instance := range instances {
		if id.instances[instance] || id.instances[[2]string{instance[1], instance[0]}] {
			shared++
		}
	}
	return shared > 0 && 2*shared >= min(len(instances), len(id.instances))
}
