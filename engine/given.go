package engine

import (
	"nell/corpus"
	"nell/integrator"
	"nell/kb"
	"nell/learners"
	"nell/ontology"
)

// given is what a person has said of a claim.
type given struct {
	origin kb.Origin
	true   bool
	// implied marks a category that follows from being a relation's argument.
	implied bool
	// held, if set, is when it held, whatever the text says.
	held *kb.Interval
}

func (g given) status() integrator.Status {
	if g.true {
		return integrator.Trusted
	}
	return integrator.Rejected
}

func (g given) isSeed() bool { return g.origin == kb.OriginSeed && g.true && !g.implied }

func (pr *predicate) member(name corpus.Name) integrator.Claim {
	return integrator.Claim{Predicate: pr.index, Subject: name, Object: corpus.NoName}
}

// pair returns the claim of a relation. A symmetric one is kept in the order of
// its names' spellings.
func (p *Pass) pair(r *ontology.Relation, subject, object corpus.Name) integrator.Claim {
	if r.Symmetric && p.names.text(object) < p.names.text(subject) {
		subject, object = object, subject
	}
	return integrator.Claim{Predicate: int32(r.Index), Subject: subject, Object: object}
}

func (p *Pass) addSeeds() {
	for _, c := range p.in.Ontology.Categories {
		pr := p.categories[c.Index]
		for i, name := range p.names.bindAll(c.Seeds) {
			if pr.given[pr.member(name)] = (given{origin: kb.OriginSeed, true: true}); p.in.Corpus.Find(c.Seeds[i]) == corpus.NoName {
				pr.missing = append(pr.missing, c.Seeds[i])
			}
		}
	}
	for _, r := range p.in.Ontology.Relations {
		for _, claim := range p.bindPairs(r, r.Seeds) {
			p.give(r, claim, given{origin: kb.OriginSeed, true: true})
		}
		for _, claim := range p.bindPairs(r, r.Negatives) {
			p.give(r, claim, given{origin: kb.OriginSeed})
		}
	}
	for _, c := range p.in.Ontology.Categories {
		for _, name := range p.bindLoosely(c.Negatives) {
			p.categories[c.Index].given[p.categories[c.Index].member(name)] = given{origin: kb.OriginSeed}
		}
	}
}

// bindLoosely takes "wolf" for the seed "wolves", where bindAll would keep both.
func (p *Pass) bindLoosely(typed []string) []corpus.Name {
	found := p.in.Corpus.FindAll(typed)
	for i, name := range found {
		if _, bound := p.names.typed[name]; !bound {
			found[i] = p.names.bind(typed[i], name)
		}
	}
	return found
}

func (p *Pass) bindPairs(r *ontology.Relation, pairs [][2]string) (claims []integrator.Claim) {
	var subjects, objects []string
	for _, pair := range pairs {
		subjects, objects = append(subjects, pair[0]), append(objects, pair[1])
	}
	var values []corpus.Name
	if !r.Literal() {
		values = p.bindLoosely(objects)
	}
	for i, subject := range p.bindLoosely(subjects) {
		if r.Literal() {
			values = append(values, p.names.value(r, objects[i]))
		}
		claims = append(claims, p.pair(r, subject, values[i]))
	}
	return claims
}

// give records a relation's claim. A true one makes its arguments members of
// the relation's types.
func (p *Pass) give(r *ontology.Relation, claim integrator.Claim, g given) {
	if p.relations[r.Index].given[claim] = g; !g.true {
		return
	}
	imply := func(category string, name corpus.Name) {
		pr := p.categories[p.in.Ontology.Category(category).Index]
		if _, ok := pr.given[pr.member(name)]; !ok {
			pr.given[pr.member(name)] = given{origin: g.origin, true: true, implied: true}
		}
	}
	if imply(r.Domain, claim.Subject); !r.Literal() {
		imply(r.Range, claim.Object)
	}
}

// claimOf numbers a stored fact. The predicate is nil if the ontology no longer
// has it, and the relation is nil for a category.
func (p *Pass) claimOf(f *kb.Fact) (*predicate, *ontology.Relation, integrator.Claim) {
	if f.Predicate == kb.IsA {
		if c := p.in.Ontology.Category(f.Object.Name); c != nil {
			return p.categories[c.Index], nil, p.categories[c.Index].member(p.storedName(f.Subject.Name))
		}
	} else if r, flipped := p.in.Ontology.Canonical(f.Predicate); r != nil {
		subject, object := f.Subject.Name, f.Object.Name
		if flipped {
			subject, object = object, subject
		}
		if r.Literal() {
			return p.relations[r.Index], r, p.pair(r, p.storedName(subject), p.names.value(r, object))
		}
		return p.relations[r.Index], r, p.pair(r, p.storedName(subject), p.storedName(object))
	}
	return nil, nil, integrator.Claim{}
}

// storedName takes "wolf" for the seed "wolves" too: a verdict on either is on both.
func (p *Pass) storedName(stored string) corpus.Name {
	name := p.names.exact(stored)
	if _, bound := p.names.typed[name]; bound {
		return name
	}
	return p.names.stored(stored)
}

func (p *Pass) giveFact(f *kb.Fact, origin kb.Origin, isTrue bool) {
	pr, r, claim := p.claimOf(f)
	if pr == nil {
		return
	}
	if isTrue && pr.given[claim].isSeed() {
		return
	}
	if g := (given{origin: origin, true: isTrue}); r != nil {
		p.give(r, claim, g)
	} else {
		pr.given[claim] = g
	}
}

func (p *Pass) addImports() {
	for i := range p.in.Imported {
		p.giveFact(&p.in.Imported[i], kb.OriginImported, true)
	}
	for i := range p.in.Proposed {
		b := &p.in.Proposed[i]
		if pr, _, claim := p.claimOf(&b.Fact); pr != nil && (pr.offered[claim] == nil || pr.offered[claim].Confidence < b.Confidence) {
			pr.offered[claim] = b
		}
	}
}

// addVerdicts leaves out the audit's labels, which the store alone applies.
func (p *Pass) addVerdicts() {
	for _, v := range p.in.Verdicts {
		switch {
		case v.Audit, v.Fact != nil && v.Fact.OnNames():
		case v.Fact != nil:
			p.giveFact(v.Fact, kb.OriginVerdict, v.True)
			if pr, _, claim := p.claimOf(v.Fact); pr != nil && v.Held != nil {
				g := pr.given[claim]
				g.held = v.Held
				pr.given[claim] = g
			}
		case v.Pattern != nil:
			if pr := p.predicate(v.Pattern.Predicate); pr != nil {
				pr.verdicts[learners.PatternID{View: v.Pattern.View, Key: v.Pattern.Key}] = v.True
			}
		}
	}
}

func (p *Pass) predicate(name string) *predicate {
	if c := p.in.Ontology.Category(name); c != nil {
		return p.categories[c.Index]
	}
	if r := p.in.Ontology.Relation(name); r != nil {
		return p.relations[r.Index]
	}
	return nil
}
