package engine

import (
	"slices"

	"nell/corpus"
	"nell/integrator"
	"nell/kb"
	"nell/learners"
	"nell/ontology"
)

// roll is what the other categories need of one. It is made once a round, so that
// each does not go through every candidate of the rest.
type roll struct {
	// believed are its own members that the corpus has, and stated those of them
	// that a person or a class noun vouches for.
	believed, stated, rejected []corpus.Name
}

// findNouns looks up the names of the categories.
func (p *Pass) findNouns() {
	p.nouns = learners.NewSet(p.names.len())
	for _, pr := range p.categories {
		for _, typed := range pr.nouns {
			if name := p.in.Corpus.Find(typed); name != corpus.NoName {
				p.nouns.Add(name)
				pr.named = append(pr.named, name)
				// "The School" is short for whichever one a document is about.
				if short := p.in.Corpus.Capitalized(name); short != corpus.NoName && !p.in.Corpus.Titled(short) {
					p.nouns.Add(short)
				}
			}
		}
	}
}

// gatherMembers makes each category's roll, and passes its beliefs up to its ancestors.
func (p *Pass) gatherMembers() {
	p.members = make([]learners.Set, len(p.categories))
	for i := range p.members {
		p.members[i] = learners.NewSet(p.names.len())
	}
	for _, pr := range p.categories {
		var above []learners.Set
		for ancestor, set := range p.members {
			if p.in.Ontology.IsA(int(pr.index), ancestor) {
				above = append(above, set)
			}
		}
		pr.roll = roll{}
		for i := range pr.candidates {
			c := &pr.candidates[i]
			for k := 0; k < len(above) && c.Believed(); k++ {
				above[k].Add(c.Subject)
			}
			if p.names.read(c.Subject) {
				pr.enrol(c)
			}
		}
	}
}

func (pr *predicate) enrol(c *integrator.Candidate) {
	switch r := &pr.roll; {
	case c.Status == integrator.Rejected:
		r.rejected = append(r.rejected, c.Subject)
	case c.Believed():
		r.believed = append(r.believed, c.Subject)
		if c.Status == integrator.Trusted || pr.panel.Support(c)[learners.Statement] >= statedEvidence {
			r.stated = append(r.stated, c.Subject)
		}
	}
}

// plausibleConfidence spares a candidate from serving as a negative example.
const plausibleConfidence = 0.64

func (p *Pass) categoryTask(pr *predicate) *learners.Task {
	o, size := p.in.Ontology, p.names.len()
	c := o.Categories[pr.index]
	task := &learners.Task{
		Predicate: pr.name, Corpus: p.in.Corpus, Nouns: pr.nouns, Taken: p.nouns, SeedPatterns: c.Patterns, Verdicts: pr.verdicts,
		Believed: learners.NewSet(size), Negative: learners.NewSet(size), Plausible: learners.NewSet(size), Otherwise: learners.NewSet(size),
	}
	if p.in.Uncoupled {
		task.Taken = learners.NewSet(size, pr.named...)
	} else {
		task.Aligned = p.aligned(c)
	}
	for i := range pr.candidates {
		if k := &pr.candidates[i]; !k.Blocked() && k.Item >= 0 && k.Confidence > plausibleConfidence {
			task.Plausible.Add(k.Subject)
		}
	}
	for _, other := range p.categories {
		if other == pr || !p.in.Uncoupled {
			p.couple(task, pr, other)
		}
	}
	slices.SortFunc(task.Members, func(a, b learners.Member) int { return int(a.Item - b.Item) })
	// A name with two senses is an example of neither.
	task.Members = slices.DeleteFunc(task.Members, func(m learners.Member) bool { return !m.Trusted && task.Negative.Has(m.Item) })
	for i, word := range p.members[pr.index] {
		task.Negative[i] &^= word
	}
	return task
}

// couple adds to a category's task what another, or the same, says of it.
func (p *Pass) couple(task *learners.Task, pr, other *predicate) {
	o, own, its := p.in.Ontology, int(pr.index), int(other.index)
	if o.Exclusive(own, its) {
		if p.settledFrom == nil {
			task.Negative.AddAll(other.roll.believed)
		}
		return
	}
	if other != pr {
		task.Compatible = append(task.Compatible, other.named...)
	}
	below, above := o.IsA(its, own), o.IsA(own, its)
	if above {
		task.Negative.AddAll(other.roll.rejected)
	} else if !below {
		task.Otherwise.AddAll(other.roll.stated)
	}
	for i := 0; i < len(other.candidates) && below; i++ {
		if k := &other.candidates[i]; k.Believed() && p.names.read(k.Subject) && !other.suspect(k) && !task.Believed.Has(k.Subject) {
			task.Believed.Add(k.Subject)
			task.Members = append(task.Members, other.example(k, k.Subject))
		}
	}
}

// maxAlignedPairs is how many of a relation's given pairs are sought in tables.
const maxAlignedPairs = 200

// aligned finds the table columns where the relations' given pairs have their
// arguments of one category.
func (p *Pass) aligned(c *ontology.Category) map[uint64]int {
	counts := map[uint64]int{}
	for _, r := range p.in.Ontology.Relations {
		if r.Domain != c.Name && (r.Literal() || r.Range != c.Name) {
			continue
		}
		pairs := p.typicalPairs(p.relations[r.Index])
		// A column is typed by the relation that fits it best.
		for columns, n := range p.in.Corpus.Aligned(pairs) {
			for side, category := range []string{r.Domain, r.Range} {
				if category == c.Name && 3*n >= len(pairs) {
					counts[columns[side]] = max(counts[columns[side]], n)
				}
			}
		}
	}
	return counts
}

// typicalPairs returns the pairs that people gave a relation. Those that a trainer
// confirmed serve only where the rest are too few: they are seldom in the seeds'
// tables, and would make those look like chance.
func (p *Pass) typicalPairs(pr *predicate) (pairs []corpus.Pair) {
	var confirmed []corpus.Pair
	for i := range pr.candidates {
		k := &pr.candidates[i]
		if k.Status != integrator.Trusted || !p.names.read(k.Subject) || !p.names.read(k.Object) {
			continue
		}
		if pair := (corpus.Pair{Subject: k.Subject, Object: k.Object}); pr.given[k.Claim].origin == kb.OriginVerdict {
			confirmed = append(confirmed, pair)
		} else {
			pairs = append(pairs, pair)
		}
	}
	if len(pairs) < learners.MinSeeds {
		pairs = append(pairs, confirmed...)
	}
	return pairs[:min(len(pairs), maxAlignedPairs)]
}
