package engine

import (
	"cmp"
	"context"
	"slices"

	"nell/corpus"
	"nell/integrator"
	"nell/internal/parallel"
	"nell/kb"
	"nell/ontology"
)

// sense is one meaning of a name: some categories that can hold together.
type sense struct {
	id         string
	categories []int
}

// senses holds the meanings of every believed name.
type senses map[corpus.Name][]sense

// findSenses parts each name's categories into senses. The first sense has the
// empty id and a further one that of its category, unless Input.Senses has
// fixed an id already.
func (p *Pass) findSenses() senses {
	o := p.in.Ontology
	var beliefs []*integrator.Candidate
	for _, pr := range p.categories {
		for i := range pr.candidates {
			if c := &pr.candidates[i]; c.Believed() {
				beliefs = append(beliefs, c)
			}
		}
	}
	slices.SortStableFunc(beliefs, func(a, b *integrator.Candidate) int {
		return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(b.Odds, a.Odds))
	})
	frozen := map[string][]kb.Fact{}
	for _, f := range p.in.Senses {
		frozen[f.Subject.Name] = append(frozen[f.Subject.Name], f)
	}
	all := senses{}
	for _, c := range beliefs {
		category, known := int(c.Predicate), all[c.Subject]
		if i := all.compatible(p, c.Subject, category); i >= 0 {
			known[i].categories = append(known[i].categories, category)
			continue
		}
		// The empty id stays with the sense that has it, even once that has gone
		// while another remains.
		id, old := "", frozen[p.names.text(c.Subject)]
		taken := func(s sense) bool { return s.id == id }
		fits := slices.IndexFunc(old, func(f kb.Fact) bool {
			was := o.Category(f.Object.Name)
			return was != nil && !o.Exclusive(was.Index, category)
		})
		if fits >= 0 {
			id = old[fits].Subject.Sense
		}
		if slices.ContainsFunc(known, taken) || fits < 0 && slices.ContainsFunc(old, func(f kb.Fact) bool { return p.stillHolds(f, c.Subject) }) {
			id = o.Categories[category].Name
		}
		all[c.Subject] = append(known, sense{id, []int{category}})
	}
	return all
}

func (p *Pass) stillHolds(f kb.Fact, name corpus.Name) bool {
	c := p.in.Ontology.Category(f.Object.Name)
	return c != nil && f.Subject.Sense == "" && p.members[c.Index].Has(name)
}

// compatible returns the sense of a name that can be of a category, or -1.
func (s senses) compatible(p *Pass, name corpus.Name, category int) int {
	return slices.IndexFunc(s[name], func(one sense) bool {
		return !slices.ContainsFunc(one.categories, func(other int) bool { return p.in.Ontology.Exclusive(other, category) })
	})
}

// entity returns the sense of a name that is of a category, or else its first.
func (s senses) entity(p *Pass, name corpus.Name, category int) kb.Entity {
	e := kb.Entity{Name: p.names.text(name)}
	for _, one := range s[name] {
		if one.isA(p, category) {
			e.Sense = one.id
			break
		}
	}
	return e
}

// fact spells a claim.
func (s senses) fact(p *Pass, claim integrator.Claim) kb.Fact {
	o := p.in.Ontology
	if claim.Object == corpus.NoName {
		return kb.Fact{
			Subject: s.entity(p, claim.Subject, int(claim.Predicate)), Predicate: kb.IsA,
			Object: kb.Value{Kind: kb.KindCategory, Name: o.Categories[claim.Predicate].Name},
		}
	}
	r := o.Relations[claim.Predicate]
	f := kb.Fact{
		Subject: s.entity(p, claim.Subject, o.Category(r.Domain).Index), Predicate: r.Name,
		Object: kb.Value{Kind: valueKind(r), Name: p.names.text(claim.Object)},
	}
	if !r.Literal() {
		f.Object.Sense = s.entity(p, claim.Object, o.Category(r.Range).Index).Sense
	}
	return f
}

// findUsages tells apart the mentions of each name that has several senses. The
// usage of one whose senses the text does not show is nil.
func (p *Pass) findUsages(ctx context.Context) error {
	p.senses = p.findSenses()
	var names []corpus.Name
	for name, meanings := range p.senses {
		if len(meanings) > 1 {
			names = append(names, name)
		}
	}
	usages := make([]*corpus.Usage, len(names))
	err := parallel.For(ctx, len(names), func(i int) {
		if !p.names.read(names[i]) {
			return
		}
		var described []corpus.Sense
		for _, one := range p.senses[names[i]] {
			var nouns []corpus.Name
			for _, category := range one.categories {
				nouns = append(nouns, p.categories[category].named...)
			}
			described = append(described, corpus.Sense{Nouns: nouns, Peer: func(other corpus.Name) bool {
				return len(p.senses[other]) == 1 && p.members[one.categories[0]].Has(other)
			}})
		}
		usages[i] = p.in.Corpus.Usage(names[i], described)
	})
	p.usages = make(map[corpus.Name]*corpus.Usage, len(names))
	for i, name := range names {
		p.usages[name] = usages[i]
	}
	return err
}

// A pair loses ambiguityCost if the text may mean another sense of an argument,
// and otherSenseCost if under otherSenseShare of their meetings mean this one. If
// they meet seldom, and another relation would take the other sense, this one must
// have contestedShare.
const (
	ambiguityCost, otherSenseCost   = 1.5, 8
	otherSenseShare, contestedShare = 0.2, 0.6
	seldom                          = 5
)

// senseCost is what a pair loses for the senses of its arguments: a town in the
// state of Georgia is not in the country.
func (p *Pass) senseCost(pr *predicate, r *ontology.Relation, claim integrator.Claim) (cost float32) {
	for side, name := range []corpus.Name{claim.Subject, claim.Object} {
		usage, ambiguous := p.usages[name]
		category := p.in.Ontology.Category([]string{r.Domain, r.Range}[side])
		if !ambiguous || category == nil {
			continue
		}
		best, met, meetings := 0.0, false, int32(0)
		for _, row := range pr.rows(claim, r.Symmetric) {
			total := 0.0
			for i, one := range p.senses[name] {
				if usage != nil && one.isA(p, category.Index) {
					share, ok := usage.Share(pr.pairs, row, i)
					total, met = total+share, met || ok
				}
			}
			best, meetings = max(best, total), meetings+pr.pairs.Meetings(row)
		}
		if met && (best < otherSenseShare || best < contestedShare && meetings <= seldom && p.contested(r, side, name)) {
			return otherSenseCost
		}
		cost = ambiguityCost
	}
	return cost
}

// contested reports whether some relation differs from r only in taking, on one
// side, another sense of a name.
func (p *Pass) contested(r *ontology.Relation, side int, name corpus.Name) bool {
	o, own := p.in.Ontology, []string{r.Domain, r.Range}
	return slices.ContainsFunc(o.Relations, func(other *ontology.Relation) bool {
		types := []string{other.Domain, other.Range}
		category := o.Category(types[side])
		return types[1-side] == own[1-side] && category != nil && slices.ContainsFunc(p.senses[name], func(one sense) bool {
			return one.isA(p, category.Index) && !one.isA(p, o.Category(own[side]).Index)
		})
	})
}

func (s sense) isA(p *Pass, category int) bool {
	return slices.ContainsFunc(s.categories, func(own int) bool { return p.in.Ontology.IsA(own, category) })
}
